//! People's own delays and speeds.

use std::collections::BTreeMap;

use sandtide_geo::Features;

use crate::columns::{amounts, durations, require_column};
use crate::{Departure, Error, Group, Note, Result, Scene, Settings};

/// Each speed takes its own searches. Past this many, they are rounded down.
const MOST_SPEEDS: usize = 20;
/// In a meter a second.
const SPEED_STEPS: f64 = 20.0;

/// By feature. Each is empty without its column.
#[derive(Debug, Default)]
pub(crate) struct Departures {
    delays: Vec<Option<f64>>,
    speeds: Vec<Option<f64>>,
}

/// The groups that walk at one speed, by their positions.
pub(crate) struct Cohort {
    pub speed: f64,
    pub members: Vec<usize>,
}

impl Departures {
    pub fn read(features: &Features, settings: &Settings, notes: &mut Vec<Note>) -> Result<Self> {
        let (mut own, rows) = (Self::default(), 0..features.count());
        if let Some(name) = &settings.delay_column {
            own.delays = rows
                .clone()
                .map(durations(features, require_column(features, name)?, "delay"))
                .collect::<Result<_>>()?;
        }
        if let Some(name) = &settings.speed_column {
            own.speeds = rows
                .map(amounts(features, require_column(features, name)?, "speed"))
                .collect::<Result<_>>()?;
        }
        let numbered =
            (1..).zip(&own.speeds).filter_map(|(number, speed)| Some((number, (*speed)?)));
        if let Some((number, speed)) =
            numbered.into_iter().find(|(_, speed)| !(1.0 / SPEED_STEPS..=100.0).contains(speed))
        {
            return Err(Error::BadSpeed { layer: features.name.clone(), number, speed });
        }
        let mut distinct: Vec<u64> =
            own.speeds.iter().flatten().map(|speed| speed.to_bits()).collect();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() > MOST_SPEEDS {
            own.speeds.iter_mut().flatten().for_each(|speed| {
                *speed = ((*speed * SPEED_STEPS + 1e-9).floor() / SPEED_STEPS).min(*speed)
            });
            notes.push(Note::SpeedsRounded {
                layer: features.name.clone(),
                most: MOST_SPEEDS,
                step: 1.0 / SPEED_STEPS,
            });
        }
        Ok(own)
    }
}

impl Scene {
    /// A group's own delay and speed, or where it has none the `usual` ones.
    pub fn departure_of(&self, group: &Group, usual: Departure) -> Departure {
        let Some(own) = self.people.as_ref().map(|people| &people.departures) else { return usual };
        let of = |values: &[Option<f64>]| values.get(group.feature as usize).copied().flatten();
        Departure {
            delay: of(&own.delays).unwrap_or(usual.delay),
            speed: of(&own.speeds).unwrap_or(usual.speed),
        }
    }

    /// The first has the `usual` speed, even if no one walks at it.
    pub(crate) fn cohorts(&self, usual: Departure) -> Vec<Cohort> {
        let mut by_speed = BTreeMap::<u64, Vec<usize>>::new();
        for (index, group) in self.groups().iter().enumerate() {
            by_speed
                .entry(self.departure_of(group, usual).speed.to_bits())
                .or_default()
                .push(index);
        }
        let first = Cohort {
            speed: usual.speed,
            members: by_speed.remove(&usual.speed.to_bits()).unwrap_or_default(),
        };
        let others = by_speed
            .into_iter()
            .map(|(speed, members)| Cohort { speed: f64::from_bits(speed), members });
        [first].into_iter().chain(others).collect()
    }
}
