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
//!
//! A sheet takes all four diagonal steps from each cell that it changes. So from a cell that the other
//! sheet has changed, only the straight steps are left to take.

use fearless_simd::Simd;

use super::lookahead::Lookahead;
use super::sheet::{Cells, Sheet, Strip};
use super::tiling::{EVERY_LINE, WIDTH};
use crate::bits::{has_bit, set_bits};
use crate::weighted::number::{Float, Lanes, Number, Three};
use crate::weighted::slope;
use crate::weighted::step::{Features, Input, Rule, Spot, Step};

/// How to read a sheet.
#[derive(Clone, Copy)]
pub(super) struct Pass<F, S> {
    pub simd: S,
    pub features: Features,
    pub too_late: F,
    /// Whether the lines are the grid's columns.
    pub turned: bool,
}

/// The line that steps start from, and the one beside it that they lead to.
#[derive(Clone, Copy)]
struct Lines {
    known: usize,
    new: usize,
}

impl<F: Float, S: Simd> Pass<F, S> {
    const LEN: usize = Lanes::<F, S>::LEN;
    /// If more of a line's vectors than this are affected, it is quicker to relax them all.
    const FEW: u32 = (WIDTH / Self::LEN / 2) as u32;

    /// Sweeps there and back, and adds to the cells that `improved`. Returns how many lines it relaxed.
    #[inline(always)]
    pub fn sweep<R: Rule<F>>(
        self,
        sheet: &mut Sheet<F>,
        improved: &mut Cells,
        lookahead: &mut Lookahead<F>,
    ) -> usize {
        let mut work = 0;
        for way in 0..2 {
            let onward = way == 0;
            let mut waiting = std::mem::take(&mut sheet.pending[way].lines) | sheet.handed.lines;
            debug_assert_eq!(waiting & !EVERY_LINE, 0);
            while waiting != 0 {
                let mut known =
                    if onward { waiting.trailing_zeros() } else { waiting.ilog2() } as usize;
                let mut changed = 0;
                // Walks on while lines change, so that the next one never waits for the bit scan.
                while known < WIDTH {
                    let new = if onward { known + 1 } else { known.wrapping_sub(1) };
                    waiting &= !(1 << known);
                    changed |= std::mem::take(&mut sheet.pending[way].lanes[known]);
                    if new >= WIDTH {
                        break;
                    }
                    changed = self.relax_line::<R>(sheet, Lines { known, new }, changed);
                    lookahead.advance();
                    work += 1;
                    if changed != 0 {
                        improved.add(new, changed);
                        sheet.pending[1 - way].add(new, changed);
                    } else if !has_bit(waiting, new) {
                        break;
                    }
                    known = new;
                }
            }
        }
        sheet.handed.clear();
        work
    }

    /// Takes every step from the `changed` lanes, and the straight ones from those that were handed over.
    /// Returns the lanes that improved.
    #[inline(always)]
    fn relax_line<R: Rule<F>>(self, sheet: &mut Sheet<F>, lines: Lines, changed: u64) -> u64 {
        debug_assert!(lines.known.abs_diff(lines.new) == 1);
        let affected = Lanes::<F, S>::holding((changed | changed << 1 | changed >> 1) & EVERY_LINE);
        self.prepare(sheet, lines.known.min(lines.new), affected != 0);
        if affected.count_ones() > Self::FEW {
            return self.relax_every_vector::<R>(sheet, lines);
        }
        let handed = sheet.handed.vectors_in::<F, S>(lines.known) & !affected;
        let mut improved = 0;
        if handed.count_ones() > Self::FEW {
            for vector in 0..WIDTH / Self::LEN {
                improved |= self.relax_straight::<R>(sheet, lines, vector * Self::LEN);
            }
        } else {
            for lane in set_bits(handed) {
                improved |= self.relax_straight::<R>(sheet, lines, Self::within_line(lane));
            }
        }
        for lane in set_bits(affected) {
            let lane = Self::within_line(lane);
            let known = sheet.times.around(self.simd, lines.known, lane);
            improved |= self.relax_vector::<R>(sheet, lines, lane, known);
        }
        improved
    }

    /// The same lane, in a form that needs no check of bounds.
    #[inline(always)]
    fn within_line(lane: usize) -> usize {
        debug_assert!(lane <= WIDTH - Self::LEN);
        lane.min(WIDTH - Self::LEN)
    }

    #[inline(always)]
    fn relax_every_vector<R: Rule<F>>(self, sheet: &mut Sheet<F>, lines: Lines) -> u64 {
        let never = Lanes::new(self.simd, F::INFINITY);
        let mut before = never;
        let mut here = sheet.times.get(self.simd, lines.known, 0, 0);
        let mut improved = 0;
        let last = WIDTH - Self::LEN;
        for vector in 0..last / Self::LEN {
            let lane = vector * Self::LEN;
            let after = sheet.times.get(self.simd, lines.known, lane + Self::LEN, 0);
            improved |= self.relax_vector::<R>(sheet, lines, lane, [before, here, after]);
            before = here;
            here = after;
        }
        improved | self.relax_vector::<R>(sheet, lines, last, [before, here, never])
    }

    /// The known times are those of the vector before these lanes, theirs, and the one after.
    #[inline(always)]
    fn relax_vector<R: Rule<F>>(
        self,
        sheet: &mut Sheet<F>,
        Lines { known, new }: Lines,
        lane: usize,
        [before, here, after]: [Lanes<F, S>; 3],
    ) -> u64 {
        let steps = Steps { pass: self, sheet, known, new, lane, shift: 0 };
        let mut best = R::arrive(here, &steps);
        if self.features.diagonals {
            let from_left = R::arrive(here.left_neighbors(before), &Steps { shift: -1, ..steps });
            let from_right = R::arrive(here.right_neighbors(after), &Steps { shift: 1, ..steps });
            best = best.lesser(from_left.lesser(from_right));
        }
        self.lower(sheet, new, lane, best)
    }

    #[inline(always)]
    fn relax_straight<R: Rule<F>>(
        self,
        sheet: &mut Sheet<F>,
        Lines { known, new }: Lines,
        lane: usize,
    ) -> u64 {
        let here = sheet.times.get(self.simd, known, lane, 0);
        let best = R::arrive(here, &Steps { pass: self, sheet, known, new, lane, shift: 0 });
        self.lower(sheet, new, lane, best)
    }

    /// Keeps the `best` times where they are better. Returns those lanes.
    #[inline(always)]
    fn lower(self, sheet: &mut Sheet<F>, line: usize, lane: usize, mut best: Lanes<F, S>) -> u64 {
        if self.features.limit {
            best = best.never_unless_below(best, best.splat(self.too_late));
        }
        let old = sheet.times.get(self.simd, line, lane, 0);
        sheet.times.set(line, lane, best.lesser(old));
        best.lanes_below(old) << lane
    }

    /// Gets ready for the steps between a line and the next. Only those that a sweep comes to pay for their
    /// exponentials.
    #[inline(always)]
    pub fn prepare(self, sheet: &mut Sheet<F>, line: usize, with_diagonals: bool) {
        sheet.spacing.turn_to(line);
        if !self.features.slope {
            return;
        }
        let needed = if with_diagonals && self.features.diagonals { 3 } else { 1 };
        let line = line.min(WIDTH - 2);
        for kind in usize::from(sheet.sloped[line])..needed {
            self.compute_slopes(sheet, line, kind);
            sheet.sloped[line] += 1;
        }
    }

    /// For one of the three kinds in [`Sheet::slopes`].
    #[inline(always)]
    fn compute_slopes(self, sheet: &mut Sheet<F>, line: usize, kind: usize) {
        const { assert!(WIDTH.is_multiple_of(3 * Self::LEN)) };
        let Sheet { inputs, spacing, slopes: [forth, back], .. } = sheet;
        let heights = &inputs[Input::Height as usize];
        let steepness = &spacing.steepness[usize::from(kind > 0)];
        let (from, to) = (isize::from(kind == 2), isize::from(kind == 1));
        for third in 0..WIDTH / (3 * Self::LEN) {
            let lanes = [0, 1, 2].map(|vector| (3 * third + vector) * Self::LEN);
            let mut rises = [Lanes::new(self.simd, F::default()); 3];
            let mut steepnesses = rises;
            for (vector, lane) in lanes.into_iter().enumerate() {
                rises[vector] = heights.get(self.simd, line + 1, lane, to)
                    - heights.get(self.simd, line, lane, from);
                steepnesses[vector] = self.by_row(steepness, line, lane);
            }
            let [Three(there), Three(home)] = slope::factors(Three(rises), Three(steepnesses));
            for (vector, lane) in lanes.into_iter().enumerate() {
                forth[kind].set(line, lane, there[vector]);
                back[kind].set(line, lane, home[vector]);
            }
        }
    }

    /// A value that depends on the grid's row, for steps at this lower line and these lower lanes.
    #[inline(always)]
    fn by_row(self, values: &Strip<F>, line: usize, lane: usize) -> Lanes<F, S> {
        if self.turned {
            values.get(self.simd, lane, 0)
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
        let spans = &self.sheet.spacing.along_line[usize::from(self.is_diagonal())];
        spans.get(self.pass.simd, self.lane, self.shift.min(0))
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
