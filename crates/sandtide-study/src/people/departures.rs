//! People's own delays and speeds.

use sandtide_geo::{Features, SpeedUnit};

use crate::description::delay::normal;
use crate::description::options::PlanOptions;
use crate::error::{Error, Result};
use crate::layers::columns::{amounts, durations, require_column, unit_of};
use crate::note::Note;
use crate::pace::FASTEST_WALK;
use crate::units::{Minutes, Speed};

/// Each speed takes its own searches. Past this many, they are rounded down.
const MOST_SPEEDS: usize = 20;
/// In a meter a second.
const SPEED_STEPS: f64 = 20.0;
/// A spread of speeds is this many classes on each side of the usual one, each this many deviations wide.
const CLASSES: i32 = 8;
const CLASS_WIDTH: f64 = 0.4;

/// Speeds that are spread normally around the `usual` one, each with its share of the people. That one comes first.
pub(crate) fn spread(usual: Speed, deviation: f64) -> Vec<(Speed, f64)> {
    let below = |class: i32| match class {
        _ if class < -CLASSES => 0.0,
        CLASSES.. => 1.0,
        _ => normal((f64::from(class) + 0.5) * CLASS_WIDTH),
    };
    let speed = |class: i32| usual.0 + f64::from(class) * CLASS_WIDTH * deviation;
    let classes = (0..=CLASSES).chain(-CLASSES..0);
    classes
        .map(|own| (Speed(speed(own).max(usual.0 / 10.0)), below(own) - below(own - 1)))
        .collect()
}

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
                if let Some(speed) = speed.filter(|&speed| unit.is_none() && speed > FASTEST_WALK.0)
                {
                    let layer = features.name.clone();
                    return Err(Error::SpeedWithoutUnit { layer, number: row + 1, speed });
                }
                if let Some(speed) =
                    speed.filter(|speed| !(1.0 / SPEED_STEPS..=FASTEST_WALK.0).contains(speed))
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

    /// A feature's own.
    pub fn delay_of(&self, feature: u32) -> Option<Minutes> {
        self.delays.get(feature as usize).copied().flatten()
    }

    /// The same.
    pub fn speed_of(&self, feature: u32) -> Option<Speed> {
        self.speeds.get(feature as usize).copied().flatten()
    }
}
