//! A heading and an elongation, each a number or a raster.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use sandtide::{Grid, PerCell};
use sandtide_files::Note;
use sandtide_formats::Storable;
use sandtide_geo::{Frame, Resampling, Sample, Statistics, degrees_in_heading, turn_of_heading};

use crate::job::{Job, OpenNodata};

/// Degrees between the map's north and the true one that are worth a word.
const NOTABLE_TURN: f64 = 2.0;

#[derive(Clone)]
pub enum NumberOrRaster {
    Number(f64),
    Raster(PathBuf),
}

impl FromStr for NumberOrRaster {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Raster(text.into()), Self::Number))
    }
}

/// On the cost's grid.
pub enum Values<F> {
    Same(f64),
    Grid(Grid<F>),
}

impl<F: Sample> Values<F> {
    pub fn view(&self) -> PerCell<'_, F> {
        match self {
            Self::Same(value) => (*value).into(),
            Self::Grid(grid) => grid.into(),
        }
    }
}

/// The heading, as the engine counts it, and the elongation.
pub fn read<F: Storable>(
    [heading, elongation]: [&NumberOrRaster; 2],
    frame: &Frame,
    nodata: &OpenNodata,
    job: &mut Job,
) -> Result<[Values<F>; 2]> {
    let heading = match heading {
        NumberOrRaster::Number(degrees) => {
            Values::Same(on_grid(degrees + frame.true_north(), frame))
        }
        NumberOrRaster::Raster(path) => Values::Grid(headings(path, frame, job)?),
    };
    let elongation = match elongation {
        NumberOrRaster::Number(ratio) => Values::Same(*ratio),
        NumberOrRaster::Raster(path) => {
            Values::Grid(job.raster(path)?.align(frame, Resampling::Bilinear, &mut job.notes)?)
        }
    };
    let mut wind = [heading, elongation];
    for values in &mut wind {
        if let Values::Grid(grid) = values {
            nodata.fill(grid, 1.0);
        }
    }
    Ok(wind)
}

/// A fire model knows only its grid, so its headings count from the map's own north.
fn headings<F: Storable>(path: &Path, frame: &Frame, job: &mut Job) -> Result<Grid<F>> {
    let raster = job.raster::<F>(path)?;
    let layer = raster.frame.name.clone();
    let Statistics { min, max, .. } = Statistics::of(raster.values.values());
    let declared = raster.metadata.unit.as_deref().unwrap_or_default();
    let unit = degrees_in_heading(&layer, declared, max.max(-min))?;
    let turn = turn_of_heading(&raster.metadata.title);
    // Between 359 and 1 lies 0, so headings are not interpolated.
    let mut grid = raster.align(frame, Resampling::Nearest, &mut job.notes)?;
    for heading in grid.values_mut() {
        *heading = F::narrow(on_grid((*heading).into() * unit + turn, frame));
    }
    let degrees = frame.true_north().abs();
    job.notes.extend((degrees >= NOTABLE_TURN).then_some(Note::GridNorth { layer, degrees }));
    Ok(grid)
}

fn on_grid(degrees: f64, frame: &Frame) -> f64 {
    frame.transform.map_or(degrees, |grid| grid.heading_on_grid(degrees))
}
