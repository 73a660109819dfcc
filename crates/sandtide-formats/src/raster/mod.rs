//! Reading rasters.

mod ascii;
mod declared;
mod matrix;
mod netcdf;
mod nodata;
mod npy;
mod picture;
mod png;
mod stack;
pub(crate) mod tiff;
mod world_file;

use std::path::Path;

use sandtide::{Grid, Shape};
use sandtide_geo::{Budget, Raster, Sample};

pub(crate) use ascii::KEYS as ASCII_KEYS;
pub(crate) use declared::LIMIT_ITEM;
pub(crate) use stack::Stack;

use crate::archive::Sought;
use crate::dataset::{Dataset, Target};
use crate::store::File;
use crate::{Decoder, Note, RasterError, Result, Storable};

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
    pub fn raster<F: Storable>(&mut self, path: &Path) -> Result<Raster<F>> {
        (F::codec().read)(self, path)
    }

    pub(crate) fn read_raster<F: Sample>(&mut self, path: &Path) -> Result<Raster<F>> {
        let mut dataset = Dataset::open(self, path, Sought::Raster)?;
        let mut raster = dataset.read(self, |decoder, target| decoder.chosen_band(target))?;
        raster.frame.name = path.display().to_string();
        Ok(raster)
    }

    pub(crate) fn chosen_band<F: Sample>(&mut self, target: &Target) -> Result<Raster<F>> {
        let stack = Stack::open(self, target)?;
        let band = self.band_among(stack.count(), &target.file)?;
        stack.read(self, band)
    }

    /// Which of a file's bands to read, from 0.
    pub(crate) fn band_among(&mut self, count: usize, file: &File) -> Result<usize> {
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
