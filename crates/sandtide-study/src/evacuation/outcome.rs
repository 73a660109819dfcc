//! What becomes of each group.

use crate::description::delay::Delay;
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
    /// Alone on the streets, they must leave before this. +∞ is no hurry, and −∞ no route.
    pub deadline: Minutes,
    /// To safety, ignoring the hazard.
    pub walk: Minutes,
    /// Their straight walk to walkable ground.
    pub moved: Meters,
    /// At their delay. If only some of them are trapped, it is the likelier one.
    pub status: Status,
    /// The share of them who are trapped.
    pub chance_trapped: f64,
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
    /// Their orders keep them at home until then.
    pub(crate) held_until: Minutes,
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
    /// The position among [the only ways out](crate::Evacuation::only_ways) of theirs, if they have just one.
    pub only_way: Option<usize>,
}

/// A [`Share`] as it is stored.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub group: usize,
    pub count: f64,
    pub outcome: Outcome,
}

impl Outcome {
    /// The share of them who leave before their deadline.
    pub(crate) fn share_in_time(&self, delay: &Delay) -> f64 {
        if self.held_until < self.deadline || self.held_until == Minutes::ZERO {
            delay.share_before(self.deadline)
        } else {
            0.0
        }
    }

    /// Sets the chance and the status that follow from the deadline, on empty streets.
    pub(crate) fn settle(&mut self, delay: &Delay) {
        let is_safe = self.status == Status::Safe;
        self.status = Status::of(is_safe, self.deadline, Minutes::NEG_INFINITY);
        self.set_chance(1.0 - self.share_in_time(delay));
    }

    /// Also sets the status that goes with it.
    pub fn set_chance(&mut self, chance: f64) {
        self.chance_trapped = chance.clamp(0.0, 1.0);
        self.status = match self.status {
            Status::NoRoute if chance > 0.5 => Status::NoRoute,
            _ if chance >= 0.5 => Status::Trapped,
            _ => self.status_if_out(),
        };
    }

    /// That of those among them who are not trapped.
    pub(crate) fn status_if_out(&self) -> Status {
        if self.status.survives() { self.status } else { Status::GetsOut }
    }

    /// As the outputs spell it.
    pub fn name(&self) -> &'static str {
        if self.has_no_place { NO_PLACE } else { self.status.name() }
    }

    /// The slowest of the [`SPEEDS`] that gets them out, or +∞ if none does.
    pub fn needed_meters_a_second(&self) -> f64 {
        meters_a_second(self.needed_speed)
    }
}

impl Share<'_> {
    /// How many of them reach no refuge in time.
    pub fn trapped(&self) -> f64 {
        self.count * self.outcome.chance_trapped
    }

    /// How many of them could, but find no room.
    pub fn without_place(&self) -> f64 {
        if self.outcome.has_no_place { self.count - self.trapped() } else { 0.0 }
    }
}

pub(crate) fn meters_a_second(needed: Option<u8>) -> f64 {
    needed.map_or(f64::INFINITY, |index| SPEEDS[usize::from(index)].0)
}
