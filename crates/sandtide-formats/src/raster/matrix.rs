//! Grids in text that has no georeferencing.

use sandtide::{Grid, Shape};

use super::{Raster, Sample, narrow};
use crate::error::{invalid, refuse};
use crate::table::Table;
use crate::{Inputs, Result};

/// Numbers between commas, semicolons, tabs or spaces. An empty field is nodata.
pub(super) fn read<F: Sample>(text: &str, inputs: &mut Inputs) -> Result<Raster<F>> {
    let table = Table::parse(text)?;
    let first = table.rows.first().ok_or_else(|| invalid!("the file holds no numbers"))?;
    let cols = first.fields.len();
    let numbered = |skipped: usize| {
        first.fields.iter().skip(skipped).zip(0..).all(|(field, index)| field == index.to_string())
    };
    if cols > 2 && first.fields[0].is_empty() && numbered(1) {
        refuse!(
            "its first row and column are labels; save it without them, as pandas does with header=False, index=False"
        );
    }
    let trailing = cols > 1 && table.rows.iter().all(|row| row.fields.get(cols - 1) == Some(""));
    if trailing {
        inputs.remark(
            "a matrix's lines all end in a separator, which is not taken for a column of nodata"
                .into(),
        );
    }
    let mut values = Vec::new();
    for row in &table.rows {
        if row.fields.as_slice().is_empty() {
            refuse!(
                "line {} has only separators; remove it, or write nan in it for a row of nodata",
                row.line
            );
        }
        for column in 0..row.fields.len() - usize::from(trailing) {
            let number = table.number(row, column).map_err(|cause| {
                invalid!("{cause}; a matrix holds only numbers, with no header")
            })?;
            values.push(number.map_or(Ok(F::NODATA), narrow)?);
        }
        if row.fields.len() != cols {
            refuse!(
                "line {} has {} values, but line {} has {cols}",
                row.line,
                row.fields.len(),
                first.line
            );
        }
    }
    Ok(Raster::bare(Grid::new(
        Shape::new(table.rows.len(), cols - usize::from(trailing))?,
        values,
    )?))
}

/// A map of the Moving AI benchmarks. Open ground costs 1, and the rest is nodata.
pub(super) fn read_moving_ai<F: Sample>(text: &str) -> Result<Raster<F>> {
    let mut words = text.split_whitespace();
    let header: Vec<String> =
        words.by_ref().map(str::to_lowercase).take_while(|word| word != "map").collect();
    let size = |key: &str| {
        let value = header
            .array_windows()
            .find(|[word, _]| word == key)
            .and_then(|[_, value]| value.parse().ok());
        value.ok_or_else(|| invalid!("the header lacks its {key}"))
    };
    let shape = Shape::new(size("height")?, size("width")?)?;
    let mut values = Vec::new();
    for (row, cells) in (1..).zip(words) {
        if cells.len() != shape.cols() {
            refuse!("row {row} has {} cells, but the header says {}", cells.len(), shape.cols());
        }
        for symbol in cells.chars() {
            values.push(match symbol {
                '.' | 'G' | 'S' => F::narrow(1.0),
                '@' | 'O' | 'T' | 'W' => F::NODATA,
                _ => refuse!("row {row} has the unknown symbol {symbol:?}"),
            });
        }
    }
    if values.len() != shape.cell_count() {
        refuse!(
            "it has {} rows, but the header says {}",
            values.len() / shape.cols(),
            shape.rows()
        );
    }
    Ok(Raster::bare(Grid::new(shape, values)?))
}
