//! GeoTIFF and plain TIFF, read as GDAL reads them.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::{Grid, Shape};
use sandtide_geo::{
    Budget, Coord, Frame, GeoKeys, Metadata, Pixel, Raster, Sample, Size, Transform, excerpt,
};
use tiff_reader::source::TiffSource;
use tiff_reader::{Ifd, OpenOptions, TiffError, TiffFile};

use super::{blank, narrow};
use crate::error::damaged;
use crate::format::unsupported;
use crate::store::File;
use crate::{Decoder, Error, Note, RasterError, Result};

pub(crate) const LIMIT_ITEM: &str = "SANDTIDE_LIMIT";
const SUBFILE_TYPE: u16 = 254;
const EXTRA_SAMPLES: u16 = 338;
pub(crate) const PIXEL_SCALE: u16 = 33550;
pub(crate) const TIE_POINTS: u16 = 33922;
pub(crate) const MATRIX: u16 = 34264;
pub(crate) const GDAL_METADATA: u16 = 42112;
pub(crate) const GDAL_NODATA: u16 = 42113;

const FULL_SIZE_MASK: u32 = 4;
const JPEG_CODECS: [u16; 2] = [6, 7];
/// Cells in one thread's share of the decoding.
const CHUNK: usize = 1 << 19;

pub(super) fn read<F: Sample>(decoder: &mut Decoder, path: &File) -> Result<Raster<F>> {
    let budget = decoder.options.budget;
    let file = open(path, budget)?;
    let ifd = file.ifd(0).map_err(damaged("TIFF"))?;
    let bands = usize::from(ifd.samples_per_pixel());
    let band = Band::new(&file, ifd, decoder.band_among(bands, path)?, path)?;
    let shape = Shape::new(ifd.height() as usize, ifd.width() as usize)?;

    let nodata = text(ifd, GDAL_NODATA).map(|text| {
        text.parse::<f64>()
            .map_err(|_| RasterError::BadNumber { what: "nodata value", text: excerpt(text) })
    });
    let nodata =
        nodata.transpose()?.map(|nodata| if band.is_single() { as_single(nodata) } else { nodata });
    let [scale, offset] = scale_and_offset(ifd, band.index)?;
    let is_scaled = [scale, offset] != [1.0, 0.0];
    let mut values = blank(shape, budget)?;
    band.visit(&mut values, nodata.unwrap_or(0.0), |slot, raw| {
        if Some(raw) != nodata {
            *slot = narrow(if is_scaled { raw * scale + offset } else { raw })?;
        }
        Ok(())
    })?;

    let blank = |slot: &mut F, shown: f64| {
        *slot = if shown == 0.0 { F::NODATA } else { *slot };
        Ok(())
    };
    let is_mask = |other: &&Ifd| {
        other.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(FULL_SIZE_MASK)
    };
    let has_alpha = matches!(
        (bands, ifd.tag(EXTRA_SAMPLES).and_then(|tag| tag.value.as_u16())),
        (2 | 4, Some(1 | 2))
    );
    if let Some(mask) = file.ifds().iter().find(is_mask) {
        Band::new(&file, mask, 0, path)?.visit(&mut values, 0.0, blank)?;
    } else {
        let beside = decoder.companion(path, &["msk"], |_, beside| {
            let masks = open(beside, budget)?;
            let mask = masks.ifd(0).map_err(damaged("TIFF"))?;
            Band::new(&masks, mask, 0, beside)?.visit(&mut values, 0.0, blank)
        })?;
        if beside.is_none() && has_alpha && nodata.is_none() && band.index + 1 < bands {
            Band::new(&file, ifd, bands - 1, path)?.visit(&mut values, 0.0, blank)?;
        }
    }
    let metadata = Metadata { is_single: band.is_single(), ..Metadata::default() };
    Ok(Raster { frame: frame(ifd, shape, path, decoder.notes), values, metadata })
}

impl TiffSource for File {
    fn len(&self) -> u64 {
        self.size()
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> std::result::Result<Vec<u8>, TiffError> {
        let (length, data_len) = (len as u64, self.size());
        if offset.saturating_add(length) > data_len {
            return Err(TiffError::OffsetOutOfBounds { offset, length, data_len });
        }
        let mut bytes = vec![0; len];
        self.source
            .read_at(offset, &mut bytes)
            .map_err(|cause| TiffError::Io(cause, self.name()))?;
        Ok(bytes)
    }
}

fn open(file: &File, budget: Budget) -> Result<TiffFile> {
    // Each block is decoded once, and the size limit is this crate's to enforce.
    let options = OpenOptions {
        block_cache_bytes: 0,
        block_cache_slots: 0,
        decode_output_bytes: budget.bytes.min(1e15) as usize / 3,
        ..OpenOptions::default()
    };
    TiffFile::from_source_with_options(Arc::new(file.clone()), options).map_err(damaged("TIFF"))
}

fn text(ifd: &Ifd, tag: u16) -> Option<&str> {
    Some(ifd.tag(tag)?.value.as_str()?.trim_matches(['\0', ' '])).filter(|text| !text.is_empty())
}

/// Nodata in the band's own type. Programs often round the largest float to a few digits.
fn as_single(nodata: f64) -> f64 {
    let largest = f64::from(f32::MAX).copysign(nodata);
    if (nodata / largest - 1.0).abs() < 1e-6 { largest } else { f64::from(nodata as f32) }
}

fn scale_and_offset(ifd: &Ifd, band: usize) -> Result<[f64; 2]> {
    let Some(xml) = text(ifd, GDAL_METADATA).filter(|xml| xml.contains("role=")) else {
        return Ok([1.0, 0.0]);
    };
    let metadata = roxmltree::Document::parse(xml).map_err(damaged("TIFF's metadata"))?;
    let find = |role: &'static str, otherwise: f64| {
        let is_wanted = |item: &roxmltree::Node<'_, '_>| {
            item.attribute("role") == Some(role)
                && item.attribute("sample") == Some(&band.to_string())
        };
        let text = metadata.descendants().find(is_wanted).and_then(|item| item.text());
        text.map_or(Ok(otherwise), |text| {
            text.trim()
                .parse()
                .map_err(|_| RasterError::BadNumber { what: role, text: excerpt(text) })
        })
    };
    Ok([find("scale", 1.0)?, find("offset", 0.0)?])
}

fn frame(ifd: &Ifd, shape: Shape, path: &File, notes: &mut Vec<Note>) -> Frame {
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
                    file: path.name(),
                    command: format!("gdalwarp {} warped.tif", path.name()),
                });
                None
            }
            _ => None,
        };
    let shift = if keys.pixel_is_point() { -0.5 } else { 0.0 };
    let transform =
        transform.map(|transform| transform.starting_at(Pixel { col: shift, row: shift }));
    Frame { transform, crs: transform.and_then(|_| keys.crs()), ..Frame::bare(shape) }
}

/// One band of one image in the file.
struct Band<'a> {
    file: &'a TiffFile,
    ifd: &'a Ifd,
    index: usize,
    path: &'a File,
    /// The sample format, and the bytes of a decoded sample.
    kind: (u16, usize),
    /// The width and height of a tile or strip.
    block: [usize; 2],
    /// For each block of this band, whether the file leaves it out.
    sparse: Vec<bool>,
}

impl<'a> Band<'a> {
    /// Checks that the file holds what its header claims.
    fn new(file: &'a TiffFile, ifd: &'a Ifd, index: usize, path: &'a File) -> Result<Self> {
        if JPEG_CODECS.contains(&ifd.compression()) || ifd.photometric_interpretation() == Some(6) {
            return Err(unsupported("a TIFF with JPEG compression or YCbCr colors", path));
        }
        let layout = ifd.raster_layout().map_err(|error| explain(error, path))?;
        let (block, offsets, lengths) = match ifd.tile_width().zip(ifd.tile_height()) {
            Some(tile) => (<[u32; 2]>::from(tile), ifd.tile_offsets(), ifd.tile_byte_counts()),
            None => (
                [ifd.width(), ifd.rows_per_strip().min(ifd.height())],
                ifd.strip_offsets(),
                ifd.strip_byte_counts(),
            ),
        };
        let (block, lengths) =
            (block.map(|side| side.max(1) as usize), lengths.unwrap_or_default());
        let count = layout.width.div_ceil(block[0]) * layout.height.div_ceil(block[1]);
        let first = if layout.planar_configuration == 2 { index.saturating_mul(count) } else { 0 };
        let size = path.size();
        let is_inside = |(offset, length): (&u64, &u64)| offset.saturating_add(*length) <= size;
        let own = lengths.get(first..first.saturating_add(count));
        let Some(own) =
            own.filter(|_| offsets.unwrap_or_default().iter().zip(&lengths).all(is_inside))
        else {
            return Err(RasterError::CutShort {
                rows: layout.height as u64,
                cols: layout.width as u64,
            }
            .into());
        };
        let sparse = own.iter().map(|&length| length == 0).collect();
        let band = Self {
            file,
            ifd,
            index,
            path,
            kind: (layout.sample_format, layout.bytes_per_sample),
            block,
            sparse,
        };
        if !matches!(band.kind, (1 | 2, 1 | 2 | 4 | 8) | (3, 4 | 8)) {
            return Err(unsupported(
                "a TIFF of complex numbers, or of floats with under 32 bits,",
                path,
            ));
        }
        band.file
            .read_band_window_bytes_from_ifd(ifd, index, 0, 0, 1, 1)
            .map_err(|error| explain(error, path))?;
        Ok(band)
    }

    fn is_single(&self) -> bool {
        self.kind == (3, 4)
    }

    /// Calls `combine` with each cell's slot and this band's value there.
    fn visit<F: Sample>(
        &self,
        values: &mut Grid<F>,
        if_sparse: f64,
        combine: impl Fn(&mut F, f64) -> Result<()> + Sync,
    ) -> Result<()> {
        let cols = values.shape().cols();
        if [self.ifd.height() as usize, self.ifd.width() as usize] != [values.shape().rows(), cols]
        {
            return Err(RasterError::MaskSize.into());
        }
        let rows = (CHUNK / cols).max(1).next_multiple_of(self.block[1]);
        values.values_mut().par_chunks_mut(rows * cols).enumerate().try_for_each(
            |(chunk, slots)| {
                let bytes = self.file.read_band_window_bytes_from_ifd(
                    self.ifd,
                    self.index,
                    chunk * rows,
                    0,
                    slots.len() / cols,
                    cols,
                );
                let (bytes, mut raw) =
                    (bytes.map_err(|error| explain(error, self.path))?, Vec::new());
                let lines = slots.chunks_mut(cols).zip(bytes.chunks(cols * self.kind.1));
                for (row, (slots, bytes)) in (chunk * rows..).zip(lines) {
                    self.widen(bytes, &mut raw);
                    let sparse = &self.sparse[row / self.block[1] * cols.div_ceil(self.block[0])..];
                    raw.chunks_mut(self.block[0])
                        .zip(sparse)
                        .filter(|(_, sparse)| **sparse)
                        .for_each(|(block, _)| block.fill(if_sparse));
                    slots.iter_mut().zip(&raw).try_for_each(|(slot, &raw)| combine(slot, raw))?;
                }
                Ok(())
            },
        )
    }

    fn widen(&self, bytes: &[u8], values: &mut Vec<f64>) {
        macro_rules! by_kind {
            ($($kind:pat => $type:ty),*) => {
                match self.kind {
                    $($kind => values.extend(bytes.as_chunks().0.iter().map(|&bytes| <$type>::from_ne_bytes(bytes) as f64)),)*
                }
            };
        }
        values.clear();
        by_kind!((1, 1) => u8, (1, 2) => u16, (1, 4) => u32, (1, _) => u64, (2, 1) => i8, (2, 2) => i16, (2, 4) => i32, (2, _) => i64, (_, 4) => f32, _ => f64);
    }
}

fn explain(error: TiffError, path: &File) -> Error {
    match error.to_string().strip_prefix("unsupported ") {
        Some(feature) => unsupported(&format!("this TIFF's {feature}"), path),
        None => damaged("TIFF")(error),
    }
}
