//! Random choices, in whole numbers only, so that every machine makes the same ones.

use oorandom::Rand32;
use sandtide::{Cell, Shape};

pub(in crate::judge) struct Dice(Rand32);

impl Dice {
    pub fn for_cells(seed: u64) -> Self {
        Self::new(seed, 1)
    }

    /// A stream of its own, so that giving a size does not change the cells.
    pub fn for_sizes(seed: u64) -> Self {
        Self::new(seed, 2)
    }

    fn new(seed: u64, stream: u64) -> Self {
        Self(Rand32::new_inc(seed, stream))
    }

    /// From `least` to `most`, both included.
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        self.0.rand_range(least as u32..most as u32 + 1) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.between(1, 100) <= percent
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        Some(items[self.between(0, items.len().checked_sub(1)?)])
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        items[self.between(0, N - 1)]
    }

    pub fn cell(&mut self, shape: Shape) -> Cell {
        shape.cell_at(self.between(0, shape.cell_count() - 1))
    }
}
