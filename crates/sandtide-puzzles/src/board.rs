//! One case's grid, in the engine's form.

use sandtide::unit::{Mask, Packer, Strength, StrengthPacker};
use sandtide::{Cell, Engine, Grid, Shape};

use crate::puzzle::{Puzzle, Role, Symbol};

#[derive(Debug)]
pub(crate) enum Board {
    Sand(Strength),
    Maze(Maze),
    Ice(Ice),
}

/// Cheese or ice.
#[derive(Debug)]
pub(crate) struct Ice {
    /// 0 is air or water.
    pub heights: Grid<u8>,
    pub swans: Vec<Cell>,
}

#[derive(Debug)]
pub(crate) struct Maze {
    pub open: Mask,
    pub hazard: Mask,
    pub marks: Marks,
}

/// What a grid has only one or two of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks {
    pub start: Option<Cell>,
    /// The other swan.
    pub second_start: Option<Cell>,
    pub den: Option<Cell>,
    /// The walker's steps a minute.
    pub speed: u32,
}

impl Default for Marks {
    fn default() -> Self {
        Self { start: None, second_start: None, den: None, speed: 1 }
    }
}

/// Takes rows of [`Symbol::byte`]s.
pub(crate) enum BoardPacker {
    Sand(StrengthPacker),
    Maze(Packer<2>),
    Ice { heights: Grid<u8>, legend: Vec<Option<u8>> },
}

impl BoardPacker {
    pub fn new(puzzle: &Puzzle, shape: Shape, engine: &Engine) -> sandtide::Result<Self> {
        let strength = |symbol: &Symbol| match symbol.1 {
            Role::Sand(strength) => Some((symbol.byte(), strength)),
            _ => None,
        };
        if puzzle.question.is_thaw() {
            let mut legend = vec![None; 256];
            for symbol in puzzle.symbols {
                legend[usize::from(symbol.byte())] = Some(symbol.1.height());
            }
            return Ok(Self::Ice { heights: Grid::filled(shape, 0)?, legend });
        }
        let layers =
            |symbol: &Symbol| (symbol.byte(), [symbol.1 != Role::Wall, symbol.1 == Role::Hazard]);
        Ok(match puzzle.symbols.iter().map(strength).collect::<Option<Vec<_>>>() {
            Some(legend) => Self::Sand(StrengthPacker::new(shape, legend, engine)?),
            None => Self::Maze(Packer::new(shape, puzzle.symbols.iter().map(layers), engine)?),
        })
    }

    /// Adds a row, unless it has the wrong length or an unknown symbol. Says whether it did.
    #[must_use]
    pub fn add_row(&mut self, row: usize, symbols: &[u8]) -> bool {
        match self {
            Self::Sand(packer) => packer.add_row(row, symbols).is_ok(),
            Self::Maze(packer) => packer.add_row(row, symbols).is_ok(),
            Self::Ice { heights, legend } => {
                let cols = heights.shape().cols();
                let mut cells = heights.values_mut()[row * cols..].iter_mut().zip(symbols);
                symbols.len() == cols
                    && cells.all(|(cell, &symbol)| {
                        legend[usize::from(symbol)].map(|height| *cell = height).is_some()
                    })
            }
        }
    }

    /// Adds a row that is known to be right.
    pub fn add_checked_row(&mut self, row: usize, symbols: &[u8]) {
        assert!(self.add_row(row, symbols), "the row has been checked");
    }

    pub fn finish(self, marks: Marks) -> Board {
        match self {
            Self::Ice { heights, .. } => {
                let swans = marks.start.into_iter().chain(marks.second_start).collect();
                Board::Ice(Ice { heights, swans })
            }
            Self::Sand(packer) => Board::Sand(packer.finish()),
            Self::Maze(packer) => {
                let [open, hazard] = packer.finish();
                Board::Maze(Maze { open, hazard, marks })
            }
        }
    }
}

impl Board {
    pub fn shape(&self) -> Shape {
        match self {
            Self::Sand(strength) => strength.shape(),
            Self::Maze(maze) => maze.open.shape(),
            Self::Ice(ice) => ice.heights.shape(),
        }
    }

    /// What the input had in a cell.
    pub fn role(&self, cell: Cell) -> Role {
        match self {
            Self::Sand(strength) => Role::Sand(strength.at(cell)),
            Self::Maze(maze) if maze.marks.start == Some(cell) => Role::Start,
            Self::Maze(maze) if maze.marks.den == Some(cell) => Role::Den,
            Self::Maze(maze) if maze.hazard.contains(cell) => Role::Hazard,
            Self::Maze(maze) if maze.open.contains(cell) => Role::Floor,
            Self::Maze(_) => Role::Wall,
            Self::Ice(ice) if ice.swans.contains(&cell) => Role::Start,
            Self::Ice(ice) => Role::Sand(ice.heights[cell]),
        }
    }
}
