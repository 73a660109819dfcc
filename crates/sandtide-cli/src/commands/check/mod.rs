mod class;
mod findings;
mod json;
mod layout;
mod quantity;
mod setup;
mod words;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use sandtide_files::{Outputs, expand_patterns};
use sandtide_flags::Threads;

use crate::{help, output};
use findings::Findings;
use setup::Setup;

const FOUND_FAILURE: u8 = 1;

/// Test your solution to a puzzle, and find a small input that breaks it
///
/// This runs your own code with your own rights. It is no sandbox.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("solution").required(true))]
#[command(override_usage = "sandtide check [OPTIONS] <PUZZLE> <FILE>
       sandtide check [OPTIONS] <PUZZLE> <FILE> <MORE>...
       sandtide check [OPTIONS] <PUZZLE> -- <COMMAND>...
       sandtide check [OPTIONS] custom <FILE> --reference <FILE> --generator <FILE>")]
#[command(
    after_help = help::example_by_system("echo 'print(1)' > solution.py\n  sandtide check hedgehog solution.py", "sandtide check hedgehog solution.py")
)]
pub struct Check {
    /// A puzzle's name, number, title or address, or `custom` for any other problem
    puzzle: String,
    /// A solution in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript
    #[arg(group = "solution")]
    file: Option<PathBuf>,
    /// More solutions, which give one table
    #[arg(conflicts_with = "save")]
    more: Vec<PathBuf>,
    /// Or any command that reads an input and prints its answer
    #[arg(group = "solution", last = true)]
    command: Vec<OsString>,
    /// Try the .in and .out files in this folder instead, or this one input
    #[arg(long, value_name = "DIR", conflicts_with = "generator")]
    tests: Option<PathBuf>,
    /// For `custom`: a solution that is known to be right
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// For `custom`: a program that prints an input, given a seed as its first argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// How many inputs to try [default: 300 for C, C++, Rust and Go, otherwise 120]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Another seed tries other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Processor time for each input, such as 1s or 500ms [default: by puzzle, language and this machine's speed]
    #[arg(long, value_name = "TIME", value_parser = quantity::parse_time)]
    time_limit: Option<Duration>,
    /// Such as 256M or 1G [default: by language]
    #[arg(long, value_name = "SIZE", value_parser = quantity::parse_bytes)]
    memory_limit: Option<u64>,
    /// Build C and C++ with checks for bad addresses and undefined behavior
    #[arg(long)]
    sanitize: bool,
    /// Go on after a failure, and show one of each kind
    #[arg(long)]
    keep_going: bool,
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
    pub fn run(mut self) -> Result<u8> {
        let files = Vec::from_iter(self.file.take().into_iter().chain(self.more));
        let mut files = expand_patterns(&files)?.into_iter();
        (self.file, self.more) = (files.next(), files.collect());
        ensure!(self.more.is_empty() || self.save.is_none(), "--save needs a single solution");
        let setup = Setup::new(&self)?;
        let mut outputs = Outputs::default();
        setup.files().for_each(|file| outputs.protect(&file));
        self.save.iter().try_for_each(|path| outputs.check(path).map(drop))?;

        let mut entries = setup.check_all()?;
        let (printed, status) = if self.more.is_empty() {
            let checked = entries.remove(0)?;
            if let (Some(path), Some(failure)) = (&self.save, checked.report.failures.first()) {
                outputs.stage_text(path, &failure.test.input)?;
                outputs.commit()?;
            }
            let findings = Findings::new(&setup, &checked)?;
            let printed = match self.json {
                true => output::print_json(&json::ReportJson::new(&findings)),
                false => output::print(&words::tell(&findings)),
            };
            (printed, if checked.report.failures.is_empty() { 0 } else { FOUND_FAILURE })
        } else {
            let class = class::Class::new(&setup, &entries)?;
            let printed = if self.json {
                output::print_json(&class.json())
            } else {
                output::print(&class.table())
            };
            (printed, class.status())
        };
        // A reader that has gone must not turn a failure into a pass.
        match printed {
            Err(error) if !output::is_closed_pipe(&error) => Err(error),
            _ => Ok(status),
        }
    }
}
