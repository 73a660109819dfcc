//! Bringing a raster onto another grid, in any system.

use rayon::prelude::*;
use sandtide::{Cell, Grid, Shape};

use crate::{Error, Frame, Notes, Pixel, PixelMap, Raster, Result, Sample, bounds};

/// How a new cell gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resampling {
    /// From the cell under its center: for classes.
    Nearest,
    /// From the four centers around its own, leaving out nodata: for elevation.
    Bilinear,
    /// The least of the cells that it covers, if it is larger than they are, is in another system or
    /// hangs over the edge, and otherwise the nearest: for a hazard, which must not come later on
    /// another grid.
    Earliest,
}

/// Gives the rows of a layer on another grid.
pub(crate) struct Resampler<V> {
    map: PixelMap,
    /// The layer's value in one of its own cells.
    value: V,
    resampling: Resampling,
    spans_cells: bool,
}

impl<F: Sample> Raster<F> {
    /// The values on the grid of `target`, with nodata where this raster does not reach.
    pub fn align(
        mut self,
        target: &Frame,
        resampling: Resampling,
        notes: &mut dyn Notes,
    ) -> Result<Grid<F>> {
        self.frame.settle_on(target, notes)?;
        if self.frame.has_grid_of(target) && self.frame.has_system_of(target) {
            return Ok(self.values);
        }
        self.resample(target, resampling, notes)
    }

    /// Like [`align`](Self::align), for a raster that is still needed, and has [settled](Frame::settle_on).
    pub fn resample(
        &self,
        target: &Frame,
        resampling: Resampling,
        notes: &mut dyn Notes,
    ) -> Result<Grid<F>> {
        let map = PixelMap::reading(&self.frame, target, notes)?;
        let resampler = Resampler::new(map, |cell| self.values[cell].into(), resampling);
        let mut aligned = Grid::filled(target.shape, F::NODATA)?;
        let rows = aligned.values_mut().par_chunks_mut(target.shape.cols()).enumerate();
        if !rows.map(|(row, values)| resampler.fill_row(row, values)).reduce(|| false, |a, b| a | b)
        {
            return Err(Error::NoOverlap {
                layer: self.frame.clone().into(),
                base: target.clone().into(),
            });
        }
        Ok(aligned)
    }

    /// The value at a position, from the four centers around it. NaN if its own cell has none.
    pub fn interpolate(&self, pixel: Pixel) -> f64 {
        match self.frame.cell_at_pixel(pixel).filter(|&cell| !self.values[cell].is_nodata()) {
            Some(_) => interpolate(self.frame.shape, |cell| self.values[cell].into(), pixel),
            None => f64::NAN,
        }
    }
}

impl<V: Fn(Cell) -> f64> Resampler<V> {
    pub fn new(map: PixelMap, value: V, resampling: Resampling) -> Self {
        let spans_cells = map.reprojects() || map.scale().longer() > 1.0 + 1e-9;
        Self { map, value, resampling, spans_cells }
    }

    /// Tells whether any of the row's cells lies on the layer.
    pub fn fill_row<F: Sample>(&self, row: usize, values: &mut [F]) -> bool {
        let line = |col: f64, row: f64, count: usize| {
            let mut positions = vec![Pixel::default(); count];
            self.map.fill_row(Pixel { col, row }, &mut positions);
            positions
        };
        let source = self.map.target();
        let cols = values.len();
        let centers = line(0.5, row as f64 + 0.5, cols);
        let edges =
            std::cell::LazyCell::new(|| [row, row + 1].map(|at| line(0.0, at as f64, cols + 1)));
        let mut overlaps = false;
        for (col, (value, center)) in values.iter_mut().zip(centers).enumerate() {
            let under = source.cell_at_pixel(center);
            *value = F::narrow(match (self.resampling, under) {
                // A cell that only partly overlaps must not become a lane around the hazard.
                (Resampling::Earliest, _) if self.spans_cells || under.is_none() => {
                    let [top, bottom] = &*edges;
                    self.least_within([top[col], top[col + 1], bottom[col], bottom[col + 1]])
                }
                (Resampling::Bilinear, Some(cell)) if !(self.value)(cell).is_nan() => {
                    interpolate(source.shape, &self.value, center)
                }
                (_, under) => under.map_or(f64::NAN, &self.value),
            });
            overlaps |= under.is_some() || !value.is_nodata();
        }
        overlaps
    }

    fn least_within(&self, corners: [Pixel; 4]) -> f64 {
        let source = self.map.target();
        let reached = corners.into_iter().filter(|corner| !corner.col.is_nan());
        let Some(footprint) = bounds(reached.map(Into::into)) else { return f64::NAN };
        // Corners on both sides of the meridian opposite the layer do not enclose it.
        let cell = source.placement().cell_size();
        if source.full_turn().is_some_and(|turn| footprint.width() * cell.width > turn / 2.0) {
            let under = corners.into_iter().filter_map(|corner| source.cell_at_pixel(corner));
            return under.map(&self.value).fold(f64::NAN, f64::min);
        }
        let span =
            |low: f64, high: f64, size| low.floor() as usize..(high.ceil() as usize).min(size);
        let (low, high) = (footprint.min(), footprint.max());
        let cols = span(low.x, high.x, source.shape.cols());
        let cells = span(low.y, high.y, source.shape.rows())
            .flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
        cells.map(&self.value).fold(f64::NAN, f64::min)
    }
}

fn interpolate(shape: Shape, value: impl Fn(Cell) -> f64, pixel: Pixel) -> f64 {
    let around = |at: f64, size: usize| {
        let at = (at - 0.5).clamp(0.0, size as f64 - 1.0);
        [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(size - 1), at.fract())]
    };
    let mut sum = 0.0;
    let mut weights = 0.0;
    for (row, down) in around(pixel.row, shape.rows()) {
        for (col, across) in around(pixel.col, shape.cols()) {
            let value = value(Cell::new(row, col));
            if value.is_finite() {
                sum += value * down * across;
                weights += down * across;
            }
        }
    }
    sum / weights
}

#[cfg(test)]
mod tests {
    use geo::Coord;

    use super::*;
    use crate::{Note, Size, Transform};

    fn frame(crs: &str, origin: (f64, f64), side: f64, cells: usize) -> Frame {
        Frame {
            transform: Some(Transform::north_up(origin.into(), Size::square(side))),
            crs: crs.parse().ok(),
            ..Frame::bare(Shape::new(cells, cells).unwrap())
        }
    }

    fn utm(side: f64, cells: usize) -> Frame {
        frame("EPSG:32610", (500_000.0, 5_000_000.0), side, cells)
    }

    /// It covers the grids of [`utm`] up to 500 m.
    fn lonlat() -> Frame {
        frame("EPSG:4326", (-123.002, 45.156), 1e-4, 120)
    }

    fn raster(frame: Frame, mut value: impl FnMut(Coord) -> f64) -> Raster<f64> {
        let values = Grid::from_fn(frame.shape, |cell| value(frame.center(cell))).unwrap();
        Raster::new(frame, values)
    }

    #[test]
    fn a_hazard_comes_no_later_on_a_coarser_grid_or_in_another_system() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for (source, target) in [(utm(7.0, 70), utm(25.0, 19)), (lonlat(), utm(4.0, 100))] {
            let hazard = raster(source, |_| rng.f64());
            let aligned = hazard.resample(&target, Resampling::Earliest, &mut ()).unwrap();
            let map = PixelMap::reading(&hazard.frame, &target, &mut ()).unwrap();
            for cell in target.shape.cells() {
                let inside =
                    Pixel { col: cell.col as f64 + rng.f64(), row: cell.row as f64 + rng.f64() };
                let under = hazard.frame.cell_at_pixel(map.apply(inside)).unwrap();
                assert!(aligned[cell] <= hazard.values[under]);
            }
        }
    }

    #[test]
    fn a_plane_stays_a_plane_in_another_system() {
        let target = utm(10.0, 40);
        let mut notes = Vec::<Note>::new();
        let to_utm = PixelMap::placing(&lonlat(), &target, &mut ()).unwrap();
        let ramp = raster(lonlat(), |at| to_utm.apply(lonlat().to_pixel(at)).col);
        let aligned = ramp.align(&target, Resampling::Bilinear, &mut notes).unwrap();
        for cell in target.shape.cells() {
            assert!((aligned[cell] - Pixel::center_of(cell).col).abs() < 1e-3);
        }
        assert!(matches!(notes[..], [Note::Reprojected { .. }]));
    }

    #[test]
    fn classes_are_never_blended() {
        let classes = raster(lonlat(), |at| if at.x < -122.998 { 1.0 } else { 9.0 });
        let aligned = classes.align(&utm(10.0, 40), Resampling::Nearest, &mut ()).unwrap();
        assert!(aligned.values().iter().all(|class| [1.0, 9.0].contains(class)));
        assert_eq!((aligned[(20, 0)], aligned[(20, 39)]), (1.0, 9.0));
    }

    #[test]
    fn a_layer_that_lies_elsewhere_or_nowhere_is_refused() {
        let align =
            |frame| raster(frame, |_| 1.0).align(&utm(10.0, 4), Resampling::Nearest, &mut ());
        assert!(matches!(
            align(frame("EPSG:32610", (0.0, 0.0), 10.0, 4)),
            Err(Error::NoOverlap { .. })
        ));
        assert!(matches!(
            align(Frame::bare(Shape::new(4, 5).unwrap())),
            Err(Error::Unalignable { .. })
        ));
        assert_eq!(align(Frame::bare(Shape::new(4, 4).unwrap())).unwrap().values(), [1.0; 16]);
    }
}
