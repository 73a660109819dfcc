//! What a check finds.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use sandtide_puzzles::judge::{Diagnosis, Mistake, Objection};

use crate::{Ending, FileUse, Growth, Origin, Run, Test};

/// The result of a check.
#[derive(Debug, Default)]
pub struct Report {
    /// The inputs answered rightly: before the first failure, or in all if the check kept going.
    pub passed: usize,
    /// The further small ones that were, beyond those.
    pub passed_more: usize,
    /// Those that were not.
    pub failed: usize,
    /// The longest that one which passed took, and which it was.
    pub slowest: Option<(Duration, Origin)>,
    /// The most bytes that one of them took.
    pub peak_memory: u64,
    /// One of each kind, in the order in which they were found.
    pub failures: Vec<Failure>,
    /// A line that opens a file, if the solution fails as though it never saw its input.
    pub file_use: Option<FileUse>,
}

/// An input that a solution fails on.
#[derive(Debug)]
pub struct Failure {
    /// Its place among the inputs, from 1.
    pub number: usize,
    /// The input, after any shrinking.
    pub test: Arc<Test>,
    /// Whether that is no longer what its origin gives.
    pub is_shrunk: bool,
    /// The solution's run on it.
    pub run: Run,
    /// What is wrong with the answer, if it gave one.
    pub objection: Option<Objection>,
    /// The known mistake that the solution's answers match.
    pub diagnosis: Option<Diagnosis>,
    /// The known mistake that its behavior on special inputs shows, where the answers name none.
    pub habit: Option<Mistake>,
    /// After a time limit: how its time grows.
    pub growth: Growth,
    /// After a time limit: the time of its right answer, if only its language keeps it from passing.
    pub time_needed: Option<Duration>,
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

/// Failures of one kind have the same symptom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    /// The first word that is wrong is a count, and so is the right one.
    Miscount(Ordering),
    /// A count stands for a word such as `KAKTUS` or `-1`.
    CountForWord,
    WordForCount,
    Other(Verdict),
}

impl Report {
    /// The verdict on the solution.
    pub fn verdict(&self) -> Verdict {
        self.failures.first().map_or(Verdict::Passed, Failure::verdict)
    }
}

impl Failure {
    /// How the solution failed.
    pub fn verdict(&self) -> Verdict {
        match self.run.ending {
            Ending::Finished => Verdict::WrongAnswer,
            Ending::Crashed(_) => Verdict::Crash,
            Ending::OutOfTime | Ending::Stalled => Verdict::TimeLimit,
            Ending::OutOfMemory => Verdict::MemoryLimit,
            Ending::TooMuchOutput => Verdict::TooMuchOutput,
        }
    }

    pub(crate) fn symptom(&self) -> Symptom {
        let [expected, given] =
            [&self.test.expected, &self.run.output].map(|text| text.split_ascii_whitespace());
        let wrong = expected.zip(given).find(|(expected, given)| expected != given);
        let wrong = wrong.filter(|_| self.verdict() == Verdict::WrongAnswer);
        match wrong.map(|(expected, given)| [expected, given].map(|word| word.parse::<u64>().ok()))
        {
            Some([Some(expected), Some(given)]) => Symptom::Miscount(given.cmp(&expected)),
            Some([None, Some(_)]) => Symptom::CountForWord,
            Some([Some(_), None]) => Symptom::WordForCount,
            _ => Symptom::Other(self.verdict()),
        }
    }
}
