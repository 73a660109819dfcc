//! From positions on one grid to positions on another, in any two systems.

use std::ops::Range;

use geo::Coord;
use sandtide::Cell;

use crate::{Crs, Error, Frame, Note, Notes, Pixel, Reprojection, Result, Size, burn};

/// How far from its true place, in cells, an interpolated position may be.
const TOLERANCE: f64 = 1e-4;
/// Positions in a row are found exactly at least this often.
const LONGEST_RUN: usize = 64;
const NOWHERE: Pixel = Pixel { col: f64::NAN, row: f64::NAN };

/// Finds where a position on one frame lies on another.
pub struct PixelMap {
    from: Frame,
    to: Frame,
    reprojection: Reprojection,
    /// Then positions stay as they are, without rounding.
    is_identity: bool,
}

impl PixelMap {
    /// From the grid of `base` to that of a `layer`, to read the layer's values.
    pub fn reading(layer: &Frame, base: &Frame, notes: &mut dyn Notes) -> Result<Self> {
        let reprojection = match layer.reprojection_to(base, notes)? {
            Some((forward, target)) => forward.inverse().map_err(layer.unprojectable(target))?,
            None => Reprojection::identity(),
        };
        Ok(Self::new(base, layer, reprojection))
    }

    /// From the grid of a `layer` to that of `base`, to put the layer's cells there.
    pub fn placing(layer: &Frame, base: &Frame, notes: &mut dyn Notes) -> Result<Self> {
        let forward = layer.reprojection_to(base, notes)?;
        let reprojection = forward.map_or_else(Reprojection::identity, |(forward, _)| forward);
        Ok(Self::new(layer, base, reprojection))
    }

    fn new(from: &Frame, to: &Frame, reprojection: Reprojection) -> Self {
        let is_identity = reprojection.is_identity() && from.transform == to.transform;
        Self { from: from.clone(), to: to.clone(), reprojection, is_identity }
    }

    /// The frame that it leads to.
    pub fn target(&self) -> &Frame {
        &self.to
    }

    /// Whether the two frames are in different systems.
    pub fn reprojects(&self) -> bool {
        !self.reprojection.is_identity()
    }

    /// NaN where the other system does not reach.
    pub fn apply(&self, pixel: Pixel) -> Pixel {
        if self.is_identity {
            return pixel;
        }
        self.to_coord(pixel).map_or(NOWHERE, |point| self.to.to_pixel(point))
    }

    /// The cell of the other frame that holds a position.
    pub fn cell(&self, pixel: Pixel) -> Option<Cell> {
        self.to.cell_at_pixel(self.apply(pixel))
    }

    /// A position's coordinates in the other system, if that reaches it.
    pub fn to_coord(&self, pixel: Pixel) -> Option<Coord> {
        self.reprojection.apply(self.from.to_coord(pixel)).ok()
    }

    /// The cells of the other frame that a short straight line touches, in order, each with the shares of
    /// the way between which it is there.
    pub fn cells_along(&self, from: Pixel, to: Pixel) -> impl Iterator<Item = (Cell, Range<f64>)> {
        let (from, to) = (self.apply(from), self.apply(to));
        let cells = (!(from.col + to.col).is_nan()).then(|| burn::line(&self.to, from, to));
        cells.into_iter().flatten().map(move |cell| (cell, burn::passage(cell, from, to)))
    }

    /// The cell of the other frame that is nearest to a position, unless its system does not reach it.
    pub fn nearest_cell(&self, pixel: Pixel) -> Option<Cell> {
        self.nearest_to(self.apply(pixel))
    }

    fn nearest_to(&self, position: Pixel) -> Option<Cell> {
        let end = self.to.end();
        let col = position.col.clamp(0.5, end.col - 0.5);
        let row = position.row.clamp(0.5, end.row - 0.5);
        self.to.cell_at_pixel(Pixel { col, row })
    }

    /// Visits what [`cells_along`](Self::cells_along) gives, but beyond the other frame a line is in its nearest cell.
    pub fn visit_nearest_cells(
        &self,
        from: Pixel,
        to: Pixel,
        mut visit: impl FnMut(Cell, Range<f64>),
    ) {
        let from = self.apply(from);
        let to = self.apply(to);
        match self.to.cell_at_pixel(from).zip(self.to.cell_at_pixel(to)) {
            // Most walks from a home to its street stay in one cell.
            Some((first, last)) if first == last => visit(first, 0.0..1.0),
            Some(_) => burn::line(&self.to, from, to)
                .for_each(|cell| visit(cell, burn::passage(cell, from, to))),
            None => {
                for (cell, passage) in self.nearest_between(from, to) {
                    visit(cell, passage);
                }
            }
        }
    }

    /// The nearest cell changes only where the line meets one of the frame's inner lines, drawn without end.
    fn nearest_between(&self, from: Pixel, to: Pixel) -> Vec<(Cell, Range<f64>)> {
        let crossings = |from: f64, to: f64, count: usize| {
            let first = (from.min(to).floor() + 1.0).max(1.0) as usize;
            let end = (from.max(to).ceil() as usize).min(count);
            (first..end).map(move |line| (line as f64 - from) / (to - from))
        };
        let mut shares = vec![0.0, 1.0];
        shares.extend(crossings(from.col, to.col, self.to.shape.cols()));
        shares.extend(crossings(from.row, to.row, self.to.shape.rows()));
        shares.sort_by(f64::total_cmp);
        let piece = |&[start, end]: &[f64; 2]| {
            Some((self.nearest_to(from.toward(to, start.midpoint(end)))?, start..end))
        };
        shares.array_windows().filter_map(piece).collect()
    }

    /// The sides of one of the first frame's cells, in cells of the other.
    pub fn scale(&self) -> Size {
        let (ours, theirs) = match self.from.typical_cell().zip(self.to.typical_cell()) {
            Some(meters) if self.reprojects() => meters,
            _ => (self.from.placement().cell_size(), self.to.placement().cell_size()),
        };
        ours.zip(theirs, |ours, theirs| ours / theirs)
    }

    /// Like [`apply`](Self::apply) for `first` and each whole column after it, within a ten thousandth
    /// of a cell. A projection is slow and smooth, so most positions are interpolated.
    pub(crate) fn fill_row(&self, first: Pixel, positions: &mut [Pixel]) {
        if !self.reprojects() {
            for (offset, position) in positions.iter_mut().enumerate() {
                *position = self.apply(Pixel { col: first.col + offset as f64, ..first });
            }
            return;
        }
        for (index, run) in positions.chunks_mut(LONGEST_RUN).enumerate() {
            self.fill_run(Pixel { col: first.col + (index * LONGEST_RUN) as f64, ..first }, run);
        }
    }

    fn fill_run(&self, first: Pixel, run: &mut [Pixel]) {
        let exact = |offset: f64| self.apply(Pixel { col: first.col + offset, ..first });
        if run.len() <= 3 {
            return (0..).zip(run).for_each(|(offset, position)| *position = exact(offset.into()));
        }
        let span = (run.len() - 1) as f64;
        let (start, end) = (exact(0.0), exact(span));
        if start.toward(end, 0.5).distance(exact(span / 2.0)) < TOLERANCE {
            for (offset, position) in run.iter_mut().enumerate() {
                *position = start.toward(end, offset as f64 / span);
            }
        } else {
            let (left, right) = run.split_at_mut(run.len() / 2);
            self.fill_run(first, left);
            self.fill_run(Pixel { col: first.col + left.len() as f64, ..first }, right);
        }
    }
}

impl Frame {
    /// `None` if both are in one system.
    fn reprojection_to<'a>(
        &self,
        base: &'a Self,
        notes: &mut dyn Notes,
    ) -> Result<Option<(Reprojection, &'a Crs)>> {
        let (Some(from), Some(to)) = (&self.crs, &base.crs) else { return Ok(None) };
        if self.has_system_of(base) {
            return Ok(None);
        }
        let forward = Reprojection::new(from, to, self.middle()).map_err(self.unprojectable(to))?;
        let layer = self.name.clone();
        notes.add(Note::Reprojected { layer, from: from.clone(), to: to.clone() });
        base.warn_if_rough(&forward, &self.name, from, notes);
        Ok(Some((forward, to)))
    }

    fn unprojectable(&self, target: &Crs) -> impl FnOnce(crate::CrsError) -> Error {
        let layer = self.name.clone();
        let target = target.clone();
        |cause| Error::RasterUnprojectable { layer, target, cause }
    }

    /// Warns if a datum shift onto this frame may be off by more than one of its cells.
    pub(crate) fn warn_if_rough(
        &self,
        shift: &Reprojection,
        layer: &str,
        from: &Crs,
        notes: &mut dyn Notes,
    ) {
        let meters = shift.accuracy();
        if let Some(to) = self.crs.clone().filter(|_| meters > 0.0)
            && self.typical_cell().is_some_and(|cell| meters > cell.shorter())
        {
            notes.add(Note::RoughShift { layer: layer.into(), from: from.clone(), to, meters });
        }
    }
}

#[cfg(test)]
mod tests {
    use sandtide::Shape;

    use super::*;
    use crate::Transform;

    #[test]
    fn interpolated_rows_are_within_the_tolerance_of_exact_ones() {
        let frame = |crs: &str, origin: (f64, f64), side| Frame {
            transform: Some(Transform::north_up(origin.into(), Size::square(side))),
            crs: crs.parse().ok(),
            ..Frame::bare(Shape::new(300, 300).unwrap())
        };
        let rng = &mut fastrand::Rng::with_seed(7);
        for _ in 0..40 {
            let meters = 10f64.powf(rng.f64() * 3.0);
            let base = frame("EPSG:32610", (3e5 + rng.f64() * 1e5, 5e6), meters);
            let layer = frame("EPSG:4326", (-126.0, 46.0), meters / 1e5 * (0.2 + rng.f64()));
            let map = PixelMap::reading(&layer, &base, &mut ()).unwrap();
            let first = Pixel { col: 0.5, row: rng.f64() * 300.0 };
            let mut row = [NOWHERE; 259];
            map.fill_row(first, &mut row);
            for (offset, found) in (0..).zip(row) {
                let exact = map.apply(Pixel { col: 0.5 + f64::from(offset), ..first });
                assert!(found.distance(exact) < 1.1 * TOLERANCE, "{found:?}, not {exact:?}");
            }
        }
    }
}
