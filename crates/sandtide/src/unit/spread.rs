//! When a front reaches each cell.

use super::Mask;
use super::front::{self, Front, Summary};
use super::waves::{self, Bits, Recorder, Rows, Rule};
use crate::{Connectivity, Engine, Grid, Result};

/// Spreads from every source at once over the `open` cells, one step a wave.
///
/// There are 4 neighbors by default. With 8, a diagonal step takes one wave too, and may pass
/// between two walls. Without sources nothing is reached; a source on a wall is an error.
///
/// Every answer takes O(n) time, however many waves there are.
///
/// ```
/// use sandtide::unit::{self, Mask, NEVER};
/// use sandtide::{Cell, Engine, Shape};
///
/// let shape = Shape::new(1, 5)?;
/// let open = Mask::from_fn(shape, |cell| cell.col != 3)?;
/// let sources = Mask::from_cells(shape, [Cell::new(0, 0)])?;
/// let times = unit::spread(&open, &sources).times(&Engine::default())?;
/// assert_eq!(times.values(), [0, 1, 2, NEVER, NEVER]);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn spread<'a>(open: &'a Mask, sources: &'a Mask) -> Spread<'a> {
    Spread { open, sources, connectivity: Connectivity::Four }
}

/// The question that [`spread`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Spread<'a> {
    open: &'a Mask,
    sources: &'a Mask,
    connectivity: Connectivity,
}

impl Spread<'_> {
    /// Sets which cells are neighbors.
    pub fn connectivity(self, connectivity: Connectivity) -> Self {
        Self { connectivity, ..self }
    }

    /// Counts the waves and the cells that they reach, in under half a byte a cell.
    pub fn summary(&self, engine: &Engine) -> Result<Summary> {
        front::summary(self, engine)
    }

    /// The number of cells reached in each wave, from wave 1. That adds 4 bytes a wave.
    pub fn wave_sizes(&self, engine: &Engine) -> Result<Vec<u32>> {
        front::wave_sizes(self, engine)
    }

    /// The wave that reaches each cell, or [`NEVER`](super::NEVER). Walls are never reached.
    /// That adds 4 bytes a cell.
    pub fn times(&self, engine: &Engine) -> Result<Grid<u32>> {
        front::times(self, engine)
    }
}

impl Front for Spread<'_> {
    fn origin(&self) -> Result<Mask> {
        self.sources.require_within("sources", self.open)?;
        self.sources.combine(self.open, |sources, _| sources)
    }

    fn advance(
        &self,
        taken: &mut Mask,
        recorder: &mut impl Recorder,
        engine: &Engine,
    ) -> Result<u32> {
        let ground = [self.open];
        let ending = match self.connectivity {
            Connectivity::Four => {
                waves::run(Grow::<false>, ground, [taken], None, recorder, engine)
            }
            Connectivity::Eight => {
                waves::run(Grow::<true>, ground, [taken], None, recorder, engine)
            }
        };
        Ok(ending?.last_wave)
    }
}

/// An open cell is taken once any neighbor is.
struct Grow<const DIAGONAL: bool>;

impl<const DIAGONAL: bool> Rule<1, 1> for Grow<DIAGONAL> {
    const DIAGONAL: bool = DIAGONAL;

    #[inline(always)]
    fn advance<B: Bits>([open]: [B; 1], [taken]: [Rows<B>; 1]) -> [B; 1] {
        let reached = open & taken.touching(DIAGONAL);
        [taken.here | reached]
    }
}
