//! Rasters that are read for their colors.

use std::path::Path;

use jpeg_decoder::PixelFormat;
use sandtide::Shape;
use sandtide_geo::{Budget, Frame, Picture};

use super::Stack;
use crate::advice::unsupported_raster;
use crate::archive::Sought;
use crate::dataset::Dataset;
use crate::error::damaged;
use crate::store::File;
use crate::{Decoder, Result};

/// A picture, with the decoder's own copies of it.
pub(super) const BYTES_PER_PIXEL: usize = 16;

impl Decoder<'_> {
    /// Any raster, or a JPEG, in its own colors. Its frame is named `path`.
    pub fn picture(&mut self, path: &Path) -> Result<Picture> {
        let mut dataset = Dataset::open(self, path, Sought::Raster)?;
        let mut picture =
            dataset.read(self, |decoder, target| Stack::open(decoder, target)?.picture(decoder))?;
        picture.frame.name = path.display().to_string();
        Ok(picture)
    }
}

pub(super) fn jpeg(file: &File, budget: Budget) -> Result<Picture> {
    let mut decoder = jpeg_decoder::Decoder::new(file.reader());
    decoder.read_info().map_err(damaged("JPEG"))?;
    let Some(
        info @ jpeg_decoder::ImageInfo {
            pixel_format: PixelFormat::L8 | PixelFormat::RGB24, ..
        },
    ) = decoder.info()
    else {
        return Err(unsupported_raster("a JPEG in CMYK or of over 8 bits", file));
    };
    let shape = Shape::new(info.height.into(), info.width.into())?;
    budget.require_cells(shape, BYTES_PER_PIXEL)?;
    let bytes = decoder.decode().map_err(damaged("JPEG"))?;
    Ok(Picture::from_bytes(Frame::bare(shape), &bytes, info.pixel_format.pixel_bytes(), false)?)
}
