//! A graph of streets as OSMnx saves it. Each edge is a feature, and its data are columns.

use std::collections::HashMap;

use geo::{Coord, LineString};
use sandtide_geo::{Features, excerpt};

use super::{Collector, system, wkt};
use crate::error::damaged;
use crate::store::File;
use crate::xml::{self, Element};
use crate::{Decoder, Note, Result, VectorError};

const FORMAT: &str = "GraphML file";
/// A node's entry in a table that grows by doubling, besides its id.
const BYTES_PER_NODE: usize = 128;

/// What the edges refer to. It may come after them, and so has a pass of its own.
#[derive(Default)]
struct Graph {
    /// The name of each key, by its id.
    keys: HashMap<String, String>,
    places: HashMap<String, Coord>,
    system: Option<String>,
}

pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    mut collector: Collector,
) -> Result<Features> {
    collector.reserve(file.size() as usize)?;
    let graph = Graph::read(file, &mut collector)?;
    // With this column, lines meet only at their vertices, as a graph's do.
    collector.column("osmid");
    let mut shape = None;
    xml::walk(file.reader(), FORMAT, |element, around| {
        match (around.last().map_or("", Element::name), element.name(), graph.name_of(element)) {
            ("edge", "data", "geometry") => {
                let bad = || damaged(FORMAT)(format!("`{}` is no line", excerpt(element.text())));
                shape = Some(wkt::points(element.text(), "LINESTRING").ok_or_else(bad)?);
            }
            ("edge", "data", name) => collector.set_named(name, element.text()),
            (_, "edge", _) => {
                let ends = [graph.end(element, "source")?, graph.end(element, "target")?];
                collector.push(Some(LineString(directed(shape.take(), ends)).into()))?;
            }
            _ => {}
        }
        Ok(())
    })?;
    let mut features = collector.finish();
    if features.count() == 0 {
        return Err(VectorError::NoEdges.into());
    }
    match &graph.system {
        Some(name) => features.crs = Some(system::named(decoder, file, name)?),
        None if decoder.options.crs.is_none() => {
            decoder.notes.push(Note::NoSystem { file: file.name() })
        }
        None => {}
    }
    Ok(features)
}

impl Graph {
    fn read(file: &File, collector: &mut Collector) -> Result<Self> {
        let mut graph = Self::default();
        let mut place = [None; 2];
        xml::walk(file.reader(), FORMAT, |element, around| {
            let text = |name| element.attribute(name).unwrap_or_default();
            match (around.last().map_or("", Element::name), element.name(), graph.name_of(element))
            {
                ("node", "data", "x") => place[0] = element.text().parse().ok(),
                ("node", "data", "y") => place[1] = element.text().parse().ok(),
                ("graph", "data", "crs") => graph.system = Some(element.text().into()),
                (_, "key", _) => {
                    collector.reserve(BYTES_PER_NODE)?;
                    graph.keys.insert(text("id"), text("attr.name"));
                }
                (_, "node", _) => {
                    collector.reserve(BYTES_PER_NODE)?;
                    if let [Some(x), Some(y)] = std::mem::take(&mut place) {
                        graph.places.insert(text("id"), Coord { x, y });
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(graph)
    }

    /// What a `data` element holds.
    fn name_of(&self, data: &Element) -> &str {
        data.attribute("key").and_then(|id| self.keys.get(&id)).map_or("", String::as_str)
    }

    fn end(&self, edge: &Element, which: &str) -> Result<Coord> {
        let id = edge.attribute(which).unwrap_or_default();
        let missing = || damaged(FORMAT)(format!("node `{}` has no x and y", excerpt(&id)));
        self.places.get(&id).copied().ok_or_else(missing)
    }
}

/// An edge's line from its source to its target. Its own may run the other way, or be rounded.
fn directed(shape: Option<Vec<Coord>>, [source, target]: [Coord; 2]) -> Vec<Coord> {
    let Some(mut points) = shape.filter(|points| points.len() >= 2) else {
        return vec![source, target];
    };
    let gap = |end: Coord| (points[0].x - end.x).hypot(points[0].y - end.y);
    if gap(target) < gap(source) {
        points.reverse();
    }
    let last = points.len() - 1;
    points[0] = source;
    points[last] = target;
    points
}
