//! Durations as users write them. Every time becomes minutes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result, excerpt};

/// It parses from `s`, `min`, `h` or `d`, and their usual longer spellings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum TimeUnit {
    Seconds,
    #[default]
    Minutes,
    Hours,
    Days,
}

impl TimeUnit {
    /// A time in this unit, as minutes.
    pub fn to_minutes(self, time: f64) -> f64 {
        match self {
            Self::Seconds => time / 60.0,
            Self::Minutes => time,
            Self::Hours => time * 60.0,
            Self::Days => time * 1440.0,
        }
    }

    /// `s`, `min`, `h` or `d`.
    pub fn symbol(self) -> &'static str {
        ["s", "min", "h", "d"][self as usize]
    }
}

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.to_lowercase() {
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Seconds,
            "min" | "mins" | "minute" | "minutes" => Self::Minutes,
            "h" | "hr" | "hrs" | "hour" | "hours" => Self::Hours,
            "d" | "day" | "days" => Self::Days,
            _ => return Err(Error::BadTimeUnit(excerpt(text))),
        })
    }
}

impl TryFrom<String> for TimeUnit {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<TimeUnit> for &str {
    fn from(unit: TimeUnit) -> Self {
        unit.symbol()
    }
}

/// What a series counts in: a unit, or a length of time such as `600s`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeStep {
    /// How many of the unit.
    pub count: f64,
    /// The unit.
    pub unit: TimeUnit,
}

impl TimeStep {
    /// So many steps, as minutes.
    pub fn to_minutes(self, steps: f64) -> f64 {
        self.unit.to_minutes(steps * self.count)
    }
}

impl From<TimeUnit> for TimeStep {
    fn from(unit: TimeUnit) -> Self {
        Self { count: 1.0, unit }
    }
}

impl FromStr for TimeStep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim_end_matches(char::is_alphabetic);
        let bad_unit = || Error::BadTimeUnit(excerpt(text));
        let unit = text[number.len()..].parse().map_err(|_| bad_unit())?;
        if number.is_empty() {
            return Ok(Self { count: 1.0, unit });
        }
        let count = number.trim().parse().ok().filter(|count| (1e-9..1e12).contains(count));
        Ok(Self { count: count.ok_or_else(bad_unit)?, unit })
    }
}

impl fmt::Display for TimeStep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count != 1.0 {
            self.count.fmt(out)?;
        }
        out.write_str(self.unit.symbol())
    }
}

/// The unit of a CF time axis and what it counts from, as in `hours since 2020-05-05`.
pub fn split_origin(units: &str) -> (&str, Option<&str>) {
    let spaced = units.to_ascii_lowercase().replace('\t', " ");
    for word in [" since ", " after ", " from ", " ref ", "@"] {
        if let Some(at) = spaced.find(word) {
            return (units[..at].trim(), Some(units[at + word.len()..].trim()));
        }
    }
    (units.trim(), None)
}

/// The minutes in `90s`, `20min` or `2h`. A bare number is minutes.
pub fn parse_duration(text: &str) -> Result<f64> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = &text.trim()[number.len()..];
    let time = number.trim().parse::<f64>().ok().filter(|time| (0.0..1e12).contains(time));
    let time = time.ok_or_else(|| Error::BadDuration(excerpt(text)))?;
    Ok(if unit.is_empty() { time } else { unit.parse::<TimeUnit>()?.to_minutes(time) } + 0.0)
}
