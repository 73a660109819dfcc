//! What a variant makes of one case.

use sandtide::Grid;
use sandtide::unit::NEVER;

use super::{Mistake, Variant};

/// One case under one variant of the rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// As the judge would word it. Where a path is asked for, only `YES` or `NO`.
    pub answer: String,
    /// The step in which each cell falls or is taken, or [`NEVER`].
    pub front: Grid<u32>,
    /// The walker's fewest steps to each cell, where there is a walker.
    pub walker: Option<Grid<u32>>,
    /// The minutes that it waits before those.
    pub wait: u32,
}

impl Trace {
    /// The answer of a search that would go on for good. A program has some wrong number there.
    pub const ENDLESS: &str = "inf";
    /// Stands for the answer of a program that loops or crashes.
    pub const NO_ANSWER: &str = "∞";

    pub(super) fn new(answer: impl ToString, front: Grid<u32>) -> Self {
        Self { answer: answer.to_string(), front, walker: None, wait: 0 }
    }

    /// The first step in which the front takes other cells than in `other`, if it ever does.
    pub fn parts_from(&self, other: &Self) -> Option<u32> {
        let pairs = self.front.values().iter().zip(other.front.values());
        pairs.filter(|(own, other)| own != other).map(|(&own, &other)| own.min(other)).min()
    }
}

/// The last step in which a cell is taken.
pub(super) fn last_step(times: &Grid<u32>) -> u32 {
    times.values().iter().copied().filter(|&time| time != NEVER).max().unwrap_or(0)
}

/// How many cells are taken in these steps.
pub(super) fn taken_in(times: &Grid<u32>, steps: std::ops::RangeInclusive<u32>) -> usize {
    times.values().iter().filter(|time| steps.contains(time)).count()
}

impl Variant {
    /// A number of steps, as this variant counts them.
    pub(super) fn counted(self, steps: u32) -> i64 {
        let steps = steps.max(self.has(Mistake::AtLeastOne).into());
        i64::from(steps) + i64::from(self.has(Mistake::OneTooMany))
            - i64::from(self.has(Mistake::OneTooFew))
    }

    /// Whether a cell that changes at `time` is seen as changed while `step` is worked out.
    pub(super) fn sees(self, time: u32, step: u32) -> bool {
        time < step || time == step && self.has(Mistake::InPlace)
    }
}
