//! One visit to a tile, for a front at any angle. It goes as a [`visit`](super::visit) does, with whole fans in
//! place of single steps, and always in `f64`.

mod sweep;

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};

use super::lease::Lease;
use super::lookahead::Lookahead;
use super::schedule::{Changed, Visit};
use super::sheet::Plane;
use super::sweep::{EVERY_LINE, Swept};
use super::tiling::{Span, WIDTH};
use super::workers::Kernel;
use crate::bits::{has_bit, transposed};
use crate::weighted::angles::wind::{Drift, PerCell};
use crate::weighted::angles::{Angles, Model, Storage};
use crate::weighted::ground::Corners;
use crate::weighted::number::{Float, Number};
use crate::weighted::terrain::{clean_ground, clean_height};
use crate::{Error, Result};
use sweep::{Cells, Pass, Sheet, Vector};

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
        changed: Changed,
        _: &mut Lookahead<F>,
    ) -> Visit {
        dispatch!(level, _simd => workspace.load(self, lease));
        let swept = workspace.relax(level, self.model, self.storage, changed);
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
    fn relax(&mut self, level: Level, model: Model, storage: Storage, changed: Changed) -> Swept {
        if model.wind {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: true, slope: false, floors: false, ..model }, storage }, changed))
        } else if model.slope {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: true, floors: false, ..model }, storage }, changed))
        } else {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: false, ..model }, storage }, changed))
        }
    }

    #[inline(always)]
    fn sweep_all<S: Simd>(&mut self, mut pass: Pass<S>, changed: Changed) -> Swept {
        if !self.prepare(pass, changed) {
            pass.model.corners = Corners::Any;
        }
        let (mut total, mut turned) = (Swept::default(), false);
        while self
            .sheets
            .iter()
            .flat_map(|sheet| sheet.pending.as_flattened())
            .fold(0, |any, lanes| any | lanes)
            != 0
        {
            let [sheet, other] = self
                .sheets
                .get_disjoint_mut([usize::from(turned), usize::from(!turned)])
                .expect("they differ");
            let improved = pass.sweep(sheet, turned);
            let across = transposed(improved);
            sheet.times.turn_cells(pass.simd, &mut other.times, &improved);
            for pending in &mut other.pending {
                pending.iter_mut().zip(across).for_each(|(known, new)| *known |= new);
            }
            total.lines |= if turned { improved } else { across }
                .into_iter()
                .fold(0, |any, lines| any | lines);
            turned = !turned;
        }
        total
    }

    /// Makes the inputs what the rule expects, in both sheets. Tells whether there are walls.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, Pass { simd, model, .. }: Pass<S>, changed: Changed) -> bool {
        let [upright, turned] = &mut self.sheets;
        let has_heights = model.slope || model.floors;
        let (mut reached, mut dearest): (Cells, _) = ([0; 64], Vector::new(simd, 0.0));
        #[expect(clippy::needless_range_loop, reason = "the line picks a row of every layer")]
        for line in 0..WIDTH {
            for lane in (0..WIDTH / Vector::<S>::LEN).map(|vector| vector * Vector::<S>::LEN) {
                let heights =
                    if has_heights { Some(upright.heights.get(simd, line, lane, 0)) } else { None };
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
                reached[line] |= times.lanes_below(times.infinity()) << lane;
                dearest = dearest.greater(upright.costs.get(simd, line, lane, 0));
            }
        }
        if !changed.has(Changed::INSIDE) {
            let rim = model.reach();
            let own = EVERY_LINE >> (2 * rim) << rim;
            reached[rim..WIDTH - rim].iter_mut().for_each(|lanes| *lanes &= !own);
        }
        (upright.pending, turned.pending) = ([reached; 2], [transposed(reached); 2]);
        let [ahead, aside] = &mut turned.drift;
        let planes = [
            (&upright.times, &mut turned.times, true),
            (&upright.costs, &mut turned.costs, true),
            (&upright.heights, &mut turned.heights, has_heights),
            (&upright.stretch, &mut turned.stretch, model.wind),
            (&upright.drift[0], aside, model.wind),
            (&upright.drift[1], ahead, model.wind),
        ];
        for (from, to, is_used) in planes {
            if is_used {
                from.turn(simd, to, EVERY_LINE, EVERY_LINE);
            }
        }
        !dearest.is_all_below(dearest.infinity())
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
