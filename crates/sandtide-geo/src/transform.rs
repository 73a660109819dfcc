//! Pixel space, and the way from it to a system's coordinates.

use geo::Coord;
use sandtide::Cell;

use crate::{Error, Result};

/// Positions this near to a cell's edge, in cells, are on it. Decimal degrees are never exact.
const ON_EDGE: f64 = 1e-7;

/// A position on a grid. Cell (0, 0) spans 0 to 1 both ways.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    /// Across.
    pub col: f64,
    /// Down.
    pub row: f64,
}

/// The sides of a cell, in a unit that the context gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// From one column to the next.
    pub width: f64,
    /// From one row to the next.
    pub height: f64,
}

/// From pixel space to a system's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The outer corner of the first cell.
    pub origin: Coord,
    /// The move from one column to the next.
    pub across: Coord,
    /// The move from one row to the next.
    pub down: Coord,
}

impl Pixel {
    /// The middle of a cell.
    pub fn center_of(cell: Cell) -> Self {
        Self { col: cell.col as f64 + 0.5, row: cell.row as f64 + 0.5 }
    }

    /// The position this share of the way to `end`.
    pub fn toward(self, end: Self, share: f64) -> Self {
        (Coord::from(self) + (Coord::from(end) - self.into()) * share).into()
    }

    /// The distance in cells.
    pub fn distance(self, other: Self) -> f64 {
        (other.col - self.col).hypot(other.row - self.row)
    }
}

/// Shapes in pixel space have the column as X, and the row as Y.
impl From<Pixel> for Coord {
    fn from(pixel: Pixel) -> Self {
        Self { x: pixel.col, y: pixel.row }
    }
}

impl From<Coord> for Pixel {
    fn from(coord: Coord) -> Self {
        Self { col: coord.x, row: coord.y }
    }
}

impl Size {
    /// With equal sides.
    pub fn square(side: f64) -> Self {
        Self { width: side, height: side }
    }

    /// With both sides changed alike.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { width: change(self.width), height: change(self.height) }
    }

    /// Combines width with width, and height with height.
    pub fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self { width: combine(self.width, other.width), height: combine(self.height, other.height) }
    }

    /// The greater side.
    pub fn longer(self) -> f64 {
        self.width.max(self.height)
    }

    /// The lesser side.
    pub fn shorter(self) -> f64 {
        self.width.min(self.height)
    }

    /// Width times height.
    pub fn area(self) -> f64 {
        self.width * self.height
    }

    /// The distance between two positions on a grid of such cells.
    pub fn distance(self, from: Pixel, to: Pixel) -> f64 {
        ((to.col - from.col) * self.width).hypot((to.row - from.row) * self.height)
    }
}

impl Transform {
    /// Pixel space itself.
    pub const IDENTITY: Self = Self {
        origin: Coord { x: 0.0, y: 0.0 },
        across: Coord { x: 1.0, y: 0.0 },
        down: Coord { x: 0.0, y: 1.0 },
    };

    /// A grid with north at the top, from its top left corner.
    pub fn north_up(origin: Coord, cell: Size) -> Self {
        let (across, down) = (Coord { x: cell.width, y: 0.0 }, Coord { x: 0.0, y: -cell.height });
        Self { origin, across, down }
    }

    /// The coordinates of a position.
    pub fn apply(&self, pixel: Pixel) -> Coord {
        self.origin + self.across * pixel.col + self.down * pixel.row
    }

    /// The position of some coordinates.
    pub fn invert(&self, point: Coord) -> Pixel {
        let Coord { x, y } = point - self.origin;
        let area = self.signed_area();
        let snap = |at: f64| if (at - at.round()).abs() < ON_EDGE { at.round() } else { at };
        Pixel {
            col: snap((x * self.down.y - y * self.down.x) / area),
            row: snap((y * self.across.x - x * self.across.y) / area),
        }
    }

    /// The same grid, with its first cell's corner at `corner`.
    pub fn starting_at(self, corner: Pixel) -> Self {
        Self { origin: self.apply(corner), ..self }
    }

    /// The same corner, with cells whose sides are `scale` times as long.
    pub fn scaled(self, scale: Size) -> Self {
        Self { across: self.across * scale.width, down: self.down * scale.height, ..self }
    }

    /// In the system's unit.
    pub fn cell_size(&self) -> Size {
        let length = |step: Coord| step.x.hypot(step.y);
        Size { width: length(self.across), height: length(self.down) }
    }

    /// A heading in degrees clockwise from the Y axis, as one from the side of row 0 toward that of the last column.
    pub fn heading_on_grid(&self, heading: f64) -> f64 {
        let top = (-self.down.x).atan2(-self.down.y).to_degrees();
        if self.signed_area() < 0.0 { heading - top } else { top - heading }
    }

    /// Whether rows run along X and columns along Y.
    pub fn is_upright(&self) -> bool {
        self.across.y == 0.0 && self.down.x == 0.0
    }

    /// Fails unless its cells have a place and an area.
    pub fn checked(self) -> Result<Self> {
        let is_placed = self.origin.x.is_finite() && self.origin.y.is_finite();
        if is_placed && self.signed_area().is_normal() {
            Ok(self)
        } else {
            Err(Error::BrokenTransform(self))
        }
    }

    fn signed_area(&self) -> f64 {
        self.across.x * self.down.y - self.across.y * self.down.x
    }
}
