//! A front that spreads until it has taken all that it can.

use sandtide::unit::{self, Mask, NEVER};
use sandtide::{Cell, Engine, Grid};
use sandtide_text::{counted, say};

use super::{Look, Tally, Timeline, place, taken};
use crate::Result;
use crate::board::Maze;
use crate::puzzle::{Puzzle, Role};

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
            (Look::Front, say!("newly {taken}", taken = noun(Role::Hazard))),
            (Look::Taken, noun(Role::Hazard)),
            (Look::Wall, noun(Role::Wall)),
        ]
    }

    fn event(&self, step: u32) -> String {
        let cells = counted(self.turned.at(step), "cell");
        let taken = self.puzzle.noun(Role::Hazard);
        match step {
            0 => say!("{cells} began {taken}", cells, taken),
            _ => say!("{cells} turned {taken}", cells, taken),
        }
    }

    fn reason(&self) -> String {
        let [before, after] = [Role::Floor, Role::Hazard].map(|role| self.puzzle.noun(role));
        match (self.open.cells().find(|&cell| self.times[cell] == NEVER), self.turned.last()) {
            (Some(cell), _) => say!(
                "the cell in {place} stays {before}, since nothing {after} has a way to it",
                place = place(cell),
                before,
                after
            ),
            (None, 0) => say!("no cell is {before} to begin with", before),
            (None, last) => say!(
                "the farthest {before} cell is {steps} from one that began {after}",
                before,
                steps = counted(last, "step"),
                after
            ),
        }
    }
}
