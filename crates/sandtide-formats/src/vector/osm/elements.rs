//! What all of OpenStreetMap's formats hold.

use geo::Coord;

use crate::{Result, Tags};

/// What one pass over the file is for.
pub(super) enum Visitor<'a> {
    /// Takes each node's id and place. One that a way places by itself comes again, without tags.
    Nodes(&'a mut dyn FnMut(i64, Coord, Tags<'_, '_>) -> Result<()>),
    /// Takes each way's nodes.
    Ways(&'a mut dyn FnMut(&[i64], Tags<'_, '_>) -> Result<()>),
}

/// The value of a key, or nothing.
pub(super) fn value_of<'a>(tags: &'a [(impl AsRef<str>, impl AsRef<str>)], key: &str) -> &'a str {
    tags.iter().find(|(own, _)| own.as_ref() == key).map_or("", |(_, value)| value.as_ref())
}

/// For a node of which a download gives only the place. No real id is this far below 0.
pub(super) fn id_at(place: Coord) -> i64 {
    let steps =
        |degrees: f64, most: f64| ((degrees.clamp(-most, most) + most) * 1e7).round() as i64;
    -(1 << 40) - steps(place.x, 180.0) * (1 << 31) - steps(place.y, 90.0)
}
