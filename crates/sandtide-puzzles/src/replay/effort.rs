//! The work of keeping a queue, beside that of scanning the whole grid in every step.

use sandtide::unit::NEVER;
use sandtide::{Cell, Connectivity, Grid};

use super::Replay;
use crate::Result;
use crate::puzzle::Question;

impl Replay {
    /// How often a queue and a rescan have looked at each cell after so many steps, or by their end.
    ///
    /// A rescan looks at every cell in every step. A queue looks at a cell in the step after it changed.
    /// Reading the input is left out of both.
    pub fn effort(&self, steps: u32) -> Result<[Grid<u32>; 2]> {
        // These end only with a step in which nothing changes.
        let runs_dry = matches!(
            self.puzzle.question,
            Question::Waves | Question::Fallen(_) | Question::Coverage { .. }
        );
        let steps = steps.min(self.last_step() + u32::from(runs_dry));
        let by_queue = Grid::from_fn(self.shape(), |cell| self.looks_by_queue(cell, steps))?;
        Ok([by_queue, Grid::filled(self.shape(), steps)?])
    }

    fn looks_by_queue(&self, cell: Cell, steps: u32) -> u32 {
        let times = self.times();
        if matches!(self.puzzle.question, Question::Split) {
            // Ice stays in the queue for as long as the sea wears it down.
            let beside = self.shape().neighbors(cell, Connectivity::Four);
            let exposed = beside.map(|next| times[next]).min().unwrap_or(NEVER);
            return times[cell].min(steps).saturating_sub(exposed);
        }
        let walked = self.walker_time(cell).filter(|_| self.caught_at() != Some(cell));
        u32::from(times[cell] < steps) + u32::from(walked.is_some_and(|time| time < steps))
    }
}
