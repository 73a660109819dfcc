//! One visit to a tile, for a front at any angle. It goes as a [`visit`](super::visit) does, with whole fans in
//! place of single steps, and always in `f64`.

mod sweep;

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd};

use super::lease::Lease;
use super::lookahead::Lookahead;
use super::schedule::{Changed, Visit};
use super::sheet::Plane;
use super::tiling::{EVERY_LINE, Span, WIDTH};
use super::workers::Kernel;
use crate::bits::{has_bit, set_bits, transposed};
use crate::vectors::dispatch;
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
        let changed_rows = workspace.relax(level, self.model, self.storage, changed);
        for line in lease.window()[0].own().filter(|&line| has_bit(changed_rows, line)) {
            let times = &workspace.sheets[0].times.line(line)[self.model.reach()..];
            lease
                .own_cells(line)
                .iter_mut()
                .zip(times)
                .for_each(|(cell, &time)| *cell = F::from_f64(time));
        }
        Visit {
            offers: workspace.offers(lease, self.model.reach(), changed_rows),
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
            sheet.sides = sheet.halves;
            sheet.varies = !angles.fans.is_uniform();
        }
    }

    /// Returns the changed rows. Each model gets its own machine code.
    fn relax(&mut self, level: Level, model: Model, storage: Storage, changed: Changed) -> u64 {
        if model.wind {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: true, slope: false, floors: false, ..model }, storage }, changed))
        } else if model.slope {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: true, floors: false, ..model }, storage }, changed))
        } else if model.floors {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: false, floors: true, ..model }, storage }, changed))
        } else {
            dispatch!(level, simd => self.sweep_all(Pass { simd, model: Model { wind: false, slope: false, floors: false, ..model }, storage }, changed))
        }
    }

    #[inline(always)]
    fn sweep_all<S: Simd>(&mut self, mut pass: Pass<S>, changed: Changed) -> u64 {
        if !self.prepare(pass, changed) {
            pass.model.corners = Corners::Any;
        }
        let mut changed_rows = 0;
        let mut turned = false;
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
            changed_rows |= if turned { improved } else { across }
                .into_iter()
                .fold(0, |any, lines| any | lines);
            turned = !turned;
        }
        changed_rows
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
                reached[line] |= times.lanes_below(times.infinity()) << lane;
                dearest = dearest.greater(upright.costs.get(simd, line, lane, 0));
            }
        }
        if !changed.has(Changed::INSIDE) {
            keep_sides(&mut reached, changed, model.reach());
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
                from.turn(simd, to);
            }
        }
        !dearest.is_all_below(dearest.infinity())
    }

    /// See [`Visit::offers`]. The field still has the rim as it was.
    fn offers<F: Float>(
        &self,
        lease: &Lease<'_, F>,
        rim: usize,
        changed_rows: u64,
    ) -> [[f64; 3]; 3] {
        let [rows, cols] = lease.window();
        let part_of =
            |position| usize::from(position >= rim) + usize::from(position >= WIDTH - rim);
        let mut offers = [[f64::INFINITY; 3]; 3];
        for line in set_bits(changed_rows) {
            let (now, before) = (self.sheets[0].times.line(line), lease.row(rows.cell_at(line)));
            let offers = &mut offers[part_of(line)];
            let skipped = if part_of(line) == 1 { rim..WIDTH - rim } else { WIDTH..WIDTH };
            for lane in (cols.offset..skipped.start).chain(skipped.end..WIDTH) {
                if before.get(lane - cols.offset).is_some_and(|&before| now[lane] < before.into()) {
                    offers[part_of(lane)] = offers[part_of(lane)].lesser(now[lane]);
                }
            }
        }
        offers
    }
}

/// Keeps only those of some `cells` that lie in the `changed` sides of the rim.
#[inline(always)]
fn keep_sides(cells: &mut Cells, changed: Changed, rim: usize) {
    let first = (1 << rim) - 1;
    let last = first << (WIDTH - rim);
    let [top, bottom, left, right] = Changed::SIDES.map(|side| u64::from(changed.has(side)));
    let whole_lines = (top * first) | (bottom * last);
    let sides = (left * first) | (right * last);
    for (line, lanes) in cells.iter_mut().enumerate() {
        *lanes &= if has_bit(whole_lines, line) { EVERY_LINE } else { sides };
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
