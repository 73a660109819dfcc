//! What a check finds.

use std::time::Duration;

use sandtide_puzzles::judge::{Mistake, Recipe, Sample};

use crate::{Ending, Run};

/// The result of a check.
#[derive(Debug, Default)]
pub struct Report {
    /// The inputs answered rightly, before any failure.
    pub passed: usize,
    /// The longest that one of them took, and which it was.
    pub slowest: Option<(Duration, Recipe)>,
    /// The most bytes that one of them took.
    pub peak_memory: u64,
    /// The first failure.
    pub failure: Option<Failure>,
}

/// An input that a solution fails on.
#[derive(Debug)]
pub struct Failure {
    /// The input as it was found.
    pub recipe: Recipe,
    /// The input, after any shrinking.
    pub sample: Sample,
    /// Whether that is no longer what the recipe makes.
    pub is_shrunk: bool,
    /// The solution's run on it.
    pub run: Run,
    /// What is wrong with the answer, if it gave one.
    pub mistake: Option<Mistake>,
    /// After a time limit: smaller inputs of the same kind, and their times.
    pub growth: Vec<(Recipe, Duration)>,
}

/// A judge's word on a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Verdict {
    Passed,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    Crash,
    TooMuchOutput,
}

impl Report {
    /// The verdict on the solution.
    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Passed, Failure::verdict)
    }
}

impl Failure {
    /// How the solution failed.
    pub fn verdict(&self) -> Verdict {
        match self.run.ending {
            Ending::Finished => Verdict::WrongAnswer,
            Ending::Crashed(_) => Verdict::Crash,
            Ending::OutOfTime => Verdict::TimeLimit,
            Ending::OutOfMemory => Verdict::MemoryLimit,
            Ending::TooMuchOutput => Verdict::TooMuchOutput,
        }
    }
}
