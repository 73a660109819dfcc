//! Keeps inputs within their judge's limits and guarantees.

use sandtide::unit::{self, Mask};
use sandtide::{Cell, Connectivity, Grid, Shape};

use super::Judge;
use super::sample::Sketch;
use crate::Result;
use crate::limits::{Guarantee, Limits};
use crate::puzzle::{Frame, Role};

/// The most cells in one input, over all its cases.
pub(super) const MOST_CELLS: usize = 2_000_000;
pub(super) const MOST_CASES: usize = 100;
/// The roles of which a grid has a fixed number of cells.
pub(super) const MARKS: [Role; 2] = [Role::Start, Role::Den];

impl Judge {
    /// The longest side that a grid may have.
    pub fn longest_side(&self) -> usize {
        self.puzzle.limits.most_side
    }

    /// The short side of a thin grid.
    pub(super) fn thin_side(&self) -> usize {
        (2 + self.margin() / 2).max(self.puzzle.limits.least_side)
    }

    /// The side of the largest square grid.
    pub fn largest_square(&self) -> usize {
        self.longest_side().min(self.puzzle.limits.cells.isqrt())
    }

    /// The rows, and the columns, that a grid spends on a border that must be empty.
    pub fn margin(&self) -> usize {
        if self.puzzle.limits.guarantee.has_empty_border() { 2 } else { 0 }
    }

    /// Whether its grids must be square.
    pub fn is_square(&self) -> bool {
        self.puzzle.frame == Frame::SideSpeed
    }

    /// The rule that a size breaks, if any.
    pub(super) fn size_fault(&self, rows: usize, cols: usize) -> Option<String> {
        let Limits { least_side, most_side, cells, .. } = self.puzzle.limits;
        if rows.min(cols) < least_side || rows.max(cols) > most_side {
            Some(format!("sides from {least_side} to {most_side}"))
        } else if rows * cols > cells {
            Some(format!("at most {cells} cells"))
        } else if self.is_square() && rows != cols {
            Some("a square grid".into())
        } else if rows * cols < MARKS.map(|role| self.puzzle.marks_of(role)).iter().sum() {
            let has_den = self.puzzle.marks_of(Role::Den) > 0;
            Some(format!(
                "a cell each for {}",
                if has_den { "the start and the den" } else { "two swans" }
            ))
        } else {
            None
        }
    }

    /// Whether a grid keeps every guarantee.
    pub(super) fn admits(&self, sketch: &Sketch) -> Result<bool> {
        let (cells, shape) = (&sketch.cells, sketch.shape());
        if self.size_fault(shape.rows(), shape.cols()).is_some()
            || MARKS.iter().any(|&role| sketch.count(role) != self.puzzle.marks_of(role))
        {
            return Ok(false);
        }
        let guarantee = self.puzzle.limits.guarantee;
        if guarantee.has_empty_border() && shape.border().any(|cell| cells[cell] != Role::Sand(0)) {
            return Ok(false);
        }
        let standing = || shape.cell_count() - sketch.count(Role::Sand(0));
        Ok(match guarantee {
            Guarantee::Nothing | Guarantee::EmptyBorder => true,
            Guarantee::SomethingInside => standing() > 0,
            Guarantee::OnePiece(most) => {
                let times = cells.view().map(|role| u32::from(role.height() > 0))?;
                standing() <= most && unit::thaw::pieces(&times)?[0] == 1
            }
            Guarantee::NotAllWalls => sketch.count(Role::Wall) < shape.cell_count(),
            Guarantee::OpenCorners => corners(shape).iter().all(|&cell| cells[cell] == Role::Floor),
            Guarantee::Connected => self.is_connected(sketch)?,
        })
    }

    /// Keeps the guarantees that only name the roles of certain cells.
    pub(super) fn mend(&self, cells: &mut Grid<Role>) {
        let shape = cells.shape();
        match self.puzzle.limits.guarantee {
            guarantee if guarantee.has_empty_border() => {
                shape.border().for_each(|cell| cells[cell] = Role::Sand(0))
            }
            Guarantee::OpenCorners => {
                corners(shape).into_iter().for_each(|at| cells[at] = Role::Floor)
            }
            _ => {}
        }
    }

    fn is_connected(&self, sketch: &Sketch) -> Result<bool> {
        let shape = sketch.shape();
        let floor = sketch.mask(|role| matches!(role, Role::Floor | Role::Start))?;
        let start = Mask::from_cells(shape, sketch.find(Role::Start))?;
        let steps = unit::spread(&floor, &start).times(&self.engine)?;
        let is_reached = |cell| {
            shape.neighbors(cell, Connectivity::Four).any(|beside| steps[beside] != unit::NEVER)
        };
        Ok([Role::Den, Role::Hazard].into_iter().all(|role| sketch.all(role).any(is_reached)))
    }
}

pub(super) fn corners(shape: Shape) -> [Cell; 2] {
    [Cell::new(0, 0), Cell::new(shape.rows() - 1, shape.cols() - 1)]
}
