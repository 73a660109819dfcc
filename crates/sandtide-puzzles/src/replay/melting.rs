//! Cheese that the outside air melts.

use sandtide::unit::thaw;
use sandtide::{Cell, Grid};
use sandtide_text::{counted, say};

use super::{Look, Tally, Timeline, legend, taken};
use crate::Result;
use crate::board::Ice;

pub(super) struct Melting {
    cheese: Grid<u8>,
    times: Grid<u32>,
    melted: Tally,
    /// The air of holes, by the hour in which they open.
    opened: Tally,
}

impl Melting {
    pub fn new(Ice { heights: cheese, .. }: Ice, sides: u8) -> Result<Self> {
        let times = thaw::melt(&cheese, sides)?;
        let tally = |height| {
            let cells = times.values().iter().zip(cheese.values());
            Tally::of(cells.filter(|&(_, &other)| other == height).map(|(&time, _)| time))
        };
        Ok(Self { melted: tally(1), opened: tally(0), cheese, times })
    }
}

impl Timeline for Melting {
    fn times(&self) -> &Grid<u32> {
        &self.times
    }

    fn last_step(&self) -> u32 {
        self.melted.last()
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        match (self.cheese[cell], self.times[cell]) {
            (0, time) if time <= step => Look::Taken,
            (0, _) => Look::Hole,
            (_, time) if time == step + 1 && step > 0 => Look::Falling,
            (_, time) => taken(time, step).unwrap_or(Look::Solid),
        }
    }

    fn legend(&self) -> Vec<(Look, String)> {
        legend([
            (Look::Solid, "cheese"),
            (Look::Falling, "melts next"),
            (Look::Front, "just melted"),
            (Look::Taken, "outside air"),
            (Look::Hole, "hole"),
        ])
    }

    fn event(&self, step: u32) -> String {
        let cells = counted(self.melted.at(step), "cell");
        match (step, self.opened.at(step)) {
            (0, _) => say!("{cells} of cheese", cells = counted(self.melted.total(), "cell")),
            (_, 0) => say!("{cells} melted", cells),
            (_, opened) => say!(
                "{cells} melted, which lets the air into {opened} of hole",
                cells,
                opened = counted(opened, "cell")
            ),
        }
    }

    fn reason(&self) -> String {
        match self.last_step() {
            0 => say!("there is no cheese"),
            last => say!(
                "hour {last} melts what is left, which is {cells}",
                last,
                cells = counted(self.melted.at(last), "cell")
            ),
        }
    }
}
