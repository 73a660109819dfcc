//! Cells of a raster's own grid, read from the study's.

use std::ops::Range;

use geo::{LineString, Polygon};
use sandtide::Cell;
use sandtide_geo::{Frame, Pixel, PixelMap, burn};

use crate::error::Result;
use crate::geometry::runs::{Runs, Span};
use crate::note::Note;

/// Numbered cells on a grid that need not be the study's. Positions are in the study's pixel space.
pub(crate) struct Patch {
    pub runs: Runs,
    reading: PixelMap,
    placing: PixelMap,
}

impl Patch {
    pub fn new(runs: Runs, own: &Frame, study: &Frame, notes: &mut Vec<Note>) -> Result<Self> {
        let reading = PixelMap::reading(own, study, notes)?;
        Ok(Self { runs, reading, placing: PixelMap::placing(own, study, &mut ())? })
    }

    pub fn at(&self, pixel: Pixel) -> Option<u32> {
        self.runs.get(self.reading.cell(pixel)?)
    }

    /// For each cell of its grid on a straight walk, whether it is one of the patch's.
    pub fn along(&self, from: Pixel, to: Pixel) -> impl Iterator<Item = bool> {
        self.reading.cells_along(from, to).map(|(cell, _)| self.runs.get(cell).is_some())
    }

    /// Adds the shares of a straight walk at which its number changes.
    pub fn cut(&self, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        cut_at_changes(self.reading.cells_along(from, to), |cell| self.runs.get(cell), cuts);
    }

    /// The centers of the cells on the rim of some of its spans.
    pub fn rim<'a>(&'a self, spans: &'a [Span]) -> impl Iterator<Item = Pixel> + 'a {
        self.runs.rim(spans).map(|cell| self.placing.apply(Pixel::center_of(cell)))
    }

    /// The cells of the study's grid that show some of its spans.
    pub fn draw(&self, spans: &[Span]) -> Vec<Span> {
        /// A row bends when it is reprojected, so it is drawn in pieces of this many cells.
        const LONGEST: usize = 32;
        let study = self.placing.target();
        let mut drawn = Vec::new();
        for span in spans {
            let step = if self.placing.reprojects() { LONGEST } else { span.cols.len().max(1) };
            for left in span.cols.clone().step_by(step) {
                let right = span.cols.end.min(left + step);
                let corners = [(left, 0), (right, 0), (right, 1), (left, 1)].map(|(col, down)| {
                    self.placing.apply(Pixel { col: col as f64, row: (span.row + down) as f64 })
                });
                if corners.iter().all(|corner| corner.col.is_finite()) {
                    let inside = burn::polygon(
                        study,
                        &Polygon::new(LineString::from_iter(corners), Vec::new()),
                    );
                    drawn.extend(inside.into_iter().map(|(row, cols)| Span {
                        row,
                        cols,
                        value: span.value,
                    }));
                }
            }
        }
        drawn
    }
}

/// Adds the shares of a straight walk at which a raster's value changes, or it enters or leaves the raster.
pub(crate) fn cut_at_changes<T: PartialEq>(
    passed: impl Iterator<Item = (Cell, Range<f64>)>,
    value: impl Fn(Cell) -> T,
    cuts: &mut Vec<f64>,
) {
    let mut last = None;
    let mut end = None;
    for (cell, passage) in passed.filter(|(_, passage)| !passage.is_empty()) {
        let here = Some(value(cell));
        if here != last {
            cuts.push(passage.start);
        }
        last = here;
        end = Some(passage.end);
    }
    cuts.extend(end);
}
