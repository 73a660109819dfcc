//! ESRI ASCII grids.

use std::collections::HashMap;
use std::io::Write;

use sandtide::{Grid, Shape};

use super::{Raster, Sample, Statistics, claimed_shape, narrow};
use crate::error::{invalid, refuse};
use crate::table::parse_number;
use crate::{Frame, Inputs, Result, Transform};

pub(super) const KEYS: [&str; 11] = [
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

pub(super) fn read<F: Sample>(text: &str) -> Result<Raster<F>> {
    let number = |word: &str| {
        parse_number(word).ok_or_else(|| {
            let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
            let line = 1 + before.matches('\n').count().max(before.matches('\r').count());
            invalid!(
                "line {line}: `{}` is not a number",
                word.chars().take(30).flat_map(char::escape_debug).collect::<String>()
            )
        })
    };
    let mut words = text.trim_end_matches('\u{1A}').split_whitespace().peekable();
    let mut header = HashMap::new();
    while let Some(key) =
        words.peek().and_then(|word| KEYS.iter().find(|key| word.eq_ignore_ascii_case(key)))
    {
        let value = words.nth(1).ok_or_else(|| invalid!("the file ends in its header"))?;
        if header.insert(*key, number(value)?).is_some() {
            refuse!("the header gives {key} twice");
        }
    }
    let get = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| header.get(key).copied())
            .ok_or_else(|| invalid!("the header lacks {}", keys[0]))
    };
    let [rows, cols] = ["nrows", "ncols"].map(|key| match get(&[key])? {
        count if count >= 1.0 && count.fract() == 0.0 => Ok(count as usize),
        count => Err(invalid!("{key} must be a whole number above 0, not {count}")),
    });
    let (rows, cols) = (rows?, cols?);
    let (width, height) = (get(&["cellsize", "dx"])?, get(&["cellsize", "dy"])?);
    if !(width > 0.0 && height > 0.0) {
        refuse!("the cell size must be above 0");
    }
    let corner = |corner, center, size: f64| {
        get(&[corner])
            .or_else(|missing| get(&[center]).map(|at| at - size / 2.0).map_err(|_| missing))
    };
    let origin = [
        corner("xllcorner", "xllcenter", width)?,
        corner("yllcorner", "yllcenter", height)? + rows as f64 * height,
    ];

    let miscounted = |found: usize| {
        invalid!("the header promises {rows} x {cols} values, but there are {found}")
    };
    if Shape::new(rows, cols)?.cell_count() > text.len() / 2 {
        return Err(miscounted(words.count()));
    }
    let nodata = get(&["nodata_value", "nodata"]).unwrap_or(f64::NAN);
    // The least float is often printed with more digits in the header than in the cells.
    let is_nodata =
        |value: f64| value == nodata || nodata.abs() > 1e38 && (value / nodata - 1.0).abs() < 1e-5;
    let mut values = Grid::filled(claimed_shape::<F>(rows, cols)?, F::NODATA)?;
    for (found, slot) in values.values_mut().iter_mut().enumerate() {
        let value = number(words.next().ok_or_else(|| miscounted(found))?)?;
        *slot = if is_nodata(value) { F::NODATA } else { narrow(value)? };
    }
    if words.peek().is_some() {
        return Err(miscounted(rows * cols + words.count()));
    }
    let frame = Frame {
        transform: Some(Transform::north_up(origin, width, height)),
        ..Frame::bare(values.shape())
    };
    Ok(Raster::new(frame, values))
}

pub(super) fn write<F: Sample>(
    file: &mut impl Write,
    frame: &Frame,
    values: &Grid<F>,
    inputs: &mut Inputs,
) -> Result<()> {
    let (rows, cols) = (frame.shape.rows(), frame.shape.cols());
    let transform = frame.transform.unwrap_or(Transform::north_up([0.0, rows as f64], 1.0, 1.0));
    if !transform.is_upright() || transform.across[0] < 0.0 {
        refuse!("this format cannot hold a rotated grid; write a .tif");
    }
    let statistics = Statistics::of(values.values());
    if statistics.infinite > 0 {
        inputs.warn(format!("an .asc file cannot tell never from nodata, so {} infinite cells became nodata; a .tif keeps them", statistics.infinite));
    }
    let nodata = if statistics.min <= -9999.0 { f64::from(f32::MIN) } else { -9999.0 };
    let ([west, south], [width, height]) =
        (Frame { transform: Some(transform), ..frame.clone() }.bounds()[0], transform.cell_size());
    let size = if width == height {
        format!("cellsize {width}")
    } else {
        format!("dx {width}\ndy {height}")
    };
    writeln!(
        file,
        "ncols {cols}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}\n{size}\nNODATA_value {nodata:?}"
    )?;
    for line in 0..rows {
        let row = if transform.down[1] > 0.0 { rows - 1 - line } else { line };
        for &value in values.view().row(row) {
            // The debug form keeps a decimal point, so that GDAL does not take the band for integers.
            if value.into().is_finite() {
                write!(file, " {value:?}")
            } else {
                write!(file, " {nodata:?}")
            }?;
        }
        writeln!(file)?;
    }
    Ok(())
}
