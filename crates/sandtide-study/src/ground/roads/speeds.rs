//! A speed for each class of road.

use std::collections::BTreeMap;

use sandtide_geo::{excerpt, parse_number};

use crate::error::{Error, Result};
use crate::units::Speed;

/// For travel by other means than on foot.
#[derive(Clone, Debug)]
pub struct RoadSpeeds {
    /// What messages call the table.
    pub name: String,
    /// 0 closes a road.
    speeds: BTreeMap<String, Speed>,
}

impl RoadSpeeds {
    /// With no classes yet.
    pub fn new(name: String) -> Self {
        Self { name, speeds: BTreeMap::new() }
    }

    /// Fails if the class already has another speed.
    pub fn insert(&mut self, class: &str, speed: Speed) -> Result<()> {
        if !(0.0..1e4).contains(&speed.0) {
            return Err(Error::BadSetting { name: "speed of a road", value: speed.0 });
        }
        match self.speeds.insert(key_of(class), speed) {
            Some(earlier) if earlier != speed => Err(Error::RoadClassTwice(excerpt(class))),
            _ => Ok(()),
        }
    }

    pub(crate) fn of(&self, class: &str) -> Option<Speed> {
        self.speeds.get(&key_of(class)).copied()
    }
}

/// Letter case does not matter, and nor does the spelling of a number.
fn key_of(class: &str) -> String {
    match parse_number(class.trim()) {
        Some(number) => number.to_string(),
        None => class.trim().to_lowercase(),
    }
}
