//! First-arrival times from a series of depth rasters.

use sandtide::Grid;
use sandtide_geo::{Budget, Raster};

use crate::error::{Error, Result};

/// Finds when the depth in each cell first reaches a threshold. It holds one grid, however long the series.
#[derive(Debug)]
pub struct FirstArrival {
    threshold: f64,
    budget: Budget,
    raster: Option<Raster<f64>>,
    minutes: Vec<f64>,
}

/// The result of a [`FirstArrival`].
#[derive(Clone, Debug)]
pub struct Arrival {
    /// Minutes. +∞ where it stays dry, and nodata where every raster has nodata.
    pub raster: Raster<f64>,
    /// The longest gap in the series, in minutes. An arrival can be late by that much.
    pub interval: f64,
}

impl FirstArrival {
    /// `threshold` is in meters. Depths are too, unless they declare another unit.
    pub fn new(threshold: f64, budget: Budget) -> Result<Self> {
        if !(threshold > 0.0 && threshold.is_finite()) {
            return Err(Error::BadThreshold(threshold));
        }
        Ok(Self { threshold, budget, raster: None, minutes: Vec::new() })
    }

    /// Takes the depths at one minute, in any order. All must be on one grid.
    pub fn add(&mut self, minute: f64, depth: Raster<f64>) -> Result<()> {
        self.budget.require_cells(depth.frame.shape, 2 * size_of::<f64>())?;
        let arrivals = match &mut self.raster {
            Some(arrivals) => arrivals,
            none => none.insert(Raster::new(
                depth.frame.clone(),
                Grid::filled(depth.frame.shape, f64::NAN)?,
            )),
        };
        if !(depth.frame.has_grid_of(&arrivals.frame) && depth.frame.has_system_of(&arrivals.frame))
        {
            let (layer, first) = (depth.frame.name, arrivals.frame.name.clone());
            return Err(Error::SeriesGridDiffers { layer, first });
        }
        arrivals.frame.crs = arrivals.frame.crs.take().or(depth.frame.crs);
        let unit = depth.metadata.unit.as_deref().and_then(sandtide_geo::meters_in);
        let threshold = self.threshold / unit.unwrap_or(1.0);
        // A depth of 0.7 in single precision is a little under 0.7, and must still count.
        let threshold =
            if depth.metadata.is_single { f64::from(threshold as f32) } else { threshold };
        for (arrival, &depth) in arrivals.values.values_mut().iter_mut().zip(depth.values.values())
        {
            if !depth.is_nan() {
                *arrival = arrival.min(if depth >= threshold { minute } else { f64::INFINITY });
            }
        }
        self.minutes.push(minute);
        Ok(())
    }

    /// Fails if nothing was added.
    pub fn finish(mut self) -> Result<Arrival> {
        let raster = self.raster.ok_or(Error::EmptySeries)?;
        self.minutes.sort_by(f64::total_cmp);
        let gaps = self.minutes.array_windows().map(|[before, after]| after - before);
        Ok(Arrival { raster, interval: gaps.reduce(f64::max).unwrap_or(self.minutes[0]) })
    }
}
