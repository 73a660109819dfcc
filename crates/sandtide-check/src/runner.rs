//! One run of one command, within limits.
//!
//! Its three streams are files. With no pipe to fill, a program that never reads, or never stops
//! writing, cannot block anything.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use sandtide_puzzles::judge::Trace;
use tempfile::TempDir;

use crate::booth::{self, Booth};
use crate::process::{self, Fence, Group, Launcher, Usage};
use crate::{Error, Result};

/// The longest right answer has about a million characters.
const MOST_OUTPUT: u64 = 16 << 20;
/// Judges ignore standard error, so a solution may well log to it.
const MOST_ERRORS: u64 = 256 << 20;
const ERRORS_KEPT: u64 = 4 << 20;

/// A run may go this much longer than its time limit without using the processor.
const PATIENCE: Duration = Duration::from_secs(1);
/// However busy the machine, a run ends after this many times that, by the clock.
const MOST_SLOWDOWN: u32 = 10;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Processor time, over all its processes.
    pub time: Duration,
    /// Resident bytes, over all its processes. A page that they share counts once.
    pub memory: u64,
}

/// What came of a run.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// The processor time that it took.
    pub time: Duration,
    /// The most bytes that it was seen to hold.
    pub peak_memory: u64,
}

impl Run {
    /// What it printed, or a mark for no answer if it did not finish.
    pub fn answer(&self) -> &str {
        if self.ending == Ending::Finished { &self.output } else { Trace::NO_ANSWER }
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With status 0.
    Finished,
    /// With this status or signal.
    Crashed(String),
    /// Over the time limit.
    OutOfTime,
    /// Under it, but too long by the clock, as when it sleeps or waits.
    Stalled,
    /// Over the memory limit.
    OutOfMemory,
    /// Over the limit on output.
    TooMuchOutput,
}

/// A command, and how it is started.
#[derive(Debug)]
pub(crate) struct Launch {
    command: Vec<OsString>,
    pub variables: Vec<(&'static str, OsString)>,
    /// Whether it runs in its booth, and not in the current folder.
    pub is_at_desk: bool,
    pub fence: Option<Fence>,
}

impl Launch {
    pub fn of(command: Vec<OsString>) -> Self {
        Self { command, variables: Vec::new(), is_at_desk: false, fence: None }
    }
}

/// Runs commands, on any number of threads. It owns a temporary folder, and while it lives, this
/// process must start no other children.
pub struct Runner<'a> {
    folder: TempDir,
    launcher: Launcher,
    /// What every solution may read.
    open_places: Vec<PathBuf>,
    is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Runner<'a> {
    /// Once `is_interrupted` says so, a run is ended and gives [`Error::Interrupted`].
    pub fn new(is_interrupted: &'a (dyn Fn() -> bool + Sync)) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("sandtide-check-").tempdir()?;
        Ok(Self { folder, launcher: Launcher::new(), open_places: Vec::new(), is_interrupted })
    }

    /// Whether this system can keep a solution from other files.
    pub fn can_fence() -> bool {
        Fence::is_supported()
    }

    /// Whether this system has refused to hand over the orphans of a solution, so that they may run on.
    pub fn misses_orphans(&self) -> bool {
        self.launcher.misses_orphans()
    }

    /// It lasts as long as the runner, and no solution may read what others put there.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// From now on, solutions may read everything except these places and the runner's own folder.
    pub fn open_all_but(&mut self, mut hidden: Vec<PathBuf>) {
        hidden.push(self.folder().into());
        self.open_places = booth::all_but(&hidden);
    }

    pub(crate) fn open_places(&self) -> &[PathBuf] {
        &self.open_places
    }

    pub(crate) fn new_booth(&self) -> Result<Booth> {
        Ok(Booth::new_in(self.folder())?)
    }

    /// Fails unless so many bytes can be written, so that a full disk is not held against a solution.
    pub(crate) fn require_room(&self, bytes: usize) -> Result<()> {
        Ok(tempfile::tempfile_in(&self.folder)?.write_all(&vec![1; bytes])?)
    }

    pub(crate) fn run(
        &self,
        launch: &Launch,
        booth: &Booth,
        arguments: &[OsString],
        input: &str,
        limits: Limits,
    ) -> Result<Run> {
        let command = &launch.command;
        let [input_path, output_path, errors_path] =
            ["input", "output", "errors"].map(|name| booth.streams().join(name));
        fs::write(&input_path, input)?;
        let (output, errors) = (File::create(&output_path)?, File::create(&errors_path)?);
        let mut child = Command::new(&command[0]);
        child.args(&command[1..]).args(arguments).envs(launch.variables.iter().cloned());
        child
            .stdin(File::open(&input_path)?)
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        if launch.is_at_desk {
            booth.clear_desk()?;
            child.current_dir(booth.desk());
        }
        if let Some(fence) = &launch.fence {
            fence.surround(&mut child)?;
        }
        let not_started = |error| Error::NotStarted(command[0].to_string_lossy().into(), error);
        let group = self.launcher.start(child, limits.memory).map_err(not_started)?;

        let is_flooding =
            || Ok(output.metadata()?.len() > MOST_OUTPUT || errors.metadata()?.len() > MOST_ERRORS);
        let mut run = self.watch(group, limits, is_flooding)?;
        run.output = String::from_utf8_lossy(&read_end(&output_path, MOST_OUTPUT)?).into();
        let errors = read_end(&errors_path, ERRORS_KEPT)?;
        // On Windows, compilers and runtimes write in the system's code page.
        let decode = if cfg!(windows) { sandtide_text::decode } else { String::from_utf8_lossy };
        run.errors = decode(&errors).into();
        Ok(run)
    }

    fn watch(
        &self,
        mut group: Group,
        limits: Limits,
        is_flooding: impl Fn() -> io::Result<bool>,
    ) -> Result<Run> {
        let (started, mut most) = (Instant::now(), Usage::default());
        let (mut last_worked, most_idle) = (started, limits.time.saturating_add(PATIENCE));
        loop {
            let exit = group.try_wait()?;
            let usage = exit.as_ref().map_or_else(|| group.usage(), |exit| exit.usage);
            if usage.time > most.time {
                last_worked = Instant::now();
            }
            most = Usage { time: most.time.max(usage.time), memory: most.memory.max(usage.memory) };
            let is_stalled = last_worked.elapsed() > most_idle
                || started.elapsed() > most_idle.saturating_mul(MOST_SLOWDOWN);
            let ending = match exit {
                _ if (self.is_interrupted)() => return Err(Error::Interrupted),
                _ if most.memory > limits.memory => Ending::OutOfMemory,
                _ if is_flooding()? => Ending::TooMuchOutput,
                _ if most.time > limits.time => Ending::OutOfTime,
                None if is_stalled => Ending::Stalled,
                Some(exit) if exit.status.success() => Ending::Finished,
                Some(exit) => Ending::Crashed(process::describe(exit.status)),
                None => {
                    // Short naps at first, since most runs are over in a millisecond or two.
                    thread::sleep(
                        (started.elapsed() / 20)
                            .clamp(Duration::from_micros(200), Duration::from_millis(5)),
                    );
                    continue;
                }
            };
            return Ok(Run {
                ending,
                output: String::new(),
                errors: String::new(),
                time: most.time,
                peak_memory: most.memory,
            });
        }
    }
}

/// The end of a long file, since a traceback follows whatever was logged before it.
fn read_end(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most_bytes)))?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
