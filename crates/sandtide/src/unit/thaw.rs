//! Fronts that need a count in each cell, and so advance cell by cell: melting from the outside,
//! wearing down by layers, and the pieces that are left. Cells have 4 neighbors, and 0 is empty.

use std::cmp::Reverse;
use std::mem;

use super::NEVER;
use crate::{Connectivity, Grid, Result, Shape, memory};

/// The wave after which each cell is outside air, or [`NEVER`].
///
/// What lies beyond the grid is outside air, and so is an empty cell beside outside air. Any other
/// cell melts in the wave after `sides` of its neighbors are. Time and memory are linear in cells.
pub fn melt(solid: &Grid<u8>, sides: u8) -> Result<Grid<u32>> {
    let shape = solid.shape();
    let mut melting = Melting {
        solid: solid.values(),
        times: Grid::filled(shape, NEVER)?,
        sides_left: memory::filled(shape.cell_count(), sides)?,
        wave: 0,
        aired: Vec::new(),
        melting_next: Vec::new(),
    };
    for index in shape.border().map(|cell| shape.index_of(cell)) {
        (beside(shape, index).count()..4).try_for_each(|_| melting.expose(index))?;
    }
    loop {
        while let Some(index) = melting.aired.pop() {
            beside(shape, index as usize).try_for_each(|next| melting.expose(next))?;
        }
        if melting.melting_next.is_empty() {
            return Ok(melting.times);
        }
        mem::swap(&mut melting.aired, &mut melting.melting_next);
        melting.wave += 1;
    }
}

struct Melting<'a> {
    solid: &'a [u8],
    times: Grid<u32>,
    sides_left: Vec<u8>,
    wave: u32,
    /// Outside air of this wave, whose neighbors are still to be exposed.
    aired: Vec<u32>,
    melting_next: Vec<u32>,
}

impl Melting<'_> {
    /// Puts outside air on one more side of a cell.
    fn expose(&mut self, index: usize) -> Result<()> {
        let time = &mut self.times.values_mut()[index];
        if *time != NEVER {
            Ok(())
        } else if self.solid[index] == 0 {
            *time = self.wave;
            memory::push(&mut self.aired, index as u32)
        } else if self.sides_left[index] <= 1 {
            *time = self.wave + 1;
            memory::push(&mut self.melting_next, index as u32)
        } else {
            self.sides_left[index] -= 1;
            Ok(())
        }
    }
}

/// The wave in which each cell's height reaches 0, or [`NEVER`].
///
/// In each wave a cell loses one for each neighbor that was 0 before it. Only the shore is visited,
/// so time is linear in the cells plus the sum of the heights.
pub fn wear(heights: &Grid<u8>) -> Result<Grid<u32>> {
    let shape = heights.shape();
    let mut field = heights.view().map(|&height| if height == 0 { 0 } else { NEVER })?;
    let mut left = heights.view().map(|&height| height)?.into_values();
    let mut is_on_shore = memory::filled(shape.cell_count(), false)?;
    let (times, mut shore, mut next_shore) = (field.values_mut(), Vec::new(), Vec::new());
    for index in 0..shape.cell_count() {
        if times[index] == NEVER && beside(shape, index).any(|next| times[next] == 0) {
            is_on_shore[index] = true;
            memory::push(&mut shore, index as u32)?;
        }
    }
    let mut wave = 0;
    while !shore.is_empty() {
        wave += 1;
        for index in shore.drain(..).map(|index| index as usize) {
            let empty = beside(shape, index).filter(|&next| times[next] < wave).count();
            debug_assert!(empty > 0, "a cell of the shore wears in every wave");
            left[index] = left[index].saturating_sub(empty as u8);
            if left[index] > 0 {
                memory::push(&mut next_shore, index as u32)?;
                continue;
            }
            times[index] = wave;
            for next in beside(shape, index).filter(|&next| times[next] == NEVER) {
                if !mem::replace(&mut is_on_shore[next], true) {
                    memory::push(&mut next_shore, next as u32)?;
                }
            }
        }
        mem::swap(&mut shore, &mut next_shore);
    }
    Ok(field)
}

/// How many pieces stand after each wave, from wave 0 to the last in which a cell falls.
///
/// Time runs backward here, so that pieces only ever join. It takes O(n log n) for n cells.
pub fn pieces(times: &Grid<u32>) -> Result<Vec<u32>> {
    const ABSENT: u32 = u32::MAX;
    let (shape, times) = (times.shape(), times.values());
    let mut standing = memory::with_capacity(times.iter().filter(|&&time| time > 0).count())?;
    standing.extend((0..times.len() as u32).filter(|&index| times[index as usize] > 0));
    standing.sort_unstable_by_key(|&index| Reverse(times[index as usize]));
    let mut standing = standing.into_iter().map(|index| index as usize).peekable();

    let last = times.iter().copied().filter(|&time| time != NEVER).max().unwrap_or(0);
    let mut counts = memory::filled(last as usize + 1, 0)?;
    let (mut parents, mut count) = (memory::filled(times.len(), ABSENT)?, 0);
    for wave in (0..=last).rev() {
        while let Some(index) = standing.next_if(|&index| times[index] > wave) {
            parents[index] = index as u32;
            count += 1;
            for next in beside(shape, index) {
                if parents[next] != ABSENT {
                    let (own, other) = (root(&mut parents, index), root(&mut parents, next));
                    parents[own] = other as u32;
                    count -= u32::from(own != other);
                }
            }
        }
        counts[wave as usize] = count;
    }
    Ok(counts)
}

/// Halves the path on its way, which keeps later ones short.
fn root(parents: &mut [u32], mut index: usize) -> usize {
    while parents[index] as usize != index {
        parents[index] = parents[parents[index] as usize];
        index = parents[index] as usize;
    }
    index
}

fn beside(shape: Shape, index: usize) -> impl Iterator<Item = usize> {
    shape.neighbors(shape.cell_at(index), Connectivity::Four).map(move |cell| shape.index_of(cell))
}
