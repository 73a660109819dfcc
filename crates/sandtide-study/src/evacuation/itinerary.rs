//! Who takes which route, and how late they can set out on it.

use std::collections::HashMap;

use sandtide::Cell;
use sandtide_geo::Pixel;

use crate::description::options::Corners;
use crate::evacuation::outcome::{Outcome, Part};
use crate::evacuation::paths::PathStop;
use crate::exposure::exposed::{Hop, Walk};
use crate::pace::Mode;
use crate::scene::Scene;
use crate::support::ids::{StopId, Waypoint};
use crate::units::Minutes;

/// A route for everyone who has one.
#[derive(Clone, Default)]
pub(crate) struct Itinerary {
    pub stops: Vec<PathStop>,
    pub parts: Vec<Part>,
}

impl Itinerary {
    /// Where no group is split.
    pub fn of_groups(scene: &Scene, outcomes: &[Outcome], stops: Vec<PathStop>) -> Self {
        let everyone = scene.groups().iter().zip(outcomes).enumerate();
        let parts =
            everyone.map(|(group, (own, &outcome))| Part { group, count: own.count, outcome });
        Self { stops, parts: parts.collect() }
    }

    /// Gives everyone the deadline of their own route, which need not be the one that stays open longest.
    pub fn retime(&mut self, scene: &Scene) {
        self.parts = self.retimed(scene);
    }

    /// The parts as that leaves them.
    pub fn retimed(&self, scene: &Scene) -> Vec<Part> {
        self.retimed_after(scene, &|group| deadline_of_approach(scene, group))
    }

    /// The same, given each group's [`deadline_of_approach`], which no route changes.
    pub fn retimed_after(
        &self,
        scene: &Scene,
        by_approach: &dyn Fn(usize) -> Minutes,
    ) -> Vec<Part> {
        let deadlines = self.deadlines(scene);
        let mut parts = self.parts.clone();
        for part in &mut parts {
            let person = &scene.persons[part.group];
            let pace = scene.pace_of(part.group);
            let outcome = &mut part.outcome;
            if let Some((first, approach)) = outcome.first_stop.zip(person.approach) {
                let hop = first_hop(scene, part.group, outcome, &self.stops);
                let by_ways = deadlines[first].min(hop.gate).before(hop.minutes);
                let from_home = by_ways - approach.meters / pace.speed;
                outcome.deadline = by_approach(part.group).min(from_home);
            } else if outcome.refuge.is_some() {
                outcome.deadline = person.deadline_in_shelter(Walk::at(pace), &scene.exposure);
            }
            outcome.settle(&scene.delay_of(part.group));
        }
        parts
    }

    /// Adds another's stops and parts after its own.
    pub fn append(&mut self, other: &Self) {
        let offset = self.stops.len();
        let moved = |stop: Option<StopId>| stop.map(|stop| StopId::new(offset + stop.index()));
        for mut stop in other.stops.iter().copied() {
            stop.next = moved(stop.next);
            self.stops.push(stop);
        }
        for mut part in other.parts.iter().copied() {
            part.outcome.first_stop = moved(part.outcome.first_stop);
            self.parts.push(part);
        }
    }

    /// For each stop.
    fn deadlines(&self, scene: &Scene) -> Vec<Minutes> {
        let ends = Ends::new(scene, &self.stops);
        let mut deadlines: Vec<Minutes> = Vec::with_capacity(self.stops.len());
        for stop in &self.stops {
            let Some(next) = stop.next else {
                deadlines.push(ends.of(stop).deadline);
                continue;
            };
            let step = [stop.waypoint, self.stops[next].waypoint];
            deadlines.push(match scene.exposure.roads() {
                Some((network, stretches)) => {
                    let step = stretches.between(step, network);
                    deadlines[next].min(step.stretch.gate).before(step.minutes(stop.pace))
                }
                None => {
                    let minutes = stop.minutes - self.stops[next].minutes;
                    (deadlines[next] - minutes).min(gate_between(scene, step) - minutes * 0.5)
                }
            });
        }
        deadlines
    }
}

/// The minute before which a group must set out to get to the ways. It is +∞ for one that has no such walk.
pub(crate) fn deadline_of_approach(scene: &Scene, group: usize) -> Minutes {
    let person = &scene.persons[group];
    let Some(approach) = person.approach else { return Minutes::INFINITY };
    person.deadline_of_approach(approach, scene.pace_of(group).speed, &scene.exposure)
}

/// The way from a group's place on the roads to its first stop.
pub(crate) fn first_hop(scene: &Scene, group: usize, outcome: &Outcome, stops: &[PathStop]) -> Hop {
    let PathStop { waypoint, pace, .. } = stops[outcome.first_stop.expect("they have a route")];
    let approach = scene.persons[group].approach.filter(|_| outcome.behind.is_some());
    let hops = approach.map(|own| scene.exposure.hops_from(own.location, pace));
    let hop = hops.into_iter().flatten().find(|hop| hop.waypoint == waypoint);
    hop.unwrap_or(Hop { waypoint, minutes: Minutes::ZERO, gate: Minutes::INFINITY })
}

/// How a route leaves the ways for its refuge.
#[derive(Clone, Copy)]
pub(crate) struct End {
    /// One must be at its last stop before this.
    pub deadline: Minutes,
    /// From there.
    pub walk: Minutes,
}

/// The ends of some routes.
pub(crate) struct Ends<'a> {
    scene: &'a Scene,
    of_goals: HashMap<(Mode, u64, Waypoint, usize), End>,
}

impl<'a> Ends<'a> {
    pub fn new(scene: &'a Scene, stops: &[PathStop]) -> Self {
        let mut paces =
            Vec::from_iter(stops.iter().filter(|stop| stop.next.is_none()).map(|stop| stop.pace));
        paces.sort_by_key(|pace| pace.key());
        paces.dedup();
        let mut of_goals = HashMap::new();
        for pace in paces {
            let (mode, speed) = pace.key();
            for goal in scene.exposure.goals(Walk::at(pace)) {
                let own = End { deadline: goal.deadline, walk: goal.walk };
                let known = of_goals
                    .entry((mode, speed, goal.waypoint, goal.refuge.index()))
                    .or_insert(own);
                if (own.deadline, own.walk.negated()) > (known.deadline, known.walk.negated()) {
                    *known = own;
                }
            }
        }
        Self { scene, of_goals }
    }

    /// That of a route's last stop.
    pub fn of(&self, last: &PathStop) -> End {
        let exposure = &self.scene.exposure;
        let (mode, speed) = last.pace.key();
        let Some(refuge) = last.refuge else {
            return End { deadline: Minutes::NEG_INFINITY, walk: Minutes::ZERO };
        };
        let in_its_cell = || End {
            deadline: exposure
                .threat
                .at_foot(|| exposure.threat.gate_at(exposure.pixel_of(last.waypoint))),
            walk: Minutes::ZERO,
        };
        self.of_goals
            .get(&(mode, speed, last.waypoint, refuge.index()))
            .copied()
            .unwrap_or_else(in_its_cell)
    }
}

/// The minute by which a step from cell to cell must be half done: that of the cell that is left, or of the
/// corner that is passed.
fn gate_between(scene: &Scene, step: [Waypoint; 2]) -> Minutes {
    let [from, to] = step.map(|waypoint| scene.frame().shape.cell_at(waypoint.index()));
    let gate = |cell: Cell| match scene.ground().is_walkable(cell) {
        true => scene.exposure.threat.gate_at(Pixel::center_of(cell)),
        false => Minutes::NEG_INFINITY,
    };
    if from.row == to.row || from.col == to.col {
        return gate(from);
    }
    let [one, other] = [Cell::new(from.row, to.col), Cell::new(to.row, from.col)].map(gate);
    gate(from).min(match scene.description.ground.corners {
        Corners::OneOpen => one.max(other),
        Corners::BothOpen => one.min(other),
        Corners::Any => Minutes::INFINITY,
    })
}
