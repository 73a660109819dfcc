//! What becomes of each group.

use crate::description::options::SPEEDS;
use crate::evacuation::status::Status;
use crate::people::groups::Group;
use crate::support::ids::{RefugeId, StopId, Waypoint};
use crate::units::{Meters, Minutes};

/// What the outputs say in place of a status, of those for whom no refuge has room.
pub const NO_PLACE: &str = "no place";

/// What becomes of one group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// They must leave before this. +∞ is no hurry, and −∞ no route.
    pub deadline: Minutes,
    /// To safety, ignoring the hazard.
    pub walk: Minutes,
    /// Their straight walk to walkable ground.
    pub moved: Meters,
    /// At their delay.
    pub status: Status,
    /// The position in [`SPEEDS`] of the slowest that gets them out.
    pub needed_speed: Option<u8>,
    /// The refuge that stays within their reach longest.
    pub refuge: Option<RefugeId>,
    /// Where their route there begins.
    pub first_stop: Option<StopId>,
    /// They could reach a refuge in time, but there is no room for them.
    pub has_no_place: bool,
    /// How long their route takes.
    pub(crate) route_minutes: Minutes,
    /// Where they step onto a stretch between its ends, the end that they walk away from.
    pub(crate) behind: Option<Waypoint>,
}

/// Those of a group who go the same way.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    /// Where they start.
    pub group: &'a Group,
    /// How many they are.
    pub count: f64,
    /// What becomes of them.
    pub outcome: &'a Outcome,
    /// The group's deadline, if refuges had room for all.
    pub latest: Minutes,
}

/// A [`Share`] as it is stored.
pub(crate) struct Part {
    pub group: usize,
    pub count: f64,
    pub outcome: Outcome,
}

impl Outcome {
    /// As the outputs spell it.
    pub fn name(&self) -> &'static str {
        if self.has_no_place { NO_PLACE } else { self.status.name() }
    }

    /// The slowest of the [`SPEEDS`] that gets them out, or +∞ if none does.
    pub fn needed_meters_a_second(&self) -> f64 {
        meters_a_second(self.needed_speed)
    }
}

pub(crate) fn meters_a_second(needed: Option<u8>) -> f64 {
    needed.map_or(f64::INFINITY, |index| SPEEDS[usize::from(index)].0)
}
