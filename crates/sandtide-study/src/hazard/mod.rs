//! When the hazard takes each place.

mod buffer;
mod calm;
mod zone;

use sandtide::unit::Mask;
use sandtide::{Cell, Connectivity, Grid, Shape};
use sandtide_geo::{
    Budget, Frame, Layer, Pixel, PixelMap, Raster, Resampling, Statistics, TimeUnit, tidy,
};

use crate::patch::cut_at_changes;
use crate::{Error, Note, Result, Runs, Settings};
pub(crate) use calm::calm;

/// With this share of a raster at exactly 0, and no +∞, 0 probably means dry.
const DOUBTFUL_ZEROS: f64 = 0.1;

pub(crate) struct Hazard {
    /// Minutes, without the margin. +∞ and NaN mean never. For walking on the grid, it is on that grid.
    pub raster: Raster<f64>,
    /// The first and the last finite time as given.
    pub range: Option<[f64; 2]>,
    /// Whether it has +∞, so that nodata means unknown rather than spared.
    pub says_never: bool,
    margin: f64,
    reading: PixelMap,
    /// To the grid that was given, beyond which nothing is known.
    modeled: PixelMap,
    /// That grid's nodata with the hazard beside it, if it has any.
    fringe: Option<Mask>,
}

/// The hazard as a raster of minutes, on a grid of its own.
pub(crate) fn minutes(
    layer: Layer,
    settings: &Settings,
    notes: &mut Vec<Note>,
) -> Result<Raster<f64>> {
    let mut raster = match (layer, settings.hazard_time) {
        (Layer::Features(zone), None) => return Err(Error::ZoneWithoutTime { layer: zone.name }),
        (Layer::Features(zone), Some(minute)) => return zone::burn(zone, minute, settings),
        (Layer::Raster(raster), _) => raster,
    };
    for value in raster.values.values_mut() {
        *value = match settings.hazard_time {
            Some(minute) if value.abs() > 0.0 && value.is_finite() => minute,
            Some(_) => f64::INFINITY,
            None => settings.hazard_unit.to_minutes(*value),
        };
    }
    if let (Some(limit), None) = (raster.metadata.limit, settings.hazard_time) {
        let (layer, minute) = (raster.frame.name.clone(), settings.hazard_unit.to_minutes(limit));
        notes.push(Note::StoppedAtLimit { layer, minute });
    }
    let stated =
        raster.metadata.unit.as_deref().and_then(|unit| unit.trim().parse::<TimeUnit>().ok());
    if let Some(stated) =
        stated.filter(|&stated| stated != settings.hazard_unit && settings.hazard_time.is_none())
    {
        let layer = raster.frame.name.clone();
        notes.push(Note::OtherTimeUnit {
            layer,
            stated: stated.symbol(),
            read: settings.hazard_unit.symbol(),
        });
    }
    Ok(raster)
}

impl Hazard {
    pub fn new(
        mut raster: Raster<f64>,
        study: &Frame,
        settings: &Settings,
        on_grid: bool,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (layer, values) = (raster.frame.name.clone(), raster.values.values());
        let Statistics { valid, min, max, .. } = Statistics::of(values);
        let says_never = settings.hazard_time.is_some() || values.contains(&f64::INFINITY);
        if min < 0.0 {
            notes.push(Note::TimesBeforeZero { layer: layer.clone(), first: min });
        }
        let zeros = values.iter().filter(|&&time| time == 0.0).count() as f64 / values.len() as f64;
        if !says_never && zeros >= DOUBTFUL_ZEROS && max > 0.0 {
            notes.push(Note::ZeroMayMeanDry { layer: layer.clone(), percent: 100.0 * zeros });
        }
        if settings.hazard_time.is_some() {
            raster = covering(raster, study, f64::INFINITY, settings.budget)?;
        }
        let modeled = PixelMap::reading(&raster.frame, study, notes)?;
        let mut fringe = None;
        if settings.hazard_buffer > 0.0 {
            raster = buffer::apply(covering(raster, study, f64::NAN, settings.budget)?, settings)?;
        } else {
            fringe = fringe_of(&raster.values)?;
        }
        if on_grid {
            raster = Raster::new(
                Frame { name: layer, ..study.clone() },
                raster.align(study, Resampling::Earliest, notes)?,
            );
        }
        let (reading, range) =
            (PixelMap::reading(&raster.frame, study, notes)?, (valid > 0).then_some([min, max]));
        Ok(Self { raster, range, says_never, margin: settings.margin, reading, modeled, fringe })
    }

    pub fn name(&self) -> String {
        self.raster.frame.name.clone()
    }

    /// The minute by which one must have left a position, margin and all, or +∞.
    pub fn gate_at(&self, pixel: Pixel) -> f64 {
        self.arrival_at(pixel) - self.margin
    }

    pub fn arrival_at(&self, pixel: Pixel) -> f64 {
        self.reading.cell(pixel).map_or(f64::INFINITY, |cell| self.arrival(cell))
    }

    /// For each cell that a straight walk passes wholly through, its gate and the share of the walk at
    /// which it is left.
    pub fn gates_between(&self, from: Pixel, to: Pixel) -> impl Iterator<Item = (f64, f64)> {
        let passed = self.reading.cells_along(from, to);
        passed
            .filter(|(_, passage)| {
                0.0 < passage.start && passage.start + 1e-9 < passage.end && passage.end < 1.0
            })
            .map(|(cell, passage)| (self.gate(cell), passage.end))
    }

    /// Adds the shares of a straight road at which the gate changes.
    pub fn cut(&self, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        cut_at_changes(&self.reading, from, to, |cell| self.gate(cell), cuts);
    }

    fn gate(&self, cell: Cell) -> f64 {
        self.arrival(cell) - self.margin
    }

    fn arrival(&self, cell: Cell) -> f64 {
        self.raster.values[cell].min(f64::INFINITY)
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

    /// Warns if routes use ground of which the hazard says nothing. Each position comes with whether it
    /// is in a refuge.
    pub fn note_unknown_ground(
        &self,
        used: impl Iterator<Item = (Pixel, bool)>,
        study: &Frame,
        notes: &mut Vec<Note>,
    ) {
        let corners = study.shape.border().map(Pixel::center_of);
        let mut seeks_beyond = corners.into_iter().any(|pixel| self.modeled.cell(pixel).is_none());
        let mut fringe = self.fringe.as_ref();
        for (pixel, is_safe) in used {
            match self.modeled.cell(pixel) {
                None if seeks_beyond => {
                    notes.push(Note::BeyondHazard { layer: self.name() });
                    seeks_beyond = false;
                }
                Some(cell) if !is_safe && fringe.is_some_and(|fringe| fringe.contains(cell)) => {
                    let at = study.to_coord(pixel);
                    notes.push(Note::NodataBesideHazard {
                        layer: self.name(),
                        x: tidy(at.x),
                        y: tidy(at.y),
                    });
                    fringe = None;
                }
                _ => {}
            }
            if !seeks_beyond && fringe.is_none() {
                return;
            }
        }
    }
}

fn fringe_of(times: &Grid<f64>) -> Result<Option<Mask>> {
    let shape = times.shape();
    let is_beside =
        |cell| shape.neighbors(cell, Connectivity::Eight).any(|near| times[near].is_finite());
    let fringe = Mask::from_fn(shape, |cell| times[cell].is_nan() && is_beside(cell))?;
    Ok((fringe.count() > 0).then_some(fringe))
}

/// The raster with cells of `filling` added around it, until it covers a frame in the same system.
fn covering(
    raster: Raster<f64>,
    frame: &Frame,
    filling: f64,
    budget: Budget,
) -> Result<Raster<f64>> {
    let own = raster.frame.placement();
    let corners = frame.corners().into_iter().chain(raster.frame.corners());
    let reach = sandtide_geo::bounds(corners.map(|corner| own.invert(corner).into()))
        .expect("there are corners");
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
