//! Times in files: dates, series of rasters and level curves. Every time becomes minutes.

mod column;
mod dates;
mod level_curve;
mod names;
mod series;

use sandtide_geo::{TimeStep, TimeUnit, excerpt, split_origin};

pub use self::column::minutes_of_dates;
use self::dates::{Calendar, Date};
pub use self::level_curve::parse_level_curve;
pub use self::series::Series;
use crate::{Result, TimeError};

/// A time, as a file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    /// From the start of the event.
    Elapsed { time: f64, unit: Option<TimeUnit> },
    /// So many seconds after a date. The two stay apart, since their sum would lose digits.
    Dated { date: f64, after: f64 },
}

impl Moment {
    fn on(date: Date) -> Option<Self> {
        Some(Self::Dated { date: date.seconds(Calendar::Gregorian)?, after: 0.0 })
    }
}

/// The meaning of the numbers on a CF time axis.
pub(crate) struct TimeAxis {
    /// `None` if it is not given.
    scale: Option<Scale>,
    /// The date that they count from, in seconds.
    since: Option<f64>,
}

/// A unit of time, as a multiple of a usual one.
#[derive(Clone, Copy)]
struct Scale {
    factor: f64,
    unit: TimeUnit,
}

impl Scale {
    fn named(word: &str) -> Option<Self> {
        let (factor, unit) = match word.to_lowercase().trim_end_matches('s') {
            "nanosecond" => (1e-9, TimeUnit::Seconds),
            "usec" | "microsecond" => (1e-6, TimeUnit::Seconds),
            "msec" | "millisec" | "millisecond" => (1e-3, TimeUnit::Seconds),
            _ if word == "ms" => (1e-3, TimeUnit::Seconds),
            _ if word == "us" => (1e-6, TimeUnit::Seconds),
            _ if word == "ns" => (1e-9, TimeUnit::Seconds),
            "common_year" => (365.0, TimeUnit::Days),
            "week" | "wk" => (7.0, TimeUnit::Days),
            "year" | "yr" => (365.25, TimeUnit::Days),
            _ => (1.0, word.parse().ok()?),
        };
        Some(Self { factor, unit })
    }

    /// As in `10 minutes`.
    fn multiple(text: &str) -> Option<Self> {
        let TimeStep { count, unit } = text.parse().ok()?;
        Some(Self { factor: count, unit })
    }

    fn to_minutes(self, time: f64) -> f64 {
        self.unit.to_minutes(time * self.factor)
    }
}

impl TimeAxis {
    /// `units` is such as `s` or `hours since 2020-05-05 10:00`.
    pub fn new(units: &str, calendar: Option<&str>) -> Result<Self> {
        let (unit, since) = split_origin(units);
        let scale = Scale::named(unit).or_else(|| Scale::multiple(unit));
        if scale.is_none() && !units.is_empty() {
            return Err(TimeError::UnknownUnit(excerpt(unit)).into());
        }
        // Models also write `seconds since start`.
        let since = since.filter(|date| date.starts_with(|first: char| first.is_ascii_digit()));
        let since = since.map(|text| -> Result<f64> {
            let calendar = Calendar::named(calendar.unwrap_or("standard"))?;
            let date = Date::of_origin(text);
            Ok(date
                .and_then(|date| date.seconds(calendar))
                .ok_or_else(|| TimeError::BadDate(excerpt(text)))?)
        });
        Ok(Self { scale, since: since.transpose()? })
    }

    pub fn moments(&self, numbers: &[f64]) -> Result<Vec<Moment>> {
        if let Some(index) = numbers.iter().position(|number| !number.is_finite()) {
            return Err(TimeError::MissingTime(index + 1).into());
        }
        let moment = |&time: &f64| match (self.scale, self.since) {
            (Some(scale), Some(date)) => {
                Moment::Dated { date, after: scale.to_minutes(time) * 60.0 }
            }
            (Some(Scale { factor, unit }), None) => {
                Moment::Elapsed { time: time * factor, unit: Some(unit) }
            }
            (None, _) => Moment::Elapsed { time, unit: None },
        };
        Ok(numbers.iter().map(moment).collect())
    }
}

/// Seconds between dates, as minutes. Fractions of a day are never exact, so it rounds to milliseconds.
fn minutes_in(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 60e3 + 0.0
}
