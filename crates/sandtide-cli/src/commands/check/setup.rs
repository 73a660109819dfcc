//! From the flags to a suite of tests, and a campaign for each solution.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sandtide_check::{
    Answers, Build, Campaign, Candidate, Error, Inputs, Language, Limits, Report, Runner, Stage,
    Suite, saved_inputs, time_factor,
};
use sandtide_puzzles::judge::Judge;

use super::Check;
use crate::progress::Progress;
use crate::signals::Signals;

pub const CUSTOM: &str = "custom";
/// The time that a solution in C gets, where there is no judge to say.
const CUSTOM_SECONDS: u32 = 2;
const HELPER_BUILD: Build<'_> = Build { memory: 4 << 30, is_sanitized: false, function: None };

pub struct Setup<'a> {
    pub flags: &'a Check,
    /// There is none for `custom`.
    pub judge: Option<Judge>,
    saved: Option<Vec<PathBuf>>,
    /// How slow this machine is.
    time_factor: f64,
}

/// One solution's report, and the limits that it had.
pub struct Checked {
    pub report: Report,
    pub limits: Limits,
}

impl<'a> Setup<'a> {
    pub fn new(flags: &'a Check) -> Result<Self> {
        let judge = if flags.puzzle.eq_ignore_ascii_case(CUSTOM) {
            let can_generate = flags.generator.is_some() && flags.reference.is_some();
            ensure!(
                can_generate || flags.tests.is_some(),
                "`custom` needs --reference and --generator, or --tests"
            );
            None
        } else if flags.generator.is_some() || flags.reference.is_some() {
            bail!("--reference and --generator go with `custom`, in place of the puzzle's name");
        } else {
            Some(Judge::named(&flags.puzzle, flags.threads.engine())?)
        };
        let saved = flags.tests.as_deref().map(saved_inputs).transpose()?;
        let setup = Self { flags, judge, saved, time_factor: time_factor() };
        let can_sanitize = |file| Language::of(file).is_ok_and(Language::has_sanitizers);
        ensure!(
            !flags.sanitize || setup.sources().any(can_sanitize),
            "--sanitize needs a solution in C or C++"
        );
        Ok(setup)
    }

    pub fn name(&self) -> &'static str {
        self.judge.as_ref().map_or(CUSTOM, |judge| judge.puzzle().name())
    }

    /// What the usual time limit was multiplied by. One that the user sets stays as it is.
    pub fn limit_factor(&self) -> f64 {
        if self.flags.time_limit.is_some() { 1.0 } else { self.time_factor }
    }

    pub fn sources(&self) -> impl Iterator<Item = &'a Path> {
        self.flags.file.iter().chain(&self.flags.more).map(PathBuf::as_path)
    }

    /// Whatever the check may read.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let Check { reference, generator, command, .. } = self.flags;
        let tests = self.saved.iter().flatten();
        let tests = tests.flat_map(|input| {
            [input.clone(), input.with_extension("out"), input.with_extension("ans")]
        });
        let helpers = reference.iter().chain(generator).cloned();
        self.sources()
            .map(PathBuf::from)
            .chain(command.iter().map(PathBuf::from))
            .chain(helpers)
            .chain(tests)
    }

    /// For each solution, its report or the reason why it alone could not be run.
    pub fn check_all(&self) -> Result<Vec<Result<Checked, Error>>> {
        // Declared first and so dropped last: a signal acts once the runner has tidied up.
        let signals = Signals::hold()?;
        let is_interrupted = || signals.has_come();
        let runner = &Runner::new(&is_interrupted)?;
        let progress = &Progress::start();
        progress.stage("Compiling");
        let suite = &self.suite(runner)?;
        let mut sources: Vec<_> = self.sources().map(Some).collect();
        sources.extend(self.flags.file.is_none().then_some(None));
        let check = |source| match self.prepare(source, runner, progress) {
            Ok(candidate) => self.check(source, &candidate, suite, runner, progress).map(Ok),
            Err(error @ (Error::Interrupted | Error::FolderFull(_) | Error::System(_))) => {
                Err(error)
            }
            Err(error) => Ok(Err(error)),
        };
        Ok(sources.into_iter().map(check).collect::<Result<_, _>>()?)
    }

    fn suite<'b>(&'b self, runner: &'b Runner<'b>) -> Result<Suite<'b>> {
        let build = |file: &Option<PathBuf>| {
            file.as_deref().map(|file| Candidate::from_file(file, HELPER_BUILD, runner)).transpose()
        };
        let answers = match &self.judge {
            Some(judge) => Answers::Judge(judge),
            None => build(&self.flags.reference)?.map_or(Answers::Saved, Answers::Reference),
        };
        let inputs = match (&self.saved, &self.judge, build(&self.flags.generator)?) {
            (Some(files), ..) => Inputs::Saved(files.clone()),
            (_, Some(judge), _) => Inputs::Planned(judge),
            (.., generator) => Inputs::Generated(generator.expect("the flags have been checked")),
        };
        Ok(Suite::new(inputs, answers, runner, !self.flags.more.is_empty()))
    }

    /// A bare command may be anything, and so is treated as the slowest language is.
    fn language(source: Option<&Path>) -> Language {
        source.and_then(|file| Language::of(file).ok()).unwrap_or(Language::Python)
    }

    fn limits(&self, source: Option<&Path>) -> Limits {
        let seconds = self.judge.as_ref().map_or(CUSTOM_SECONDS, Judge::seconds);
        let usual = Self::language(source).limits(seconds, self.flags.sanitize);
        Limits {
            time: self.flags.time_limit.unwrap_or(usual.time.mul_f64(self.time_factor)),
            memory: self.flags.memory_limit.unwrap_or(usual.memory),
        }
    }

    fn prepare(
        &self,
        source: Option<&Path>,
        runner: &Runner<'_>,
        progress: &Progress,
    ) -> Result<Candidate, Error> {
        let Some(file) = source else {
            return Ok(Candidate::from_command(&self.flags.command[0], &self.flags.command[1..]));
        };
        progress.stage("Compiling");
        let build = Build {
            memory: self.limits(source).memory,
            is_sanitized: self.flags.sanitize,
            function: self.judge.as_ref().and_then(Judge::function),
        };
        Candidate::from_file(file, build, runner)
    }

    fn check(
        &self,
        source: Option<&Path>,
        candidate: &Candidate,
        suite: &Suite<'_>,
        runner: &Runner<'_>,
        progress: &Progress,
    ) -> Result<Checked, Error> {
        let usual = self.saved.as_ref().map_or(Self::language(source).cases(), Vec::len);
        let (cases, limits) =
            (suite.count(self.flags.cases.map_or(usual, usize::from)), self.limits(source));
        let label = match source.filter(|_| !self.flags.more.is_empty()) {
            Some(file) => format!("{}: input", file.display()),
            None => "Input".into(),
        };
        let on_stage = &|stage| match stage {
            Stage::Trying(done) => progress.count(&label, done, cases),
            Stage::Diagnosing => progress.stage("Comparing with known mistakes"),
            Stage::Shrinking => progress.stage("Shrinking a failing input"),
            Stage::Timing => progress.stage("Timing smaller inputs"),
        };
        let campaign = Campaign {
            suite,
            candidate,
            runner,
            limits,
            time_factor: self.time_factor,
            cases,
            seed: self.flags.seed,
            keeps_going: self.flags.keep_going,
            on_stage,
        };
        Ok(Checked { report: campaign.run()?, limits })
    }
}
