//! Level curves as users write them. Every time becomes minutes.

use std::path::Path;

use sandtide::LevelCurve;
use sandtide_geo::{TimeUnit, column_key, excerpt, parse_duration, parse_number};

use crate::table::Table;
use crate::{Decoder, Result, TableError, TimeError};

/// The curve that a text such as `0:0,30min:6` spells out. `None` means that it can only name a file.
pub fn parse_level_curve(text: &str) -> Result<Option<LevelCurve>> {
    if !text.contains(':') {
        return Ok(None);
    }
    let point = |point: &str| {
        let parts = point
            .split_once(':')
            .and_then(|(time, level)| Some((time, level.trim().parse().ok()?)));
        let (time, level) = parts.ok_or_else(|| TimeError::BadPoint(excerpt(point)))?;
        Ok((parse_duration(time)?, level))
    };
    Ok(Some(LevelCurve::new(text.split(',').map(point).collect::<Result<_>>()?)?))
}

impl Decoder<'_> {
    /// The curve in a table of time and level.
    pub fn level_curve(&mut self, path: &Path) -> Result<LevelCurve> {
        let file = self.open(path)?;
        self.with_text(&file, |_, text| read(text))
    }
}

fn read(text: &str) -> Result<LevelCurve> {
    let table = Table::new(text);
    let is_data = |field: &str| parse_number(field).is_some() || parse_duration(field).is_ok();
    let found = table.rows().enumerate().find(|(_, row)| row.fields().take(2).any(is_data));
    let (first, first_row) = found.ok_or(TableError::NoRows("time and level"))?;
    let header = table.rows().take(first).last();
    let header: Vec<&str> = header.iter().flat_map(|row| row.fields()).collect();
    let named = |words: &[&str]| {
        header.iter().position(|name| words.iter().any(|word| column_key(name).contains(word)))
    };
    let (time, level) = match (
        named(&["time", "minute", "second", "hour"]),
        named(&["level", "height", "stage"]),
    ) {
        (Some(time), Some(level)) => (time, level),
        (Some(1), None) | (None, Some(0)) => (1, 0),
        _ if first_row.fields().skip(2).all(str::is_empty) => (0, 1),
        _ => return Err(TimeError::UnnamedColumns.into()),
    };
    let words =
        header.get(time).into_iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    let unit: TimeUnit = words.filter_map(|word| word.parse().ok()).next().unwrap_or_default();
    let mut words =
        header.get(level).into_iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    let meters = words.find_map(sandtide_geo::meters_in).unwrap_or(1.0);
    let marks = table.marks(first, |column| column == time || column == level);
    let mut points = Vec::new();
    for row in table.body(first, header.len().max(2)) {
        let row = row?;
        let minutes = match row.get(time) {
            field if field.ends_with(char::is_alphabetic) => parse_duration(field)
                .map_err(|cause| TimeError::BadDuration { line: row.line, cause: cause.into() })?,
            _ => unit.to_minutes(row.number(time, marks)?.ok_or(TimeError::Incomplete(row.line))?),
        };
        points.push((
            minutes,
            meters * row.number(level, marks)?.ok_or(TimeError::Incomplete(row.line))?,
        ));
    }
    Ok(LevelCurve::new(points)?)
}
