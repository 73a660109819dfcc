//! Running a compiler.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::{Ending, Error, Limits, Result, Runner};

const COMPILER_LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: 4 << 30 };
/// What follows the first errors is mostly their echo.
const MESSAGE_LINES: usize = 40;

/// A list of words, each a `str` or a path.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(std::ffi::OsString::from(&$word)),*] };
}
pub(crate) use words;

/// The command in an environment variable, which may have flags, or else the usual one.
pub(crate) fn tool(variable: &str, usual: &str) -> Vec<OsString> {
    match env::var(variable) {
        Ok(command) if !command.trim().is_empty() => {
            command.split_whitespace().map(Into::into).collect()
        }
        _ => words![usual],
    }
}

/// Runs a compiler, and gives its output.
pub(crate) fn compile(file: &Path, command: &[OsString], runner: &Runner<'_>) -> Result<String> {
    let run = runner.run(command, "", COMPILER_LIMITS)?;
    let message = match run.ending {
        Ending::Finished => return Ok(run.output),
        Ending::Crashed(how) if run.errors.trim().is_empty() => format!("{}{how}", run.output),
        Ending::Crashed(_) | Ending::TooMuchOutput => {
            run.errors.lines().take(MESSAGE_LINES).collect::<Vec<_>>().join("\n")
        }
        Ending::OutOfTime => "the compiler did not finish in time".into(),
        Ending::OutOfMemory => "the compiler ran out of memory".into(),
    };
    Err(Error::Compile(file.into(), message))
}
