//! An input in a form that is easy to build and to edit.

use sandtide::unit::{self, Mask};
use sandtide::{Cell, Grid, Shape};

use super::Judge;
use crate::board::{Board, BoardPacker, Marks};
use crate::puzzle::{Frame, Role, Symbol};
use crate::{Case, Detail, Result, text};

/// One input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub(super) cases: Vec<Sketch>,
}

/// One case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sketch {
    pub cells: Grid<Role>,
    /// The walker's steps a minute.
    pub speed: u32,
}

impl Sample {
    /// The size of each case's grid.
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = Shape> {
        self.cases.iter().map(Sketch::shape)
    }

    /// The cells of all its grids.
    pub fn cell_count(&self) -> usize {
        self.shapes().map(Shape::cell_count).sum()
    }
}

impl Sketch {
    pub fn new(cells: Grid<Role>) -> Self {
        Self { cells, speed: 1 }
    }

    pub fn shape(&self) -> Shape {
        self.cells.shape()
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = Cell> {
        let cells = self.cells.values().iter().enumerate();
        cells.filter(move |&(_, &other)| other == role).map(|(at, _)| self.shape().cell_at(at))
    }

    pub fn find(&self, role: Role) -> Option<Cell> {
        self.all(role).next()
    }

    pub fn count(&self, role: Role) -> usize {
        self.cells.values().iter().filter(|&&other| other == role).count()
    }

    pub fn mask(&self, wanted: impl Fn(Role) -> bool) -> Result<Mask> {
        Ok(Mask::from_fn(self.shape(), |cell| wanted(self.cells[cell]))?)
    }

    fn rows(&self) -> impl Iterator<Item = &[Role]> {
        self.cells.values().chunks(self.shape().cols())
    }
}

impl Judge {
    /// An input as a solution reads it.
    pub fn text(&self, sample: &Sample) -> String {
        let has_count = self.is_counted || sample.cases.len() > 1;
        let count = has_count.then(|| format!("{}\n", sample.cases.len()));
        count.into_iter().chain(sample.cases.iter().map(|case| self.case_text(case))).collect()
    }

    /// Reads an input, which need not keep the judge's guarantees.
    pub fn read(&self, input: &[u8]) -> Result<Sample> {
        let mut cases = Vec::new();
        text::read_boards(self.puzzle, input, &self.engine, |board| {
            let cells = Grid::from_fn(board.shape(), |cell| board.role(cell))?;
            let speed = if let Board::Maze(maze) = board { maze.marks.speed } else { 1 };
            cases.push(Sketch { cells, speed });
            Ok(())
        })?;
        Ok(Sample { cases })
    }

    /// A right output for an input.
    pub fn answer(&self, sample: &Sample) -> Result<String> {
        let answer = |case| Ok(self.solve(case, Detail::Answer)?.answer + "\n");
        sample.cases.iter().map(answer).collect()
    }

    fn case_text(&self, sketch: &Sketch) -> String {
        let (rows, cols) = (sketch.shape().rows(), sketch.shape().cols());
        let lines = |gap: &str, between_rows: &str| {
            let line = |row: &[Role]| {
                let mut line = Vec::with_capacity(row.len() * (1 + gap.len()));
                for &role in row {
                    line.extend(self.symbol(role).0.bytes().chain(gap.bytes()));
                }
                line.truncate(line.len() - gap.len());
                String::from_utf8(line).expect("symbols are ASCII")
            };
            sketch.rows().map(line).collect::<Vec<_>>().join(between_rows)
        };
        let header = match self.puzzle.frame {
            Frame::Json => return format!("[[{}]]\n", lines(",", "],[")),
            Frame::RowsCols => format!("{rows} {cols}\n"),
            Frame::ColsRows => format!("{cols} {rows}\n"),
            Frame::SideSpeed => format!("{rows} {}\n", sketch.speed),
            Frame::Bare => String::new(),
        };
        header + &lines(if self.puzzle.has_spaced_numbers() { " " } else { "" }, "\n") + "\n"
    }

    fn symbol(&self, role: Role) -> &Symbol {
        self.symbols[role.number()].expect("a sketch has only its puzzle's roles")
    }

    pub(super) fn solve(&self, sketch: &Sketch, detail: Detail) -> Result<Case> {
        self.puzzle.solve_board(&self.board(sketch)?, detail, &self.engine)
    }

    fn board(&self, sketch: &Sketch) -> Result<Board> {
        let mut packer = BoardPacker::new(self.puzzle, sketch.shape(), &self.engine)?;
        for (index, row) in sketch.rows().enumerate() {
            let bytes: Vec<_> = row.iter().map(|&role| self.symbol(role).byte()).collect();
            packer.add_checked_row(index, &bytes);
        }
        let mut starts = sketch.all(Role::Start).take(self.puzzle.marks_of(Role::Start));
        let (start, second_start, den) = (starts.next(), starts.next(), sketch.find(Role::Den));
        Ok(packer.finish(Marks { start, second_start, den, speed: sketch.speed }))
    }

    /// The steps from `sources` to each cell, as the hazard moves.
    pub(super) fn steps_from(&self, sketch: &Sketch, sources: &Mask) -> Result<Grid<u32>> {
        let open = sketch.mask(|role| !matches!(role, Role::Wall | Role::Den))?;
        Ok(unit::spread(&open, sources).times(&self.engine)?)
    }

    /// The minute at which the hazard takes each cell.
    pub(super) fn hazard_times(&self, sketch: &Sketch) -> Result<Grid<u32>> {
        self.steps_from(sketch, &sketch.mask(|role| role == Role::Hazard)?)
    }
}
