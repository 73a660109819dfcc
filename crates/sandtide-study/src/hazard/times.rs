//! A hazard as minutes, on a grid of its own.

use sandtide_geo::{Layer, Raster, TimeUnit};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::hazard::zone;
use crate::note::Note;

/// The minute at which each cell is taken, where +∞ and nodata mean never.
#[derive(Clone, Debug)]
pub struct Hazard {
    pub(crate) raster: Raster<f64>,
    /// Whether it was given as polygons.
    pub(crate) is_drawn: bool,
}

impl Hazard {
    /// From a raster of times or, if the description has a hazard's time, from the zone that is taken then.
    pub fn new(layer: Layer, description: &Description, notes: &mut Vec<Note>) -> Result<Self> {
        let is_drawn = matches!(layer, Layer::Features(_));
        let raster = match (layer, description.hazard.hazard_time) {
            (Layer::Features(zone), None) => {
                return Err(Error::ZoneWithoutTime { layer: zone.name });
            }
            (Layer::Features(zone), Some(time)) => zone::of_polygons(zone, time, description)?,
            (Layer::Raster(raster), Some(time)) => zone::of_cells(raster, time),
            (Layer::Raster(raster), None) => {
                in_minutes(raster, description.hazard.hazard_unit, notes)
            }
        };
        Ok(Self { raster, is_drawn })
    }
}

fn in_minutes(mut raster: Raster<f64>, unit: TimeUnit, notes: &mut Vec<Note>) -> Raster<f64> {
    for time in raster.values.values_mut() {
        *time = unit.to_minutes(*time);
    }
    let layer = raster.frame.name.clone();
    if let Some(limit) = raster.metadata.limit {
        notes.push(Note::StoppedAtLimit { layer: layer.clone(), minute: unit.to_minutes(limit) });
    }
    let stated =
        raster.metadata.unit.as_deref().and_then(|text| text.trim().parse::<TimeUnit>().ok());
    if let Some(stated) = stated.filter(|&stated| stated != unit) {
        notes.push(Note::OtherTimeUnit { layer, stated: stated.symbol(), read: unit.symbol() });
    }
    raster
}
