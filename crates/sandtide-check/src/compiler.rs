//! Running a compiler.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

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
    /// The file, as its user names it.
    pub file: &'a Path,
    /// An empty folder of its own.
    pub folder: PathBuf,
}

impl Workshop<'_> {
    /// Runs a compiler on the file, or on a copy at `path`, and gives its output.
    pub fn compile(&self, path: &Path, command: &[OsString]) -> Result<String> {
        let run = self.runner.run(command, &[], "", COMPILER_LIMITS)?;
        let message = match run.ending {
            Ending::Finished => return Ok(run.output),
            Ending::Crashed(how) if run.errors.trim().is_empty() => format!("{}{how}", run.output),
            Ending::Crashed(_) | Ending::TooMuchOutput => {
                run.errors.lines().take(MESSAGE_LINES).collect::<Vec<_>>().join("\n")
            }
            Ending::OutOfTime | Ending::Stalled => "the compiler did not finish in time".into(),
            Ending::OutOfMemory => "the compiler ran out of memory".into(),
        };
        if ["No space left on device", "Disk quota exceeded"]
            .iter()
            .any(|sign| message.contains(sign))
        {
            return Err(Error::FolderFull(env::temp_dir()));
        }
        // In a full folder, the compiler's message may itself be lost.
        self.runner.require_room(COMPILER_ROOM)?;
        Err(Error::Compile(self.file.into(), with_name(&message, path, self.file)))
    }
}

/// A message about a copy, made to name the file. Some tools give the way from the current folder.
pub(crate) fn with_name(message: &str, copy: &Path, file: &Path) -> String {
    let pattern = format!(r"(\.\.[/\\])*(\.\.)?{}", regex_lite::escape(&copy.to_string_lossy()));
    let name = file.to_string_lossy();
    crate::source::regex(&pattern).replace_all(message, regex_lite::NoExpand(&name)).into()
}
