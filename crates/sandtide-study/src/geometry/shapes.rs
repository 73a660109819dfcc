//! Barriers or refuges as exact shapes in the plane, with a spatial index.

use std::ops::Range;

use geo::indexed::IntervalTreeMultiPolygon;
use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{BoundingRect, Coord, Intersects, Line, MultiPolygon, Point};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use sandtide_geo::Part;

/// A point stands for a disc of this radius: someone this near a road's line is on the road.
pub(crate) const HALF_STREET: f64 = 5.0;
/// Cuts nearer to each other than this, in meters, are one.
const SHORTEST_PIECE: f64 = 1e-6;
/// A line is this thick on each side, so that one which only just meets a road still cuts it.
const HALF_LINE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Point,
    Line,
    /// With its position among the polygons.
    Ring(usize),
}

pub(crate) struct Shapes {
    edges: RTree<GeomWithData<Line, (Kind, u32)>>,
    boxes: RTree<GeomWithData<Rectangle<Point>, usize>>,
    polygons: Vec<(IntervalTreeMultiPolygon<f64>, u32)>,
}

impl Shapes {
    /// Each part comes with the number of its owner. O(n log n) for n edges.
    pub fn new(parts: impl IntoIterator<Item = (Part, u32)>) -> Self {
        let mut edges = Vec::new();
        let mut boxes = Vec::new();
        let mut polygons = Vec::new();
        for (part, owner) in parts {
            let kind = match part {
                Part::Point(_) => Kind::Point,
                Part::Line(_) => Kind::Line,
                Part::Polygon(_) => Kind::Ring(polygons.len()),
            };
            edges.extend(part.edges().map(|edge| GeomWithData::new(edge, (kind, owner))));
            if let Part::Polygon(polygon) = part {
                let corners = polygon
                    .bounding_rect()
                    .map(|rect| Rectangle::from_corners(rect.min().into(), rect.max().into()));
                boxes.extend(corners.map(|corners| GeomWithData::new(corners, polygons.len())));
                polygons.push((IntervalTreeMultiPolygon::new(&MultiPolygon(vec![polygon])), owner));
            }
        }
        Self { edges: RTree::bulk_load(edges), boxes: RTree::bulk_load(boxes), polygons }
    }

    pub fn is_empty(&self) -> bool {
        self.edges.size() == 0
    }

    /// The owners of the shapes that cover a point.
    pub fn at(&self, point: Coord) -> impl Iterator<Item = u32> {
        let near = self.edges.locate_within_distance(point.into(), HALF_STREET.powi(2));
        let touching = near.filter(move |edge| match edge.data.0 {
            Kind::Point => true,
            Kind::Line => edge.distance_2(&point.into()) <= HALF_LINE.powi(2),
            Kind::Ring(_) => false,
        });
        let around =
            self.boxes.locate_all_at_point(point.into()).map(|found| &self.polygons[found.data]);
        let holding = around.filter(move |(polygon, _)| polygon.intersects(&point));
        touching.map(|edge| edge.data.1).chain(holding.map(|&(_, owner)| owner))
    }

    /// The nearest edge that lies within half a street of a point.
    pub fn edge_near(&self, point: Coord) -> Option<Line> {
        let near = self.edges.locate_within_distance(point.into(), HALF_STREET.powi(2));
        let lines = near.map(|edge| *edge.geom());
        lines.min_by(|&a, &b| distance_to(a, point).total_cmp(&distance_to(b, point)))
    }

    /// Whether a point is in a shape, or that near its outline.
    pub fn is_within_half_a_street(&self, point: Coord) -> bool {
        self.edges.locate_within_distance(point.into(), HALF_STREET.powi(2)).next().is_some()
            || self.at(point).next().is_some()
    }

    /// Adds the shares of a road at which it enters or leaves a shape. Between two of them, it is either
    /// covered all the way or not at all.
    pub fn cut(&self, road: Line, cuts: &mut Vec<f64>) {
        let length = length_of(road);
        for edge in self.edges.locate_in_envelope_intersecting(around(road, HALF_STREET)) {
            let kind = edge.data.0;
            let edge = *edge.geom();
            let mut cut_disc = |center: Coord, radius: f64| {
                let share = share_along(road, center);
                let half_chord = (radius.powi(2)
                    - length_of(Line::new(at_share(road, share), center)).powi(2))
                .sqrt();
                cuts.extend(
                    [-half_chord, half_chord]
                        .map(|offset| share + offset / length)
                        .into_iter()
                        .filter(|cut| cut.is_finite()),
                );
            };
            match kind {
                Kind::Point => cut_disc(edge.start, HALF_STREET),
                Kind::Line => meetings(road, edge)
                    .chain([edge.start, edge.end])
                    .for_each(|at| cut_disc(at, HALF_LINE)),
                Kind::Ring(_) => cuts.extend(meetings(road, edge).map(|at| share_along(road, at))),
            }
        }
    }

    /// Whether a straight walk crosses a line, or enters a polygon. It may leave one that it starts in.
    pub fn block(&self, walk: Line) -> bool {
        let mut left = Vec::new();
        let near = self.edges.locate_in_envelope_intersecting(walk.envelope());
        near.filter(|edge| crosses(walk, *edge.geom())).any(|edge| match edge.data.0 {
            Kind::Ring(polygon) if !left.contains(&polygon) => {
                left.push(polygon);
                !self.polygons[polygon].0.intersects(&walk.start)
            }
            _ => true,
        })
    }
}

/// A walk that starts on the edge does not cross it. An edge's end counts for one of the edges there.
fn crosses(walk: Line, edge: Line) -> bool {
    let side = |line: Line, point: Coord| {
        line.dx() * (point.y - line.start.y) - line.dy() * (point.x - line.start.x)
    };
    side(edge, walk.start) * side(edge, walk.end) < 0.0
        && (side(walk, edge.start) > 0.0) != (side(walk, edge.end) > 0.0)
}

/// Where two lines meet: nowhere, at a point, or at both ends of what they share.
fn meetings(a: Line, b: Line) -> impl Iterator<Item = Coord> {
    let points = match line_intersection(a, b) {
        None => [None, None],
        Some(LineIntersection::SinglePoint { intersection, .. }) => [Some(intersection), None],
        Some(LineIntersection::Collinear { intersection }) => {
            [Some(intersection.start), Some(intersection.end)]
        }
    };
    points.into_iter().flatten()
}

pub(crate) fn around(line: Line, reach: f64) -> AABB<Point> {
    let bounds = line.envelope();
    let reach = Point::new(reach, reach);
    AABB::from_corners(bounds.lower() - reach, bounds.upper() + reach)
}

pub(crate) fn length_of(line: Line) -> f64 {
    (line.dx() * line.dx() + line.dy() * line.dy()).sqrt()
}

/// The share of a line at which it is abreast of a point, which may be under 0 or over 1.
pub(crate) fn share_along(line: Line, point: Coord) -> f64 {
    let offset = point - line.start;
    let square = line.dx() * line.dx() + line.dy() * line.dy();
    if square > 0.0 { (offset.x * line.dx() + offset.y * line.dy()) / square } else { 0.0 }
}

pub(crate) fn at_share(line: Line, share: f64) -> Coord {
    if share == 1.0 { line.end } else { line.start + line.delta() * share }
}

/// The point of a line that is nearest to another.
pub(crate) fn nearest_on(line: Line, point: Coord) -> Coord {
    at_share(line, share_along(line, point).clamp(0.0, 1.0))
}

pub(crate) fn distance_to(line: Line, point: Coord) -> f64 {
    length_of(Line::new(nearest_on(line, point), point))
}

/// The pieces into which some shares cut a line of this length, in order.
pub(crate) fn pieces_between(mut cuts: Vec<f64>, length: f64) -> impl Iterator<Item = Range<f64>> {
    let least = SHORTEST_PIECE / length;
    cuts.retain(|&cut| least < cut && cut < 1.0 - least);
    cuts.sort_by(f64::total_cmp);
    cuts.dedup_by(|next, kept| *next - *kept < least);
    let mut start = 0.0;
    cuts.into_iter().chain([1.0]).map(move |end| std::mem::replace(&mut start, end)..end)
}
