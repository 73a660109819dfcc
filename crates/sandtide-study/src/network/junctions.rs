//! Which lines of a road layer are joined, and where.

use std::collections::HashMap;

use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use sandtide_geo::{Attributes, Column};

use crate::sets::Sets;
use crate::shapes::{at_share, length_of, meetings, share_along};
use crate::ways::Spot;

/// A line that ends this near another, in meters, was meant to meet it.
pub(super) const WIDEST_GAP: f64 = 10.0;
/// Vertices that round to the same multiple of this many meters are one.
const SAME_PLACE: f64 = 1e-3;

/// A line in the plane.
pub(super) struct Road {
    pub points: Vec<Coord>,
    /// Roads on different levels pass over each other.
    pub level: i32,
    /// Its position in the layer.
    pub feature: u32,
}

/// A straight piece of a road, or a link across a gap.
pub(super) struct Segment {
    pub line: Line,
    pub from: Spot,
    pub to: Spot,
    /// That of its road. A link has that of the road that it extends.
    pub feature: u32,
    /// Where others join it between its ends, by the share of it that lies before each.
    pub joins: Vec<(f64, Spot)>,
}

/// Roads as segments between numbered nodes.
pub(super) struct Junctions {
    pub nodes: Vec<Coord>,
    pub segments: Vec<Segment>,
}

/// What the joining needs to know of a road's segment.
#[derive(Clone, Copy, PartialEq)]
struct Origin {
    segment: usize,
    road: usize,
    /// The meters of its road before it.
    before: f64,
}

type Index = RTree<GeomWithData<Line, Origin>>;

/// Each feature's level, from OpenStreetMap's `layer`, `bridge` and `tunnel`. They may be columns, or
/// stand in the `other_tags` that GDAL writes.
pub(super) fn levels(attributes: &Attributes) -> impl Fn(usize) -> i32 {
    let others = attributes.find(&["othertags"]);
    let [layer, bridge, tunnel] = ["layer", "bridge", "tunnel"]
        .map(|key| (attributes.find(&[key]), format!("\"{key}\"=>\"")));
    move |row| {
        let tag = |(column, opening): &(Option<&Column>, String)| {
            let own = column.map(|column| column.get(row).trim()).filter(|value| !value.is_empty());
            own.or_else(|| others?.get(row).split_once(opening)?.1.split('"').next())
                .unwrap_or_default()
                .to_lowercase()
        };
        let is_set = |key| {
            !["", "no", "n", "f", "false", "0", "0.0", "none", "nan", "null"].contains(&&*tag(key))
        };
        // A drawing program's `Layer` is a name, or a number that means something else.
        let is_tagged = bridge.0.is_some()
            || tunnel.0.is_some()
            || others.is_some()
            || layer.0.is_some_and(|column| column.name == "layer");
        match tag(&layer)
            .parse::<f64>()
            .ok()
            .filter(|layer| is_tagged && (-5.0..=5.0).contains(layer))
        {
            Some(layer) if layer != 0.0 => layer as i32,
            _ => i32::from(is_set(&bridge)) - i32::from(is_set(&tunnel)),
        }
    }
}

impl Junctions {
    /// Roads are joined where they share a vertex, where they cross on one level, and across small gaps.
    /// O((n + k) log n) for n segments with k crossings.
    pub fn new(roads: &[Road]) -> Self {
        let (mut all, origins) = Self::by_vertices(roads);
        let index = RTree::bulk_load(
            origins
                .iter()
                .map(|&origin| GeomWithData::new(all.segments[origin.segment].line, origin))
                .collect(),
        );
        all.join_crossings(roads, &origins, &index);
        all.close_gaps(roads, &origins, &index);
        all
    }

    fn by_vertices(roads: &[Road]) -> (Self, Vec<Origin>) {
        let (mut all, mut origins) = (Self { nodes: Vec::new(), segments: Vec::new() }, Vec::new());
        let mut known = HashMap::new();
        for (road, Road { points, feature, .. }) in roads.iter().enumerate() {
            let mut node = |point: Coord| {
                let key = [point.x, point.y].map(|at| (at / SAME_PLACE).round() as i64);
                *known.entry(key).or_insert_with(|| all.add_node(point))
            };
            let nodes: Vec<Spot> = points.iter().map(|&point| node(point)).collect();
            let mut before = 0.0;
            for &[from, to] in nodes.array_windows().filter(|[from, to]| from != to) {
                origins.push(Origin { segment: all.segments.len(), road, before });
                before += length_of(all.add_segment(from, to, *feature));
            }
        }
        (all, origins)
    }

    fn add_node(&mut self, point: Coord) -> Spot {
        self.nodes.push(point);
        (self.nodes.len() - 1) as Spot
    }

    fn add_segment(&mut self, from: Spot, to: Spot, feature: u32) -> Line {
        let line = Line::new(self.nodes[from as usize], self.nodes[to as usize]);
        self.segments.push(Segment { line, from, to, feature, joins: Vec::new() });
        line
    }

    fn join(&mut self, segment: usize, node: Spot) {
        let segment = &mut self.segments[segment];
        if node != segment.from && node != segment.to {
            segment
                .joins
                .push((share_along(segment.line, self.nodes[node as usize]).clamp(0.0, 1.0), node));
        }
    }

    /// The end of one of the segments that lies at a point, or else a new node there.
    fn node_at(&mut self, point: Coord, segments: &[usize]) -> Spot {
        let mut ends = segments
            .iter()
            .flat_map(|&segment| [self.segments[segment].from, self.segments[segment].to]);
        let found =
            ends.find(|&end| length_of(Line::new(self.nodes[end as usize], point)) < SAME_PLACE);
        found.unwrap_or_else(|| self.add_node(point))
    }

    fn join_crossings(&mut self, roads: &[Road], origins: &[Origin], index: &Index) {
        for ours in origins {
            let line = self.segments[ours.segment].line;
            for other in index.locate_in_envelope_intersecting(rstar::RTreeObject::envelope(&line))
            {
                if other.data.segment > ours.segment
                    && roads[other.data.road].level == roads[ours.road].level
                {
                    for point in meetings(line, *other.geom()) {
                        let both = [ours.segment, other.data.segment];
                        let node = self.node_at(point, &both);
                        both.into_iter().for_each(|segment| self.join(segment, node));
                    }
                }
            }
        }
    }

    /// A loose end is linked to every road near it. Any other end is linked only to roads that it is not
    /// joined to at all, so that junctions keep their corners.
    fn close_gaps(&mut self, roads: &[Road], origins: &[Origin], index: &Index) {
        let (mut pieces, mut degrees) = (Sets::new(self.nodes.len()), vec![0u32; self.nodes.len()]);
        for segment in &self.segments {
            for node in
                segment.joins.iter().map(|&(_, node)| node).chain([segment.from, segment.to])
            {
                pieces.join(segment.from as usize, node as usize);
                degrees[node as usize] += 1;
            }
        }
        for own in origins.chunk_by(|a, b| a.road == b.road) {
            let (first, last) = (own[0], own[own.len() - 1]);
            let length = last.before + length_of(self.segments[last.segment].line);
            for (end, meters) in
                [(self.segments[first.segment].from, 0.0), (self.segments[last.segment].to, length)]
            {
                let (point, is_loose) = (self.nodes[end as usize], degrees[end as usize] == 1);
                for (other, nearest) in nearest_of_each_road(index, point, first.road, meters) {
                    let (ours, theirs) = (&roads[first.road], &roads[other.road]);
                    let is_apart = pieces.least_of(end as usize)
                        != pieces.least_of(self.segments[other.segment].from as usize);
                    // A bridge ends on the ground, and the ground meets a bridge only at the bridge's ends.
                    let is_at_its_end = [theirs.points[0], theirs.points[theirs.points.len() - 1]]
                        .into_iter()
                        .any(|its_end| length_of(Line::new(its_end, nearest)) < SAME_PLACE);
                    let can_meet = ours.level == theirs.level
                        || is_loose && (theirs.level == 0 || is_at_its_end);
                    if (is_loose || is_apart) && can_meet {
                        let node = self.node_at(nearest, &[other.segment]);
                        self.join(other.segment, node);
                        self.add_segment(end, node, ours.feature);
                    }
                }
            }
        }
    }
}

/// The nearest point of each road within a gap of `point`, which lies so many `meters` along its own `road`.
fn nearest_of_each_road(
    index: &Index,
    point: Coord,
    road: usize,
    meters: f64,
) -> Vec<(Origin, Coord)> {
    let mut found = Vec::new();
    for near in index.locate_within_distance(point.into(), WIDEST_GAP.powi(2)) {
        let share = share_along(*near.geom(), point).clamp(0.0, 1.0);
        // A road meets itself only where it has come round in a loop.
        let is_just_behind = near.data.road == road
            && (near.data.before + share * length_of(*near.geom()) - meters).abs()
                < 4.0 * WIDEST_GAP;
        found.extend((!is_just_behind).then(|| (near.data, at_share(*near.geom(), share))));
    }
    let gap = |nearest: Coord| length_of(Line::new(point, nearest));
    found.sort_by(|a, b| {
        a.0.road
            .cmp(&b.0.road)
            .then(gap(a.1).total_cmp(&gap(b.1)))
            .then(a.0.segment.cmp(&b.0.segment))
    });
    found.dedup_by_key(|(origin, _)| origin.road);
    found
}
