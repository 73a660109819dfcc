//! A single point, line or polygon.

use geo::{Coord, Geometry, Line, LineString, MapCoords, Polygon};

use crate::Frame;

/// A feature has any number of these.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Part {
    Point(Coord),
    Line(LineString),
    Polygon(Polygon),
}

impl Part {
    /// Appends the parts of a geometry. Empty ones are left out.
    pub(super) fn split(geometry: Geometry, parts: &mut Vec<Self>) {
        let mut add = |inner: Geometry| Self::split(inner, parts);
        match geometry {
            Geometry::Point(point) => parts.push(Self::Point(point.0)),
            Geometry::LineString(line) => match line.0[..] {
                [] => {}
                [only] => parts.push(Self::Line(vec![only; 2].into())),
                _ => parts.push(Self::Line(line)),
            },
            Geometry::Polygon(polygon) if polygon.exterior().0.is_empty() => {}
            Geometry::Polygon(polygon) => parts.push(Self::Polygon(polygon)),
            Geometry::Line(line) => add(LineString::from(line).into()),
            Geometry::Rect(rect) => add(rect.to_polygon().into()),
            Geometry::Triangle(triangle) => add(triangle.to_polygon().into()),
            Geometry::MultiPoint(many) => many.into_iter().map(Into::into).for_each(add),
            Geometry::MultiLineString(many) => many.into_iter().map(Into::into).for_each(add),
            Geometry::MultiPolygon(many) => many.into_iter().map(Into::into).for_each(add),
            Geometry::GeometryCollection(many) => many.into_iter().for_each(add),
        }
    }

    /// Its points, a path or ring at a time.
    pub fn paths(&self) -> impl Iterator<Item = &[Coord]> + Clone {
        let (first, holes): (&[Coord], &[LineString]) = match self {
            Self::Point(point) => (std::slice::from_ref(point), &[]),
            Self::Line(line) => (&line.0, &[]),
            Self::Polygon(polygon) => (&polygon.exterior().0, polygon.interiors()),
        };
        std::iter::once(first).chain(holes.iter().map(|ring| &ring.0[..]))
    }

    /// All its points.
    pub fn points(&self) -> impl Iterator<Item = Coord> + Clone {
        self.paths().flatten().copied()
    }

    /// Its straight pieces. A point is one of no length.
    pub fn edges(&self) -> impl Iterator<Item = Line> {
        self.paths().flat_map(|path| {
            let lone = (path.len() == 1).then(|| Line::new(path[0], path[0]));
            path.array_windows().map(|&[start, end]| Line::new(start, end)).chain(lone)
        })
    }

    /// With every point moved.
    pub fn map(&self, moved: impl Fn(Coord) -> Coord + Copy) -> Self {
        match self {
            Self::Point(point) => Self::Point(moved(*point)),
            Self::Line(line) => Self::Line(line.map_coords(moved)),
            Self::Polygon(polygon) => Self::Polygon(polygon.map_coords(moved)),
        }
    }

    /// In pixel space, in one piece, on the turn of the globe that is nearest to the grid.
    pub fn in_pixels(&self, frame: &Frame) -> Self {
        let shift = self.points().next().map_or(Coord::zero(), |first| frame.turns_toward(first));
        self.map(|point| frame.placement().invert(point + shift).into())
    }

    /// On a grid in degrees, a line or polygon is placed on three turns of the globe. Moving its points
    /// one by one would turn it inside out where it crosses the grid's first longitude.
    pub(super) fn on_every_turn(&self, frame: &Frame) -> Vec<Self> {
        let Some(turn) = frame.full_turn().filter(|_| !matches!(self, Self::Point(_))) else {
            return vec![self.in_pixels(frame)];
        };
        let shifted =
            |x| self.map(|point| frame.placement().invert(point + Coord { x, y: 0.0 }).into());
        [-turn, 0.0, turn].map(shifted).into()
    }
}
