//! One visit to a tile: copy it in with its rim, relax it, and copy it out.
//!
//! The rim is relaxed like any other cell, but not written back. Where it improves, the neighbor that
//! owns it has work to do, and nowhere else.

use std::marker::PhantomData;

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd};

use super::lease::Lease;
use super::lookahead::Lookahead;
use super::schedule::{Changed, Visit};
use super::sheet::Cells;
use super::sweep::Pass;
use super::tiling::{EVERY_LINE, WIDTH};
use super::workers::Kernel;
use super::workspace::Workspace;
use crate::Result;
use crate::bits::has_bit;
use crate::vectors::dispatch;
use crate::weighted::ground::Corners;
use crate::weighted::number::{Float, Lanes, Number};
use crate::weighted::step::{Features, Rule};
use crate::weighted::terrain::Terrain;

const LAST: usize = WIDTH - 1;
/// A bit for each of the tile's own lines, or lanes.
const OWN: u64 = EVERY_LINE & !1 & !(1 << LAST);
/// The top, bottom, left and right of the rim, as (sheet, line).
const RIM: [(usize, usize); 4] = [(0, 0), (0, LAST), (1, 0), (1, LAST)];
/// The work of copying a tile in and out, in units of relaxing one line.
const COPYING: usize = 5 * WIDTH;

/// What a visit's sweeps changed, with a bit for each of the window's rows and columns.
#[derive(Clone, Copy, Default)]
struct Swept {
    lines: u64,
    lanes: u64,
    work: usize,
}

/// Relaxes tiles by single steps, under the rule `R`.
pub(super) struct BySteps<'a, F, R>(pub &'a Terrain<'a, F>, pub PhantomData<R>);

impl<F: Float, R: Rule<F>> Kernel<F> for BySteps<'_, F, R> {
    type Workspace = Workspace<F>;

    fn workspace(&self) -> Result<Workspace<F>> {
        Workspace::new(self.0.features())
    }

    fn inputs(&self) -> [Option<&[F]>; 4] {
        self.0.inputs()
    }

    fn visit(
        &self,
        workspace: &mut Workspace<F>,
        level: Level,
        lease: &mut Lease<'_, F>,
        changed: Changed,
        lookahead: &mut Lookahead<F>,
    ) -> Visit {
        workspace.visit::<R>(level, self.0, lease, changed, lookahead)
    }
}

impl<F: Float> Workspace<F> {
    fn visit<R: Rule<F>>(
        &mut self,
        level: Level,
        terrain: &Terrain<'_, F>,
        lease: &mut Lease<'_, F>,
        changed: Changed,
        lookahead: &mut Lookahead<F>,
    ) -> Visit {
        let (features, unreached) = dispatch!(level, simd => {
            self.copy_in(simd, terrain, lease.window(), #[inline(always)] |row| lease.row(row))
        });
        let mut rim = [[F::INFINITY; WIDTH]; 4];
        for (saved, (sheet, line)) in rim.iter_mut().zip(RIM) {
            saved.copy_from_slice(self.sheets[sheet].times.line(line));
        }
        dispatch!(level, simd => self.mark(simd, changed));
        let among_walls = Features { corners: Corners::OneOpen, ..R::USUAL };
        let on_slopes = Features { slope: true, ..R::USUAL };
        let swept = if features == R::USUAL {
            dispatch!(level, simd => self.relax::<_, R>(simd, R::USUAL, terrain.too_late, lookahead))
        } else if R::USUAL.corners == Corners::Any && features == among_walls {
            dispatch!(level, simd => self.relax::<_, R>(simd, Features { corners: Corners::OneOpen, ..R::USUAL }, terrain.too_late, lookahead))
        } else if R::WALKS && features == on_slopes {
            dispatch!(level, simd => self.relax::<_, R>(simd, Features { slope: true, ..R::USUAL }, terrain.too_late, lookahead))
        } else {
            dispatch!(level, simd => self.relax::<_, R>(simd, features, terrain.too_late, lookahead))
        };

        let offers = [[f64::INFINITY; 3]; 3];
        let mut visit =
            Visit { offers, safe_at: f64::INFINITY, reached: 0, work: COPYING + swept.work };
        let has_improved = swept.lines & OWN != 0 && swept.lanes & OWN != 0;
        if has_improved || changed.has(Changed::INSIDE) {
            dispatch!(level, simd => {
                visit.reached = self.copy_out(simd, lease, swept.lines, &unreached);
                visit.offers = self.offers(simd, rim);
            });
            if terrain.stops_when_safe {
                visit.safe_at = self.earliest_safe_time();
            }
        }
        visit
    }

    /// Notes which cells the sweeps are to start from.
    #[inline(always)]
    fn mark<S: Simd>(&mut self, _: S, changed: Changed) {
        if changed.has(Changed::INSIDE) {
            self.sheets[0].pending = [Cells::ALL; 2];
            self.sheets[1].handed.fill::<F, S>();
        }
        for (side, (sheet, line)) in Changed::SIDES.into_iter().zip(RIM) {
            if changed.has(side) {
                self.sheets[sheet].pending[usize::from(line == LAST)].add(line, EVERY_LINE);
            }
        }
    }

    /// Sweeps the two sheets in turn until both are settled.
    #[inline(always)]
    fn relax<S: Simd, R: Rule<F>>(
        &mut self,
        simd: S,
        features: Features,
        too_late: F,
        lookahead: &mut Lookahead<F>,
    ) -> Swept {
        let [sheet, other] = &mut *self.sheets;
        let (mut sheet, mut other) = (sheet, other);
        let mut pass = Pass { simd, features, too_late, turned: false };
        let mut improved = Cells::zeroed();
        let mut total = Swept::default();
        while !(sheet.is_settled() && other.is_settled()) {
            total.work += pass.sweep::<R>(sheet, &mut improved, lookahead);
            let lines = improved.lines;
            let lanes = sheet.hand_over(simd, &mut improved, other);
            total.lines |= if pass.turned { lanes } else { lines };
            total.lanes |= if pass.turned { lines } else { lanes };
            std::mem::swap(&mut sheet, &mut other);
            pass.turned = !pass.turned;
        }
        total
    }

    /// Writes the changed `lines`, and counts the cells that were `unreached` before.
    #[inline(always)]
    fn copy_out<S: Simd>(
        &self,
        simd: S,
        lease: &mut Lease<'_, F>,
        lines: u64,
        unreached: &[u64; WIDTH],
    ) -> usize {
        let times = &self.sheets[0].times;
        let mut count = 0;
        for line in lease.window()[0].own().filter(|&line| has_bit(lines, line)) {
            let cells = lease.own_cells(line);
            debug_assert!(
                cells.iter().zip(&times.line(line)[1..]).all(|(old, new)| new <= old),
                "times only fall, and none is NaN"
            );
            match cells.first_chunk_mut::<{ WIDTH - 2 }>() {
                Some(whole) => whole.copy_from_slice(&times.line(line)[1..LAST]),
                None => cells.copy_from_slice(&times.line(line)[1..][..cells.len()]),
            }
            let mut reached = 0;
            for vector in 0..WIDTH / Lanes::<F, S>::LEN {
                let lane = vector * Lanes::<F, S>::LEN;
                reached |=
                    times.get(simd, line, lane, 0).lanes_below(Lanes::new(simd, F::INFINITY))
                        << lane;
            }
            count += (reached & unreached[line] & OWN).count_ones() as usize;
        }
        count
    }

    /// See [`Visit::offers`].
    #[inline(always)]
    fn offers<S: Simd>(&self, simd: S, mut rim: [[F; WIDTH]; 4]) -> [[f64; 3]; 3] {
        let mut sides = [[f64::INFINITY; 3]; 4];
        for ((side, offered), (sheet, line)) in sides.iter_mut().zip(&mut rim).zip(RIM) {
            let times = &self.sheets[sheet].times;
            for (corner, lane) in [(0, 0), (2, LAST)] {
                let now = times.line(line)[lane];
                side[corner] = now.never_unless_below(now, offered[lane]).into();
                offered[lane] = -F::INFINITY;
            }
            let mut earliest = Lanes::new(simd, F::INFINITY);
            for vector in 0..WIDTH / Lanes::<F, S>::LEN {
                let lane = vector * Lanes::<F, S>::LEN;
                let now = times.get(simd, line, lane, 0);
                earliest =
                    earliest.lesser(now.never_unless_below(now, Lanes::load(simd, offered, lane)));
            }
            side[1] = earliest.least().into();
        }
        [sides[0], [sides[2][1], f64::INFINITY, sides[3][1]], sides[1]]
    }

    fn earliest_safe_time(&self) -> f64 {
        let lines = (1..LAST).filter(|&line| self.safe[line] != 0);
        let cells = lines.flat_map(|line| (1..LAST).map(move |lane| (line, lane)));
        let safe = cells.filter(|&(line, lane)| has_bit(self.safe[line], lane));
        safe.map(|(line, lane)| self.sheets[0].times.line(line)[lane].into())
            .fold(f64::INFINITY, f64::min)
    }
}
