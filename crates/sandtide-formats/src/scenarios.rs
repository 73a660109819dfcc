//! The table of scenarios.

use std::collections::HashSet;
use std::path::Path;

use sandtide_geo::{TimeUnit, column_key, excerpt, unit_in_heading};

use crate::table::{Header, Row, Table};
use crate::{Decoder, Note, Result, TableError};

const WEIGHT: [&str; 2] = ["weight", "probability"];
const RATE: [&str; 3] = ["rate", "yearlyrate", "annualrate"];
/// Those that only describe a scenario.
const REMARKS: [&str; 6] = ["", "note", "notes", "comment", "description", "source"];

/// A row of it.
#[derive(Clone, Debug, PartialEq)]
pub struct ScenarioRow {
    /// Where it stands in its file, from 1.
    pub line: u64,
    /// Its own, or else its hazard's.
    pub name: String,
    /// A path from the table's folder.
    pub hazard: String,
    /// Or its rate.
    pub weight: f64,
    /// Whether that is how often it comes in a year.
    pub is_yearly: bool,
    /// As a flag spells it, or nothing.
    pub barriers: String,
    /// The same, with any unit that its heading names.
    pub delay: String,
}

impl Decoder<'_> {
    /// Fails at the first row that lacks a hazard or a weight, or repeats a name.
    pub fn scenarios(&mut self, path: &Path) -> Result<Vec<ScenarioRow>> {
        self.table(path, |decoder, table| {
            let header = table.find_header([&["hazard"]]).ok_or(TableError::NoScenarios)?;
            let (rows, unused) = read(table, &header)?;
            if !unused.is_empty() {
                decoder.notes.push(Note::UnusedColumns {
                    file: path.display().to_string(),
                    columns: unused.join(", "),
                });
            }
            Ok(rows)
        })
    }
}

/// Also gives the headings of the columns that mean nothing to it.
fn read(
    table: &Table,
    header: &Header<1>,
) -> std::result::Result<(Vec<ScenarioRow>, Vec<String>), TableError> {
    let keys = Vec::from_iter(header.names.fields().map(column_key));
    let named = |names: &[&str]| keys.iter().position(|key| names.contains(&&**key));
    let (weight, is_yearly) = match (named(&WEIGHT), named(&RATE)) {
        (Some(weight), None) => (weight, false),
        (None, Some(rate)) => (rate, true),
        _ => return Err(TableError::NoScenarios),
    };
    let [name, barriers] =
        [&["name", "scenario"], &["barriers", "barrier"]].map(|names| named(names));
    let delay = keys.iter().position(|key| key.starts_with("delay"));
    let unit = delay.map(|column| unit_in_heading(header.names.get(column))).transpose();
    let unit: TimeUnit = unit.map_err(TableError::UnknownTimeUnit)?.flatten().unwrap_or_default();
    // As in `rate (%)`, or `rate (per 1000 years)`.
    if is_yearly && header.names.get(weight).contains(['%', '‰', '0']) {
        return Err(TableError::NotTimesAYear(excerpt(header.names.get(weight))));
    }
    let marks = table.marks(header.first_row, |column| column == weight || Some(column) == delay);
    let text = |row: &Row, column: Option<usize>| column.map_or("", |own| row.get(own)).to_string();

    let mut rows: Vec<ScenarioRow> = Vec::new();
    let mut names = HashSet::new();
    for row in table.body(header.first_row, header.names.width()) {
        let row = row?;
        let line = row.line;
        let hazard = row.get(header.columns[0]).to_string();
        if hazard.is_empty() {
            return Err(TableError::Missing { line, column: "hazard".into() });
        }
        let amount = row.number(weight, marks)?.filter(|amount| (0.0..1e15).contains(amount));
        let name = Some(text(&row, name)).filter(|own| !own.is_empty()).unwrap_or(hazard.clone());
        if !names.insert(name.clone()) {
            return Err(TableError::NameTwice { line, name: excerpt(&name) });
        }
        let bare = delay.and_then(|column| row.number(column, marks).ok()?);
        rows.push(ScenarioRow {
            line,
            name,
            hazard,
            weight: amount.ok_or(TableError::BadWeight(line))?,
            is_yearly,
            barriers: text(&row, barriers),
            delay: bare
                .map_or_else(|| text(&row, delay), |time| format!("{time}{}", unit.symbol())),
        });
    }
    if rows.is_empty() {
        return Err(TableError::NoRows("scenarios"));
    }
    let used = [Some(header.columns[0]), Some(weight), name, barriers, delay];
    let unused = (0..keys.len())
        .filter(|&own| !used.contains(&Some(own)) && !REMARKS.contains(&&*keys[own]));
    Ok((rows, unused.map(|column| excerpt(header.names.get(column))).collect()))
}
