//! What any search can be asked, and what it gives.

use sandtide_geo::Pixel;

use crate::error::Result;
use crate::exposure::exposed::{Exposure, Goal, Hop, Location, Walk};
use crate::pace::Pace;
use crate::support::ids::{RefugeId, Waypoint};
use crate::units::{Meters, Minutes};

/// Every question is asked through this, and so holds for the grid and for roads alike. Values are by waypoint.
pub(crate) trait Search: Sync {
    /// The minute before which one must leave.
    fn deadlines(&self, walk: Walk) -> Result<Vec<Minutes>>;

    /// Of the routes whose every step keeps its waypoint's deadline, the shortest.
    fn routes(&self, walk: Walk) -> Result<Routes>;

    /// The time to safety, ignoring the hazard.
    fn walks(&self, pace: Pace) -> Result<Vec<Minutes>>;

    /// The routes of those walks.
    fn nearest(&self, pace: Pace) -> Result<Routes>;

    /// The quickest way to safety. `None` if it is too late at `depart`.
    fn quickest(&self, from: Location, depart: Minutes, pace: Pace) -> Result<Option<Trip>>;

    /// Lends a way to find all that can be reached at this speed to some `work`.
    fn with_reach(&self, pace: Pace, work: &mut dyn FnMut(&Reach<'_>) -> Result<()>) -> Result<()>;
}

/// Adds the earliest arrival at every waypoint that can be reached ahead of the hazard from those that have one.
pub(crate) type Reach<'a> = dyn Fn(&mut Arrivals) + Sync + 'a;

/// A route from every waypoint.
pub(crate) struct Routes {
    pub deadlines: Vec<Minutes>,
    /// The time that each takes.
    pub walks: Vec<Minutes>,
    pub tree: RouteTree,
    /// Whether people know of the hazard. Otherwise they only go the quickest way.
    is_guided: bool,
}

#[derive(Default)]
pub(crate) struct RouteTree {
    pub next: Vec<Option<Waypoint>>,
    /// The goals at which routes end, in order.
    ends: Vec<(Waypoint, RefugeId)>,
}

/// A position on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// On the study's grid.
    pub pixel: Pixel,
    /// When one is there.
    pub time: Minutes,
}

pub(crate) struct Trip {
    pub stops: Vec<Stop>,
    /// The stops at which the hazard comes at all, each with the time to spare.
    pub spares: Vec<(Stop, Minutes)>,
    pub refuge: RefugeId,
}

/// A search's scratch space. It is left clean, so that a search costs only what it reaches.
pub(crate) struct Arrivals {
    pub times: Vec<Minutes>,
    pub reached: Vec<Waypoint>,
}

impl Routes {
    /// `goals` are those that keep their waypoints' deadlines.
    pub fn new(
        deadlines: Vec<Minutes>,
        walks: Vec<Minutes>,
        next: Vec<Option<Waypoint>>,
        goals: &[Goal],
    ) -> Self {
        let is_used =
            |goal: &&Goal| next[goal.waypoint].is_none() && walks[goal.waypoint] == goal.walk;
        let mut ends: Vec<_> =
            goals.iter().filter(is_used).map(|goal| (goal.waypoint, goal.refuge)).collect();
        ends.sort_unstable();
        ends.dedup_by_key(|&mut (waypoint, _)| waypoint);
        Self { deadlines, walks, tree: RouteTree { next, ends }, is_guided: true }
    }

    /// The same for those who know of no hazard, so that any route seems to stay open.
    pub fn unhurried(walks: Vec<Minutes>, next: Vec<Option<Waypoint>>, goals: &[Goal]) -> Self {
        let deadline = |walk: &Minutes| {
            if walk.is_finite() { Minutes::INFINITY } else { Minutes::NEG_INFINITY }
        };
        let deadlines = walks.iter().map(deadline).collect();
        Self { is_guided: false, ..Self::new(deadlines, walks, next, goals) }
    }

    /// The start of the route that stays open longest, and of two such the shorter.
    pub fn first_hop(&self, location: Location, walk: Walk, exposure: &Exposure) -> Hop {
        let merit = |hop: Hop| {
            let deadline = self.is_guided.then(|| hop.deadline(&self.deadlines));
            (deadline, hop.walk(&self.walks).negated())
        };
        let better = |best: Hop, other: Hop| if merit(other) > merit(best) { other } else { best };
        exposure.first_hops(location, walk).reduce(better).expect("a location has a waypoint")
    }
}

impl RouteTree {
    /// The refuge that is entered from a waypoint at which a route ends.
    pub fn refuge_at(
        &self,
        waypoint: Waypoint,
        walk: Walk,
        exposure: &Exposure,
    ) -> Option<RefugeId> {
        if let Ok(found) = self.ends.binary_search_by_key(&waypoint, |&(own, _)| own) {
            return Some(self.ends[found].1);
        }
        exposure.ground.surface()?;
        let cell = exposure.ground.frame().shape.cell_at(waypoint.index());
        exposure.refuges.in_cell(cell).find(|&refuge| walk.may_end_in(refuge))
    }
}

impl Trip {
    /// From the stops up to a goal. It goes on into the refuge.
    pub fn to(goal: Goal, mut stops: Vec<Stop>, mut spares: Vec<(Stop, Minutes)>) -> Self {
        let last = stops[stops.len() - 1];
        spares.push((last, goal.deadline - last.time));
        spares.retain(|(_, spare)| spare.is_finite());
        if let Some(leg) = goal.leg.filter(|leg| leg.meters > Meters::ZERO) {
            stops.push(Stop { pixel: leg.to, time: last.time + goal.walk });
        }
        Self { stops, spares, refuge: goal.refuge }
    }
}

/// Of the goals that are reached in time, the one through which a refuge is reached first.
pub(crate) fn first_reached<'a>(
    goals: impl Iterator<Item = Goal<'a>>,
    arrivals: &[Minutes],
) -> Option<Goal<'a>> {
    let in_time = goals.filter(|goal| arrivals[goal.waypoint] < goal.deadline);
    let arrival = |goal: &Goal| arrivals[goal.waypoint] + goal.walk;
    in_time.min_by(|a, b| arrival(a).total_cmp(&arrival(b)))
}

impl Arrivals {
    pub fn new(waypoint_count: usize) -> Self {
        Self { times: vec![Minutes::INFINITY; waypoint_count], reached: Vec::new() }
    }

    /// Tells whether that is earlier than was known.
    pub fn arrive(&mut self, waypoint: Waypoint, time: Minutes) -> bool {
        let known = &mut self.times[waypoint];
        if time >= *known {
            return false;
        }
        if *known == Minutes::INFINITY {
            self.reached.push(waypoint);
        }
        *known = time;
        true
    }

    /// Takes out one of the waypoints that were reached, with its time.
    pub fn pop(&mut self) -> Option<(Waypoint, Minutes)> {
        let waypoint = self.reached.pop()?;
        Some((waypoint, std::mem::replace(&mut self.times[waypoint], Minutes::INFINITY)))
    }
}
