//! Single steps for the [`heap`](super::heap), made quick where the front is one cell wide.

use fearless_simd::Simd;

use super::lookahead::prefetch;
use crate::bits::set_bits;
use crate::weighted::number::{Float, Lanes};
use crate::weighted::step::{Features, Rule};
use crate::weighted::terrain::Terrain;
use crate::{Cell, Connectivity};

/// From a bit for each cell of a three by three, to one for each of [`Connectivity::offsets`].
static LINKS: [u8; 512] = {
    const POSITIONS: [usize; 8] = [1, 3, 5, 7, 0, 2, 6, 8];
    let mut table = [0; 512];
    let mut entry = 0;
    while entry < 8 * 512 {
        let (cells, link) = (entry / 8, entry % 8);
        table[cells] |= ((cells >> POSITIONS[link] & 1) << link) as u8;
        entry += 1;
    }
    table
};
/// A cell with at most this many open neighbors is in a corridor.
const NARROW: u32 = 4;
/// The widest vector has this many lanes, and may not be loaded from past the grid's end.
const MOST_LANES: usize = 16;
/// A corridor may turn any way, so the cells this far off along each diagonal are fetched early.
const AHEAD: usize = 4;

pub(super) struct Walk<'w, 'a, F, S> {
    pub simd: S,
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

impl<F: Float, S: Simd> Walk<'_, '_, F, S> {
    #[inline(always)]
    pub fn look_around(&self, cell: Cell) -> Stand<F> {
        self.stand(cell, self.times[cell.row * self.terrain.shape.cols() + cell.col])
    }

    /// Without branches, which in a maze would all be guessed wrong.
    #[inline(always)]
    fn stand(&self, cell: Cell, time: F) -> Stand<F> {
        let (simd, cols) = (self.simd, self.terrain.shape.cols());
        let index = cell.row * cols + cell.col;
        let is_inner = cell.row > 0 && cell.col > 0 && cell.col + 1 < cols;
        let [open, later] = if is_inner && index + cols + MOST_LANES <= self.times.len() {
            let around = index - cols - 1..index + cols + MOST_LANES;
            let (never, now) = (Lanes::new(simd, F::INFINITY), Lanes::new(simd, time));
            let open = square(
                simd,
                &self.terrain.ground[around.clone()],
                cols,
                #[inline(always)]
                |ground| ground.lanes_below(never),
            );
            let later = square(
                simd,
                &self.times[around],
                cols,
                #[inline(always)]
                |near| now.lanes_below(near),
            );
            [LINKS[open].into(), LINKS[later].into()]
        } else {
            around_border_cell(self.terrain, self.times, cell, time)
        };
        let onward = open & later & if self.features.diagonals { 0xFF } else { 0xF };
        Stand { cell, time, is_corridor: open.count_ones() <= NARROW, onward }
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

/// The three by three with which `values` begin, in a bit for each that `test` sets for its lane.
#[inline(always)]
fn square<F: Float, S: Simd>(
    simd: S,
    values: &[F],
    cols: usize,
    test: impl Fn(Lanes<F, S>) -> u64,
) -> usize {
    let middle = values.as_ptr().wrapping_add(cols + 1);
    for diagonal in [AHEAD * cols + AHEAD, AHEAD * cols - AHEAD] {
        prefetch(middle.wrapping_add(diagonal).cast());
        prefetch(middle.wrapping_sub(diagonal).cast());
    }
    let len = Lanes::<F, S>::LEN;
    let mut bits = 0;
    for row in 0..3 {
        for vector in 0..3usize.div_ceil(len) {
            let lanes = test(Lanes::load(simd, values, row * cols + vector * len));
            bits |= (lanes << (vector * len) & 0b111) << (3 * row);
        }
    }
    bits as usize
}
