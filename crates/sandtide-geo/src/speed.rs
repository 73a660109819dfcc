//! Units of speed, as users write them.

use std::str::FromStr;

use crate::{Error, Result, TimeUnit, excerpt, meters_in};

/// A length over a time. It parses from `m/s`, `km/h`, `ft/min`, `ch/h` for chains an hour, `mph`, and the like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedUnit {
    /// What a speed of 1 is.
    pub meters_a_minute: f64,
}

impl FromStr for SpeedUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let (length, time) = match &*lower {
            "kmh" | "kph" | "kmph" => ("km", "h"),
            "mph" => ("mi", "h"),
            other => other.split_once(['/', '_']).unwrap_or_default(),
        };
        let meters = match length.trim() {
            "ch" | "chains" => Some(20.1168),
            "mi" | "miles" => Some(1609.344),
            other => meters_in(other),
        };
        let both = meters.zip(time.trim().parse::<TimeUnit>().ok());
        let (meters, time) = both.ok_or_else(|| Error::BadSpeedUnit(excerpt(text)))?;
        Ok(Self { meters_a_minute: meters / time.to_minutes(1.0) })
    }
}
