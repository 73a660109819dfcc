//! The languages, and what a solution in each is allowed.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use crate::{Error, Limits, Result};

/// What a solution is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Language {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Kotlin,
    JavaScript,
    Python,
}

impl Language {
    /// The language that a file's name tells.
    pub fn of(file: &Path) -> Result<Self> {
        let extension = file.extension().and_then(OsStr::to_str).unwrap_or_default();
        Ok(match &*extension.to_ascii_lowercase() {
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "kt" => Self::Kotlin,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            "py" => Self::Python,
            _ => return Err(Error::UnknownLanguage(file.into())),
        })
    }

    /// Whether it can be built with checks of addresses and undefined behavior.
    pub fn has_sanitizers(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether its compiler reads other files that the code names.
    pub(crate) fn can_include(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Rust | Self::Java)
    }

    /// Limits under which a plain linear solution passes on a fast machine, where one in C gets `seconds`.
    pub fn limits(self, seconds: u32, is_sanitized: bool) -> Limits {
        let (slowness, memory) = match self {
            Self::C | Self::Cpp if is_sanitized => (10, 2 << 30),
            Self::C | Self::Cpp | Self::Rust => (1, 256 << 20),
            Self::Go | Self::Java | Self::Kotlin => (3, 1 << 30),
            Self::JavaScript => (4, 1 << 30),
            Self::Python => (10, 1 << 30),
        };
        Limits { time: Duration::from_secs((slowness * seconds).into()), memory }
    }

    /// The inputs to try: fewer where each run is slow to start.
    pub fn cases(self) -> usize {
        match self {
            Self::C | Self::Cpp | Self::Rust | Self::Go => 300,
            Self::Java | Self::Kotlin | Self::JavaScript | Self::Python => 120,
        }
    }
}
