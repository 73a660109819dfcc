//! The places at which routes begin or end.

use bytemuck::{Pod, Zeroable};

use crate::{Result, memory};

/// Cells that follow each other in the grid, and among the places too.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    pub first_index: u32,
    pub first_place: u32,
    pub len: u32,
}

/// Kept as runs, so that a sea of sources takes a few bytes a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Origins {
    pub runs: Vec<Run>,
}

impl Origins {
    /// Adds the cell at a row-major `index`, with its number among the places.
    pub fn push(&mut self, index: u32, place: u32) -> Result<()> {
        if let Some(run) = self.runs.last_mut()
            && (run.first_index + run.len, run.first_place + run.len) == (index, place)
        {
            run.len += 1;
            return Ok(());
        }
        memory::push(&mut self.runs, Run { first_index: index, first_place: place, len: 1 })
    }

    /// Each cell's index, and its number among the places.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u32)> {
        self.runs.iter().flat_map(|run| {
            (0..run.len).map(|at| (run.first_index as usize + at as usize, run.first_place + at))
        })
    }
}
