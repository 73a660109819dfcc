//! One cell's fans, read straight from the grids.

use super::Angles;
use super::fan::{Measure, Offset, Stride};
use super::rule::{self, Fan};
use super::wind::Drift;
use crate::weighted::number::Float;
use crate::weighted::step::Input;
use crate::{Cell, Grid};

#[derive(Clone, Copy)]
pub(super) struct Around<'a, F> {
    angles: &'a Angles<'a, F>,
    times: &'a Grid<F>,
    cell: Cell,
    /// Whether its lines are columns.
    turned: bool,
    /// +1 if the fan lies at later lines than the cell, and otherwise −1.
    back: isize,
    drift: Drift<f64>,
}

impl<'a, F: Float> Around<'a, F> {
    pub fn fans(angles: &'a Angles<'a, F>, times: &'a Grid<F>, cell: Cell) -> [Self; 4] {
        let calm = Drift { stretch: 1.0, along: [0.0; 2] };
        let Drift { stretch, along: [down, right] } =
            angles.wind.map_or(calm, |wind| wind.at(cell, angles.model.backward));
        [(false, -1), (true, -1), (true, 1), (false, 1)].map(|(turned, back)| {
            let (across, aside) = if turned { (right, down) } else { (down, right) };
            let drift = Drift { stretch, along: [-back as f64 * across, aside] };
            Self { angles, times, cell, turned, back, drift }
        })
    }

    /// The time that its neighbors give a cell.
    pub fn earliest(angles: &'a Angles<'a, F>, times: &'a Grid<F>, cell: Cell) -> f64 {
        let offers = Self::fans(angles, times, cell).map(|fan| rule::earliest(&fan, angles.model));
        angles.storage.keep(offers.into_iter().fold(f64::INFINITY, f64::min))
    }

    /// In rows and columns.
    pub fn on_grid(&self, at: Offset) -> (isize, isize) {
        let back = self.back * at.back as isize;
        if self.turned { (at.aside, back) } else { (back, at.aside) }
    }

    fn read(&self, at: Offset, beyond: f64, value: impl Fn(Cell) -> F) -> f64 {
        self.angles
            .terrain
            .moved(self.cell, self.on_grid(at))
            .map_or(beyond, |cell| value(cell).into())
    }
}

impl<F: Float> Fan for Around<'_, F> {
    type Value = f64;

    fn time(&self, at: Offset) -> f64 {
        self.read(at, f64::INFINITY, |cell| self.times[cell])
    }

    fn cost(&self, at: Offset) -> f64 {
        self.read(at, f64::INFINITY, |cell| self.angles.terrain.get(Input::Ground, cell))
    }

    fn height(&self, at: Offset) -> f64 {
        self.read(at, 0.0, |cell| self.angles.terrain.get(Input::Height, cell))
    }

    fn drift(&self) -> Drift<f64> {
        self.drift
    }

    fn measure(&self, side: isize, stride: Stride, measure: Measure) -> f64 {
        let from_below = if self.turned { side > 0 } else { self.back > 0 };
        self.angles.fans.at(self.cell.row, self.turned, from_below)[stride as usize]
            [measure as usize]
    }
}
