//! Strengths as four masks.

use super::{Mask, Packer};
use crate::{Cell, Engine, GridRef, Result, Shape, memory};

/// Any strength from here up is more than a cell has neighbors.
const UNBREAKABLE: u8 = 9;

/// For each cell, how many empty neighbors make it fall. Strength 0 is empty from the start.
#[derive(Debug, PartialEq, Eq)]
pub struct Strength {
    /// The cells of strength 1 to 8, then the three bits of 8 − strength, lowest first. Outside the
    /// first mask, the second marks the empty cells.
    pub(super) masks: [Mask; 4],
}

impl Strength {
    /// Packs a grid of strengths. Every value is valid. It takes O(n) time, and 2/3 of a byte a cell.
    pub fn new<'a>(grid: impl Into<GridRef<'a, u8>>, engine: &Engine) -> Result<Self> {
        let grid = grid.into();
        let legend = (0..=UNBREAKABLE).map(|strength| (strength, strength));
        let mut packer = StrengthPacker::new(grid.shape(), legend, engine)?;
        let mut capped = memory::with_capacity(grid.shape().cols())?;
        for row in 0..grid.shape().rows() {
            capped.clear();
            capped.extend(grid.row(row).iter().map(|&strength| strength.min(UNBREAKABLE)));
            packer.add_row(row, &capped)?;
        }
        Ok(packer.finish())
    }

    /// The size of the grid.
    pub fn shape(&self) -> Shape {
        self.masks[0].shape()
    }

    /// One cell's strength. Any that is more than 8 reads as 9.
    pub fn at(&self, cell: Cell) -> u8 {
        match self.masks.each_ref().map(|mask| u8::from(mask.contains(cell))) {
            [1, ones, twos, fours] => 8 - (ones + 2 * twos + 4 * fours),
            [_, 1, ..] => 0,
            _ => UNBREAKABLE,
        }
    }

    /// The cells of strength 0.
    pub(super) fn empty_cells(&self) -> Result<Mask> {
        self.masks[0].combine(&self.masks[1], |breakable, marked| marked & !breakable)
    }
}

/// Builds a [`Strength`] from rows of symbols, as [`Packer`] builds masks.
#[derive(Debug)]
#[doc(hidden)]
pub struct StrengthPacker(Packer<4>);

impl StrengthPacker {
    /// The `legend` pairs each symbol with its strength. Rows that are not added never fall.
    pub fn new(
        shape: Shape,
        legend: impl IntoIterator<Item = (u8, u8)>,
        engine: &Engine,
    ) -> Result<Self> {
        let encode = |strength: u8| match strength {
            0 => [false, true, false, false],
            UNBREAKABLE.. => [false; 4],
            _ => {
                let weakness = 8 - strength;
                [true, weakness & 1 != 0, weakness & 2 != 0, weakness & 4 != 0]
            }
        };
        let legend = legend.into_iter().map(|(symbol, strength)| (symbol, encode(strength)));
        Packer::new(shape, legend, engine).map(Self)
    }

    /// See [`Packer::add_row`].
    pub fn add_row(&mut self, row: usize, symbols: &[u8]) -> Result<()> {
        self.0.add_row(row, symbols)
    }

    /// The strengths of all the rows.
    pub fn finish(self) -> Strength {
        Strength { masks: self.0.finish() }
    }
}
