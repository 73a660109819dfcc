//! A shapefile lists a feature's rings with no word on which is a hole in which.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{Area, BoundingRect, LineString, MultiPolygon, Polygon};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, Envelope, RTree, RTreeObject};

struct Ring {
    /// With no holes.
    polygon: Polygon,
    signed_area: f64,
    bounds: AABB<[f64; 2]>,
}

/// Rings that wind like the largest are outlines, which may overlap. Each other ring is a hole in the
/// smallest outline around it, or else an outline too.
pub(super) fn polygons(rings: Vec<LineString>) -> MultiPolygon {
    let is_finite =
        |ring: &LineString| ring.coords().all(|at| at.x.abs() < 1e100 && at.y.abs() < 1e100);
    if rings.len() == 1 || !rings.iter().all(is_finite) {
        return rings.into_iter().map(|ring| Polygon::new(ring, Vec::new())).collect();
    }
    let mut rings: Vec<Ring> = rings.into_iter().filter_map(Ring::new).collect();
    rings.sort_by(|a, b| a.signed_area.abs().total_cmp(&b.signed_area.abs()));
    let winding = rings.last().map(|largest| largest.signed_area < 0.0);
    let (mut outlines, holes): (Vec<Ring>, Vec<Ring>) =
        rings.into_iter().partition(|ring| Some(ring.signed_area < 0.0) == winding);

    let boxes = outlines
        .iter()
        .enumerate()
        .map(|(index, ring)| GeomWithData::new(Rectangle::from_aabb(ring.bounds), index));
    let tree = RTree::bulk_load(boxes.collect());
    for hole in holes {
        let near = tree
            .locate_all_at_point(hole.bounds.lower())
            .filter(|outline| outline.envelope().contains_envelope(&hole.bounds));
        let mut around: Vec<usize> = near.map(|outline| outline.data).collect();
        around.sort_unstable();
        // The largest is not tested, since that would walk a long coast once for every lake.
        let largest = around.pop();
        match around.into_iter().find(|&index| outlines[index].holds(&hole)).or(largest) {
            Some(index) => outlines[index].polygon.interiors_push(hole.polygon.into_inner().0),
            None => outlines.push(hole),
        }
    }
    outlines.into_iter().map(|ring| ring.polygon).collect()
}

impl Ring {
    fn new(ring: LineString) -> Option<Self> {
        let polygon = Polygon::new(ring, Vec::new());
        let bounds = polygon.bounding_rect()?;
        let bounds = AABB::from_corners(bounds.min().into(), bounds.max().into());
        Some(Self { signed_area: polygon.signed_area(), polygon, bounds })
    }

    fn holds(&self, hole: &Self) -> bool {
        let mut positions = hole
            .polygon
            .exterior()
            .coords()
            .map(|&at| coord_pos_relative_to_ring(at, self.polygon.exterior()));
        positions.find(|&position| position != CoordPos::OnBoundary) != Some(CoordPos::Outside)
    }
}
