//! A front that runs fastest one way, so that it grows into an ellipse with its source at one focus.
//!
//! With the eccentricity e and the heading's unit vector d, a move v takes
//! cost × (|v| − e v·d) / (1 − e).

use std::f64::consts::PI;

use crate::weighted::number::{Float, Number};
use crate::weighted::terrain::Terrain;
use crate::{Cell, Error, Grid, GridRef, Result};

/// Fire models stop here too, and the error grows fast beyond it.
const MOST_ELONGATION: f64 = 8.0;
/// Any larger heading is a mark for nodata.
const MOST_DEGREES: f64 = 720.0;

/// One value for all cells, or one for each. A number or a grid converts to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PerCell<'a, F> {
    /// The same everywhere.
    Same(f64),
    /// Its values on walls do not matter.
    Grid(GridRef<'a, F>),
}

impl<F> From<f64> for PerCell<'_, F> {
    fn from(value: f64) -> Self {
        Self::Same(value)
    }
}

impl<'a, F> From<GridRef<'a, F>> for PerCell<'a, F> {
    fn from(grid: GridRef<'a, F>) -> Self {
        Self::Grid(grid)
    }
}

impl<'a, F> From<&'a Grid<F>> for PerCell<'a, F> {
    fn from(grid: &'a Grid<F>) -> Self {
        Self::Grid(grid.view())
    }
}

impl<'a, F: Float> PerCell<'a, F> {
    pub(in crate::weighted) fn values(self) -> Option<&'a [F]> {
        if let Self::Grid(grid) = self { Some(grid.values()) } else { None }
    }

    fn at(self, cell: Cell) -> f64 {
        match self {
            Self::Same(value) => value,
            Self::Grid(grid) => grid[cell].into(),
        }
    }

    fn check(
        self,
        name: &'static str,
        requirement: &'static str,
        is_valid: impl Fn(f64) -> bool,
        terrain: &Terrain<'_, F>,
    ) -> Result<()> {
        let grid = match self {
            Self::Same(value) => return Error::unless(is_valid(value), name, requirement, value),
            Self::Grid(grid) => grid,
        };
        terrain.shape.require_same(name, grid.shape())?;
        let invalid =
            grid.values().iter().enumerate().filter(|&(_, &value)| !is_valid(value.into()));
        let open = invalid
            .map(|(index, _)| terrain.shape.cell_at(index))
            .find(|&cell| !terrain.is_wall(cell));
        open.map_or(Ok(()), |cell| {
            Err(Error::InvalidCell { name, cell, requirement, found: self.at(cell) })
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::weighted) struct Wind<'a, F> {
    pub heading: PerCell<'a, F>,
    pub elongation: PerCell<'a, F>,
}

/// A move v takes cost × (stretch × |v| − along · v).
#[derive(Clone, Copy)]
pub(in crate::weighted) struct Drift<N> {
    pub stretch: N,
    /// Down and to the right, unless a fan has turned it.
    pub along: [N; 2],
}

impl<F: Float> Wind<'_, F> {
    pub fn check(&self, terrain: &Terrain<'_, F>) -> Result<()> {
        self.heading.check(
            "heading",
            "from -720 to 720 degrees",
            |degrees| degrees.abs() <= MOST_DEGREES,
            terrain,
        )?;
        self.elongation.check(
            "elongation",
            "from 1 to 8",
            |ratio| (1.0..=MOST_ELONGATION).contains(&ratio),
            terrain,
        )
    }

    pub fn is_calm(&self) -> bool {
        matches!(self.elongation, PerCell::Same(1.0))
    }

    pub fn at(&self, cell: Cell, backward: bool) -> Drift<f64> {
        Drift::new(self.heading.at(cell), self.elongation.at(cell), backward)
    }
}

impl<N: Number<Scalar = f64>> Drift<N> {
    /// Whatever a wall holds gives some finite drift.
    #[inline(always)]
    pub fn new(heading: N, elongation: N, backward: bool) -> Self {
        let one = heading.splat(1.0);
        let heading = heading.abs().if_below(one.splat(2.0 * MOST_DEGREES), heading, one);
        let elongation =
            elongation.if_below(one.splat(2.0 * MOST_ELONGATION), elongation, one).greater(one);
        let squared = elongation * elongation;
        let eccentricity = (one - one / squared).sqrt();
        // This is 1 / (1 − e), without the cancellation.
        let stretch = (one + eccentricity) * squared;
        let strength = stretch * eccentricity * one.splat(if backward { -1.0 } else { 1.0 });
        let [east, north] = sine_and_cosine(heading);
        Self { stretch, along: [one.splat(0.0) - strength * north, strength * east] }
    }
}

/// Of an angle in degrees, to 15 digits. The system's own differ between machines.
#[inline(always)]
fn sine_and_cosine<N: Number<Scalar = f64>>(degrees: N) -> [N; 2] {
    let (one, rounder) = (degrees.splat(1.0), degrees.splat(1.5 * (1u64 << 52) as f64));
    let turns = degrees * one.splat(1.0 / 360.0);
    let half = (turns - (turns + rounder - rounder)) * one.splat(PI);
    let (square, mut sine, mut cosine) = (half * half, one, one);
    for term in (1..=10).rev() {
        let even = f64::from(2 * term);
        sine = one - sine * square * one.splat(1.0 / (even * (even + 1.0)));
        cosine = one - cosine * square * one.splat(1.0 / (even * (even - 1.0)));
    }
    let sine = sine * half;
    [(sine + sine) * cosine, (cosine - sine) * (cosine + sine)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_are_the_systems() {
        for degrees in (-7200..=7200).map(|tenths| f64::from(tenths) / 10.0) {
            let ([sine, cosine], expected) =
                (sine_and_cosine(degrees), degrees.to_radians().sin_cos());
            assert!(
                (sine - expected.0).abs().max((cosine - expected.1).abs()) < 5e-15,
                "{degrees}"
            );
        }
    }
}
