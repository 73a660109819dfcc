//! A ground under one hazard, with its refuges: all that a search needs.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sandtide_geo::{Budget, Pixel};

use crate::error::Result;
use crate::exposure::stretches::Stretches;
use crate::exposure::threat::Threat;
use crate::ground::position::{Leg, Position};
use crate::ground::roads::network::Network;
use crate::ground::terrain::Ground;
use crate::pace::{Mode, Pace};
use crate::refuges::kept::Refuges;
use crate::support::ids::{RefugeId, StretchId, Waypoint};
use crate::units::Minutes;

pub(crate) struct Exposure {
    pub ground: Arc<Ground>,
    pub threat: Threat,
    pub refuges: Arc<Refuges>,
    /// Along roads. On the grid, the waypoints are the cells.
    stretches: Option<Stretches>,
    /// The places from which a refuge is entered, other than its own cells.
    feet: Vec<Foot>,
    /// For each cell that shows a road.
    drawn: OnceLock<Vec<Location>>,
}

/// A [`Position`] among the waypoints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    /// A cell, or a stretch.
    pub way: u32,
    /// The share of the stretch that lies before it.
    pub share: f64,
}

/// Who goes, and where to.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub pace: Pace,
    /// For each refuge, whether it counts. The others are ground like any. `None` means all.
    pub open: Option<&'a [bool]>,
}

/// The way between a location and a waypoint beside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub waypoint: Waypoint,
    pub minutes: Minutes,
    /// It must be over before this minute.
    pub gate: Minutes,
}

struct Foot {
    mode: Mode,
    waypoint: Waypoint,
    refuge: RefugeId,
    way_in: WayIn,
}

enum WayIn {
    /// The end of a stretch that lies in the refuge, with its gate.
    Inside(Minutes),
    Straight(Box<Leg>),
}

/// A waypoint at which a walk may leave the ways for a refuge.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'a> {
    pub waypoint: Waypoint,
    pub refuge: RefugeId,
    /// One must be at the waypoint before this minute.
    pub deadline: Minutes,
    /// The time that is still to be walked from there.
    pub walk: Minutes,
    pub leg: Option<&'a Leg>,
}

impl Walk<'_> {
    /// To any refuge.
    pub fn at(pace: Pace) -> Self {
        Self { pace, open: None }
    }

    pub fn may_end_in(self, refuge: RefugeId) -> bool {
        self.open.is_none_or(|open| open[refuge])
    }
}

impl Hop {
    /// Over a `share` of a stretch that takes a `whole` time. Someone at a waypoint is on all of its stretches,
    /// and need not use any one of them.
    fn new(waypoint: Waypoint, whole: Minutes, share: f64, gate: Minutes) -> Self {
        if share == 0.0 || whole == Minutes::ZERO {
            return Self { waypoint, minutes: Minutes::ZERO, gate: Minutes::INFINITY };
        }
        Self { waypoint, minutes: whole * share, gate }
    }

    /// At its start, given the waypoints'.
    pub fn deadline(self, deadlines: &[Minutes]) -> Minutes {
        deadlines[self.waypoint].min(self.gate).before(self.minutes)
    }

    /// The same for the time to safety.
    pub fn walk(self, walks: &[Minutes]) -> Minutes {
        walks[self.waypoint] + self.minutes
    }
}

impl Exposure {
    pub fn new(
        ground: Arc<Ground>,
        threat: Threat,
        refuges: Refuges,
        budget: Budget,
    ) -> Result<Self> {
        let cut = |network| Stretches::new(network, &ground.layout, &threat, &refuges, budget);
        let stretches = ground.network().map(cut).transpose()?;
        Ok(Self::of_stretches(ground, threat, Arc::new(refuges), stretches))
    }

    /// The same waypoints and refuges under another threat, so that the same routes can be followed.
    pub fn under(&self, threat: Threat) -> Self {
        let mut stretches = self.stretches.clone();
        for stretch in stretches.iter_mut().flat_map(|own| &mut own.items) {
            let [from, to] = stretch.ends.map(|end| self.pixel_of(end));
            stretch.gate = threat.gate_along(from, to, stretch.length);
        }
        Self::of_stretches(Arc::clone(&self.ground), threat, Arc::clone(&self.refuges), stretches)
    }

    fn of_stretches(
        ground: Arc<Ground>,
        threat: Threat,
        refuges: Arc<Refuges>,
        stretches: Option<Stretches>,
    ) -> Self {
        let mut feet = Vec::new();
        for stretch in stretches.iter().flat_map(|stretches| &stretches.items) {
            let Some((refuge, network)) = stretch.refuge.zip(ground.network()) else { continue };
            for &mode in ground.modes.iter().filter(|&&mode| network.admits(stretch.street, mode)) {
                let way_in = || WayIn::Inside(stretch.gate);
                let foot = |waypoint| Foot { mode, waypoint, refuge, way_in: way_in() };
                feet.extend(stretch.ends.map(foot));
            }
        }
        for &(refuge, entrance) in &refuges.entrances {
            let waypoint = match &stretches {
                Some(stretches) => {
                    let (stretch, share) = stretches.locate(entrance.position);
                    stretches.items[stretch].ends[usize::from(share > 0.5)]
                }
                None => Waypoint::new(entrance.position.way as usize),
            };
            feet.push(Foot {
                mode: entrance.mode,
                waypoint,
                refuge,
                way_in: WayIn::Straight(entrance.leg.into()),
            });
        }
        Self { ground, threat, refuges, stretches, feet, drawn: OnceLock::new() }
    }

    /// `None` on the grid.
    pub fn roads(&self) -> Option<(&Network, &Stretches)> {
        self.ground.network().zip(self.stretches.as_ref())
    }

    pub fn waypoint_count(&self) -> usize {
        self.stretches
            .as_ref()
            .map_or(self.ground.frame().shape.cell_count(), Stretches::waypoint_count)
    }

    pub fn pixel_of(&self, waypoint: Waypoint) -> Pixel {
        match self.roads() {
            Some((network, stretches)) => {
                self.ground.layout.plane.pixel(stretches.point_of(waypoint, network))
            }
            None => Pixel::center_of(self.ground.frame().shape.cell_at(waypoint.index())),
        }
    }

    pub fn locate(&self, position: Position) -> Location {
        match &self.stretches {
            Some(stretches) => {
                let (stretch, share) = stretches.locate(position);
                Location { way: stretch.index() as u32, share }
            }
            None => Location { way: position.way, share: 0.0 },
        }
    }

    /// The place that each drawn cell stands for. It is empty on the grid.
    pub fn drawn(&self) -> &[Location] {
        let positions = &self.ground.drawing().positions;
        self.drawn.get_or_init(|| positions.iter().map(|&position| self.locate(position)).collect())
    }

    /// On the grid, a refuge's own cells are goals too.
    pub fn goals(&self, walk: Walk) -> Vec<Goal<'_>> {
        let open = self
            .feet
            .iter()
            .filter(|foot| foot.mode == walk.pace.mode && walk.may_end_in(foot.refuge));
        let mut goals = Vec::new();
        for &Foot { waypoint, refuge, ref way_in, .. } in open {
            goals.push(match way_in {
                &WayIn::Inside(gate) => {
                    let deadline = self.threat.at_foot(|| gate);
                    Goal { waypoint, refuge, deadline, walk: Minutes::ZERO, leg: None }
                }
                WayIn::Straight(leg) => {
                    let deadline = self.threat.deadline_into_refuge(**leg, walk.pace.speed);
                    Goal {
                        waypoint,
                        refuge,
                        deadline,
                        walk: leg.meters / walk.pace.speed,
                        leg: Some(leg),
                    }
                }
            });
        }
        goals
    }

    /// The hops from a location to the waypoint on each side. On the grid, both are to its own cell.
    #[inline]
    pub fn hops_from(&self, location: Location, pace: Pace) -> [Hop; 2] {
        self.hops(location, pace, true)
    }

    /// The same in the other direction.
    pub fn hops_to(&self, location: Location, pace: Pace) -> [Hop; 2] {
        self.hops(location, pace, false)
    }

    #[inline(always)]
    fn hops(&self, Location { way, share }: Location, pace: Pace, is_outward: bool) -> [Hop; 2] {
        let Some(stretches) = &self.stretches else {
            let cell = Waypoint::new(way as usize);
            return [Hop::new(cell, Minutes::ZERO, 0.0, Minutes::INFINITY); 2];
        };
        let stretch = &stretches.items[way as usize];
        [
            Hop::new(stretch.ends[0], stretch.minutes(is_outward, pace), share, stretch.gate),
            Hop::new(
                stretch.ends[1],
                stretch.minutes(!is_outward, pace),
                1.0 - share,
                stretch.gate,
            ),
        ]
    }

    /// The hop between two locations on one way.
    pub fn between(&self, from: Location, to: Location, pace: Pace) -> Hop {
        let Some(stretches) = &self.stretches else { return self.hops_from(from, pace)[0] };
        let stretch = &stretches.items[from.way as usize];
        let whole = stretch.minutes(to.share <= from.share, pace);
        Hop::new(stretch.ends[0], whole, (to.share - from.share).abs(), stretch.gate)
    }

    /// For a location on a road in a refuge that counts: that refuge, and a hop that stands for staying there.
    #[inline(always)]
    pub fn stay(&self, location: Location, walk: Walk) -> Option<(RefugeId, Hop)> {
        let stretch = &self.stretches.as_ref()?.items[StretchId::new(location.way as usize)];
        let refuge = stretch.refuge.filter(|&refuge| walk.may_end_in(refuge))?;
        let gate = self.threat.at_foot(|| stretch.gate);
        Some((refuge, Hop { waypoint: stretch.ends[0], minutes: Minutes::ZERO, gate }))
    }

    /// Every way in which a walk to safety can begin.
    #[inline(always)]
    pub fn first_hops(&self, location: Location, walk: Walk) -> impl Iterator<Item = Hop> {
        self.hops_from(location, walk.pace)
            .into_iter()
            .chain(self.stay(location, walk).map(|(_, hop)| hop))
    }

    /// Given the waypoints' deadlines.
    pub fn deadline_at(&self, location: Location, deadlines: &[Minutes], walk: Walk) -> Minutes {
        let by_each = self.first_hops(location, walk).map(|hop| hop.deadline(deadlines));
        by_each.fold(Minutes::NEG_INFINITY, Minutes::max)
    }

    /// Given the waypoints' times to safety.
    pub fn walk_at(&self, location: Location, walks: &[Minutes], pace: Pace) -> Minutes {
        let by_each = self.first_hops(location, Walk::at(pace)).map(|hop| hop.walk(walks));
        by_each.fold(Minutes::INFINITY, Minutes::min)
    }

    /// Turns a value for each waypoint into one for each drawn cell, or NaN if that is not walkable. `at`
    /// gives the value between waypoints.
    pub fn draw(
        &self,
        mut values: Vec<Minutes>,
        at: &(dyn Fn(Location, &[Minutes]) -> Minutes + Sync),
    ) -> Vec<Minutes> {
        let Some(surface) = self.ground.surface() else {
            return self.drawn().par_iter().map(|&location| at(location, &values)).collect();
        };
        for (value, &factor) in values.iter_mut().zip(surface.factors.values()) {
            *value = if factor > 0.0 { *value } else { Minutes(f64::NAN) };
        }
        values
    }
}
