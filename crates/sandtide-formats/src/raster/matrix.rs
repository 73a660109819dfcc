//! Grids in text that has no georeferencing.

use sandtide::Shape;
use sandtide_geo::{Budget, Raster, Sample, parse_number};

use super::{blank, narrow};
use crate::store::File;
use crate::table::Table;
use crate::{Decoder, Note, RasterError, Result, advice};

/// Three columns of this many rows are more likely points than a grid.
const LONG_LIST: usize = 100;

/// Numbers between commas, semicolons, tabs or spaces. An empty field is nodata.
pub(super) fn read<F: Sample>(decoder: &mut Decoder, file: &File, text: &str) -> Result<Raster<F>> {
    let table = Table::new(text)?;
    let first = table.rows().next().ok_or(RasterError::NoNumbers)?;
    let width = first.width();
    let counts_from = |start: usize, skipped: usize| {
        first.fields().skip(skipped).zip(start..).all(|(field, index)| field == index.to_string())
    };
    if width > 2 && first.get(0).is_empty() && (counts_from(0, 1) || counts_from(1, 1)) {
        return Err(RasterError::Labeled.into());
    }
    let marks = table.marks(0, |_| true);
    if width == 3 && is_lattice(&table) {
        return Err(RasterError::PointList { command: advice::translate(file) }.into());
    }
    let mut rows = 0;
    let mut is_trailing = width > 1;
    for row in table.rows() {
        if row.is_blank() {
            return Err(RasterError::OnlySeparators(row.line).into());
        }
        if row.width() != width {
            // A title is a better explanation than a count.
            for row in [&first, &row] {
                (0..row.width())
                    .try_for_each(|column| row.number(column, marks).map(drop))
                    .map_err(RasterError::NotOnlyNumbers)?;
            }
            let line = row.line;
            let found = row.width();
            return Err(
                RasterError::Ragged { line, found, first: first.line, expected: width }.into()
            );
        }
        rows += 1;
        is_trailing &= row.get(width - 1).is_empty();
    }
    if is_trailing {
        decoder.notes.push(Note::TrailingSeparator { file: file.name() });
    }
    // A small matrix may well start 1, 2, 3.
    if rows > 1 && (width > 2 && counts_from(0, 0) || width > 4 && counts_from(1, 0)) {
        decoder.notes.push(Note::NumberedColumns { file: file.name() });
    }
    if width == 3 && rows >= LONG_LIST {
        decoder.notes.push(Note::MayBePoints { file: file.name(), rows });
    }
    let shape = Shape::new(rows, width - usize::from(is_trailing))?;
    let budget = decoder.options.budget;
    let needed = 2.0 * text.len() as f64 + shape.cell_count() as f64 * size_of::<F>() as f64;
    budget.require(needed, || format!("{shape} cells in text"))?;
    let mut values = blank(shape, budget)?;
    for (row, slots) in table.rows().zip(values.values_mut().chunks_mut(shape.cols())) {
        for (column, slot) in slots.iter_mut().enumerate() {
            let number = row.number(column, marks).map_err(RasterError::NotOnlyNumbers)?;
            *slot = number.map_or(Ok(F::NODATA), narrow)?;
        }
    }
    Ok(Raster::bare(values))
}

/// Whether the first two columns are the x and y of a grid's cells, line after line, under a header or not.
fn is_lattice(table: &Table) -> bool {
    let points = || {
        let points =
            table.rows().map(|row| Some([parse_number(row.get(0))?, parse_number(row.get(1))?]));
        points
            .enumerate()
            .filter(|(index, point)| *index > 0 || point.is_some())
            .map(|(_, point)| point)
    };
    [[0, 1], [1, 0]].into_iter().any(|[along, across]| {
        let mut steps = Vec::new();
        let mut turns = Vec::new();
        for (from, to) in points().zip(points().skip(1)) {
            let Some((from, to)) = from.zip(to) else { return false };
            let (moves, axis) =
                if from[across] == to[across] { (&mut steps, along) } else { (&mut turns, across) };
            moves.push(to[axis].total_cmp(&from[axis]));
            if moves[moves.len() - 1] != moves[0] || moves[0].is_eq() {
                return false;
            }
        }
        !turns.is_empty() && steps.len() > turns.len() && steps.len() + turns.len() >= 5
    })
}

/// A map of the Moving AI benchmarks. Open ground costs 1, and the rest is nodata.
pub(super) fn read_moving_ai<F: Sample>(text: &str, budget: Budget) -> Result<Raster<F>> {
    let mut words = text.split_whitespace();
    let header: Vec<&str> =
        words.by_ref().take(64).take_while(|word| !word.eq_ignore_ascii_case("map")).collect();
    let size = |key: &'static str| {
        let pair = header.array_windows().find(|[word, _]| word.eq_ignore_ascii_case(key));
        pair.and_then(|[_, value]| value.parse().ok()).ok_or(RasterError::MissingKey(key))
    };
    let shape = Shape::new(size("height")?, size("width")?)?;
    if let Some((row, cells)) =
        (1..).zip(words.clone()).find(|(_, cells)| cells.len() != shape.cols())
    {
        return Err(
            RasterError::RowLength { row, found: cells.len(), expected: shape.cols() }.into()
        );
    }
    let found = words.clone().count();
    if found != shape.rows() {
        return Err(RasterError::RowCount { found, expected: shape.rows() }.into());
    }
    let mut values = blank(shape, budget)?;
    for (index, (symbol, slot)) in words.flat_map(str::chars).zip(values.values_mut()).enumerate() {
        match symbol {
            '.' | 'G' | 'S' => *slot = F::narrow(1.0),
            '@' | 'O' | 'T' | 'W' => {}
            _ => {
                return Err(
                    RasterError::UnknownSymbol { row: index / shape.cols() + 1, symbol }.into()
                );
            }
        }
    }
    Ok(Raster::bare(values))
}
