//! The study's pixel space, stretched so that its unit is about a meter both ways.

use geo::Coord;
use sandtide_geo::{Part, Pixel, Size};

/// Shapes are searched here, where near means near on the ground. Lengths come from `GroundSizes`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    /// In the grid's middle row.
    pub cell: Size,
}

impl Plane {
    pub fn point(self, pixel: Pixel) -> Coord {
        Coord { x: pixel.col * self.cell.width, y: pixel.row * self.cell.height }
    }

    pub fn pixel(self, point: Coord) -> Pixel {
        Pixel { col: point.x / self.cell.width, row: point.y / self.cell.height }
    }

    /// A part that is in pixel space.
    pub fn part(self, part: &Part) -> Part {
        part.map(|pixel| self.point(pixel.into()))
    }

    /// Positions all along some parts that are in pixel space, about a meter apart, or fewer on a long edge.
    pub fn outline(self, parts: &[Part]) -> impl Iterator<Item = Pixel> {
        const MOST_ON_AN_EDGE: f64 = 200.0;
        parts.iter().flat_map(Part::edges).flat_map(move |edge| {
            let (from, to) = (Pixel::from(edge.start), Pixel::from(edge.end));
            let steps = self.cell.distance(from, to).ceil().min(MOST_ON_AN_EDGE);
            (0..=steps as u32).map(move |step| from.toward(to, f64::from(step) / steps.max(1.0)))
        })
    }
}
