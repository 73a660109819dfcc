//! The table that says how fast each class of road is, and how much it carries.

use std::path::Path;

use sandtide_geo::{SpeedUnit, column_key, meters_in, unit_in_heading};

use crate::table::{Row, Table};
use crate::{Decoder, Result, TableError};

const CLASS_HEADINGS: [&str; 6] = ["class", "highway", "fclass", "type", "roadtype", "code"];
/// A speed without a unit is in meters a second. One above this is as likely in km/h or mph.
const DOUBTFUL: f64 = 5.0;

/// A row of a table of road speeds.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeedRow {
    /// Where it stands in its file, from 1.
    pub line: u64,
    /// As the roads spell it.
    pub class: String,
    /// In meters a second.
    pub speed: f64,
    /// Cars an hour in each lane.
    pub capacity: Option<f64>,
    /// What walkers have of the road, in meters.
    pub width: Option<f64>,
}

struct Layout {
    first_row: usize,
    width: usize,
    class: usize,
    speed: usize,
    unit: Option<SpeedUnit>,
    capacity: Option<usize>,
    /// With the meters in its unit.
    road_width: Option<(usize, f64)>,
}

impl Decoder<'_> {
    /// The rows of a table whose classes are those in the roads' `column`. Without a header, the class comes
    /// first and the speed second.
    pub fn road_speeds(&mut self, path: &Path, column: &str) -> Result<Vec<SpeedRow>> {
        self.table(path, |_, table| Ok(parse(table, &layout(table, column)?)?))
    }
}

/// The header is the row above the first that has a speed.
fn layout(table: &Table, column: &str) -> std::result::Result<Layout, TableError> {
    let has_number = |row: &Row| {
        row.width() > 1
            && row.fields().any(|field| field.starts_with(|first: char| first.is_ascii_digit()))
    };
    let first_row = table
        .rows()
        .position(|row| has_number(&row))
        .ok_or(TableError::NoRows("class and speed"))?;
    let header = table
        .rows()
        .take(first_row)
        .filter(|row| row.fields().filter(|field| !field.is_empty()).count() > 1)
        .last();
    let Some(header) = header else {
        return Ok(Layout {
            first_row,
            width: 2,
            class: 0,
            speed: 1,
            unit: None,
            capacity: None,
            road_width: None,
        });
    };
    let is_speed =
        |name: &str| column_key(name).contains("speed") || name.parse::<SpeedUnit>().is_ok();
    let speed = header
        .fields()
        .position(is_speed)
        .or((header.width() == 2).then_some(1))
        .ok_or(TableError::NoRows("class and speed"))?;
    let named = |key: &str| {
        header.fields().position(|name| column_key(name) == key).filter(|&class| class != speed)
    };
    let class = named(&column_key(column))
        .or_else(|| CLASS_HEADINGS.into_iter().find_map(named))
        .unwrap_or(usize::from(speed == 0));
    let unit = unit_in_heading(header.get(speed)).map_err(TableError::UnknownSpeedUnit)?;
    let with = |word| header.fields().position(|name| column_key(name).contains(word));
    let meters = |column: usize| {
        let mut words = header.get(column).split(|mark: char| !mark.is_alphabetic());
        (column, words.find_map(meters_in).unwrap_or(1.0))
    };
    let (capacity, road_width) = (with("capacity"), with("width").map(meters));
    Ok(Layout { first_row, width: header.width(), class, speed, unit, capacity, road_width })
}

fn parse(table: &Table, layout: &Layout) -> std::result::Result<Vec<SpeedRow>, TableError> {
    let mut rows = Vec::new();
    let marks = table.marks(layout.first_row, |column| {
        let others = [layout.capacity, layout.road_width.map(|own| own.0)];
        column == layout.speed || others.contains(&Some(column))
    });
    for row in table.body(layout.first_row, layout.width) {
        let row = row?;
        let (line, text) = (row.line, row.get(layout.speed));
        let (number, unit) = text
            .split_at(text.rfind(|last: char| last.is_ascii_digit()).map_or(0, |last| last + 1));
        let number = marks.read(number.trim()).map_err(|cause| TableError::Number {
            line,
            field: layout.speed + 1,
            cause,
        })?;
        let number = number.filter(|&speed| speed >= 0.0).ok_or(TableError::BadSpeed(line))?;
        let unit = if unit.trim_matches(['.', ' ']).is_empty() {
            layout.unit
        } else {
            Some(unit.parse().map_err(|_| TableError::BadSpeed(line))?)
        };
        if unit.is_none() && number > DOUBTFUL {
            return Err(TableError::SpeedWithoutUnit { line, speed: number });
        }
        let speed = unit.map_or(number, |unit| number * (unit.meters_a_minute / 60.0));
        let amount = |column: Option<usize>| column.map_or(Ok(None), |at| row.number(at, marks));
        let (width_column, meters) = layout.road_width.unzip();
        rows.push(SpeedRow {
            line,
            class: row.get(layout.class).into(),
            speed,
            capacity: amount(layout.capacity)?,
            width: amount(width_column)?.map(|width| width * meters.unwrap_or(1.0)),
        });
    }
    Ok(rows)
}
