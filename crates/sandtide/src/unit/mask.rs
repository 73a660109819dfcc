use std::fmt;

use super::layout::{HALO, Layout, OWN, SIDE};
use crate::bits::set_bits;
use crate::{Cell, Error, Result, Shape, memory};

const WORDS_PER_CACHE_LINE: usize = 8;

/// A set of cells, at a sixth of a byte for each cell of the grid.
///
/// Rows are stored 48 cells at a time, so a narrower grid takes 8 bytes a row. Looking a cell up or
/// adding it takes O(1).
pub struct Mask {
    pub(super) layout: Layout,
    buffer: Vec<u64>,
    /// Words skipped at the start of the buffer, so that tiles begin on a cache line.
    skipped: usize,
}

impl Mask {
    /// The empty set.
    pub fn new(shape: Shape) -> Result<Self> {
        let layout = Layout::new(shape);
        let mut buffer: Vec<u64> = memory::zeroed(layout.words() + WORDS_PER_CACHE_LINE)?;
        let skipped = buffer.as_ptr().align_offset(WORDS_PER_CACHE_LINE * size_of::<u64>());
        buffer.truncate(skipped + layout.words());
        Ok(Self { layout, buffer, skipped })
    }

    /// The listed cells, in O(n) and O(1) for each. Fails if one is off the grid.
    pub fn from_cells(shape: Shape, cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut mask = Self::new(shape)?;
        for cell in cells {
            shape.require_cell("cells", cell)?;
            mask.insert(cell);
        }
        Ok(mask)
    }

    /// The cells for which `wanted` holds, in O(n). For large grids, [`Mask::from_grid`] is much faster.
    pub fn from_fn(shape: Shape, mut wanted: impl FnMut(Cell) -> bool) -> Result<Self> {
        let mut mask = Self::new(shape)?;
        for row in 0..shape.rows() {
            for strip in 0..mask.layout.strips {
                let cols = strip * SIDE..shape.cols().min((strip + 1) * SIDE);
                let bit = |(col, bit)| u64::from(wanted(Cell::new(row, col))) << bit;
                let bits = cols.zip(HALO..).map(bit).sum();
                // Sparse masks leave most of their pages untouched.
                if bits != 0 {
                    mask.insert_word(mask.layout.word(strip, row), bits);
                }
            }
        }
        Ok(mask)
    }

    /// The size of the grid.
    pub fn shape(&self) -> Shape {
        self.layout.shape
    }

    /// Whether `cell` is in the set. A cell off the grid is not.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.shape().contains(cell) && {
            let (word, bit) = self.layout.locate(cell);
            self.words()[word] & bit != 0
        }
    }

    /// Adds `cell`. Panics if it is off the grid.
    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        assert!(self.shape().contains(cell), "cell {cell} is outside the {} grid", self.shape());
        let (word, bit) = self.layout.locate(cell);
        self.insert_word(word, bit);
    }

    #[inline(always)]
    fn insert_word(&mut self, word: usize, bits: u64) {
        self.words_mut()[word] |= bits;
        let [left, right] = self.layout.copies(word, bits);
        let mut copy = |(word, bits): (usize, u64)| self.words_mut()[word] |= bits;
        left.map(&mut copy);
        right.map(copy);
    }

    /// The number of cells in the set, counted in O(n).
    pub fn count(&self) -> usize {
        let in_strip = |strip| -> usize {
            let own = OWN & self.layout.on_grid(strip);
            let words = &self.words()[self.layout.strip(strip)];
            words.iter().map(|word| (word & own).count_ones() as usize).sum()
        };
        (0..self.layout.strips).map(in_strip).sum()
    }

    /// The cells in the set, in reading order. Going through them takes O(n).
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let layout = self.layout;
        let words = (0..layout.shape.rows())
            .flat_map(move |row| (0..layout.strips).map(move |strip| layout.word(strip, row)));
        words.filter(|&word| self.words()[word] != 0).flat_map(move |word| {
            let Cell { row, col } = layout.first_cell(word);
            set_bits(self.words()[word] & OWN).map(move |bit| Cell::new(row, col + bit - HALO))
        })
    }

    /// A bit for `first` and for each of the 63 cells to its right.
    #[inline(always)]
    pub(crate) fn bits_from(&self, first: Cell) -> u64 {
        let (strip, skipped) = (first.col / SIDE, first.col % SIDE);
        let mut bits = 0u128;
        for (index, strip) in (strip..self.layout.strips).take(3).enumerate() {
            let own = (self.words()[self.layout.word(strip, first.row)] & OWN) >> HALO;
            bits |= u128::from(own) << (index * SIDE);
        }
        (bits >> skipped) as u64
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.buffer[self.skipped..]
    }

    #[inline]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.buffer[self.skipped..]
    }

    /// A new mask of `operation` on each pair of words. It must map two blanks to a blank.
    pub(super) fn combine(
        &self,
        other: &Self,
        operation: impl Fn(u64, u64) -> u64,
    ) -> Result<Self> {
        let mut result = Self::new(self.shape())?;
        let pairs = self.words().iter().zip(other.words());
        for (word, (&a, &b)) in result.words_mut().iter_mut().zip(pairs) {
            // Sparse masks leave most of their pages untouched.
            if operation(a, b) != 0 {
                *word = operation(a, b);
            }
        }
        Ok(result)
    }

    /// Sets every bit that stands for no cell, as if the grid were surrounded by members.
    pub(super) fn fill_outside(&mut self) {
        let layout = self.layout;
        let words = self.words_mut();
        let mut done = 0;
        for strip in 0..layout.strips {
            let rows = layout.strip(strip);
            words[done..rows.start].fill(u64::MAX);
            done = rows.end;
            words[rows].iter_mut().for_each(|word| *word |= !layout.on_grid(strip));
        }
        words[done..].fill(u64::MAX);
    }

    /// Fails unless this mask has the shape of `open` and lies within it.
    pub(super) fn require_within(&self, name: &'static str, open: &Self) -> Result<()> {
        open.shape().require_same(name, self.shape())?;
        let pairs = self.words().iter().zip(open.words());
        if pairs.fold(0, |stray, (cells, open)| stray | (cells & !open)) == 0 {
            return Ok(());
        }
        let stray = self.cells().find(|&cell| !open.contains(cell));
        stray.map_or(Ok(()), |cell| Err(Error::OnWall { name, cell }))
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout && self.words() == other.words()
    }
}

impl Eq for Mask {}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({} of {} cells)", self.count(), self.shape())
    }
}
