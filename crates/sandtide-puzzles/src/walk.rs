//! An escape puzzle in the engine's terms.

use sandtide::unit::{self, ExitRule, Hazard, Mask};
use sandtide::{Cell, Shape};

use crate::Result;
use crate::board::Maze;
use crate::puzzle::Exit;

/// A maze with its start and exits spelled out.
pub(crate) struct Walk<'a> {
    pub maze: &'a Maze,
    pub exit: Exit,
    pub start: Cell,
    pub exits: Mask,
    pub exit_rule: ExitRule,
}

impl<'a> Walk<'a> {
    pub fn new(maze: &'a Maze, exit: Exit) -> Result<Self> {
        let shape = maze.open.shape();
        let (exits, exit_rule) = match exit {
            Exit::Den => (Mask::from_cells(shape, maze.marks.den)?, ExitRule::Safe),
            Exit::Border | Exit::OffGrid => {
                let gaps = shape.border().filter(|&cell| maze.open.contains(cell));
                (Mask::from_cells(shape, gaps)?, ExitRule::Exposed)
            }
            Exit::FarCorner => {
                let corner = Cell::new(shape.rows() - 1, shape.cols() - 1);
                (Mask::from_cells(shape, [corner])?, ExitRule::TieWins)
            }
        };
        let start = maze.marks.start.unwrap_or(Cell::new(0, 0));
        Ok(Self { maze, exit, start, exits, exit_rule })
    }

    pub fn shape(&self) -> Shape {
        self.maze.open.shape()
    }

    pub fn escape(&self) -> unit::Escape<'_> {
        let Maze { open, hazard, marks } = self.maze;
        let escape = unit::escape(open, self.start, &self.exits, Hazard::Spreading(hazard));
        escape.exit_rule(self.exit_rule).speed(marks.speed)
    }

    pub fn deadline(&self) -> unit::Deadline<'_> {
        let Maze { open, hazard, marks } = self.maze;
        let deadline = unit::deadline(open, &self.exits, Hazard::Spreading(hazard));
        deadline.exit_rule(self.exit_rule).speed(marks.speed)
    }
}
