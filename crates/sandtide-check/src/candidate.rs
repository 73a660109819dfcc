//! A program that is ready to run.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

use crate::booth::Booth;
use crate::build::Job;
use crate::compiler::{Workshop, with_name};
use crate::runner::Launch;
use crate::source::Source;
use crate::{Ending, FileUse, Language, Limits, Result, Run, Runner, leetcode};

/// Contest code frees nothing, and need not.
const SANITIZER_OPTIONS: (&str, &str) = ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0");
/// What runtimes say when they refuse more memory.
const OUT_OF_MEMORY: [&str; 4] =
    ["MemoryError", "out of memory", "bad_alloc", "memory allocation of"];

/// How to build a source file.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// What messages call it.
    pub name: &'a Path,
    /// A runtime with a heap of its own is told this limit, in bytes.
    pub memory: u64,
    /// Whether C and C++ get checks of addresses and undefined behavior.
    pub is_sanitized: bool,
    /// The function that it may define in place of a whole program.
    pub function: Option<&'a str>,
    /// What it may touch.
    pub trust: Trust<'a>,
}

/// How far a source file is trusted.
#[derive(Clone, Copy, Debug)]
pub enum Trust<'a> {
    /// It runs in the current folder, with the user's rights.
    Helper,
    /// It runs in an empty folder of its own, within a fence.
    Solution,
    /// Its compiler is fenced too, since code can include a file. Its author's files are in these places.
    OneOfMany(&'a [PathBuf]),
}

/// A program that is ready to run.
#[derive(Debug)]
pub struct Candidate {
    launch: Launch,
    /// It has one set of streams, so its runs take turns.
    booth: Mutex<Booth>,
    is_sanitized: bool,
    /// Whether a driver calls its function.
    is_driven: bool,
    /// The file that was built, and what messages call it.
    built: Option<(PathBuf, PathBuf)>,
    language: Option<Language>,
    pub(crate) file_use: Option<FileUse>,
    pub(crate) shifts_a_list: bool,
}

impl Candidate {
    /// A program and its arguments. It runs in the current folder, with the user's rights.
    pub fn from_command(
        program: &OsStr,
        arguments: &[OsString],
        runner: &Runner<'_>,
    ) -> Result<Self> {
        Ok(Self {
            launch: Launch::of([&[program.into()], arguments].concat()),
            booth: Mutex::new(runner.new_booth()?),
            is_sanitized: false,
            is_driven: false,
            built: None,
            language: None,
            file_use: None,
            shifts_a_list: false,
        })
    }

    /// Compiles a file, or checks its syntax.
    pub fn from_file(file: &Path, build: Build<'_>, runner: &Runner<'_>) -> Result<Self> {
        let source = Source::read(file).map_err(|error| error.about(build.name))?;
        let file = &path::absolute(file)?;
        let booth = runner.new_booth()?;
        let own = match build.trust {
            Trust::OneOfMany(places) => {
                let holds =
                    |place: &&PathBuf| path::absolute(place).is_ok_and(|it| file.starts_with(it));
                // What was unpacked from the author's own archive lies in a folder of the runner's.
                let unpacked = || file.ancestors().find(|it| it.parent() == Some(runner.folder()));
                places.iter().find(holds).map(PathBuf::as_path).or_else(unpacked).unwrap_or(file)
            }
            Trust::Helper | Trust::Solution => file,
        };
        let is_watched =
            matches!(build.trust, Trust::OneOfMany(_)) && source.language.can_include();
        let workshop = Workshop {
            runner,
            booth: &booth,
            name: build.name,
            fenced_to: is_watched.then_some(own),
        };
        let job = Job::new(workshop, file, &source, build)?;
        let mut launch = Launch::of(job.command().map_err(|error| source.with_causes(error))?);
        let Job { path, is_driven, is_sanitized, .. } = job;
        if is_sanitized {
            launch.variables.push((SANITIZER_OPTIONS.0, SANITIZER_OPTIONS.1.into()));
        }
        if !matches!(build.trust, Trust::Helper) {
            launch.variables.push(("TMPDIR", booth.desk().into()));
            launch.fence = Some(booth.fence(runner.open_places(), own, &booth.desk())?);
            launch.is_at_desk = true;
        }
        Ok(Self {
            launch,
            booth: Mutex::new(booth),
            is_sanitized,
            is_driven,
            built: Some((path, build.name.into())),
            language: Some(source.language),
            file_use: source.file_use(),
            shifts_a_list: source.shifts_a_list(),
        })
    }

    /// What it is written in, unless it is a command.
    pub fn language(&self) -> Option<Language> {
        self.language
    }

    pub(crate) fn run(
        &self,
        runner: &Runner<'_>,
        arguments: &[OsString],
        input: &str,
        limits: Limits,
    ) -> Result<Run> {
        let booth = self.booth.lock().unwrap();
        let mut run = runner.run(&self.launch, &booth, arguments, input, limits)?;
        match run.ending {
            Ending::Finished if self.is_driven => run.output = leetcode::answer(&run.output),
            Ending::Crashed(_) => self.explain_crash(&mut run),
            _ => {}
        }
        Ok(run)
    }

    fn explain_crash(&self, run: &mut Run) {
        if let Some((path, name)) = &self.built {
            run.errors = with_name(&run.errors, path, name);
        }
        let report = run.errors.lines().find(|line| self.is_sanitized && is_report(line));
        if OUT_OF_MEMORY.iter().any(|sign| run.errors.contains(sign)) {
            run.ending = Ending::OutOfMemory;
        } else if let Some(report) = report {
            run.ending = Ending::Crashed(report.trim_start_matches("SUMMARY: ").into());
        }
    }
}

/// Whether this is the line in which a sanitizer names the fault and its place.
fn is_report(line: &str) -> bool {
    line.starts_with("SUMMARY: ") || line.contains(": runtime error: ")
}
