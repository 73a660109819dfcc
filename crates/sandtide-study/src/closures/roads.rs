//! Losing each road in turn, without searching the whole network again.
//!
//! Only the waypoints whose route uses a road can lose by it, so only those are searched.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sandtide::Engine;

use crate::error::Result;
use crate::exposure::exposed::{Goal, Walk};
use crate::exposure::person::Person;
use crate::exposure::stretches::{Step, Stretches};
use crate::ground::roads::network::Network;
use crate::pace::Pace;
use crate::scene::{Cohort, Scene};
use crate::search::roads::deadline_against;
use crate::search::settle::settle;
use crate::support::ids::{StreetId, StretchId, Waypoint};
use crate::support::lists::Lists;
use crate::support::queue::Queue;
use crate::units::Minutes;

/// Roads between two reports of progress.
const BATCH: usize = 512;

pub(super) type OnRoads<'a> = (&'a Network, &'a Stretches);

/// The roads without which some refuge would be entered elsewhere, or not at all.
pub(super) fn only_ways_in(scene: &Scene, (network, stretches): OnRoads) -> Vec<usize> {
    let mut streets = vec![BTreeSet::new(); scene.refuges().len() * scene.ground().modes.len()];
    let modes = scene.ground().modes;
    for (number, &mode) in modes.iter().enumerate() {
        for goal in scene.exposure.goals(Walk::at(Pace { mode, ..scene.usual_pace() })) {
            let own = stretches.steps_from(goal.waypoint, network).map(|step| step.stretch.street);
            let own = own.filter(|&street| network.admits(street, mode));
            streets[goal.refuge.index() * modes.len() + number].extend(own);
        }
    }
    // Each refuge is listed by one of its streets, once for each mode.
    let firsts =
        streets.iter().enumerate().filter_map(|(refuge, own)| Some((own.first()?.index(), refuge)));
    let refuges_of = Lists::new(network.streets.len(), firsts);
    let is_only_way_in = |&road: &usize| {
        let own = &network.streets_of_road[road];
        let mut refuges = own.iter().flat_map(|street| &refuges_of[street.index()]);
        refuges.any(|&refuge| streets[refuge].iter().all(|street| own.contains(street)))
    };
    (0..network.roads.len()).filter(is_only_way_in).collect()
}

/// The bridges and tunnels that someone walks straight to. Those people stay on their side when one is lost.
pub(super) fn decks_with_homes(scene: &Scene, (network, stretches): OnRoads) -> Vec<usize> {
    let approaches = scene.persons.iter().filter_map(|person| person.approach);
    let streets = approaches.map(|own| stretches.items[own.location.way as usize].street);
    let decks = BTreeSet::from_iter(streets.filter(|&street| network.streets[street].is_deck));
    let has_homes =
        |&road: &usize| network.streets_of_road[road].iter().any(|street| decks.contains(street));
    (0..network.roads.len()).filter(has_homes).collect()
}

/// Adds to `losses`, for each road, how many more of a cohort cannot end their `walk` in time without it.
pub(super) fn add_losses(
    scene: &Scene,
    roads: OnRoads,
    (cohort, walk): (&Cohort, Walk),
    losses: &mut [f64],
    engine: &Engine,
) -> Result<()> {
    let count = losses.len();
    let share = BATCH.div_ceil(rayon::current_num_threads());
    let closing = Closing::new(scene, roads, cohort, walk, engine)?;
    let mut scratches: Vec<Scratch> =
        (0..BATCH.div_ceil(share)).map(|_| Scratch::new(&closing.deadlines)).collect();
    for (first, batch) in (0..).step_by(BATCH).zip(losses.chunks_mut(BATCH)) {
        engine.report(first as f64 / count as f64)?;
        let parts = batch.par_chunks_mut(share).zip(&mut scratches).enumerate();
        parts.for_each(|(part, (slots, scratch))| {
            for (road, slot) in (first + part * share..).zip(slots) {
                *slot += closing.without(&roads.0.streets_of_road[road], scratch);
            }
        });
    }
    Ok(())
}

/// What is known of one cohort while every road is open.
struct Closing<'a> {
    scene: &'a Scene,
    network: &'a Network,
    stretches: &'a Stretches,
    walk: Walk<'a>,
    deadlines: Vec<Minutes>,
    next: Vec<Option<Waypoint>>,
    /// For each waypoint, the latest deadline of the goals there.
    of_goals: Vec<Minutes>,
    /// For each waypoint, those whose next it is.
    upstream: Lists<Waypoint>,
    /// For each stretch, the groups that walk straight to it.
    groups: Lists<usize>,
}

/// One thread's copy of the deadlines. It is left as it was found.
struct Scratch {
    deadlines: Vec<Minutes>,
    negated: Vec<Minutes>,
}

impl Scratch {
    fn new(deadlines: &[Minutes]) -> Self {
        Self {
            deadlines: deadlines.to_vec(),
            negated: deadlines.iter().map(|own| own.negated()).collect(),
        }
    }
}

impl<'a> Closing<'a> {
    fn new(
        scene: &'a Scene,
        (network, stretches): OnRoads<'a>,
        cohort: &Cohort,
        walk: Walk<'a>,
        engine: &Engine,
    ) -> Result<Self> {
        let routes = scene.search(engine).routes(walk)?;
        let next = routes.tree.next;
        let mut of_goals = vec![Minutes::NEG_INFINITY; next.len()];
        for Goal { waypoint, deadline, .. } in scene.exposure.goals(walk) {
            of_goals[waypoint] = of_goals[waypoint].max(deadline);
        }
        let steps = Waypoint::all(next.len()).filter_map(|own| Some((next[own]?.index(), own)));
        let upstream = Lists::new(next.len(), steps);
        let stretch_of =
            |&group: &usize| Some((scene.persons[group].approach?.location.way as usize, group));
        let groups =
            Lists::new(stretches.items.len(), cohort.members.iter().filter_map(stretch_of));
        Ok(Self {
            scene,
            network,
            stretches,
            walk,
            deadlines: routes.deadlines,
            next,
            of_goals,
            upstream,
            groups,
        })
    }

    /// How many more are trapped without some streets.
    fn without(&self, lost: &[StreetId], scratch: &mut Scratch) -> f64 {
        let mut touched: Vec<StretchId> =
            lost.iter().flat_map(|&street| self.stretches.of_street(street)).collect();
        let cut_off = self.cut_off(&touched);
        self.search_again(lost, &cut_off, &mut scratch.negated);
        for &waypoint in &cut_off {
            scratch.deadlines[waypoint] = scratch.negated[waypoint].negated();
            touched.extend(self.stretches.steps_from(waypoint, self.network).map(|step| step.id));
        }
        touched.sort_unstable();
        touched.dedup();

        let mut more = 0.0;
        for stretch in touched {
            for &group in &self.groups[stretch.index()] {
                let before = self.scene.persons[group];
                let is_moved = lost.contains(&self.stretches.items[stretch].street);
                let after = if is_moved { self.moved(before, lost) } else { before };
                more += self.trapped(group, &after, &scratch.deadlines)
                    - self.trapped(group, &before, &self.deadlines);
            }
        }
        for waypoint in cut_off {
            scratch.deadlines[waypoint] = self.deadlines[waypoint];
            scratch.negated[waypoint] = self.deadlines[waypoint].negated();
        }
        more
    }

    /// Those who live on a lost road walk to the nearest other one, or are cut off with their cars.
    fn moved(&self, person: Person, lost: &[StreetId]) -> Person {
        let snap = self.scene.ground().snap_home(person.pixel, self.walk.pace.mode, lost);
        Person::new(person.pixel, snap, &self.scene.exposure)
    }

    fn trapped(&self, group: usize, person: &Person, deadlines: &[Minutes]) -> f64 {
        let deadline = person.deadline(deadlines, self.walk, &self.scene.exposure);
        self.scene.groups()[group].count * (1.0 - self.scene.delay_of(group).share_before(deadline))
    }

    /// The waypoints whose routes use any of these stretches.
    fn cut_off(&self, lost: &[StretchId]) -> Vec<Waypoint> {
        let mut first = BTreeSet::new();
        for &stretch in lost {
            let [start, end] = self.stretches.items[stretch].ends;
            for (from, to) in [(start, end), (end, start)] {
                if self.next[from] == Some(to) {
                    first.insert(from);
                }
            }
        }
        let mut found: Vec<Waypoint> = first.iter().copied().collect();
        let mut done = 0;
        while let Some(&waypoint) = found.get(done) {
            found.extend(self.upstream[waypoint.index()].iter().filter(|own| !first.contains(own)));
            done += 1;
        }
        found
    }

    /// The other waypoints keep their deadlines, since losing a road makes none later.
    fn search_again(&self, lost: &[StreetId], cut_off: &[Waypoint], negated: &mut [Minutes]) {
        let rule = |step: Step, known: Minutes| match lost.contains(&step.stretch.street) {
            true => Minutes::INFINITY,
            false => deadline_against(step, known.negated(), self.walk.pace).negated(),
        };
        for &waypoint in cut_off {
            negated[waypoint] = self.of_goals[waypoint].negated();
        }
        let mut queue = Queue::default();
        for &waypoint in cut_off {
            let neighbors = self.stretches.steps_from(waypoint, self.network).map(|step| step.to);
            for start in
                neighbors.chain([waypoint]).filter(|&start| negated[start] < Minutes::INFINITY)
            {
                queue.push(start, negated[start]);
            }
        }
        settle((self.network, self.stretches), negated, queue, rule, |_, _| {});
    }
}
