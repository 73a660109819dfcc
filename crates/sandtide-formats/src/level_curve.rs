//! Durations and level curves as users write them. Every time becomes minutes.

use std::path::Path;
use std::str::FromStr;

use sandtide::LevelCurve;

use crate::error::{InFile, invalid, refuse};
use crate::table::{Table, decode, key, parse_number};
use crate::{Error, Inputs, Result};

/// It parses from `s`, `min` or `h`, and their usual longer spellings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum TimeUnit {
    Seconds,
    #[default]
    Minutes,
    Hours,
}

impl TimeUnit {
    /// A time in this unit, as minutes.
    pub fn to_minutes(self, time: f64) -> f64 {
        match self {
            Self::Seconds => time / 60.0,
            Self::Minutes => time,
            Self::Hours => time * 60.0,
        }
    }

    /// `s`, `min` or `h`.
    pub fn symbol(self) -> &'static str {
        ["s", "min", "h"][self as usize]
    }
}

impl FromStr for TimeUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match &*text.to_lowercase() {
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Seconds,
            "min" | "mins" | "minute" | "minutes" => Self::Minutes,
            "h" | "hr" | "hrs" | "hour" | "hours" => Self::Hours,
            _ => refuse!("`{text}` is not a unit of time; use s, min or h"),
        })
    }
}

/// The minutes in `90s`, `20min` or `2h`. A bare number is minutes.
pub fn parse_duration(text: &str) -> Result<f64> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = &text.trim()[number.len()..];
    let time = number.trim().parse::<f64>().ok().filter(|time| (0.0..1e12).contains(time));
    let time =
        time.ok_or_else(|| invalid!("`{text}` is not a duration such as 90s, 20min or 2h"))?;
    Ok(if unit.is_empty() { time } else { unit.parse::<TimeUnit>()?.to_minutes(time) } + 0.0)
}

/// A curve from `0:0,30min:6`, or from the CSV file of time and level that `text` names.
pub fn read_level_curve(text: &str, inputs: &mut Inputs) -> Result<LevelCurve> {
    let path = Path::new(text);
    if path.exists() || !text.contains(':') {
        inputs.files.push(path.into());
        return read_curve_file(path).in_file(path);
    }
    let point = |point: &str| {
        let parts = point
            .split_once(':')
            .and_then(|(time, level)| Some((time, level.trim().parse().ok()?)));
        let (time, level) =
            parts.ok_or_else(|| invalid!("`{point}` is not TIME:LEVEL, as in 0:0,30min:6"))?;
        Ok((parse_duration(time)?, level))
    };
    Ok(LevelCurve::new(text.split(',').map(point).collect::<Result<_>>()?)?)
}

fn read_curve_file(path: &Path) -> Result<LevelCurve> {
    let table = Table::parse(&decode(&std::fs::read(path)?))?;
    let is_data = |field: &str| parse_number(field).is_some() || parse_duration(field).is_ok();
    let Some(first) = table.rows.iter().position(|row| row.fields.iter().take(2).any(is_data))
    else {
        refuse!("it has no rows of time and level");
    };
    let header: Vec<&str> =
        table.rows[..first].last().map_or(Vec::new(), |row| row.fields.iter().collect());
    let named = |words: &[&str]| {
        header.iter().position(|name| words.iter().any(|word| key(name).contains(word)))
    };
    let (time, level) = match (
        named(&["time", "minute", "second", "hour"]),
        named(&["level", "height", "stage"]),
    ) {
        (Some(time), Some(level)) => (time, level),
        (Some(1), None) | (None, Some(0)) => (1, 0),
        _ if table.rows[first].fields.iter().skip(2).all(str::is_empty) => (0, 1),
        _ => refuse!(
            "it has more than two columns, so two of them must be headed `time` and `level`"
        ),
    };
    // A heading such as `time (s)` or `time_h` gives the unit of bare numbers.
    let words =
        header.get(time).into_iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    let unit: TimeUnit = words.filter_map(|word| word.parse().ok()).next().unwrap_or_default();
    let mut level_words =
        header.get(level).into_iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    if let Some(unit) =
        level_words.find(|word| ["ft", "feet", "foot", "cm", "mm"].contains(&&*word.to_lowercase()))
    {
        refuse!(
            "its levels are in {unit}, but they are compared with the elevations as they stand; convert them, or drop the unit from the heading if the elevations have it too"
        );
    }
    let mut points = Vec::new();
    for row in table.body(first, header.len().max(2)) {
        let (row, missing) = (row?, |line| invalid!("line {line} lacks a time or a level"));
        let minutes =
            match row.fields.get(time).filter(|field| field.ends_with(char::is_alphabetic)) {
                Some(field) => {
                    parse_duration(field).map_err(|cause| invalid!("line {}: {cause}", row.line))?
                }
                None => unit.to_minutes(table.number(row, time)?.ok_or_else(|| missing(row.line))?),
            };
        points.push((minutes, table.number(row, level)?.ok_or_else(|| missing(row.line))?));
    }
    Ok(LevelCurve::new(points)?)
}
