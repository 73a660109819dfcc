//! One thread's copy of a window, in both orientations.

use fearless_simd::Simd;

use super::sheet::Sheet;
use super::tiling::{EVERY_LINE, Span, WIDTH};
use crate::bits::has_bit;
use crate::weighted::ground::Corners;
use crate::weighted::lengths::Axis;
use crate::weighted::number::{Float, Lanes, Number};
use crate::weighted::step::{Features, Input};
use crate::weighted::terrain::{Terrain, clean_closes, clean_ground, clean_height};
use crate::{Cell, Error, Result};

pub(super) struct Workspace<F> {
    /// By rows, and by columns.
    pub sheets: Box<[Sheet<F>; 2]>,
    has_spacing: bool,
    /// For each line, a bit for each safe cell.
    pub safe: [u64; WIDTH],
}

impl<F: Float> Workspace<F> {
    pub fn new(features: Features) -> Result<Self> {
        let failure = Error::OutOfMemory { bytes: size_of::<[Sheet<F>; 2]>() };
        let mut sheets: Box<[Sheet<F>; 2]> = bytemuck::try_zeroed_box().map_err(|()| failure)?;
        if features.slope {
            // Steps from beyond a line's end read stray factors, and a wall times zero would be NaN.
            let slopes = sheets.iter_mut().flat_map(|sheet| sheet.slopes.as_flattened_mut());
            slopes.for_each(|plane| plane.fill(F::from_f64(1.0)));
        }
        Ok(Self { sheets, has_spacing: false, safe: [0; WIDTH] })
    }

    /// Returns the features that this window needs, and for each line a bit for each unreached cell.
    #[inline(always)]
    pub fn copy_in<'t, S: Simd>(
        &mut self,
        simd: S,
        terrain: &Terrain<'_, F>,
        window: &[Span; 2],
        times_in_row: impl Fn(usize) -> &'t [F],
    ) -> (Features, [u64; WIDTH]) {
        let mut features = terrain.features();
        let sources = terrain.inputs();
        let upright = &mut self.sheets[0];
        upright.times.load(window, times_in_row);
        for (plane, source) in upright.inputs.iter_mut().zip(sources) {
            if let Some(source) = source {
                plane.load(
                    window,
                    #[inline(always)]
                    |row| &source[row * terrain.shape.cols()..][window[1].cells.clone()],
                );
            }
        }
        self.shelter_safe_cells(terrain, window);
        let (has_walls, unreached) = self.clean(simd, features, terrain.margin);
        if !has_walls && !features.hazard {
            features.corners = Corners::Any;
        }
        if !(self.has_spacing && terrain.lengths.is_uniform()) {
            self.load_spacing(terrain, &window[0]);
        }

        let [upright, turned] = &mut *self.sheets;
        upright.times.turn(simd, &mut turned.times);
        for (input, source) in sources.into_iter().enumerate() {
            if source.is_some() {
                upright.inputs[input].turn(simd, &mut turned.inputs[input]);
            }
        }
        upright.sloped.fill(0);
        turned.sloped.fill(0);
        (features, unreached)
    }

    #[inline(always)]
    fn shelter_safe_cells(&mut self, terrain: &Terrain<'_, F>, [rows, cols]: &[Span; 2]) {
        let Some(safe) = terrain.safe else { return };
        self.safe = [0; WIDTH];
        for (line, row) in (rows.offset..).zip(rows.cells.clone()) {
            let from_first_column = safe.bits_from(Cell::new(row, cols.cells.start));
            self.safe[line] = (from_first_column << cols.offset) & EVERY_LINE;
            if self.safe[line] != 0 {
                for (lane, closes) in self.sheets[0].inputs[Input::Closes as usize]
                    .line_mut(line)
                    .iter_mut()
                    .enumerate()
                {
                    *closes = if has_bit(self.safe[line], lane) { F::INFINITY } else { *closes };
                }
            }
        }
    }

    /// Makes the inputs what the formulas expect. Returns whether there are walls, and for each line
    /// a bit for each unreached cell.
    #[inline(always)]
    fn clean<S: Simd>(&mut self, simd: S, features: Features, margin: F) -> (bool, [u64; WIDTH]) {
        let Sheet { times, inputs: [ground, closes, _, height], .. } = &mut self.sheets[0];
        let (largest, margin) = (Lanes::new(simd, F::MAX), Lanes::new(simd, margin));
        let mut dearest = largest;
        let mut unreached = [0; WIDTH];
        for (line, unreached) in unreached.iter_mut().enumerate() {
            for vector in 0..WIDTH / Lanes::<F, S>::LEN {
                let lane = vector * Lanes::<F, S>::LEN;
                let mut heights = None;
                if features.slope {
                    heights = Some(height.get(simd, line, lane, 0));
                    height.set(line, lane, clean_height(height.get(simd, line, lane, 0)));
                }
                let costs = clean_ground(ground.get(simd, line, lane, 0), heights);
                ground.set(line, lane, costs);
                if features.hazard {
                    closes.set(
                        line,
                        lane,
                        clean_closes(closes.get(simd, line, lane, 0), margin, costs),
                    );
                }
                dearest = dearest.greater(costs);
                *unreached |= largest.lanes_below(times.get(simd, line, lane, 0)) << lane;
            }
        }
        (largest.lanes_below(dearest) != 0, unreached)
    }

    fn load_spacing(&mut self, terrain: &Terrain<'_, F>, rows: &Span) {
        self.has_spacing = true;
        for (sheet, straight) in self.sheets.iter_mut().zip([Axis::Down, Axis::Across]) {
            for (kind, axis) in [straight, Axis::Diagonal].into_iter().enumerate() {
                // Even the padding needs a real length: a wall's cost times zero would be NaN.
                sheet.spacing.span[kind].fill(terrain.lengths.at(0, axis).span);
                for line in 0..WIDTH {
                    let length = terrain.lengths.at(rows.cell_at(line), axis);
                    sheet.spacing.span[kind].values_mut()[line] = length.span;
                    sheet.spacing.steepness[kind].values_mut()[line] = length.steepness;
                }
            }
            sheet.spacing.along_line = sheet.spacing.span;
            sheet.spacing.varies = straight == Axis::Down && !terrain.lengths.is_uniform();
        }
    }
}
