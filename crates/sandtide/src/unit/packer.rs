//! Rows of bytes into masks, 64 at a time.

use fearless_simd::{Level, prelude::*, u8x64};

use super::Mask;
use super::layout::{HALO, Layout, SIDE, WINDOW};
use crate::grid::require_length;
use crate::vectors::dispatch;
use crate::{Cell, Engine, Error, GridRef, Result, Shape, memory};

/// The code of a byte that the legend lacks. Lower bits say which masks a byte belongs to.
const UNKNOWN: u8 = 0x80;

/// Fills up to seven masks at once from rows of symbols, about as fast as memory delivers them.
///
/// ```
/// use sandtide::{Cell, Engine, Shape, unit::Packer};
///
/// let legend = [(b'#', [false, false]), (b'.', [true, false]), (b'*', [true, true])];
/// let mut packer = Packer::new(Shape::new(1, 3)?, legend, &Engine::default())?;
/// packer.add_row(0, b"#.*")?;
/// let [open, water] = packer.finish();
/// assert_eq!(open.count(), 2);
/// assert!(water.contains(Cell::new(0, 2)));
/// # Ok::<(), sandtide::Error>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct Packer<const N: usize> {
    masks: [Mask; N],
    layout: Layout,
    /// Each symbol with its code.
    legend: Vec<(u8, u8)>,
    /// The current row's codes, between blank margins.
    codes: Vec<u8>,
    level: Level,
}

impl Mask {
    /// The cells that are true, in O(n).
    pub fn from_grid<'a>(grid: impl Into<GridRef<'a, bool>>, engine: &Engine) -> Result<Self> {
        let grid = grid.into();
        let mut packer = Packer::new(grid.shape(), [(0, [false]), (1, [true])], engine)?;
        for row in 0..grid.shape().rows() {
            packer.add_row(row, bytemuck::cast_slice(grid.row(row)))?;
        }
        let [mask] = packer.finish();
        Ok(mask)
    }
}

impl<const N: usize> Packer<N> {
    /// Starts with empty masks. The `legend` says which of them each symbol belongs to; its length
    /// adds to the time for each cell.
    pub fn new(
        shape: Shape,
        legend: impl IntoIterator<Item = (u8, [bool; N])>,
        engine: &Engine,
    ) -> Result<Self> {
        const { assert!(N <= 7, "a code has seven bits for masks") };
        let masks = (0..N).map(|_| Mask::new(shape)).collect::<Result<Vec<_>>>()?;
        let code = |member: [bool; N]| (0..N).map(|mask| u8::from(member[mask]) << mask).sum();
        Ok(Self {
            masks: masks.try_into().expect("there are N masks"),
            layout: Layout::new(shape),
            legend: legend.into_iter().map(|(symbol, member)| (symbol, code(member))).collect(),
            codes: memory::zeroed(HALO + shape.cols() + WINDOW)?,
            level: engine.level,
        })
    }

    /// Adds the cells of one row. On a symbol that the legend lacks, it fails and adds nothing.
    pub fn add_row(&mut self, row: usize, symbols: &[u8]) -> Result<()> {
        self.layout.shape.require_cell("row", Cell::new(row, 0))?;
        require_length("a row", self.layout.shape.cols(), symbols.len())?;
        if dispatch!(self.level, simd => self.translate(simd, symbols)) {
            dispatch!(self.level, simd => self.pack(simd, row));
            return Ok(());
        }
        let col = self.codes[HALO..].iter().take_while(|&&code| code != UNKNOWN).count();
        Err(Error::UnknownSymbol { cell: Cell::new(row, col), byte: symbols[col] })
    }

    /// The masks, in the legend's order.
    pub fn finish(self) -> [Mask; N] {
        self.masks
    }

    /// Turns symbols into codes, and says whether all were known.
    #[inline(always)]
    fn translate<S: Simd>(&mut self, simd: S, symbols: &[u8]) -> bool {
        let codes = &mut self.codes[HALO..][..symbols.len()];
        let Some(last_block) = symbols.len().checked_sub(WINDOW) else {
            for (code, symbol) in codes.iter_mut().zip(symbols) {
                let entry = self.legend.iter().rfind(|(known, _)| known == symbol);
                *code = entry.map_or(UNKNOWN, |&(_, code)| code);
            }
            return !codes.contains(&UNKNOWN);
        };
        let mut seen = u8x64::splat(simd, 0);
        for start in (0..symbols.len()).step_by(WINDOW) {
            let start = start.min(last_block);
            let block = u8x64::from_slice(simd, &symbols[start..][..WINDOW]);
            let mut coded = u8x64::splat(simd, UNKNOWN);
            for &(symbol, code) in &self.legend {
                coded = block.simd_eq(symbol).select(u8x64::splat(simd, code), coded);
            }
            seen |= coded;
            coded.store_slice(&mut codes[start..][..WINDOW]);
        }
        (seen & UNKNOWN).simd_eq(0).all_true()
    }

    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, row: usize) {
        let layout = self.layout;
        let mut masks = self.masks.each_mut().map(Mask::words_mut);
        for strip in 0..layout.strips {
            let codes = u8x64::from_slice(simd, &self.codes[strip * SIDE..][..WINDOW]);
            for (index, words) in masks.iter_mut().enumerate() {
                let bits = (codes & (1 << index)).simd_ne(0).to_bitmask();
                // Sparse masks leave most of their pages untouched.
                if bits != 0 {
                    words[layout.word(strip, row)] = bits;
                }
            }
        }
    }
}
