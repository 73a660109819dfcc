//! GeoTIFF and plain TIFF, read as GDAL reads them.

mod band;

use std::sync::Arc;

use sandtide::{Grid, Shape};
use sandtide_geo::{
    Budget, Coord, Frame, GeoKeys, Metadata, Picture, Pixel, Raster, Sample, Size, Transform,
    excerpt, parse_number,
};
use tiff_reader::source::TiffSource;
use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

use self::band::Band;
use super::declared::{Declared, DeclaredBand};
use super::nodata::Nodata;
use super::picture::BYTES_PER_PIXEL;
use super::{blank, narrow};
use crate::advice;
use crate::error::damaged;
use crate::store::File;
use crate::{Decoder, Note, RasterError, Result};

const SUBFILE_TYPE: u16 = 254;
const EXTRA_SAMPLES: u16 = 338;
pub(crate) const PIXEL_SCALE: u16 = 33550;
pub(crate) const TIE_POINTS: u16 = 33922;
pub(crate) const MATRIX: u16 = 34264;
pub(crate) const GDAL_METADATA: u16 = 42112;
pub(crate) const GDAL_NODATA: u16 = 42113;

const FULL_SIZE_MASK: u32 = 4;
const PALETTE: u16 = 3;

/// The first image in a file. The others are its overviews and masks.
pub(super) struct Image {
    file: File,
    tiff: TiffFile,
}

impl Image {
    pub fn open(file: &File, budget: Budget) -> Result<Self> {
        // Each block is decoded once, and the size limit is this crate's to enforce.
        let options = OpenOptions {
            block_cache_bytes: 0,
            block_cache_slots: 0,
            decode_output_bytes: budget.bytes.min(1e15) as usize,
            ..OpenOptions::default()
        };
        let tiff = TiffFile::from_source_with_options(Arc::new(file.clone()), options)
            .map_err(damaged("TIFF"))?;
        tiff.ifd(0).map_err(damaged("TIFF"))?;
        Ok(Self { file: file.clone(), tiff })
    }

    fn ifd(&self) -> &Ifd {
        &self.tiff.ifds()[0]
    }

    pub fn band_count(&self) -> usize {
        self.ifd().samples_per_pixel().max(1).into()
    }

    pub fn declared(&self) -> Result<Declared> {
        let mut declared = Declared::in_tiff(text(self.ifd(), GDAL_METADATA).unwrap_or_default())?;
        if let Some([scale, offset]) = self.scale_in_placement() {
            declared.scale_unless_scaled(scale, offset);
        }
        Ok(declared)
    }

    /// With a vertical system, the one band is the third axis, which is scaled and tied as the others are.
    fn scale_in_placement(&self) -> Option<[f64; 2]> {
        let ifd = self.ifd();
        let numbers = |tag| ifd.tag(tag)?.value.as_f64_vec();
        let scale = *numbers(PIXEL_SCALE)?.get(2)?;
        let &[_, _, stored, _, _, height] = numbers(TIE_POINTS)?.first_chunk()?;
        let offset = height - stored * scale;
        let has_heights =
            GeoKeys::read(|tag| ifd.tag(tag).map(|tag| &tag.value)).crs()?.height_unit().is_some();
        let is_scaled = scale.is_normal() && offset.is_finite() && [scale, offset] != [1.0, 0.0];
        (has_heights && is_scaled && self.band_count() == 1).then_some([scale, offset])
    }

    pub fn read<F: Sample>(
        &self,
        decoder: &mut Decoder,
        index: usize,
        declared: &DeclaredBand,
    ) -> Result<Raster<F>> {
        let ifd = self.ifd();
        let budget = decoder.options.budget;
        let band = Band::new::<F>(self, ifd, index, budget)?;
        let shape = Shape::new(ifd.height() as usize, ifd.width() as usize)?;
        let own = text(ifd, GDAL_NODATA).filter(|_| declared.nodata.is_none()).map(|text| {
            parse_number(text)
                .ok_or_else(|| RasterError::BadNumber { what: "nodata value", text: excerpt(text) })
        });
        let nodata = declared.nodata.or(own.transpose()?).map(|value| band.nodata(value));
        let mut values = blank(shape, budget)?;
        band.visit(&mut values, nodata.map_or(0.0, Nodata::value), |slot, stored| {
            if !nodata.is_some_and(|nodata| nodata.masks(stored)) {
                *slot = narrow(declared.unpack(stored))?;
            }
            Ok(())
        })?;
        self.mask(decoder, &mut values, nodata.is_none() && index + 1 < self.band_count())?;
        let metadata = Metadata { is_single: band.is_single(), ..Metadata::default() };
        Ok(Raster { frame: frame(ifd, shape, &self.file, decoder.notes), values, metadata })
    }

    /// `None` unless its colors are other than its samples: from a palette, or JPEG's.
    pub fn picture(&self, decoder: &mut Decoder) -> Result<Option<Picture>> {
        let ifd = self.ifd();
        let explain = |error| band::explain(error, &self.file);
        if ifd.photometric_interpretation() != Some(PALETTE) && !band::is_lossy(ifd) {
            return Ok(None);
        }
        let layout = ifd.decoded_raster_layout().map_err(explain)?;
        if layout.bytes_per_sample != 1 {
            return Ok(None);
        }
        let shape = Shape::new(layout.height, layout.width)?;
        decoder
            .options
            .budget
            .require_cells(shape, BYTES_PER_PIXEL.max(4 * layout.samples_per_pixel))?;
        let bytes = self.tiff.read_decoded_image_bytes(0).map_err(explain)?;
        let frame = frame(ifd, shape, &self.file, decoder.notes);
        Ok(Some(Picture::from_bytes(frame, &bytes, layout.samples_per_pixel, self.has_alpha())?))
    }

    fn has_alpha(&self) -> bool {
        let extra = self.ifd().tag(EXTRA_SAMPLES).and_then(|tag| tag.value.as_u16());
        matches!((self.band_count(), extra), (2 | 4, Some(1 | 2)))
    }

    /// Applies the mask inside the file, or else the one beside it, or else its alpha band.
    fn mask<F: Sample>(
        &self,
        decoder: &mut Decoder,
        values: &mut Grid<F>,
        heeds_alpha: bool,
    ) -> Result<()> {
        let ifd = self.ifd();
        let bands = self.band_count();
        let budget = decoder.options.budget;
        let mut apply = |image: &Self, ifd: &Ifd, index: usize| {
            Band::new::<F>(image, ifd, index, budget)?.visit(values, 0.0, |slot, shown| {
                *slot = if shown == 0.0 { F::NODATA } else { *slot };
                Ok(())
            })
        };
        let is_mask = |other: &&Ifd| {
            other.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
        };
        if let Some(mask) = self.tiff.ifds().iter().find(is_mask) {
            return apply(self, mask, 0);
        }
        let beside = decoder.companion(&self.file, &["msk"], |_, file| {
            let masks = Self::open(file, budget)?;
            apply(&masks, masks.ifd(), 0)
        })?;
        if beside.is_none() && heeds_alpha && self.has_alpha() {
            apply(self, ifd, bands - 1)?;
        }
        Ok(())
    }
}

impl TiffSource for File {
    fn len(&self) -> u64 {
        self.size()
    }

    fn read_exact_at(&self, offset: u64, length: usize) -> std::result::Result<Vec<u8>, TiffError> {
        self.range(offset, length).map_err(|cause| TiffError::Io(cause, self.name()))
    }
}

fn text(ifd: &Ifd, tag: u16) -> Option<&str> {
    Some(ifd.tag(tag)?.value.as_str()?.trim_matches(['\0', ' '])).filter(|text| !text.is_empty())
}

fn frame(ifd: &Ifd, shape: Shape, file: &File, notes: &mut Vec<Note>) -> Frame {
    let numbers = |tag| ifd.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default();
    let keys = GeoKeys::read(|tag| ifd.tag(tag).map(|tag| &tag.value));
    let transform =
        match (&numbers(PIXEL_SCALE)[..], &numbers(TIE_POINTS)[..], &numbers(MATRIX)[..]) {
            (&[width, height, ..], &[col, row, _, x, y, ..], _) => {
                // Like GDAL, this takes a negative height for a mistake in the sign.
                Some(Transform::north_up(
                    Coord { x: x - col * width, y: y + row * height.abs() },
                    Size { width, height: height.abs() },
                ))
            }
            (_, _, &[a, b, _, x, d, e, _, y, ..]) => Some(Transform {
                origin: (x, y).into(),
                across: (a, d).into(),
                down: (b, e).into(),
            }),
            (_, [_, ..], _) => {
                notes.push(Note::ControlPoints {
                    file: file.name(),
                    command: advice::warp("", &file.gdal_name()),
                });
                None
            }
            _ => None,
        };
    let shift = if keys.pixel_is_point() { -0.5 } else { 0.0 };
    let transform =
        transform.map(|transform| transform.starting_at(Pixel { col: shift, row: shift }));
    Frame { transform, crs: keys.crs(), ..Frame::bare(shape) }
}
