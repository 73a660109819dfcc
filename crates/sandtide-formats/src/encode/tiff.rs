//! Tiled, compressed GeoTIFF.

use std::io::{Seek, Write};
use std::sync::OnceLock;

use rayon::prelude::*;
use sandtide::Cell;
use sandtide_geo::{Coord, Frame, GeoKeys, Rows, Statistics, Transform};
use tiff_core::{
    ByteOrder, ColorMap, Compression, PhotometricInterpretation, Predictor, Tag, TagValue,
};
use tiff_writer::compress::{BlockEncodingOptions, compress_block};
use tiff_writer::{ImageBuilder, TiffVariant, TiffWriteSample, TiffWriter, WriteOptions};

use crate::raster::LIMIT_ITEM;
use crate::raster::tiff::{GDAL_METADATA, GDAL_NODATA, MATRIX, PIXEL_SCALE, TIE_POINTS};
use crate::{Error, Result, Storable};

const TILE: usize = 256;
/// Tiles that are compressed side by side before they are written.
const BATCH: usize = 64;
/// Times hardly shrink further at higher levels, which take several times as long.
const DEFLATE_LEVEL: u32 = 1;
/// Classic TIFF ends at 4 GiB, and compression does not always help.
const LARGEST_CLASSIC: usize = 3_700_000_000;

/// What a TIFF is written to.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// A GeoTIFF in which NaN is nodata. The statistics of the finite cells let QGIS stretch the colors well.
/// `limit` is the time at which a spread was stopped.
pub fn tiff<F: Storable>(
    out: &mut dyn Sink,
    frame: &Frame,
    values: &dyn Rows<F>,
    statistics: Statistics,
    limit: Option<f64>,
) -> Result<()> {
    (F::codec().write_tiff)(out, frame, values, statistics, limit)
}

pub(crate) fn write_floats<F: Storable>(
    out: &mut dyn Sink,
    frame: &Frame,
    values: &dyn Rows<F>,
    statistics: Statistics,
    limit: Option<f64>,
) -> Result<()> {
    let mut image = image::<F>(frame).tag(Tag::new(GDAL_NODATA, TagValue::Ascii("nan".into())));
    let mut items = String::from_iter(
        limit.map(|limit| format!(r#"<Item name="{LIMIT_ITEM}">{limit:?}</Item>"#)),
    );
    let Statistics { valid, min, max, mean, deviation, .. } = statistics;
    if valid > 0 {
        let figures = [("MINIMUM", min), ("MAXIMUM", max), ("MEAN", mean), ("STDDEV", deviation)];
        items.extend(figures.map(|(name, value)| {
            format!(r#"<Item name="STATISTICS_{name}" sample="0">{value:?}</Item>"#)
        }));
    }
    if !items.is_empty() {
        let metadata = format!("<GDALMetadata>{items}</GDALMetadata>");
        image = image.tag(Tag::new(GDAL_METADATA, TagValue::Ascii(metadata)));
    }
    // By its bits, so that the file does not depend on which tile came first.
    let is_nodata = |value: F| value.into().to_bits() == F::NODATA.into().to_bits();
    write(out, image, Predictor::FloatingPoint, values, is_nodata)
}

/// A GeoTIFF with a color table. 0 is nodata, and class n has the color at n − 1.
pub fn tiff_classes(
    out: &mut dyn Sink,
    frame: &Frame,
    classes: &dyn Rows<u8>,
    colors: &[[u8; 3]],
) -> Result<()> {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let level = |class: usize| {
            colors.get(class.wrapping_sub(1)).map_or(0, |color| u16::from(color[channel]) * 257)
        };
        (0..256).map(level).collect()
    });
    let palette =
        ColorMap::new(red, green, blue).map_err(|cause| Error::Unwritable(cause.to_string()))?;
    let image =
        image::<u8>(frame).photometric(PhotometricInterpretation::Palette).color_map(palette);
    write(
        out,
        image.tag(Tag::new(GDAL_NODATA, TagValue::Ascii("0".into()))),
        Predictor::None,
        classes,
        |class| class == 0,
    )
}

fn image<T: TiffWriteSample>(frame: &Frame) -> ImageBuilder {
    let image =
        ImageBuilder::new(frame.shape.cols() as u32, frame.shape.rows() as u32).sample_type::<T>();
    let placement = frame.transform.map_or(Vec::new(), |transform| {
        let Transform {
            origin: Coord { x, y },
            across: Coord { x: a, y: d },
            down: Coord { x: b, y: e },
        } = transform;
        if transform.is_upright() && a > 0.0 && e < 0.0 {
            vec![(PIXEL_SCALE, vec![a, -e, 0.0]), (TIE_POINTS, vec![0.0, 0.0, 0.0, x, y, 0.0])]
        } else {
            vec![(
                MATRIX,
                [[a, b, 0.0, x], [d, e, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat(),
            )]
        }
    });
    let placement =
        placement.into_iter().map(|(tag, numbers)| Tag::new(tag, TagValue::Double(numbers)));
    placement.chain(frame.crs.iter().flat_map(GeoKeys::tags)).fold(image, ImageBuilder::tag)
}

fn write<T: TiffWriteSample + Copy + Default + Sync>(
    out: &mut dyn Sink,
    image: ImageBuilder,
    predictor: Predictor,
    values: &dyn Rows<T>,
    is_nodata: impl Fn(T) -> bool + Sync,
) -> Result<()> {
    let failed = |cause: tiff_writer::Error| Error::Unwritable(cause.to_string());
    let (rows, cols) = (values.shape().rows(), values.shape().cols());
    let [width, height] = [cols, rows].map(|side| side.next_multiple_of(16).min(TILE));
    let across = cols.div_ceil(width);
    let count = cols.div_ceil(width) * rows.div_ceil(height);
    let variant = if count * width * height * size_of::<T>() > LARGEST_CLASSIC {
        TiffVariant::BigTiff
    } else {
        TiffVariant::Classic
    };
    let mut writer =
        TiffWriter::new(out, WriteOptions { byte_order: ByteOrder::LittleEndian, variant })
            .map_err(failed)?;
    let image = image
        .tiles(width as u32, height as u32)
        .compression(Compression::Deflate)
        .predictor(predictor);
    let handle = writer.add_image(image).map_err(failed)?;

    // Most of a large study is nodata.
    let empty_tile = OnceLock::<Vec<u8>>::new();
    let compress = |tile: usize| {
        let (top, left) = (tile / across * height, tile % across * width);
        let mut samples = vec![T::default(); width * height];
        for (row, line) in (top..rows).zip(samples.chunks_mut(width)) {
            values.read(Cell::new(row, left), &mut line[..width.min(cols - left)]);
        }
        let options = BlockEncodingOptions {
            byte_order: ByteOrder::LittleEndian,
            compression: Compression::Deflate,
            predictor,
            samples_per_pixel: 1,
            row_width_pixels: width,
            jpeg_options: None,
            jpeg_sampling: None,
            deflate_level: Some(DEFLATE_LEVEL),
        };
        let is_empty = samples.iter().all(|&sample| is_nodata(sample));
        if let Some(bytes) = empty_tile.get().filter(|_| is_empty) {
            return Ok(bytes.clone());
        }
        let bytes = compress_block(&samples, options, tile)?;
        Ok(if is_empty { empty_tile.get_or_init(|| bytes).clone() } else { bytes })
    };
    for first in (0..count).step_by(BATCH) {
        let batch: Vec<_> =
            (first..count.min(first + BATCH)).into_par_iter().map(compress).collect();
        for (tile, bytes) in (first..).zip(batch) {
            writer.write_block_raw(&handle, tile, &bytes.map_err(failed)?).map_err(failed)?;
        }
    }
    writer.finish().map(drop).map_err(failed)
}
