//! Roads, and how fast each is.

use std::collections::{BTreeMap, BTreeSet};

use sandtide_geo::{Region, excerpt, parse_number};

use crate::columns::require_column;
use crate::{Error, Result};

const MOST_LISTED: usize = 30;

/// A speed for each class of road.
#[derive(Clone, Debug)]
pub struct RoadSpeeds {
    /// What messages call the table.
    pub name: String,
    /// The roads' column that holds their classes.
    pub column: String,
    /// Each as a multiple of the walking speed. 0 closes a road.
    factors: BTreeMap<String, f64>,
}

pub(crate) struct Roads {
    pub region: Region,
    /// For each feature, a multiple of the walking speed. Empty if all are walked.
    factors: Vec<f64>,
}

/// Letter case does not matter, and nor does the spelling of a number.
fn key_of(class: &str) -> String {
    parse_number(class.trim())
        .map_or_else(|| class.trim().to_lowercase(), |number| number.to_string())
}

impl RoadSpeeds {
    /// With no classes yet.
    pub fn new(name: String, column: String) -> Self {
        Self { name, column, factors: BTreeMap::new() }
    }

    /// Both speeds are in meters a second. Fails if the class already has another.
    pub fn insert(&mut self, class: &str, speed: f64, walking: f64) -> Result<()> {
        if !(0.0..1e4).contains(&speed) {
            return Err(Error::BadSetting { name: "speed of a road", value: speed });
        }
        match self.factors.insert(key_of(class), speed / walking) {
            Some(earlier) if earlier != speed / walking => {
                Err(Error::RoadClassTwice(excerpt(class)))
            }
            _ => Ok(()),
        }
    }
}

impl Roads {
    pub fn new(region: Region, speeds: Option<&RoadSpeeds>) -> Result<Self> {
        let Some(speeds) = speeds else { return Ok(Self { region, factors: Vec::new() }) };
        let features =
            region.features().ok_or_else(|| Error::NoColumns { layer: region.name().into() })?;
        let (classes, mut missing) = (require_column(features, &speeds.column)?, BTreeSet::new());
        let factor = |index| {
            let found = speeds.factors.get(&key_of(classes.get(index))).copied();
            missing.extend(
                (found.is_none() && !features.parts_of(index).is_empty())
                    .then(|| classes.get(index)),
            );
            found.unwrap_or(0.0)
        };
        let factors = (0..features.count()).map(factor).collect();
        if missing.is_empty() {
            return Ok(Self { region, factors });
        }
        let listed: Vec<_> =
            missing.iter().take(MOST_LISTED).map(|class| format!("`{}`", excerpt(class))).collect();
        Err(Error::MissingClasses {
            table: speeds.name.clone(),
            layer: features.name.clone(),
            count: missing.len(),
            listed: listed.join(", "),
        })
    }

    /// Of the feature with this number from 1.
    pub fn factor(&self, number: usize) -> f64 {
        self.factors.get(number.wrapping_sub(1)).copied().unwrap_or(1.0)
    }
}
