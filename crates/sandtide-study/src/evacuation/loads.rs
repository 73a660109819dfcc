//! How many walkers each street must carry, for none of them to be held up.

use std::collections::HashMap;

use crate::evacuation::paths::PathStop;
use crate::support::ids::{StopId, Waypoint};
use crate::support::rank::Rank;
use crate::traffic::links::WALKERS_A_MINUTE;
use crate::units::{Meters, Minutes};

/// Only so many of the busiest are kept. On open ground every cell with people can start one.
const MOST_LOADS: usize = 200_000;

/// The people on the way between two places where routes meet or part, in one direction.
#[derive(Clone, Debug)]
pub struct Load {
    /// In the order in which they are walked.
    pub waypoints: Vec<Waypoint>,
    /// Those who pass its end.
    pub people: f64,
    /// The most of them in any 60 seconds.
    pub peak: f64,
}

/// People who follow a route from its `stop`, and when they reach its end.
pub(crate) struct Walkers {
    pub stop: StopId,
    /// The waypoint behind them, if they begin on a stretch that leads to that stop.
    pub behind: Option<Waypoint>,
    pub count: f64,
    pub arrival: Minutes,
}

/// From one waypoint to the next.
type Step = [Waypoint; 2];
/// Seconds, each with the people who pass in it.
type Passings = Vec<(i64, f64)>;

impl Load {
    /// What its busiest minute needs.
    pub fn width(&self) -> Meters {
        Meters(self.peak / WALKERS_A_MINUTE)
    }

    /// Where its people are counted.
    pub fn end(&self) -> Waypoint {
        self.waypoints[self.waypoints.len() - 1]
    }
}

/// The waypoints that walkers come from, or go on to.
#[derive(Clone, Copy, PartialEq)]
enum Neighbors {
    None,
    One(Waypoint),
    Several,
}

impl Neighbors {
    fn add(&mut self, waypoint: Waypoint) {
        let is_only = [Self::None, Self::One(waypoint)].contains(self);
        *self = if is_only { Self::One(waypoint) } else { Self::Several };
    }
}

/// For each waypoint.
struct Forks {
    before: Vec<Neighbors>,
    after: Vec<Neighbors>,
}

impl Forks {
    fn new(stops: &[PathStop], people: &[f64], waypoint_count: usize) -> Self {
        let mut before = vec![Neighbors::None; waypoint_count];
        let mut after = before.clone();
        for (stop, _) in stops.iter().zip(people).filter(|&(_, &people)| people > 0.0) {
            match stop.next.map(|next| stops[next].waypoint) {
                Some(next) => {
                    after[stop.waypoint].add(next);
                    before[next].add(stop.waypoint);
                }
                None => after[stop.waypoint] = Neighbors::Several,
            }
        }
        Self { before, after }
    }

    /// The waypoint before, unless routes begin, end, meet or part at this one.
    fn only_before(&self, waypoint: Waypoint) -> Option<Waypoint> {
        match (self.before[waypoint], self.after[waypoint]) {
            (Neighbors::One(before), Neighbors::One(_)) => Some(before),
            _ => None,
        }
    }

    /// The waypoints from the last fork up to the end of a step.
    fn leading_to(&self, [from, to]: Step) -> Vec<Waypoint> {
        let mut waypoints = vec![to];
        waypoints.extend(std::iter::successors(Some(from), |&own| self.only_before(own)));
        waypoints.reverse();
        waypoints
    }
}

/// The busiest first. Lists of passings are handed down the routes, the shorter into the longer, so the work
/// follows the stops and the seconds that the evacuation takes, and not the length of each person's route.
/// `is_one_tree` tells that no two stops take the same step.
pub(crate) fn loads(
    stops: &[PathStop],
    is_one_tree: bool,
    mut walkers: Vec<Walkers>,
    waypoint_count: usize,
) -> Vec<Load> {
    let stops = &with_first_stretches(stops, &mut walkers);
    let people = people_at(stops, &walkers);
    let forks = Forks::new(stops, &people, waypoint_count);
    let step_to_fork = |stop: StopId| {
        let next = stops[stops[stop].next?].waypoint;
        (people[stop] > 0.0 && forks.only_before(next).is_none())
            .then_some([stops[stop].waypoint, next])
    };
    let steps =
        StopId::all(stops.len()).filter_map(|stop| Some((step_to_fork(stop)?, people[stop])));
    let mut loads = Vec::new();
    let mut position_of = HashMap::new();
    for (step, people) in busiest(steps.collect()) {
        position_of.insert(step, loads.len());
        loads.push(Load { waypoints: forks.leading_to(step), people, peak: 0.0 });
    }

    let mut of_load = vec![Passings::new(); loads.len()];
    let mut of_stop: HashMap<StopId, Passings> = HashMap::new();
    for own in walkers {
        of_stop.entry(own.stop).or_default().push((second(own.arrival), own.count));
    }
    for stop in StopId::all(stops.len()).rev() {
        let (Some(mut own), Some(next)) = (of_stop.remove(&stop), stops[stop].next) else {
            continue;
        };
        if let Some(&load) = step_to_fork(stop).and_then(|step| position_of.get(&step)) {
            add_up(&mut own);
            let all = &mut of_load[load];
            let still_to_go = second(stops[next].minutes);
            all.extend(own.iter().map(|&(arrival, count)| (arrival - still_to_go, count)));
            add_up(all);
            loads[load].peak = peak(all);
            if is_one_tree {
                *all = Passings::new();
            }
        }
        let onward = of_stop.entry(next).or_default();
        if own.len() > onward.len() {
            std::mem::swap(&mut own, onward);
        }
        onward.extend(own);
    }
    loads
}

/// Walkers pass the end of the stretch that they begin on, so each is moved to a stop at its other end.
fn with_first_stretches(stops: &[PathStop], walkers: &mut [Walkers]) -> Vec<PathStop> {
    let first_steps = walkers.iter().filter_map(|own| Some(((own.behind?, own.stop), None)));
    let mut stop_of: HashMap<(Waypoint, StopId), Option<StopId>> = first_steps.collect();
    for (id, stop) in StopId::all(stops.len()).zip(stops) {
        if let Some(known) = stop.next.and_then(|next| stop_of.get_mut(&(stop.waypoint, next))) {
            *known = Some(id);
        }
    }
    let mut stops = stops.to_vec();
    for own in walkers {
        let Some(waypoint) = own.behind else { continue };
        own.stop = *stop_of.entry((waypoint, own.stop)).or_default().get_or_insert_with(|| {
            stops.push(PathStop { waypoint, next: Some(own.stop), ..stops[own.stop] });
            StopId::new(stops.len() - 1)
        });
    }
    stops
}

/// For each stop, all who pass it.
fn people_at(stops: &[PathStop], walkers: &[Walkers]) -> Vec<f64> {
    let mut people = vec![0.0; stops.len()];
    for own in walkers {
        people[own.stop] += own.count;
    }
    for stop in StopId::all(stops.len()).rev() {
        if let Some(next) = stops[stop].next {
            people[next] += people[stop];
        }
    }
    people
}

/// Adds up the people of each step, and keeps those with the most.
fn busiest(mut steps: Vec<(Step, f64)>) -> Vec<(Step, f64)> {
    add_up(&mut steps);
    steps.most_first(|step| step.1);
    steps.truncate(MOST_LOADS);
    steps
}

fn second(time: Minutes) -> i64 {
    (time.0 * 60.0).round() as i64
}

/// Sorts amounts by their keys, and adds up those with the same.
fn add_up<Key: Copy + Ord>(amounts: &mut Vec<(Key, f64)>) {
    amounts.sort_by_key(|&(key, _)| key);
    amounts.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 += next.1;
        }
        is_same
    });
}

fn peak(passings: &Passings) -> f64 {
    let mut first = 0;
    let mut within = 0.0;
    let mut most = 0f64;
    for &(at, count) in passings {
        within += count;
        while passings[first].0 <= at - 60 {
            within -= passings[first].1;
            first += 1;
        }
        most = most.max(within);
    }
    most
}
