//! An iceberg that the sea wears down until it splits.

use sandtide::unit::thaw;
use sandtide::{Cell, Connectivity, Grid};
use sandtide_text::{counted, say};

use super::{Look, Tally, Timeline, legend, taken};
use crate::Result;
use crate::board::Ice;
use crate::thaw::first_split;

pub(super) struct Wearing {
    heights: Grid<u8>,
    times: Grid<u32>,
    melted: Tally,
    /// After each year.
    pieces: Vec<u32>,
}

impl Wearing {
    pub fn new(Ice { heights, .. }: Ice) -> Result<Self> {
        let times = thaw::wear(&heights)?;
        let melted = Tally::of(times.values().iter().copied());
        Ok(Self { pieces: thaw::pieces(&times)?, heights, times, melted })
    }

    fn pieces_after(&self, year: u32) -> String {
        counted(self.pieces.get(year as usize).unwrap_or(&0), "piece")
    }
}

impl Timeline for Wearing {
    fn times(&self) -> &Grid<u32> {
        &self.times
    }

    fn last_step(&self) -> u32 {
        first_split(&self.pieces).unwrap_or(self.melted.last())
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        taken(self.times[cell], step).unwrap_or_else(|| {
            // A neighbor takes one in each year after its own last.
            let neighbors = self.times.shape().neighbors(cell, Connectivity::Four);
            let lost: u32 = neighbors.map(|next| step.saturating_sub(self.times[next])).sum();
            Look::Sand(self.heights[cell] - lost as u8)
        })
    }

    fn legend(&self) -> Vec<(Look, String)> {
        let has_ten = self.heights.values().contains(&10);
        let height = if has_ten { "height left (A is 10)" } else { "height left" };
        legend([(Look::Sand(3), height), (Look::Front, "just melted"), (Look::Taken, "sea")])
    }

    fn event(&self, step: u32) -> String {
        let pieces = self.pieces_after(step);
        match step {
            0 => say!("{pieces} of ice", pieces),
            _ => say!(
                "{cells} melted away, which leaves {pieces}",
                cells = counted(self.melted.at(step), "cell"),
                pieces
            ),
        }
    }

    fn reason(&self) -> String {
        match (first_split(&self.pieces), self.melted.last()) {
            (Some(0), _) => {
                say!("there are {pieces} from the start", pieces = self.pieces_after(0))
            }
            (Some(year), _) => say!("year {year} is the first to leave more than one piece", year),
            (None, 0) => say!("nothing melts, so nothing splits"),
            (None, last) => {
                say!("the ice stays in one piece until it is gone, in year {last}", last)
            }
        }
    }
}
