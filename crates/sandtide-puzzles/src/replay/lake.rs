//! A lake that thaws until two swans can meet.

use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid};
use sandtide_text::{counted, say};

use super::{Look, Tally, Timeline, legend, place, taken};
use crate::Result;
use crate::board::Ice;
use crate::thaw::Lake;

pub(super) struct Thawing {
    lake: Lake,
    melted: Tally,
    route: Vec<Cell>,
    on_route: Mask,
}

impl Thawing {
    pub fn new(ice: &Ice, engine: &Engine) -> Result<Self> {
        let lake = Lake::new(ice, engine)?;
        let route = lake.route(engine)?;
        let on_route = Mask::from_cells(ice.heights.shape(), route.iter().copied())?;
        Ok(Self { melted: Tally::of(lake.thawed.values().iter().copied()), lake, route, on_route })
    }
}

impl Timeline for Thawing {
    fn times(&self) -> &Grid<u32> {
        &self.lake.thawed
    }

    fn last_step(&self) -> u32 {
        self.lake.meeting_day()
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        if self.lake.swans.contains(&cell) {
            Look::Walker
        } else if step == self.last_step() && self.on_route.contains(cell) {
            Look::Trail
        } else {
            taken(self.lake.thawed[cell], step).unwrap_or(Look::Solid)
        }
    }

    fn legend(&self) -> Vec<(Look, String)> {
        legend([
            (Look::Walker, "swan"),
            (Look::Trail, "their way"),
            (Look::Solid, "ice"),
            (Look::Front, "just melted"),
            (Look::Taken, "water"),
        ])
    }

    fn event(&self, step: u32) -> String {
        let swans = if step == self.last_step() {
            say!("water joins the swans")
        } else {
            say!("ice parts the swans")
        };
        match step {
            0 => swans,
            _ => say!(
                "{cells} melted, and {swans}",
                cells = counted(self.melted.at(step), "cell"),
                swans
            ),
        }
    }

    fn reason(&self) -> String {
        let day = self.last_step();
        match self.route.iter().find(|&&cell| self.lake.thawed[cell] == day) {
            Some(&cell) if day > 0 => say!(
                "every way between the swans has ice until day {day}, as the one shown has in {place}",
                day,
                place = place(cell)
            ),
            _ => say!("water joins the swans from the start"),
        }
    }

    fn route(&self) -> &[Cell] {
        &self.route
    }

    fn ends(&self) -> [Option<Cell>; 2] {
        self.lake.swans.map(Some)
    }

    fn walker_time(&self, cell: Cell) -> Option<u32> {
        Some(self.lake.reached[cell] as u32).filter(|&day| day <= self.last_step())
    }
}
