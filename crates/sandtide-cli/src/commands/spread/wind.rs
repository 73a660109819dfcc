//! A heading and an elongation, each a number or a raster.

use std::convert::Infallible;
use std::f64::consts::TAU;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use sandtide::{Grid, PerCell};
use sandtide_files::Note;
use sandtide_formats::Storable;
use sandtide_geo::{Frame, GroundSizes, Pixel, Resampling, Sample, Statistics};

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

impl NumberOrRaster {
    fn read<F: Storable>(
        &self,
        frame: &Frame,
        resampling: Resampling,
        job: &mut Job,
    ) -> Result<Values<F>> {
        Ok(match self {
            Self::Number(value) => Values::Same(*value),
            Self::Raster(path) => {
                Values::Grid(job.raster(path)?.align(frame, resampling, &mut job.notes)?)
            }
        })
    }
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
    (frame, sizes): (&Frame, &GroundSizes),
    nodata: &OpenNodata,
    job: &mut Job,
) -> Result<[Values<F>; 2]> {
    // Between 359 and 1 lies 0, so headings are not interpolated.
    let mut wind = [
        heading.read::<F>(frame, Resampling::Nearest, job)?,
        elongation.read(frame, Resampling::Bilinear, job)?,
    ];
    let on_grid = |degrees| frame.transform.map_or(degrees, |grid| grid.heading_on_grid(degrees));
    match (&mut wind[0], heading) {
        (Values::Same(degrees), _) => *degrees = on_grid(*degrees),
        (Values::Grid(grid), NumberOrRaster::Raster(path)) => {
            let Statistics { min, max, .. } = Statistics::of(grid.values());
            if max != 0.0 && max.max(-min) <= TAU + 1e-3 {
                job.notes.push(Note::MayBeRadians { layer: path.display().to_string() });
            }
            grid.values_mut()
                .iter_mut()
                .for_each(|value| *value = F::narrow(on_grid((*value).into())));
        }
        (Values::Grid(_), NumberOrRaster::Number(_)) => {}
    }
    for values in &mut wind {
        if let Values::Grid(grid) = values {
            nodata.fill(grid, 1.0);
        }
    }
    if let Some(Pixel { col, row }) = frame.northward() {
        let cell = sizes.in_row(frame.shape.rows() / 2);
        let turn = (col / cell.width).atan2(-row / cell.height).to_degrees() - on_grid(0.0);
        let degrees = ((turn + 180.0).rem_euclid(360.0) - 180.0).abs();
        job.notes.extend((degrees >= NOTABLE_TURN).then_some(Note::GridNorth { degrees }));
    }
    Ok(wind)
}
