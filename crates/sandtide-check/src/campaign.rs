//! Tries input after input, and has each new kind of failure looked into.

use std::time::Duration;

use sandtide_puzzles::judge::seed_of;

use crate::inquiry::{Allowance, Examiner};
use crate::{
    Candidate, Failure, Limits, Origin, Report, Result, Run, Runner, Stage, Suite, Verdict,
};

/// Each takes as long as the limit, so a check that keeps going still stops after this many.
const MOST_OVER_LIMITS: usize = 3;
/// Further small inputs are tried until the solution has used this much processor time on a fast
/// machine, or until there have been this many.
const FURTHER_TIME: Duration = Duration::from_secs(3);
const MOST_FURTHER: usize = 1500;

/// One check of one solution.
pub struct Campaign<'a> {
    /// Sets and grades the inputs.
    pub suite: &'a Suite<'a>,
    /// The solution.
    pub candidate: &'a Candidate,
    /// Runs it.
    pub runner: &'a Runner<'a>,
    /// What each run may use.
    pub limits: Limits,
    /// The machine's [`time_factor`](crate::time_factor), which stretches the time for looking into a failure.
    pub time_factor: f64,
    /// The most inputs to try.
    pub cases: usize,
    /// Whether a solution that passes those goes on to further small ones.
    pub tries_more: bool,
    /// Decides which.
    pub seed: u64,
    /// Whether to go on after a failure, and look for others of a different kind.
    pub keeps_going: bool,
    /// Is told of each step.
    pub on_stage: &'a dyn Fn(Stage),
}

impl Campaign<'_> {
    /// Tries the inputs.
    pub fn run(&self) -> Result<Report> {
        let examiner = self.examiner();
        let (mut report, mut over_limits) = (Report::default(), 0);
        let (mut pace, mut outputs) = (Pace::default(), Outputs::Unseen);
        for (index, origin) in self.suite.origins(self.cases, self.seed)?.enumerate() {
            (self.on_stage)(Stage::Trying(index));
            let smallest = report.failures.first().filter(|_| !self.keeps_going);
            // A generator's input cannot be shrunk, but a later one may be smaller.
            if smallest.is_some() && !matches!(origin, Origin::Seed(_))
                || over_limits == MOST_OVER_LIMITS
            {
                break;
            }
            let most_bytes = smallest.map_or(usize::MAX, |failure| failure.test.input.len() - 1);
            let Some(test) = self.suite.test(origin.clone(), most_bytes)? else { continue };
            let failure = match examiner.attempt(index + 1, test, self.limits)? {
                Err(failure) => Some(failure),
                Ok(_) if smallest.is_some() => None,
                Ok(run) => {
                    report.count_pass(&run, &origin);
                    outputs.see(&run.output);
                    let is_slow = !self.keeps_going && pace.is_first_slow_one(&run, &origin);
                    if is_slow { self.time_limit_on_worst(index + 2)? } else { None }
                }
            };
            if let Some(failure) = failure {
                over_limits += usize::from(!matches!(
                    failure.verdict(),
                    Verdict::WrongAnswer | Verdict::Crash
                ));
                if report.failures.is_empty() && outputs.are_all(&failure.run.output) {
                    report.file_use = self.candidate.file_use.clone();
                }
                self.record(*failure, &mut report)?;
            }
        }
        if self.tries_more && report.failures.is_empty() {
            self.try_further(&mut report)?;
        }
        Ok(report)
    }

    /// A rare mistake needs many inputs, and a quick solution has the time for them.
    fn try_further(&self, report: &mut Report) -> Result<()> {
        let examiner = self.examiner();
        let allowance = Allowance::new(examiner.scaled(FURTHER_TIME));
        for index in (0..MOST_FURTHER).take_while(|_| !allowance.is_spent()) {
            let Some(origin) = self.suite.further_origin(index, self.seed)? else { break };
            let Some(test) = self.suite.test(origin, usize::MAX)? else { break };
            (self.on_stage)(Stage::Trying(self.cases + index));
            match examiner.attempt(self.cases + index + 1, test, self.limits)? {
                Ok(run) => allowance.spend(&run),
                Err(failure) => return self.record(*failure, report),
            }
            report.passed_more += 1;
        }
        Ok(())
    }

    fn examiner(&self) -> Examiner<'_> {
        Examiner {
            judge: self.suite.judge(),
            candidate: self.candidate,
            runner: self.runner,
            limits: self.limits,
            time_factor: self.time_factor,
            spare_seed: seed_of(self.seed, self.cases),
            keeps_symptom: self.keeps_going,
            on_stage: self.on_stage,
        }
    }

    /// A solution that is slow on a small input would take minutes to reach the large ones.
    fn time_limit_on_worst(&self, number: usize) -> Result<Option<Box<Failure>>> {
        let examiner = self.examiner();
        let Some(worst) = examiner.judge.map(|judge| judge.worst(examiner.spare_seed)) else {
            return Ok(None);
        };
        let Some(test) = self.suite.test(Origin::Recipe(worst), usize::MAX)? else {
            return Ok(None);
        };
        let failure = examiner.attempt(number, test, self.limits)?.err();
        Ok(failure.filter(|failure| failure.verdict() == Verdict::TimeLimit))
    }

    fn record(&self, failure: Failure, report: &mut Report) -> Result<()> {
        self.runner.require_room(1)?;
        report.failed += 1;
        let examiner = self.examiner();
        for known in &mut report.failures {
            let is_alike =
                known.symptom() == failure.symptom() || examiner.has_mistake_of(known, &failure)?;
            if is_alike || !self.keeps_going {
                let is_unshrunk = matches!(failure.test.origin, Origin::Seed(_));
                if is_unshrunk && failure.test.input.len() < known.test.input.len() {
                    *known = failure;
                }
                return Ok(());
            }
        }
        report.failures.push(examiner.look_into(failure)?);
        Ok(())
    }
}

impl Report {
    fn count_pass(&mut self, run: &Run, origin: &Origin) {
        self.passed += 1;
        self.peak_memory = self.peak_memory.max(run.peak_memory);
        if self.slowest.as_ref().is_none_or(|&(time, _)| run.time > time) {
            self.slowest = Some((run.time, origin.clone()));
        }
    }
}

#[derive(Default)]
struct Pace {
    quickest: Option<Duration>,
    was_slow: bool,
}

impl Pace {
    fn is_first_slow_one(&mut self, run: &Run, origin: &Origin) -> bool {
        let quickest =
            *self.quickest.insert(self.quickest.map_or(run.time, |time| time.min(run.time)));
        let is_small = matches!(origin, Origin::Recipe(recipe) if recipe.rows * recipe.cols < 1000);
        let is_slow = is_small && run.time > 3 * quickest + Duration::from_millis(50);
        is_slow && !std::mem::replace(&mut self.was_slow, true)
    }
}

/// Whether a solution's output has depended on its input so far.
enum Outputs {
    Unseen,
    Always(String),
    Various,
}

impl Outputs {
    fn see(&mut self, output: &str) {
        *self = if self.are_all(output) { Self::Always(output.into()) } else { Self::Various };
    }

    fn are_all(&self, output: &str) -> bool {
        match self {
            Self::Unseen => true,
            Self::Always(same) => same == output,
            Self::Various => false,
        }
    }
}
