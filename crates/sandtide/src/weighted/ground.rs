//! What a walker or a front moves over.

use super::lengths::CellSize;
use super::number::Real;
use crate::{Connectivity, GridRef, Shape};

/// What a diagonal step needs of the two side cells that it passes between, at half its time. A
/// side cell is open then if it is no wall, and the hazard has not yet reached it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Corners {
    /// At least one is open, so a diagonal wall or fire line does not leak.
    #[default]
    OneOpen,
    /// Both are open, as in the Moving AI benchmarks.
    BothOpen,
    /// Nothing, as in scikit-image and GRASS.
    Any,
}

/// A grid of costs, and how steps between its cells are charged.
///
/// A step from a to b takes `length × (cost[a] + cost[b]) / 2 × slope factor`. A cost of +∞ or NaN is
/// a wall, zero is allowed, and a negative cost is an error. By default cells are squares of side 1,
/// with 8 neighbors, [`Corners::OneOpen`] and no slope.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ground<'a, F> {
    pub(super) cost: GridRef<'a, F>,
    pub(super) elevation: Option<GridRef<'a, F>>,
    pub(super) cell_size: CellSize<'a>,
    pub(super) connectivity: Connectivity,
    pub(super) corners: Corners,
    pub(super) wraps: bool,
}

impl<'a, F: Real> Ground<'a, F> {
    /// Ground with this cost for each unit of length.
    pub fn new(cost: impl Into<GridRef<'a, F>>) -> Self {
        Self {
            cost: cost.into(),
            elevation: None,
            cell_size: 1.0.into(),
            connectivity: Connectivity::Eight,
            corners: Corners::OneOpen,
            wraps: false,
        }
    }

    /// Adds slope, in the unit of the cell size. A cell without a finite elevation is a wall.
    ///
    /// The factor is Tobler's, scaled to 1 on the flat: exp(3.5 × (|rise / length + 0.05| − 0.05)).
    pub fn elevation(self, elevation: impl Into<Option<GridRef<'a, F>>>) -> Self {
        Self { elevation: elevation.into(), ..self }
    }

    /// Sets the size of the cells.
    pub fn cell_size(self, cell_size: impl Into<CellSize<'a>>) -> Self {
        Self { cell_size: cell_size.into(), ..self }
    }

    /// Sets which cells are neighbors.
    pub fn connectivity(self, connectivity: Connectivity) -> Self {
        Self { connectivity, ..self }
    }

    /// Sets the rule for diagonal steps.
    pub fn corners(self, corners: Corners) -> Self {
        Self { corners, ..self }
    }

    /// Joins the last column to the first, as on a map of the whole globe. That needs five columns.
    pub fn wraps(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    /// The size of the grid.
    pub fn shape(&self) -> Shape {
        self.cost.shape()
    }
}
