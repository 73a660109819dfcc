//! The table that says how fast each class of road is, and how much it carries.

use std::path::Path;

use sandtide_geo::{SpeedUnit, column_key, excerpt, meters_in, parse_number, unit_in_heading};

use crate::table::{Row, Table};
use crate::{Decoder, Note, Result, TableError};

const CLASS_HEADINGS: [&str; 6] = ["class", "highway", "fclass", "type", "roadtype", "code"];
const CAPACITY_WORDS: [&str; 6] = ["capacity", "cars", "veh", "vph", "pcu", "flow"];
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
    /// The headings of the other columns that hold numbers.
    unused: Vec<String>,
}

impl Decoder<'_> {
    /// The rows of a table whose classes are those in the roads' `column`. Without a header, the class comes
    /// first and the speed second.
    pub fn road_speeds(&mut self, path: &Path, column: &str) -> Result<Vec<SpeedRow>> {
        self.table(path, |decoder, table| {
            let layout = layout(table, column)?;
            if !layout.unused.is_empty() {
                let file = path.display().to_string();
                decoder.notes.push(Note::UnusedColumns { file, columns: layout.unused.join(", ") });
            }
            Ok(parse(table, &layout)?)
        })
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
            unused: Vec::new(),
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
    let with = |word: &str| {
        let has_word = |&own: &usize| header.get(own).to_lowercase().contains(word);
        (0..header.width()).filter(|&own| own != speed && own != class).find(has_word)
    };
    let meters = |column: usize| {
        let mut words = header.get(column).split(|mark: char| !mark.is_alphabetic());
        (column, words.find_map(meters_in).unwrap_or(1.0))
    };
    let capacity = CAPACITY_WORDS.into_iter().find_map(with);
    let road_width = with("width").map(meters);

    let used = [Some(class), Some(speed), capacity, with("width")];
    let has_numbers =
        |&own: &usize| table.rows().skip(first_row).any(|row| parse_number(row.get(own)).is_some());
    let unused = (0..header.width()).filter(|&own| !used.contains(&Some(own))).filter(has_numbers);
    let unused = unused.map(|own| excerpt(header.get(own))).collect();
    let width = header.width();
    Ok(Layout { first_row, width, class, speed, unit, capacity, road_width, unused })
}

fn parse(table: &Table, layout: &Layout) -> std::result::Result<Vec<SpeedRow>, TableError> {
    let mut rows = Vec::new();
    let marks = table.marks(layout.first_row, |column| {
        let others = [layout.capacity, layout.road_width.map(|own| own.0)];
        column == layout.speed || others.contains(&Some(column))
    });
    for row in table.body(layout.first_row, layout.width) {
        let row = row?;
        let line = row.line;
        let text = row.get(layout.speed);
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
