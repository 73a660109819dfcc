//! A hazard as seen from a study's grid: the minute by which one must have left each place.

use std::ops::Range;

use sandtide::unit::Mask;
use sandtide::{Cell, Connectivity, Grid, Shape};
use sandtide_geo::{Budget, Frame, Pixel, PixelMap, Raster, Resampling, Statistics, bounds, tidy};

use crate::description::study::Description;
use crate::error::Result;
use crate::geometry::patch::cut_at_changes;
use crate::geometry::runs::Runs;
use crate::ground::layout::Layout;
use crate::hazard::buffer;
use crate::hazard::times::Hazard;
use crate::note::Note;
use crate::units::{Meters, Minutes};

/// With this share of a raster at exactly 0, and no +∞, 0 probably means dry.
const DOUBTFUL_ZEROS: f64 = 0.1;

pub(crate) struct Gates {
    /// Minutes, without the margin. +∞ and NaN mean never. For walking on the grid, it is on that grid.
    pub raster: Raster<f64>,
    /// The first and the last finite time as given.
    pub range: Option<[Minutes; 2]>,
    /// Whether it has +∞, so that nodata means unknown rather than spared.
    pub says_never: bool,
    pub margin: Minutes,
    reading: PixelMap,
    /// To the grid that was given, beyond which nothing is known.
    modeled: PixelMap,
    /// That grid's nodata with the hazard beside it, if it has any.
    fringe: Option<Mask>,
}

impl Gates {
    pub fn new(
        hazard: Hazard,
        layout: &Layout,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (options, study) = (&description.hazard, &layout.frame);
        let mut raster = hazard.raster;
        raster.frame.settle_on(study, &mut ())?;
        let layer = raster.frame.name.clone();
        let values = raster.values.values();
        let Statistics { valid, min, max, .. } = Statistics::of(values);
        let says_never = options.hazard_time.is_some() || values.contains(&f64::INFINITY);
        if min < 0.0 {
            notes.push(Note::TimesBeforeZero { layer: layer.clone(), first: min });
        }
        let zeros = values.iter().filter(|&&time| time == 0.0).count() as f64 / values.len() as f64;
        if !says_never && zeros >= DOUBTFUL_ZEROS && max > 0.0 {
            notes.push(Note::ZeroMayMeanDry { layer: layer.clone(), percent: 100.0 * zeros });
        }
        if options.hazard_time.is_some() {
            raster = covering(raster, study, f64::INFINITY, description.budget)?;
        }
        let modeled = PixelMap::reading(&raster.frame, study, notes)?;
        let mut fringe = None;
        if options.hazard_buffer > Meters::ZERO {
            raster = covering(raster, study, f64::NAN, description.budget)?;
            raster = buffer::apply(raster, description)?;
        } else {
            fringe = fringe_of(&raster.values)?;
        }
        if layout.is_walked {
            let aligned = raster.align(study, Resampling::Earliest, notes)?;
            raster = Raster::new(Frame { name: layer, ..study.clone() }, aligned);
        }
        let reading = PixelMap::reading(&raster.frame, study, notes)?;
        let range = (valid > 0).then_some([Minutes(min), Minutes(max)]);
        Ok(Self { raster, range, says_never, margin: options.margin, reading, modeled, fringe })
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
        self.reading.cell(pixel).map_or(Minutes::INFINITY, |cell| self.arrival(cell))
    }

    /// For each cell of a straight walk, its gate and the shares of the walk between which one is in it.
    pub fn along(&self, from: Pixel, to: Pixel) -> impl Iterator<Item = (Minutes, Range<f64>)> {
        let passed = self.reading.cells_along(from, to);
        let entered = passed.filter(|(_, passage)| passage.start + 1e-9 < passage.end);
        entered.map(|(cell, passage)| (self.arrival(cell) - self.margin, passage))
    }

    /// Adds the shares of a straight road at which the gate changes.
    pub fn cut(&self, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        cut_at_changes(&self.reading, from, to, |cell| self.arrival(cell), cuts);
    }

    fn arrival(&self, cell: Cell) -> Minutes {
        Minutes(self.raster.values[cell]).min(Minutes::INFINITY)
    }

    /// The cells of its grid that it is known never to reach.
    pub fn spared(&self) -> Runs {
        let (frame, modeled) = (&self.raster.frame, self.modeled.target());
        let is_spared = |&cell: &Cell| match self.raster.values[cell] {
            time if self.says_never => time == f64::INFINITY,
            time => time.is_nan() && modeled.cell_at(frame.center(cell)).is_some(),
        };
        Runs::from_cells(frame.shape, frame.shape.cells().filter(is_spared))
    }

    /// Warns if any of the straight `steps` of routes uses ground of which the hazard says nothing.
    pub fn note_unknown_ground(
        &self,
        steps: impl Iterator<Item = [Pixel; 2]>,
        study: &Frame,
        notes: &mut Vec<Note>,
    ) {
        let is_beyond = |pixel: Pixel| self.modeled.cell(pixel).is_none();
        let mut seeks_beyond = study.shape.border().map(Pixel::center_of).any(is_beyond);
        let mut fringe = self.fringe.as_ref();
        for [from, to] in steps {
            if seeks_beyond && (is_beyond(from) || is_beyond(to)) {
                notes.push(Note::BeyondHazard { layer: self.name() });
                seeks_beyond = false;
            }
            if let Some(at) = fringe.and_then(|fringe| self.first_in(fringe, from, to)) {
                let at = study.to_coord(at);
                notes.push(Note::NodataBesideHazard {
                    layer: self.name(),
                    x: tidy(at.x),
                    y: tidy(at.y),
                });
                fringe = None;
            }
            if !seeks_beyond && fringe.is_none() {
                return;
            }
        }
    }

    fn first_in(&self, cells: &Mask, from: Pixel, to: Pixel) -> Option<Pixel> {
        let mut passed = self.modeled.cells_along(from, to).filter(|_| from != to);
        passed
            .find(|&(cell, _)| cells.contains(cell))
            .map(|(_, passage)| from.toward(to, passage.start))
    }
}

fn fringe_of(times: &Grid<f64>) -> Result<Option<Mask>> {
    let shape = times.shape();
    let is_beside =
        |cell| shape.neighbors(cell, Connectivity::Eight).any(|near| times[near].is_finite());
    let fringe = Mask::from_fn(shape, |cell| times[cell].is_nan() && is_beside(cell))?;
    Ok((fringe.count() > 0).then_some(fringe))
}

/// The raster with cells of `filling` added around it, until it covers a frame.
fn covering(
    raster: Raster<f64>,
    frame: &Frame,
    filling: f64,
    budget: Budget,
) -> Result<Raster<f64>> {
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
    let mut values = Grid::filled(shape, filling)?;
    for cell in raster.frame.shape.cells() {
        values[(cell.row + -first.row as usize, cell.col + -first.col as usize)] =
            raster.values[cell];
    }
    Ok(Raster::new(
        Frame { shape, transform: Some(own.starting_at(first)), ..raster.frame },
        values,
    ))
}
