//! What both of OpenStreetMap's formats hold.

use geo::Coord;

use crate::{Result, Tags};

/// What one pass over the file is for.
pub(super) enum Visitor<'a> {
    /// Takes each node's id and place.
    Nodes(&'a mut dyn FnMut(i64, Coord, Tags<'_, '_>) -> Result<()>),
    /// Takes each way's nodes.
    Ways(&'a mut dyn FnMut(&[i64], Tags<'_, '_>) -> Result<()>),
}

/// The value of a key, or nothing.
pub(super) fn value_of<'a>(tags: &'a [(impl AsRef<str>, impl AsRef<str>)], key: &str) -> &'a str {
    tags.iter().find(|(own, _)| own.as_ref() == key).map_or("", |(_, value)| value.as_ref())
}
