mod findings;
mod json;
mod quantity;
mod words;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use sandtide_check::{Campaign, Candidate, Language, Limits, Report, Runner, Stage};
use sandtide_files::Outputs;
use sandtide_puzzles::judge::Judge;

use crate::options::Threads;
use crate::output;
use crate::progress::Progress;
use crate::signals::Signals;
use findings::Findings;

const FOUND_FAILURE: u8 = 1;

/// Test your solution to a puzzle, and find a small input that breaks it
///
/// This runs your own code with your own rights. It is no sandbox.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("solution").required(true))]
#[command(
    override_usage = "sandtide check [OPTIONS] <PUZZLE> <FILE>\n       sandtide check [OPTIONS] <PUZZLE> -- <COMMAND>..."
)]
#[command(
    after_help = "Example:\n  echo 'print(1)' > solution.py\n  sandtide check hedgehog solution.py"
)]
pub struct Check {
    /// A name or an alias from `sandtide puzzles`
    puzzle: String,
    /// A solution in C, C++, Rust, Java, Python or JavaScript
    #[arg(group = "solution")]
    file: Option<PathBuf>,
    /// Or any command that reads an input and prints its answer
    #[arg(group = "solution", last = true)]
    command: Vec<OsString>,
    /// How many inputs to try [default: 300 for C, C++ and Rust, otherwise 120]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Another seed tries other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// For each input, such as 1s or 500ms [default: by puzzle and language]
    #[arg(long, value_name = "TIME", value_parser = quantity::parse_time)]
    time_limit: Option<Duration>,
    /// Such as 256M or 1G [default: by language]
    #[arg(long, value_name = "SIZE", value_parser = quantity::parse_bytes)]
    memory_limit: Option<u64>,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Check {
    /// Gives the exit status.
    pub fn run(self) -> Result<u8> {
        let judge = Judge::named(&self.puzzle, self.threads.engine())?;
        let language = self.file.as_deref().map_or(Ok(Language::Unknown), Language::of)?;
        let usual = language.limits(&judge);
        let limits = Limits {
            time: self.time_limit.unwrap_or(usual.time),
            memory: self.memory_limit.unwrap_or(usual.memory),
        };
        let mut outputs = Outputs::default();
        self.file.iter().for_each(|source| outputs.protect(source));
        self.command.iter().for_each(|word| outputs.protect(word.as_ref()));
        self.save.iter().try_for_each(|path| outputs.check(path).map(drop))?;

        let report = self.campaign(&judge, language, limits)?;
        if let (Some(path), Some(failure)) = (&self.save, &report.failure) {
            outputs.stage_text(path, &judge.text(&failure.sample))?;
            outputs.commit()?;
        }
        let findings = Findings::new(&judge, &report, limits, self.seed, self.save.as_deref())?;
        let printed = match self.json {
            true => output::print_json(&json::ReportJson::new(&findings)),
            false => output::print(&words::tell(&findings)),
        };
        // A reader that has gone must not turn a failure into a pass.
        match printed {
            Err(error) if !output::is_closed_pipe(&error) => Err(error),
            _ => Ok(if report.failure.is_some() { FOUND_FAILURE } else { 0 }),
        }
    }

    fn campaign(&self, judge: &Judge, language: Language, limits: Limits) -> Result<Report> {
        // Declared first and so dropped last: a signal acts once the runner has tidied up.
        let signals = Signals::hold()?;
        let is_interrupted = || signals.has_come();
        let runner = &Runner::new(&is_interrupted)?;
        let progress = Progress::start();
        progress.stage("Compiling");
        let candidate = &match &self.file {
            Some(file) => Candidate::from_file(file, limits.memory, runner)?,
            None => Candidate::from_command(&self.command[0], &self.command[1..]),
        };
        let cases = self.cases.map_or(language.cases(), usize::from);
        let on_stage = &|stage| match stage {
            Stage::Trying(passed) => progress.count("Input", passed, cases),
            Stage::Shrinking => progress.stage("Shrinking a failing input"),
            Stage::Timing => progress.stage("Timing smaller inputs"),
        };
        Ok(Campaign { judge, candidate, runner, limits, cases, seed: self.seed, on_stage }.run()?)
    }
}
