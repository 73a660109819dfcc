//! First-arrival times from a series of depth rasters.

use sandtide::Grid;
use sandtide_geo::{Budget, Raster, SpeedUnit, Vertical};

use crate::error::{Error, Result};
use crate::hazard::silence;
use crate::units::Minutes;

/// The end of a series is its last step, or this share of its time if that is longer.
const END: f64 = 0.02;

/// Finds when the depth in each cell first reaches a threshold, rising evenly from one step to the next.
/// It holds two grids, however long the series.
#[derive(Debug)]
pub struct FirstArrival {
    threshold: f64,
    /// On the series' own clock.
    time_zero: Option<Minutes>,
    budget: Budget,
    so_far: Option<SoFar>,
    minutes: Vec<f64>,
}

#[derive(Debug)]
struct SoFar {
    arrivals: Raster<f64>,
    /// The last step's depths, as shares of the threshold. Nodata is dry.
    shares: Grid<f64>,
}

/// The result of a [`FirstArrival`].
#[derive(Clone, Debug)]
pub struct Arrival {
    /// Minutes. +∞ where it stays dry, and nodata where every raster has nodata. If the water was still
    /// advancing when the series ended, that minute is its limit.
    pub raster: Raster<f64>,
    /// The longest gap in the series, in minutes. A sudden rise can come up to that much sooner.
    pub interval: f64,
}

impl FirstArrival {
    /// `threshold` is in meters. Depths are too, unless they declare another unit. Arrivals count from
    /// `time_zero`, and without one the series must begin within a step of its own 0.
    pub fn new(threshold: f64, time_zero: Option<Minutes>, budget: Budget) -> Result<Self> {
        if !(threshold > 0.0 && threshold.is_finite()) {
            return Err(Error::BadThreshold(threshold));
        }
        Ok(Self { threshold, time_zero, budget, so_far: None, minutes: Vec::new() })
    }

    /// Takes the depths at one minute. All must be on one grid. Panics unless they come in order of time.
    pub fn add(&mut self, minute: f64, depth: Raster<f64>) -> Result<()> {
        let minute = minute - self.time_zero.unwrap_or_default().0;
        // Before the first step, all is dry at time zero.
        let before = self.minutes.last().copied().unwrap_or(minute.min(0.0));
        assert!(before <= minute, "the steps of a series come in order of time");
        self.minutes.push(minute);

        if depth.metadata.vertical == Vertical::WaterSurface {
            return Err(Error::SurfaceIsNoDepth { layer: depth.frame.name });
        }
        if let Some(unit) =
            depth.metadata.unit.clone().filter(|unit| unit.parse::<SpeedUnit>().is_ok())
        {
            return Err(Error::SpeedIsNoDepth { layer: depth.frame.name, unit });
        }
        let threshold = self.threshold_in_unit_of(&depth);
        let SoFar { arrivals, shares } = self.on_grid_of(&depth)?;
        let cells = arrivals.values.values_mut().iter_mut().zip(shares.values_mut());
        for ((arrival, earlier), &depth) in cells.zip(depth.values.values()) {
            let share = (depth / threshold).max(0.0);
            if share >= 1.0 && !arrival.is_finite() {
                let still_to_rise = (share - 1.0) / (share - *earlier);
                *arrival = (minute - (minute - before) * still_to_rise.min(1.0)).max(0.0);
            } else if !depth.is_nan() {
                *arrival = arrival.min(f64::INFINITY);
            }
            *earlier = share;
        }
        Ok(())
    }

    fn threshold_in_unit_of(&self, depth: &Raster<f64>) -> f64 {
        let unit = depth.metadata.unit.as_deref().and_then(sandtide_geo::meters_in);
        let threshold = self.threshold / unit.unwrap_or(1.0);
        // A depth of 0.7 in single precision is a little under 0.7, and must still count.
        if depth.metadata.is_single { f64::from(threshold as f32) } else { threshold }
    }

    fn on_grid_of(&mut self, depth: &Raster<f64>) -> Result<&mut SoFar> {
        let frame = &depth.frame;
        self.budget.require_cells(frame.shape, 3 * size_of::<f64>())?;
        let so_far = match &mut self.so_far {
            Some(so_far) => so_far,
            none => none.insert(SoFar {
                arrivals: Raster::new(frame.clone(), Grid::filled(frame.shape, f64::NAN)?),
                shares: Grid::filled(frame.shape, 0.0)?,
            }),
        };
        let first = &mut so_far.arrivals.frame;
        if !(frame.has_grid_of(first) && frame.has_system_of(first)) {
            let layer = frame.name.clone();
            let first = first.name.clone();
            return Err(Error::SeriesGridDiffers { layer, first });
        }
        first.crs = first.crs.take().or(frame.crs.clone());
        Ok(so_far)
    }

    /// Fails if nothing was added.
    pub fn finish(self) -> Result<Arrival> {
        let mut raster = self.so_far.ok_or(Error::EmptySeries)?.arrivals;
        let first = self.minutes[0];
        let gaps = self.minutes.array_windows().map(|[before, after]| after - before);
        let longest = gaps.reduce(f64::max).unwrap_or(first);
        if self.time_zero.is_none() && first > longest * (1.0 + 1e-6) {
            return Err(Error::NoTimeZero { first });
        }
        if let Some(&[before, last]) = self.minutes.last_chunk() {
            let end = Minutes(before.min(last - END * (last - first)));
            raster.metadata.limit = silence::advances_after(end, &raster.values).then_some(last);
        }
        Ok(Arrival { raster, interval: longest.max(first) })
    }
}
