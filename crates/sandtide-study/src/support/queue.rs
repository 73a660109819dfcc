//! The heap of a search.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::support::ids::Waypoint;
use crate::units::Minutes;

/// Gives the least value first, and of equal ones the least waypoint.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<Queued>>);

#[derive(Clone, Copy, PartialEq)]
struct Queued {
    value: Minutes,
    waypoint: Waypoint,
}

impl Eq for Queued {}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.total_cmp(&other.value).then(self.waypoint.cmp(&other.waypoint))
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Queue {
    pub fn push(&mut self, waypoint: Waypoint, value: Minutes) {
        self.0.push(Reverse(Queued { value, waypoint }));
    }

    pub fn pop(&mut self) -> Option<(Waypoint, Minutes)> {
        self.0.pop().map(|Reverse(queued)| (queued.waypoint, queued.value))
    }
}
