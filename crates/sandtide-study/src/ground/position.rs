//! Places on the ground, and the straight walks that lead to them.

use sandtide_geo::Pixel;

use crate::support::ids::StreetId;
use crate::units::Meters;

/// Any walkable place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Position {
    /// A cell, in reading order, or a street.
    pub way: u32,
    /// The number of the street's segments that lie before it, with a fraction for the one that it is on.
    pub along: f64,
}

/// The nearest walkable place to somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Snap {
    pub position: Position,
    /// How far off it is.
    pub meters: Meters,
}

/// A straight walk off the roads: from a home to walkable ground, or from there to a refuge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub from: Pixel,
    pub to: Pixel,
    /// The walk on the flat that takes as long.
    pub meters: Meters,
}

impl Position {
    pub fn on_street(street: StreetId, along: f64) -> Self {
        Self { way: street.index() as u32, along }
    }

    pub fn in_cell(index: usize) -> Self {
        Self { way: index as u32, along: 0.0 }
    }

    pub fn street(self) -> StreetId {
        StreetId::new(self.way as usize)
    }
}
