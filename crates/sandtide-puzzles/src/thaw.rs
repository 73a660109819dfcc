//! The puzzles of cheese and ice in the engine's terms.

use sandtide::unit::{self, Hazard, Mask};
use sandtide::{Cell, Connectivity, Engine, Grid};

use crate::Result;
use crate::board::Ice;

/// A frozen lake's thaw, as the first swan meets it.
pub(crate) struct Lake {
    /// The day from which each cell is water.
    pub thawed: Grid<u32>,
    /// The day from which the first swan can swim to each cell.
    pub reached: Grid<f64>,
    pub swans: [Cell; 2],
}

impl Lake {
    pub fn new(ice: &Ice, engine: &Engine) -> Result<Self> {
        let (shape, swans) = (ice.heights.shape(), [ice.swans[0], ice.swans[1]]);
        let water = Mask::from_grid(&ice.heights.view().map(|&height| height == 0)?, engine)?;
        let everywhere = Mask::from_grid(&Grid::filled(shape, true)?, engine)?;
        let thawed = unit::spread(&everywhere, &water).times(engine)?;
        // A way opens on the latest day of its cells, as a flood passes at the highest of its ground.
        let days = thawed.view().map(|&day| f64::from(day))?;
        let first = [swans[0]];
        let flood = sandtide::flood(&days, &first).connectivity(Connectivity::Four);
        Ok(Self { reached: flood.field(engine)?.times, thawed, swans })
    }

    pub fn meeting_day(&self) -> u32 {
        self.reached[self.swans[1]] as u32
    }

    /// A shortest way from the first swan to the second, on that day.
    pub fn route(&self, engine: &Engine) -> Result<Vec<Cell>> {
        let (shape, day) = (self.thawed.shape(), self.meeting_day());
        let water = Mask::from_fn(shape, |cell| self.thawed[cell] <= day)?;
        let (goal, nothing) = (Mask::from_cells(shape, [self.swans[1]])?, Mask::new(shape)?);
        let swim = unit::escape(&water, self.swans[0], &goal, Hazard::Spreading(&nothing));
        Ok(swim.route(engine)?.expect("water joins the swans by then").cells)
    }
}

impl Ice {
    /// How many cells of cheese or ice go in each step from 1, given when each does.
    pub fn losses(&self, times: &Grid<u32>) -> Vec<u32> {
        let mut losses = Vec::new();
        for (&height, &time) in self.heights.values().iter().zip(times.values()) {
            if height > 0 && time != unit::NEVER {
                losses.resize(losses.len().max(time as usize), 0);
                losses[time as usize - 1] += 1;
            }
        }
        losses
    }
}

/// The first step after which there are two pieces or more, given how many there are after each.
pub(crate) fn first_split(pieces: &[u32]) -> Option<u32> {
    pieces.iter().position(|&count| count > 1).map(|step| step as u32)
}
