//! Running a compiler.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtide_text::say;

use crate::booth::Booth;
use crate::runner::Launch;
use crate::{Ending, Error, Limits, Result, Runner};

const COMPILER_LIMITS: Limits = Limits { time: Duration::from_secs(300), memory: 4 << 30 };
/// What follows the first errors is mostly their echo.
const MESSAGE_LINES: usize = 40;
/// More than a compiler writes for one solution. One that fails deletes what it wrote.
const COMPILER_ROOM: usize = 24 << 20;

/// A list of words, each a `str` or a path.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(std::ffi::OsString::from(&$word)),*] };
}
pub(crate) use words;

/// The command in an environment variable, which may have flags, or else the usual one.
pub(crate) fn tool(variable: &str, usual: &str) -> Vec<OsString> {
    match env::var(variable) {
        Ok(program) if Path::new(&program).is_file() => words![program],
        Ok(command) if !command.trim().is_empty() => {
            command.split_whitespace().map(Into::into).collect()
        }
        _ => words![usual],
    }
}

/// Where one source file is built.
pub(crate) struct Workshop<'a> {
    pub runner: &'a Runner<'a>,
    pub booth: &'a Booth,
    /// The file, as its user names it.
    pub name: &'a Path,
    /// If the compiler must not read the other solutions: the place of this one.
    pub fenced_to: Option<&'a Path>,
}

impl Workshop<'_> {
    /// An empty folder of its own.
    pub fn folder(&self) -> PathBuf {
        self.booth.build()
    }

    /// Runs a compiler on the file or its copy, at `path`, and gives its output.
    pub fn compile(&self, path: &Path, command: Vec<OsString>) -> Result<String> {
        let mut launch = Launch::of(command);
        if let Some(own) = self.fenced_to {
            // It runs none of the solution's code, and may keep a cache anywhere.
            let anywhere = Path::new("/");
            launch.fence = Some(self.booth.fence(self.runner.open_places(), own, anywhere)?);
            launch.variables.push(("TMPDIR", self.folder().into()));
        }
        let run = self.runner.run(&launch, self.booth, &[], "", COMPILER_LIMITS)?;
        let message = match run.ending {
            Ending::Finished => return Ok(run.output),
            Ending::Crashed(how) if run.errors.trim().is_empty() => format!("{}{how}", run.output),
            Ending::Crashed(_) | Ending::TooMuchOutput => {
                run.errors.lines().take(MESSAGE_LINES).collect::<Vec<_>>().join("\n")
            }
            Ending::OutOfTime | Ending::Stalled => say!("the compiler did not finish in time"),
            Ending::OutOfMemory => say!("the compiler ran out of memory"),
        };
        if ["No space left on device", "Disk quota exceeded"]
            .iter()
            .any(|sign| message.contains(sign))
        {
            return Err(Error::FolderFull(env::temp_dir()));
        }
        // In a full folder, the compiler's message may itself be lost.
        self.runner.require_room(COMPILER_ROOM)?;
        Err(Error::Compile(self.name.into(), with_name(&message, path, self.name)))
    }
}

/// A message about a path, made to use the file's own name. Some tools give the way from the current folder.
pub(crate) fn with_name(message: &str, copy: &Path, file: &Path) -> String {
    let pattern = format!(r"(\.\.[/\\])*(\.\.)?{}", regex_lite::escape(&copy.to_string_lossy()));
    let name = file.to_string_lossy();
    crate::source::regex(&pattern).replace_all(message, regex_lite::NoExpand(&name)).into()
}
