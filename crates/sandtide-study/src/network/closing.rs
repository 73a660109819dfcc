//! Losing each road in turn, without searching the whole network again.
//!
//! Only the nodes whose route uses a road can lose by it, so only those are searched.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sandtide::Engine;

use super::Network;
use crate::departures::Cohort;
use crate::lists::Lists;
use crate::queue::Queue;
use crate::ways::{NONE, Spot, Walk};
use crate::{Departure, Group, Result, Scene};

/// Roads between two reports of progress.
const BATCH: usize = 512;

/// What is known of one cohort while every road is open.
struct Closing<'a> {
    network: &'a Network,
    scene: &'a Scene,
    departure: Departure,
    walk: Walk<'static>,
    deadlines: Vec<f64>,
    next: Vec<Spot>,
    /// For each node, those whose next node it is.
    upstream: Lists<Spot>,
    /// For each edge, the groups that walk straight to it.
    groups: Lists<usize>,
}

impl Network {
    /// The roads without which some refuge would be entered elsewhere, or not at all.
    pub fn only_ways_in(&self) -> BTreeSet<u32> {
        let mut roads = vec![BTreeSet::new(); self.refuges.names.len()];
        for foot in &self.feet {
            let own = self.graph.incident[foot.node]
                .iter()
                .map(|&edge| self.graph.edges[edge as usize].feature);
            roads[foot.refuge as usize].extend(own);
        }
        roads.into_iter().filter(|own| own.len() == 1).flatten().collect()
    }

    /// Adds to `more`, for each road, how many more of a cohort are trapped without it.
    pub fn close_each(
        &self,
        scene: &Scene,
        departure: Departure,
        cohort: &Cohort,
        more: &mut [f64],
        engine: &Engine,
    ) -> Result<()> {
        let walk = Walk::at(cohort.speed);
        let routes = self.graph.routes(&self.safe_for(walk), walk.speed);
        let links = (0..)
            .zip(&routes.next)
            .filter(|&(_, &next)| next != NONE)
            .map(|(node, &next)| (next, node));
        let footholds = cohort
            .members
            .iter()
            .filter_map(|&index| Some((scene.groups()[index].approach?.foothold.way, index)));
        let closing = Closing {
            upstream: Lists::new(routes.next.len(), links),
            groups: Lists::new(self.graph.edges.len(), footholds),
            deadlines: routes.deadlines,
            next: routes.next,
            network: self,
            scene,
            departure,
            walk,
        };
        let edges = Lists::new(
            more.len(),
            (0..).zip(&self.graph.edges).map(|(index, edge)| (edge.feature, index)),
        );
        let (roads, share) = (more.len(), BATCH.div_ceil(rayon::current_num_threads()));
        let mut scratch = vec![closing.deadlines.clone(); BATCH.div_ceil(share)];
        for (first, batch) in (0..).step_by(BATCH).zip(more.chunks_mut(BATCH)) {
            engine.report(first as f64 / roads as f64)?;
            batch.par_chunks_mut(share).zip(&mut scratch).enumerate().for_each(
                |(part, (slots, deadlines))| {
                    for (road, slot) in ((first + part * share) as u32..).zip(slots) {
                        *slot += closing.without(road, &edges[road], deadlines);
                    }
                },
            );
        }
        Ok(())
    }
}

impl Closing<'_> {
    /// `deadlines` are those with every road open, and are left so.
    fn without(&self, road: u32, edges: &[u32], deadlines: &mut [f64]) -> f64 {
        let (graph, site) = (&self.network.graph, &self.scene.site);
        let cut_off = self.cut_off(edges);
        self.search_again(road, &cut_off, deadlines);
        let mut touched: Vec<u32> =
            cut_off.iter().flat_map(|&node| &graph.incident[node]).chain(edges).copied().collect();
        touched.sort_unstable();
        touched.dedup();
        let mut more = 0.0;
        for edge in touched {
            for group in self.groups[edge].iter().map(|&index| &self.scene.groups()[index]) {
                let mut moved = group.clone();
                if graph.edges[edge as usize].feature == road {
                    let is_open = |way: u32| graph.edges[way as usize].feature != road;
                    moved.approach = self.network.approach_among(
                        site,
                        site.frame.to_pixel(group.position),
                        is_open,
                    );
                }
                more += self.trapped(&moved, deadlines) - self.trapped(group, &self.deadlines);
            }
        }
        cut_off.iter().for_each(|&node| deadlines[node as usize] = self.deadlines[node as usize]);
        more
    }

    fn trapped(&self, group: &Group, deadlines: &[f64]) -> f64 {
        let deadline = group.deadline(deadlines, self.walk, &self.scene.site, self.network);
        if self.scene.departure_of(group, self.departure).delay < deadline {
            0.0
        } else {
            group.count
        }
    }

    /// The nodes whose routes use any of these edges.
    fn cut_off(&self, edges: &[u32]) -> Vec<Spot> {
        let steps = edges
            .iter()
            .map(|&edge| &self.network.graph.edges[edge as usize])
            .flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]);
        let first: BTreeSet<Spot> = steps
            .filter(|&(from, to)| self.next[from as usize] == to)
            .map(|(from, _)| from)
            .collect();
        let (mut nodes, mut done) = (Vec::from_iter(first.iter().copied()), 0);
        while let Some(&node) = nodes.get(done) {
            nodes.extend(self.upstream[node].iter().filter(|node| !first.contains(node)));
            done += 1;
        }
        nodes
    }

    fn search_again(&self, road: u32, nodes: &[Spot], deadlines: &mut [f64]) {
        let (network, speed, mut queue) = (self.network, self.walk.speed, Queue::default());
        let open_at = |node| network.graph.edges_at(node).filter(|edge| edge.feature != road);
        nodes.iter().for_each(|&node| deadlines[node as usize] = f64::NEG_INFINITY);
        for &node in nodes {
            let by_steps = open_at(node)
                .map(|edge| edge.step_from(node))
                .map(|step| step.deadline(deadlines[step.to as usize], speed));
            let best = by_steps
                .chain(network.feet_at(node).map(|foot| foot.deadline))
                .fold(f64::NEG_INFINITY, f64::max);
            if best > f64::NEG_INFINITY {
                deadlines[node as usize] = best;
                queue.push(node, -best);
            }
        }
        // The other nodes keep their deadlines, since losing a road makes none later.
        while let Some((node, negated)) = queue.pop() {
            for step in open_at(node).map(|edge| edge.step_to(node)) {
                let deadline = step.deadline(-negated, speed);
                if deadline > deadlines[step.from as usize] {
                    deadlines[step.from as usize] = deadline;
                    queue.push(step.from, -deadline);
                }
            }
        }
    }
}
