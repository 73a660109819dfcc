//! Nodes, and the links between them.

use std::ops::Range;

use geo::{Coord, Line};

use crate::geometry::shapes::at_share;
use crate::ground::position::Position;
use crate::ground::roads::cars::Driving;
use crate::ground::roads::layer::Road;
use crate::pace::Mode;
use crate::support::ids::{NodeId, StreetId};
use crate::support::lists::Lists;
use crate::units::Meters;

pub(crate) struct Network {
    pub nodes: Vec<Node>,
    pub streets: Vec<Street>,
    pub segments: Vec<Segment>,
    /// For each feature of the layer.
    pub roads: Vec<Road>,
    /// For each of those, its streets. One that is listed twice belongs to both.
    pub streets_of_road: Lists<StreetId>,
    /// The pieces of roads for cars that are closed.
    pub closed: Vec<Line>,
    /// For each node.
    links_from: Lists<Link>,
}

pub(crate) struct Node {
    /// In the plane.
    pub point: Coord,
    /// Otherwise it lies in the middle of a bridge or a tunnel.
    pub is_grounded: bool,
}

/// An open road between two nodes. Its two links share its line.
pub(crate) struct Street {
    pub ends: [NodeId; 2],
    /// Its road's position in the layer.
    pub feature: u32,
    /// Whether it is a bridge or a tunnel, which one enters and leaves only at its ends.
    pub is_deck: bool,
    pub segments: Range<usize>,
    /// From its first node to its second.
    pub driving: Option<Driving>,
}

/// A straight piece of a street, with one slope.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    /// In the plane.
    pub line: Line,
    /// On the ground.
    pub length: Meters,
    /// The flat meters that take as long as walking it, or +∞ if no one may.
    pub forth: Meters,
    /// The same for walking it back.
    pub back: Meters,
}

/// A street in one direction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub street: StreetId,
    /// Whether it runs from the street's second node to its first.
    pub is_reversed: bool,
}

impl Network {
    /// `twins` are the other features that list a street.
    pub fn new(
        nodes: Vec<Node>,
        streets: Vec<Street>,
        segments: Vec<Segment>,
        roads: Vec<Road>,
        twins: &[(u32, StreetId)],
        closed: Vec<Line>,
    ) -> Self {
        let numbered = StreetId::all(streets.len()).zip(&streets);
        let links = numbered.clone().flat_map(|(street, Street { ends, .. })| {
            let forth = (ends[0].index(), Link { street, is_reversed: false });
            let back = (ends[1].index(), Link { street, is_reversed: true });
            [forth, back]
        });
        let owned = numbered.map(|(id, street)| (street.feature, id)).chain(twins.iter().copied());
        let owned = owned.map(|(feature, street)| (feature as usize, street));
        let links_from = Lists::new(nodes.len(), links);
        let streets_of_road = Lists::new(roads.len(), owned);
        Self { nodes, streets, segments, roads, streets_of_road, closed, links_from }
    }

    pub fn links_from(&self, node: NodeId) -> &[Link] {
        &self.links_from[node.index()]
    }

    pub fn street_ids(&self) -> impl Iterator<Item = StreetId> + Clone + use<> {
        StreetId::all(self.streets.len())
    }

    pub fn segments_of(&self, street: StreetId) -> &[Segment] {
        &self.segments[self.streets[street].segments.clone()]
    }

    pub fn road_of(&self, street: StreetId) -> &Road {
        &self.roads[self.streets[street].feature as usize]
    }

    /// Whether a street is open in a mode, in either direction.
    pub fn admits(&self, street: StreetId, mode: Mode) -> bool {
        match mode {
            Mode::Foot => self.road_of(street).factor > 0.0,
            Mode::Car => self.streets[street].driving.is_some(),
        }
    }

    /// In the plane.
    pub fn point_of(&self, position: Position) -> Coord {
        let segments = self.segments_of(position.street());
        let number = (position.along as usize).min(segments.len() - 1);
        at_share(segments[number].line, position.along - number as f64)
    }

    /// The ends of a street that are on the ground.
    pub fn grounded_ends(&self, street: StreetId) -> impl Iterator<Item = Position> {
        let Street { ends, segments, .. } = &self.streets[street];
        let both = [(ends[0], 0.0), (ends[1], segments.len() as f64)].into_iter();
        both.filter(|&(node, _)| self.nodes[node].is_grounded)
            .map(move |(_, along)| Position::on_street(street, along))
    }
}
