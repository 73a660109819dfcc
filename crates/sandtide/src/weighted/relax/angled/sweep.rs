//! The vector kernel for a front at any angle. It looks only at the cells whose fans have changed.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::bits::set_bits;
use crate::weighted::angles::fan::{HalfFan, Measure, Offset, Stride};
use crate::weighted::angles::rule::{self, Fan};
use crate::weighted::angles::wind::Drift;
use crate::weighted::angles::{Model, Storage};
use crate::weighted::number::{Lanes, Number};
use crate::weighted::relax::sheet::{Plane, Strip};
use crate::weighted::relax::tiling::{EVERY_LINE, WIDTH};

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
    /// The same for the two sides of the fans that are being relaxed. Where lines are rows, one vector holds them.
    pub sides: [HalfFan<Strip<f64>>; 2],
    /// Whether they differ from row to row.
    pub varies: bool,
    /// The cells that have changed since they were passed on to later lines, and to earlier ones.
    pub pending: [Cells; 2],
}

impl Sheet {
    /// Gets ready to relax the first of some `lines` that are rows.
    #[inline(always)]
    fn turn_to<S: Simd>(&mut self, simd: S, lines: [usize; 3]) {
        let by_row = self.halves[usize::from(lines[1] > lines[0])].as_flattened();
        for side in &mut self.sides {
            for (strip, by_row) in side.as_flattened_mut().iter_mut().zip(by_row) {
                Vector::new(simd, by_row.values()[lines[0]]).store(strip.values_mut(), 0);
            }
        }
    }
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
                let mut lanes = 0;
                if affected != 0 {
                    lanes = self.relax_line(sheet, lines, affected, turned);
                    improved[lines[0]] |= lanes;
                    sheet.pending[1 - way][lines[0]] |= lanes;
                }
                changed = [std::mem::take(&mut sheet.pending[way][lines[0]]) | lanes, changed[0]];
            }
        }
        improved
    }

    /// Relaxes the `affected` lanes of the first of the `lines`, from the others. Returns those that improved.
    #[inline(always)]
    fn relax_line(self, sheet: &mut Sheet, lines: [usize; 3], affected: u64, turned: bool) -> u64 {
        let (len, never) = (Vector::<S>::LEN, Vector::new(self.simd, f64::INFINITY));
        if sheet.varies && !turned {
            sheet.turn_to(self.simd, lines);
        }
        let mut improved = 0;
        for lane in set_bits(Vector::<S>::holding(affected)) {
            let lane = lane.min(WIDTH - len);
            let far = if self.model.wind && lines[2] != lines[1] {
                sheet.times.around(self.simd, lines[2], lane)
            } else {
                [never; 3]
            };
            let behind = [sheet.times.around(self.simd, lines[1], lane), far];
            let row = if turned { lane } else { 0 };
            let fans = Fans { simd: self.simd, sheet, lines, lane, row, behind };
            let old = sheet.times.get(self.simd, lines[0], lane, 0);
            // On open ground, the front can come through only two of a cell's eight wedges.
            let left = rule::not_before(&fans, self.model, -1).lanes_below(old) != 0;
            let right = rule::not_before(&fans, self.model, 1).lanes_below(old) != 0;
            if !(left | right) {
                continue;
            }
            let best = self.storage.keep(rule::earliest_on(&fans, self.model, [left, right]));
            improved |= best.lanes_below(old) << lane;
            sheet.times.set(lines[0], lane, best.lesser(old));
        }
        improved
    }
}

/// The fans of a vector of cells.
struct Fans<'a, S: Simd> {
    simd: S,
    sheet: &'a Sheet,
    /// Their own line, and the two behind it.
    lines: [usize; 3],
    lane: usize,
    /// Where their measures begin in [`Sheet::sides`].
    row: usize,
    /// The times in those two: the vector before these lanes, theirs, and the one after.
    behind: [[Vector<S>; 3]; 2],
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
        let half = &self.sheet.sides[usize::from(side > 0)];
        half[stride as usize][measure as usize].get(self.simd, self.row, 0)
    }
}
