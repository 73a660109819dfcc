//! NumPy's `.npy` files.

use std::io::Read;

use npyz::{DType, NpyFile, Order, TypeChar};
use sandtide::{Grid, Shape};
use sandtide_geo::{Budget, Raster, Sample};

use super::{blank, narrow};
use crate::error::damaged;
use crate::store::File;
use crate::{RasterError, Result};

/// NumPy's own limit, in bytes.
const LONGEST_HEADER: usize = 10_000;
/// A matrix needs two, and the library's parser takes exponential time in their depth.
const MOST_BRACKETS: usize = 8;

pub(super) fn read<F: Sample>(file: &File, budget: Budget) -> Result<Raster<F>> {
    check_header(file)?;
    let size = file.size();
    let file = NpyFile::new(file.reader()).map_err(damaged(".npy file"))?;
    let (&[rows, cols] | &[1, rows, cols], DType::Plain(kind)) = (file.shape(), file.dtype())
    else {
        return Err(RasterError::NotAMatrix {
            shape: file.shape().into(),
            kind: file.dtype().descr(),
        }
        .into());
    };
    if rows.saturating_mul(cols).saturating_mul(kind.size_field()) > size {
        return Err(RasterError::CutShort { rows, cols }.into());
    }
    let mut raster = Raster::bare(blank(Shape::new(rows as usize, cols as usize)?, budget)?);
    let values = &mut raster.values;
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, 1) => fill(file, values, |value: bool| value.into()),
        (TypeChar::Uint, 1) => fill(file, values, |value: u8| value.into()),
        (TypeChar::Uint, 2) => fill(file, values, |value: u16| value.into()),
        (TypeChar::Uint, 4) => fill(file, values, |value: u32| value.into()),
        (TypeChar::Uint, 8) => fill(file, values, |value: u64| value as f64),
        (TypeChar::Int, 1) => fill(file, values, |value: i8| value.into()),
        (TypeChar::Int, 2) => fill(file, values, |value: i16| value.into()),
        (TypeChar::Int, 4) => fill(file, values, |value: i32| value.into()),
        (TypeChar::Int, 8) => fill(file, values, |value: i64| value as f64),
        (TypeChar::Float, 4) => fill(file, values, |value: f32| value.into()),
        (TypeChar::Float, 8) => fill(file, values, |value: f64| value),
        _ => Err(RasterError::ArrayType(kind.to_string()).into()),
    }?;
    raster.metadata.is_single = (kind.type_char(), kind.size_field()) == (TypeChar::Float, 4);
    Ok(raster)
}

fn check_header(file: &File) -> Result<()> {
    let start = file.start(12 + LONGEST_HEADER as u64)?;
    let (length, rest) = match start.get(6..).unwrap_or_default() {
        [1, _, a, b, rest @ ..] => (u16::from_le_bytes([*a, *b]).into(), rest),
        [_, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => return Ok(()),
    };
    let brackets = rest.iter().take(length).filter(|byte| b"([{".contains(byte)).count();
    if length > LONGEST_HEADER || brackets > MOST_BRACKETS {
        return Err(
            RasterError::NpyHeader { bytes: LONGEST_HEADER, brackets: MOST_BRACKETS }.into()
        );
    }
    Ok(())
}

fn fill<F: Sample, T: npyz::Deserialize>(
    file: NpyFile<impl Read>,
    values: &mut Grid<F>,
    widen: fn(T) -> f64,
) -> Result<()> {
    let by_column = file.order() == Order::Fortran;
    let rows = values.shape().rows();
    for (index, value) in file.data::<T>().map_err(damaged(".npy file"))?.enumerate() {
        let slot = if by_column {
            &mut values[(index % rows, index / rows)]
        } else {
            &mut values.values_mut()[index]
        };
        *slot = narrow(widen(value.map_err(damaged(".npy file"))?))?;
    }
    Ok(())
}
