//! A CSV of points, recognized by its header.

use geo::Point;
use sandtide_geo::{Crs, Features, excerpt};

use super::Collector;
use crate::table::{Header, Table};
use crate::{Result, TableError, VectorError};

const LON_LAT: [&[&str]; 2] = [&["lon", "long", "lng", "longitude"], &["lat", "latitude"]];
const X_Y: [&[&str]; 2] = [
    &["x", "easting", "east", "pointx", "xcoord"],
    &["y", "northing", "north", "pointy", "ycoord"],
];

/// `None` if the text is a matrix of numbers instead.
pub(super) fn read(text: &str, mut collector: Collector) -> Result<Option<Features>> {
    let table = Table::new(text);
    let lon_lat = table.find_header(LON_LAT);
    let crs = lon_lat.is_some().then(Crs::wgs84);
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
    let used: Vec<(usize, usize)> = names
        .fields()
        .enumerate()
        .filter_map(|(field, name)| Some((field, collector.column(name)?)))
        .collect();
    let marks = table.marks(first_row, |column| axes.contains(&column));
    for row in table.body(first_row, names.width()) {
        let row = row?;
        let [x, y] = axes.map(|column| {
            let number = row.number(column, marks)?.filter(|number| number.is_finite());
            number.ok_or_else(|| TableError::Missing {
                line: row.line,
                column: excerpt(names.get(column)),
            })
        });
        used.iter().for_each(|&(field, column)| collector.set(column, row.get(field)));
        collector.push(Some(Point::new(x?, y?).into()))?;
    }
    let mut features = collector.finish();
    (features.crs, features.attributes.marks) = (crs, marks);
    Ok(Some(features))
}
