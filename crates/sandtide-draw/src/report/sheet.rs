//! Where things are on the report's map: in cells of the study's grid, across and down, with north at the top.

use sandtide_geo::{Frame, Pixel};

use crate::blocks::Blocks;

/// Positions are rounded to this share of a cell, which compresses well.
const FINEST: f64 = 1.0 / 64.0;

#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    pub frame: &'a Frame,
    pub cells: Blocks,
}

impl<'a> Sheet<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        Self { frame, cells: Blocks::new(frame.shape, 1).north_up(frame) }
    }

    pub fn place(self, pixel: Pixel) -> [f32; 2] {
        self.cells.place(pixel).map(|at| ((at / FINEST).round() * FINEST) as f32)
    }

    /// Degrees clockwise from the top to north, on cells of this width and height in meters.
    pub fn north(self, [width, height]: [f64; 2]) -> Option<f64> {
        let [from, to] =
            [Pixel::default(), self.frame.northward()?].map(|pixel| self.cells.place(pixel));
        Some(((to[0] - from[0]) / width).atan2((from[1] - to[1]) / height).to_degrees())
    }
}
