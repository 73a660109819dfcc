//! Bringing features into a grid's system.

use geo::{Coord, LineString, Polygon};

use super::{Features, Part};
use crate::{Crs, Error, Frame, Notes, Reprojection, Result};

/// A straight edge bends when it is reprojected, so it is split into pieces of this many cells.
const LONGEST_EDGE: f64 = 32.0;
const MOST_PIECES: f64 = 1000.0;

impl Features {
    /// Features without a system are taken to be in the frame's. Parts that its projection does not
    /// cover are left out.
    pub fn into_system_of(mut self, frame: &Frame, notes: &mut dyn Notes) -> Result<Self> {
        self.check()?;
        let reprojection = match (&self.crs, &frame.crs) {
            (Some(from), Some(to)) => {
                // Unlike the mean, the middle one is not moved by a stray.
                let near = self.parts[self.parts.len() / 2].points().next().unwrap_or_default();
                let reprojection = Reprojection::new(from, to, near).map_err(|cause| {
                    Error::ShapesUnprojectable {
                        layer: self.name.clone(),
                        target: to.clone(),
                        cause,
                    }
                })?;
                frame.warn_if_rough(&reprojection, &self.name, from, notes);
                reprojection
            }
            (Some(crs), None) => {
                let crs = crs.clone();
                let base = frame.name.clone();
                return Err(Error::BaseLacksSystem { layer: self.name, crs, base });
            }
            (None, _) => Reprojection::identity(),
        };
        let first = self.parts[0].points().next().unwrap_or_default();
        self.first_if_swapped = reprojection.apply(Coord { x: first.y, y: first.x }).ok();
        if !reprojection.is_identity() {
            self.retain(|part| {
                reproject(part, &reprojection, frame).map(|moved| *part = moved).is_some()
            });
        }
        if self.parts.is_empty() {
            return Err(self.off_the_grid(frame));
        }
        Ok(Self { crs: frame.crs.clone(), ..self })
    }

    fn check(&self) -> Result<()> {
        let layer = self.name.clone();
        let mut points = self.parts.iter().flat_map(Part::points);
        if self.parts.is_empty() {
            return Err(Error::NoShapes { layer });
        }
        if points.clone().any(|point| !(point.x.is_finite() && point.y.is_finite())) {
            return Err(Error::NotFinite { layer });
        }
        let is_lonlat = self.crs.as_ref().and_then(Crs::full_turn) == Some(360.0);
        match points.find(|point| is_lonlat && point.y.abs() > 90.0) {
            Some(point) => Err(Error::NotALatitude { layer, point }),
            None => Ok(()),
        }
    }
}

fn reproject(part: &Part, reprojection: &Reprojection, frame: &Frame) -> Option<Part> {
    let moved = |point| reprojection.apply(point).ok();
    let first = moved(part.points().next()?)?;
    let path = |path: &LineString| {
        let mut points = vec![moved(*path.0.first()?)?];
        for edge in path.lines() {
            let end = moved(edge.end)?;
            let cells = frame.to_pixel(points[points.len() - 1]).distance(frame.to_pixel(end));
            let pieces = (cells / LONGEST_EDGE).ceil().clamp(1.0, MOST_PIECES);
            for piece in 1..pieces as usize {
                points.push(moved(edge.start + edge.delta() * piece as f64 / pieces)?);
            }
            points.push(end);
        }
        if let Some(turn) = frame.full_turn() {
            // Longitudes come out between ±180, which tears a shape that crosses that meridian.
            let mut previous = first.x;
            for point in &mut points {
                point.x -= ((point.x - previous) / turn).round() * turn;
                previous = point.x;
            }
        }
        Some(LineString(points))
    };
    Some(match part {
        Part::Point(_) => Part::Point(first),
        Part::Line(line) => Part::Line(path(line)?),
        Part::Polygon(polygon) => {
            let holes = polygon.interiors().iter().filter(|ring| !ring.0.is_empty()).map(path);
            Part::Polygon(Polygon::new(path(polygon.exterior())?, holes.collect::<Option<_>>()?))
        }
    })
}
