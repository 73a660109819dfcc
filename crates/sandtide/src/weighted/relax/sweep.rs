//! The vector kernel.
//!
//! ```text
//! for each line that has changed, first to last:
//!     next line = min(next line, arrive(this line, shifted by −1, 0 and +1 lanes))
//! then the same from last to first
//! ```
//!
//! One pass carries a time along any path that keeps its general heading. The other two headings are
//! the same code on the transposed sheet.

use fearless_simd::Simd;

use super::lookahead::Lookahead;
use super::sheet::{Sheet, Strip};
use super::tiling::WIDTH;
use crate::bits::has_bit;
use crate::weighted::number::{Float, Lanes, Number, Three};
use crate::weighted::slope;
use crate::weighted::step::{Features, Input, Rule, Spot, Step};

pub(super) const EVERY_LINE: u64 = u64::MAX >> (64 - WIDTH);

/// What sweeps changed, with a bit for each line and lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Swept {
    pub lines: u64,
    pub lanes: u64,
    pub work: usize,
}

/// How to read a sheet.
#[derive(Clone, Copy)]
pub(super) struct Pass<F, S> {
    pub simd: S,
    pub features: Features,
    pub too_late: F,
    /// Whether the lines are the grid's columns.
    pub turned: bool,
}

impl<F: Float, S: Simd> Pass<F, S> {
    /// Sweeps there and back.
    #[inline(always)]
    pub fn sweep<R: Rule<F>>(self, sheet: &mut Sheet<F>, lookahead: &mut Lookahead<F>) -> Swept {
        let mut swept = Swept::default();
        for way in 0..2 {
            let onward = way == 0;
            let mut pending = std::mem::take(&mut sheet.pending[way]);
            let mut lines = 0;
            debug_assert_eq!(pending & !EVERY_LINE, 0);
            // The last line has nothing to pass on.
            let last = if onward { WIDTH - 1 } else { 0 };
            pending &= EVERY_LINE & !(1 << last);
            while pending != 0 {
                let mut known =
                    if onward { pending.trailing_zeros() } else { pending.ilog2() } as usize;
                // Walks on while lines change, so that the next one never waits for the bit scan.
                loop {
                    let new = if onward { known + 1 } else { known.wrapping_sub(1) };
                    pending &= !(1 << known);
                    if new >= WIDTH || known >= WIDTH {
                        break;
                    }
                    let lanes = self.relax_line::<R>(sheet, known, new);
                    lookahead.advance();
                    swept.work += 1;
                    swept.lanes |= lanes;
                    lines |= u64::from(lanes != 0) << new;
                    let was_pending = pending & (1 << new);
                    let has_more_to_pass_on = (lanes | was_pending) != 0;
                    if !has_more_to_pass_on {
                        break;
                    }
                    known = new;
                }
            }
            sheet.pending[1 - way] |= lines;
            swept.lines |= lines;
        }
        swept
    }

    /// Returns the lanes that improved.
    #[inline(always)]
    fn relax_line<R: Rule<F>>(self, sheet: &mut Sheet<F>, known: usize, new: usize) -> u64 {
        debug_assert!(known.abs_diff(new) == 1 && known.max(new) < WIDTH);
        self.require_slopes(sheet, known.min(new));
        let len = Lanes::<F, S>::LEN;
        let never = Lanes::new(self.simd, F::INFINITY);
        let (mut before, mut here) = (never, sheet.times.get(self.simd, known, 0, 0));
        let mut improved = 0;
        for vector in 0..WIDTH / len {
            let lane = vector * len;
            let after = if lane + len < WIDTH {
                sheet.times.get(self.simd, known, lane + len, 0)
            } else {
                never
            };
            let steps = Steps { pass: self, sheet, known, new, lane, shift: 0 };
            let mut best = R::arrive(here, &steps);
            if self.features.diagonals {
                let from_left =
                    R::arrive(here.left_neighbors(before), &Steps { shift: -1, ..steps });
                let from_right =
                    R::arrive(here.right_neighbors(after), &Steps { shift: 1, ..steps });
                best = best.lesser(from_left.lesser(from_right));
            }
            if self.features.limit {
                best = best.never_unless_below(best, best.splat(self.too_late));
            }
            let old = sheet.times.get(self.simd, new, lane, 0);
            improved |= best.lanes_below(old) << lane;
            sheet.times.set(new, lane, best.lesser(old));
            (before, here) = (here, after);
        }
        improved
    }

    /// Only lines that a sweep comes to pay for their exponentials.
    #[inline(always)]
    pub fn require_slopes(self, sheet: &mut Sheet<F>, line: usize) {
        if !self.features.slope || has_bit(sheet.sloped, line) {
            return;
        }
        sheet.sloped |= 1 << line;
        let (simd, line) = (self.simd, line.min(WIDTH - 2));
        for vector in 0..WIDTH / Lanes::<F, S>::LEN {
            let lane = vector * Lanes::<F, S>::LEN;
            let height = &sheet.inputs[Input::Height as usize];
            let (here, next) =
                (height.get(simd, line, lane, 0), height.get(simd, line + 1, lane, 0));
            let (beside, past) =
                (height.get(simd, line, lane, 1), height.get(simd, line + 1, lane, 1));
            let straight = self.by_row(&sheet.spacing.steepness[0], line, lane, 0);
            let diagonal = self.by_row(&sheet.spacing.steepness[1], line, lane, 0);
            let rises = Three([next - here, past - here, next - beside]);
            let factors = slope::factors(rises, Three([straight, diagonal, diagonal]));
            for (planes, Three([keeping, gaining, losing])) in sheet.slopes.iter_mut().zip(factors)
            {
                planes[0].set(line, lane, keeping);
                planes[1].set(line, lane, gaining);
                planes[2].set(line, lane, losing);
            }
        }
    }

    /// A value that depends on the grid's row, for steps at this lower line and these lower lanes.
    #[inline(always)]
    fn by_row(self, values: &Strip<F>, line: usize, lane: usize, shift: isize) -> Lanes<F, S> {
        if self.turned {
            values.get(self.simd, lane, shift)
        } else {
            Lanes::new(self.simd, values.values()[line])
        }
    }
}

/// The steps to a vector of cells in the line `new`, each from `shift` lanes further along `known`.
#[derive(Clone, Copy)]
pub(super) struct Steps<'a, F, S> {
    pub pass: Pass<F, S>,
    pub sheet: &'a Sheet<F>,
    pub known: usize,
    pub new: usize,
    pub lane: usize,
    pub shift: isize,
}

impl<F: Float, S: Simd> Step for Steps<'_, F, S> {
    type Value = Lanes<F, S>;

    #[inline(always)]
    fn features(&self) -> Features {
        self.pass.features
    }

    #[inline(always)]
    fn is_diagonal(&self) -> bool {
        self.shift != 0
    }

    #[inline(always)]
    fn get(&self, input: Input, spot: Spot) -> Lanes<F, S> {
        let (line, shift) = match spot {
            Spot::Known => (self.known, self.shift),
            Spot::New => (self.new, 0),
            Spot::SideA => (self.known, 0),
            Spot::SideB => (self.new, self.shift),
        };
        self.sheet.inputs[input as usize].get(self.pass.simd, line, self.lane, shift)
    }

    #[inline(always)]
    fn span(&self) -> Lanes<F, S> {
        let spans = &self.sheet.spacing.span[usize::from(self.is_diagonal())];
        self.pass.by_row(spans, self.known.min(self.new), self.lane, self.shift.min(0))
    }

    #[inline(always)]
    fn slope(&self) -> Lanes<F, S> {
        let onward = self.known < self.new;
        let loses_a_lane = onward == (self.shift > 0);
        let kind = if self.shift == 0 { 0 } else { 1 + usize::from(loses_a_lane) };
        let walks_back = onward == self.pass.features.backward;
        let factors = &self.sheet.slopes[usize::from(walks_back)][kind];
        factors.get(self.pass.simd, self.known.min(self.new), self.lane, self.shift.min(0))
    }
}
