//! A first plan: one neighborhood after another books the room that it needs on each link, step by step in time.
//!
//! This is capacity-constrained route planning (Lu, George and Shekhar, 2005), with a deadline on each link.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::evacuation::itinerary::Itinerary;
use crate::orders::neighborhoods::{Neighborhood, Route};
use crate::traffic::atlas::{Arc, Atlas};
use crate::units::Minutes;

const STEPS: usize = 160;
/// Of routes on which the last arrive as soon, the shorter wins by this share of the difference.
const DETOUR: f64 = 0.05;
/// Where no route takes all of a neighborhood, one is sought for this share of it.
const SOME: f64 = 0.3;
/// A neighborhood keeps its own routes, unless another saves this share more of it, or is this much quicker.
const NOTABLE_SHARE: f64 = 0.01;
const NOTABLE_TIME: Minutes = Minutes(0.5);

/// What a neighborhood has booked.
#[derive(Clone)]
pub(crate) struct Booking {
    /// `None` if it keeps its own routes.
    pub route: Option<Route>,
    /// It could leave this late, and still get all that it has booked.
    pub latest_start: Minutes,
    /// The routes that it passed over.
    pub others: Vec<Route>,
}

/// Who is to go, and when they can.
pub(crate) struct Demand {
    /// In each step, at the start of the trunk.
    people: Vec<f64>,
    /// When the first of them leave home.
    first: Minutes,
    /// When they can be at that start.
    pub at_start: Minutes,
    /// The earliest of their deadlines.
    pub deadline: Minutes,
}

impl Demand {
    pub fn total(&self) -> f64 {
        self.people.iter().sum()
    }
}

/// Steps of time at a vertex count from when one would reach safety from there, so that people on the quickest
/// routes stay in their step.
pub(crate) struct Calendar<'a> {
    atlas: &'a Atlas<'a>,
    distances: Vec<Minutes>,
    origin: Minutes,
    length: Minutes,
}

/// For each arc that anyone has booked, the people who enter it in each step.
type Booked = HashMap<usize, Vec<f64>>;

/// Some people's way along a route.
struct Run {
    /// For each of its arcs, in each step.
    entering: Vec<Vec<f64>>,
    saved: f64,
    /// The mean time at which they arrive.
    arrival: Minutes,
    /// How long the first of them must wait.
    wait: Minutes,
}

impl<'a> Calendar<'a> {
    pub fn new(atlas: &'a Atlas<'a>, study: &Itinerary) -> Self {
        let scene = atlas.scene;
        let distances = atlas.distances();
        let moving = study.parts.iter().filter(|part| part.outcome.first_stop.is_some());
        let origin = moving
            .clone()
            .map(|part| scene.delay_of(part.group).earliest())
            .reduce(Minutes::min)
            .unwrap_or_default();
        let ends = moving.map(|part| part.outcome.deadline + part.outcome.route_minutes);
        let end = ends.filter(|end| end.is_finite()).fold(origin + Minutes(1.0), Minutes::max);
        Self { atlas, distances, origin, length: (end - origin) * (1.2 / STEPS as f64) }
    }

    /// With a fraction.
    fn step_at(&self, vertex: usize, time: Minutes) -> f64 {
        (time + self.distances[vertex] - self.origin).0 / self.length.0
    }

    /// The steps that an arc loses against the quickest route.
    fn lag(&self, arc: &Arc) -> f64 {
        ((arc.minutes + self.distances[arc.to] - self.distances[arc.from]).0 / self.length.0)
            .max(0.0)
    }

    pub fn demand(&self, study: &Itinerary, neighborhood: &Neighborhood) -> Demand {
        let scene = self.atlas.scene;
        let trunk = &neighborhood.trunk;
        let along =
            trunk.arcs.iter().fold(Minutes::ZERO, |sum, &arc| sum + self.atlas.arcs[arc].minutes);
        let mut demand = Demand {
            people: vec![0.0; STEPS],
            first: Minutes::INFINITY,
            at_start: Minutes::INFINITY,
            deadline: Minutes::INFINITY,
        };
        for &(part, count) in &neighborhood.members {
            let outcome = &study.parts[part].outcome;
            let delay = scene.delay_of(study.parts[part].group);
            let in_time = outcome.share_in_time(&delay);
            if in_time == 0.0 {
                continue;
            }
            let lead = outcome.route_minutes - along;
            let slices = if delay.is_curve() { 8 } else { 1 };
            for slice in 0..slices {
                let leaving =
                    delay.quantile(in_time * (f64::from(slice) + 0.5) / f64::from(slices));
                let step = (self.step_at(trunk.start, leaving + lead) as usize).min(STEPS - 1);
                demand.people[step] += count * in_time / f64::from(slices);
            }
            demand.at_start = demand.at_start.min(delay.earliest() + lead.max(Minutes::ZERO));
            demand.first = demand.first.min(delay.earliest());
            demand.deadline = demand.deadline.min(outcome.deadline);
        }
        demand
    }

    /// Serves the neighborhoods in an `order`. If routes are `given`, only their times are booked.
    pub fn book(
        &self,
        neighborhoods: &[Neighborhood],
        demands: &[Demand],
        order: &[usize],
        given: Option<&[Route]>,
    ) -> Vec<Booking> {
        let mut booked = Booked::new();
        let mut bookings =
            vec![
                Booking { route: None, latest_start: Minutes::ZERO, others: Vec::new() };
                order.len()
            ];
        for &number in order {
            let trunk = &neighborhoods[number].trunk;
            let demand = &demands[number];
            let people: f64 = demand.people.iter().sum();
            if people == 0.0 {
                continue;
            }
            let mut routes = Vec::from_iter(
                [true, false]
                    .into_iter()
                    .filter_map(|for_all| self.quickest(trunk, demand, &booked, for_all)),
            );
            routes.dedup();
            routes.retain(|route| route != trunk);
            let usual = given.map_or(trunk, |given| &given[number]);
            let mut best =
                ((usual != trunk).then(|| usual.clone()), self.run(usual, demand, &booked));
            for route in routes.iter().filter(|_| given.is_none()) {
                let run = self.run(route, demand, &booked);
                let gain = (run.saved - best.1.saved) / people;
                if gain > NOTABLE_SHARE
                    || gain > -1e-9 && run.arrival < best.1.arrival - NOTABLE_TIME
                {
                    best = (Some(route.clone()), run);
                }
            }
            let (route, run) = best;
            let arcs = &route.as_ref().unwrap_or(trunk).arcs;
            for (&arc, entering) in arcs.iter().zip(&run.entering) {
                let known = booked.entry(arc).or_insert_with(|| vec![0.0; STEPS]);
                for (known, more) in known.iter_mut().zip(entering) {
                    *known += more;
                }
            }
            // No order holds people at home until they are too late on empty streets.
            let narrowest =
                arcs.iter().map(|&arc| self.atlas.arcs[arc].capacity).fold(f64::INFINITY, f64::min);
            let last_chance = demand.deadline - Minutes(people / narrowest);
            routes.extend(given.map(|_| trunk.clone()));
            routes.retain(|other| Some(other) != route.as_ref());
            bookings[number] = Booking {
                route,
                latest_start: (demand.first + run.wait).min(last_chance),
                others: routes,
            };
        }
        bookings
    }

    /// The people who can still enter an arc in each step.
    fn room(&self, number: usize, booked: &Booked) -> impl Fn(usize) -> f64 {
        let arc = &self.atlas.arcs[number];
        let taken = booked.get(&number);
        let closing = self.step_at(arc.from, arc.latest);
        let whole = arc.capacity * self.length.0;
        move |step| match step + 1 {
            // What is still open at the end takes any number.
            STEPS if closing >= STEPS as f64 => f64::INFINITY,
            _ => (whole * (closing - step as f64).min(1.0) - taken.map_or(0.0, |own| own[step]))
                .max(0.0),
        }
    }

    /// Those who find an arc full wait before it. Those who cannot get through book nothing.
    fn run(&self, route: &Route, demand: &Demand, booked: &Booked) -> Run {
        let mut lag = 0.0;
        let mut shifts = Vec::new();
        let mut room = [f64::INFINITY; STEPS];
        for &arc in &route.arcs {
            let shift = f64::round(lag) as usize;
            let own = self.room(arc, booked);
            for (step, room) in room.iter_mut().enumerate() {
                *room = room.min(own((step + shift).min(STEPS - 1)));
            }
            shifts.push(shift);
            lag += self.lag(&self.atlas.arcs[arc]);
        }
        let mut passing = vec![0f64; STEPS];
        let mut waiting = 0f64;
        for step in 0..STEPS {
            waiting += demand.people[step];
            passing[step] = waiting.min(room[step]);
            waiting -= passing[step];
        }
        let saved: f64 = passing.iter().sum();
        let mean = (0..).zip(&passing).map(|(step, people)| f64::from(step) * people).sum::<f64>()
            / saved.max(1e-9);
        let first =
            |people: &[f64]| people.iter().position(|&own| own > 1e-6).unwrap_or(STEPS) as f64;
        let shifted = |shift: usize| {
            let mut entering = vec![0.0; STEPS];
            for step in 0..STEPS {
                entering[(step + shift).min(STEPS - 1)] += passing[step];
            }
            entering
        };
        Run {
            saved,
            arrival: self.length * (mean + lag),
            wait: self.length * (first(&passing) - first(&demand.people)),
            entering: shifts.into_iter().map(shifted).collect(),
        }
    }

    /// The route on which the last of some people would arrive soonest. Each link must be open `for_all` of
    /// them, or else for some.
    fn quickest(
        &self,
        trunk: &Route,
        demand: &Demand,
        booked: &Booked,
        for_all: bool,
    ) -> Option<Route> {
        let atlas = self.atlas;
        let people = demand.people.iter().sum::<f64>() * if for_all { 1.0 } else { SOME };
        let first = demand.people.iter().position(|&own| own > 0.0)? as f64;
        // For each vertex: the steps of the last and the first there, the steps lost by detours, and the arc that led to it.
        let mut known = HashMap::from([(trunk.start, (first, first, 0f64, None::<usize>))]);
        let mut heap = BinaryHeap::from([Reverse((Minutes(first).ordered(), 0, trunk.start))]);
        let merit = |last: f64, lost: f64| Minutes(last + DETOUR * lost).ordered();
        while let Some(Reverse((value, _, vertex))) = heap.pop() {
            let (last, first, lost, _) = known[&vertex];
            if value > merit(last, lost) {
                continue;
            }
            let time = self.origin + self.length * last - self.distances[vertex];
            if let Some(refuge) = atlas.refuge_from(vertex, time, trunk.refuge) {
                return Some(Route::back_from(atlas, vertex, refuge, |own| known[&own].3));
            }
            for &number in atlas.leaving[vertex]
                .iter()
                .filter(|&&arc| self.distances[atlas.arcs[arc].to].is_finite())
            {
                let arc = &atlas.arcs[number];
                let Some((begun, done)) = self.passing(number, first, people, booked) else {
                    continue;
                };
                let last = last.max(done);
                let lag = self.lag(arc);
                let found = merit(last + lag, lost + lag);
                let is_better = known.get(&arc.to).is_none_or(|own| found < merit(own.0, own.2));
                if is_better && last <= self.step_at(vertex, arc.latest) {
                    known.insert(arc.to, (last + lag, begun + lag, lost + lag, Some(number)));
                    heap.push(Reverse((found, self.distances[arc.to].ordered(), arc.to)));
                }
            }
        }
        None
    }

    /// When the first and the last of some people can enter an arc, if they come to it from a step on.
    fn passing(
        &self,
        arc: usize,
        from: f64,
        mut people: f64,
        booked: &Booked,
    ) -> Option<(f64, f64)> {
        let room = self.room(arc, booked);
        let mut begun = None;
        for step in (from as usize).min(STEPS - 1)..STEPS {
            let room = room(step);
            if room > 1e-6 {
                let begun = *begun.get_or_insert(from.max(step as f64));
                if room >= people {
                    return Some((begun, begun.max(step as f64 + people / room)));
                }
                people -= room;
            }
        }
        None
    }
}
