//! Tiled, compressed GeoTIFF.

use std::io::{Seek, Write};

use rayon::prelude::*;
use sandtide::Grid;
use tiff_core::{
    ByteOrder, ColorMap, Compression, PhotometricInterpretation, Predictor, Tag, TagValue,
};
use tiff_writer::compress::{BlockEncodingOptions, compress_block};
use tiff_writer::{ImageBuilder, TiffVariant, TiffWriteSample, TiffWriter, WriteOptions};

use super::tiff_read::{GDAL_METADATA, GDAL_NODATA, MATRIX, PIXEL_SCALE, TIE_POINTS};
use super::{Sample, Statistics};
use crate::crs::GeoKeys;
use crate::error::invalid;
use crate::{Frame, Result, Transform};

const TILE: usize = 256;
/// Tiles that are compressed side by side before they are written.
const BATCH: usize = 64;
/// Times hardly shrink further at higher levels, which take several times as long.
const DEFLATE_LEVEL: u32 = 1;
/// Classic TIFF ends at 4 GiB, and compression does not always help.
const LARGEST_CLASSIC: usize = 3_700_000_000;

/// NaN is nodata. The statistics of the finite cells let QGIS stretch the colors well.
pub(super) fn write_values<F: Sample>(
    file: &mut (impl Write + Seek),
    frame: &Frame,
    values: &Grid<F>,
) -> Result<()> {
    let mut image = image::<F>(frame).tag(Tag::new(GDAL_NODATA, TagValue::Ascii("nan".into())));
    let Statistics { valid, min, max, mean, deviation, .. } = Statistics::of(values.values());
    if valid > 0 {
        let figures = [("MINIMUM", min), ("MAXIMUM", max), ("MEAN", mean), ("STDDEV", deviation)];
        let items = figures.map(|(name, value)| {
            format!(r#"<Item name="STATISTICS_{name}" sample="0">{value:?}</Item>"#)
        });
        image = image.tag(Tag::new(
            GDAL_METADATA,
            TagValue::Ascii(format!("<GDALMetadata>{}</GDALMetadata>", items.concat())),
        ));
    }
    write(file, image, Predictor::FloatingPoint, values)
}

/// 0 is nodata, and class n has the color at n − 1.
pub(super) fn write_classes(
    file: &mut (impl Write + Seek),
    frame: &Frame,
    classes: &Grid<u8>,
    colors: &[[u8; 3]],
) -> Result<()> {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let level = |class: usize| {
            colors.get(class.wrapping_sub(1)).map_or(0, |color| u16::from(color[channel]) * 257)
        };
        (0..256).map(level).collect()
    });
    let palette = ColorMap::new(red, green, blue).map_err(|cause| invalid!("{cause}"))?;
    let image =
        image::<u8>(frame).photometric(PhotometricInterpretation::Palette).color_map(palette);
    write(
        file,
        image.tag(Tag::new(GDAL_NODATA, TagValue::Ascii("0".into()))),
        Predictor::None,
        classes,
    )
}

fn image<T: TiffWriteSample>(frame: &Frame) -> ImageBuilder {
    let image =
        ImageBuilder::new(frame.shape.cols() as u32, frame.shape.rows() as u32).sample_type::<T>();
    let placement = frame.transform.map_or(Vec::new(), |transform| {
        let Transform { origin: [x, y], across: [a, d], down: [b, e] } = transform;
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
    file: &mut (impl Write + Seek),
    image: ImageBuilder,
    predictor: Predictor,
    values: &Grid<T>,
) -> Result<()> {
    let failed = |cause: tiff_writer::Error| invalid!("cannot write it: {cause}");
    let (rows, cols) = (values.shape().rows(), values.shape().cols());
    let [width, height] = [cols, rows].map(|side| side.next_multiple_of(16).min(TILE));
    let (across, count) = (cols.div_ceil(width), cols.div_ceil(width) * rows.div_ceil(height));
    let variant = if count * width * height * size_of::<T>() > LARGEST_CLASSIC {
        TiffVariant::BigTiff
    } else {
        TiffVariant::Classic
    };
    let mut writer =
        TiffWriter::new(file, WriteOptions { byte_order: ByteOrder::LittleEndian, variant })
            .map_err(failed)?;
    let image = image
        .tiles(width as u32, height as u32)
        .compression(Compression::Deflate)
        .predictor(predictor);
    let handle = writer.add_image(image).map_err(failed)?;

    let compress = |tile: usize| {
        let (top, left) = (tile / across * height, tile % across * width);
        let mut samples = vec![T::default(); width * height];
        for (row, line) in (top..rows).zip(samples.chunks_mut(width)) {
            let cells = &values.view().row(row)[left..cols.min(left + width)];
            line[..cells.len()].copy_from_slice(cells);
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
        compress_block(&samples, options, tile)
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
