//! From the flags to a suite of tests, and a campaign for each solution.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, bail, ensure};
use sandtide_check::{
    Answers, Build, Campaign, Candidate, Code, Error, Inputs, Language, Limits, Report, Roster,
    Runner, Stage, Submission, Suite, Trust, is_class, saved_inputs, time_factor,
};
use sandtide_puzzles::judge::Judge;
use sandtide_text::{say, word};

use super::Check;
use super::workers::in_parallel;
use crate::progress::Progress;
use crate::signals::Signals;

pub const CUSTOM: &str = "custom";
/// The time that a solution in C gets, where there is no judge to say.
const CUSTOM_SECONDS: u32 = 2;
const HELPER_MEMORY: u64 = 4 << 30;

pub struct Setup<'a> {
    pub flags: &'a Check,
    /// There is none for `custom`.
    pub judge: Option<Judge>,
    saved: Option<Vec<PathBuf>>,
    /// How slow this machine is.
    time_factor: f64,
}

/// One solution's report, and what it was held to.
pub struct Checked {
    pub report: Report,
    pub limits: Limits,
    /// The inputs that were planned, whether it got to them or not.
    pub cases: usize,
    /// There is none for a command.
    pub language: Option<Language>,
}

/// A submission, and what came of its file if it has one.
pub struct Entry {
    pub submission: Submission,
    pub outcome: Option<Result<Checked, Error>>,
}

/// What the solutions of one check share.
struct Bench<'a> {
    runner: &'a Runner<'a>,
    suite: Suite<'a>,
}

impl<'a> Setup<'a> {
    pub fn new(flags: &'a Check) -> Result<Self> {
        let judge = if flags.puzzle.eq_ignore_ascii_case(CUSTOM) {
            let can_generate = flags.generator.is_some() && flags.reference.is_some();
            ensure!(
                can_generate || flags.tests.is_some(),
                say!("`custom` needs --reference and --generator, or --tests")
            );
            None
        } else if flags.generator.is_some() || flags.reference.is_some() {
            bail!(say!(
                "--reference and --generator go with `custom`, in place of the puzzle's name"
            ));
        } else {
            Some(Judge::named(&flags.puzzle, flags.threads.engine())?)
        };
        let can_sanitize =
            |file| is_class(file) || Language::of(file).is_ok_and(Language::has_sanitizers);
        ensure!(
            !flags.sanitize || flags.sources().any(can_sanitize),
            say!("--sanitize needs a solution in C or C++")
        );
        let saved = flags.tests.as_deref().map(saved_inputs).transpose()?;
        Ok(Self { flags, judge, saved, time_factor: time_factor() })
    }

    pub fn name(&self) -> &'static str {
        self.judge.as_ref().map_or(CUSTOM, |judge| judge.puzzle().name())
    }

    /// What the usual time limit was multiplied by. One that the user sets stays as it is.
    pub fn limit_factor(&self) -> f64 {
        if self.flags.time_limit.is_some() { 1.0 } else { self.time_factor }
    }

    /// Whatever the check may read.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let solutions = self.flags.sources().map(PathBuf::from);
        solutions.chain(self.flags.command.iter().map(PathBuf::from)).chain(self.answer_files())
    }

    /// The files that hold or give the right answers.
    fn answer_files(&self) -> Vec<PathBuf> {
        let Check { reference, generator, .. } = self.flags;
        let mut files = Vec::from_iter(reference.iter().chain(generator).cloned());
        for input in self.saved.iter().flatten() {
            files.push(input.clone());
            files.extend(["out", "ans", "OUT"].map(|extension| input.with_extension(extension)));
        }
        files
    }

    /// Checks the one file or command.
    pub fn check_one(&self) -> Result<Checked> {
        // Declared first and so dropped last: a signal acts once the runner has tidied up.
        let signals = Signals::hold()?;
        let is_interrupted = || signals.has_come();
        let mut runner = Runner::new(&is_interrupted)?;
        runner.open_all_but(self.answer_files());
        warn_of_orphans(&runner);
        let progress = &Progress::start();
        let bench = self.bench(&runner, progress)?;
        let candidate = match (&self.flags.file, self.flags.command.split_first()) {
            (Some(file), _) => self.build(file, file, Trust::Solution, &runner)?,
            (_, Some((program, arguments))) => {
                Candidate::from_command(program, arguments, &runner)?
            }
            (None, None) => unreachable!("the flags have been checked"),
        };
        let cases = self.cases(&candidate, &bench.suite);
        let on_stage = |stage| match stage {
            Stage::Trying(done) if done < cases => progress.count(word("Input"), done, cases),
            Stage::Trying(_) => progress.stage(word("Trying more small inputs")),
            Stage::Diagnosing => progress.stage(word("Comparing with known mistakes")),
            Stage::Shrinking => progress.stage(word("Shrinking a failing input")),
            Stage::Timing => progress.stage(word("Timing smaller inputs")),
        };
        Ok(self.check(&candidate, &bench, &on_stage)?)
    }

    /// Checks every submission, on all cores.
    pub fn check_class(&self) -> Result<Vec<Entry>> {
        let signals = Signals::hold()?;
        let has_failed = AtomicBool::new(false);
        let is_interrupted = || signals.has_come() || has_failed.load(Ordering::Relaxed);
        let mut runner = Runner::new(&is_interrupted)?;
        let submissions = self.submissions(runner.folder())?;
        let places = submissions.iter().flat_map(|submission| submission.places.clone());
        runner.open_all_but(places.chain(self.class_files()).collect());
        warn_of_orphans(&runner);
        if !Runner::can_fence() {
            note(&say!(
                "this system has no Landlock, so a solution can read and change any file that you can"
            ));
        }
        let progress = &Progress::start();
        let bench = &self.bench(&runner, progress)?;

        let done = AtomicUsize::new(0);
        let show_progress = |done| progress.count(word("Solution"), done, submissions.len());
        show_progress(0);
        let outcomes = in_parallel(&submissions, self.workers(), &|submission| {
            let outcome = self.check_submission(submission, bench);
            has_failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
            show_progress((done.fetch_add(1, Ordering::Relaxed) + 1).min(submissions.len() - 1));
            outcome
        });
        let mut entries = Vec::new();
        for (submission, outcome) in submissions.into_iter().zip(outcomes) {
            match outcome {
                // One of the others has the cause.
                Err(Error::Interrupted) if !signals.has_come() => {}
                outcome => entries.push(Entry { submission, outcome: outcome? }),
            }
        }
        Ok(entries)
    }

    /// What no student's solution may read, besides the others.
    fn class_files(&self) -> impl Iterator<Item = PathBuf> {
        let archives = self.flags.sources().filter(|source| !source.is_dir()).map(PathBuf::from);
        archives.chain(self.answer_files()).chain(self.flags.output.clone())
    }

    fn workers(&self) -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.flags.threads.threads.map_or(cores, |threads| cores.min(threads.get()))
    }

    fn submissions(&self, scratch: &Path) -> Result<Vec<Submission>, Error> {
        let Check { tests, reference, generator, output, .. } = self.flags;
        let others =
            Vec::from_iter([tests, reference, generator, output].into_iter().flatten().cloned());
        let function = self.judge.as_ref().and_then(Judge::function);
        let roster = Roster { scratch, function, others: &others };
        let mut submissions = Vec::new();
        for source in self.flags.sources() {
            if is_class(source) {
                submissions.extend(roster.read(source)?);
            } else {
                submissions.push(Submission::of_file(source));
            }
        }
        Ok(submissions)
    }

    /// The outer error ends the whole check, and the inner one only this submission's.
    fn check_submission(
        &self,
        submission: &Submission,
        bench: &Bench<'_>,
    ) -> Result<Option<Result<Checked, Error>>, Error> {
        let Code::File { path, name, .. } = &submission.code else { return Ok(None) };
        let candidate = self.build(path, name, Trust::OneOfMany(&submission.places), bench.runner);
        match candidate.and_then(|candidate| self.check(&candidate, bench, &|_| {})) {
            Err(error) if !error.is_of_one_solution() => Err(error),
            outcome => Ok(Some(outcome)),
        }
    }

    fn bench<'b>(&'b self, runner: &'b Runner<'b>, progress: &Progress) -> Result<Bench<'b>> {
        progress.stage(word("Compiling"));
        let build = |file: &PathBuf| {
            let (memory, trust) = (HELPER_MEMORY, Trust::Helper);
            let build = Build { name: file, memory, is_sanitized: false, function: None, trust };
            Candidate::from_file(file, build, runner).map(Box::new)
        };
        let answers = match (&self.judge, &self.flags.reference) {
            (Some(judge), _) => Answers::Judge(judge),
            (None, Some(reference)) => Answers::Reference(build(reference)?),
            (None, None) => Answers::Saved,
        };
        let inputs = match (&self.saved, &self.judge, &self.flags.generator) {
            (Some(files), ..) => Inputs::Saved(files.clone()),
            (_, Some(judge), _) => Inputs::Planned(judge),
            (.., Some(generator)) => Inputs::Generated(build(generator)?),
            (None, None, None) => unreachable!("the flags have been checked"),
        };
        let suite = Suite::new(inputs, answers, runner, self.flags.is_for_class());
        Ok(Bench { runner, suite })
    }

    fn limits(&self, language: Option<Language>) -> Limits {
        let seconds = self.judge.as_ref().map_or(CUSTOM_SECONDS, Judge::seconds);
        let usual = or_slowest(language).limits(seconds, self.flags.sanitize);
        Limits {
            time: self.flags.time_limit.unwrap_or(usual.time.mul_f64(self.time_factor)),
            memory: self.flags.memory_limit.unwrap_or(usual.memory),
        }
    }

    fn cases(&self, candidate: &Candidate, suite: &Suite<'_>) -> usize {
        let usual = self.saved.as_ref().map_or(or_slowest(candidate.language()).cases(), Vec::len);
        suite.count(self.flags.cases.map_or(usual, usize::from))
    }

    fn build(
        &self,
        file: &Path,
        name: &Path,
        trust: Trust<'_>,
        runner: &Runner<'_>,
    ) -> Result<Candidate, Error> {
        let build = Build {
            name,
            memory: self.limits(Some(Language::of(file)?)).memory,
            is_sanitized: self.flags.sanitize,
            function: self.judge.as_ref().and_then(Judge::function),
            trust,
        };
        Candidate::from_file(file, build, runner)
    }

    fn check(
        &self,
        candidate: &Candidate,
        bench: &Bench<'_>,
        on_stage: &dyn Fn(Stage),
    ) -> Result<Checked, Error> {
        let language = candidate.language();
        let limits = self.limits(language);
        let campaign = Campaign {
            suite: &bench.suite,
            candidate,
            runner: bench.runner,
            limits,
            time_factor: self.time_factor,
            cases: self.cases(candidate, &bench.suite),
            tries_more: self.flags.cases.is_none(),
            seed: self.flags.seed,
            keeps_going: self.flags.keep_going,
            on_stage,
        };
        Ok(Checked { report: campaign.run()?, limits, cases: campaign.cases, language })
    }
}

/// A bare command may be anything, and so is treated as the slowest language is.
fn or_slowest(language: Option<Language>) -> Language {
    language.unwrap_or(Language::Python)
}

fn warn_of_orphans(runner: &Runner<'_>) {
    if runner.misses_orphans() {
        note(&say!(
            "on this system, a process that a solution starts in a group of its own may outlive the check"
        ));
    }
}

fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", say!("note: {text}", text));
}
