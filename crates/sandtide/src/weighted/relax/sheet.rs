//! A window's inputs in one orientation. Vectors run along its lines, and sweeps across them.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::tiling::{Span, WIDTH};
use crate::weighted::number::{Float, Lanes};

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

    pub fn fill(&mut self, value: F) {
        self.0.as_flattened_mut().fill(value);
    }
}

impl<F: Float> Plane<F> {
    /// The lanes of a line from `lane + shift` on. Past its ends lie the lines beside it.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, line: usize, lane: usize, shift: isize) -> Lanes<F, S> {
        Lanes::load(
            simd,
            self.0.as_flattened(),
            (PAD + line * WIDTH + lane).wrapping_add_signed(shift),
        )
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, line: usize, lane: usize, lanes: Lanes<F, S>) {
        lanes.store(self.line_mut(line), lane);
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[F] {
        &self.0.as_flattened()[PAD + line * WIDTH..][..WIDTH]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [F] {
        &mut self.0.as_flattened_mut()[PAD + line * WIDTH..][..WIDTH]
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

    /// Transposes the blocks that hold any of these `lines` and `lanes` into `turned`.
    #[inline(always)]
    pub fn turn<S: Simd>(&self, simd: S, turned: &mut Self, lines: u64, lanes: u64) {
        let side = Lanes::<F, S>::LEN;
        const { assert!(WIDTH.is_multiple_of(MOST_LANES) && Lanes::<F, S>::LEN <= MOST_LANES) };
        let one_block = (1 << side) - 1;
        let any = |bits: u64, block: usize| (bits >> (block * side)) & one_block != 0;
        for down in 0..WIDTH / side {
            for across in 0..WIDTH / side {
                if any(lines, down) && any(lanes, across) {
                    self.turn_block(simd, turned, down * side, across * side);
                }
            }
        }
    }

    /// The same for the blocks that hold any of these `cells`: for each line, a bit for each lane.
    #[inline(always)]
    pub fn turn_cells<S: Simd>(&self, simd: S, turned: &mut Self, cells: &[u64]) {
        let side = Lanes::<F, S>::LEN;
        for down in 0..WIDTH / side {
            let lanes = cells[down * side..][..side].iter().fold(0, |any, lanes| any | lanes);
            self.turn(simd, turned, 1 << (down * side), lanes);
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
    /// A bit for each line whose slope factors are ready.
    pub sloped: u64,
    /// A bit for each line that has changed since it was passed on to the next, and to the previous.
    pub pending: [u64; 2],
}
