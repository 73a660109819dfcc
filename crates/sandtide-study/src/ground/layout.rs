//! The study's grid, on which its positions and its rasters lie.

use geo::{Coord, Line};
use sandtide_geo::{Frame, GroundSizes, Part, Pixel};

use crate::geometry::plane::Plane;
use crate::units::Meters;

/// Coarser cells merge streets, and hide most of the trapped.
pub(crate) const STREET_CELL: f64 = 10.0;
/// The peak of a study on the grid, with every layer.
pub(crate) const BYTES_PER_CELL: usize = 96;

#[derive(Clone)]
pub(crate) struct Layout {
    /// Positions everywhere are in its pixel space.
    pub frame: Frame,
    pub sizes: GroundSizes,
    pub plane: Plane,
    /// Whether people walk from cell to cell. Otherwise the grid only shows the results, and is never held whole.
    pub is_walked: bool,
}

impl Layout {
    pub fn new(frame: Frame, sizes: GroundSizes, is_walked: bool) -> Self {
        let plane = Plane { cell: sizes.in_row(frame.shape.rows() / 2) };
        Self { frame, sizes, plane, is_walked }
    }

    /// Between two positions that are near each other.
    pub fn distance(&self, from: Pixel, to: Pixel) -> Meters {
        Meters(self.sizes.distance(from, to))
    }

    /// The ends of a line in the plane.
    pub fn pixels(&self, line: Line) -> (Pixel, Pixel) {
        (self.plane.pixel(line.start), self.plane.pixel(line.end))
    }

    /// Where a point in the study's system lies in the plane.
    pub fn point_in_plane(&self, point: Coord) -> Coord {
        self.plane.point(self.frame.to_pixel(point))
    }

    /// The same for a shape.
    pub fn part_in_plane(&self, part: &Part) -> Part {
        self.plane.part(&part.in_pixels(&self.frame))
    }
}
