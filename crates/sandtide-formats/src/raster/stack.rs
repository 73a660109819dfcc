//! An open raster of any format, whose bands are read one at a time.

use sandtide_geo::{Frame, Picture, Raster, Sample, Transform, Vertical, excerpt};

use super::declared::Declared;
use super::{ascii, matrix, netcdf, npy, picture, png, tiff, world_file};
use crate::dataset::Target;
use crate::format::Format;
use crate::store::File;
use crate::time::Moment;
use crate::{Decoder, Error, RasterError, Result, advice};

pub(crate) struct Stack {
    file: File,
    format: Format,
    bands: Bands,
    declared: Declared,
}

enum Bands {
    Tiff(Box<tiff::Image>),
    NetCdf(Box<netcdf::Variable>),
    /// One, which is not looked at until it is read.
    Single,
}

impl Stack {
    pub fn open(decoder: &mut Decoder, target: &Target) -> Result<Self> {
        let Target { file, format, part } = target;
        let bands = match format {
            Format::Tiff => Bands::Tiff(tiff::Image::open(file, decoder.options.budget)?.into()),
            Format::NetCdf => {
                Bands::NetCdf(netcdf::Variable::open(decoder, file, part.as_deref())?.into())
            }
            _ => Bands::Single,
        };
        if let (Format::Table, Some(part)) = (format, part) {
            return Err(Error::NoParts(excerpt(part)));
        }
        let declared = match &bands {
            Bands::Tiff(image) => Declared::beside(decoder, file, image.declared()?)?,
            // Its .aux.xml is by subdataset, and holds only statistics.
            Bands::NetCdf(_) => Declared::default(),
            Bands::Single => Declared::beside(decoder, file, Declared::default())?,
        };
        Ok(Self { file: file.clone(), format: *format, bands, declared })
    }

    pub fn count(&self) -> usize {
        match &self.bands {
            Bands::Tiff(image) => image.band_count(),
            Bands::NetCdf(variable) => variable.band_count(),
            Bands::Single => 1,
        }
    }

    /// The time of every band, if the file gives them.
    pub fn times(&self) -> Result<Option<Vec<Moment>>> {
        match &self.bands {
            Bands::NetCdf(variable) => variable.times(),
            _ => self.declared.times(self.count()),
        }
    }

    /// A band, counted from 0.
    pub fn read<F: Sample>(&self, decoder: &mut Decoder, band: usize) -> Result<Raster<F>> {
        let declared = self.declared.band(band);
        let mut raster = match &self.bands {
            Bands::Tiff(image) => image.read(decoder, band, &declared)?,
            Bands::NetCdf(variable) => variable.read(band, decoder.options.budget)?,
            Bands::Single => declared.apply(self.read_single(decoder)?)?,
        };
        let metadata = &mut raster.metadata;
        metadata.unit = declared.unit.or(metadata.unit.take());
        metadata.scale = declared.scale;
        metadata.limit = self.declared.limit;
        if metadata.title.is_empty() {
            let description = declared.description.unwrap_or_default();
            metadata.title = format!("{} {description}", declared.standard_name);
        }
        if metadata.vertical == Vertical::Unstated {
            metadata.vertical = Vertical::of(&declared.positive, &declared.standard_name);
        }
        self.place(decoder, &mut raster.frame)?;
        Ok(raster)
    }

    /// In its own colors, or else its first bands as gray or as red, green and blue.
    pub fn picture(&self, decoder: &mut Decoder) -> Result<Picture> {
        let budget = decoder.options.budget;
        let own = match (&self.bands, self.format) {
            (Bands::Tiff(image), _) => image.picture(decoder)?,
            (_, Format::Png) => Some(png::picture(&self.file, budget)?),
            (_, Format::Jpeg) => Some(picture::jpeg(&self.file, budget)?),
            _ => None,
        };
        let Some(mut picture) = own else {
            let bands =
                (0..if self.count() < 3 { 1 } else { 3 }).map(|band| self.read(decoder, band));
            return Ok(Picture::from_bands::<f32>(&bands.collect::<Result<Vec<_>>>()?)?);
        };
        self.place(decoder, &mut picture.frame)?;
        Ok(picture)
    }

    fn read_single<F: Sample>(&self, decoder: &mut Decoder) -> Result<Raster<F>> {
        let file = &self.file;
        let budget = decoder.options.budget;
        match self.format {
            Format::Npy => npy::read(file, budget),
            Format::Png => png::read(file, budget),
            Format::Ascii => decoder.with_text(file, |_, text| ascii::read(text, budget)),
            Format::MovingAi => {
                decoder.with_text(file, |_, text| matrix::read_moving_ai(text, budget))
            }
            Format::Table => {
                decoder.with_text(file, |decoder, text| matrix::read(decoder, file, text))
            }
            Format::Jpeg => Err(advice::unsupported_raster("JPEG", file)),
            Format::OtherRaster(name) => Err(advice::unsupported_raster(name, file)),
            Format::GeoPackage => Err(advice::unsupported_raster("a raster in a GeoPackage", file)),
            Format::Packed(name) => Err(Error::Packed(name)),
            Format::Workbook => Err(RasterError::InWorkbook.into()),
            Format::Zip => Err(Error::Packed("zip inside a zip")),
            Format::Unknown => Err(advice::unsupported_raster("this format", file)),
            _ => Err(RasterError::HoldsShapes.into()),
        }
    }

    /// Completes the georeferencing from the companions. As in GDAL, an `.aux.xml` overrides a TIFF's own,
    /// and otherwise only fills gaps.
    fn place(&self, decoder: &mut Decoder, frame: &mut Frame) -> Result<()> {
        let declared = &self.declared;
        let is_tiff = self.format == Format::Tiff;
        if is_tiff {
            frame.transform = declared.transform.or(frame.transform);
            frame.crs = declared.crs.clone().or(frame.crs.take());
        }
        if frame.transform.is_none() {
            frame.transform =
                world_file::read(decoder, &self.file, self.format)?.or(declared.transform);
        }
        frame.transform = frame.transform.map(Transform::checked).transpose()?;
        if frame.transform.is_none() {
            frame.crs = None;
        } else if frame.crs.is_none() {
            frame.crs = decoder
                .prj(&self.file)?
                .or_else(|| declared.crs.clone().or(decoder.options.crs.clone()));
        }
        Ok(())
    }
}
