//! Excel's workbooks. A sheet becomes the text of a CSV, and is then read like one.

use calamine::{DataRef, ExcelDateTime, Reader as _, Xlsx};
use sandtide_geo::{Budget, excerpt};

use crate::archive::Archive;
use crate::error::{damaged, listed};
use crate::store::{File, Reader};
use crate::table::Table;
use crate::{ArchiveError, Result, TableError};

const FORMAT: &str = "workbook";
const MOST_UNPACKED: u64 = 1_000_000_000;
/// The most that the library holds, for each byte of a workbook's XML.
const EXPANSION: f64 = 4.0;
/// The format's own limits.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

/// The sheet of this name, or else the only one that `is_wanted`, or the only one with anything in it.
pub(crate) fn sheet(
    file: &File,
    name: Option<&str>,
    is_wanted: &dyn Fn(&Table) -> bool,
    budget: Budget,
) -> Result<String> {
    let unpacked = Archive::new(file.clone(), budget)?.verify(MOST_UNPACKED)?;
    budget.require(unpacked as f64 * EXPANSION, || "its unpacked sheets".into())?;
    let mut book = Xlsx::new(file.reader()).map_err(damaged(FORMAT))?;
    let is_grid = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let names: Vec<String> =
        book.sheets_metadata().iter().filter(is_grid).map(|sheet| sheet.name.clone()).collect();
    let list = |names: &[String]| listed(names.iter().map(String::as_str));
    if let Some(name) = name {
        let is_meant = |own: &&String| own.trim().to_lowercase() == name.trim().to_lowercase();
        let Some(own) = names.iter().find(is_meant) else {
            return Err(TableError::NoSuchSheet { name: excerpt(name), names: list(&names) }.into());
        };
        return text_of(&mut book, own, budget);
    }
    let mut filled = Vec::new();
    let mut wanted = Vec::new();
    for name in names {
        let text = text_of(&mut book, &name, budget)?;
        if is_wanted(&Table::of_sheet(&text)) {
            wanted.push(name);
        } else if !text.trim().is_empty() {
            filled.push(name);
        }
    }
    match (&wanted[..], &filled[..]) {
        ([only], _) | ([], [only, ..]) => text_of(&mut book, only, budget),
        ([], []) => Err(crate::Error::Empty),
        _ => Err(TableError::SeveralSheets(list(&wanted)).into()),
    }
}

/// With a line for each of the sheet's rows, so that messages give their numbers.
fn text_of(book: &mut Xlsx<Reader>, name: &str, budget: Budget) -> Result<String> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged(FORMAT))?;
    let mut text = String::new();
    let mut last = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged(FORMAT))? {
        let value = value_of(cell.get_value());
        let (row, column) = cell.get_position();
        if value.is_empty() {
            continue;
        }
        if row >= MOST_ROWS || column >= MOST_COLUMNS || (row, column) <= last && !text.is_empty() {
            return Err(damaged(FORMAT)("a cell is out of its place"));
        }
        let commas = if row == last.0 { column - last.1 } else { column };
        text += &"\n".repeat((row - last.0) as usize);
        text += &",".repeat(commas as usize);
        text += &format!("\"{}\"", value.replace('"', "\"\"").replace(['\n', '\r'], " "));
        last = (row, column);
        // A short file can use one long text in every cell.
        if text.len() as u64 > MOST_UNPACKED {
            return Err(ArchiveError::LargeWorkbook { most: MOST_UNPACKED }.into());
        }
        budget.require(EXPANSION * text.len() as f64, || format!("its first {row} rows"))?;
    }
    Ok(text)
}

fn value_of(cell: &DataRef) -> String {
    match cell {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) => time_of(time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn time_of(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || !(0.0..3e6).contains(&days) {
        return format!("{}s", (days * 86_400e3).round() / 1e3);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
    if days < 1.0 { clock } else { format!("{year}-{month:02}-{day:02} {clock}") }
}
