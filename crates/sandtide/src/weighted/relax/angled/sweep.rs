//! The vector kernel for a front at any angle. It looks only at the cells whose fans have changed.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::weighted::angles::fan::{HalfFan, Measure, Offset, Stride};
use crate::weighted::angles::rule::{self, Fan};
use crate::weighted::angles::wind::Drift;
use crate::weighted::angles::{Model, Storage};
use crate::weighted::number::{Lanes, Number};
use crate::weighted::relax::sheet::{Plane, Strip};
use crate::weighted::relax::sweep::EVERY_LINE;
use crate::weighted::relax::tiling::WIDTH;

pub(super) type Vector<S> = Lanes<f64, S>;
/// For each line, a bit for each lane.
pub(super) type Cells = [u64; 64];

/// A window in one orientation.
#[derive(Zeroable)]
pub(super) struct Sheet {
    pub times: Plane<f64>,
    pub costs: Plane<f64>,
    pub heights: Plane<f64>,
    pub stretch: Plane<f64>,
    /// Toward later lines, and toward later lanes.
    pub drift: [Plane<f64>; 2],
    /// By the window's row, for steps from above and from below.
    pub halves: [HalfFan<Strip<f64>>; 2],
    /// The cells that have changed since they were passed on to later lines, and to earlier ones.
    pub pending: [Cells; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Pass<S> {
    pub simd: S,
    pub model: Model,
    pub storage: Storage,
}

impl<S: Simd> Pass<S> {
    /// Sweeps there and back. Returns the cells that improved.
    #[inline(always)]
    pub fn sweep(self, sheet: &mut Sheet, turned: bool) -> Cells {
        let mut improved = [0; 64];
        for way in 0..2 {
            let line = |count: usize| if way == 0 { count } else { WIDTH - 1 - count };
            let mut changed = [std::mem::take(&mut sheet.pending[way][line(0)]), 0];
            for count in 1..WIDTH {
                // The second line has only one behind it, which then stands in for both.
                let lines = [line(count), line(count - 1), line(count.saturating_sub(2))];
                let beside = changed[0] | if self.model.wind { changed[1] } else { 0 };
                let affected = (changed[0] | beside << 1 | beside >> 1) & EVERY_LINE;
                let lanes =
                    if affected == 0 { 0 } else { self.relax_line(sheet, lines, affected, turned) };
                improved[lines[0]] |= lanes;
                sheet.pending[1 - way][lines[0]] |= lanes;
                changed = [std::mem::take(&mut sheet.pending[way][lines[0]]) | lanes, changed[0]];
            }
        }
        improved
    }

    /// Relaxes the `affected` lanes of the first of the `lines`, from the others. Returns those that improved.
    #[inline(always)]
    fn relax_line(
        self,
        sheet: &mut Sheet,
        lines: [usize; 3],
        mut affected: u64,
        turned: bool,
    ) -> u64 {
        let (len, never) = (Vector::<S>::LEN, Vector::new(self.simd, f64::INFINITY));
        let mut improved = 0;
        while affected != 0 {
            let lane = affected.trailing_zeros() as usize / len * len;
            affected &= u64::MAX << (lane + len);
            let far = if self.model.wind && lines[2] != lines[1] {
                self.times_around(sheet, lines[2], lane)
            } else {
                [never; 3]
            };
            let behind = [self.times_around(sheet, lines[1], lane), far];
            let fans = Fans { simd: self.simd, sheet, lines, lane, turned, behind };
            let old = sheet.times.get(self.simd, lines[0], lane, 0);
            // Half of a sweep runs against the front, where no step can help.
            if fans.earliest_start(self.model).lanes_below(old) == 0 {
                continue;
            }
            let best = self.storage.keep(rule::earliest(&fans, self.model));
            improved |= best.lanes_below(old) << lane;
            sheet.times.set(lines[0], lane, best.lesser(old));
        }
        improved
    }

    /// A vector of a line's times, between the one before and the one after.
    #[inline(always)]
    fn times_around(self, sheet: &Sheet, line: usize, lane: usize) -> [Vector<S>; 3] {
        let (len, never) = (Vector::<S>::LEN, Vector::new(self.simd, f64::INFINITY));
        let (before, after) = (
            sheet.times.get(self.simd, line, lane, -(len as isize)),
            sheet.times.get(self.simd, line, lane + len, 0),
        );
        [
            if lane == 0 { never } else { before },
            sheet.times.get(self.simd, line, lane, 0),
            if lane + len == WIDTH { never } else { after },
        ]
    }
}

/// The fans of a vector of cells.
struct Fans<'a, S: Simd> {
    simd: S,
    sheet: &'a Sheet,
    /// Their own line, and the two behind it.
    lines: [usize; 3],
    lane: usize,
    turned: bool,
    /// The times in those two: the vector before these lanes, theirs, and the one after.
    behind: [[Vector<S>; 3]; 2],
}

impl<S: Simd> Fans<'_, S> {
    #[inline(always)]
    fn earliest_start(&self, model: Model) -> Vector<S> {
        let straight = self.time(Stride::Straight.start(1));
        let near = straight.lesser(
            self.time(Stride::Diagonal.start(-1)).lesser(self.time(Stride::Diagonal.start(1))),
        );
        if model.wind {
            near.lesser(
                self.time(Stride::Knight.start(-1)).lesser(self.time(Stride::Knight.start(1))),
            )
        } else {
            near
        }
    }
}

impl<S: Simd> Fan for Fans<'_, S> {
    type Value = Vector<S>;

    #[inline(always)]
    fn time(&self, at: Offset) -> Vector<S> {
        let [before, here, after] = self.behind[at.back - 1];
        match at.aside {
            0 => here,
            ..0 => here.left_neighbors(before),
            _ => here.right_neighbors(after),
        }
    }

    #[inline(always)]
    fn cost(&self, at: Offset) -> Vector<S> {
        self.sheet.costs.get(self.simd, self.lines[at.back], self.lane, at.aside)
    }

    #[inline(always)]
    fn height(&self, at: Offset) -> Vector<S> {
        self.sheet.heights.get(self.simd, self.lines[at.back], self.lane, at.aside)
    }

    #[inline(always)]
    fn drift(&self) -> Drift<Vector<S>> {
        let (Sheet { stretch, drift: [later, aside], .. }, line) = (self.sheet, self.lines[0]);
        let onward = Vector::new(self.simd, line as f64 - self.lines[1] as f64);
        let along = [
            later.get(self.simd, line, self.lane, 0) * onward,
            aside.get(self.simd, line, self.lane, 0),
        ];
        Drift { stretch: stretch.get(self.simd, line, self.lane, 0), along }
    }

    #[inline(always)]
    fn measure(&self, side: isize, stride: Stride, measure: Measure) -> Vector<S> {
        let from_below = if self.turned { side > 0 } else { self.lines[1] > self.lines[0] };
        let by_row = &self.sheet.halves[usize::from(from_below)][stride as usize][measure as usize];
        if self.turned {
            by_row.get(self.simd, self.lane, 0)
        } else {
            Vector::new(self.simd, by_row.values()[self.lines[0]])
        }
    }
}
