//! Reading rasters.

mod ascii;
mod matrix;
mod npy;
mod png;
pub(crate) mod tiff;
mod world_file;

use std::path::Path;

use sandtide::{Grid, Shape};
use sandtide_geo::{Budget, Raster, Sample, Transform};

pub(crate) use ascii::KEYS as ASCII_KEYS;

use crate::format::{Format, unsupported};
use crate::store::File;
use crate::{Decoder, Note, RasterError, Result};

/// A grid of nodata of the size that a header claims, if there is room for it.
fn blank<F: Sample>(shape: Shape, budget: Budget) -> Result<Grid<F>> {
    budget.require_cells(shape, size_of::<F>())?;
    Ok(Grid::filled(shape, F::NODATA)?)
}

/// Narrows a value, unless that would turn it into a wall.
fn narrow<F: Sample>(value: f64) -> Result<F> {
    let narrowed = F::narrow(value);
    if value.is_finite() && narrowed.into().is_infinite() {
        return Err(RasterError::TooLargeForSingle(value).into());
    }
    Ok(narrowed)
}

impl Decoder<'_> {
    /// One band of a raster. Its frame is named `path`.
    pub fn raster<F: Sample>(&mut self, path: &Path) -> Result<Raster<F>> {
        let file = self.open(path)?;
        self.read_raster(&file)
    }

    pub(crate) fn read_raster<F: Sample>(&mut self, file: &File) -> Result<Raster<F>> {
        let (format, budget) = (Format::of(file)?, self.options.budget);
        let mut raster = match format {
            Format::Tiff => tiff::read(self, file)?,
            Format::Npy => npy::read(file, budget)?,
            Format::Png => png::read(file, budget)?,
            Format::Ascii => self.with_text(file, |_, text| ascii::read(text, budget))?,
            Format::MovingAi => {
                self.with_text(file, |_, text| matrix::read_moving_ai(text, budget))?
            }
            Format::Matrix => {
                self.with_text(file, |decoder, text| matrix::read(decoder, file, text))?
            }
            Format::Shapefile => return Err(unsupported("this binary format", file)),
            Format::Unsupported(name) => return Err(unsupported(name, file)),
        };
        let frame = &mut raster.frame;
        frame.name = file.name();
        if frame.transform.is_none() && matches!(format, Format::Tiff | Format::Png | Format::Npy) {
            frame.transform = world_file::read(self, file, format)?;
        }
        frame.transform = frame.transform.map(Transform::checked).transpose()?;
        if frame.crs.is_none() && frame.transform.is_some() {
            frame.crs = self.prj(file)?.or_else(|| self.options.crs.clone());
        }
        Ok(raster)
    }

    /// Which of a file's bands to read, from 0.
    fn band_among(&mut self, count: usize, file: &File) -> Result<usize> {
        match self.options.band {
            Some(band) if count > 1 && !(1..=count).contains(&band) => {
                return Err(RasterError::NoSuchBand { count, band }.into());
            }
            Some(band) if count > 1 => return Ok(band - 1),
            Some(2..) => self.notes.push(Note::OnlyBand { file: file.name() }),
            None if count > 1 => self.notes.push(Note::FirstBand { file: file.name(), count }),
            _ => {}
        }
        Ok(0)
    }
}
