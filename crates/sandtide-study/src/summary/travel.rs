//! The summary of travel times. The fields are the keys of `summary.json`.

use serde::Serialize;
use serde_json::Value;

use crate::summary::record::Record;
use crate::summary::rounding::rounded;
use crate::summary::study::{Moves, with_warnings};
use crate::units::Minutes;

/// Counts of people are `None` if none were given.
#[derive(Clone, Debug, Serialize)]
pub struct TravelSummary {
    /// As in a study's.
    pub format: u32,
    /// Everyone.
    #[serde(serialize_with = "rounded")]
    pub people: Option<f64>,
    /// The numbers in `nearest.tif` count along this, from 1.
    pub people_by_place: Vec<Nearest>,
    /// The shortest first.
    pub within: Vec<Band>,
    /// Those who reach no place.
    #[serde(serialize_with = "rounded")]
    pub no_route: Option<f64>,
    /// People who do not stand on walkable ground.
    pub moved_people: Moves,
    /// Places that do not.
    pub moved_places: Moves,
    /// What was given.
    #[serde(flatten)]
    pub record: Record,
}

/// Those to whom a place is the nearest.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Nearest {
    pub place: String,
    #[serde(serialize_with = "rounded")]
    pub people: Option<f64>,
}

/// What lies within some time of a place.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Band {
    /// The most that it takes.
    #[serde(serialize_with = "rounded")]
    pub minutes: Minutes,
    /// Those who need no more.
    #[serde(serialize_with = "rounded")]
    pub people: Option<f64>,
    /// The same for walkable ground.
    #[serde(serialize_with = "rounded")]
    pub area_m2: f64,
}

impl TravelSummary {
    /// The contents of `summary.json`.
    pub fn to_json(&self, warnings: &[String]) -> Value {
        with_warnings(self, warnings)
    }
}
