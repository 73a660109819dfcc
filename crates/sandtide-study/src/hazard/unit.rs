//! The unit of a hazard's times: what its raster declares, or what its model always writes.

use std::path::Path;

use sandtide_geo::{Raster, TimeUnit, excerpt, unit_in_heading};

use crate::error::{Error, Result};

/// LISFLOOD-FP writes its times of first and of deepest flooding in hours.
const LISFLOOD_ENDINGS: [&str; 2] = ["inittm", "maxtm"];

/// Programs write these where there is no unit.
const NO_UNIT: [&str; 5] = ["", "1", "-", "none", "unknown"];

/// `given` is the user's. Where nothing speaks of a unit, it is minutes.
pub(super) fn of(raster: &Raster<f64>, given: Option<TimeUnit>) -> Result<TimeUnit> {
    let layer = raster.frame.name.clone();
    let name = Path::new(&layer).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let declared = raster.metadata.unit.as_deref().unwrap_or_default();
    match (in_declaration(declared).or_else(|| of_model(&name)), given) {
        (Some(stated), Some(given)) if stated != given => {
            Err(Error::OtherTimeUnit { layer, stated: stated.symbol(), given: given.symbol() })
        }
        (Some(unit), _) | (_, Some(unit)) => Ok(unit),
        _ if !NO_UNIT.contains(&&*declared.trim().to_lowercase()) => {
            Err(Error::HazardIsNoTime { layer, unit: excerpt(declared) })
        }
        _ => match hint_in(&name).or_else(|| hint_in(&raster.metadata.title.to_lowercase())) {
            Some(word) => Err(Error::UnclearTimeUnit { layer, word }),
            None => Ok(TimeUnit::Minutes),
        },
    }
}

/// As in `s`, `hours since ignition` or `time (s)`.
fn in_declaration(text: &str) -> Option<TimeUnit> {
    let first = text.split_whitespace().next()?.parse().ok();
    first.or_else(|| unit_in_heading(text).ok().filter(|_| text.ends_with([')', ']']))?)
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

/// A word that suggests another unit than minutes. A single letter counts only after another word, since
/// `h.tif` may be anything.
fn hint_in(text: &str) -> Option<String> {
    let anywhere = ["seconds", "hours"].into_iter().find(|word| text.contains(word));
    let is_unit = |word: &&str| ["sec", "secs", "hr", "hrs", "days"].contains(word);
    let letter = || words_of(text).skip(1).find(|word| ["s", "h"].contains(word));
    anywhere.or_else(|| words_of(text).find(is_unit)).or_else(letter).map(String::from)
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'')
        .filter(|word| !word.is_empty())
}
