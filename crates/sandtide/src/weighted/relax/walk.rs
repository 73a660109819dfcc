//! Single steps for the [`heap`](super::heap), made quick where the front is one cell wide.

use super::lookahead::prefetch;
use crate::bits::set_bits;
use crate::weighted::number::Float;
use crate::weighted::step::{Features, Rule};
use crate::weighted::terrain::Terrain;
use crate::{Cell, Connectivity};

/// Whether a cell is in a corridor, given a bit for each open one of the eight around it. That takes
/// four walls. Not every processor can count bits in one instruction.
static IS_CORRIDOR: [bool; 256] = {
    let (mut table, mut open) = ([false; 256], 0);
    while open < 256 {
        table[open] = (open as u8).count_zeros() >= 4;
        open += 1;
    }
    table
};
/// A corridor may turn any way, so the cells this far off along each diagonal are fetched early.
const AHEAD: usize = 4;

pub(super) struct Walk<'w, 'a, F> {
    pub terrain: &'w Terrain<'a, F>,
    /// The terrain's own, as constants where they can be.
    pub features: Features,
    pub times: &'w mut [F],
}

/// A cell that has a time, and what lies around it.
#[derive(Clone, Copy)]
pub(super) struct Stand<F> {
    cell: Cell,
    pub time: F,
    pub is_corridor: bool,
    /// A bit for each open neighbor with a later time, in the order of [`Connectivity::offsets`].
    onward: u32,
}

/// A cell whose time a step has lowered.
pub(super) struct Lowered<F> {
    pub cell: Cell,
    pub time: F,
    /// Whether it had none before.
    pub is_first: bool,
}

impl<F> Stand<F> {
    #[inline(always)]
    pub fn links(&self) -> impl Iterator<Item = usize> + use<F> {
        set_bits(self.onward.into())
    }
}

impl<F: Float> Walk<'_, '_, F> {
    #[inline(always)]
    pub fn look_around(&self, cell: Cell) -> Stand<F> {
        self.stand(cell, self.times[cell.row * self.terrain.shape.cols() + cell.col])
    }

    /// Without branches, which in a maze would all be guessed wrong.
    #[inline(always)]
    fn stand(&self, cell: Cell, time: F) -> Stand<F> {
        let (rows, cols) = (self.terrain.shape.rows(), self.terrain.shape.cols());
        let [open, later] =
            if cell.row == 0 || cell.col == 0 || cell.row + 1 == rows || cell.col + 1 == cols {
                around_border_cell(self.terrain, self.times, cell, time)
            } else {
                let first = (cell.row - 1) * cols + cell.col - 1;
                [
                    eight_bits(&self.terrain.ground[first..], cols, |ground| ground < F::INFINITY),
                    eight_bits(&self.times[first..], cols, |near| near > time),
                ]
            };
        let onward = open & later & if self.features.diagonals { 0xFF } else { 0xF };
        Stand { cell, time, is_corridor: IS_CORRIDOR[open as usize % 256], onward }
    }

    /// Takes one step, if that lowers a time.
    #[inline(always)]
    pub fn step<R: Rule<F>>(&mut self, from: Stand<F>, link: usize) -> Option<Lowered<F>> {
        self.step_if::<R>(from, link, |_| true)
    }

    #[inline(always)]
    fn step_if<R: Rule<F>>(
        &mut self,
        from: Stand<F>,
        link: usize,
        may_replace: impl Fn(F) -> bool,
    ) -> Option<Lowered<F>> {
        let cell = self.terrain.moved(from.cell, Connectivity::Eight.offsets()[link])?;
        let time = self.terrain.arrive_with::<R>(self.features, from.time, from.cell, cell);
        debug_assert!(time >= from.time, "a step never goes back in time");
        let held = &mut self.times[cell.row * self.terrain.shape.cols() + cell.col];
        (time < *held && may_replace(*held)).then(|| {
            let is_first = std::mem::replace(held, time) == F::INFINITY;
            Lowered { cell, time, is_first }
        })
    }

    /// Settles a corridor's new cells for as long as the one way on stays the same, so that no step
    /// waits to learn its direction.
    #[inline(always)]
    pub fn go_straight<R: Rule<F>>(&mut self, mut here: Stand<F>) -> Stand<F> {
        let way = here.onward;
        if !(way.is_power_of_two() && here.is_corridor) {
            return here;
        }
        let link = way.trailing_zeros() as usize;
        while here.onward == way
            && let Some(next) = self.step_if::<R>(here, link, |held| held == F::INFINITY)
        {
            here = self.stand(next.cell, next.time);
        }
        here
    }
}

#[cold]
fn around_border_cell<F: Float>(
    terrain: &Terrain<'_, F>,
    times: &[F],
    cell: Cell,
    time: F,
) -> [u32; 2] {
    let [mut open, mut later] = [0; 2];
    for (link, &offset) in Connectivity::Eight.offsets().iter().enumerate() {
        let Some(near) = terrain.moved(cell, offset) else { continue };
        open |= u32::from(!terrain.is_wall(near)) << link;
        later |= u32::from(times[terrain.shape.index_of(near)] > time) << link;
    }
    [open, later]
}

/// Tests the outer cells of the three by three with which `values` begin.
#[inline(always)]
fn eight_bits<F: Float>(values: &[F], cols: usize, test: impl Fn(F) -> bool) -> u32 {
    let middle = values.as_ptr().wrapping_add(cols + 1);
    for diagonal in [AHEAD * cols + AHEAD, AHEAD * cols - AHEAD] {
        prefetch(middle.wrapping_add(diagonal).cast());
        prefetch(middle.wrapping_sub(diagonal).cast());
    }
    let [above, here, below] = [&values[..3], &values[cols..][..3], &values[2 * cols..][..3]];
    let mut bits = 0;
    for value in [below[2], below[0], above[2], above[0], below[1], here[2], here[0], above[1]] {
        bits = 2 * bits + u32::from(test(value));
    }
    bits
}
