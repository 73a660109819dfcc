//! A point or a line in well-known text, as a table's field holds one.

use geo::Coord;

/// The places in a text such as `LINESTRING (1 2, 3 4)`, if it is of this kind. Heights are passed over.
pub(super) fn points(text: &str, kind: &str) -> Option<Vec<Coord>> {
    let (name, list) = text.trim().strip_suffix(')')?.split_once('(')?;
    let name = name.trim().to_uppercase();
    let point = |text: &str| {
        let mut numbers = text.split_whitespace().map(|number| number.parse::<f64>().ok());
        Some(Coord { x: numbers.next()??, y: numbers.next()?? })
    };
    name.trim_end_matches(['Z', 'M', ' ']).eq(kind).then(|| list.split(',').map(point).collect())?
}
