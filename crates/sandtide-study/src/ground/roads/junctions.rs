//! Which lines of a layer of roads are joined, and where.

use geo::{Coord, Line};

use crate::geometry::shapes::{at_share, length_of};
use crate::ground::roads::cars::Driving;
use crate::ground::roads::layer::Road;
use crate::ground::roads::lines::{Lines, RoadLine};
use crate::ground::roads::mesh::Mesh;
use crate::ground::roads::{access, gaps};
use crate::support::ids::NodeId;
use crate::support::lists::Lists;
use crate::support::sets::Sets;

/// The open roads, from node to node.
pub(crate) struct Junctions {
    pub nodes: Vec<Coord>,
    pub chains: Vec<Chain>,
    /// The lines of the roads for cars that are lost.
    pub lost: Vec<Line>,
}

/// A road between two nodes, with no other between them.
pub(crate) struct Chain {
    pub ends: [NodeId; 2],
    pub points: Vec<Coord>,
    /// Whether it is a bridge or a tunnel.
    pub is_deck: bool,
    /// Its road's position in the layer.
    pub feature: u32,
    /// The other features that list the same road.
    pub twins: Vec<u32>,
    pub driving: Option<Driving>,
}

impl Junctions {
    pub fn new(lines: &Lines, roads: &[Road]) -> Self {
        let is_open = |line: &&RoadLine| roads[line.feature as usize].is_open();
        let mut mesh = Mesh::new(lines.items.iter().filter(is_open), roads);
        if !lines.has_topology {
            gaps::join_crossings(&mut mesh);
            gaps::close_gaps(&mut mesh, lines.items.iter().filter(|line| !is_open(line)));
        }
        drop_lone_piers(&mut mesh, roads);
        let mut junctions = Tracer::new(&mesh).trace_all();
        junctions.sort();
        junctions
    }

    /// Ties between routes go by numbers, so those must not depend on the order of the input.
    fn sort(&mut self) {
        let by_place = |a: Coord, b: Coord| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y));
        let mut order = Vec::from_iter(NodeId::all(self.nodes.len()));
        order.sort_by(|&a, &b| by_place(self.nodes[a], self.nodes[b]));
        let mut renamed = order.clone();
        for (new, &old) in order.iter().enumerate() {
            renamed[old] = NodeId::new(new);
        }
        self.nodes = order.iter().map(|&old| self.nodes[old]).collect();
        for chain in &mut self.chains {
            chain.ends = chain.ends.map(|end| renamed[end]);
            if chain.ends[0] > chain.ends[1] {
                chain.ends.reverse();
                chain.points.reverse();
                chain.driving = chain.driving.map(Driving::reversed);
            }
        }
        self.chains.sort_by(|a, b| a.ends.cmp(&b.ends).then(by_place(a.points[1], b.points[1])));
    }

    /// For each node, whether it is on the ground. The others lie between two parts of a bridge or a tunnel.
    pub fn grounded(&self) -> Vec<bool> {
        let mut is_grounded = vec![false; self.nodes.len()];
        let mut degrees = vec![0u32; self.nodes.len()];
        for chain in &self.chains {
            for end in chain.ends {
                is_grounded[end] |= !chain.is_deck;
                degrees[end] += 1;
            }
        }
        for (is_grounded, degree) in is_grounded.iter_mut().zip(degrees) {
            *is_grounded |= degree == 1;
        }
        is_grounded
    }

    /// Takes away a road, by its position in the layer. A bridge or a tunnel leaves a stump where it met the
    /// ground, or those beside it would walk straight across to the next road.
    pub fn lose(&mut self, feature: u32) {
        /// In meters.
        const STUMP: f64 = 0.01;
        let is_grounded = self.grounded();
        let is_lost = |own: &mut Chain| own.feature == feature || own.twins.contains(&feature);
        let lost = Vec::from_iter(self.chains.extract_if(.., is_lost));
        for chain in lost.iter().filter(|chain| chain.driving.is_some() && !chain.is_deck) {
            self.lost.extend(chain.points.array_windows().map(|&[from, to]| Line::new(from, to)));
        }
        for Chain { ends, points, driving, .. } in lost.into_iter().filter(|chain| chain.is_deck) {
            let last = points.len() - 1;
            let lines =
                [(0, 1), (last, last - 1)].map(|(at, next)| Line::new(points[at], points[next]));
            for (end, line) in ends.into_iter().zip(lines).filter(|&(end, _)| is_grounded[end]) {
                let tip = at_share(line, (STUMP / length_of(line)).min(0.5));
                let ends = [end, NodeId::new(self.nodes.len())];
                self.nodes.push(tip);
                let points = vec![line.start, tip];
                self.chains.push(Chain {
                    ends,
                    points,
                    is_deck: false,
                    feature,
                    twins: Vec::new(),
                    driving: driving.map(|own| Driving { lanes: [1.0; 2], ..own }),
                });
            }
        }
    }
}

/// Leaves out the piers and platforms that lead to no other kind of road.
fn drop_lone_piers(mesh: &mut Mesh, roads: &[Road]) {
    let is_minor: Vec<bool> = roads.iter().map(|road| access::is_minor(&road.class)).collect();
    if !is_minor.contains(&true) || !is_minor.contains(&false) {
        return;
    }
    let mut pieces = Sets::new(mesh.vertices.len());
    for segment in &mesh.segments {
        pieces.join(segment.ends[0], segment.ends[1]);
    }
    let mut has_road = vec![false; mesh.vertices.len()];
    for segment in &mesh.segments {
        has_road[pieces.least_of(segment.ends[0])] |= !is_minor[segment.feature as usize];
    }
    mesh.segments.retain(|segment| has_road[pieces.least_of(segment.ends[0])]);
}

/// Follows segments from node to node.
struct Tracer<'a> {
    mesh: &'a Mesh<'a>,
    incident: Lists<usize>,
    is_traced: Vec<bool>,
    /// For each vertex that is a node.
    node_of: Vec<Option<NodeId>>,
    found: Junctions,
}

impl<'a> Tracer<'a> {
    fn new(mesh: &'a Mesh<'a>) -> Self {
        Self {
            mesh,
            incident: mesh.incident(),
            is_traced: vec![false; mesh.segments.len()],
            node_of: vec![None; mesh.vertices.len()],
            found: Junctions { nodes: Vec::new(), chains: Vec::new(), lost: Vec::new() },
        }
    }

    fn trace_all(mut self) -> Junctions {
        let vertices = 0..self.mesh.vertices.len();
        let nodes: Vec<usize> = vertices.filter(|&vertex| self.is_node(vertex)).collect();
        for &vertex in &nodes {
            self.add_node(vertex);
        }
        for vertex in nodes {
            for position in 0..self.incident[vertex].len() {
                self.trace(vertex, self.incident[vertex][position]);
            }
        }
        // What is left are rings that meet nothing.
        for segment in 0..self.mesh.segments.len() {
            if !self.is_traced[segment] {
                let vertex = self.mesh.segments[segment].ends[0];
                self.add_node(vertex);
                self.trace(vertex, segment);
            }
        }
        self.found
    }

    /// A junction, a dead end, or a place where one kind of road becomes another.
    fn is_node(&self, vertex: usize) -> bool {
        let kind = |segment: usize| {
            let segment = &self.mesh.segments[segment];
            (segment.feature, segment.height.is_deck, &segment.twins)
        };
        match self.incident[vertex] {
            [] => false,
            [first, second] => kind(first) != kind(second),
            _ => true,
        }
    }

    fn add_node(&mut self, vertex: usize) {
        self.node_of[vertex] = Some(NodeId::new(self.found.nodes.len()));
        self.found.nodes.push(self.mesh.vertices[vertex]);
    }

    fn trace(&mut self, start: usize, first: usize) {
        if self.is_traced[first] {
            return;
        }
        let mut points = vec![self.mesh.vertices[start]];
        let mut vertex = start;
        let mut segment = first;
        loop {
            self.is_traced[segment] = true;
            vertex = self.mesh.segments[segment].other_end(vertex);
            points.push(self.mesh.vertices[vertex]);
            match (self.node_of[vertex], &self.incident[vertex]) {
                (None, &[a, b]) => segment = if a == segment { b } else { a },
                _ => break,
            }
        }
        let kind = &self.mesh.segments[first];
        self.found.chains.push(Chain {
            ends: [start, vertex].map(|end| self.node_of[end].expect("a chain ends at nodes")),
            points,
            is_deck: kind.height.is_deck,
            feature: kind.feature,
            twins: kind.twins.clone(),
            driving: kind.driving_from(start),
        });
    }
}
