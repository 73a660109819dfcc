//! One case's grid, in the engine's form.

use sandtide::unit::{Mask, Packer, Strength, StrengthPacker};
use sandtide::{Cell, Engine, Shape};

use crate::puzzle::{Puzzle, Role, Symbol};

#[derive(Debug)]
pub(crate) enum Board {
    Sand(Strength),
    Maze(Maze),
}

#[derive(Debug)]
pub(crate) struct Maze {
    pub open: Mask,
    pub hazard: Mask,
    pub marks: Marks,
}

/// What a maze has besides its masks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks {
    pub start: Option<Cell>,
    pub den: Option<Cell>,
    /// The walker's steps a minute.
    pub speed: u32,
}

impl Default for Marks {
    fn default() -> Self {
        Self { start: None, den: None, speed: 1 }
    }
}

/// Takes rows of [`Symbol::byte`]s.
pub(crate) enum BoardPacker {
    Sand(StrengthPacker),
    Maze(Packer<2>),
}

impl BoardPacker {
    pub fn new(puzzle: &Puzzle, shape: Shape, engine: &Engine) -> sandtide::Result<Self> {
        let strength = |symbol: &Symbol| match symbol.1 {
            Role::Sand(strength) => Some((symbol.byte(), strength)),
            _ => None,
        };
        let layers =
            |symbol: &Symbol| (symbol.byte(), [symbol.1 != Role::Wall, symbol.1 == Role::Hazard]);
        Ok(match puzzle.symbols.iter().map(strength).collect::<Option<Vec<_>>>() {
            Some(legend) => Self::Sand(StrengthPacker::new(shape, legend, engine)?),
            None => Self::Maze(Packer::new(shape, puzzle.symbols.iter().map(layers), engine)?),
        })
    }

    /// Fails, and adds nothing, if the row has the wrong length or an unknown symbol.
    pub fn add_row(&mut self, row: usize, symbols: &[u8]) -> sandtide::Result<()> {
        match self {
            Self::Sand(packer) => packer.add_row(row, symbols),
            Self::Maze(packer) => packer.add_row(row, symbols),
        }
    }

    pub fn finish(self, marks: Marks) -> Board {
        match self {
            Self::Sand(packer) => Board::Sand(packer.finish()),
            Self::Maze(packer) => {
                let [open, hazard] = packer.finish();
                Board::Maze(Maze { open, hazard, marks })
            }
        }
    }
}
