//! Searches on a road network. Each is Dijkstra's, in O(m log m) for m edges.

use crate::lists::Lists;
use crate::queue::Queue;
use crate::settings::minutes_for;
use crate::ways::{Exit, NONE, Routes, Spot};

/// A straight piece of road that the hazard takes all at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: Spot,
    pub to: Spot,
    /// The flat meters that take as long as walking it, and as walking it back.
    pub meters: f64,
    pub meters_back: f64,
    /// One must be off it before this minute.
    pub gate: f64,
    /// Its road's position in the layer.
    pub feature: u32,
}

pub(super) struct Graph {
    pub edges: Vec<Edge>,
    /// The edges at each node, by position.
    pub incident: Lists<u32>,
}

/// One step of a walk along an edge.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: Spot,
    pub to: Spot,
    pub meters: f64,
    pub gate: f64,
}

/// Each node's least value, and the node from which it got that.
pub(super) struct Tree {
    pub values: Vec<f64>,
    pub parents: Vec<Spot>,
}

impl Edge {
    pub fn step_from(&self, from: Spot) -> Step {
        let (to, meters) =
            if from == self.from { (self.to, self.meters) } else { (self.from, self.meters_back) };
        Step { from, to, meters, gate: self.gate }
    }

    pub fn step_to(&self, to: Spot) -> Step {
        self.step_from(if to == self.to { self.from } else { self.to })
    }
}

impl Step {
    /// The deadline at its start, given the one at its end.
    pub fn deadline(self, then: f64, speed: f64) -> f64 {
        then.min(self.gate) - minutes_for(self.meters, speed)
    }
}

impl Graph {
    pub fn new(nodes: usize, edges: Vec<Edge>) -> Self {
        let ends =
            (0..).zip(&edges).flat_map(|(index, edge)| [(edge.from, index), (edge.to, index)]);
        Self { incident: Lists::new(nodes, ends), edges }
    }

    /// `safe` has the nodes at which a walk may end, with their own deadlines. Otherwise
    /// D(node) = max over its edges of min(D(other end), gate) − the time to walk it.
    pub fn deadlines(&self, safe: &[(Spot, f64)], speed: f64) -> Vec<f64> {
        let seeds = safe.iter().map(|&(node, deadline)| (node, -deadline));
        let negated = self.toward_safety(seeds, |step, known| -step.deadline(-known, speed));
        negated.values.into_iter().map(|value| 0.0 - value).collect()
    }

    /// Of the routes whose every step keeps its node's deadline, the shortest.
    pub fn routes(&self, safe: &[(Spot, f64)], speed: f64) -> Routes {
        let deadlines = self.deadlines(safe, speed);
        let ends = safe
            .iter()
            .filter(|&&(node, own)| own >= deadlines[node as usize])
            .map(|&(node, _)| (node, 0.0));
        let walks = self.toward_safety(ends, |step, known| {
            let keeps_deadline =
                step.deadline(deadlines[step.to as usize], speed) >= deadlines[step.from as usize];
            if keeps_deadline { known + minutes_for(step.meters, speed) } else { f64::INFINITY }
        });
        Routes { deadlines, walks: walks.values, next: walks.parents }
    }

    pub fn walks(&self, safe: &[(Spot, f64)], speed: f64) -> Tree {
        self.toward_safety(safe.iter().map(|&(node, _)| (node, 0.0)), |step, known| {
            known + minutes_for(step.meters, speed)
        })
    }

    /// The earliest minute at each node, for someone who leaves by either exit at `depart`.
    pub fn arrivals(&self, exits: [Exit; 2], depart: f64, speed: f64) -> Tree {
        let arrive = |known: f64, meters, gate| {
            Some(known + minutes_for(meters, speed))
                .filter(|&time| time < gate)
                .unwrap_or(f64::INFINITY)
        };
        let seeds = exits.map(|exit| (exit.spot, arrive(depart, exit.meters, exit.gate)));
        self.search(seeds, |node, edge, known| {
            let step = edge.step_from(node);
            (step.to, arrive(known, step.meters, step.gate))
        })
    }

    /// The latest gate of the edges between two nodes.
    pub fn gate_between(&self, from: Spot, to: Spot) -> f64 {
        let steps = self.edges_at(from).map(|edge| edge.step_from(from));
        steps.filter(|step| step.to == to).map(|step| step.gate).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn edges_at(&self, node: Spot) -> impl Iterator<Item = &Edge> {
        self.incident[node].iter().map(|&edge| &self.edges[edge as usize])
    }

    /// Grows from the safe nodes, against the direction of walking.
    fn toward_safety(
        &self,
        seeds: impl Iterator<Item = (Spot, f64)>,
        value: impl Fn(Step, f64) -> f64,
    ) -> Tree {
        self.search(seeds, |node, edge, known| {
            let step = edge.step_to(node);
            (step.from, value(step, known))
        })
    }

    /// `relax` gives the node at an edge's other end and a value for it, which is no less than the known one.
    fn search(
        &self,
        seeds: impl IntoIterator<Item = (Spot, f64)>,
        relax: impl Fn(Spot, &Edge, f64) -> (Spot, f64),
    ) -> Tree {
        let nodes = self.incident.count();
        let mut tree = Tree { values: vec![f64::INFINITY; nodes], parents: vec![NONE; nodes] };
        let mut queue = Queue::default();
        for (node, value) in seeds {
            if tree.lower(node, value, NONE) {
                queue.push(node, value);
            }
        }
        while let Some((parent, known)) = queue.pop() {
            if known > tree.values[parent as usize] {
                continue;
            }
            for edge in self.edges_at(parent) {
                let (node, value) = relax(parent, edge, known);
                debug_assert!(value >= known);
                if tree.lower(node, value, parent) {
                    queue.push(node, value);
                }
            }
        }
        tree
    }
}

impl Tree {
    fn lower(&mut self, node: Spot, value: f64, parent: Spot) -> bool {
        let is_lower = value < self.values[node as usize];
        if is_lower {
            (self.values[node as usize], self.parents[node as usize]) = (value, parent);
        }
        is_lower
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NODES: u32 = 14;
    const SAFE: &[(Spot, f64)] = &[(0, f64::INFINITY), (1, f64::INFINITY)];

    fn random_graph(seed: u64) -> Graph {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let edge = |_| {
            let from = rng.u32(..NODES);
            Edge {
                from,
                to: (from + rng.u32(1..NODES)) % NODES,
                meters: f64::from(rng.u32(..5)) * 37.3,
                meters_back: rng.f64() * 200.0,
                gate: if rng.bool() { f64::INFINITY } else { rng.f64() * 20.0 },
                feature: 0,
            }
        };
        Graph::new(NODES as usize, (0..20).map(edge).collect())
    }

    /// Applies the rule to every edge until nothing changes.
    fn plain_deadlines(graph: &Graph, speed: f64) -> Vec<f64> {
        let mut deadlines = vec![f64::NEG_INFINITY; NODES as usize];
        deadlines[..2].fill(f64::INFINITY);
        for edge in (0..NODES).flat_map(|_| &graph.edges) {
            for (from, to, meters) in
                [(edge.from, edge.to, edge.meters), (edge.to, edge.from, edge.meters_back)]
            {
                let by_this = deadlines[to as usize].min(edge.gate) - meters / (60.0 * speed);
                deadlines[from as usize] = deadlines[from as usize].max(by_this);
            }
        }
        deadlines
    }

    #[test]
    fn deadlines_are_those_of_the_plain_rule_and_routes_end_in_safety() {
        for graph in (0..500).map(random_graph) {
            let routes = graph.routes(SAFE, 1.22);
            assert_eq!(routes.deadlines, plain_deadlines(&graph, 1.22));
            for start in 0..NODES {
                let next =
                    |&node: &Spot| Some(routes.next[node as usize]).filter(|&next| next != NONE);
                let end =
                    std::iter::successors(Some(start), next).take(NODES as usize).last().unwrap();
                assert_eq!(end < 2, routes.deadlines[start as usize] > f64::NEG_INFINITY);
            }
        }
    }

    #[test]
    fn one_gets_out_just_before_the_deadline_and_not_just_after() {
        for graph in (0..500).map(random_graph) {
            for (spot, deadline) in
                (0..).zip(graph.deadlines(SAFE, 1.0)).filter(|(_, deadline)| deadline.is_finite())
            {
                let exits = [Exit { spot, meters: 0.0, gate: f64::INFINITY }; 2];
                let gets_out = |depart| {
                    graph.arrivals(exits, depart, 1.0).values[..2]
                        .iter()
                        .any(|time| time.is_finite())
                };
                assert!(gets_out(deadline - 1e-9) && !gets_out(deadline + 1e-9));
            }
        }
    }
}
