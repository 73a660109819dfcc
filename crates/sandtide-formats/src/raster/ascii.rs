//! ESRI ASCII grids.

use std::collections::HashMap;

use sandtide::Shape;
use sandtide_geo::{Budget, Coord, Frame, Raster, Sample, Size, Transform, excerpt, parse_number};

use super::nodata::Nodata;
use super::{blank, narrow};
use crate::{Error, RasterError, Result};

pub(crate) const KEYS: [&str; 11] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];

pub(super) fn read<F: Sample>(text: &str, budget: Budget) -> Result<Raster<F>> {
    let number = |word: &str| {
        parse_number(word).ok_or_else(|| {
            let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
            let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
            RasterError::BadWord { line, word: excerpt(word) }
        })
    };
    let mut words = text.trim_end_matches('\u{1A}').split_whitespace().peekable();
    let mut header = HashMap::new();
    while let Some(key) =
        words.peek().and_then(|word| KEYS.iter().find(|key| word.eq_ignore_ascii_case(key)))
    {
        let value = words.nth(1).ok_or(RasterError::EndsInHeader)?;
        if header.insert(*key, number(value)?).is_some() {
            return Err(RasterError::RepeatedKey(key).into());
        }
    }
    let get = |keys: &[&'static str]| {
        keys.iter().find_map(|key| header.get(key).copied()).ok_or(RasterError::MissingKey(keys[0]))
    };
    let [rows, cols] = ["nrows", "ncols"].map(|key| match get(&[key])? {
        count if count >= 1.0 && count.fract() == 0.0 => Ok(count as usize),
        count => Err(RasterError::BadCount { key, count }),
    });
    let (rows, cols) = (rows?, cols?);
    let (width, height) = (get(&["cellsize", "dx"])?, get(&["cellsize", "dy"])?);
    if !(width > 0.0 && height > 0.0) {
        return Err(RasterError::BadCellSize.into());
    }
    let corner = |corner, center, size: f64| {
        get(&[corner])
            .or_else(|missing| get(&[center]).map(|at| at - size / 2.0).map_err(|_| missing))
    };
    let origin = Coord {
        x: corner("xllcorner", "xllcenter", width)?,
        y: corner("yllcorner", "yllcenter", height)? + rows as f64 * height,
    };

    let shape = Shape::new(rows, cols)?;
    let miscounted = |found: usize| Error::from(RasterError::Miscounted { shape, found });
    if shape.cell_count() > text.len() / 2 {
        return Err(miscounted(words.count()));
    }
    let nodata = get(&["nodata_value", "nodata"]).unwrap_or(f64::NAN);
    let is_nodata = |value: f64| {
        // The least float is often printed with more digits in the header than in the cells.
        let is_least = nodata.abs() > 1e38 && (value / nodata - 1.0).abs() < 1e-5;
        let is_rounded = nodata.fract() != 0.0 && Nodata::Double(nodata).masks(value);
        value == nodata || is_least || is_rounded
    };
    budget
        .require(text.len() as f64 + shape.cell_count() as f64 * size_of::<F>() as f64, || {
            format!("{shape} cells in text")
        })?;
    let mut values = blank(shape, budget)?;
    for (found, slot) in values.values_mut().iter_mut().enumerate() {
        let value = number(words.next().ok_or_else(|| miscounted(found))?)?;
        *slot = if is_nodata(value) { F::NODATA } else { narrow(value)? };
    }
    if words.peek().is_some() {
        return Err(miscounted(rows * cols + words.count()));
    }
    let frame = Frame {
        transform: Some(Transform::north_up(origin, Size { width, height })),
        ..Frame::bare(values.shape())
    };
    Ok(Raster::new(frame, values))
}
