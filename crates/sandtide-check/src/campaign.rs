//! Tries input after input, and looks into the first failure.

use std::iter;
use std::time::{Duration, Instant};

use sandtide_puzzles::judge::{Judge, Kind, Mistake, Recipe, Sample, Trial};

use crate::{Candidate, Ending, Failure, Limits, Report, Result, Run, Runner, Verdict, plan};

/// Shrinking gets the time of this many runs, within these bounds.
const SHRINKING_RUNS: u32 = 150;
const LEAST_SHRINKING: Duration = Duration::from_secs(5);
const MOST_SHRINKING: Duration = Duration::from_secs(20);
const GROWTH_TIME: Duration = Duration::from_millis(1200);
/// A counterexample of this many cells can be followed by hand.
const FEW_CELLS: usize = 20;
const SECOND_SEARCH_CASES: usize = 600;

/// What a check is busy with.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// Trying inputs, of which this many have passed.
    Trying(usize),
    /// Making a failing input smaller.
    Shrinking,
    /// Timing smaller inputs.
    Timing,
}

/// One check of one solution.
pub struct Campaign<'a> {
    /// Sets and grades the inputs.
    pub judge: &'a Judge,
    /// The solution.
    pub candidate: &'a Candidate,
    /// Runs it.
    pub runner: &'a Runner<'a>,
    /// What each run may use.
    pub limits: Limits,
    /// How many inputs to try.
    pub cases: usize,
    /// Decides which.
    pub seed: u64,
    /// Is told of each step.
    pub on_stage: &'a dyn Fn(Stage),
}

impl Campaign<'_> {
    /// Tries the inputs until one fails.
    pub fn run(&self) -> Result<Report> {
        let mut report = Report::default();
        let mut quickest = Duration::MAX;
        let mut worst = Some(plan::worst(self.judge, plan::seed_of(self.seed, self.cases)));
        for recipe in plan::recipes(self.judge, self.cases, self.seed) {
            (self.on_stage)(Stage::Trying(report.passed));
            let run = match self.try_recipe(recipe)? {
                Ok(run) => run,
                Err(failure) => {
                    return Ok(Report { failure: Some(self.look_into(failure)?), ..report });
                }
            };
            report.passed += 1;
            report.peak_memory = report.peak_memory.max(run.peak_memory);
            if report.slowest.is_none_or(|(time, _)| run.time > time) {
                report.slowest = Some((run.time, recipe));
            }
            // A solution that is slow on a small input would take minutes to reach the large ones.
            quickest = quickest.min(run.time);
            let is_slow = run.time > 3 * quickest + Duration::from_millis(50)
                && recipe.rows * recipe.cols < 1000;
            if let Some(worst) = worst.take_if(|_| is_slow)
                && let Err(failure) = self.try_recipe(worst)?
                && failure.verdict() == Verdict::TimeLimit
            {
                return Ok(Report { failure: Some(self.look_into(failure)?), ..report });
            }
        }
        Ok(report)
    }

    fn try_recipe(&self, recipe: Recipe) -> Result<std::result::Result<Run, Box<Failure>>> {
        let sample = self.judge.generate(recipe)?;
        Ok(match self.try_sample(&sample, self.limits)? {
            (run, None) if run.ending == Ending::Finished => Ok(run),
            (run, mistake) => Err(Box::new(Failure {
                recipe,
                sample,
                is_shrunk: false,
                run,
                mistake,
                growth: Vec::new(),
            })),
        })
    }

    fn try_sample(&self, sample: &Sample, limits: Limits) -> Result<(Run, Option<Mistake>)> {
        let run = self.runner.run(&self.candidate.command, &self.judge.text(sample), limits)?;
        let mistake = match run.ending {
            Ending::Finished => self.judge.grade(sample, &run.output)?,
            _ => None,
        };
        Ok((run, mistake))
    }

    fn look_into(&self, mut failure: Box<Failure>) -> Result<Failure> {
        match failure.verdict() {
            Verdict::WrongAnswer | Verdict::Crash => {
                (self.on_stage)(Stage::Shrinking);
                let time =
                    (SHRINKING_RUNS * failure.run.time).clamp(LEAST_SHRINKING, MOST_SHRINKING);
                let until = Instant::now() + time;
                self.shrink(&mut failure, until)?;
                self.search_tiny_inputs(&mut failure, until)?;
            }
            Verdict::TimeLimit => {
                (self.on_stage)(Stage::Timing);
                failure.growth = self.growth(failure.recipe)?;
            }
            Verdict::Passed | Verdict::MemoryLimit | Verdict::TooMuchOutput => {}
        }
        Ok(*failure)
    }

    fn shrink(&self, failure: &mut Failure, until: Instant) -> Result<()> {
        let mut error = None;
        let found = failure.sample.clone();
        let attempt = |sample: &Sample| {
            self.fails_alike(sample, failure, until).unwrap_or_else(|stop| {
                error = Some(stop);
                Trial::Stop
            })
        };
        let smallest = self.judge.shrink(found, attempt)?;
        failure.is_shrunk = smallest != failure.sample;
        failure.sample = smallest;
        error.map_or(Ok(()), Err)
    }

    /// Tries a sample. If it fails in the same way as `failure`, its run is noted there.
    fn fails_alike(&self, sample: &Sample, failure: &mut Failure, until: Instant) -> Result<Trial> {
        let Some(left) = until.checked_duration_since(Instant::now()) else {
            return Ok(Trial::Stop);
        };
        // A smaller input that takes far longer is a loop, and not worth the whole time limit.
        let time =
            self.limits.time.min(left).min(4 * failure.run.time + Duration::from_millis(250));
        let (run, mistake) = self.try_sample(sample, Limits { time, ..self.limits })?;
        let is_alike = match failure.verdict() {
            Verdict::Crash => matches!(run.ending, Ending::Crashed(_)),
            _ => mistake.is_some(),
        };
        if !is_alike {
            return Ok(Trial::Passes);
        }
        (failure.run, failure.mistake) = (run, mistake);
        Ok(Trial::Fails)
    }

    /// Shrinking can get stuck, while a different, smaller input fails as well.
    fn search_tiny_inputs(&self, failure: &mut Failure, until: Instant) -> Result<()> {
        let kinds: Vec<Kind> = self.judge.kinds().collect();
        for index in 0..SECOND_SEARCH_CASES {
            if failure.sample.cell_count() <= FEW_CELLS {
                break;
            }
            let seed = plan::seed_of(self.seed, self.cases + index);
            let recipe =
                self.judge.recipe_within(4 + index % 3, kinds[index / 3 % kinds.len()], seed);
            let sample = self.judge.generate(recipe)?;
            if sample.cell_count() < failure.sample.cell_count() {
                match self.fails_alike(&sample, failure, until)? {
                    Trial::Fails => {
                        (failure.recipe, failure.sample) = (recipe, sample);
                        self.shrink(failure, until)?;
                    }
                    Trial::Passes => {}
                    Trial::Stop => break,
                }
            }
        }
        Ok(())
    }

    /// Times the recipe at sides that double, for as long as that is quick.
    fn growth(&self, slow: Recipe) -> Result<Vec<(Recipe, Duration)>> {
        let halve = |recipe: &Recipe| {
            let half = |side: usize| if side < 8 { side } else { side / 2 };
            let smaller = Recipe { rows: half(recipe.rows), cols: half(recipe.cols), ..*recipe };
            (recipe.rows.max(recipe.cols) >= 8).then_some(smaller)
        };
        let recipes: Vec<_> = iter::successors(halve(&slow), halve).collect();
        let (until, mut growth) = (Instant::now() + GROWTH_TIME, Vec::new());
        for recipe in recipes.into_iter().rev() {
            let input = self.judge.text(&self.judge.generate(recipe)?);
            let time = self.limits.time.min(until.saturating_duration_since(Instant::now()));
            let run =
                self.runner.run(&self.candidate.command, &input, Limits { time, ..self.limits })?;
            if run.ending != Ending::Finished {
                break;
            }
            growth.push((recipe, run.time));
        }
        Ok(growth)
    }
}
