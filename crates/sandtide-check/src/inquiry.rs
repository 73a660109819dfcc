//! Runs a solution on one input, and looks into a failure: its mistake, and a smaller input.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtide_puzzles::judge::{Example, Judge, Kind, Sample, Trial};

use crate::{
    Candidate, Ending, Failure, Growth, Limits, Origin, Result, Run, Runner, Test, Verdict,
};

/// Shrinking gets the processor time of this many runs, within these bounds on a fast machine.
const SHRINKING_RUNS: u32 = 150;
const LEAST_SHRINKING: Duration = Duration::from_secs(5);
const MOST_SHRINKING: Duration = Duration::from_secs(20);
/// By the clock it may take this many times as long, as on a busy machine or with a solution that sleeps.
const MOST_SLOWDOWN: u32 = 4;
/// A smaller input that takes four times as long and this much more is a loop.
const LOOPING: Duration = Duration::from_millis(250);
const STARTS_TIMED: u64 = 3;
const SLOWEST_START: Duration = Duration::from_secs(2);
/// A counterexample of this many cells can be followed by hand.
const FEW_CELLS: usize = 20;
/// No solution needs time for so many cells.
const SMALL_CELLS: usize = 400;
const SECOND_SEARCH_CASES: usize = 600;

/// What a check is busy with.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// Trying inputs, of which this many are done.
    Trying(usize),
    /// Comparing the answers with those of known mistakes.
    Diagnosing,
    /// Making a failing input smaller.
    Shrinking,
    /// Timing smaller inputs.
    Timing,
}

pub(crate) struct Examiner<'a> {
    pub judge: Option<&'a Judge>,
    pub candidate: &'a Candidate,
    pub runner: &'a Runner<'a>,
    pub limits: Limits,
    pub time_factor: f64,
    /// The first seed that the check's own inputs leave free.
    pub spare_seed: u64,
    /// Whether a smaller input must be wrong in the same direction.
    pub keeps_symptom: bool,
    pub on_stage: &'a dyn Fn(Stage),
}

/// The time that is left for trying other inputs.
pub(crate) struct Allowance {
    processor: Cell<Duration>,
    until: Instant,
}

impl Allowance {
    pub fn new(time: Duration) -> Self {
        Self { processor: Cell::new(time), until: Instant::now() + MOST_SLOWDOWN * time }
    }

    pub fn spend(&self, run: &Run) {
        self.processor.set(self.processor.get().saturating_sub(run.time));
    }

    pub fn is_spent(&self) -> bool {
        self.processor.get().is_zero() || Instant::now() > self.until
    }
}

impl Examiner<'_> {
    /// What takes so long on a fast machine takes this long here.
    pub fn scaled(&self, time: Duration) -> Duration {
        time.mul_f64(self.time_factor)
    }

    /// Runs the solution on an input, for so long at most.
    pub fn run_on(&self, judge: &Judge, sample: &Sample, time: Duration) -> Result<Run> {
        self.candidate.run(self.runner, &[], &judge.text(sample), Limits { time, ..self.limits })
    }

    /// Its run on an input so small that all its time and memory are those of starting.
    pub fn start(&self, judge: &Judge) -> Result<Option<Run>> {
        let mut finished = Vec::new();
        // A check begins with this one, so most solutions that loop on some input get through it.
        let tiny = &judge.counterexamples()?[0].sample;
        for _ in 0..STARTS_TIMED {
            let run = self.run_on(judge, tiny, self.limits.time.min(self.scaled(SLOWEST_START)))?;
            if run.ending != Ending::Finished && !matches!(run.ending, Ending::Crashed(_)) {
                break;
            }
            finished.push(run);
        }
        Ok(finished.into_iter().min_by_key(|run| run.time))
    }

    /// Gives the run if it passes.
    pub fn attempt(
        &self,
        number: usize,
        test: Arc<Test>,
        limits: Limits,
    ) -> Result<std::result::Result<Run, Box<Failure>>> {
        let run = self.candidate.run(self.runner, &[], &test.input, limits)?;
        let is_finished = run.ending == Ending::Finished;
        let objection = if is_finished { test.grade(self.judge, &run.output)? } else { None };
        if is_finished && objection.is_none() {
            return Ok(Ok(run));
        }
        let failure = Failure {
            number,
            test,
            is_shrunk: false,
            run,
            objection,
            diagnosis: None,
            habit: None,
            growth: Growth::default(),
            time_needed: None,
        };
        Ok(Err(Box::new(failure)))
    }

    /// Whether the mistake named for one failure gives the very answer of another.
    pub fn has_mistake_of(&self, known: &Failure, other: &Failure) -> Result<bool> {
        let (Some(judge), Some(diagnosis), Some(sample)) =
            (self.judge, &known.diagnosis, &other.test.sample)
        else {
            return Ok(false);
        };
        Ok(judge.explain(diagnosis, sample, other.run.answer())?.is_some())
    }

    pub fn look_into(&self, mut failure: Failure) -> Result<Failure> {
        let Some(judge) = self.judge else { return Ok(failure) };
        if failure.run.ending == Ending::Stalled {
            return Ok(failure);
        }
        let Some(start) = self.start(judge)? else { return Ok(failure) };
        (self.on_stage)(Stage::Diagnosing);
        self.diagnose(judge, &mut failure, &start)?;
        let is_about_rule = matches!(failure.verdict(), Verdict::WrongAnswer | Verdict::Crash);
        if is_about_rule && matches!(failure.test.origin, Origin::Recipe(_)) {
            (self.on_stage)(Stage::Shrinking);
            let time = (SHRINKING_RUNS * failure.run.time)
                .clamp(self.scaled(LEAST_SHRINKING), self.scaled(MOST_SHRINKING));
            let allowance = &Allowance::new(time);
            self.shrink(judge, &mut failure, allowance)?;
            self.search_tiny_inputs(judge, &mut failure, allowance)?;
        }
        // A mistake is named only beside an answer that it accounts for.
        if self.has_mistake_of(&failure, &failure)? {
            return Ok(failure);
        }
        failure.diagnosis = None;
        (self.on_stage)(Stage::Timing);
        failure.habit = self.habit(judge, &failure, &start)?;
        if failure.run.ending == Ending::OutOfTime {
            self.time_growth(judge, &mut failure, &start)?;
        }
        Ok(failure)
    }

    fn diagnose(&self, judge: &Judge, failure: &mut Failure, start: &Run) -> Result<()> {
        let Some(sample) = &failure.test.sample else { return Ok(()) };
        let mut error = None;
        // A loop is not worth the whole time limit.
        let time = self.limits.time.min(4 * start.time + self.scaled(LOOPING));
        let answer = |sample: &Sample| {
            let time = if sample.cell_count() > SMALL_CELLS { self.limits.time } else { time };
            let run = self.run_on(judge, sample, time).map_err(|stop| error = Some(stop)).ok()?;
            Some(run.answer().into())
        };
        failure.diagnosis = judge.diagnose(sample, failure.run.answer(), answer)?;
        if let Some(error) = error {
            return Err(error);
        }
        // A path can be wrong where the word before it is right, and then another input shows more.
        if let (Some(diagnosis), Origin::Recipe(_)) = (&failure.diagnosis, &failure.test.origin)
            && !self.has_mistake_of(failure, failure)?
        {
            let allowance = &Allowance::new(self.scaled(MOST_SHRINKING));
            self.try_instead(judge, diagnosis.example.clone(), failure, allowance)?;
        }
        Ok(())
    }

    fn shrink(&self, judge: &Judge, failure: &mut Failure, allowance: &Allowance) -> Result<()> {
        let (&Origin::Recipe(recipe), Some(found)) =
            (&failure.test.origin, failure.test.sample.clone())
        else {
            return Ok(());
        };
        let mut error = None;
        let attempt = |sample: &Sample| {
            let trial = self.try_instead(
                judge,
                Example { recipe, sample: sample.clone() },
                failure,
                allowance,
            );
            failure.is_shrunk |= matches!(trial, Ok(Trial::Fails));
            trial.unwrap_or_else(|stop| {
                error = Some(stop);
                Trial::Stop
            })
        };
        judge.shrink(found, attempt)?;
        error.map_or(Ok(()), Err)
    }

    /// Tries another input. If it fails in the same way as `failure`, it takes that one's place.
    fn try_instead(
        &self,
        judge: &Judge,
        example: Example,
        failure: &mut Failure,
        allowance: &Allowance,
    ) -> Result<Trial> {
        if allowance.is_spent() {
            return Ok(Trial::Stop);
        }
        if let Some(diagnosis) = &failure.diagnosis
            && !judge.defeats(&example.sample, &diagnosis.variants)?
        {
            return Ok(Trial::Passes);
        }
        // A loop is not worth the whole time limit.
        let time = self.limits.time.min(4 * failure.run.time + self.scaled(LOOPING));
        let test = Arc::new(Test::of_sample(judge, example.recipe, example.sample)?);
        let is_alike = |other: &Failure| {
            other.verdict() == failure.verdict()
                && (!self.keeps_symptom || other.symptom() == failure.symptom())
        };
        let outcome = self.attempt(failure.number, test, Limits { time, ..self.limits })?;
        allowance.spend(outcome.as_ref().unwrap_or_else(|other| &other.run));
        match outcome {
            Err(other) if is_alike(&other) => {
                *failure = Failure { diagnosis: failure.diagnosis.take(), ..*other };
                Ok(Trial::Fails)
            }
            _ => Ok(Trial::Passes),
        }
    }

    /// Shrinking can get stuck, while a different, smaller input fails as well.
    fn search_tiny_inputs(
        &self,
        judge: &Judge,
        failure: &mut Failure,
        allowance: &Allowance,
    ) -> Result<()> {
        let kinds: Vec<Kind> = judge.kinds().collect();
        for index in 0..SECOND_SEARCH_CASES {
            let cells = failure.test.sample.as_ref().map_or(0, Sample::cell_count);
            if cells <= FEW_CELLS {
                break;
            }
            let seed = self.spare_seed.wrapping_add(index as u64);
            let recipe = judge.recipe_within(4 + index % 3, kinds[index / 3 % kinds.len()], seed);
            let sample = judge.generate(recipe)?;
            if sample.cell_count() < cells {
                match self.try_instead(judge, Example { recipe, sample }, failure, allowance)? {
                    Trial::Fails => self.shrink(judge, failure, allowance)?,
                    Trial::Passes => {}
                    Trial::Stop => break,
                }
            }
        }
        Ok(())
    }
}
