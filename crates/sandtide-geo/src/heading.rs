//! Headings: their unit, and where north lies on a grid.

use std::f64::consts::TAU;

use crate::{Error, Frame, Pixel, Result};

/// The degrees in a unit of a layer's headings, by the unit that it has `declared`. `largest` is the size of
/// its largest heading, which tells only whether they could be radians.
pub fn degrees_in_heading(layer: &str, declared: &str, largest: f64) -> Result<f64> {
    let unit = declared.trim().to_lowercase();
    if unit.starts_with("rad") {
        return Ok(1f64.to_degrees());
    }
    let is_degrees = ["deg", "azimuth", "°"].iter().any(|start| unit.starts_with(start));
    if !is_degrees && 0.0 < largest && largest <= TAU + 1e-3 {
        return Err(Error::MayBeRadians { layer: layer.into() });
    }
    Ok(1.0)
}

/// The degrees to add to a layer's headings. Weather models give the direction that the wind comes from, and
/// say so in the layer's `title`.
pub fn turn_of_heading(title: &str) -> f64 {
    if title.contains("from_direction") { 180.0 } else { 0.0 }
}

impl Frame {
    /// How many degrees true north lies clockwise of the system's own, in the middle of the grid.
    pub fn true_north(&self) -> f64 {
        let turn = || {
            let grid = self.transform?;
            let cell = self.typical_cell()?;
            let Pixel { col, row } = self.northward()?;
            let on_grid = (col / cell.width).atan2(-row / cell.height).to_degrees();
            let [north, east] = [0.0, 90.0].map(|degrees| grid.heading_on_grid(degrees));
            let turn = (on_grid - north) * (east - north).signum();
            Some((turn + 180.0).rem_euclid(360.0) - 180.0)
        };
        // The rest is the rounding of a projection.
        turn().map_or(0.0, |degrees| (degrees * 1e3).round() / 1e3)
    }
}
