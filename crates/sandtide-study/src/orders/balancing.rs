//! Routes that share the roads out evenly. Each link has a price that rises steeply as it fills, and the
//! neighborhoods take turns to move to their cheapest route. All see the same prices, so their streams seldom cross.
//!
//! A refuge may be overfilled at first, for a fine that doubles each round. That lets two neighborhoods trade places.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::orders::booking::Demand;
use crate::orders::neighborhoods::{Neighborhood, Route};
use crate::support::ids::RefugeId;
use crate::traffic::atlas::Atlas;
use crate::units::Minutes;

const ROUNDS: usize = 12;
const FIRST_FINE: Minutes = Minutes(0.5);
/// The price grows with this power of how full a link is.
const STEEPNESS: i32 = 8;
/// Fewer people than this are only rounding.
const ROUNDING: f64 = 1e-6;

pub(crate) struct Market<'a> {
    atlas: &'a Atlas<'a>,
    distances: Vec<Minutes>,
    /// For each arc, the most people who can pass it in time, and those who are sent over it.
    room: Vec<f64>,
    load: Vec<f64>,
    /// What a link that is just full costs.
    price: Minutes,
    /// For each refuge, the places that are left. It is negative for one that is overfilled.
    places: Vec<f64>,
    /// What it costs to go where there are none. It is up to twice that where others are turned away already.
    fine: Minutes,
}

impl<'a> Market<'a> {
    pub fn new(
        atlas: &'a Atlas<'a>,
        neighborhoods: &[Neighborhood],
        demands: &[Demand],
        price: Minutes,
        places: Vec<f64>,
    ) -> Self {
        let earliest = atlas.earliest(
            neighborhoods
                .iter()
                .zip(demands)
                .map(|(own, demand)| (own.trunk.start, demand.at_start)),
        );
        let deadlines = atlas.deadlines();
        let room = atlas.arcs.iter().map(|arc| {
            let latest = arc.latest.min(deadlines[arc.to] - arc.minutes);
            (arc.capacity * (latest - earliest[arc.from]).0).max(0.0)
        });
        Self {
            atlas,
            distances: atlas.distances(),
            room: room.collect(),
            load: vec![0.0; atlas.arcs.len()],
            price,
            places,
            fine: FIRST_FINE,
        }
    }

    /// A route for each neighborhood.
    pub fn balance(mut self, neighborhoods: &[Neighborhood], demands: &[Demand]) -> Vec<Route> {
        let mut routes = Vec::from_iter(neighborhoods.iter().map(|own| own.trunk.clone()));
        for (route, demand) in routes.iter().zip(demands) {
            self.places[route.refuge] += demand.total();
            self.send(route, demand.total());
        }
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for (route, demand) in
                routes.iter_mut().zip(demands).filter(|(_, demand)| demand.total() > 0.0)
            {
                self.send(route, -demand.total());
                if let Some(cheapest) = self.cheapest(route, demand).filter(|found| found != route)
                {
                    *route = cheapest;
                    has_changed = true;
                }
                self.send(route, demand.total());
            }
            if !has_changed && self.places.iter().all(|&left| left > -ROUNDING) {
                break;
            }
            self.fine = self.fine * 2.0;
        }
        routes
    }

    fn send(&mut self, route: &Route, people: f64) {
        for &arc in &route.arcs {
            self.load[arc] += people;
        }
        self.places[route.refuge] -= people;
    }

    /// From where another begins. It must be open to those who meet no queue.
    fn cheapest(&self, known: &Route, demand: &Demand) -> Option<Route> {
        let atlas = self.atlas;
        let people = demand.total();
        // For each vertex: the cost, the time, and the arc that led to it.
        let mut reached =
            HashMap::from([(known.start, (Minutes::ZERO, demand.at_start, None::<usize>))]);
        let mut heap =
            BinaryHeap::from([Reverse((self.distances[known.start].ordered(), known.start))]);
        // The cheapest way into a refuge so far: its cost, its last vertex, and that refuge.
        let mut best: Option<(i64, usize, RefugeId)> = None;
        while let Some(Reverse((estimate, vertex))) = heap.pop() {
            if best.is_some_and(|(least, ..)| least <= estimate) {
                break;
            }
            let (cost, time, _) = reached[&vertex];
            if estimate > (cost + self.distances[vertex]).ordered() {
                continue;
            }
            for exit in atlas.exits_from(vertex, time) {
                let turned_away = (1.0 - self.places[exit.refuge] / people).clamp(0.0, 2.0);
                let whole = (cost + exit.walk + self.fine * turned_away).ordered();
                if best.is_none_or(|(least, ..)| whole < least) {
                    best = Some((whole, vertex, exit.refuge));
                }
            }
            for &number in atlas.leaving[vertex].iter().filter(|&&arc| self.room[arc] > 0.0) {
                let arc = &atlas.arcs[number];
                let fullness = (self.load[number] + people / 2.0) / self.room[number];
                let found = cost + arc.minutes + self.price * fullness.powi(STEEPNESS);
                if time < arc.latest && reached.get(&arc.to).is_none_or(|own| found < own.0) {
                    reached.insert(arc.to, (found, time + arc.minutes, Some(number)));
                    heap.push(Reverse(((found + self.distances[arc.to]).ordered(), arc.to)));
                }
            }
        }
        let (_, end, refuge) = best?;
        Some(Route::back_from(atlas, end, refuge, |own| reached[&own].2))
    }
}
