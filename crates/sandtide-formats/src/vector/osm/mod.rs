//! OpenStreetMap, as lines that meet only at their ends.
//!
//! A country's file is far larger than a study, so it is read three times and never held: for the nodes
//! near the study, for the ways that have one, and for the places of those ways' nodes.

mod area;
mod elements;
mod json;
mod pbf;
mod pieces;
mod text;

use geo::MultiLineString;
use sandtide_geo::{Crs, Features};

use self::area::Area;
use self::elements::Visitor;
use self::pieces::{Cutter, Node};
use super::Collector;
use crate::dataset::Target;
use crate::format::Format;
use crate::{Result, RoadsWanted, VectorError};

/// Each of a way's nodes is listed twice, and then gets a place.
const BYTES_PER_NODE: usize = 64;

/// A way that is kept.
struct Road {
    nodes: Vec<i64>,
    /// Its tags, each by the position of its key among those that are wanted.
    values: Vec<(usize, String)>,
}

struct Reader<'a> {
    target: &'a Target,
    wanted: &'a RoadsWanted,
    area: Area,
    collector: Collector,
}

pub(super) fn read(
    target: &Target,
    wanted: Option<&RoadsWanted>,
    collector: Collector,
) -> Result<Features> {
    let wanted = wanted.ok_or(VectorError::OnlyRoads)?;
    let mut reader = Reader { target, wanted, area: Area::new(wanted.within.as_ref()), collector };
    if target.format == Format::OsmJson {
        // Its text is held, with a list of its elements.
        reader.collector.reserve(3 * target.file.size() as usize)?;
    }
    let near = wanted.within.is_some().then(|| reader.nodes_near()).transpose()?;
    let roads = reader.roads(near)?;
    let nodes = reader.nodes_of(&roads)?;
    reader.collect(roads, &nodes)
}

impl Reader<'_> {
    /// Their ids, in order.
    fn nodes_near(&mut self) -> Result<Vec<i64>> {
        let mut near = Vec::new();
        let mut has_places = false;
        let visitor = Visitor::Nodes(&mut |id, at, _| {
            has_places = true;
            if self.area.is_near(at) {
                self.collector.reserve(2 * size_of::<i64>())?;
                near.push(id);
            }
            Ok(())
        });
        scan(self.target, visitor)?;
        if !has_places {
            return Err(VectorError::UnplacedWays.into());
        }
        near.sort_unstable();
        Ok(near)
    }

    /// The open ways, with one of the `near` nodes if those are given.
    fn roads(&mut self, near: Option<Vec<i64>>) -> Result<Vec<Road>> {
        let is_near = |id: &i64| near.as_ref().is_none_or(|near| near.binary_search(id).is_ok());
        let mut roads = Vec::new();
        let visitor = Visitor::Ways(&mut |nodes, tags| {
            if !((self.wanted.may_use)(tags) && nodes.iter().any(is_near)) {
                return Ok(());
            }
            let value =
                |key| if key == "highway" { (self.wanted.class_of)(tags) } else { tags(key) };
            let values = self.wanted.keys.iter().map(|&key| value(key).to_string()).enumerate();
            let values = Vec::from_iter(values.filter(|(_, text)| !text.is_empty()));
            let text: usize = values.iter().map(|own| size_of_val(own) + own.1.len()).sum();
            self.collector.reserve(2 * size_of::<Road>() + BYTES_PER_NODE * nodes.len() + text)?;
            roads.push(Road { nodes: nodes.into(), values });
            Ok(())
        });
        scan(self.target, visitor)?;
        Ok(roads)
    }

    /// In the order of their ids.
    fn nodes_of(&self, roads: &[Road]) -> Result<Vec<Node>> {
        let mut ids: Vec<i64> = roads.iter().flat_map(|road| &road.nodes).copied().collect();
        ids.sort_unstable();
        let unplaced = |uses: &[i64]| Node {
            id: uses[0],
            place: None,
            is_shared: uses.len() > 1,
            stops: None,
        };
        let mut nodes: Vec<Node> = ids.chunk_by(i64::eq).map(unplaced).collect();
        ids.dedup();
        let visitor = Visitor::Nodes(&mut |id, at, tags| {
            if let Ok(index) = ids.binary_search(&id) {
                nodes[index].place = Some(at);
                nodes[index].stops = nodes[index].stops.or((self.wanted.stops)(tags));
            }
            Ok(())
        });
        scan(self.target, visitor)?;
        Ok(nodes)
    }

    fn collect(self, roads: Vec<Road>, nodes: &[Node]) -> Result<Features> {
        let Self { area, mut collector, wanted, .. } = self;
        // Columns that no road fills would only take room.
        let is_at_a_node = |key: &&str| nodes.iter().any(|node| node.stops == Some(key));
        let mut is_used = Vec::from_iter(wanted.keys.iter().map(is_at_a_node));
        for &(key, _) in roads.iter().flat_map(|road| &road.values) {
            is_used[key] = true;
        }
        let keys = wanted.keys.iter().zip(is_used);
        let columns =
            Vec::from_iter(keys.map(|(key, is_used)| is_used.then(|| collector.column(key))?));
        let node = |id: &i64| nodes[nodes.partition_point(|node| node.id < *id)];
        let mut cutter = Cutter::new(&area);
        let mut end_nodes = Vec::new();
        for road in roads {
            let pieces = cutter.cut(&Vec::from_iter(road.nodes.iter().map(node)));
            let (gates, open): (Vec<_>, Vec<_>) =
                pieces.into_iter().partition(|piece| piece.closed_to.is_some());
            let features = [open].into_iter().chain(gates.into_iter().map(|gate| vec![gate]));
            for pieces in features.filter(|pieces| !pieces.is_empty()) {
                let closed_to = pieces[0].closed_to;
                for (key, value) in &road.values {
                    if let Some(column) =
                        columns[*key].filter(|_| closed_to != Some(wanted.keys[*key]))
                    {
                        collector.set(column, value);
                    }
                }
                if let Some(key) =
                    closed_to.and_then(|key| wanted.keys.iter().position(|&own| own == key))
                    && let Some(column) = columns[key]
                {
                    collector.set(column, "no");
                }
                end_nodes.extend(pieces.iter().map(|piece| piece.ends));
                let lines: MultiLineString = pieces.into_iter().map(|piece| piece.points).collect();
                collector.push(Some(lines.into()))?;
            }
        }
        if collector.count() == 0 {
            return Err(VectorError::NoRoads.into());
        }
        let mut features = collector.finish();
        features.crs = Some(Crs::wgs84());
        features.set_end_nodes(end_nodes);
        Ok(features)
    }
}

fn scan(target: &Target, visitor: Visitor) -> Result<()> {
    match target.format {
        Format::OsmPbf => pbf::scan(&target.file, visitor),
        Format::OsmJson => json::scan(&target.file, visitor),
        _ => text::scan(&target.file, visitor),
    }
}
