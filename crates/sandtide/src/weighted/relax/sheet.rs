//! A window's inputs in one orientation. Vectors run along its lines, and sweeps across them.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::tiling::{EVERY_LINE, Span, WIDTH};
use crate::bits::{has_bit, set_bits};
use crate::weighted::number::{Float, Lanes, Number};

/// Blank values before and after the data, so that a load may start one lane early or late.
const PAD: usize = 16;
/// The most lanes that a vector has.
const MOST_LANES: usize = 16;

/// A value for each cell of a window.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Plane<F>([[F; PAD]; WIDTH * WIDTH / PAD + 2]);

/// A value for each lane of a line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Strip<F>([[F; PAD]; WIDTH / PAD + 2]);

impl<F: Float> Strip<F> {
    /// +∞ past the ends of a line, and −∞ along it.
    const ENDS: Self = {
        let mut parts = [[F::NEG_INFINITY; PAD]; WIDTH / PAD + 2];
        parts[0] = [F::INFINITY; PAD];
        parts[WIDTH / PAD + 1] = [F::INFINITY; PAD];
        Self(parts)
    };

    /// The lanes from `lane + shift` on.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, lane: usize, shift: isize) -> Lanes<F, S> {
        Lanes::load(simd, self.0.as_flattened(), (PAD + lane).wrapping_add_signed(shift))
    }

    #[inline(always)]
    pub fn values(&self) -> &[F] {
        &self.0.as_flattened()[PAD..PAD + WIDTH]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [F] {
        &mut self.0.as_flattened_mut()[PAD..PAD + WIDTH]
    }

    #[inline(always)]
    pub fn fill(&mut self, value: F) {
        self.0.as_flattened_mut().fill(value);
    }
}

/// Of a line in a plane. The limit costs one instruction a line, and saves a check of bounds for each load.
#[inline(always)]
fn start_of(line: usize) -> usize {
    debug_assert!(line < WIDTH);
    line.min(WIDTH - 1) * WIDTH
}

impl<F: Float> Plane<F> {
    /// The lanes of a line from `lane + shift` on. Past its ends lie the lines beside it.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, line: usize, lane: usize, shift: isize) -> Lanes<F, S> {
        let padded = &self.0.as_flattened()[start_of(line)..][..PAD + WIDTH + PAD];
        Lanes::load(simd, padded, (PAD + lane).wrapping_add_signed(shift))
    }

    /// A vector of times in a line, between the one before and the one after. Past its ends they are +∞.
    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, line: usize, lane: usize) -> [Lanes<F, S>; 3] {
        let len = Lanes::<F, S>::LEN as isize;
        let ends = &const { Strip::<F>::ENDS };
        [
            self.get(simd, line, lane, -len).greater(ends.get(simd, lane, -len)),
            self.get(simd, line, lane, 0),
            self.get(simd, line, lane, len).greater(ends.get(simd, lane, len)),
        ]
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, line: usize, lane: usize, lanes: Lanes<F, S>) {
        lanes.store(self.line_mut(line), lane);
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[F] {
        &self.0.as_flattened()[PAD + start_of(line)..][..WIDTH]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [F] {
        &mut self.0.as_flattened_mut()[PAD + start_of(line)..][..WIDTH]
    }

    pub fn fill(&mut self, value: F) {
        self.0.as_flattened_mut().fill(value);
    }

    /// Copies a window's rows in, with +∞ beyond the grid.
    #[inline(always)]
    pub fn load<'a>(&mut self, [rows, cols]: &[Span; 2], row_of: impl Fn(usize) -> &'a [F]) {
        if rows.cells.len() == WIDTH && cols.cells.len() == WIDTH {
            for line in 0..WIDTH {
                self.line_mut(line).copy_from_slice(&row_of(rows.cells.start + line)[..WIDTH]);
            }
            return;
        }
        self.0.as_flattened_mut()[PAD..][..WIDTH * WIDTH].fill(F::INFINITY);
        for (line, row) in (rows.offset..).zip(rows.cells.clone()) {
            self.line_mut(line)[cols.offset..][..cols.cells.len()].copy_from_slice(row_of(row));
        }
    }

    /// Transposes it into `turned`.
    #[inline(always)]
    pub fn turn<S: Simd>(&self, simd: S, turned: &mut Self) {
        let side = Lanes::<F, S>::LEN;
        const { assert!(WIDTH.is_multiple_of(MOST_LANES) && Lanes::<F, S>::LEN <= MOST_LANES) };
        for down in 0..WIDTH / side {
            for across in 0..WIDTH / side {
                self.turn_block(simd, turned, down * side, across * side);
            }
        }
    }

    /// The same for the blocks that hold any of these `cells`: for each line, a bit for each lane.
    #[inline(always)]
    pub fn turn_cells<S: Simd>(&self, simd: S, turned: &mut Self, cells: &[u64]) {
        let side = Lanes::<F, S>::LEN;
        for down in 0..WIDTH / side {
            let lanes = cells[down * side..][..side].iter().fold(0, |any, lanes| any | lanes);
            for lane in set_bits(Lanes::<F, S>::holding(lanes)) {
                self.turn_block(simd, turned, down * side, lane.min(WIDTH - side));
            }
        }
    }

    /// Interleaving the first half of n vectors with the second, log n times, transposes them.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
    fn turn_block<S: Simd>(&self, simd: S, turned: &mut Self, line: usize, lane: usize) {
        let side = Lanes::<F, S>::LEN;
        let mut block = [Lanes::new(simd, F::default()); MOST_LANES];
        for index in 0..side {
            block[index] = self.get(simd, line + index, lane, 0);
        }
        for _ in 0..side.ilog2() {
            let before = block;
            for index in 0..side / 2 {
                (block[2 * index], block[2 * index + 1]) =
                    before[index].interleave(before[index + side / 2]);
            }
        }
        for index in 0..side {
            turned.set(lane + index, line, block[index]);
        }
    }
}

/// [`Length`](crate::weighted::lengths::Length)s by the window's row, for straight and diagonal steps.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Spacing<F> {
    pub span: [Strip<F>; 2],
    pub steepness: [Strip<F>; 2],
    /// The spans in each lane of the line that is being relaxed.
    pub along_line: [Strip<F>; 2],
    /// Whether those differ from line to line.
    pub varies: bool,
}

#[derive(Zeroable)]
pub(super) struct Sheet<F> {
    pub times: Plane<F>,
    /// By [`Input`](crate::weighted::step::Input).
    pub inputs: [Plane<F>; 4],
    pub spacing: Spacing<F>,
    /// The slope factors between each line and the next, walking to the next and back. The three
    /// planes hold the steps that keep their lane, gain one and lose one, each at its lower lane.
    pub slopes: [[Plane<F>; 3]; 2],
    /// For each line, how many of those three kinds are ready.
    pub sloped: [u8; WIDTH],
    /// The cells that have changed since they were passed on to the next line, and to the previous.
    pub pending: [Cells; 2],
    /// Those that the other sheet has changed since this one's last sweep.
    pub handed: Blocks,
}

/// Some of a sheet's cells.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Cells {
    /// A bit for each line that has any.
    pub lines: u64,
    /// For each line, a bit for each lane.
    pub lanes: [u64; WIDTH],
}

/// The same, but only as finely as vectors go.
#[derive(Zeroable)]
pub(super) struct Blocks {
    pub lines: u64,
    /// For as many lines at a time as a vector has lanes, a bit for the first lane of each vector.
    vectors: [u64; WIDTH / 2],
}

impl<F: Float> Spacing<F> {
    /// Gets ready for the steps between a line and the next.
    #[inline(always)]
    pub fn turn_to(&mut self, line: usize) {
        if self.varies {
            for (along_line, by_row) in self.along_line.iter_mut().zip(&self.span) {
                along_line.fill(by_row.values()[line]);
            }
        }
    }
}

impl Cells {
    pub const ALL: Self = Self { lines: EVERY_LINE, lanes: [EVERY_LINE; WIDTH] };

    #[inline(always)]
    pub fn add(&mut self, line: usize, lanes: u64) {
        self.lines |= 1 << line;
        self.lanes[line] |= lanes;
    }
}

impl Blocks {
    #[inline(always)]
    pub fn vectors_in<F: Float, S: Simd>(&self, line: usize) -> u64 {
        if has_bit(self.lines, line) { self.vectors[line / Lanes::<F, S>::LEN] } else { 0 }
    }

    #[inline(always)]
    pub fn fill<F: Float, S: Simd>(&mut self) {
        self.lines = EVERY_LINE;
        self.vectors.fill(Lanes::<F, S>::holding(EVERY_LINE));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        *self = Self::zeroed();
    }
}

impl<F: Float> Sheet<F> {
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.pending[0].lines | self.pending[1].lines | self.handed.lines == 0
    }

    /// Brings the cells that have `improved` over to the other sheet, and forgets them. Returns their lanes.
    #[inline(always)]
    pub fn hand_over<S: Simd>(&self, simd: S, improved: &mut Cells, other: &mut Self) -> u64 {
        let side = Lanes::<F, S>::LEN;
        let mut all_lanes = 0;
        for line in set_bits(Lanes::<F, S>::holding(std::mem::take(&mut improved.lines))) {
            let line = line.min(WIDTH - side);
            let lanes = &mut improved.lanes[line..line + side];
            let lanes = lanes.iter_mut().fold(0, |any, lanes| any | std::mem::take(lanes));
            for lane in set_bits(Lanes::<F, S>::holding(lanes)) {
                let lane = lane.min(WIDTH - side);
                self.times.turn_block(simd, &mut other.times, line, lane);
                other.handed.vectors[lane / side] |= 1 << line;
            }
            all_lanes |= lanes;
        }
        other.handed.lines |= all_lanes;
        all_lanes
    }
}
