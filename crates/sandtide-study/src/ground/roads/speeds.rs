//! A speed, a capacity and a width for each class of road.

use std::collections::BTreeMap;

use sandtide_geo::{excerpt, parse_number};

use crate::error::{Error, Result};
use crate::units::{Meters, Speed};

/// What a user's table says of each class.
#[derive(Clone, Debug)]
pub struct RoadSpeeds {
    /// What messages call the table.
    pub name: String,
    classes: BTreeMap<String, RoadClass>,
}

/// One row of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoadClass {
    /// Of cars, if anyone drives. 0 closes a road.
    pub speed: Speed,
    /// Cars an hour in each lane.
    pub capacity: Option<f64>,
    /// What walkers have of it.
    pub width: Option<Meters>,
}

impl RoadSpeeds {
    /// With no classes yet.
    pub fn new(name: String) -> Self {
        Self { name, classes: BTreeMap::new() }
    }

    /// Fails if the class already has other values.
    pub fn insert(&mut self, class: &str, row: RoadClass) -> Result<()> {
        let is_open = row.speed.0 > 0.0;
        let limits = [
            ("speed of a road", Some(row.speed.0), 0.0..1e4),
            ("capacity of a lane, in cars an hour,", row.capacity.filter(|_| is_open), 1.0..1e15),
            ("width of a road", row.width.map(|own| own.0).filter(|_| is_open), 0.1..1e15),
        ];
        for (name, value, range) in limits {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                return Err(Error::BadSetting { name, value });
            }
        }
        match self.classes.insert(key_of(class), row) {
            Some(earlier) if earlier != row => Err(Error::RoadClassTwice(excerpt(class))),
            _ => Ok(()),
        }
    }

    pub(crate) fn of(&self, class: &str) -> Option<RoadClass> {
        self.classes.get(&key_of(class)).copied()
    }
}

/// Letter case does not matter, and nor does the spelling of a number.
fn key_of(class: &str) -> String {
    match parse_number(class.trim()) {
        Some(number) => number.to_string(),
        None => class.trim().to_lowercase(),
    }
}
