//! A table of points, recognized by its header.

mod angles;
mod headings;

use geo::{Coord, Point};
use sandtide_geo::{Crs, DecimalMarks, Features, NumberError, excerpt};

use self::angles::Hemisphere;
use self::headings::{Choice, Places};
use super::{Collector, wkt};
use crate::dataset::Target;
use crate::format::Format;
use crate::table::{HEADER_ROWS, Row, Table};
use crate::{Decoder, Result, TableError, VectorError, Wanted};

/// What people type where they have no coordinate.
const DASHES: [&str; 5] = ["-", "--", "–", "—", "－"];

struct Layout {
    names: Vec<String>,
    places: Places,
    first_row: usize,
}

/// `None` if the text is a matrix of numbers instead.
pub(super) fn read(
    decoder: &mut Decoder,
    target: &Target,
    wanted: &Wanted,
    collector: Collector,
) -> Result<Option<Features>> {
    let (sheet, choice) = Choice::parse(target.part.as_deref());
    let has_points = |table: &Table| !matches!(Layout::find(table, choice), Ok(None));
    decoder.with_table(target, sheet, &has_points, |_, table| {
        if let Some(layout) = Layout::find(table, choice)? {
            return layout.read(table, wanted, collector).map(Some);
        }
        let is_no_matrix =
            |row: Row| row.width() == 2 || row.number(0, table.marks(0, |_| true)).is_err();
        match choice {
            Some(Choice { x, y, .. }) => {
                Err(VectorError::NoSuchColumns(excerpt(x), excerpt(y)).into())
            }
            None if target.format == Format::Workbook
                || table.rows().next().is_some_and(is_no_matrix) =>
            {
                Err(VectorError::NoHeader.into())
            }
            None => Ok(None),
        }
    })
}

impl Layout {
    fn find(table: &Table, choice: Option<Choice>) -> Result<Option<Self>> {
        let top: Vec<Row> = table.rows().take(2 * HEADER_ROWS).collect();
        for (index, row) in top.iter().enumerate().take(HEADER_ROWS) {
            let names: Vec<String> = row.fields().map(String::from).collect();
            let Some(places) = Places::find(&names, &top[index + 1..], choice)? else { continue };
            let mut layout = Self { names, places, first_row: index + 1 };
            if let Some(above) = index.checked_sub(1) {
                layout.take_tall_headings(&top[above]);
            }
            if let Some(below) = top.get(index + 1) {
                layout.take_units(below);
            }
            return Ok(Some(layout));
        }
        Ok(None)
    }

    /// In a header of two rows, a heading that spans both stands in the upper one. A title stands alone.
    fn take_tall_headings(&mut self, above: &Row) {
        if above.fields().filter(|field| !field.is_empty()).count() < 2 {
            return;
        }
        self.names.resize(self.names.len().max(above.width()), String::new());
        for (name, upper) in self.names.iter_mut().zip(above.fields()) {
            if name.is_empty() {
                *name = upper.into();
            }
        }
    }

    /// A row under the header may give the hemispheres, as `N` and `W`.
    fn take_units(&mut self, below: &Row) {
        let Places::Degrees { columns, hemispheres } = &mut self.places else { return };
        let has_digits = |at: usize| below.get(at).contains(|mark: char| mark.is_ascii_digit());
        if let [Some(east), Some(north)] = columns.map(|at| Hemisphere::named(below.get(at)))
            && !columns.iter().any(|&at| has_digits(at))
            && !east.is_of_latitude()
            && north.is_of_latitude()
        {
            *hemispheres = [Some(east), Some(north)];
            self.first_row += 1;
        }
    }

    fn read(&self, table: &Table, wanted: &Wanted, mut collector: Collector) -> Result<Features> {
        collector.reserve(table.size())?;
        let used: Vec<(usize, usize)> = (self.names.iter().enumerate())
            .filter_map(|(field, name)| Some((field, collector.column(name)?)))
            .collect();
        let axes = self.places.columns();
        let marks = table.marks(self.first_row, |column| axes.contains(&column));
        let mut are_degrees = true;
        for row in table.body(self.first_row, self.names.len()) {
            let row = row?;
            // Lists that were joined from several, or from pages, repeat their header.
            if axes.iter().all(|&column| row.get(column) == self.names[column]) {
                continue;
            }
            let place = self.place_in(&row, marks)?;
            if place.is_none() && wanted.needs_places {
                let is_blank =
                    |&&column: &&usize| !matches!(row.number(column, marks), Ok(Some(_)));
                let column = excerpt(&self.names[*axes.iter().find(is_blank).unwrap_or(&axes[0])]);
                return Err(TableError::Missing { line: row.line, column }.into());
            }
            for &(field, column) in &used {
                collector.set(column, row.get(field));
            }
            are_degrees &= place.is_none_or(|at| at.x.abs() <= 180.0 && at.y.abs() <= 90.0);
            collector.push(place.map(|place| Point(place).into()))?;
        }
        let is_lonlat = match self.places {
            Places::Degrees { .. } => true,
            Places::Plane { .. } => false,
            Places::Joined { .. } => are_degrees,
        };
        let mut features = collector.finish();
        features.crs = is_lonlat.then(Crs::wgs84);
        features.attributes.marks = marks;
        Ok(features)
    }

    /// `None` if the row leaves it blank.
    fn place_in(&self, row: &Row, marks: DecimalMarks) -> Result<Option<Coord>> {
        let number = |column: usize| match row.get(column) {
            field if DASHES.contains(&field) => Ok(None),
            _ => row.number(column, marks).map(|number| number.filter(|it| it.is_finite())),
        };
        let [x, y] = match self.places {
            Places::Plane { columns } => columns.map(number),
            Places::Degrees { columns, hemispheres } => [0, 1].map(|axis| {
                let column = columns[axis];
                let is_latitude = axis == 1;
                let text = row.get(column);
                let degrees = match number(column) {
                    Err(TableError::Number { cause: NumberError::NotANumber(_), .. }) => {
                        let what = if is_latitude { "latitude" } else { "longitude" };
                        let bad =
                            || TableError::BadPlace { line: row.line, text: excerpt(text), what };
                        Some(angles::parse(text, is_latitude).ok_or_else(bad)?)
                    }
                    other => other?.map(|degrees| (degrees, None)),
                };
                Ok(degrees
                    .map(|(degrees, own)| Hemisphere::signed(own.or(hemispheres[axis]), degrees)))
            }),
            Places::Joined { column } => return Ok(joined_place(row, column)?),
        };
        Ok(x?.zip(y?).map(Coord::from))
    }
}

/// An address without its coordinates is a blank place, and any other text an error.
fn joined_place(row: &Row, column: usize) -> std::result::Result<Option<Coord>, TableError> {
    let text = row.get(column);
    match place_in_field(text) {
        None if text.ends_with(')') || !text.contains(char::is_alphabetic) && !text.is_empty() => {
            Err(TableError::BadPlace { line: row.line, text: excerpt(text), what: "point" })
        }
        place => Ok(place),
    }
}

/// From `POINT (X Y)`, or from `LAT, LON`, which may be in brackets after an address.
fn place_in_field(text: &str) -> Option<Coord> {
    if let Some([point]) = wkt::points(text, "POINT").as_deref() {
        return Some(*point);
    }
    let pair = text.strip_suffix(')').and_then(|open| open.rsplit('(').next()).unwrap_or(text);
    let (lat, lon) = pair.split_once(',').filter(|(lat, _)| lat.contains('.'))?;
    let place = Coord { x: lon.trim().parse::<f64>().ok()?, y: lat.trim().parse::<f64>().ok()? };
    (place.x.abs() <= 180.0 && place.y.abs() <= 90.0).then_some(place)
}
