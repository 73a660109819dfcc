//! Losing each road in turn, without searching the whole network again.
//!
//! Only the waypoints whose route uses a road can lose by it, so only those are searched. Those whose
//! deadline has passed before anyone leaves are left out.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sandtide::Engine;

use crate::error::Result;
use crate::exposure::exposed::{Goal, Walk};
use crate::exposure::person::Person;
use crate::exposure::stretches::{Step, Stretches};
use crate::ground::roads::network::Network;
use crate::pace::Pace;
use crate::scene::Scene;
use crate::search::roads::deadline_against;
use crate::search::settle::settle;
use crate::support::ids::{StreetId, StretchId, Waypoint};
use crate::support::lists::Lists;
use crate::support::pool::Pool;
use crate::support::queue::Queue;
use crate::units::Minutes;

/// Roads between two reports of progress.
const BATCH: usize = 2048;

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

/// A group's deadline with a road, and without it.
pub(super) struct Change {
    pub group: usize,
    pub before: Minutes,
    pub after: Minutes,
}

/// For each road, `note` is given its slot and each change that losing it makes to some groups on one `walk`.
/// A deadline that is too early for all of them may be given as −∞.
pub(super) fn each_road<Slot: Send>(
    scene: &Scene,
    roads: OnRoads,
    (members, walk): (&[usize], Walk),
    slots: &mut [Slot],
    note: &(dyn Fn(&mut Slot, Change) + Sync),
    engine: &Engine,
) -> Result<()> {
    if members.is_empty() {
        return Ok(());
    }
    let count = slots.len();
    let closing = Closing::new(scene, roads, members, walk, engine)?;
    let scratches = Pool::new(|| Scratch::new(&closing.deadlines));
    for (first, batch) in (0..).step_by(BATCH).zip(slots.chunks_mut(BATCH)) {
        engine.report(first as f64 / count as f64)?;
        batch.par_iter_mut().enumerate().for_each(|(offset, slot)| {
            let lost = &roads.0.streets_of_road[first + offset];
            scratches.with(|own| closing.without(lost, own, &mut |change| note(slot, change)));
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
    /// For each waypoint, whether its deadline comes after anyone leaves.
    matters: Vec<bool>,
    /// For each waypoint, those that matter and whose next it is.
    upstream: Lists<Waypoint>,
    /// For each stretch, the groups that walk straight to it.
    groups: Lists<Resident>,
}

#[derive(Clone, Copy, Default)]
struct Resident {
    group: usize,
    deadline: Minutes,
    /// No later deadline is possible, for the sake of their straight walk.
    at_most: Minutes,
}

/// One thread's copy of the deadlines. It is left as it was found.
struct Scratch {
    deadlines: Vec<Minutes>,
    negated: Vec<Minutes>,
    /// For each waypoint, whether it is being searched again.
    is_cut_off: Vec<bool>,
}

impl Scratch {
    fn new(deadlines: &[Minutes]) -> Self {
        Self {
            deadlines: deadlines.to_vec(),
            negated: deadlines.iter().map(|own| own.negated()).collect(),
            is_cut_off: vec![false; deadlines.len()],
        }
    }
}

impl<'a> Closing<'a> {
    fn new(
        scene: &'a Scene,
        (network, stretches): OnRoads<'a>,
        members: &[usize],
        walk: Walk<'a>,
        engine: &Engine,
    ) -> Result<Self> {
        let routes = scene.search(engine).routes(walk)?;
        let next = routes.tree.next;
        let mut of_goals = vec![Minutes::NEG_INFINITY; next.len()];
        for Goal { waypoint, deadline, .. } in scene.exposure.goals(walk) {
            of_goals[waypoint] = of_goals[waypoint].max(deadline);
        }
        let mut residents = Vec::new();
        for &group in members {
            let person = &scene.persons[group];
            let Some(approach) = person.approach else { continue };
            let deadline = person.deadline(&routes.deadlines, walk, &scene.exposure);
            let at_most = person.deadline_of_approach(approach, walk.pace.speed, &scene.exposure);
            residents.push((approach.location.way as usize, Resident { group, deadline, at_most }));
        }
        let first = members.iter().map(|&group| scene.delay_of(group).earliest());
        let first = first.fold(Minutes::INFINITY, Minutes::min);
        let matters = Vec::from_iter(routes.deadlines.iter().map(|&deadline| deadline > first));
        let own = Waypoint::all(next.len()).filter(|&own| matters[own]);
        let upstream =
            Lists::new(next.len(), own.filter_map(|own| Some((next[own]?.index(), own))));
        let mut deadlines = routes.deadlines;
        for (deadline, _) in deadlines.iter_mut().zip(&matters).filter(|(_, matters)| !**matters) {
            *deadline = Minutes::NEG_INFINITY;
        }
        let groups = Lists::new(stretches.items.len(), residents.iter().copied());
        Ok(Self {
            scene,
            network,
            stretches,
            walk,
            deadlines,
            next,
            of_goals,
            matters,
            upstream,
            groups,
        })
    }

    /// Tells of each group whose deadline changes without some streets.
    fn without(&self, lost: &[StreetId], scratch: &mut Scratch, tell: &mut dyn FnMut(Change)) {
        let on_lost: Vec<StretchId> =
            lost.iter().flat_map(|&street| self.stretches.of_street(street)).collect();
        let cut_off = self.cut_off(&on_lost, &mut scratch.is_cut_off);
        self.search_again(lost, &cut_off, scratch);
        let is_changed = |own: Waypoint, all: &[Minutes]| all[own] != self.deadlines[own];
        for &waypoint in &cut_off {
            scratch.deadlines[waypoint] = scratch.negated[waypoint].negated();
        }
        let exposure = &self.scene.exposure;
        let deadlines = &scratch.deadlines[..];
        for resident in on_lost.iter().flat_map(|stretch| &self.groups[stretch.index()]) {
            let moved = self.moved(self.scene.persons[resident.group], lost);
            let after = moved.deadline(deadlines, self.walk, exposure);
            tell(Change { group: resident.group, before: resident.deadline, after });
        }
        for &waypoint in cut_off.iter().filter(|&&own| is_changed(own, deadlines)) {
            for step in self.stretches.steps_from(waypoint, self.network) {
                // A stretch that changes at both ends is seen from its first.
                let is_seen = step.is_reversed && is_changed(step.to, deadlines);
                if is_seen || lost.contains(&step.stretch.street) {
                    continue;
                }
                for &Resident { group, deadline: before, at_most } in &self.groups[step.id.index()]
                {
                    let person = &self.scene.persons[group];
                    let after = person.deadline_within(at_most, deadlines, self.walk, exposure);
                    tell(Change { group, before, after });
                }
            }
        }
        for waypoint in cut_off {
            scratch.deadlines[waypoint] = self.deadlines[waypoint];
            scratch.negated[waypoint] = self.deadlines[waypoint].negated();
            scratch.is_cut_off[waypoint] = false;
        }
    }

    /// Those who live on a lost road walk to the nearest other one, or are cut off with their cars.
    fn moved(&self, person: Person, lost: &[StreetId]) -> Person {
        let snap = self.scene.ground().snap_home(person.pixel, self.walk.pace.mode, lost);
        Person::new(person.pixel, snap, &self.scene.exposure)
    }

    /// The waypoints that matter and whose routes use any of these stretches. They are marked too.
    fn cut_off(&self, lost: &[StretchId], is_cut_off: &mut [bool]) -> Vec<Waypoint> {
        let mut found = Vec::new();
        let mut is_new = |own: &Waypoint| !std::mem::replace(&mut is_cut_off[*own], true);
        for &stretch in lost {
            let [start, end] = self.stretches.items[stretch].ends;
            for (from, to) in [(start, end), (end, start)] {
                if self.next[from] == Some(to) && self.matters[from] && is_new(&from) {
                    found.push(from);
                }
            }
        }
        let mut done = 0;
        while let Some(&waypoint) = found.get(done) {
            found.extend(self.upstream[waypoint.index()].iter().copied().filter(&mut is_new));
            done += 1;
        }
        found
    }

    /// The other waypoints keep their deadlines, since losing a road makes none later.
    fn search_again(&self, lost: &[StreetId], cut_off: &[Waypoint], scratch: &mut Scratch) {
        let Scratch { negated, is_cut_off, .. } = scratch;
        let rule = |step: Step, known: Minutes| match is_cut_off[step.to]
            && !lost.contains(&step.stretch.street)
        {
            true => deadline_against(step, known.negated(), self.walk.pace).negated(),
            false => Minutes::INFINITY,
        };
        let mut queue = Queue::default();
        for &waypoint in cut_off {
            let steps = self.stretches.steps_from(waypoint, self.network);
            let from_outside = steps.filter(|step| !is_cut_off[step.to]).map(|step| {
                rule(self.stretches.step(step.id, !step.is_reversed), negated[step.to])
            });
            negated[waypoint] = from_outside.fold(self.of_goals[waypoint].negated(), Minutes::min);
            if negated[waypoint] < Minutes::INFINITY {
                queue.push(waypoint, negated[waypoint]);
            }
        }
        settle((self.network, self.stretches), negated, queue, rule, |_, _| {});
    }
}
