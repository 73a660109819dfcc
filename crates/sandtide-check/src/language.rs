//! From a source file to a command that runs it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::Path;
use std::time::Duration;

use sandtide_puzzles::judge::Judge;

use crate::compiler::{compile, tool, words};
use crate::{Error, Limits, Result, Runner, java};

/// Also prints the interpreter's real path, since a version manager's shim is slow to start.
const PYTHON_CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";

/// What a solution is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Language {
    C,
    Cpp,
    Rust,
    Java,
    JavaScript,
    Python,
    /// A bare command.
    Unknown,
}

impl Language {
    /// The language that a file's name tells.
    pub fn of(file: &Path) -> Result<Self> {
        let extension = file.extension().and_then(OsStr::to_str).unwrap_or_default();
        Ok(match &*extension.to_ascii_lowercase() {
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "java" => Self::Java,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            "py" => Self::Python,
            _ => return Err(Error::UnknownLanguage(file.into())),
        })
    }

    /// Limits under which a plain linear solution passes.
    pub fn limits(self, judge: &Judge) -> Limits {
        let (slowness, memory) = match self {
            Self::C | Self::Cpp | Self::Rust => (1, 256 << 20),
            Self::Java => (3, 1 << 30),
            Self::JavaScript => (4, 1 << 30),
            Self::Python | Self::Unknown => (10, 1 << 30),
        };
        Limits { time: Duration::from_secs((slowness * judge.seconds()).into()), memory }
    }

    /// The inputs to try: fewer where each run is slow to start.
    pub fn cases(self) -> usize {
        match self {
            Self::C | Self::Cpp | Self::Rust => 300,
            Self::Java | Self::JavaScript | Self::Python | Self::Unknown => 120,
        }
    }
}

/// A solution that is ready to run.
#[derive(Debug)]
pub struct Candidate {
    pub(crate) command: Vec<OsString>,
}

impl Candidate {
    /// A program and its arguments.
    pub fn from_command(program: &OsStr, arguments: &[OsString]) -> Self {
        Self { command: [&[program.into()], arguments].concat() }
    }

    /// Compiles a file into the runner's folder, or checks its syntax. A runtime with a heap of its
    /// own is told the `memory` limit.
    pub fn from_file(file: &Path, memory: u64, runner: &Runner<'_>) -> Result<Self> {
        let language = Language::of(file)?;
        let source = fs::read(file).map_err(|error| Error::Unreadable(file.into(), error))?;
        // A name that begins with a dash must not read as a flag.
        let is_dashed = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = if is_dashed { Path::new(".").join(file) } else { file.into() };
        let program = runner.folder().join("solution");
        let compile = |command: Vec<OsString>| compile(file, &command, runner);
        let native = |variable: &str, compiler: &str, flags: Vec<OsString>| {
            // The user's flags come last, and so win.
            let mut command = tool(variable, compiler);
            let own_flags =
                command.iter().position(|word| word.as_encoded_bytes().starts_with(b"-"));
            let at = own_flags.unwrap_or(command.len());
            command.splice(at..at, [flags, words!["-o", program]].concat());
            compile(command).map(|_| words![program])
        };
        // The rest is the runtime's own, so that garbage is collected before the limit is passed.
        let heap_mib = ((memory >> 20) * 3 / 4).max(8);
        let command = match language {
            Language::C => native("CC", "cc", words!["-O2", "-DONLINE_JUDGE", path, "-lm"])?,
            Language::Cpp => {
                let in_dialect = |dialect: &str| {
                    native("CXX", "c++", words!["-O2", dialect, "-DONLINE_JUDGE", "-xc++", path])
                };
                // Each refuses some contest code that the other takes.
                in_dialect("-std=gnu++17").or_else(|old| {
                    match (old, in_dialect("-std=gnu++20")) {
                        (Error::Compile(file, old), Err(Error::Compile(_, new)))
                            if old.len() <= new.len() =>
                        {
                            Err(Error::Compile(file, old))
                        }
                        (_, new) => new,
                    }
                })?
            }
            Language::Rust => native(
                "RUSTC",
                "rustc",
                words!["-O", "--edition=2021", "--crate-name=solution", path],
            )?,
            Language::Java => java::build(file, &source, heap_mib, runner)?,
            Language::JavaScript => {
                compile(words!["node", "--check", path])?;
                words![
                    "node",
                    "--stack-size=60000",
                    format!("--max-old-space-size={heap_mib}"),
                    path
                ]
            }
            Language::Python => {
                let mut python = tool("PYTHON", "python3");
                let real = compile([python.clone(), words!["-c", PYTHON_CHECK, path]].concat())?;
                if python.len() == 1 && Path::new(real.trim()).is_file() {
                    python = words![real.trim()];
                }
                [python, words![path]].concat()
            }
            Language::Unknown => unreachable!("a file's name never tells this"),
        };
        Ok(Self { command })
    }
}
