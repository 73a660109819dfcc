//! When each cell falls.

use super::front::{self, Front, Summary};
use super::waves::{self, Bits, Recorder, Rows, Rule};
use super::{Mask, Strength};
use crate::{Connectivity, Engine, Grid, Result};

/// What lies beyond the edge of the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outside {
    /// Nothing there ever counts as an empty neighbor.
    #[default]
    Solid,
    /// It is empty from the start.
    Empty,
}

/// Wears a grid down, wave by wave.
///
/// Strength 0 is empty at wave 0. A cell of strength k falls in wave t + 1 once at least k of its
/// neighbors are empty after wave t, and all cells of a wave fall together. A strength above the
/// number of neighbors never falls. By default there are 8 neighbors, and the outside is solid.
///
/// Every answer takes O(n) time, however many waves there are.
///
/// ```
/// use sandtide::unit::{self, NEVER, Strength};
/// use sandtide::{Engine, Grid};
///
/// let engine = Engine::default();
/// let strength = Strength::new(&Grid::from_rows(&[[0, 1, 1, 2]])?, &engine)?;
/// assert_eq!(unit::erode(&strength).summary(&engine)?.waves, 2);
/// assert_eq!(unit::erode(&strength).times(&engine)?.values(), [0, 1, 2, NEVER]);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn erode(strength: &Strength) -> Erode<'_> {
    Erode { strength, connectivity: Connectivity::Eight, outside: Outside::Solid }
}

/// The question that [`erode`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Erode<'a> {
    strength: &'a Strength,
    connectivity: Connectivity,
    outside: Outside,
}

impl Erode<'_> {
    /// Sets which cells are neighbors.
    pub fn connectivity(self, connectivity: Connectivity) -> Self {
        Self { connectivity, ..self }
    }

    /// Sets what lies beyond the edge.
    pub fn outside(self, outside: Outside) -> Self {
        Self { outside, ..self }
    }

    /// Counts the waves and the fallen cells, in under half a byte a cell.
    pub fn summary(&self, engine: &Engine) -> Result<Summary> {
        front::summary(self, engine)
    }

    /// The number of cells that fall in each wave, from wave 1. That adds 4 bytes a wave.
    pub fn wave_sizes(&self, engine: &Engine) -> Result<Vec<u32>> {
        front::wave_sizes(self, engine)
    }

    /// The wave in which each cell falls, or [`NEVER`](super::NEVER). That adds 4 bytes a cell.
    pub fn times(&self, engine: &Engine) -> Result<Grid<u32>> {
        front::times(self, engine)
    }
}

impl Front for Erode<'_> {
    fn origin(&self) -> Result<Mask> {
        self.strength.empty_cells()
    }

    fn advance(
        &self,
        empty: &mut Mask,
        recorder: &mut impl Recorder,
        engine: &Engine,
    ) -> Result<u32> {
        if self.outside == Outside::Empty {
            empty.fill_outside();
        }
        let ground = self.strength.masks.each_ref();
        let ending = match self.connectivity {
            Connectivity::Four => {
                waves::run(Crumble::<false>, ground, [empty], None, recorder, engine)
            }
            Connectivity::Eight => {
                waves::run(Crumble::<true>, ground, [empty], None, recorder, engine)
            }
        };
        Ok(ending?.last_wave)
    }
}

/// A cell falls when its empty neighbors plus (8 − strength) reach 8. The sum is made with adders
/// on whole words, one for each binary digit.
struct Crumble<const DIAGONAL: bool>;

impl<const DIAGONAL: bool> Rule<1, 4> for Crumble<DIAGONAL> {
    const DIAGONAL: bool = DIAGONAL;

    #[inline(always)]
    fn advance<B: Bits>([breakable, one, two, four]: [B; 4], [empty]: [Rows<B>; 1]) -> [B; 1] {
        let Rows { above, here, below } = empty;
        let eight = if DIAGONAL {
            // A standing cell is not empty, so the whole 3 x 3 block may be counted.
            let (column_ones, column_twos) = add(above, here, below);
            let (ones, carried) = add(column_ones << 1, column_ones, column_ones >> 1);
            let (twos, fours) = add(column_twos << 1, column_twos, column_twos >> 1);
            let (more_twos, more_fours) = add(carried, ones & one, two);
            let (odd_fours, eights) = add(fours, more_fours, twos & more_twos);
            eights | (odd_fours & four)
        } else {
            let (ones, twos) = add(above, below, here << 1);
            let (_, more_twos) = add(ones, here >> 1, one);
            let (_, fours) = add(twos, more_twos, two);
            fours & four
        };
        let falls = breakable & eight;
        [here | falls]
    }
}

/// The sum and the carry of three bits, in every position.
#[inline(always)]
fn add<B: Bits>(a: B, b: B, c: B) -> (B, B) {
    let just_one = a ^ b;
    (just_one ^ c, (a & b) | (just_one & c))
}
