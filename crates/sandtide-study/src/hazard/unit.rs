//! The unit of a hazard's times: what its raster declares, or what its model always writes.

use std::path::Path;

use sandtide_geo::{Raster, TimeUnit, excerpt, meters_in};

use crate::error::{Error, Result};

/// LISFLOOD-FP writes its times of first and of deepest flooding in hours.
const LISFLOOD_ENDINGS: [&str; 2] = ["inittm", "maxtm"];

/// `given` is the user's. Where nothing speaks of a unit, it is minutes.
pub(super) fn of(raster: &Raster<f64>, given: Option<TimeUnit>) -> Result<TimeUnit> {
    let layer = raster.frame.name.clone();
    let name = Path::new(&layer).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let declared = raster.metadata.unit.as_deref().unwrap_or_default();
    let in_file = declared.split_whitespace().next().and_then(|word| word.parse().ok());
    match (in_file.or_else(|| of_model(&name)), given) {
        (Some(stated), Some(given)) if stated != given => {
            Err(Error::OtherTimeUnit { layer, stated: stated.symbol(), given: given.symbol() })
        }
        (Some(unit), _) | (_, Some(unit)) => Ok(unit),
        _ if meters_in(declared).is_some() => {
            Err(Error::HazardIsNoTime { layer, unit: excerpt(declared) })
        }
        _ => match words_of(&name).find(|word| hints_at_other_unit(word)) {
            Some(word) => Err(Error::UnclearTimeUnit { layer, word: word.into() }),
            None => Ok(TimeUnit::Minutes),
        },
    }
}

/// HEC-RAS names a map as in `Arrival Time (0.1ft hrs)`.
fn of_model(name: &str) -> Option<TimeUnit> {
    if name.split('.').skip(1).any(|ending| LISFLOOD_ENDINGS.contains(&ending)) {
        return Some(TimeUnit::Hours);
    }
    let (_, rest) = name.split_once("arrival time (")?;
    let (bracketed, _) = rest.split_once(')')?;
    words_of(bracketed).last()?.parse().ok()
}

/// A single letter may be anything, as in `h.tif`, and `second` or `day` is seldom a unit.
fn hints_at_other_unit(word: &str) -> bool {
    ["sec", "secs", "seconds", "hr", "hrs", "hours", "days"].contains(&word)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}
