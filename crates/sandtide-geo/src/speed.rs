//! Units of speed, as users write them.

use std::str::FromStr;

use crate::{Error, Result, TimeUnit, excerpt, meters_in};

/// A length over a time. It parses from `m/s`, `km/h`, `ft/min`, `ch/h` for chains an hour, `mph`, and the like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedUnit {
    /// What a speed of 1 is.
    pub meters_a_minute: f64,
}

impl SpeedUnit {
    /// The unit of a layer of rates: the one that it has `declared`, or else the one that is `given`. It is an
    /// error if they differ.
    pub fn of_layer(layer: &str, declared: &str, given: Option<Self>) -> Result<Option<Self>> {
        let stated = declared.parse::<Self>().ok();
        match stated.zip(given) {
            Some((own, given))
                if (own.meters_a_minute / given.meters_a_minute - 1.0).abs() > 1e-5 =>
            {
                Err(Error::OtherSpeedUnit { layer: layer.into(), stated: excerpt(declared) })
            }
            _ => Ok(stated.or(given)),
        }
    }
}

impl FromStr for SpeedUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase().replace(" per ", "/");
        let (length, time) = match &*lower {
            "kmh" | "kph" | "kmph" => ("km", "h"),
            "mph" => ("mi", "h"),
            "mps" => ("m", "s"),
            "fps" => ("ft", "s"),
            // As the CF conventions write it: `m s-1`.
            other if other.ends_with("-1") => {
                other.trim_end_matches("-1").split_once(' ').unwrap_or_default()
            }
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
