//! Decoding the samples of a TIFF.

use std::io::ErrorKind;

use rayon::prelude::*;
use sandtide::{Grid, Shape};
use sandtide_geo::{Budget, Sample};
use tiff_reader::{Ifd, TiffError, TiffFile};

use super::Image;
use crate::advice::unsupported_raster;
use crate::error::damaged;
use crate::raster::nodata::Nodata;
use crate::store::File;
use crate::{Error, RasterError, Result};

const JPEG_CODECS: [u16; 2] = [6, 7];
const YCBCR: u16 = 6;
/// Cells in one thread's share of the decoding.
const CHUNK: usize = 1 << 19;

/// One band of one image in the file.
pub(super) struct Band<'a> {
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
    /// Checks that the file holds what its header claims, and that it can be decoded into a grid of `F`.
    pub fn new<F>(image: &'a Image, ifd: &'a Ifd, index: usize, budget: Budget) -> Result<Self> {
        let file = &image.tiff;
        let path = &image.file;
        if is_lossy(ifd) {
            return Err(unsupported_raster("a TIFF with JPEG compression or YCbCr colors", path));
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
        let block = block.map(|side| side.max(1) as usize);
        let lengths = lengths.unwrap_or_default();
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
            return Err(unsupported_raster(
                "a TIFF of complex numbers, or of floats with under 32 bits,",
                path,
            ));
        }
        let interleaved =
            if layout.planar_configuration == 2 { 1 } else { ifd.samples_per_pixel().into() };
        band.require_room::<F>(own.iter().copied().max().unwrap_or(0), interleaved, budget)?;
        band.file
            .read_band_window_bytes_from_ifd(ifd, index, 0, 0, 1, 1)
            .map_err(|error| explain(error, path))?;
        Ok(band)
    }

    /// The rows that one thread decodes at a time.
    fn rows_at_once(&self) -> usize {
        (CHUNK / self.ifd.width().max(1) as usize).max(1).next_multiple_of(self.block[1])
    }

    /// Each thread holds its rows, and one block of every interleaved band: packed, and twice unpacked.
    /// In a file of one strip, each of those is the whole image.
    fn require_room<F>(&self, packed: u64, interleaved: usize, budget: Budget) -> Result<()> {
        let shape = Shape::new(self.ifd.height() as usize, self.ifd.width() as usize)?;
        let threads = rayon::current_num_threads().min(shape.rows().div_ceil(self.rows_at_once()));
        let block = self.block[0] as f64 * self.block[1] as f64 * interleaved as f64;
        let samples = (self.rows_at_once().min(shape.rows()) * shape.cols()) as f64 + 2.0 * block;
        let buffers = threads as f64 * (samples * self.kind.1 as f64 + packed as f64);
        let needed = shape.cell_count() as f64 * size_of::<F>() as f64 + buffers;
        Ok(budget.require(needed, || {
            format!("{shape} cells in blocks of {} x {}", self.block[1], self.block[0])
        })?)
    }

    pub fn nodata(&self, value: f64) -> Nodata {
        match self.kind {
            (3, 4) => Nodata::single(value),
            (3, _) => Nodata::Double(value),
            _ => Nodata::Integer(value),
        }
    }

    pub fn is_single(&self) -> bool {
        self.kind == (3, 4)
    }

    /// Calls `combine` with each cell's slot and this band's value there.
    pub fn visit<F: Sample>(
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
        let rows = self.rows_at_once();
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
                let bytes = bytes.map_err(|error| explain(error, self.path))?;
                let mut raw = Vec::new();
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

/// Programs differ on the exact values of such an image.
pub(super) fn is_lossy(ifd: &Ifd) -> bool {
    JPEG_CODECS.contains(&ifd.compression()) || ifd.photometric_interpretation() == Some(YCBCR)
}

pub(super) fn explain(error: TiffError, path: &File) -> Error {
    match error {
        TiffError::DecodeOutputTooLarge { requested: bytes, .. }
        | TiffError::DecodeOutputAllocationFailed { requested: bytes, .. } => {
            return sandtide::Error::OutOfMemory { bytes }.into();
        }
        TiffError::Io(cause, _) if cause.kind() == ErrorKind::OutOfMemory => return cause.into(),
        _ => {}
    }
    match error.to_string().strip_prefix("unsupported ") {
        Some(feature) => unsupported_raster(&format!("this TIFF's {feature}"), path),
        None => damaged("TIFF")(error),
    }
}
