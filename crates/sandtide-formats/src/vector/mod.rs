//! Points, lines and polygons.

mod geojson;
mod points;
mod shapefile;

use std::path::Path;

use sandtide::Cell;

use crate::crs::Reprojection;
use crate::error::{InFile, invalid, refuse};
use crate::frame::tidy;
use crate::raster::{Format, read_start};
use crate::table::decode;
use crate::{Crs, Frame, Inputs, Point, Result, burn};

/// A straight edge bends when it is reprojected, so it is split into pieces of this many cells.
const LONGEST_EDGE: f64 = 32.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Point(Point),
    Line(Vec<Point>),
    /// Its outer ring and its holes, in any order.
    Polygon(Vec<Vec<Point>>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Feature {
    pub parts: Vec<Part>,
    /// Names and values, as text.
    pub attributes: Vec<(String, String)>,
    /// Where it would be if its coordinates were given in the wrong order.
    pub if_swapped: Option<Point>,
}

#[derive(Clone, Debug)]
pub(crate) struct Features {
    pub name: String,
    pub crs: Option<Crs>,
    pub items: Vec<Feature>,
}

/// Whether a polygon marks the cells that its outline touches, besides those whose centers it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outline {
    /// Only if it holds no center, so that a small one does not vanish.
    IfNeeded,
    /// So that a thin one has no gaps.
    Always,
}

impl Inputs {
    /// Reads a vector file, whatever it is called. `None` means that the file is not one.
    pub(crate) fn features(&mut self, path: &Path) -> Result<Option<Features>> {
        let Some((items, crs)) = self.read_features(path).in_file(path)? else {
            return Ok(None);
        };
        let name = path.display().to_string();
        if items.iter().all(|item| item.parts.is_empty()) {
            refuse!("{name} has no points, lines or polygons");
        }
        if items.iter().flat_map(Feature::points).flatten().any(|at| !at.is_finite()) {
            refuse!("{name} has a coordinate that is not a finite number");
        }
        self.files.push(path.into());
        Ok(Some(Features { name, crs: crs.or_else(|| self.crs.clone()), items }))
    }

    fn read_features(&mut self, path: &Path) -> Result<Option<(Vec<Feature>, Option<Crs>)>> {
        let start = read_start(path)?;
        if start.starts_with(shapefile::MAGIC) {
            return shapefile::read(path, self).map(Some);
        }
        if start.starts_with(b"SQLite format") {
            refuse!(
                "GeoPackage is not supported; convert it with `ogr2ogr places.geojson -t_srs EPSG:4326 {}`",
                path.display()
            );
        }
        if Format::of(&start) != Format::Matrix {
            return Ok(None);
        }
        let bytes = std::fs::read(path)?;
        let text = decode(&bytes);
        if text.trim_start().starts_with('{') {
            geojson::read(&text, path, self).map(Some)
        } else {
            points::read(&text)
        }
    }
}

impl Part {
    /// Its points, a path or ring at a time.
    pub fn paths(&self) -> impl Iterator<Item = &[Point]> + Clone {
        let (single, rings): (&[Point], &[Vec<Point>]) = match self {
            Self::Point(point) => (std::slice::from_ref(point), &[]),
            Self::Line(points) => (points, &[]),
            Self::Polygon(rings) => (&[], rings),
        };
        std::iter::once(single).chain(rings.iter().map(Vec::as_slice))
    }

    /// On a grid in degrees, a line or polygon is placed on three turns of the globe. Moving its points
    /// one by one would turn it inside out where it crosses the grid's first longitude.
    pub fn in_pixels(&self, frame: &Frame) -> Vec<Self> {
        let turn = frame.crs.as_ref().and_then(Crs::full_turn);
        let shifts = turn.map_or(vec![0.0], |turn| vec![-turn, 0.0, turn]).into_iter();
        let path = |points: &Vec<Point>, shift: f64| {
            points.iter().map(|[x, y]| frame.placement().invert([x + shift, *y])).collect()
        };
        match self {
            Self::Point(point) => vec![Self::Point(frame.to_pixel(*point))],
            Self::Line(points) => shifts.map(|shift| Self::Line(path(points, shift))).collect(),
            Self::Polygon(rings) => shifts
                .map(|shift| Self::Polygon(rings.iter().map(|ring| path(ring, shift)).collect()))
                .collect(),
        }
    }
}

impl Feature {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.parts.iter().flat_map(Part::paths).flatten().copied()
    }

    /// The value of the first of these attributes that it has, in any letter case.
    pub fn attribute(&self, names: &[&str]) -> Option<&str> {
        let named =
            |name: &&str| self.attributes.iter().find(|(own, _)| crate::table::key(own) == *name);
        names.iter().find_map(named).map(|(_, value)| value.trim())
    }
}

impl Features {
    pub fn point(name: String, point: Point, crs: Option<Crs>) -> Self {
        Self {
            name,
            crs,
            items: vec![Feature { parts: vec![Part::Point(point)], ..Feature::default() }],
        }
    }

    /// Features without a system are taken to be in the frame's.
    pub fn into_system_of(mut self, frame: &Frame) -> Result<Self> {
        let name = &self.name;
        let reprojection = match (&self.crs, &frame.crs) {
            (Some(ours), Some(theirs)) => Reprojection::new(ours, theirs).map_err(|cause| {
                invalid!("{name}: {cause}; give coordinates in the raster's system, as `ogr2ogr -t_srs {} OUT IN` does for a file", theirs.for_gdal())
            })?,
            (Some(ours), None) => refuse!("{name} is in {ours}, but {} has no coordinate system; name it with --crs", frame.name),
            (None, _) => Reprojection::identity(),
        };
        let is_lonlat = self.crs.as_ref().is_some_and(|crs| crs.full_turn() == Some(360.0));
        for item in &mut self.items {
            if is_lonlat && let Some([x, y]) = item.points().find(|point| point[1].abs() > 90.0) {
                refuse!(
                    "{name}: {y} in ({x}, {y}) is not a latitude; the longitude comes first, so are they swapped?"
                );
            }
            let first = item.points().next();
            item.if_swapped = first.and_then(|[x, y]| reprojection.apply([y, x]).ok());
            let moved = item.parts.iter().map(|part| reproject(part, &reprojection, frame));
            item.parts =
                moved.collect::<Result<_>>().map_err(|cause| invalid!("{name}: {cause}"))?;
        }
        Ok(Self { crs: frame.crs.clone(), ..self })
    }

    /// Calls `mark` with each covered cell and its feature's index. A point off the grid is an error.
    /// Lines and polygons are cut at its edge, and at least one must be left.
    pub fn burn(
        &self,
        frame: &Frame,
        outline: Outline,
        inputs: &mut Inputs,
        mark: &mut impl FnMut(Cell, usize),
    ) -> Result<()> {
        let mut missed = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let marked = std::cell::Cell::new(0usize);
            let mut mark = |cell| {
                marked.update(|count| count + 1);
                mark(cell, index);
            };
            for part in item.parts.iter().flat_map(|part| part.in_pixels(frame)) {
                match part {
                    Part::Point(point) => mark(
                        frame
                            .cell_at_pixel(point)
                            .ok_or_else(|| self.off_the_grid(index, frame))?,
                    ),
                    Part::Line(points) => burn::line(frame, &points, &mut mark),
                    Part::Polygon(rings) => {
                        let before = marked.get();
                        burn::polygon(frame, &rings, &mut mark);
                        if outline == Outline::Always || marked.get() == before {
                            rings.iter().for_each(|ring| burn::line(frame, ring, &mut mark));
                        }
                    }
                }
            }
            if marked.get() == 0 {
                missed.push(index);
            }
        }
        if missed.len() == self.items.len() {
            return Err(self.off_the_grid(0, frame));
        }
        if let Some(first) = missed.first() {
            let (name, count, all) = (&self.name, missed.len(), self.items.len());
            inputs.warn(format!("{name}: {count} of {all} features are empty or off the grid, the first being number {}", first + 1));
        }
        Ok(())
    }

    pub fn off_the_grid(&self, index: usize, frame: &Frame) -> crate::Error {
        let item = &self.items[index];
        let which = if self.items.len() > 1 {
            format!("{}: feature {}", self.name, index + 1)
        } else {
            self.name.clone()
        };
        let at = item
            .points()
            .next()
            .map_or(String::new(), |[x, y]| format!(" at ({}, {})", tidy(x), tidy(y)));
        let is_swapped = item.if_swapped.is_some_and(|point| frame.cell_at(point).is_some());
        let hint = if is_swapped {
            "; it fits with its coordinates swapped: X or longitude comes first"
        } else {
            ""
        };
        invalid!("{which}{at} is off {}, which spans {}{hint}", frame.name, frame.extent())
    }
}

fn reproject(part: &Part, reprojection: &Reprojection, frame: &Frame) -> Result<Part> {
    let path = |points: &Vec<Point>| -> Result<Vec<Point>> {
        let mut moved =
            Vec::from_iter(points.first().map(|&first| reprojection.apply(first)).transpose()?);
        for &[from, to] in points.array_windows() {
            let last = reprojection.apply(to)?;
            let (start, end) = (frame.to_pixel(moved[moved.len() - 1]), frame.to_pixel(last));
            let pieces = ((end[0] - start[0]).hypot(end[1] - start[1]) / LONGEST_EDGE)
                .ceil()
                .clamp(1.0, 1000.0);
            for piece in 1..pieces as usize {
                moved.push(reprojection.apply(
                    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * piece as f64 / pieces),
                )?);
            }
            moved.push(last);
        }
        if let (Some(turn), Some(&first)) =
            (frame.crs.as_ref().and_then(Crs::full_turn), part.paths().flatten().next())
        {
            // Longitudes come out between ±180, which tears a shape that crosses that meridian.
            let mut previous = reprojection.apply(first)?[0];
            for [longitude, _] in &mut moved {
                *longitude -= ((*longitude - previous) / turn).round() * turn;
                previous = *longitude;
            }
        }
        Ok(moved)
    };
    Ok(match part {
        _ if reprojection.is_identity() => part.clone(),
        Part::Point(point) => Part::Point(reprojection.apply(*point)?),
        Part::Line(points) => Part::Line(path(points)?),
        Part::Polygon(rings) => Part::Polygon(rings.iter().map(path).collect::<Result<_>>()?),
    })
}
