//! KML. Every placemark is a feature, whatever folder it is in, and styles are passed over.

use std::collections::{HashSet, VecDeque};
use std::mem::take;
use std::path::{Path, PathBuf};

use geo::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};
use sandtide_geo::{Crs, Features, excerpt};

use super::Collector;
use crate::store::File;
use crate::xml::{self, Element};
use crate::{Decoder, Result, VectorError};

/// The parts of the placemark that is being read.
#[derive(Default)]
struct Shapes {
    done: Vec<Geometry>,
    outer: Vec<Coord>,
    holes: Vec<LineString>,
    track: Vec<Coord>,
}

/// In an archive, it also reads the files there that it links to.
pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    mut collector: Collector,
) -> Result<Features> {
    let mut seen = HashSet::from([file.path.clone()]);
    let mut unread = VecDeque::from([file.clone()]);
    let mut outside = 0;
    while let Some(file) = unread.pop_front() {
        let links = decoder.with_text(&file, |_, text| {
            collector.reserve(text.len())?;
            read_document(text, &mut collector)
        })?;
        for path in links.iter().map(|link| linked(&file.path, link)) {
            if !file.is_zipped || !decoder.store.has(&path) {
                outside += 1;
            } else if seen.insert(path.clone()) {
                unread.push_back(File {
                    source: decoder.store.open(&path)?,
                    path,
                    is_zipped: true,
                });
            }
        }
    }
    if outside > 0 {
        return Err(VectorError::Links(outside).into());
    }
    let mut features = collector.finish();
    features.crs = Some(Crs::wgs84());
    Ok(features)
}

/// Where a link leads from a document.
fn linked(document: &Path, link: &str) -> PathBuf {
    let mut path = document.with_file_name("");
    for step in link.replace("%20", " ").split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path
}

/// Gives the addresses that it links to.
fn read_document(text: &str, collector: &mut Collector) -> Result<Vec<String>> {
    let mut shapes = Shapes::default();
    let mut links = Vec::new();
    let mut address = String::new();
    xml::walk(text.as_bytes(), "KML file", |element, around| {
        let named = |element: &Element| element.attribute("name").unwrap_or_default();
        match (around.last().map_or("", Element::name), element.name()) {
            (_, "Placemark") => collector.push(Some(Geometry::GeometryCollection(
                GeometryCollection(take(&mut shapes).done),
            )))?,
            ("Link" | "Url", "href") => address = element.text().into(),
            (_, "NetworkLink") => links.push(take(&mut address)),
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
    Ok(links)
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
