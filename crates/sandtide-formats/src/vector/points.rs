//! A CSV of points, recognized by its header.

use geo::Point;
use sandtide_geo::{Attributes, Budget, Column, Crs, Features, Part, excerpt};

use crate::table::{Header, Table};
use crate::{Columns, Result, TableError, VectorError};

const LON_LAT: [&[&str]; 2] = [&["lon", "long", "lng", "longitude"], &["lat", "latitude"]];
const X_Y: [&[&str]; 2] = [
    &["x", "easting", "east", "pointx", "xcoord"],
    &["y", "northing", "north", "pointy", "ycoord"],
];

/// `None` if the text is a matrix of numbers instead.
pub(super) fn read(text: &str, wanted: Columns, budget: Budget) -> Result<Option<Features>> {
    let table = Table::new(text);
    let lon_lat = table.find_header(LON_LAT);
    let mut features = Features::default();
    features.crs = lon_lat.is_some().then(Crs::wgs84);
    let Some(Header { first_row, names, columns: axes }) =
        lon_lat.or_else(|| table.find_header(X_Y))
    else {
        let first = table.rows().next();
        if first
            .is_some_and(|row| row.width() == 2 || row.number(0, table.marks(0, |_| true)).is_err())
        {
            return Err(VectorError::NoHeader.into());
        }
        return Ok(None);
    };
    let used: Vec<usize> =
        (0..names.width()).filter(|&column| wanted.include(names.get(column))).collect();
    let mut columns: Vec<Column> =
        used.iter().map(|&column| Column::new(names.get(column))).collect();

    // Lists grow by doubling, and a value costs two indices besides its text.
    let (count, each) =
        (table.rows().count() - first_row, 2 * (size_of::<Part>() + 8 + 16 * used.len()));
    budget.require(2.0 * text.len() as f64 + count as f64 * each as f64, || {
        format!("{count} points")
    })?;

    let marks = table.marks(first_row, |column| axes.contains(&column));
    for (index, row) in table.body(first_row, names.width()).enumerate() {
        let row = row?;
        let [x, y] = axes.map(|column| {
            let number = row.number(column, marks)?.filter(|number| number.is_finite());
            number.ok_or_else(|| TableError::Missing {
                line: row.line,
                column: excerpt(names.get(column)),
            })
        });
        features.push(Some(Point::new(x?, y?).into()));
        columns
            .iter_mut()
            .zip(&used)
            .for_each(|(column, &field)| column.set(index, row.get(field)));
    }
    features.attributes = Attributes { columns, marks };
    Ok(Some(features))
}
