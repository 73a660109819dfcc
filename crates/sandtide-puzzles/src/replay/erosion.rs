//! Sand that falls wave by wave.

use sandtide::unit::{self, Outside, Strength};
use sandtide::{Cell, Connectivity, Engine, Grid};
use sandtide_text::{counted, say};

use super::{Look, Tally, Timeline, legend, taken};
use crate::Result;
use crate::puzzle::{Puzzle, Question};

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
            0 => say!("nothing more will fall"),
            count => say!("{cells} will fall next", cells = counted(count, "cell")),
        };
        let cells = counted(self.fallen.at(step), "cell");
        let event = say!("{cells} fell, and {next}", cells, next);
        let number = match self.question {
            Question::Waves => say!("a number is a cell's strength less its empty neighbors"),
            _ => say!("a roll's number is 5 less its empty neighbors"),
        };
        match step {
            0 => say!("this is the input, and {next}", next),
            1 => say!("{event}. From here on, {number}, and at 0 it falls", event, number),
            _ => event,
        }
    }

    fn reason(&self) -> String {
        let then = match self.times.shape().cell_count() - self.fallen.total() {
            0 => say!("nothing is left"),
            standing => say!(
                "what stands ({cells}) has too few empty neighbors",
                cells = counted(standing, "cell")
            ),
        };
        match (self.question, self.fallen.last()) {
            (Question::Waves, 0) => say!("no cell falls, since {then}", then),
            (_, 0) => say!("none go in the first wave and none in all, since {then}", then),
            (Question::Waves, last) => {
                say!("wave {last} is the last to take a cell, and then {then}", last, then)
            }
            (_, last) => say!(
                "that many go in the first wave and in all, and after wave {last} {then}",
                last,
                then
            ),
        }
    }
}
