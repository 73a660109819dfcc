//! The routes that people take, as stops that each lead to an earlier one.

use rayon::prelude::*;

use crate::evacuation::outcome::Outcome;
use crate::evacuation::status::Status;
use crate::exposure::exposed::Walk;
use crate::pace::Pace;
use crate::scene::Scene;
use crate::search::answers::Routes;
use crate::support::ids::{RefugeId, StopId, Waypoint};
use crate::units::Minutes;

/// A waypoint on some routes. People with other speeds, or other refuges, have their own stops there.
#[derive(Clone, Copy, Debug)]
pub struct PathStop {
    /// Where it is.
    pub waypoint: Waypoint,
    /// The last has none.
    pub next: Option<StopId>,
    /// The one at the end.
    pub refuge: Option<RefugeId>,
    /// From here to there.
    pub(crate) minutes: Minutes,
    pub(crate) pace: Pace,
}

pub(crate) struct Paths<'a> {
    scene: &'a Scene,
    pub stops: Vec<PathStop>,
    /// How many searches they come from.
    pub trees: usize,
    /// For each waypoint, its latest stop.
    stop_of: Vec<Option<StopId>>,
    /// Where the stops of the latest search begin.
    first: StopId,
}

/// A group's deadline, given the waypoints', and what becomes of it on empty streets.
pub(crate) fn fate(scene: &Scene, group: usize, deadlines: &[Minutes], walk: Walk) -> Outcome {
    let person = &scene.persons[group];
    let is_safe = person.deadline_in_shelter(walk, &scene.exposure) == Minutes::INFINITY;
    let mut outcome = Outcome {
        deadline: person.deadline(deadlines, walk, &scene.exposure),
        status: if is_safe { Status::Safe } else { Status::NoRoute },
        ..Outcome::default()
    };
    outcome.settle(&scene.delay_of(group));
    outcome
}

impl<'a> Paths<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let waypoints = if scene.people().is_some() { scene.exposure.waypoint_count() } else { 0 };
        Self {
            scene,
            stops: Vec::new(),
            trees: 0,
            stop_of: vec![None; waypoints],
            first: StopId::new(0),
        }
    }

    /// Sends some groups along the routes of one search. `take` is given each one's position among them, and
    /// its outcome as far as those routes tell it.
    pub fn send(
        &mut self,
        groups: &[usize],
        routes: &Routes,
        walk: Walk,
        mut take: impl FnMut(usize, Outcome),
    ) {
        self.trees += 1;
        self.first = StopId::new(self.stops.len());
        let scene = self.scene;
        let fates: Vec<_> =
            groups.par_iter().map(|&group| fate(scene, group, &routes.deadlines, walk)).collect();
        for (position, (&group, mut outcome)) in groups.iter().zip(fates).enumerate() {
            self.follow(group, &mut outcome, routes, walk);
            take(position, outcome);
        }
    }

    /// Fills in a group's route and refuge, where its `outcome` has the deadline by these routes.
    fn follow(&mut self, group: usize, outcome: &mut Outcome, routes: &Routes, walk: Walk) {
        let person = &self.scene.persons[group];
        let exposure = &self.scene.exposure;
        outcome.moved = person.moved().unwrap_or_default();
        if outcome.deadline == Minutes::NEG_INFINITY {
            return;
        }
        let stays = outcome.deadline <= person.deadline_in_shelter(walk, exposure);
        let Some(approach) = person.approach.filter(|_| !stays) else {
            outcome.refuge = person.shelter;
            return;
        };
        let hop = routes.first_hop(approach.location, walk, exposure);
        let first = self.stop_at(hop.waypoint, routes, walk);
        outcome.route_minutes = approach.meters / walk.pace.speed + hop.walk(&routes.walks);
        outcome.first_stop = Some(first);
        let mut ends =
            exposure.hops_from(approach.location, walk.pace).into_iter().map(|own| own.waypoint);
        outcome.behind = ends.find(|&end| end != hop.waypoint && hop.minutes > Minutes::ZERO);
        outcome.refuge = self.stops[first].refuge;
    }

    fn known(&self, waypoint: Waypoint) -> Option<StopId> {
        self.stop_of[waypoint].filter(|&stop| stop >= self.first)
    }

    /// Passes each waypoint once, however many routes lead through it.
    fn stop_at(&mut self, start: Waypoint, routes: &Routes, walk: Walk) -> StopId {
        let route = std::iter::successors(Some(start), |&waypoint| routes.tree.next[waypoint]);
        let new: Vec<Waypoint> =
            route.take_while(|&waypoint| self.known(waypoint).is_none()).collect();
        for &waypoint in new.iter().rev() {
            let next = routes.tree.next[waypoint].and_then(|next| self.known(next));
            let refuge = match next {
                Some(next) => self.stops[next].refuge,
                None => routes.tree.refuge_at(waypoint, walk, &self.scene.exposure),
            };
            self.stop_of[waypoint] = Some(StopId::new(self.stops.len()));
            self.stops.push(PathStop {
                waypoint,
                next,
                refuge,
                minutes: routes.walks[waypoint],
                pace: walk.pace,
            });
        }
        self.stop_of[start].expect("it was known, or has been added")
    }
}
