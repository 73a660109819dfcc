//! A front that spreads until it has taken all that it can.

use sandtide::unit::{self, Mask, NEVER};
use sandtide::{Cell, Engine, Grid};

use super::{Look, Tally, Timeline, place, taken};
use crate::Result;
use crate::board::Maze;
use crate::puzzle::{Puzzle, Role};
use crate::text::counted;

pub(super) struct Ripening {
    puzzle: &'static Puzzle,
    open: Mask,
    times: Grid<u32>,
    turned: Tally,
}

impl Ripening {
    pub fn new(puzzle: &'static Puzzle, maze: Maze, engine: &Engine) -> Result<Self> {
        let times = unit::spread(&maze.open, &maze.hazard).times(engine)?;
        let turned = Tally::of(times.values().iter().copied());
        Ok(Self { puzzle, open: maze.open, times, turned })
    }
}

impl Timeline for Ripening {
    fn times(&self) -> &Grid<u32> {
        &self.times
    }

    fn last_step(&self) -> u32 {
        self.turned.last()
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        taken(self.times[cell], step).unwrap_or(if self.open.contains(cell) {
            Look::Floor
        } else {
            Look::Wall
        })
    }

    fn legend(&self) -> Vec<(Look, String)> {
        let noun = |role| self.puzzle.noun(role).to_string();
        vec![
            (Look::Floor, noun(Role::Floor)),
            (Look::Front, format!("newly {}", noun(Role::Hazard))),
            (Look::Taken, noun(Role::Hazard)),
            (Look::Wall, noun(Role::Wall)),
        ]
    }

    fn event(&self, step: u32) -> String {
        let verb = if step == 0 { "began" } else { "turned" };
        format!(
            "{} {verb} {}",
            counted(self.turned.at(step), "cell"),
            self.puzzle.noun(Role::Hazard)
        )
    }

    fn reason(&self) -> String {
        let [before, after] = [Role::Floor, Role::Hazard].map(|role| self.puzzle.noun(role));
        match (self.open.cells().find(|&cell| self.times[cell] == NEVER), self.turned.last()) {
            (Some(cell), _) => format!(
                "the cell in {} stays {before}, since nothing {after} has a way to it",
                place(cell)
            ),
            (None, 0) => format!("no cell is {before} to begin with"),
            (None, last) => format!(
                "the farthest {before} cell is {} from one that began {after}",
                counted(last, "step")
            ),
        }
    }
}
