//! The links as a plain directed graph, for the questions that look at all routes at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::exposure::exposed::{Location, Walk};
use crate::pace::{Mode, Pace};
use crate::scene::Scene;
use crate::support::ids::{PieceId, RefugeId, StretchId, Waypoint};
use crate::support::lists::Lists;
use crate::traffic::links::{Link, Links};
use crate::units::{Minutes, Speed};

/// Each mode has vertices of its own.
pub(crate) struct Atlas<'a> {
    pub scene: &'a Scene,
    pub links: &'a Links,
    pub arcs: Vec<Arc>,
    pub exits: Vec<Exit>,
    /// For each vertex, by their positions.
    pub leaving: Lists<usize>,
    pub entering: Lists<usize>,
    pub exits_at: Lists<usize>,
    /// For each vertex.
    pub waypoints: Vec<Waypoint>,
    /// For each waypoint and mode.
    vertices: Vec<Option<u32>>,
    /// For each link.
    arc_of: Vec<Option<u32>>,
}

/// A link that is open.
#[derive(Clone, Copy)]
pub(crate) struct Arc {
    pub link: Link,
    pub from: usize,
    pub to: usize,
    pub minutes: Minutes,
    /// One must enter it before this.
    pub latest: Minutes,
    /// In people a minute.
    pub capacity: f64,
}

/// A way off the links, into a refuge.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub vertex: usize,
    pub refuge: RefugeId,
    pub deadline: Minutes,
    pub walk: Minutes,
}

/// Where on the links a home is.
#[derive(Clone, Copy)]
pub(crate) enum Address {
    At(usize),
    /// Between a piece's ends.
    On(PieceId),
}

impl<'a> Atlas<'a> {
    /// For those who walk at one speed. `None` on the grid.
    pub fn new(scene: &'a Scene, speed: Speed) -> Option<Self> {
        let links = scene.links.as_deref()?;
        let exposure = &scene.exposure;
        let mut vertices = vec![None; 2 * exposure.waypoint_count()];
        let mut waypoints = Vec::new();
        let mut vertex = |waypoint: Waypoint, mode: Mode| {
            *vertices[2 * waypoint.index() + mode as usize].get_or_insert_with(|| {
                waypoints.push(waypoint);
                waypoints.len() as u32 - 1
            }) as usize
        };
        let mut arcs = Vec::new();
        let mut exits = Vec::new();
        let mut arc_of = vec![None; links.count()];
        for &mode in scene.ground().modes {
            let pace = Pace { mode, speed };
            for link in links.open(exposure, pace) {
                let [from, to] = links.ends(link).map(|end| vertex(end, mode));
                let (minutes, latest) = links.timing(link, exposure, pace);
                let capacity =
                    links.capacity(link, exposure) * scene.description.ground.people_in_one(mode);
                arc_of[link.index()] = Some(arcs.len() as u32);
                arcs.push(Arc { link, from, to, minutes, latest, capacity });
            }
            for goal in exposure.goals(Walk::at(pace)) {
                let refuge = goal.refuge;
                let deadline = goal.deadline;
                let walk = goal.walk;
                exits.push(Exit { vertex: vertex(goal.waypoint, mode), refuge, deadline, walk });
            }
        }
        let count = waypoints.len();
        Some(Self {
            leaving: Lists::new(count, arcs.iter().map(|arc| arc.from).zip(0..)),
            entering: Lists::new(count, arcs.iter().map(|arc| arc.to).zip(0..)),
            exits_at: Lists::new(count, exits.iter().map(|exit| exit.vertex).zip(0..)),
            scene,
            links,
            arcs,
            exits,
            waypoints,
            vertices,
            arc_of,
        })
    }

    /// There is none in the middle of a piece.
    pub fn vertex_at(&self, waypoint: Waypoint, mode: Mode) -> Option<usize> {
        self.vertices[2 * waypoint.index() + mode as usize].map(|vertex| vertex as usize)
    }

    /// Its position, if it is open.
    pub fn arc_of(&self, link: Link) -> Option<usize> {
        self.arc_of[link.index()].map(|arc| arc as usize)
    }

    /// The open ones along a piece.
    pub fn arcs_on(&self, piece: PieceId, mode: Mode) -> impl Iterator<Item = Arc> {
        let both = [false, true].map(|is_reversed| Link { piece, is_reversed, mode });
        both.into_iter().filter_map(|link| Some(self.arcs[self.arc_of(link)?]))
    }

    pub fn address(&self, location: Location, pace: Pace) -> Address {
        let mut hops = self.scene.exposure.hops_from(location, pace).into_iter();
        let here = hops.find(|hop| hop.minutes == Minutes::ZERO);
        match here.and_then(|hop| self.vertex_at(hop.waypoint, pace.mode)) {
            Some(vertex) => Address::At(vertex),
            None => Address::On(self.links.piece_of(StretchId::new(location.way as usize))),
        }
    }

    /// Those that are still open at a time.
    pub fn exits_from(&self, vertex: usize, time: Minutes) -> impl Iterator<Item = Exit> {
        let exits = self.exits_at[vertex].iter().map(|&exit| self.exits[exit]);
        exits.filter(move |exit| time < exit.deadline)
    }

    /// One that can be entered from a vertex at a time. Of those with a limit, people have a place only in their `own`.
    pub fn refuge_from(&self, vertex: usize, time: Minutes, own: RefugeId) -> Option<RefugeId> {
        let mut refuges = self.exits_from(vertex, time).map(|exit| exit.refuge);
        refuges.find(|&refuge| refuge == own || self.scene.refuges()[refuge].capacity.is_none())
    }

    /// For each vertex, the least time to a refuge.
    pub fn distances(&self) -> Vec<Minutes> {
        let seeds = self.exits.iter().map(|exit| (exit.vertex, exit.walk));
        self.settle(
            seeds,
            |vertex| self.entering[vertex].iter().map(|&arc| (self.arcs[arc].from, arc)),
            |arc, known| known + arc.minutes,
        )
    }

    /// For each vertex, the minute before which one must leave it.
    pub fn deadlines(&self) -> Vec<Minutes> {
        let seeds = self.exits.iter().map(|exit| (exit.vertex, exit.deadline.negated()));
        let rule = |arc: &Arc, known: Minutes| (known + arc.minutes).max(arc.latest.negated());
        let negated = self.settle(
            seeds,
            |vertex| self.entering[vertex].iter().map(|&arc| (self.arcs[arc].from, arc)),
            rule,
        );
        negated.into_iter().map(Minutes::negated).collect()
    }

    /// For each vertex, the first time at which anyone from some starts can be there.
    pub fn earliest(&self, starts: impl Iterator<Item = (usize, Minutes)>) -> Vec<Minutes> {
        let rule = |arc: &Arc, known| {
            if known < arc.latest { known + arc.minutes } else { Minutes::INFINITY }
        };
        self.settle(
            starts,
            |vertex| self.leaving[vertex].iter().map(|&arc| (self.arcs[arc].to, arc)),
            rule,
        )
    }

    /// Dijkstra's search. `beside` gives a vertex's neighbors, each with the arc between.
    fn settle<Neighbors: Iterator<Item = (usize, usize)>>(
        &self,
        seeds: impl Iterator<Item = (usize, Minutes)>,
        beside: impl Fn(usize) -> Neighbors,
        rule: impl Fn(&Arc, Minutes) -> Minutes,
    ) -> Vec<Minutes> {
        let mut values = vec![Minutes::INFINITY; self.waypoints.len()];
        let mut heap =
            BinaryHeap::from_iter(seeds.map(|(vertex, value)| Reverse((value.ordered(), vertex))));
        while let Some(Reverse((value, vertex))) = heap.pop() {
            let value = Minutes::of_ordered(value);
            if value < values[vertex] {
                values[vertex] = value;
                let found =
                    beside(vertex).map(|(other, arc)| (rule(&self.arcs[arc], value), other));
                let better = found.filter(|&(value, other)| value < values[other]);
                heap.extend(better.map(|(value, other)| Reverse((value.ordered(), other))));
            }
        }
        values
    }
}
