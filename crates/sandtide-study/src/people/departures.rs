//! People's own delays and speeds.

use sandtide_geo::{Features, SpeedUnit};

use crate::description::options::PlanOptions;
use crate::description::study::Departure;
use crate::error::{Error, Result};
use crate::layers::columns::{amounts, durations, require_column, unit_of};
use crate::note::Note;
use crate::units::{Minutes, Speed};

/// Each speed takes its own searches. Past this many, they are rounded down.
const MOST_SPEEDS: usize = 20;
/// A higher speed without a unit is no walker's, so it is hardly in meters a second.
const DOUBTFUL: f64 = 7.0;
/// In a meter a second.
const SPEED_STEPS: f64 = 20.0;

/// By feature. Each is empty without its column.
#[derive(Debug, Default)]
pub(crate) struct Departures {
    delays: Vec<Option<Minutes>>,
    speeds: Vec<Option<Speed>>,
}

impl Departures {
    pub fn read(features: &Features, options: &PlanOptions, notes: &mut Vec<Note>) -> Result<Self> {
        let mut own = Self::default();
        if let Some(name) = &options.delay_column {
            let delay_of = durations(features, require_column(features, name)?, "delay")?;
            for row in 0..features.count() {
                own.delays.push(delay_of(row)?.map(Minutes));
            }
        }
        if let Some(name) = &options.speed_column {
            let column = require_column(features, name)?;
            let unit: Option<SpeedUnit> = unit_of(features, column, "m/s, km/h or mph")?;
            let factor = unit.map_or(1.0, |unit| unit.meters_a_minute / 60.0);
            let speed_of = amounts(features, column, "speed");
            for row in 0..features.count() {
                let speed = speed_of(row)?.map(|speed| speed * factor);
                if let Some(speed) = speed.filter(|&speed| unit.is_none() && speed > DOUBTFUL) {
                    let layer = features.name.clone();
                    return Err(Error::SpeedWithoutUnit { layer, number: row + 1, speed });
                }
                if let Some(speed) =
                    speed.filter(|speed| !(1.0 / SPEED_STEPS..=100.0).contains(speed))
                {
                    return Err(Error::BadSpeed {
                        layer: features.name.clone(),
                        number: row + 1,
                        speed,
                    });
                }
                own.speeds.push(speed.map(Speed));
            }
        }
        if own.has_too_many_speeds() {
            for Speed(speed) in own.speeds.iter_mut().flatten() {
                *speed = ((*speed * SPEED_STEPS + 1e-9).floor() / SPEED_STEPS).min(*speed);
            }
            let layer = features.name.clone();
            notes.push(Note::SpeedsRounded { layer, most: MOST_SPEEDS, step: 1.0 / SPEED_STEPS });
        }
        Ok(own)
    }

    fn has_too_many_speeds(&self) -> bool {
        let mut distinct: Vec<u64> =
            self.speeds.iter().flatten().map(|speed| speed.0.to_bits()).collect();
        distinct.sort_unstable();
        distinct.dedup();
        distinct.len() > MOST_SPEEDS
    }

    /// A feature's own delay and speed, or where it has none the `usual` ones.
    pub fn of(&self, feature: usize, usual: Departure) -> Departure {
        Departure {
            delay: self.delays.get(feature).copied().flatten().unwrap_or(usual.delay),
            speed: self.speeds.get(feature).copied().flatten().unwrap_or(usual.speed),
        }
    }
}
