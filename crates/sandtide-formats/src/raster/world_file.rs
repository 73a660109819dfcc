//! World files: six numbers that place the center of the first cell.

use std::path::Path;

use super::Format;
use crate::error::{InFile, invalid};
use crate::table::{decode, parse_number};
use crate::{Inputs, Result, Transform};

pub(super) fn read(
    raster: &Path,
    format: Format,
    inputs: &mut Inputs,
) -> Result<Option<Transform>> {
    let extensions: &[&str] = match format {
        Format::Tiff => &["tfw", "tifw", "wld"],
        Format::Png => &["pgw", "pngw", "wld"],
        _ => &["wld"],
    };
    let Some(path) = inputs.sidecar(raster, extensions) else { return Ok(None) };
    let numbers: Option<Vec<f64>> = decode(&std::fs::read(&path).in_file(&path)?)
        .split_whitespace()
        .map(parse_number)
        .collect();
    let Some(&[a, d, b, e, x, y]) = numbers.as_deref() else {
        return Err(invalid!("a world file must hold six numbers")).in_file(&path);
    };
    let centered = Transform { origin: [x, y], across: [a, d], down: [b, e] };
    Ok(Some(Transform { origin: centered.apply([-0.5, -0.5]), ..centered }))
}

pub(super) fn text(transform: Transform) -> String {
    let numbers = [transform.across, transform.down, transform.apply([0.5, 0.5])];
    numbers.as_flattened().iter().map(|number| format!("{number}\n")).collect()
}
