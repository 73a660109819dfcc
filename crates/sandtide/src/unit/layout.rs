//! Where each cell's bit is kept.
//!
//! The grid is cut into vertical strips of 48 columns, and the strips are laid end to end, one
//! 64-bit word a row, with at least one blank row between them. Each word also repeats the nearest
//! 8 columns of the strips on either side:
//!
//! ```text
//! bit   0 ....... 8 ..................... 56 ...... 64
//!       left copy | the strip's own cells | right copy
//! ```
//!
//! So any 64 words in a row are a **tile** of 48 x 48 cells with a halo of 8 all round: all that is
//! needed to run 8 waves without looking further.

use std::ops::Range;

use crate::{Cell, Shape};

/// The side of a tile, and the width of a strip.
pub(super) const SIDE: usize = 48;
/// The width of a tile's halo, and so the number of waves in a round.
pub(super) const HALO: usize = 8;
/// The side of a tile with its halo.
pub(super) const WINDOW: usize = SIDE + 2 * HALO;

/// The bits of a word that are its strip's own cells.
pub(super) const OWN: u64 = ((1 << SIDE) - 1) << HALO;
/// The own bits that the strip to the left repeats.
pub(super) const SHARED_LEFT: u64 = ((1 << HALO) - 1) << HALO;
/// The own bits that the strip to the right repeats.
pub(super) const SHARED_RIGHT: u64 = ((1 << HALO) - 1) << SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub shape: Shape,
    /// Words from one strip to the next.
    pub height: usize,
    pub strips: usize,
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        let mut height = shape.rows() + 1;
        if height > 8 * SIDE {
            // Whole tiles line up across strips. An odd count spreads a row over the cache's sets.
            height = (height.div_ceil(SIDE) | 1) * SIDE;
        }
        Self { shape, height, strips: shape.cols().div_ceil(SIDE) }
    }

    pub fn tiles(self) -> usize {
        (self.strips * self.height).div_ceil(SIDE)
    }

    pub fn words(self) -> usize {
        self.tiles() * SIDE + 2 * HALO
    }

    #[inline]
    pub fn word(self, strip: usize, row: usize) -> usize {
        HALO + strip * self.height + row
    }

    /// The words of a strip's rows.
    pub fn strip(self, strip: usize) -> Range<usize> {
        self.word(strip, 0)..self.word(strip, self.shape.rows())
    }

    /// The bits of a strip's words that stand for cells on the grid, copies included.
    #[inline]
    pub fn on_grid(self, strip: usize) -> u64 {
        let end = (self.shape.cols() - strip * SIDE + HALO).min(WINDOW);
        let start = if strip == 0 { HALO } else { 0 };
        (u64::MAX >> (WINDOW - end)) & (u64::MAX << start)
    }

    /// The word and the own bit of a cell.
    #[inline]
    pub fn locate(self, cell: Cell) -> (usize, u64) {
        debug_assert!(self.shape.contains(cell));
        (self.word(cell.col / SIDE, cell.row), 1 << (cell.col % SIDE + HALO))
    }

    /// The cell of a word's first own bit.
    #[inline]
    pub fn first_cell(self, word: usize) -> Cell {
        Cell::new((word - HALO) % self.height, (word - HALO) / self.height * SIDE)
    }

    /// The copies that the neighboring strips keep of a word's own `bits`, as (word, bits).
    #[inline(always)]
    pub fn copies(self, word: usize, bits: u64) -> [Option<(usize, u64)>; 2] {
        let (left, right) = (bits & SHARED_LEFT, bits & SHARED_RIGHT);
        let has_left = word >= self.word(1, 0);
        let has_right = word < self.word(self.strips - 1, 0);
        [
            (left != 0 && has_left).then(|| (word - self.height, left << SIDE)),
            (right != 0 && has_right).then(|| (word + self.height, right >> SIDE)),
        ]
    }
}

/// The tile whose own rows include `word`.
#[inline]
pub(super) fn tile_of(word: usize) -> usize {
    word.saturating_sub(HALO) / SIDE
}
