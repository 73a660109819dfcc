//! PNG. As a raster it is gray: a pixel's value is the cell's, and a fully transparent one is nodata.

use std::io::{BufRead, Seek};

use png::{ColorType, Decoder, Limits, Reader, Transformations};
use sandtide::{Cell, Grid, Shape};
use sandtide_geo::{Budget, Frame, Picture, Raster, Sample};

use super::picture::BYTES_PER_PIXEL;
use crate::advice::unsupported_raster;
use crate::error::damaged;
use crate::store::File;
use crate::{RasterError, Result};

/// Deflate never packs more bytes than this into one.
const BEST_RATIO: u64 = 1032;

pub(super) fn picture(file: &File, budget: Budget) -> Result<Picture> {
    let (mut reader, shape) = open(file, Transformations::normalize_to_color8())?;
    budget.require_cells(shape, BYTES_PER_PIXEL)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let channels = reader.next_frame(&mut bytes).map_err(damaged("PNG"))?.color_type.samples();
    Ok(Picture::from_bytes(Frame::bare(shape), &bytes, channels, channels % 2 == 0)?)
}

fn open(file: &File, wanted: Transformations) -> Result<(Reader<impl BufRead + Seek>, Shape)> {
    let mut decoder = Decoder::new_with_limits(file.reader(), Limits { bytes: 1 << 30 });
    decoder.set_transformations(wanted);
    let reader = decoder.read_info().map_err(damaged("PNG"))?;
    let info = reader.info();
    let shape = Shape::new(info.height as usize, info.width as usize)?;
    if (shape.cell_count() * info.bits_per_pixel() / 8) as u64 > file.size() * BEST_RATIO {
        return Err(
            RasterError::CutShort { rows: info.height.into(), cols: info.width.into() }.into()
        );
    }
    Ok((reader, shape))
}

pub(super) fn read<F: Sample>(file: &File, budget: Budget) -> Result<Raster<F>> {
    let (mut reader, shape) = open(file, Transformations::EXPAND)?;
    let info = reader.info();
    // Expanding stretches gray of under 8 bits to 255.
    let is_stretched = info.color_type == ColorType::Grayscale && (info.bit_depth as u8) < 8;
    let stretch = if is_stretched { 255 / ((1 << info.bit_depth as u8) - 1) } else { 1 };

    let size = reader.output_buffer_size().unwrap_or(0);
    budget.require_cells(shape, size_of::<F>() + size.div_ceil(shape.cell_count()))?;
    let mut bytes = vec![0; size];
    let image = reader.next_frame(&mut bytes).map_err(damaged("PNG"))?;
    let width = image.bit_depth as usize / 8;
    let channels = image.color_type.samples();
    let sample = |cell: Cell, channel: usize| {
        let bytes = &bytes[(shape.index_of(cell) * channels + channel) * width..][..width];
        bytes.iter().fold(0u32, |value, &byte| value << 8 | u32::from(byte))
    };
    // Editors often save gray pictures with three equal channels.
    if channels > 2
        && shape
            .cells()
            .any(|cell| sample(cell, 0) != sample(cell, 1) || sample(cell, 0) != sample(cell, 2))
    {
        return Err(unsupported_raster("a PNG in color", file));
    }
    let value = |cell| match channels % 2 == 0 && sample(cell, channels - 1) == 0 {
        true => F::NODATA,
        false => F::narrow((sample(cell, 0) / stretch).into()),
    };
    Ok(Raster::bare(Grid::from_fn(shape, value)?))
}
