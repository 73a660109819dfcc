//! World files: six numbers that place the center of the first cell.

use sandtide_geo::{Pixel, Transform, parse_number};

use crate::format::Format;
use crate::store::File;
use crate::{Decoder, RasterError, Result};

pub(super) fn read(
    decoder: &mut Decoder,
    raster: &File,
    format: Format,
) -> Result<Option<Transform>> {
    let extensions: &[&str] = match format {
        Format::Tiff => &["tfw", "tifw", "wld"],
        Format::Png => &["pgw", "pngw", "wld"],
        Format::Jpeg => &["jgw", "jpgw", "jpegw", "wld"],
        Format::Npy => &["wld"],
        _ => &[],
    };
    decoder.companion(raster, extensions, |decoder, file| {
        decoder.with_text(file, |_, text| parse(text))
    })
}

fn parse(text: &str) -> Result<Transform> {
    let numbers: Option<Vec<f64>> = text.split_whitespace().take(7).map(parse_number).collect();
    let Some(&[a, d, b, e, x, y]) = numbers.as_deref() else {
        return Err(RasterError::WorldFile.into());
    };
    let centered = Transform { origin: (x, y).into(), across: (a, d).into(), down: (b, e).into() };
    Ok(centered.starting_at(Pixel { col: -0.5, row: -0.5 }))
}
