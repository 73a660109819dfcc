//! From a source file to a command that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sandtide_text::say;

use crate::compiler::{Workshop, tool, words};
use crate::source::Source;
use crate::{Build, Error, Language, Result, java, leetcode};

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
/// What GCC says of arrays of variable length that Clang takes.
const CLANG_ONLY: [&str; 3] = ["variable-size", "variably-modified", "variably modified"];

pub(crate) struct Job<'a> {
    workshop: Workshop<'a>,
    language: Language,
    /// The whole program, with any driver.
    text: String,
    /// The folder of the author's file.
    home: &'a Path,
    /// The file, or its copy.
    pub path: PathBuf,
    pub is_driven: bool,
    pub is_sanitized: bool,
    heap_mib: u64,
}

impl<'a> Job<'a> {
    /// The file's path is absolute.
    pub fn new(
        workshop: Workshop<'a>,
        file: &'a Path,
        source: &Source,
        build: Build<'_>,
    ) -> Result<Self> {
        let language = source.language;
        let driven = build.function.and_then(|function| leetcode::program(source, function));
        let is_driven = driven.is_some();
        let text = driven.unwrap_or_else(|| source.text.clone());
        let copied = match language {
            // Its driver is a file of its own.
            Language::Python => source.needs_recoding.then_some(&source.text),
            // Go passes over a file with a name such as `a_test.go` or `_a.go`.
            Language::Go | Language::Kotlin => Some(&text),
            _ => (is_driven || source.needs_recoding).then_some(&text),
        };
        let mut path = file.to_path_buf();
        if let Some(copied) = copied {
            let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
            path = workshop.folder().join("main").with_extension(extension);
            fs::write(&path, copied)?;
        }
        Ok(Self {
            workshop,
            language,
            text,
            home: file.parent().unwrap_or(file),
            path,
            is_driven,
            is_sanitized: build.is_sanitized && language.has_sanitizers(),
            // The rest is the runtime's own, so that garbage is collected before the limit is passed.
            heap_mib: ((build.memory >> 20) * 3 / 4).max(8),
        })
    }

    pub fn command(&self) -> Result<Vec<OsString>> {
        let path = &self.path;
        match self.language {
            Language::C => {
                self.native(tool("CC", CC), [self.c_flags()?, words![path, "-lm"]].concat())
            }
            Language::Cpp if self.is_driven && env::var_os("CXX").is_none() => {
                self.cpp_as_leetcode()
            }
            Language::Cpp => self.cpp(&tool("CXX", CXX)),
            Language::Rust => self.native(
                tool("RUSTC", "rustc"),
                words!["-O", "--edition=2021", "--crate-name=solution", path],
            ),
            Language::Go => {
                self.compile(words!["go", "build", "-o", self.program(), path])?;
                Ok(words![self.program()])
            }
            Language::Java => {
                let class = self.is_driven.then_some(leetcode::JAVA_DRIVER);
                java::build(&self.workshop, &self.text, self.home, class, self.heap_mib)
            }
            Language::Kotlin => {
                let archive = self.workshop.folder().join("solution.jar");
                self.compile(words![KOTLINC, "-nowarn", "-include-runtime", "-d", archive, path])?;
                Ok([java::machine(self.heap_mib), words!["-jar", archive]].concat())
            }
            Language::JavaScript => self.javascript(),
            Language::Python => self.python(),
        }
    }

    fn compile(&self, command: Vec<OsString>) -> Result<String> {
        self.workshop.compile(&self.path, command)
    }

    fn program(&self) -> PathBuf {
        self.workshop.folder().join("solution").with_extension(env::consts::EXE_EXTENSION)
    }

    fn native(&self, mut command: Vec<OsString>, flags: Vec<OsString>) -> Result<Vec<OsString>> {
        // The user's flags come last, and so win.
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
            let prelude = self.workshop.folder().join("prelude.h");
            fs::write(&prelude, leetcode::PRELUDE)?;
            flags.extend(words!["-include", prelude]);
        }
        Ok(flags)
    }

    /// Each dialect refuses some contest code that the other takes.
    fn cpp(&self, compiler: &[OsString]) -> Result<Vec<OsString>> {
        let in_dialect = |dialect: &str| {
            let flags = [self.c_flags()?, words![dialect, "-xc++", self.path]].concat();
            self.native(compiler.to_vec(), flags)
        };
        in_dialect("-std=gnu++17").or_else(|old| match (old, in_dialect("-std=gnu++20")) {
            (Error::Compile(file, old), Err(Error::Compile(_, new))) if old.len() <= new.len() => {
                Err(Error::Compile(file, old))
            }
            (_, new) => new,
        })
    }

    /// LeetCode compiles with Clang. One that lacks its headers or its sanitizers must not fail a solution.
    fn cpp_as_leetcode(&self) -> Result<Vec<OsString>> {
        let by_clang = match self.cpp(&["clang++".into()]) {
            Err(error @ (Error::NotStarted(..) | Error::Compile(..))) => error,
            other => return other,
        };
        match (by_clang, self.cpp(&[CXX.into()])) {
            (Error::NotStarted(..), Err(Error::Compile(file, message)))
                if CLANG_ONLY.iter().any(|sign| message.contains(sign)) =>
            {
                let advice = say!(
                    "LeetCode compiles with Clang, which allows this. Install `clang++` to check it."
                );
                Err(Error::Compile(file, format!("{message}\n\n{advice}")))
            }
            (by_clang @ Error::Compile(..), Err(_)) => Err(by_clang),
            (_, other) => other,
        }
    }

    fn javascript(&self) -> Result<Vec<OsString>> {
        self.compile(words!["node", "--check", self.path])?;
        // A launcher such as Snap's cannot start within a fence.
        let node = self.compile(words!["node", "--print", "process.execPath"])?;
        let heap = format!("--max-old-space-size={}", self.heap_mib);
        Ok(words![node.trim(), "--stack-size=60000", heap, self.path])
    }

    fn python(&self) -> Result<Vec<OsString>> {
        let mut python = tool("PYTHON", PYTHON);
        let real =
            self.compile([python.clone(), words!["-c", PYTHON_CHECK, self.path]].concat())?;
        let has_only_flags =
            python[1..].iter().all(|word| word.as_encoded_bytes().starts_with(b"-"));
        if has_only_flags && Path::new(real.trim()).is_file() {
            python[0] = real.trim().into();
        }
        if self.is_driven {
            let driver = self.workshop.folder().join("driver.py");
            fs::write(&driver, &self.text)?;
            python.push(driver.into());
        }
        Ok([python, words![self.path]].concat())
    }
}
