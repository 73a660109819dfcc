//! A hazard as seen from a study's grid: the minute by which one must have left each place.

use std::ops::Range;

use sandtide::{Cell, Grid, Shape};
use sandtide_geo::{Budget, Frame, Pixel, PixelMap, Raster, Resampling, Statistics, bounds};

use crate::description::study::Description;
use crate::error::Result;
use crate::geometry::patch::cut_at_changes;
use crate::geometry::runs::Runs;
use crate::ground::layout::Layout;
use crate::hazard::times::Hazard;
use crate::hazard::{buffer, silence};
use crate::note::Note;
use crate::units::{Meters, Minutes};

/// Beyond its raster, the time of the nearest cell holds, so that no route goes round the model.
pub(crate) struct Gates {
    /// Minutes, without the margin. +∞ and NaN mean never. For walking on the grid, it is on that grid.
    pub raster: Raster<f64>,
    /// The first and the last finite time as given.
    pub range: Option<[Minutes; 2]>,
    /// Whether it has +∞, so that nodata means unknown rather than spared.
    pub says_never: bool,
    /// The minute at which its model ended, if it was still spreading then.
    pub stopped: Option<Minutes>,
    pub margin: Minutes,
    /// Whether it stands for several hazards, which may differ from any cell to the next.
    is_of_several: bool,
    reading: PixelMap,
    /// To the grid that was given, beyond which no ground is spared.
    modeled: PixelMap,
}

impl Gates {
    pub fn new(
        hazard: Hazard,
        layout: &Layout,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let options = &description.hazard;
        let study = &layout.frame;
        let mut raster = hazard.raster;
        raster.frame.settle_on(study, &mut ())?;
        let Statistics { valid, min, max, .. } = Statistics::of(raster.values.values());
        let range = (valid > 0).then_some([Minutes(min), Minutes(max)]);
        let is_zone = options.hazard_time.is_some();
        let says_never = is_zone || raster.values.values().contains(&f64::INFINITY);
        let mut stopped = None;
        if is_zone {
            stopped = range.and_then(|range| {
                silence::close_beyond_perimeters(&mut raster, range, description)
            });
            raster = covering(raster, study, description.budget)?;
        } else if let Some(range) = range {
            stopped = silence::close(&mut raster, range, description)?;
        }
        if let Some(Minutes(minute)) = stopped {
            notes.push(Note::StoppedEarly { layer: raster.frame.name.clone(), minute });
        }
        let modeled = PixelMap::reading(&raster.frame, study, notes)?;
        if let Some(meters) = options.hazard_buffer.filter(|&meters| meters > Meters::ZERO) {
            raster = covering(raster, study, description.budget)?;
            raster = buffer::apply(raster, meters, description)?;
        }
        if layout.is_walked {
            raster = on_grid(raster, study, notes)?;
        }
        let reading = PixelMap::reading(&raster.frame, study, notes)?;
        Ok(Self {
            raster,
            range,
            says_never,
            stopped,
            margin: options.margin,
            is_of_several: false,
            reading,
            modeled,
        })
    }

    pub fn name(&self) -> String {
        self.raster.frame.name.clone()
    }

    /// The shorter side of its cells.
    pub fn cell_size(&self, layout: &Layout) -> Meters {
        Meters(
            layout.plane.cell.zip(self.reading.scale(), |meters, cells| meters / cells).shorter(),
        )
    }

    /// The minute by which one must have left a position, margin and all, or +∞.
    pub fn at(&self, pixel: Pixel) -> Minutes {
        self.arrival_at(pixel) - self.margin
    }

    pub fn arrival_at(&self, pixel: Pixel) -> Minutes {
        self.reading.nearest_cell(pixel).map_or(Minutes::INFINITY, |cell| self.arrival(cell))
    }

    /// Visits each cell of a straight walk, with its gate and the shares of the walk between which one is in it.
    pub fn along(&self, from: Pixel, to: Pixel, mut visit: impl FnMut(Minutes, Range<f64>)) {
        self.reading.visit_nearest_cells(from, to, |cell, passage| {
            if passage.start + 1e-9 < passage.end {
                visit(self.arrival(cell) - self.margin, passage);
            }
        });
    }

    /// Adds the shares of a straight road at which the gate changes.
    pub fn cut(&self, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        let mut passed = Vec::new();
        self.reading.visit_nearest_cells(from, to, |cell, passage| passed.push((cell, passage)));
        let value = |cell: Cell| (self.arrival(cell), self.is_of_several.then_some(cell));
        cut_at_changes(passed.into_iter(), value, cuts);
    }

    /// Takes in another hazard: the earlier time holds, and only what both spare is spared.
    pub fn include(&mut self, other: &Self) -> Result<()> {
        let theirs = other.raster.resample(&self.raster.frame, Resampling::Earliest, &mut ())?;
        let as_never = |time: f64, says_never: bool| {
            if time.is_nan() && !says_never { f64::INFINITY } else { time }
        };
        for (ours, &theirs) in self.raster.values.values_mut().iter_mut().zip(theirs.values()) {
            let both = [as_never(*ours, self.says_never), as_never(theirs, other.says_never)];
            let earlier = both[0].min(both[1]);
            *ours = if earlier.is_finite() || both[0] == both[1] { earlier } else { f64::NAN };
        }
        let both = |[first, last]: [Minutes; 2], [a, b]: [Minutes; 2]| [first.min(a), last.max(b)];
        self.range = self.range.into_iter().chain(other.range).reduce(both);
        self.says_never = true;
        self.is_of_several = true;
        Ok(())
    }

    fn arrival(&self, cell: Cell) -> Minutes {
        Minutes(self.raster.values[cell]).min(Minutes::INFINITY)
    }

    /// The cells of its grid that it is known never to reach.
    pub fn spared(&self) -> Runs {
        let frame = &self.raster.frame;
        let modeled = self.modeled.target();
        let is_spared = |&cell: &Cell| {
            let time = self.raster.values[cell];
            let is_never = if self.says_never { time == f64::INFINITY } else { time.is_nan() };
            is_never && modeled.cell_at(frame.center(cell)).is_some()
        };
        Runs::from_cells(frame.shape, frame.shape.cells().filter(is_spared))
    }
}

/// Each cell of the study's grid gets the earliest time in it, or beyond the raster that of the nearest cell.
fn on_grid(raster: Raster<f64>, study: &Frame, notes: &mut Vec<Note>) -> Result<Raster<f64>> {
    let frame = Frame { name: raster.frame.name.clone(), ..study.clone() };
    let map = PixelMap::reading(&raster.frame, study, &mut ())?;
    let is_beyond = |cell: Cell| map.cell(Pixel::center_of(cell)).is_none();
    if !study.shape.border().any(is_beyond) {
        return Ok(Raster::new(frame, raster.align(study, Resampling::Earliest, notes)?));
    }
    let mut times = raster.clone().align(study, Resampling::Earliest, notes)?;
    for cell in study.shape.cells().filter(|&cell| is_beyond(cell)) {
        if let Some(nearest) = map.nearest_cell(Pixel::center_of(cell)) {
            times[cell] = times[cell].min(raster.values[nearest]);
        }
    }
    Ok(Raster::new(frame, times))
}

/// The raster with its edges drawn out, until it covers a frame.
fn covering(raster: Raster<f64>, frame: &Frame, budget: Budget) -> Result<Raster<f64>> {
    let own = raster.frame.placement();
    let map = PixelMap::reading(&raster.frame, frame, &mut ())?;
    let theirs = frame
        .corners()
        .into_iter()
        .filter_map(|corner| map.to_coord(frame.placement().invert(corner)));
    let corners = theirs.chain(raster.frame.corners());
    let reach = bounds(corners.map(|corner| own.invert(corner).into())).expect("there are corners");
    let first = Pixel { col: reach.min().x.floor(), row: reach.min().y.floor() };
    let shape = Shape::new(
        (reach.max().y.ceil() - first.row) as usize,
        (reach.max().x.ceil() - first.col) as usize,
    )?;
    if shape == raster.frame.shape {
        return Ok(raster);
    }
    budget.require_cells(shape, 2 * size_of::<f64>())?;
    let given = raster.frame.shape;
    let nearest = |cell: Cell| {
        let row = cell.row.saturating_sub(-first.row as usize).min(given.rows() - 1);
        let col = cell.col.saturating_sub(-first.col as usize).min(given.cols() - 1);
        raster.values[(row, col)]
    };
    let values = Grid::from_fn(shape, nearest)?;
    Ok(Raster::new(
        Frame { shape, transform: Some(own.starting_at(first)), ..raster.frame },
        values,
    ))
}
