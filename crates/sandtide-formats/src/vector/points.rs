//! A CSV of points, recognized by its header.

use super::{Feature, Part};
use crate::error::{invalid, refuse};
use crate::table::{Table, parse_number};
use crate::{Crs, Result};

const LON_LAT: [&[&str]; 2] = [&["lon", "long", "lng", "longitude"], &["lat", "latitude"]];
const X_Y: [&[&str]; 2] = [
    &["x", "easting", "east", "pointx", "xcoord"],
    &["y", "northing", "north", "pointy", "ycoord"],
];

/// `None` if the text is a matrix of numbers instead.
pub(super) fn read(text: &str) -> Result<Option<(Vec<Feature>, Option<Crs>)>> {
    let table = Table::parse(text)?;
    let lon_lat = table.find_header(LON_LAT);
    let Some((header, columns)) = lon_lat.or_else(|| table.find_header(X_Y)) else {
        if table
            .rows
            .first()
            .is_some_and(|row| row.fields.len() == 2 || table.number(row, 0).is_err())
        {
            refuse!(
                "a CSV of points needs a header that names its columns x and y, or lon and lat"
            );
        }
        return Ok(None);
    };
    let names = &table.rows[header].fields;
    let mut items = Vec::new();
    for row in table.body(header + 1, names.len()) {
        let row = row?;
        let [x, y] = columns.map(|column| {
            let number = table.number(row, column)?.filter(|number| number.is_finite());
            number.ok_or_else(|| invalid!("line {} has no {}", row.line, &names[column]))
        });
        // Numbers are kept in one spelling, whatever the file's decimal mark.
        let text = |column| match (
            table.number(row, column),
            row.fields.get(column).unwrap_or_default(),
        ) {
            (Ok(Some(number)), field) if field.contains(',') => number.to_string(),
            (Err(_), field) if parse_number(field).is_some() => {
                format!("{field} (decimal or thousands?)")
            }
            (_, field) => field.into(),
        };
        let attributes =
            names.iter().enumerate().map(|(column, name)| (name.into(), text(column))).collect();
        items.push(Feature { parts: vec![Part::Point([x?, y?])], attributes, if_swapped: None });
    }
    Ok(Some((items, lon_lat.map(|_| Crs::wgs84()))))
}
