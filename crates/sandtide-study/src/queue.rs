//! The heap of a search over spots.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::ways::Spot;

/// Gives the least value first, and of equal ones the least spot.
#[derive(Default)]
pub(crate) struct Queue(BinaryHeap<Reverse<Queued>>);

#[derive(Clone, Copy, PartialEq)]
struct Queued {
    value: f64,
    spot: Spot,
}

impl Eq for Queued {}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.total_cmp(&other.value).then(self.spot.cmp(&other.spot))
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Queue {
    pub fn push(&mut self, spot: Spot, value: f64) {
        self.0.push(Reverse(Queued { value, spot }));
    }

    pub fn pop(&mut self) -> Option<(Spot, f64)> {
        self.0.pop().map(|Reverse(queued)| (queued.spot, queued.value))
    }
}
