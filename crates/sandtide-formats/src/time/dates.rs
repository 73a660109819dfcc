//! Dates as programs write them, in the calendars of climate models too.

use chrono::format::{Parsed, StrftimeItems, parse_and_remainder};
use chrono::{Datelike, NaiveDate};
use sandtide_geo::excerpt;

use crate::TimeError;

pub(super) const ISO: &str = "%Y-%m-%d";

/// The ways in which a table may write its dates. A whole column must keep to one.
pub(super) const SPELLINGS: [&str; 17] = [
    ISO,
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d%b%Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d-%m-%Y",
    "%m-%d-%Y",
];

/// Those that a file's name may have, where day and month cannot be confused.
const IN_NAMES: [&str; 5] = [ISO, "%Y_%m_%d", "%Y.%m.%d", "%d%b%Y", "%Y%m%d"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Date {
    pub year: i32,
    month: u32,
    day: u32,
    /// After that day's midnight in UTC, or in the file's own zone if it names none.
    seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Calendar {
    /// Julian before October 1582.
    Standard,
    Gregorian,
    Julian,
    NoLeap,
    AllLeap,
    Days360,
}

impl Calendar {
    pub fn named(name: &str) -> Result<Self, TimeError> {
        Ok(match &*name.to_lowercase() {
            "standard" | "gregorian" => Self::Standard,
            "proleptic_gregorian" | "utc" | "tai" | "none" => Self::Gregorian,
            "julian" => Self::Julian,
            "noleap" | "365_day" => Self::NoLeap,
            "all_leap" | "366_day" => Self::AllLeap,
            "360_day" => Self::Days360,
            _ => return Err(TimeError::UnknownCalendar(excerpt(name))),
        })
    }
}

impl Date {
    /// A date in this spelling, with any time of day and zone after it.
    pub fn parse(text: &str, spelling: &str) -> Option<Self> {
        let (date, rest) = Self::at_start(text.trim(), spelling)?;
        let rest =
            rest.strip_prefix(['T', ',', ' ', '_', ':']).or(rest.is_empty().then_some(rest))?;
        Some(Self { seconds: time_of_day(rest.trim())?, ..date })
    }

    /// What a CF axis counts from. UDUNITS lets it stop after the year or the month, and drop the hyphens.
    pub fn of_origin(text: &str) -> Option<Self> {
        let completed = ["", "-01", "-01-01"].map(|rest| format!("{text}{rest}"));
        let is_packed = text.bytes().take_while(u8::is_ascii_digit).count() >= 8;
        let whole = completed.iter().filter(|_| !is_packed).find_map(|text| Self::parse(text, ISO));
        whole.or_else(|| Self::parse(text, "%Y%m%d")).or_else(|| Self::in_name(text))
    }

    /// The first date in a file's name, with the hours, minutes and seconds that follow it.
    pub fn in_name(name: &str) -> Option<Self> {
        let is_digit = |character: char| character.is_ascii_digit();
        let starts = name
            .match_indices(is_digit)
            .map(|(at, _)| at)
            .filter(|&at| !name[..at].ends_with(is_digit));
        starts.flat_map(|at| IN_NAMES.map(|spelling| (&name[at..], spelling))).find_map(
            |(text, spelling)| {
                let (date, rest) = Self::at_start(text, spelling)?;
                let is_whole = text.len() - rest.len() >= 8 && (1900..2200).contains(&date.year);
                date.seconds(Calendar::Gregorian).filter(|_| is_whole)?;
                Some(Self { seconds: clock_in_name(rest)?, ..date })
            },
        )
    }

    fn at_start<'a>(text: &'a str, spelling: &str) -> Option<(Self, &'a str)> {
        let mut parsed = Parsed::new();
        let rest = parse_and_remainder(&mut parsed, text, StrftimeItems::new(spelling)).ok()?;
        let year = parsed
            .year()
            .or(parsed.year_mod_100().map(|year| year + if year < 70 { 2000 } else { 1900 }))?;
        Some((Self { year, month: parsed.month()?, day: parsed.day()?, seconds: 0.0 }, rest))
    }

    /// From a fixed day of the calendar. `None` if it has no such date.
    pub fn seconds(self, calendar: Calendar) -> Option<f64> {
        let Self { year, month, day, .. } = self;
        let day_of_year = |is_leap| {
            Some(f64::from(
                NaiveDate::from_ymd_opt(if is_leap { 2000 } else { 2001 }, month, day)?.ordinal(),
            ))
        };
        let years = f64::from(year) - 1.0;
        let days = match calendar {
            Calendar::Standard if (year, month, day) < (1582, 10, 15) => {
                return self.seconds(Calendar::Julian);
            }
            Calendar::Standard | Calendar::Gregorian => {
                NaiveDate::from_ymd_opt(year, month, day)?.num_days_from_ce().into()
            }
            // Its first day is two before the Gregorian one.
            Calendar::Julian => (years * 365.25).floor() + day_of_year(year % 4 == 0)? - 2.0,
            Calendar::NoLeap => years * 365.0 + day_of_year(false)?,
            Calendar::AllLeap => years * 366.0 + day_of_year(true)?,
            Calendar::Days360 => years * 360.0 + f64::from((month - 1) * 30 + day),
        };
        Some(days * 86_400.0 + self.seconds)
    }
}

/// The moment that a table's field gives in one spelling.
pub(super) fn seconds_of(text: &str, spelling: &str) -> Option<f64> {
    Date::parse(text, spelling).filter(|date| date.year >= 1000)?.seconds(Calendar::Gregorian)
}

/// The seconds in `10:30`, `1030`, `2:30:15.5 PM` or `10:30+02:00`. A library's clock would refuse the
/// `24:00` of hydraulic models.
fn time_of_day(text: &str) -> Option<f64> {
    let text = text.to_uppercase();
    let text = ["Z", "UTC", "GMT"]
        .iter()
        .fold(&*text, |text, zone| text.trim_end_matches(zone).trim_end());
    // As in `UTC+2`.
    let text = &text.replace("UTC", "").replace("GMT", "");
    let (clock, zone) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let ahead = match zone.split_at_checked(1) {
        Some(("-", offset)) => -zone_seconds(offset)?,
        Some((_, offset)) => zone_seconds(offset)?,
        None => 0.0,
    };
    const HALF_DAY: f64 = 43_200.0;
    let clock = clock.trim();
    let seconds = match (clock.strip_suffix("AM"), clock.strip_suffix("PM")) {
        (Some(clock), _) => clock_seconds(clock.trim())? % HALF_DAY,
        (_, Some(clock)) => clock_seconds(clock.trim())? % HALF_DAY + HALF_DAY,
        _ if clock.is_empty() => 0.0,
        // UDUNITS takes a zone without its sign.
        _ => match clock.split_once(' ').filter(|(clock, _)| clock.contains(':')) {
            Some((clock, zone)) => clock_seconds(clock)? - zone_seconds(zone)?,
            None => clock_seconds(clock)?,
        },
    };
    Some(seconds - ahead)
}

/// As in `6`, `530`, `0530` or `5:30`.
fn zone_seconds(zone: &str) -> Option<f64> {
    let zone = zone.trim();
    clock_seconds(&if zone.len() == 3 { format!("0{zone}") } else { zone.into() })
}

fn clock_seconds(clock: &str) -> Option<f64> {
    let is_packed = matches!(clock.len(), 4 | 6) && clock.bytes().all(|byte| byte.is_ascii_digit());
    let fields: Vec<&str> = match is_packed {
        true => (0..clock.len()).step_by(2).map(|at| &clock[at..at + 2]).collect(),
        false => clock.splitn(3, ':').collect(),
    };
    let seconds = |(field, (limit, length)): (&&str, (f64, f64))| {
        let number = field.parse::<f64>().ok().filter(|number| (0.0..limit).contains(number))?;
        (length == 1.0 || !field.contains('.')).then_some(number * length)
    };
    fields.iter().zip([(25.0, 3600.0), (60.0, 60.0), (61.0, 1.0)]).map(seconds).sum()
}

/// Up to three pairs of digits, each after at most one separator. `None` if a number follows that is no
/// time of day.
fn clock_in_name(mut rest: &str) -> Option<f64> {
    let mut digits = String::new();
    while digits.len() < 6 {
        let next = rest.strip_prefix(['T', 't', 'h', 'm', ' ', '_', '-', '.', ':']).unwrap_or(rest);
        let run = next.bytes().take_while(u8::is_ascii_digit).count();
        match run {
            0 => break,
            2 | 4 | 6 if digits.len() + run <= 6 => digits += &next[..run],
            _ => return None,
        }
        rest = &next[run..];
    }
    clock_seconds(&format!("{digits:0<6}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(text: &str, calendar: Calendar) -> f64 {
        Date::parse(text, ISO).unwrap().seconds(calendar).unwrap()
    }

    #[test]
    fn calendars_have_their_own_februaries() {
        use Calendar::*;
        for (calendar, days) in
            [(Standard, 1.0), (Julian, 2.0), (NoLeap, 1.0), (AllLeap, 2.0), (Days360, 3.0)]
        {
            assert_eq!(
                seconds("1900-03-01", calendar) - seconds("1900-02-28", calendar),
                days * 86_400.0
            );
        }
        assert_eq!(seconds("1582-10-15", Standard) - seconds("1582-10-04", Standard), 86_400.0);
    }

    #[test]
    fn one_time_in_many_spellings() {
        let expected = seconds("2020-05-06 00:00", Calendar::Gregorian);
        for text in [
            "2020-5-6",
            "2020-05-05 24:00",
            "2020-05-05 2400",
            "2020-05-06T02:00:00+02:00",
            "2020-05-06 12:00 am",
            "2020-05-06 00:00:0.0 UTC",
            "2020-05-05 18:0:0 -6",
            "2020-05-06 05:30 +530",
            "2020-05-06 01:00:00 1:00",
            "2020-05-06 09:00 UTC+9",
        ] {
            assert_eq!(seconds(text, Calendar::Gregorian), expected, "{text}");
        }
        for name in [
            "Depth (05MAY2020 24 00 00).Terrain",
            "run2_20200506",
            "d_2020050524",
            "2020-05-06T00-00Z_v2",
        ] {
            assert_eq!(
                Date::in_name(name).and_then(|date| date.seconds(Calendar::Gregorian)),
                Some(expected),
                "{name}"
            );
        }
        for name in
            ["depth_201011", "depth_00003600", "d_20201301", "20200506_3600", "20200506_120"]
        {
            assert_eq!(Date::in_name(name), None, "{name}");
        }
    }
}
