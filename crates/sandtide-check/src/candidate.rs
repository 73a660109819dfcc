//! From a source file to a command that runs it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use crate::compiler::{Workshop, tool, with_name, words};
use crate::source::Source;
use crate::{Ending, Error, FileUse, Language, Limits, Result, Run, Runner, java, leetcode};

// What the usual installers call them.
const CC: &str = if cfg!(windows) { "gcc" } else { "cc" };
const CXX: &str = if cfg!(windows) { "g++" } else { "c++" };
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const KOTLINC: &str = if cfg!(windows) { "kotlinc.bat" } else { "kotlinc" };
/// Judges allow deep recursion, and on Windows a program's stack is set when it is linked.
const WINDOWS_STACK: &str = "-Wl,--stack,268435456";
/// Also prints the interpreter's real path, since a version manager's shim is slow to start.
const PYTHON_CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'); print(sys.executable)";
const SANITIZER_FLAGS: [&str; 5] = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
/// Contest code frees nothing, and need not.
const SANITIZER_OPTIONS: (&str, &str) = ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0");

/// How to build a source file.
#[derive(Clone, Copy, Debug)]
pub struct Build<'a> {
    /// A runtime with a heap of its own is told this limit, in bytes.
    pub memory: u64,
    /// Whether C and C++ get checks of addresses and undefined behavior.
    pub is_sanitized: bool,
    /// The function that it may define in place of a whole program.
    pub function: Option<&'a str>,
}

/// A program that is ready to run.
#[derive(Debug, Default)]
pub struct Candidate {
    command: Vec<OsString>,
    is_sanitized: bool,
    /// Whether a driver calls its function.
    is_driven: bool,
    /// The copy that was built, and the file that it stands for.
    copy: Option<(PathBuf, PathBuf)>,
    pub(crate) file_use: Option<FileUse>,
}

impl Candidate {
    /// A program and its arguments.
    pub fn from_command(program: &OsStr, arguments: &[OsString]) -> Self {
        Self { command: [&[program.into()], arguments].concat(), ..Self::default() }
    }

    /// Compiles a file into the runner's folder, or checks its syntax.
    pub fn from_file(file: &Path, build: Build<'_>, runner: &Runner<'_>) -> Result<Self> {
        let source = Source::read(file)?;
        let driven = build.function.and_then(|function| leetcode::program(&source, function));
        let workshop = Workshop { runner, file, folder: runner.new_folder()? };
        // Go passes over a file with a name such as `a_test.go` or `_a.go`.
        let needs_copy =
            driven.is_some() || matches!(source.language, Language::Go | Language::Kotlin);
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let copy = needs_copy.then(|| workshop.folder.join("main").with_extension(extension));
        let text = driven.as_deref().unwrap_or(&source.text);
        copy.iter().try_for_each(|copy| fs::write(copy, text))?;

        let is_sanitized = build.is_sanitized && source.language.has_sanitizers();
        let job = Job {
            path: copy.clone().unwrap_or_else(|| as_argument(file)),
            workshop,
            is_driven: driven.is_some(),
            is_sanitized,
        };
        Ok(Self {
            command: job.command(source.language, text, build.memory)?,
            is_sanitized,
            is_driven: job.is_driven,
            copy: copy
                .filter(|_| source.language != Language::Python)
                .map(|copy| (copy, file.into())),
            file_use: source.file_use(),
        })
    }

    pub(crate) fn run(
        &self,
        runner: &Runner<'_>,
        arguments: &[OsString],
        input: &str,
        limits: Limits,
    ) -> Result<Run> {
        let variables = if self.is_sanitized { &[SANITIZER_OPTIONS][..] } else { &[] };
        let mut run = runner.run(&[&self.command, arguments].concat(), variables, input, limits)?;
        if self.is_driven && run.ending == Ending::Finished {
            run.output = leetcode::answer(&run.output);
        }
        if let (Some((copy, file)), Ending::Crashed(_)) = (&self.copy, &run.ending) {
            run.errors = with_name(&run.errors, copy, file);
        }
        if let Ending::Crashed(how) = &mut run.ending
            && let Some(report) =
                run.errors.lines().find(|line| is_report(line)).filter(|_| self.is_sanitized)
        {
            *how = report.trim_start_matches("SUMMARY: ").into();
        }
        Ok(run)
    }
}

/// Whether this is the line in which a sanitizer names the fault and its place.
fn is_report(line: &str) -> bool {
    line.starts_with("SUMMARY: ") || line.contains(": runtime error: ")
}

/// A name that begins with a dash must not read as a flag.
fn as_argument(file: &Path) -> PathBuf {
    let is_dashed = file.as_os_str().as_encoded_bytes().starts_with(b"-");
    if is_dashed { Path::new(".").join(file) } else { file.into() }
}

struct Job<'a> {
    workshop: Workshop<'a>,
    /// The file, or its copy.
    path: PathBuf,
    is_driven: bool,
    is_sanitized: bool,
}

impl Job<'_> {
    fn command(&self, language: Language, text: &str, memory: u64) -> Result<Vec<OsString>> {
        let path = &self.path;
        // The rest is the runtime's own, so that garbage is collected before the limit is passed.
        let heap_mib = ((memory >> 20) * 3 / 4).max(8);
        match language {
            Language::C => self.native("CC", CC, [self.c_flags()?, words![path, "-lm"]].concat()),
            Language::Cpp => self.cpp(),
            Language::Rust => self.native(
                "RUSTC",
                "rustc",
                words!["-O", "--edition=2021", "--crate-name=solution", path],
            ),
            Language::Go => {
                self.compile(words!["go", "build", "-o", self.program(), path])?;
                Ok(words![self.program()])
            }
            Language::Java => java::build(
                &self.workshop,
                text,
                self.is_driven.then_some(leetcode::JAVA_DRIVER),
                heap_mib,
            ),
            Language::Kotlin => {
                let archive = self.workshop.folder.join("solution.jar");
                self.compile(words![KOTLINC, "-nowarn", "-include-runtime", "-d", archive, path])?;
                Ok([java::machine(heap_mib), words!["-jar", archive]].concat())
            }
            Language::JavaScript => {
                self.compile(words!["node", "--check", path])?;
                Ok(words![
                    "node",
                    "--stack-size=60000",
                    format!("--max-old-space-size={heap_mib}"),
                    path
                ])
            }
            Language::Python => self.python(),
        }
    }

    fn compile(&self, command: Vec<OsString>) -> Result<String> {
        self.workshop.compile(&self.path, &command)
    }

    fn program(&self) -> PathBuf {
        self.workshop.folder.join("solution").with_extension(std::env::consts::EXE_EXTENSION)
    }

    fn native(
        &self,
        variable: &str,
        compiler: &str,
        flags: Vec<OsString>,
    ) -> Result<Vec<OsString>> {
        // The user's flags come last, and so win.
        let mut command = tool(variable, compiler);
        let own_flags = command.iter().position(|word| word.as_encoded_bytes().starts_with(b"-"));
        let at = own_flags.unwrap_or(command.len());
        command.splice(at..at, [flags, words!["-o", self.program()]].concat());
        self.compile(command).map(|_| words![self.program()])
    }

    fn c_flags(&self) -> Result<Vec<OsString>> {
        let mut flags = words!["-O2", "-DONLINE_JUDGE"];
        flags.extend(cfg!(windows).then(|| WINDOWS_STACK.into()));
        if self.is_sanitized {
            flags.extend(SANITIZER_FLAGS.map(OsString::from));
        }
        if self.is_driven {
            let prelude = self.workshop.folder.join("prelude.h");
            fs::write(&prelude, leetcode::PRELUDE)?;
            flags.extend(words!["-include", prelude]);
        }
        Ok(flags)
    }

    /// Each dialect refuses some contest code that the other takes.
    fn cpp(&self) -> Result<Vec<OsString>> {
        let in_dialect = |dialect: &str| {
            self.native("CXX", CXX, [self.c_flags()?, words![dialect, "-xc++", self.path]].concat())
        };
        in_dialect("-std=gnu++17").or_else(|old| match (old, in_dialect("-std=gnu++20")) {
            (Error::Compile(file, old), Err(Error::Compile(_, new))) if old.len() <= new.len() => {
                Err(Error::Compile(file, old))
            }
            (_, new) => new,
        })
    }

    fn python(&self) -> Result<Vec<OsString>> {
        let (mut python, solution) = (tool("PYTHON", PYTHON), as_argument(self.workshop.file));
        let real = self.compile([python.clone(), words!["-c", PYTHON_CHECK, solution]].concat())?;
        if python.len() == 1 && Path::new(real.trim()).is_file() {
            python = words![real.trim()];
        }
        python.extend(self.is_driven.then(|| self.path.clone().into()));
        Ok([python, words![solution]].concat())
    }
}
