//! Searches along roads. Those for safety grow from the goals, against the direction of walking.

use crate::error::Result;
use crate::exposure::exposed::{Exposure, Goal, Location, Walk};
use crate::exposure::stretches::{Step, Stretches};
use crate::ground::roads::network::Network;
use crate::pace::Pace;
use crate::search::answers::{Arrivals, Reach, Routes, Search, Stop, Trip, first_reached};
use crate::search::settle::{seed, settle};
use crate::support::ids::Waypoint;
use crate::support::queue::Queue;
use crate::units::Minutes;

pub(crate) struct OnRoads<'a> {
    pub exposure: &'a Exposure,
    pub roads: (&'a Network, &'a Stretches),
}

/// The deadline at a step's end for walking against it, given the one at its start. One must be off the
/// stretch before its gate, and at its start before the deadline there.
pub(crate) fn deadline_against(step: Step, known: Minutes, pace: Pace) -> Minutes {
    known.min(step.stretch.gate).before(step.minutes_against(pace))
}

/// When one who begins a step at `known` ends it, or +∞ if that is too late.
fn arrival(step: Step, known: Minutes, pace: Pace) -> Minutes {
    let time = known + step.minutes(pace);
    if time < step.stretch.gate { time } else { Minutes::INFINITY }
}

impl OnRoads<'_> {
    fn blank(&self) -> Vec<Minutes> {
        vec![Minutes::INFINITY; self.exposure.waypoint_count()]
    }

    fn deadlines_for(&self, goals: &[Goal], pace: Pace) -> Vec<Minutes> {
        // The latest deadline is the least once they are negated.
        let mut negated = self.blank();
        let queue =
            seed(&mut negated, goals.iter().map(|goal| (goal.waypoint, goal.deadline.negated())));
        let rule =
            |step: Step, known: Minutes| deadline_against(step, known.negated(), pace).negated();
        settle(self.roads, &mut negated, queue, rule, |_, _| {});
        negated.into_iter().map(Minutes::negated).collect()
    }

    /// The shortest walks to the goals by the steps that `may_be_walked` against, and the next waypoint on each.
    fn shortest(
        &self,
        goals: &[Goal],
        pace: Pace,
        may_be_walked: impl Fn(Step) -> bool,
    ) -> (Vec<Minutes>, Vec<Option<Waypoint>>) {
        let mut walks = self.blank();
        let mut next = vec![None; walks.len()];
        let queue = seed(&mut walks, goals.iter().map(|goal| (goal.waypoint, goal.walk)));
        let rule = |step: Step, known: Minutes| match may_be_walked(step) {
            true => known + step.minutes_against(pace),
            false => Minutes::INFINITY,
        };
        settle(self.roads, &mut walks, queue, rule, |step, _| next[step.to] = Some(step.from));
        (walks, next)
    }
}

impl Search for OnRoads<'_> {
    fn deadlines(&self, walk: Walk) -> Result<Vec<Minutes>> {
        Ok(self.deadlines_for(&self.exposure.goals(walk), walk.pace))
    }

    fn routes(&self, walk: Walk) -> Result<Routes> {
        let mut goals = self.exposure.goals(walk);
        let deadlines = self.deadlines_for(&goals, walk.pace);
        goals.retain(|goal| goal.deadline >= deadlines[goal.waypoint]);
        let keeps_deadline = |step: Step| {
            deadline_against(step, deadlines[step.from], walk.pace) >= deadlines[step.to]
        };
        let (walks, next) = self.shortest(&goals, walk.pace, keeps_deadline);
        Ok(Routes::new(deadlines, walks, next, &goals))
    }

    fn walks(&self, pace: Pace) -> Result<Vec<Minutes>> {
        Ok(self.nearest(pace)?.walks)
    }

    fn nearest(&self, pace: Pace) -> Result<Routes> {
        let goals = self.exposure.goals(Walk::at(pace));
        let (walks, next) = self.shortest(&goals, pace, |_| true);
        Ok(Routes::unhurried(walks, next, &goals))
    }

    fn quickest(&self, from: Location, depart: Minutes, pace: Pace) -> Result<Option<Trip>> {
        let exposure = self.exposure;
        let walk = Walk::at(pace);
        let [start, end] =
            self.roads.1.items[from.way as usize].ends.map(|end| exposure.pixel_of(end));
        let start = Stop { pixel: start.toward(end, from.share), time: depart };
        if let Some((refuge, stay)) =
            exposure.stay(from, walk).filter(|(_, stay)| depart < stay.gate)
        {
            let goal = Goal {
                waypoint: stay.waypoint,
                refuge,
                deadline: stay.gate,
                walk: Minutes::ZERO,
                leg: None,
            };
            return Ok(Some(Trip::to(goal, vec![start], Vec::new())));
        }

        let mut arrivals = self.blank();
        // For each waypoint, the one before it and the gate of the way between.
        let mut came_by = vec![(None, Minutes::INFINITY); arrivals.len()];
        let mut queue = Queue::default();
        for hop in exposure.hops_from(from, pace) {
            let time = depart + hop.minutes;
            if time < hop.gate.min(arrivals[hop.waypoint]) {
                arrivals[hop.waypoint] = time;
                came_by[hop.waypoint] = (None, hop.gate);
                queue.push(hop.waypoint, time);
            }
        }
        let rule = |step: Step, known| arrival(step, known, pace);
        let lowered = |step: Step, _| came_by[step.to] = (Some(step.from), step.stretch.gate);
        settle(self.roads, &mut arrivals, queue, rule, lowered);

        let Some(goal) = first_reached(exposure.goals(walk).into_iter(), &arrivals) else {
            return Ok(None);
        };
        let mut stops = Vec::new();
        let mut spares = Vec::new();
        for waypoint in std::iter::successors(Some(goal.waypoint), |&own| came_by[own].0) {
            let stop = Stop { pixel: exposure.pixel_of(waypoint), time: arrivals[waypoint] };
            stops.push(stop);
            spares.push((stop, came_by[waypoint].1 - stop.time));
        }
        stops.push(start);
        stops.reverse();
        spares.reverse();
        Ok(Some(Trip::to(goal, stops, spares)))
    }

    fn with_reach(&self, pace: Pace, work: &mut dyn FnMut(&Reach<'_>) -> Result<()>) -> Result<()> {
        work(&|Arrivals { times, reached }| {
            let mut queue = Queue::default();
            for &waypoint in reached.iter() {
                queue.push(waypoint, times[waypoint]);
            }
            let lowered = |step: Step, before: Minutes| {
                if before == Minutes::INFINITY {
                    reached.push(step.to);
                }
            };
            settle(self.roads, times, queue, |step, known| arrival(step, known, pace), lowered);
        })
    }
}
