//! One visit to a tile, for a front at any angle. It goes as a [`visit`](super::visit) does, with whole fans in
//! place of single steps, and always in `f64`.

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};

use super::lease::Lease;
use super::lookahead::Lookahead;
use super::schedule::{Changed, Visit};
use super::sheet::{Plane, Strip};
use super::sweep::{EVERY_LINE, Swept};
use super::tiling::{Span, WIDTH};
use super::workers::Kernel;
use crate::bits::has_bit;
use crate::weighted::angles::fan::{HalfFan, Measure, Offset, Stride};
use crate::weighted::angles::rule::{self, Fan};
use crate::weighted::angles::wind::{Drift, PerCell};
use crate::weighted::angles::{Angles, Model, Storage};
use crate::weighted::number::{Float, Lanes, Number};
use crate::weighted::terrain::{clean_ground, clean_height};
use crate::{Error, Result};

type Vector<S> = Lanes<f64, S>;

/// A window in one orientation.
#[derive(Zeroable)]
struct Sheet {
    times: Plane<f64>,
    costs: Plane<f64>,
    heights: Plane<f64>,
    stretch: Plane<f64>,
    /// Toward later lines, and toward later lanes.
    drift: [Plane<f64>; 2],
    /// By the window's row, for steps from above and from below.
    halves: [HalfFan<Strip<f64>>; 2],
    /// As in a [`sheet`](super::sheet).
    pending: [u64; 2],
}

#[derive(Zeroable)]
pub(super) struct Workspace {
    /// By rows, and by columns.
    sheets: [Sheet; 2],
    /// The times as they were copied in.
    before: Plane<f64>,
    has_halves: bool,
}

impl<F: Float> Kernel<F> for Angles<'_, F> {
    type Workspace = Box<Workspace>;

    fn workspace(&self) -> Result<Box<Workspace>> {
        bytemuck::try_zeroed_box()
            .map_err(|()| Error::OutOfMemory { bytes: size_of::<Workspace>() })
    }

    fn inputs(&self) -> [Option<&[F]>; 4] {
        let [heading, elongation] =
            self.wind.map_or([None; 2], |wind| [wind.heading.values(), wind.elongation.values()]);
        [Some(self.terrain.ground), self.terrain.height, heading, elongation]
    }

    fn visit(
        &self,
        workspace: &mut Box<Workspace>,
        level: Level,
        lease: &mut Lease<'_, F>,
        _: Changed,
        _: &mut Lookahead<F>,
    ) -> Visit {
        dispatch!(level, _simd => workspace.load(self, lease));
        let swept = workspace.relax(level, self.model, self.storage);
        for line in lease.window()[0].own().filter(|&line| has_bit(swept.lines, line)) {
            let times = &workspace.sheets[0].times.line(line)[self.model.reach()..];
            lease
                .own_cells(line)
                .iter_mut()
                .zip(times)
                .for_each(|(cell, &time)| *cell = F::from_f64(time));
        }
        Visit {
            offers: workspace.offers(self.model.reach(), swept),
            safe_at: f64::INFINITY,
            reached: 0,
            work: 0,
        }
    }
}

impl Workspace {
    #[inline(always)]
    fn load<F: Float>(&mut self, angles: &Angles<'_, F>, lease: &Lease<'_, F>) {
        let (terrain, window, upright) = (angles.terrain, lease.window(), &mut self.sheets[0]);
        let cols = terrain.shape.cols();
        widen(
            &mut upright.times,
            window,
            #[inline(always)]
            |row| lease.row(row),
        );
        load_grid(&mut upright.costs, window, terrain.ground, cols);
        if let Some(heights) = terrain.height {
            load_grid(&mut upright.heights, window, heights, cols);
        }
        if let Some(wind) = angles.wind {
            for (plane, values) in upright.drift.iter_mut().zip([wind.heading, wind.elongation]) {
                match values {
                    PerCell::Same(value) => plane.fill(value),
                    PerCell::Grid(grid) => load_grid(plane, window, grid.values(), cols),
                }
            }
        }
        if !(self.has_halves && angles.fans.is_uniform()) {
            self.load_halves(angles, &window[0]);
        }
    }

    fn load_halves<F: Float>(&mut self, angles: &Angles<'_, F>, rows: &Span) {
        self.has_halves = true;
        for (sheet, turned) in self.sheets.iter_mut().zip([false, true]) {
            for (strips, from_below) in sheet.halves.iter_mut().zip([false, true]) {
                for line in 0..WIDTH {
                    let measures =
                        angles.fans.at(rows.cell_at(line), turned, from_below).as_flattened();
                    strips
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(measures)
                        .for_each(|(strip, &value)| strip.values_mut()[line] = value);
                }
            }
        }
    }

    /// Returns the changed rows and columns. Each model gets its own machine code.
    fn relax(&mut self, level: Level, model: Model, storage: Storage) -> Swept {
        if model.wind {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: true, slope: false, ..model }, storage }))
        } else if model.slope {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: true, ..model }, storage }))
        } else {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: false, ..model }, storage }))
        }
    }

    #[inline(always)]
    fn sweep_all<S: Simd>(&mut self, pass: Pass<S>) -> Swept {
        self.prepare(pass);
        let (mut total, mut turned) = (Swept::default(), false);
        while self.sheets[0].pending != [0; 2] || self.sheets[1].pending != [0; 2] {
            let [sheet, other] = self
                .sheets
                .get_disjoint_mut([usize::from(turned), usize::from(!turned)])
                .expect("they differ");
            let swept = pass.sweep(sheet, turned);
            sheet.times.turn(pass.simd, &mut other.times, swept.lines, swept.lanes);
            other.pending = [other.pending[0] | swept.lanes, other.pending[1] | swept.lanes];
            total.lines |= if turned { swept.lanes } else { swept.lines };
            turned = !turned;
        }
        total
    }

    /// Makes the inputs what the rule expects, in both sheets.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, Pass { simd, model, .. }: Pass<S>) {
        let [upright, turned] = &mut self.sheets;
        let (mut lines, mut lanes) = (0, 0);
        for line in 0..WIDTH {
            for lane in (0..WIDTH / Vector::<S>::LEN).map(|vector| vector * Vector::<S>::LEN) {
                let heights =
                    if model.slope { Some(upright.heights.get(simd, line, lane, 0)) } else { None };
                upright.costs.set(
                    line,
                    lane,
                    clean_ground(upright.costs.get(simd, line, lane, 0), heights),
                );
                if let Some(heights) = heights {
                    upright.heights.set(line, lane, clean_height(heights));
                }
                if model.wind {
                    let [heading, elongation] = &upright.drift;
                    let drift = Drift::new(
                        heading.get(simd, line, lane, 0),
                        elongation.get(simd, line, lane, 0),
                        model.backward,
                    );
                    upright.stretch.set(line, lane, drift.stretch);
                    upright.drift[0].set(line, lane, drift.along[0]);
                    upright.drift[1].set(line, lane, drift.along[1]);
                }
                let times = upright.times.get(simd, line, lane, 0);
                self.before.set(line, lane, times);
                let reached = times.lanes_below(times.infinity());
                (lines, lanes) = (lines | u64::from(reached != 0) << line, lanes | reached << lane);
            }
        }
        (upright.pending, turned.pending) = ([lines; 2], [lanes; 2]);
        let [ahead, aside] = &mut turned.drift;
        let planes = [
            (&upright.times, &mut turned.times, true),
            (&upright.costs, &mut turned.costs, true),
            (&upright.heights, &mut turned.heights, model.slope),
            (&upright.stretch, &mut turned.stretch, model.wind),
            (&upright.drift[0], aside, model.wind),
            (&upright.drift[1], ahead, model.wind),
        ];
        for (from, to, is_used) in planes {
            if is_used {
                from.turn(simd, to, EVERY_LINE, EVERY_LINE);
            }
        }
    }

    /// See [`Visit::offers`].
    fn offers(&self, rim: usize, swept: Swept) -> [[f64; 3]; 3] {
        let mut offers = [[f64::INFINITY; 3]; 3];
        let parts = [0..rim, rim..WIDTH - rim, WIDTH - rim..WIDTH];
        for (down, lines) in parts.iter().enumerate() {
            for line in lines.clone().filter(|&line| has_bit(swept.lines, line)) {
                let (now, before) = (self.sheets[0].times.line(line), self.before.line(line));
                for (right, lanes) in
                    parts.iter().enumerate().filter(|&(right, _)| (down, right) != (1, 1))
                {
                    let improved = lanes
                        .clone()
                        .map(|lane| now[lane].never_unless_below(now[lane], before[lane]));
                    offers[down][right] = improved.fold(offers[down][right], Number::lesser);
                }
            }
        }
        offers
    }
}

#[inline(always)]
fn load_grid<F: Float>(plane: &mut Plane<f64>, window: &[Span; 2], values: &[F], cols: usize) {
    widen(
        plane,
        window,
        #[inline(always)]
        |row| &values[row * cols..][window[1].cells.clone()],
    );
}

/// Copies a window's rows in, with +∞ beyond the grid.
#[inline(always)]
fn widen<'a, F: Float>(
    plane: &mut Plane<f64>,
    [rows, cols]: &[Span; 2],
    row_of: impl Fn(usize) -> &'a [F],
) {
    if rows.cells.len().min(cols.cells.len()) < WIDTH {
        plane.fill(f64::INFINITY);
    }
    for (line, row) in (rows.offset..).zip(rows.cells.clone()) {
        for (slot, &value) in plane.line_mut(line)[cols.offset..].iter_mut().zip(row_of(row)) {
            *slot = value.into();
        }
    }
}

#[derive(Clone, Copy)]
struct Pass<S> {
    simd: S,
    model: Model,
    storage: Storage,
}

impl<S: Simd> Pass<S> {
    /// Sweeps there and back.
    #[inline(always)]
    fn sweep(self, sheet: &mut Sheet, turned: bool) -> Swept {
        let mut swept = Swept::default();
        for way in 0..2 {
            let (mut changed, mut improved) = (std::mem::take(&mut sheet.pending[way]), 0);
            for count in 1..WIDTH {
                // The first line has only one behind it. A knight's move from there would be from the line itself.
                let counts = [count, count - 1, count.saturating_sub(2)];
                let lines = if way == 0 {
                    counts
                } else {
                    [WIDTH - 1 - counts[0], WIDTH - 1 - counts[1], WIDTH - 1 - counts[2]]
                };
                if has_bit(changed, lines[1]) || self.model.wind && has_bit(changed, lines[2]) {
                    let lanes = self.relax_line(sheet, lines, turned);
                    improved |= u64::from(lanes != 0) << lines[0];
                    changed |= improved;
                    swept.lanes |= lanes;
                }
            }
            sheet.pending[1 - way] |= improved;
            swept.lines |= improved;
        }
        swept
    }

    /// Relaxes the first of the `lines` from the others. Returns the lanes that improved.
    #[inline(always)]
    fn relax_line(self, sheet: &mut Sheet, lines: [usize; 3], turned: bool) -> u64 {
        let (len, never) = (Vector::<S>::LEN, Vector::new(self.simd, f64::INFINITY));
        let has_two_behind = self.model.wind && lines[2] != lines[1];
        let mut behind = [[never; 3]; 2];
        let mut improved = 0;
        for vector in 0..=WIDTH / len {
            let ahead = vector * len;
            let near =
                if ahead < WIDTH { sheet.times.get(self.simd, lines[1], ahead, 0) } else { never };
            let far = if ahead < WIDTH && has_two_behind {
                sheet.times.get(self.simd, lines[2], ahead, 0)
            } else {
                never
            };
            behind = [[behind[0][1], behind[0][2], near], [behind[1][1], behind[1][2], far]];
            let Some(lane) = ahead.checked_sub(len) else { continue };
            let fans = Fans { simd: self.simd, sheet, lines, lane, turned, behind };
            let old = sheet.times.get(self.simd, lines[0], lane, 0);
            // Most of a sweep runs against the front, where no step can help.
            if fans.earliest_start(self.model).lanes_below(old) == 0 {
                continue;
            }
            let best = self.storage.keep(rule::earliest(&fans, self.model));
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
