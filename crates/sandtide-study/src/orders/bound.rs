//! How many no plan can save: a maximum flow over time, with every rounding in the plan's favor.
//!
//! Each vertex is copied for each step of time, and people may wait at any of them. A vertex counts its steps
//! from when its people would reach safety, so along the quickest routes no time is lost to rounding.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::error::Result;
use crate::evacuation::outcome::Outcome;
use crate::exposure::exposed::Location;
use crate::orders::flow::{Flow, Pipe, SINK, UNLIMITED};
use crate::pace::{Mode, Pace};
use crate::scene::Scene;
use crate::support::ids::StretchId;
use crate::support::rank::Rank;
use crate::traffic::atlas::{Address, Arc, Atlas};
use crate::traffic::links::Link;
use crate::traffic::play::largest_parcel;
use crate::units::{Minutes, Speed};

/// There are this many steps of time, or fewer if that would make too many pipes.
const MOST_STEPS: usize = 100;
const LEAST_STEPS: usize = 12;
const MOST_PIPES: usize = 3_000_000;
const BYTES_PER_PIPE: f64 = 200.0;
/// Everyone together is this many units of flow.
const EVERYONE: f64 = (1u64 << 40) as f64;
/// Only so many roads are tried with another lane.
const MOST_WIDENED: usize = 6;
/// For walkers, a lane is a path of this many meters.
const LANE_ON_FOOT: f64 = 2.0;

pub(crate) struct Bound {
    /// Those who end up in no refuge.
    pub lost: f64,
    /// The roads in the least cut.
    pub narrows: Vec<Narrow>,
}

/// A road that holds people back.
pub(crate) struct Narrow {
    /// Its links in the cut, the one that passes the most first.
    pub links: Vec<Link>,
    /// Those who pass them.
    pub people: f64,
    /// How many more could get out with one more lane on all of it.
    pub saves: Option<f64>,
}

/// `outcomes` are the groups', on the routes that stay open longest.
pub(crate) fn bound(scene: &Scene, outcomes: &[Outcome], finds_narrows: bool) -> Result<Bound> {
    let fastest = scene.groups().iter().map(|group| group.speed.0).fold(0.0, f64::max);
    let atlas = Atlas::new(scene, Speed(fastest)).expect("orders are along roads");
    let late: f64 = scene
        .groups()
        .iter()
        .zip(outcomes)
        .map(|(group, own)| group.count * own.chance_trapped)
        .sum();
    let sketch = Sketch::new(&atlas, outcomes, Speed(fastest));
    let Some(expanded) = Expanded::new(&sketch, outcomes)? else {
        return Ok(Bound { lost: late, narrows: Vec::new() });
    };
    let supplied: i64 = expanded.supplies.iter().sum();
    let mut flow = Flow::new(expanded.supplies.clone(), &expanded.pipes);
    let arrived = flow.fill();

    let mut cut = BTreeMap::<usize, i64>::new();
    for (pipe, arc) in expanded.pipes.iter().zip(&expanded.arc_of) {
        if let Some(arc) = arc.filter(|_| flow.is_cut_off(pipe.from) && !flow.is_cut_off(pipe.to)) {
            *cut.entry(arc as usize).or_default() += pipe.capacity;
        }
    }
    // A link lets a whole parcel in at once, so in any span of time it may pass one more than a steady flow.
    let ground = &scene.description.ground;
    let one_more: f64 =
        cut.keys().map(|&arc| ground.people_in_one(sketch.arcs[arc].link.mode)).sum();
    let held_back = (supplied - arrived) as f64 * expanded.unit - one_more * largest_parcel(scene);
    let narrows = if finds_narrows && held_back > 0.0 {
        narrows(&sketch, &expanded, &flow, arrived, &cut)
    } else {
        Vec::new()
    };
    Ok(Bound { lost: late + held_back.max(0.0), narrows })
}

/// The atlas with one more vertex for the homes along each piece.
struct Sketch<'a> {
    atlas: &'a Atlas<'a>,
    arcs: Vec<Arc>,
    /// Each group that travels, with its vertex and its walk there.
    homes: Vec<(usize, usize, Minutes)>,
    /// For each vertex: the least time to a refuge, the first time at which anyone is there, and the deadline.
    distances: Vec<Minutes>,
    earliest: Vec<Minutes>,
    deadlines: Vec<Minutes>,
}

impl<'a> Sketch<'a> {
    fn new(atlas: &'a Atlas<'a>, outcomes: &[Outcome], fastest: Speed) -> Self {
        let scene = atlas.scene;
        let mut sketch = Self {
            atlas,
            arcs: atlas.arcs.clone(),
            homes: Vec::new(),
            distances: atlas.distances(),
            earliest: Vec::new(),
            deadlines: atlas.deadlines(),
        };
        let mut along = BTreeMap::new();
        for (group, outcome) in outcomes.iter().enumerate() {
            let travels = outcome.first_stop.is_some() && outcome.chance_trapped < 1.0;
            let Some(approach) = scene.persons[group].approach.filter(|_| travels) else {
                continue;
            };
            let pace = scene.pace_of(group);
            let walk = approach.meters / pace.speed;
            let vertex = match atlas.address(approach.location, pace) {
                Address::At(vertex) => vertex,
                Address::On(piece) => {
                    let (vertex, arcs) = along
                        .entry((piece, pace.mode))
                        .or_insert_with(|| sketch.add_vertex(atlas.arcs_on(piece, pace.mode)))
                        .clone();
                    // Its homes get the best of what holds for any of them.
                    for arc in &mut sketch.arcs[arcs] {
                        let rest = rest_of(
                            atlas,
                            arc.link,
                            approach.location,
                            Pace { speed: fastest, ..pace },
                        );
                        arc.minutes = arc.minutes.min(rest);
                        arc.latest = arc.latest.max(outcome.deadline + walk);
                        sketch.distances[vertex] =
                            sketch.distances[vertex].min(rest + sketch.distances[arc.to]);
                        sketch.deadlines[vertex] = sketch.deadlines[vertex].max(arc.latest);
                    }
                    vertex
                }
            };
            sketch.homes.push((group, vertex, walk));
        }
        sketch.earliest = sketch.first_times();
        sketch
    }

    /// With a copy of each arc from it. Gives its number and theirs.
    fn add_vertex(&mut self, arcs: impl Iterator<Item = Arc>) -> (usize, std::ops::Range<usize>) {
        let from = self.distances.len();
        let first = self.arcs.len();
        self.distances.push(Minutes::INFINITY);
        self.deadlines.push(Minutes::NEG_INFINITY);
        self.arcs.extend(arcs.map(|arc| Arc { from, latest: Minutes::NEG_INFINITY, ..arc }));
        (from, first..self.arcs.len())
    }

    fn first_times(&self) -> Vec<Minutes> {
        let mut times = vec![Minutes::INFINITY; self.distances.len()];
        for &(group, vertex, walk) in &self.homes {
            let delay = self.atlas.scene.delay_of(group);
            times[vertex] = times[vertex].min(delay.earliest() + walk);
        }
        let own = self.atlas.waypoints.len();
        let from_homes = self.arcs[self.atlas.arcs.len()..]
            .iter()
            .map(|arc| (arc.to, times[arc.from] + arc.minutes));
        let found = self.atlas.earliest(times[..own].iter().copied().enumerate().chain(from_homes));
        times[..own].copy_from_slice(&found);
        times
    }

    fn is_used(&self, vertex: usize) -> bool {
        self.earliest[vertex] < self.deadlines[vertex]
    }
}

/// The time from a location on a link to its end.
fn rest_of(atlas: &Atlas, link: Link, location: Location, pace: Pace) -> Minutes {
    let exposure = &atlas.scene.exposure;
    let hop = exposure.hops_from(location, pace)[usize::from(!link.is_reversed)];
    let after = atlas
        .links
        .steps(link, exposure)
        .rev()
        .take_while(|step| step.id != StretchId::new(location.way as usize));
    after.fold(hop.minutes, |sum, step| sum + step.minutes(pace))
}

/// The sketch, copied for each step of time.
struct Expanded {
    pipes: Vec<Pipe>,
    /// For each pipe that is a copy of an arc.
    arc_of: Vec<Option<u32>>,
    supplies: Vec<i64>,
    /// The people in one unit of flow.
    unit: f64,
}

/// Where the copies of each vertex are.
struct Copies<'a> {
    sketch: &'a Sketch<'a>,
    /// When the first step begins, counted at the refuges, and how long each is.
    origin: Minutes,
    length: Minutes,
    /// For each vertex: its first and last step, and the number of its first copy. One that is in no hurry has one copy.
    spans: Vec<(usize, usize, usize)>,
    count: usize,
}

impl<'a> Copies<'a> {
    /// `None` if no one travels.
    fn new(sketch: &'a Sketch<'a>) -> Option<Self> {
        let used = (0..sketch.distances.len()).filter(|&vertex| sketch.is_used(vertex));
        let origin = used
            .clone()
            .map(|own| sketch.earliest[own] + sketch.distances[own])
            .reduce(Minutes::min)?;
        let ends = used
            .map(|own| sketch.deadlines[own] + sketch.distances[own])
            .filter(|end| end.is_finite());
        let end = ends.fold(origin + Minutes(1.0), Minutes::max);
        let steps = (MOST_PIPES / sketch.arcs.len().max(1)).clamp(LEAST_STEPS, MOST_STEPS);
        let length = (end - origin) * (steps as f64).recip();
        let count = SINK + 1 + sketch.atlas.scene.refuges().len();
        let mut copies = Self { sketch, origin, length, spans: Vec::new(), count };
        for vertex in 0..sketch.distances.len() {
            let deadline = sketch.deadlines[vertex];
            let first = copies.step_at(vertex, sketch.earliest[vertex]);
            let last = if deadline.is_finite() { copies.step_at(vertex, deadline) } else { first };
            copies.spans.push((first, last, copies.count));
            copies.count += if sketch.is_used(vertex) { last - first + 1 } else { 0 };
        }
        Some(copies)
    }

    fn step_at(&self, vertex: usize, time: Minutes) -> usize {
        ((time + self.sketch.distances[vertex] - self.origin).0 / self.length.0) as usize
    }

    /// When a step begins at a vertex.
    fn start_of(&self, vertex: usize, step: usize) -> Minutes {
        self.origin + self.length * step as f64 - self.sketch.distances[vertex]
    }

    fn copy(&self, vertex: usize, step: usize) -> usize {
        let (first, last, number) = self.spans[vertex];
        number + step.clamp(first, last) - first
    }

    /// Each of a vertex's steps, with the times from which and until which it lasts.
    fn steps(&self, vertex: usize) -> impl Iterator<Item = (usize, Minutes, Minutes)> {
        let (first, last, _) = self.spans[vertex];
        (first..=last).map(move |step| {
            let start = self.start_of(vertex, step).max(self.sketch.earliest[vertex]);
            (
                step,
                start,
                if step == last { Minutes::INFINITY } else { self.start_of(vertex, step + 1) },
            )
        })
    }
}

impl Expanded {
    /// `None` if no one travels.
    fn new(sketch: &Sketch, outcomes: &[Outcome]) -> Result<Option<Self>> {
        let scene = sketch.atlas.scene;
        let Some(copies) = Copies::new(sketch) else { return Ok(None) };
        let bytes = 4.0 * copies.count as f64 * BYTES_PER_PIPE;
        scene
            .description
            .budget
            .require(bytes, || "the roads' copies for each step of time".into())?;
        let unit = scene.groups().iter().map(|group| group.count).sum::<f64>().max(1e-9) / EVERYONE;
        let mut all =
            Self { pipes: Vec::new(), arc_of: Vec::new(), supplies: vec![0; copies.count], unit };
        for &(group, vertex, walk) in sketch.homes.iter().filter(|home| sketch.is_used(home.1)) {
            all.add_supply(&copies, group, vertex, walk, outcomes[group].deadline);
        }
        for (number, arc) in sketch.arcs.iter().enumerate() {
            if sketch.is_used(arc.from) && sketch.is_used(arc.to) {
                all.add_arc(&copies, number, arc);
            }
        }
        for vertex in (0..sketch.distances.len()).filter(|&vertex| sketch.is_used(vertex)) {
            let (first, last, number) = copies.spans[vertex];
            for from in number..number + last - first {
                all.add(from, from + 1, f64::INFINITY, None);
            }
        }
        for exit in
            sketch.atlas.exits.iter().filter(|exit| sketch.earliest[exit.vertex] < exit.deadline)
        {
            let from = copies.copy(exit.vertex, copies.step_at(exit.vertex, exit.deadline));
            all.add(from, SINK + 1 + exit.refuge.index(), f64::INFINITY, None);
        }
        for (index, refuge) in scene.refuges().iter().enumerate() {
            all.add(SINK + 1 + index, SINK, refuge.capacity.unwrap_or(f64::INFINITY), None);
        }
        Ok(Some(all))
    }

    fn add(&mut self, from: usize, to: usize, people: f64, arc: Option<usize>) {
        let capacity = ((people / self.unit).ceil() as i64).min(UNLIMITED);
        self.pipes.push(Pipe { from, to, capacity });
        self.arc_of.push(arc.map(|arc| arc as u32));
    }

    /// Those of a group who leave before their `deadline`, each in the step in which they reach the road.
    fn add_supply(
        &mut self,
        copies: &Copies,
        group: usize,
        vertex: usize,
        walk: Minutes,
        deadline: Minutes,
    ) {
        let scene = copies.sketch.atlas.scene;
        let delay = scene.delay_of(group);
        let count = scene.groups()[group].count;
        let all = delay.share_before(deadline);
        let mut before = 0.0;
        for (step, _, end) in copies.steps(vertex) {
            let share = delay.share_before(end - walk).min(all);
            self.supplies[copies.copy(vertex, step)] +=
                (count * (share - before) / self.unit) as i64;
            before = share;
            if share == all {
                break;
            }
        }
    }

    fn add_arc(&mut self, copies: &Copies, number: usize, arc: &Arc) {
        let sketch = copies.sketch;
        let latest = arc.latest.min(sketch.deadlines[arc.to] - arc.minutes);
        for (step, start, end) in copies.steps(arc.from).take_while(|&(_, start, _)| start < latest)
        {
            let arrival = copies.step_at(arc.to, start + arc.minutes + Minutes(1e-9));
            let people = arc.capacity * (end.min(latest) - start).0;
            self.add(
                copies.copy(arc.from, step),
                copies.copy(arc.to, arrival),
                people,
                Some(number),
            );
        }
    }
}

/// `cut` has the capacity of each arc in it. Pieces of one name are one road.
fn narrows(
    sketch: &Sketch,
    expanded: &Expanded,
    flow: &Flow,
    arrived: i64,
    cut: &BTreeMap<usize, i64>,
) -> Vec<Narrow> {
    let scene = sketch.atlas.scene;
    let links = sketch.atlas.links;
    let (network, _) = scene.exposure.roads().expect("orders are along roads");
    let road_of = |link: Link| {
        let street = links.pieces[link.piece].street;
        let name = &*network.road_of(street).name;
        (link.mode, name, name.is_empty().then_some(network.streets[street].feature))
    };
    let mut by_size = Vec::from_iter(cut);
    by_size.sort_by_key(|&(_, &capacity)| -capacity);
    let mut roads = BTreeMap::new();
    for (&arc, &capacity) in by_size {
        let link = sketch.arcs[arc].link;
        let narrow = roads.entry(road_of(link)).or_insert(Narrow {
            links: Vec::new(),
            people: 0.0,
            saves: None,
        });
        narrow.links.push(link);
        narrow.people += capacity as f64 * expanded.unit;
    }
    let mut narrows = Vec::from_iter(roads.into_values());
    narrows.most_first(|narrow| narrow.people);
    narrows.par_iter_mut().take(MOST_WIDENED).for_each(|narrow| {
        let road = road_of(narrow.links[0]);
        let arcs = (0..sketch.arcs.len()).filter(|&arc| road_of(sketch.arcs[arc].link) == road);
        let arcs = BTreeSet::from_iter(arcs);
        let mut wider = flow.clone();
        for (number, (pipe, arc)) in expanded.pipes.iter().zip(&expanded.arc_of).enumerate() {
            let Some(arc) = arc.map(|arc| arc as usize).filter(|arc| arcs.contains(arc)) else {
                continue;
            };
            let link = sketch.arcs[arc].link;
            let lane = if link.mode == Mode::Car { 1.0 } else { LANE_ON_FOOT };
            let more = pipe.capacity as f64 * lane / links.breadth(link, &scene.exposure).0;
            wider.widen(number, (more as i64).min(UNLIMITED));
        }
        narrow.saves = Some((wider.fill() - arrived) as f64 * expanded.unit);
    });
    narrows.most_first(|narrow| narrow.saves.unwrap_or(-1.0));
    narrows
}
