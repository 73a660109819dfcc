//! Ground that a place names, and its cells on any grid.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use sandtide::unit::Mask;
use sandtide::{Cell, Grid};

use crate::align::Resampler;
use crate::{Error, Features, Frame, Notes, Outline, PixelMap, Raster, Resampling, Result};

/// Rows that are resampled side by side.
const BATCH: usize = 64;

/// A [`Place`](crate::Place), once it is looked up.
#[derive(Clone, Debug)]
pub enum Region {
    /// In the system of the grid that it is for.
    Features(Features),
    /// Cells of a grid of their own.
    Marks(Marks),
    /// The outermost cells of whichever grid it is put on.
    Edge,
}

/// Some cells of a grid, each with a label.
#[derive(Clone, Debug)]
pub struct Marks {
    /// Their grid.
    pub frame: Frame,
    labels: Arc<Labels>,
}

#[derive(Debug)]
enum Labels {
    AllOne(Mask),
    Values(Grid<f64>),
}

impl Marks {
    /// The cells that are neither 0 nor nodata, labeled with their values.
    pub fn labeled(raster: Raster<f64>) -> Self {
        Self { frame: raster.frame, labels: Labels::Values(raster.values).into() }
    }

    /// These cells, each labeled 1.
    pub fn plain(frame: Frame, cells: Mask) -> Self {
        Self { frame, labels: Labels::AllOne(cells).into() }
    }

    /// The label of a cell of their own grid, if it is marked.
    pub fn label(&self, cell: Cell) -> Option<f64> {
        match &*self.labels {
            Labels::AllOne(cells) => cells.contains(cell).then_some(1.0),
            Labels::Values(values) => Some(values[cell]).filter(|value| value.abs() > 0.0),
        }
    }

    /// A coarser cell is marked if any cell in it is.
    fn locate(
        &self,
        frame: &Frame,
        notes: &mut dyn Notes,
        mark: &mut dyn FnMut(usize, Range<usize>, f64),
    ) -> Result<()> {
        let label = |cell| self.label(cell).unwrap_or(f64::NAN);
        let is_same = self.frame.has_grid_of(frame) && self.frame.has_system_of(frame);
        let map = PixelMap::reading(&self.frame, frame, notes)?;
        let resampler = Resampler::new(map, label, Resampling::Earliest);
        let read_row = |row: usize| {
            let mut labels = vec![f64::NAN; frame.shape.cols()];
            if is_same {
                for (col, slot) in (0..).zip(&mut labels) {
                    *slot = label(Cell::new(row, col));
                }
            }
            (is_same || resampler.fill_row(row, &mut labels), labels)
        };
        let rows = frame.shape.rows();
        let mut overlaps = false;
        let mut marks_any = false;
        for first in (0..rows).step_by(BATCH) {
            let batch: Vec<_> =
                (first..rows.min(first + BATCH)).into_par_iter().map(read_row).collect();
            for (row, (row_overlaps, labels)) in (first..).zip(batch) {
                overlaps |= row_overlaps;
                let mut col = 0;
                for run in labels.chunk_by(|a, b| a == b) {
                    if !run[0].is_nan() {
                        marks_any = true;
                        mark(row, col..col + run.len(), run[0]);
                    }
                    col += run.len();
                }
            }
        }
        if !overlaps {
            return Err(Error::NoOverlap {
                layer: self.frame.clone().into(),
                base: frame.clone().into(),
            });
        }
        if !marks_any {
            return Err(Error::MarksNothing {
                layer: self.frame.name.clone(),
                base: frame.name.clone(),
            });
        }
        Ok(())
    }
}

impl Region {
    /// What messages call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Features(features) => &features.name,
            Self::Marks(marks) => &marks.frame.name,
            Self::Edge => "edge",
        }
    }

    /// Its features, if it has any.
    pub fn features(&self) -> Option<&Features> {
        if let Self::Features(features) = self { Some(features) } else { None }
    }

    /// Its marks, if it has a grid of its own.
    pub fn marks(&self) -> Option<&Marks> {
        if let Self::Marks(marks) = self { Some(marks) } else { None }
    }

    /// Calls `mark` with a row of `frame`, columns in it, and their label: a raster's value, and otherwise
    /// the feature's number from 1. A cell may come twice.
    pub fn cells(
        &self,
        frame: &Frame,
        outline: Outline,
        notes: &mut dyn Notes,
        mut mark: impl FnMut(usize, Range<usize>, f64),
    ) -> Result<()> {
        match self {
            Self::Features(features) => features.burn(frame, outline, notes, |row, cols, index| {
                mark(row, cols, (index + 1) as f64)
            }),
            Self::Marks(marks) => marks.locate(frame, notes, &mut mark),
            Self::Edge => {
                for cell in frame.shape.border() {
                    mark(cell.row, cell.col..cell.col + 1, 1.0);
                }
                Ok(())
            }
        }
    }

    /// Like [`cells`](Self::cells) for several regions, with the numbers counted on through all of them.
    pub fn locate(
        regions: &[Self],
        frame: &Frame,
        outline: Outline,
        notes: &mut dyn Notes,
        mut mark: impl FnMut(usize, Range<usize>, f64),
    ) -> Result<()> {
        let mut before = 0;
        for region in regions {
            let offset = if region.marks().is_some() { 0.0 } else { before as f64 };
            region
                .cells(frame, outline, notes, |row, cols, label| mark(row, cols, label + offset))?;
            before += region.features().map_or(1, Features::count);
        }
        Ok(())
    }

    /// The cells of `frame` that any of the regions covers.
    pub fn mask(
        regions: &[Self],
        frame: &Frame,
        outline: Outline,
        notes: &mut dyn Notes,
    ) -> Result<Mask> {
        let mut mask = Mask::new(frame.shape)?;
        Self::locate(regions, frame, outline, notes, |row, cols, _| {
            cols.for_each(|col| mask.insert(Cell::new(row, col)))
        })?;
        Ok(mask)
    }
}
