//! The table that says how fast each class of land cover is walked.

use std::path::Path;

use crate::table::{Header, Table};
use crate::{Decoder, Result, TableError};

const HEADINGS: [&[&str]; 2] = [
    &["class", "value", "code", "id"],
    &["factor", "speedfactor", "scv", "usgs", "speed", "cover", "name"],
];

/// A row of a land-cover table.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassRow {
    /// Where it stands in its file, from 1.
    pub line: u64,
    /// The value in the raster.
    pub class: i64,
    /// Its factor, if that is written as a number.
    pub number: Option<f64>,
    /// Its factor or name, as it is written.
    pub text: String,
}

impl Decoder<'_> {
    /// The rows of a land-cover table. Without a header, the class comes first and the factor second.
    pub fn classes(&mut self, path: &Path) -> Result<Vec<ClassRow>> {
        self.table(path, |_, table| Ok(parse(table)?))
    }
}

fn parse(table: &Table) -> std::result::Result<Vec<ClassRow>, TableError> {
    let (first, width, [class, factor]) = match table.find_header(HEADINGS) {
        Some(Header { first_row, names, columns }) => (first_row, names.width(), columns),
        None => {
            let marks = table.marks(0, |column| column < 2);
            let first = table.rows().position(|row| matches!(row.number(0, marks), Ok(Some(_))));
            (first.ok_or(TableError::NoRows("class and factor"))?, 2, [0, 1])
        }
    };
    let marks = table.marks(first, |column| column == class || column == factor);
    let rows = table.body(first, width).map(|row| {
        let row = row?;
        let class = row.number(class, marks)?.filter(|class| class.fract() == 0.0);
        Ok(ClassRow {
            line: row.line,
            class: class.ok_or(TableError::BadClass(row.line))? as i64,
            number: row.number(factor, marks).ok().flatten(),
            text: row.get(factor).into(),
        })
    });
    rows.collect()
}
