//! KML. Every placemark is a feature, whatever folder it is in, and styles are passed over.

use std::mem::take;

use geo::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};
use sandtide_geo::{Crs, Features, excerpt};

use super::Collector;
use crate::xml::{self, Element};
use crate::{Result, VectorError};

/// The parts of the placemark that is being read.
#[derive(Default)]
struct Shapes {
    done: Vec<Geometry>,
    outer: Vec<Coord>,
    holes: Vec<LineString>,
    track: Vec<Coord>,
}

pub(super) fn read(text: &str, mut collector: Collector) -> Result<Features> {
    let (mut shapes, mut links) = (Shapes::default(), 0);
    xml::walk(text.as_bytes(), "KML file", |element, around| {
        let named = |element: &Element| element.attribute("name").unwrap_or_default();
        match (around.last().map_or("", Element::name), element.name()) {
            (_, "Placemark") => collector.push(Some(Geometry::GeometryCollection(
                GeometryCollection(take(&mut shapes).done),
            )))?,
            (_, "NetworkLink") => links += 1,
            _ if !around.iter().any(|outer| outer.name() == "Placemark") => {}
            ("Placemark", name @ ("name" | "description")) => {
                collector.set_named(name, element.text())
            }
            ("Data", "value") => {
                collector.set_named(&named(&around[around.len() - 1]), element.text())
            }
            (_, "SimpleData") => collector.set_named(&named(element), element.text()),
            _ => shapes.take(element, around).ok_or_else(|| VectorError::Coordinates {
                feature: collector.count() + 1,
                text: excerpt(element.text()),
            })?,
        }
        Ok(())
    })?;
    if links > 0 {
        return Err(VectorError::Links(links).into());
    }
    let mut features = collector.finish();
    features.crs = Some(Crs::wgs84());
    Ok(features)
}

impl Shapes {
    /// `None` if the element's coordinates are malformed.
    fn take(&mut self, element: &Element, around: &[Element]) -> Option<()> {
        let outer = |levels: usize| around.iter().rev().nth(levels).map_or("", Element::name);
        match (outer(1), outer(0), element.name()) {
            (_, "Point", "coordinates") => self
                .done
                .extend(points(element.text())?.into_iter().map(|at| Geometry::Point(Point(at)))),
            ("outerBoundaryIs", "LinearRing", "coordinates") => {
                self.outer = points(element.text())?
            }
            ("innerBoundaryIs", "LinearRing", "coordinates") => {
                self.holes.push(points(element.text())?.into())
            }
            (_, "LineString" | "LinearRing", "coordinates") => {
                self.done.push(LineString(points(element.text())?).into())
            }
            (.., "Polygon") => self
                .done
                .push(Polygon::new(take(&mut self.outer).into(), take(&mut self.holes)).into()),
            (_, "Track", "coord") if !element.text().is_empty() => {
                self.track.push(point(element.text().split_whitespace())?)
            }
            (.., "Track") => self.done.push(LineString(take(&mut self.track)).into()),
            _ => {}
        }
        Some(())
    }
}

/// Spaces part the points and commas their numbers, but Google Earth takes spaces beside a comma too.
fn points(text: &str) -> Option<Vec<Coord>> {
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(|tuple| point(tuple.split_terminator(','))).collect()
}

/// A longitude, a latitude, and perhaps a height.
fn point<'a>(mut numbers: impl Iterator<Item = &'a str>) -> Option<Coord> {
    let point = Coord { x: numbers.next()?.parse().ok()?, y: numbers.next()?.parse().ok()? };
    numbers.nth(1).is_none().then_some(point)
}
