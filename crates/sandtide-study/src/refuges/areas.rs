//! The listed refuges at their true shapes, for walking along roads.

use std::ops::Range;

use geo::Line;
use sandtide_geo::{Part, Pixel};

use crate::geometry::plane::Plane;
use crate::geometry::shapes::{Shapes, length_of, pieces_between};
use crate::refuges::listing::Listing;

/// Refuges are known by their positions in the listing.
pub(crate) struct Areas {
    pub listing: Listing,
    /// Lines and polygons. A road in one is safe.
    shapes: Shapes,
    /// A road only passes these.
    points: Shapes,
    plane: Plane,
}

impl Areas {
    pub fn new(listing: Listing, plane: Plane) -> Self {
        let mut shapes = Vec::new();
        let mut points = Vec::new();
        for (number, item) in (0..).zip(&listing.items) {
            for part in &item.parts {
                let kind = if matches!(part, Part::Point(_)) { &mut points } else { &mut shapes };
                kind.push((plane.part(part), number));
            }
        }
        Self { listing, shapes: Shapes::new(shapes), points: Shapes::new(points), plane }
    }

    pub fn is_empty(&self) -> bool {
        self.listing.patches.is_empty() && self.shapes.is_empty()
    }

    /// The pieces of a straight walk, as shares of it. Each lies wholly inside or outside each area.
    pub fn pieces(&self, from: Pixel, to: Pixel) -> impl Iterator<Item = Range<f64>> + use<> {
        let line = Line::new(self.plane.point(from), self.plane.point(to));
        let mut cuts = Vec::new();
        self.shapes.cut(line, &mut cuts);
        for patch in &self.listing.patches {
            patch.cut(from, to, &mut cuts);
        }
        pieces_between(cuts, length_of(line))
    }

    pub fn holding_road(&self, pixel: Pixel) -> impl Iterator<Item = u32> {
        let patches = self.listing.patches.iter().filter_map(move |patch| patch.at(pixel));
        self.shapes.at(self.plane.point(pixel)).chain(patches)
    }

    pub fn holding_person(&self, pixel: Pixel) -> impl Iterator<Item = u32> {
        self.holding_road(pixel).chain(self.points.at(self.plane.point(pixel)))
    }
}
