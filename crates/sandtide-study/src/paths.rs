//! The routes that people take, as stops that each lead to an earlier one.

use crate::settings::minutes_for;
use crate::site::Site;
use crate::ways::{NONE, Routes, Spot, Walk, Ways};
use crate::{Group, Outcome};

/// A spot on some routes. People with other speeds, or other refuges, have their own stops there.
#[derive(Clone, Copy, Debug)]
pub struct PathStop {
    /// Where it is.
    pub spot: Spot,
    next: u32,
    /// From here to the end.
    pub(crate) minutes: f64,
    /// The one at the end.
    pub refuge: Option<u32>,
}

pub(crate) struct Paths {
    pub stops: Vec<PathStop>,
    /// How many searches they come from.
    pub trees: usize,
    /// For each spot, its latest stop.
    stop_of: Vec<u32>,
    /// Where the stops of the latest search begin.
    first: u32,
}

impl PathStop {
    /// The next stop's position among them. The last has none.
    pub fn next(&self) -> Option<u32> {
        Some(self.next).filter(|&next| next != NONE)
    }
}

impl Paths {
    pub fn new(spot_count: usize) -> Self {
        Self { stops: Vec::new(), trees: 0, stop_of: vec![NONE; spot_count], first: 0 }
    }

    /// Call this before following the routes of another search.
    pub fn start_tree(&mut self) {
        (self.trees, self.first) = (self.trees + 1, self.stops.len() as u32);
    }

    /// Fills in a group's route and refuge, where its `outcome` has the deadline by these routes.
    pub fn follow(
        &mut self,
        group: &Group,
        outcome: &mut Outcome,
        (routes, walk): (&Routes, Walk),
        site: &Site,
        ways: &(dyn Ways + 'static),
    ) {
        let stays = outcome.deadline <= group.deadline_in_shelter(walk, site);
        (outcome.first_stop, outcome.route_minutes) = (None, 0.0);
        outcome.refuge = group.shelter.filter(|_| stays && outcome.deadline > f64::NEG_INFINITY);
        if let Some(approach) = group.approach.filter(|_| !stays) {
            let exit = ways.first_exit(routes, approach.foothold, walk);
            let first = self.stop_at(exit.spot, routes, walk, ways);
            outcome.route_minutes =
                minutes_for(approach.meters, walk.speed) + exit.walk(&routes.walks, walk.speed);
            (outcome.first_stop, outcome.refuge) = (Some(first), self.stops[first as usize].refuge);
        }
    }

    /// Passes each spot once, however many routes lead through it.
    pub fn stop_at(&mut self, start: Spot, routes: &Routes, walk: Walk, ways: &dyn Ways) -> u32 {
        let known = |paths: &Self, spot: Spot| {
            Some(paths.stop_of[spot as usize]).filter(|&stop| stop != NONE && stop >= paths.first)
        };
        let onward = |&spot: &Spot| Some(routes.next[spot as usize]).filter(|&next| next != NONE);
        let new: Vec<Spot> = std::iter::successors(Some(start), onward)
            .take_while(|&spot| known(self, spot).is_none())
            .collect();
        for &spot in new.iter().rev() {
            let next = onward(&spot).and_then(|next| known(self, next));
            let refuge = next.map_or_else(
                || ways.refuge_of(spot, walk),
                |next| self.stops[next as usize].refuge,
            );
            self.stop_of[spot as usize] = self.stops.len() as u32;
            self.stops.push(PathStop {
                spot,
                next: next.unwrap_or(NONE),
                minutes: routes.walks[spot as usize],
                refuge,
            });
        }
        self.stop_of[start as usize]
    }
}
