//! NumPy's `.npy` files.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use npyz::{DType, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder};
use sandtide::Grid;

use super::{Raster, Sample, claimed_shape, narrow};
use crate::Result;
use crate::error::{damaged, refuse};

pub(super) fn read<F: Sample>(path: &Path) -> Result<Raster<F>> {
    let file = NpyFile::new(BufReader::new(File::open(path)?)).map_err(damaged(".npy file"))?;
    let (&[rows, cols] | &[1, rows, cols], DType::Plain(kind)) = (file.shape(), file.dtype())
    else {
        refuse!(
            "it must hold a 2-D array of numbers, not one of shape {:?} and type {}",
            file.shape(),
            file.dtype().descr()
        );
    };
    if rows.saturating_mul(cols).saturating_mul(kind.size_field()) > path.metadata()?.len() {
        refuse!("the header promises {rows} x {cols} values, but the file is cut short");
    }
    let mut raster =
        Raster::bare(Grid::filled(claimed_shape::<F>(rows as usize, cols as usize)?, F::NODATA)?);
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
        _ => refuse!("the type {kind} is not supported; save the array with `.astype(float)`"),
    }?;
    raster.is_single = (kind.type_char(), kind.size_field()) == (TypeChar::Float, 4);
    Ok(raster)
}

fn fill<F: Sample, T: npyz::Deserialize>(
    file: NpyFile<impl Read>,
    values: &mut Grid<F>,
    widen: fn(T) -> f64,
) -> Result<()> {
    let (by_column, rows) = (file.order() == Order::Fortran, values.shape().rows());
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

pub(super) fn write<F: Sample>(file: &mut impl Write, values: &Grid<F>) -> Result<()> {
    let shape = [values.shape().rows() as u64, values.shape().cols() as u64];
    let mut writer =
        WriteOptions::<F>::new().default_dtype().shape(&shape).writer(file).begin_nd()?;
    writer.extend(values.values().iter().copied())?;
    Ok(writer.finish()?)
}
