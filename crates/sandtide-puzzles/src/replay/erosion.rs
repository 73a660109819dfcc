//! Sand that falls wave by wave.

use sandtide::unit::{self, Outside, Strength};
use sandtide::{Cell, Connectivity, Engine, Grid};

use super::{Look, Tally, Timeline, legend, taken};
use crate::Result;
use crate::puzzle::{Puzzle, Question};
use crate::text::counted;

pub(super) struct Erosion {
    question: Question,
    outside: Outside,
    strength: Grid<u8>,
    times: Grid<u32>,
    fallen: Tally,
}

impl Erosion {
    pub fn new(puzzle: &Puzzle, strength: &Strength, engine: &Engine) -> Result<Self> {
        let outside =
            if let Question::Fallen(outside) = puzzle.question { outside } else { Outside::Solid };
        let times = unit::erode(strength).outside(outside).times(engine)?;
        let strength = Grid::from_fn(times.shape(), |cell| strength.at(cell))?;
        let fallen = Tally::of(times.values().iter().copied());
        Ok(Self { question: puzzle.question, outside, strength, times, fallen })
    }

    fn empty_before(&self, cell: Cell, wave: u32) -> usize {
        let neighbors = || self.times.shape().neighbors(cell, Connectivity::Eight);
        let beyond = if self.outside == Outside::Empty { 8 - neighbors().count() } else { 0 };
        beyond + neighbors().filter(|&neighbor| self.times[neighbor] < wave).count()
    }
}

impl Timeline for Erosion {
    fn times(&self) -> &Grid<u32> {
        &self.times
    }

    fn last_step(&self) -> u32 {
        self.fallen.last()
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        taken(self.times[cell], step).unwrap_or_else(|| {
            if step == 0 {
                let (strength, is_falling) = (self.strength[cell], self.times[cell] == 1);
                return Look::Given { strength, is_falling };
            }
            match self.strength[cell].saturating_sub(self.empty_before(cell, step + 1) as u8) {
                0 => Look::Falling,
                left => Look::Sand(left),
            }
        })
    }

    fn exposure(&self, cell: Cell, wave: u32) -> Option<(usize, u8)> {
        let stands = self.times[cell] >= wave.max(1);
        stands.then(|| (self.empty_before(cell, wave), self.strength[cell]))
    }

    fn legend(&self) -> Vec<(Look, String)> {
        legend([
            (Look::Sand(3), "strength less empty neighbors"),
            (Look::Falling, "falls next"),
            (Look::Front, "just fell"),
            (Look::Taken, "empty"),
        ])
    }

    fn event(&self, step: u32) -> String {
        let next = match self.fallen.at(step + 1) {
            0 => "nothing more will fall".into(),
            count => format!("{} will fall next", counted(count, "cell")),
        };
        let fell = counted(self.fallen.at(step), "cell");
        let number = match self.question {
            Question::Waves => "a number is a cell's strength less its empty neighbors",
            _ => "a roll's number is 5 less its empty neighbors",
        };
        match step {
            0 => format!("this is the input, and {next}"),
            1 => format!("{fell} fell, and {next}. From here on, {number}, and at 0 it falls"),
            _ => format!("{fell} fell, and {next}"),
        }
    }

    fn reason(&self) -> String {
        let standing = self.times.shape().cell_count() - self.fallen.total();
        let then = match standing {
            0 => "nothing is left".into(),
            _ => format!("what stands ({}) has too few empty neighbors", counted(standing, "cell")),
        };
        match (self.question, self.fallen.last()) {
            (Question::Waves, 0) => format!("no cell falls, since {then}"),
            (_, 0) => format!("none go in the first wave and none in all, since {then}"),
            (Question::Waves, last) => {
                format!("wave {last} is the last to take a cell, and then {then}")
            }
            (_, last) => {
                format!("that many go in the first wave and in all, and after wave {last} {then}")
            }
        }
    }
}
