//! The open edges in the plane, with a spatial index.

use geo::{Coord, Line};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use sandtide_geo::Pixel;

use super::graph::Edge;
use crate::shapes::{at_share, share_along};
use crate::site::Site;
use crate::ways::Foothold;

/// Someone this near a road's line, in meters, is on it.
const ON_THE_LINE: f64 = 1e-3;

pub(super) struct Streets {
    pub nodes: Vec<Coord>,
    index: RTree<GeomWithData<Line, u32>>,
}

impl Streets {
    pub fn new(nodes: Vec<Coord>, edges: &[Edge]) -> Self {
        let mut streets = Self { nodes, index: RTree::new() };
        streets.index = RTree::bulk_load(
            (0..)
                .zip(edges)
                .map(|(way, edge)| GeomWithData::new(streets.line(edge), way))
                .collect(),
        );
        streets
    }

    pub fn line(&self, edge: &Edge) -> Line {
        Line::new(self.nodes[edge.from as usize], self.nodes[edge.to as usize])
    }

    /// The edges whose bounds meet some others.
    pub fn within(&self, bounds: AABB<geo::Point>) -> impl Iterator<Item = (u32, Line)> {
        self.index.locate_in_envelope_intersecting(bounds).map(|edge| (edge.data, *edge.geom()))
    }

    /// The nearest foothold within `limit` meters whose edge and position `is_allowed`, and the meters to it. It
    /// costs O(log n), and a test for each nearer edge. There is no position to test for one who is on the line.
    pub fn nearest(
        &self,
        site: &Site,
        from: Pixel,
        limit: f64,
        is_allowed: impl Fn(u32, Option<Pixel>) -> bool,
    ) -> Option<(Foothold, f64)> {
        let point = site.plane.point(from);
        let measured = self.index.nearest_neighbor_iter(point.into()).map(|edge| {
            let along = share_along(*edge.geom(), point).clamp(0.0, 1.0);
            let to = site.plane.pixel(at_share(*edge.geom(), along));
            (Foothold { way: edge.data, along }, to, site.sizes.distance(from, to))
        });
        let (foothold, _, meters) = measured
            .take_while(|&(.., meters)| meters <= limit)
            // An edge may end on a barrier's very rim, so the walk stops just short of it.
            .find(|&(foothold, to, meters)| {
                is_allowed(
                    foothold.way,
                    (meters >= ON_THE_LINE)
                        .then(|| from.toward(to, 1.0 - ON_THE_LINE / 2.0 / meters)),
                )
            })?;
        Some((foothold, if meters < ON_THE_LINE { 0.0 } else { meters }))
    }

    /// The nearest position on any edge.
    pub fn nearest_point(&self, site: &Site, from: Pixel) -> Option<Pixel> {
        let point = site.plane.point(from);
        let line = *self.index.nearest_neighbor_iter(point.into()).next()?.geom();
        Some(site.plane.pixel(at_share(line, share_along(line, point).clamp(0.0, 1.0))))
    }

    /// The node at a foothold. Between an edge's ends, the edge is split there, and its second half comes last.
    pub fn split(&mut self, edges: &mut Vec<Edge>, foothold: Foothold) -> u32 {
        let Foothold { way, along } = foothold;
        let whole = edges[way as usize];
        if along == 0.0 || along == 1.0 {
            return if along == 0.0 { whole.from } else { whole.to };
        }
        let (line, node) = (self.line(&whole), self.nodes.len() as u32);
        self.nodes.push(at_share(line, along));
        let part = |from, to, share: f64| Edge {
            from,
            to,
            meters: whole.meters * share,
            meters_back: whole.meters_back * share,
            ..whole
        };
        edges[way as usize] = part(whole.from, node, along);
        edges.push(part(node, whole.to, 1.0 - along));
        self.index.remove(&GeomWithData::new(line, way));
        for way in [way as usize, edges.len() - 1] {
            self.index.insert(GeomWithData::new(self.line(&edges[way]), way as u32));
        }
        node
    }
}
