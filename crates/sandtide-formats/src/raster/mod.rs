//! Rasters in memory, and which file format is which.

mod ascii;
mod matrix;
mod npy;
mod png;
mod statistics;
mod tiff_read;
mod tiff_write;
mod world_file;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use sandtide::{Grid, Real, Shape};

pub use statistics::Statistics;

use crate::error::{InFile, invalid, refuse};
use crate::table::decode;
use crate::{Error, Frame, Inputs, Outputs, Result, require_memory};

/// The type of a raster's values in memory: `f64` or `f32`.
pub trait Sample: Real + Into<f64> + npyz::AutoSerialize + tiff_writer::TiffWriteSample {
    /// NaN.
    const NODATA: Self;

    /// The nearest value of this type.
    fn narrow(value: f64) -> Self;

    /// Whether it is NaN.
    fn is_nodata(self) -> bool {
        self.into().is_nan()
    }
}

impl Sample for f64 {
    const NODATA: Self = f64::NAN;

    fn narrow(value: f64) -> Self {
        value
    }
}

impl Sample for f32 {
    const NODATA: Self = f32::NAN;

    fn narrow(value: f64) -> Self {
        value as f32
    }
}

/// One band of values on a grid. NaN is nodata.
#[derive(Clone, Debug)]
pub struct Raster<F> {
    /// Where it lies.
    pub frame: Frame,
    /// With any scale and offset applied.
    pub values: Grid<F>,
    /// Whether the file held single precision.
    pub(crate) is_single: bool,
}

impl<F> Raster<F> {
    /// Panics unless the two have one shape.
    pub fn new(frame: Frame, values: Grid<F>) -> Self {
        assert_eq!(frame.shape, values.shape());
        Self { frame, values, is_single: false }
    }

    fn bare(values: Grid<F>) -> Self {
        Self::new(Frame::bare(values.shape()), values)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Tiff,
    Ascii,
    Npy,
    Png,
    MovingAi,
    /// Any other text.
    Matrix,
    Unsupported(&'static str),
}

const SIGNATURES: [(&[u8], Format); 19] = [
    (b"II*\0", Format::Tiff),
    (b"MM\0*", Format::Tiff),
    (b"II+\0", Format::Tiff),
    (b"MM\0+", Format::Tiff),
    (b"\x93NUMPY", Format::Npy),
    (b"\x89PNG", Format::Png),
    (b"\xFF\xD8\xFF", Format::Unsupported("JPEG")),
    (b"\0\0\0\x0CjP", Format::Unsupported("JPEG 2000")),
    (b"CDF", Format::Unsupported("NetCDF")),
    (b"\x89HDF", Format::Unsupported("NetCDF-4 or HDF5")),
    (b"\x0E\x03\x13\x01", Format::Unsupported("HDF4")),
    (b"GRIB", Format::Unsupported("GRIB")),
    (b"EHFA", Format::Unsupported("ERDAS Imagine")),
    (b"SQLite", Format::Unsupported("GeoPackage")),
    (b"<VRT", Format::Unsupported("VRT")),
    (b"DSAA", Format::Unsupported("Surfer grid")),
    (b"north:", Format::Unsupported("GRASS ASCII")),
    (b"PK\x03\x04", Format::Unsupported("ZIP (unpack it first)")),
    (b"\x1F\x8B", Format::Unsupported("gzip (unpack it first)")),
];

impl Format {
    pub fn of(start: &[u8]) -> Self {
        if let Some(&(_, format)) =
            SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
        {
            return format;
        }
        let text = decode(start).to_lowercase();
        match text.split_whitespace().next().unwrap_or_default() {
            _ if text.contains('\0') => Self::Unsupported("this binary format"),
            "type" if text.contains("octile") => Self::MovingAi,
            key if ascii::KEYS.contains(&key) => Self::Ascii,
            _ => Self::Matrix,
        }
    }
}

/// Enough of a file to tell its format.
pub(crate) fn read_start(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(512).read_to_end(&mut start)?;
    if start.is_empty() {
        refuse!("the file is empty");
    }
    Ok(start)
}

fn unsupported(what: &str, path: &Path) -> Error {
    invalid!(
        "{what} is not supported; convert it with `gdal_translate -of GTiff -ot Float64 -co COMPRESS=DEFLATE {} converted.tif`",
        path.display()
    )
}

/// The shape that a header claims, if the machine can hold it.
fn claimed_shape<F>(rows: usize, cols: usize) -> Result<Shape> {
    let shape = Shape::new(rows, cols)?;
    require_memory(shape, size_of::<F>())?;
    Ok(shape)
}

/// Narrows a value, unless that would turn it into a wall.
fn narrow<F: Sample>(value: f64) -> Result<F> {
    let narrowed = F::narrow(value);
    if value.is_finite() && narrowed.into().is_infinite() {
        refuse!("the value {value:e} is too large for single precision");
    }
    Ok(narrowed)
}

impl Inputs {
    /// Reads a raster in any supported format, which is recognized by the file's contents.
    pub fn raster<F: Sample>(&mut self, path: &Path) -> Result<Raster<F>> {
        self.files.push(path.into());
        self.read_raster(path).in_file(path)
    }

    fn read_raster<F: Sample>(&mut self, path: &Path) -> Result<Raster<F>> {
        let format = Format::of(&read_start(path)?);
        let mut raster = match format {
            Format::Tiff => tiff_read::read(path, self)?,
            Format::Npy => npy::read(path)?,
            Format::Png => png::read(path)?,
            Format::Ascii => ascii::read(&decode(&fs::read(path)?))?,
            Format::MovingAi => matrix::read_moving_ai(&decode(&fs::read(path)?))?,
            Format::Matrix => matrix::read(&decode(&fs::read(path)?), self)?,
            Format::Unsupported(name) => return Err(unsupported(name, path)),
        };
        let frame = &mut raster.frame;
        frame.name = path.display().to_string();
        if frame.transform.is_none() && matches!(format, Format::Tiff | Format::Png | Format::Npy) {
            frame.transform = world_file::read(path, format, self)?;
        }
        frame.transform = frame.transform.map(|transform| transform.checked()).transpose()?;
        if frame.crs.is_none() && frame.transform.is_some() {
            frame.crs = self.sidecar_crs(path)?.or_else(|| self.crs.clone());
        }
        Ok(raster)
    }

    /// Which of a file's bands to read, from 0.
    fn band_among(&mut self, bands: usize, path: &Path) -> Result<usize> {
        match self.band {
            Some(band) if bands > 1 && !(1..=bands).contains(&band) => {
                refuse!("it has {bands} bands, so there is no band {band}")
            }
            Some(band) if bands > 1 => return Ok(band - 1),
            Some(2..) => {
                self.warn(format!("{} has only one band, so that one is read", path.display()))
            }
            None if bands > 1 => self.remark(format!(
                "{} has {bands} bands; the first is read, and --band picks another",
                path.display()
            )),
            _ => {}
        }
        Ok(0)
    }
}

impl Outputs {
    /// Fails unless a raster can be written to `path`.
    pub fn check_raster(&self, path: &Path) -> Result<()> {
        output_format(path).and(self.check(path)).map(drop)
    }

    /// Stages a GeoTIFF with a color table.
    pub(crate) fn stage_classes(
        &mut self,
        path: &Path,
        frame: &Frame,
        classes: &Grid<u8>,
        colors: &[[u8; 3]],
    ) -> Result<()> {
        self.stage(path, |file| tiff_write::write_classes(file, frame, classes, colors))
    }

    /// Stages a raster in the format that the extension names: `.tif`, `.asc` or `.npy`.
    pub fn stage_raster<F: Sample>(
        &mut self,
        path: &Path,
        frame: &Frame,
        values: &Grid<F>,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let format = output_format(path)?;
        // GDAL keeps statistics there, which would now be those of another raster.
        self.stage_sidecar(&path.with_added_extension("aux.xml"), None)?;
        let prj = match format {
            Format::Tiff => {
                return self.stage(path, |file| tiff_write::write_values(file, frame, values));
            }
            Format::Ascii => {
                self.stage(path, |file| ascii::write(file, frame, values, inputs))?;
                path.with_extension("prj")
            }
            _ => {
                self.stage(path, |file| npy::write(file, values))?;
                self.stage_sidecar(
                    &path.with_added_extension("wld"),
                    frame.transform.map(world_file::text).as_deref(),
                )?;
                path.with_added_extension("prj")
            }
        };
        let wkt = frame.crs.as_ref().and_then(|crs| crs.wkt());
        if let (Some(crs), None) = (&frame.crs, wkt) {
            inputs.warn(format!(
                "{} cannot be given the system {crs}; a .tif keeps it",
                path.display()
            ));
        }
        if wkt.is_none() && prj.exists() && !path.exists() {
            // It belongs to some other file of the same name, such as a shapefile.
            inputs.warn(format!(
                "{} has no coordinate system, but programs will take {} for it",
                path.display(),
                prj.display()
            ));
            return Ok(());
        }
        self.stage_sidecar(&prj, wkt)
    }
}

fn output_format(path: &Path) -> Result<Format> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "tif" | "tiff" => Ok(Format::Tiff),
        "asc" => Ok(Format::Ascii),
        "npy" => Ok(Format::Npy),
        _ => Err(invalid!("an output's name must end in .tif, .asc or .npy")).in_file(path),
    }
}
