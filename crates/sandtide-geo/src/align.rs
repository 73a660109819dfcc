//! Bringing a raster onto another grid in the same system.

use rayon::prelude::*;
use sandtide::{Cell, Grid};

use crate::error::refuse;
use crate::frame::bounds;
use crate::{Frame, Inputs, Point, Raster, Result, Sample};

/// How a new cell gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resampling {
    /// From the cell under its center: for classes.
    Nearest,
    /// From the four centers around its own, leaving out nodata: for elevation.
    Bilinear,
    /// The least of the cells that it covers, if it is larger than they are or hangs over the edge,
    /// and otherwise the nearest: for a hazard, which must not come later on another grid.
    Earliest,
}

impl Frame {
    /// Takes on the system of `other`, if this frame has none.
    pub fn borrow_system_of(&mut self, other: &Self, inputs: &mut Inputs) {
        if self.crs.is_none()
            && self.transform.is_some()
            && self.require_system_of(other, inputs).is_ok()
        {
            self.crs.clone_from(&other.crs);
        }
    }

    /// Fails unless the coordinates of this frame mean the same in `other`.
    pub fn require_system_of(&self, other: &Self, inputs: &mut Inputs) -> Result<()> {
        let (name, base) = (&self.name, &other.name);
        match (&self.crs, &other.crs) {
            (Some(ours), Some(theirs))
                if !ours.agrees_with(theirs, &[self.middle(), self.center(Cell::new(0, 0))]) =>
            {
                refuse!(
                    "{name} is in {ours}, but {base} is in {theirs}; convert it with `gdalwarp -t_srs {} {name} warped.tif`",
                    theirs.for_gdal()
                )
            }
            (None, Some(crs)) if self.transform.is_some() => inputs.remark(format!(
                "{name} has no coordinate system, so it is taken to be in {crs}, like the other layers"
            )),
            _ => {}
        }
        if (self.transform.is_none() || other.transform.is_none()) && self.shape != other.shape {
            refuse!(
                "{name} is {} and {base} is {}, and without georeferencing in both they cannot be aligned",
                self.shape,
                other.shape
            );
        }
        Ok(())
    }
}

impl<F: Sample> Raster<F> {
    /// The values on the grid of `target`, with nodata where this raster does not reach.
    pub fn align(
        self,
        target: &Frame,
        resampling: Resampling,
        inputs: &mut Inputs,
    ) -> Result<Grid<F>> {
        self.frame.require_system_of(target, inputs)?;
        if self.frame.has_grid_of(target) {
            return Ok(self.values);
        }
        let to_source = |pixel: Point| self.frame.to_pixel(target.placement().apply(pixel));
        let footprint = |col: f64, row: f64| {
            bounds(
                [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
                    .map(|[x, y]| to_source([col + x, row + y])),
            )
        };
        let [ours, theirs] = [&self.frame, target].map(|frame| frame.placement().cell_size());
        let is_coarsened = (0..2).any(|axis| theirs[axis] > ours[axis] * (1.0 + 1e-9));

        let mut aligned = Grid::filled(target.shape, F::NODATA)?;
        let fill_row = |(row, values): (usize, &mut [F])| {
            let mut overlaps = false;
            for (col, value) in values.iter_mut().enumerate() {
                let center = to_source([col as f64 + 0.5, row as f64 + 0.5]);
                let under = self.frame.cell_at_pixel(center);
                *value = match (resampling, under) {
                    // A cell that only partly overlaps must not become a lane around the hazard.
                    (Resampling::Earliest, _) if is_coarsened || under.is_none() => {
                        self.least_within(footprint(col as f64, row as f64))
                    }
                    (Resampling::Bilinear, Some(cell)) if !self.values[cell].is_nodata() => {
                        self.interpolate(center)
                    }
                    (_, under) => under.map_or(F::NODATA, |cell| self.values[cell]),
                };
                overlaps |= under.is_some() || !value.is_nodata();
            }
            overlaps
        };
        let rows = aligned.values_mut().par_chunks_mut(target.shape.cols()).enumerate();
        if !rows.map(fill_row).reduce(|| false, |a, b| a | b) {
            let (ours, theirs) = (&self.frame, target);
            refuse!(
                "{} ({}) does not overlap {} ({})",
                ours.name,
                ours.extent(),
                theirs.name,
                theirs.extent()
            );
        }
        Ok(aligned)
    }

    fn least_within(&self, [low, high]: [Point; 2]) -> F {
        let span = |axis: usize, size: usize| {
            low[axis].floor() as usize..(high[axis].ceil() as usize).min(size)
        };
        let (cols, rows) = (span(0, self.frame.shape.cols()), span(1, self.frame.shape.rows()));
        let values =
            rows.flat_map(|row| cols.clone().map(move |col| self.values[(row, col)].into()));
        F::narrow(values.fold(f64::NAN, f64::min))
    }

    fn interpolate(&self, [col, row]: Point) -> F {
        let around = |at: f64, size: usize| {
            let at = (at - 0.5).clamp(0.0, size as f64 - 1.0);
            [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(size - 1), at.fract())]
        };
        let (mut sum, mut weights) = (0.0, 0.0);
        for (row, down) in around(row, self.frame.shape.rows()) {
            for (col, across) in around(col, self.frame.shape.cols()) {
                let value: f64 = self.values[(row, col)].into();
                if value.is_finite() {
                    (sum, weights) = (sum + value * down * across, weights + down * across);
                }
            }
        }
        F::narrow(sum / weights)
    }
}
