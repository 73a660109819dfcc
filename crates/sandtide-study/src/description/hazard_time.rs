//! When a hazard that is given as a zone takes it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::units::Minutes;

/// It parses from a duration, or else from a column's name.
#[derive(Clone, Debug, PartialEq)]
pub enum HazardTime {
    /// All of it at once.
    At(Minutes),
    /// Each polygon at its own time, which is in this column.
    Column(String),
}

impl FromStr for HazardTime {
    type Err = sandtide_geo::Error;

    fn from_str(text: &str) -> sandtide_geo::Result<Self> {
        let is_meant_as_time = !text.contains(['_', ' ']) && !text.starts_with(char::is_alphabetic);
        match text.parse() {
            Ok(minutes) => Ok(Self::At(minutes)),
            Err(error) if is_meant_as_time => Err(error),
            Err(_) => Ok(Self::Column(text.into())),
        }
    }
}

/// As the summary holds it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Keys {
    hazard_time_min: Option<Minutes>,
    hazard_time_column: Option<String>,
}

pub(super) fn serialize<S: Serializer>(
    time: &Option<HazardTime>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let mut keys = Keys::default();
    match time.clone() {
        Some(HazardTime::At(minutes)) => keys.hazard_time_min = Some(minutes),
        Some(HazardTime::Column(name)) => keys.hazard_time_column = Some(name),
        None => {}
    }
    keys.serialize(out)
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(
    input: D,
) -> Result<Option<HazardTime>, D::Error> {
    let keys = Keys::deserialize(input)?;
    Ok(keys.hazard_time_column.map(HazardTime::Column).or(keys.hazard_time_min.map(HazardTime::At)))
}
