//! What a study stood on, kept for drawing it.

use sandtide::unit::Mask;
use sandtide::{Cell, Grid};

use super::safety::UNSAFE;
use crate::{Frame, GroundSizes};

/// A study's inputs on its own grid.
#[derive(Debug)]
#[non_exhaustive]
pub struct Layers {
    /// The study's grid.
    pub frame: Frame,
    /// Its cells in meters.
    pub sizes: GroundSizes,
    /// The minute at which each cell is taken, or +∞. The margin is not applied.
    pub hazard: Grid<f64>,
    /// The share of their speed that people keep in each cell. 0 is a wall.
    pub speed_factors: Grid<f64>,
    /// Heights in meters.
    pub elevation: Option<Grid<f64>>,
    /// Every cell that a road touches.
    pub roads: Option<Mask>,
    pub(super) refuges: Grid<u32>,
}

impl Layers {
    /// The refuge that holds a cell, by its position in the summary's refuges.
    pub fn refuge_at(&self, cell: Cell) -> Option<usize> {
        Some(self.refuges[cell]).filter(|&refuge| refuge != UNSAFE).map(|refuge| refuge as usize)
    }
}
