//! A hazard as minutes, on a grid of its own.

use sandtide_geo::{Layer, Raster, Statistics, TimeUnit};

use crate::description::hazard_time::HazardTime;
use crate::description::options::{HazardOptions, Zero};
use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::hazard::{unit, zone};
use crate::note::Note;

/// With this share of a raster at exactly 0, and no +∞, 0 may well mean dry.
const DOUBTFUL_ZEROS: f64 = 0.1;
/// No time is this early, while the usual marks for nodata are.
const DOUBTFUL_TIME: f64 = -999.0;

/// The minute at which each cell is taken, where +∞ means never and nodata that it is not known.
#[derive(Clone, Debug)]
pub struct Hazard {
    /// Any limit in its metadata is in minutes too.
    pub(crate) raster: Raster<f64>,
    /// The one that its times were read in.
    pub(crate) unit: TimeUnit,
    /// Whether it was given as polygons.
    pub(crate) is_drawn: bool,
}

impl Hazard {
    /// From a raster of times or, if the description has a hazard's time, from the zone that is taken then.
    pub fn new(layer: Layer, description: &Description, notes: &mut Vec<Note>) -> Result<Self> {
        let is_drawn = matches!(layer, Layer::Features(_));
        let options = &description.hazard;
        let mut unit = TimeUnit::Minutes;
        let mut raster = match (layer, &options.hazard_time) {
            (Layer::Features(zone), None) => {
                return Err(Error::ZoneWithoutTime { layer: zone.name });
            }
            (Layer::Raster(raster), None) => return Self::of_times(raster, options, notes),
            (_, Some(HazardTime::At(_))) if options.hazard_unit.is_some() => {
                return Err(Error::UnitBesideTime);
            }
            (Layer::Features(zone), &Some(HazardTime::At(time))) => {
                zone::of_polygons(&zone, &vec![time; zone.count()], description, notes)?
            }
            (Layer::Raster(raster), &Some(HazardTime::At(time))) => zone::of_cells(raster, time),
            (Layer::Features(perimeters), Some(HazardTime::Column(name))) => {
                let times;
                (times, unit) = zone::times_in(&perimeters, name, options.hazard_unit, notes)?;
                // A margin may allow for the interval already.
                notes.retain(|note| !matches!(*note, Note::BetweenPerimeters { minutes, .. } if minutes <= options.margin.0));
                zone::of_polygons(&perimeters, &times, description, notes)?
            }
            (Layer::Raster(raster), Some(HazardTime::Column(_))) => {
                return Err(Error::NoColumns { layer: raster.frame.name });
            }
        };
        raster.metadata.limit = None;
        Ok(Self { raster, unit, is_drawn })
    }

    fn of_times(
        mut raster: Raster<f64>,
        options: &HazardOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let unit = unit::of(&raster, options.hazard_unit)?;
        let Statistics { min: first, max: last, .. } = Statistics::of(raster.values.values());
        let layer = raster.frame.name.clone();
        if first <= DOUBTFUL_TIME {
            return Err(Error::UndeclaredNodata { layer, value: first });
        }
        if options.hazard_zero.is_none() && last > 0.0 {
            refuse_doubtful_zeros(&raster)?;
        }
        if first < 0.0 {
            notes.push(Note::TimesBeforeZero { layer, first: unit.to_minutes(first) });
        }
        let is_zero_never = options.hazard_zero == Some(Zero::Never);
        for time in raster.values.values_mut() {
            let is_never = is_zero_never && *time == 0.0;
            *time = if is_never { f64::INFINITY } else { unit.to_minutes(*time) };
        }
        raster.metadata.limit = raster.metadata.limit.map(|limit| unit.to_minutes(limit));
        Ok(Self { raster, unit, is_drawn: false })
    }
}

fn refuse_doubtful_zeros(raster: &Raster<f64>) -> Result<()> {
    let values = raster.values.values();
    let share = values.iter().filter(|&&time| time == 0.0).count() as f64 / values.len() as f64;
    if share < DOUBTFUL_ZEROS || values.contains(&f64::INFINITY) {
        return Ok(());
    }
    Err(Error::ZeroMayMeanDry { layer: raster.frame.name.clone(), percent: 100.0 * share })
}
