//! OpenStreetMap, as the ways that a person can walk.
//!
//! A country's file is far larger than a study, so it is read three times and never held: for the nodes
//! near the study, for the ways that have one, and for the places of those ways' nodes.

mod area;
mod pbf;
mod text;

use geo::{Coord, LineString, MultiLineString};
use sandtide_geo::{Crs, Extent, Features};

use self::area::Area;
use super::Collector;
use crate::dataset::Target;
use crate::format::Format;
use crate::{Result, VectorError};

const COLUMNS: [&str; 5] = ["name", "highway", "layer", "bridge", "tunnel"];

/// The kinds of `highway` that are open to walkers unless a sign says otherwise.
const WALKABLE: [&str; 22] = [
    "trunk",
    "trunk_link",
    "primary",
    "primary_link",
    "secondary",
    "secondary_link",
    "tertiary",
    "tertiary_link",
    "unclassified",
    "residential",
    "living_street",
    "service",
    "road",
    "track",
    "pedestrian",
    "footway",
    "path",
    "steps",
    "cycleway",
    "bridleway",
    "corridor",
    "platform",
];
/// Those that are not there to be walked, whatever their other tags say.
const ABSENT: [&str; 6] = ["construction", "proposed", "planned", "abandoned", "razed", "no"];

/// What one pass over the file is for.
enum Visitor<'a> {
    /// Takes each node's id and place.
    Nodes(&'a mut dyn FnMut(i64, Coord) -> Result<()>),
    Ways(&'a mut dyn FnMut(Way) -> Result<()>),
}

struct Way<'a> {
    nodes: &'a [i64],
    tags: &'a [(&'a str, &'a str)],
}

/// A way that is kept.
struct Road {
    nodes: Vec<i64>,
    values: [String; COLUMNS.len()],
}

pub(super) fn read(
    target: &Target,
    within: Option<&Extent>,
    mut collector: Collector,
) -> Result<Features> {
    let area = Area::new(within.ok_or(VectorError::OnlyRoads)?);
    let scan = if target.format == Format::OsmPbf { pbf::scan } else { text::scan };

    let mut near = Vec::new();
    scan(
        &target.file,
        Visitor::Nodes(&mut |id, at| {
            if area.is_near(at) {
                collector.reserve(2 * size_of::<i64>())?;
                near.push(id);
            }
            Ok(())
        }),
    )?;
    near.sort_unstable();

    let mut roads = Vec::new();
    scan(
        &target.file,
        Visitor::Ways(&mut |way| {
            if way.is_walkable() && way.nodes.iter().any(|id| near.binary_search(id).is_ok()) {
                let values = COLUMNS.map(|key| way.tag(key).to_string());
                // Each node is listed twice, and then gets a place.
                collector.reserve(
                    2 * size_of::<Road>()
                        + 48 * way.nodes.len()
                        + values.iter().map(String::len).sum::<usize>(),
                )?;
                roads.push(Road { nodes: way.nodes.into(), values });
            }
            Ok(())
        }),
    )?;
    drop(near);

    let mut ids: Vec<i64> = roads.iter().flat_map(|road| &road.nodes).copied().collect();
    ids.sort_unstable();
    ids.dedup();
    let mut places = vec![None; ids.len()];
    scan(
        &target.file,
        Visitor::Nodes(&mut |id, at| {
            ids.binary_search(&id).into_iter().for_each(|index| places[index] = Some(at));
            Ok(())
        }),
    )?;

    let columns = COLUMNS.map(|name| collector.column(name));
    for road in roads {
        let lines = cut(road.nodes.iter().map(|id| places[ids.binary_search(id).ok()?]), &area);
        if !lines.0.is_empty() {
            columns
                .iter()
                .zip(&road.values)
                .filter_map(|(column, value)| column.zip(Some(value)))
                .for_each(|(column, value)| collector.set(column, value));
            collector.push(Some(lines.into()))?;
        }
    }
    if collector.count() == 0 {
        return Err(VectorError::NoRoads.into());
    }
    let mut features = collector.finish();
    features.crs = Some(Crs::wgs84());
    Ok(features)
}

impl Way<'_> {
    fn tag(&self, key: &str) -> &str {
        self.tags.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| value)
    }

    /// A private way counts, since people who flee will take it.
    fn is_walkable(&self) -> bool {
        let kind = self.tag("highway");
        let has_sidewalk = ["yes", "both", "left", "right"].contains(&self.tag("sidewalk"));
        match self.tag("foot") {
            _ if kind.is_empty() || ABSENT.contains(&kind) => false,
            "no" => false,
            "yes" | "designated" | "permissive" => true,
            _ if self.tag("access") == "no" => false,
            _ => has_sidewalk || WALKABLE.contains(&kind) && self.tag("motorroad") != "yes",
        }
    }
}

/// The stretches of a way that touch the area. It breaks where an extract lacks a node.
fn cut(points: impl Iterator<Item = Option<Coord>>, area: &Area) -> MultiLineString {
    let (mut lines, mut previous, mut is_open) = (Vec::<LineString>::new(), None, false);
    for point in points {
        let edge = previous.zip(point).filter(|&(start, end)| area.touches(start, end));
        match (edge, lines.last_mut()) {
            (Some((_, end)), Some(line)) if is_open => line.0.push(end),
            (Some((start, end)), _) => lines.push(LineString(vec![start, end])),
            (None, _) => {}
        }
        (previous, is_open) = (point, edge.is_some());
    }
    MultiLineString(lines)
}
