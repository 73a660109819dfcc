mod class;
mod findings;
mod hints;
mod json;
mod layout;
mod lesson;
mod quantity;
mod setup;
mod words;
mod workers;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use sandtide_check::is_class;
use sandtide_files::{Outputs, expand_patterns};
use sandtide_flags::Threads;
use sandtide_text::{Locale, say};

use crate::lang::Lang;
use crate::{help, output, picture};
use findings::Findings;
use setup::Setup;

const FOUND_FAILURE: u8 = 1;

/// Test your solution to a puzzle, and find a small input that breaks it
///
/// A source file runs in an empty folder. On Linux it can write nowhere else, nor read the other
/// solutions. That stops accidents and copying, and is no sandbox for hostile code.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("solution").required(true))]
#[command(override_usage = "sandtide check [OPTIONS] <PUZZLE> <FILE>
       sandtide check [OPTIONS] <PUZZLE> <FILE> <MORE>...
       sandtide check [OPTIONS] <PUZZLE> <FOLDER or ZIP> -o marks.csv
       sandtide check [OPTIONS] <PUZZLE> -- <COMMAND>...
       sandtide check [OPTIONS] custom <FILE> --reference <FILE> --generator <FILE>")]
#[command(
    after_help = help::example_by_system("echo 'print(1)' > solution.py\n  sandtide check hedgehog solution.py", "sandtide check hedgehog solution.py")
)]
pub struct Check {
    /// A puzzle's name, number, title or address, or `custom` for any other problem
    puzzle: String,
    /// A solution in C, C++, Rust, Go, Java, Kotlin, Python or JavaScript, or a class's folder or zip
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
    /// How many inputs to try [default: 300 for C, C++, Rust and Go, otherwise 120, and then small ones for a few seconds]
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
    /// Write a CSV of marks, with a row for each student
    #[arg(short, long, value_name = "CSV", conflicts_with_all = ["save", "command"])]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lang: Lang,
    #[command(flatten)]
    threads: Threads,
}

impl Check {
    /// Gives the exit status.
    pub fn run(mut self) -> Result<u8> {
        self.lang.adopt_unless(self.json);
        let files = Vec::from_iter(self.file.take().into_iter().chain(self.more));
        let mut files = expand_patterns(&files)?.into_iter();
        (self.file, self.more) = (files.next(), files.collect());
        ensure!(
            !self.is_for_class() || self.save.is_none(),
            say!("--save needs a single solution")
        );
        let setup = Setup::new(&self)?;
        let mut outputs = Outputs::default();
        setup.files().for_each(|file| outputs.protect(&file));
        for path in self.save.iter().chain(&self.output) {
            outputs.check(path)?;
        }
        let is_table = |path: &Path| picture::extension(path) == "csv";
        ensure!(
            self.output.as_deref().is_none_or(is_table),
            say!("the name of the marks must end in .csv")
        );

        let (printed, status) = if self.is_for_class() {
            self.run_class(&setup, outputs)?
        } else {
            self.run_one(&setup, outputs)?
        };
        // A reader that has gone must not turn a failure into a pass.
        match printed {
            Err(error) if !output::is_closed_pipe(&error) => Err(error),
            _ => Ok(status),
        }
    }

    fn run_one(&self, setup: &Setup<'_>, mut outputs: Outputs) -> Result<(Result<()>, u8)> {
        let checked = setup.check_one()?;
        if let (Some(path), Some(failure)) = (&self.save, checked.report.failures.first()) {
            outputs.stage_text(path, &failure.test.input)?;
            outputs.commit()?;
        }
        let findings = Findings::new(setup, &checked)?;
        let printed = match self.json {
            true => output::print_json(&json::ReportJson::new(&findings)),
            false => print_words(words::tell(&findings)),
        };
        Ok((printed, if checked.report.failures.is_empty() { 0 } else { FOUND_FAILURE }))
    }

    fn run_class(&self, setup: &Setup<'_>, mut outputs: Outputs) -> Result<(Result<()>, u8)> {
        let entries = setup.check_class()?;
        let class = class::Class::new(setup, &entries)?;
        if let Some(path) = &self.output {
            outputs.stage(path, |file| class.write_marks(file))?;
            outputs.commit()?;
        }
        let printed = match self.json {
            true => output::print_json(&class.json()),
            false => print_words(class.table()),
        };
        Ok((printed, class.status()))
    }

    fn sources(&self) -> impl Iterator<Item = &Path> {
        self.file.iter().chain(&self.more).map(PathBuf::as_path)
    }

    /// Whether the result is a table.
    fn is_for_class(&self) -> bool {
        !self.more.is_empty() || self.output.is_some() || self.sources().any(is_class)
    }
}

fn print_words(mut text: String) -> Result<()> {
    if Locale::current() == Locale::Korean {
        text += &say!("\n(The Korean is model-written.)\n");
    }
    output::print(&text)
}
