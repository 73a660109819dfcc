//! Where a front can advance next: as single words while it is thin, and as tiles while it is wide.

use super::round::{BAND, Change};
use crate::unit::layout::{HALO, Layout, SIDE, tile_of};
use crate::{Result, memory};

/// Cells that the last wave took.
#[derive(Clone, Copy)]
pub(super) struct Fresh {
    pub word: usize,
    pub cells: u64,
}

/// The tiles to visit in the next round.
pub(super) struct TileSet {
    layout: Layout,
    tiles: Vec<usize>,
    listed: Vec<bool>,
}

impl TileSet {
    pub fn all(layout: Layout) -> Result<Self> {
        let mut tiles = memory::with_capacity(layout.tiles())?;
        tiles.extend(0..layout.tiles());
        Ok(Self { layout, tiles, listed: memory::filled(layout.tiles(), true)? })
    }

    pub fn tiles(&self) -> &[usize] {
        &self.tiles
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn clear(&mut self) {
        self.tiles.drain(..).for_each(|tile| self.listed[tile] = false);
    }

    /// Adds the tiles whose windows overlap the words from `first` to `last`.
    #[inline]
    pub fn add_around(&mut self, first: usize, last: usize) {
        let end = (tile_of(last + HALO) + 1).min(self.listed.len());
        for tile in tile_of(first.saturating_sub(HALO))..end {
            if !std::mem::replace(&mut self.listed[tile], true) {
                self.tiles.push(tile);
            }
        }
    }

    /// Adds the tiles that the last wave of a change came near.
    #[inline(always)]
    pub fn add_frontier<const F: usize>(&mut self, change: &Change<F>) {
        let height = self.layout.height as isize;
        for (bands, shift) in change.frontier.into_iter().zip([-height, 0, height]) {
            if bands != 0 {
                let top = (change.tile * SIDE + HALO) as isize + shift;
                let first = top + (bands.trailing_zeros() as usize * BAND) as isize;
                let last = top + ((bands.ilog2() as usize + 1) * BAND - 1) as isize;
                if last >= 0 {
                    self.add_around(first.max(0) as usize, last as usize);
                }
            }
        }
    }
}
