//! What can be told from a solution's text, without compiling it.

use std::fs;
use std::path::Path;

use regex_lite::{Captures, Regex};

use crate::{Error, Language, Result};

/// Calls that open a file by a name, in any of the languages.
const OPENS_FILE: &str = r#"(?x) \b (
    freopen | fopen | open | Open | ReadFile | readFileSync | createReadStream | read_to_string
    | File | FileReader | FileInputStream | [io]?fstream \s+ \w+
) \s* [({] \s* r? ["'`] (?P<name> [^"'`]+ )"#;

pub(crate) struct Source {
    pub language: Language,
    pub text: String,
    /// The text without its comments, line for line.
    code: String,
}

/// A line of a solution that opens a file, where a judge gives only standard input and output.
#[derive(Clone, Debug)]
pub struct FileUse {
    /// Counted from 1.
    pub line: usize,
    /// The code there.
    pub code: String,
}

pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let language = Language::of(file)?;
        let bytes = fs::read(file).map_err(|error| Error::Unreadable(file.into(), error))?;
        let text = sandtide_text::decode(&bytes).into_owned();
        let comment = if language == Language::Python { "#.*" } else { r"//.*|(?s:/\*.*?\*/)" };
        // Quoted text is matched too, since what looks like a comment there is none.
        let pattern = format!(r#"(?P<quoted>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|{comment}"#);
        let kept = |found: &Captures<'_>| match found.name("quoted") {
            Some(quoted) => quoted.as_str().into(),
            None => found[0].matches('\n').collect::<String>(),
        };
        let code = regex(&pattern).replace_all(&text, kept).into_owned();
        Ok(Self { language, text, code })
    }

    /// Whether a pattern occurs outside the comments.
    pub fn has(&self, pattern: &str) -> bool {
        regex(pattern).is_match(&self.code)
    }

    pub fn reads_standard_input(&self) -> bool {
        self.has(match self.language {
            Language::C | Language::Cpp => {
                r"\bcin\s*(>>|[,)]|\.(get|read|rdbuf))|\bstdin\b|\b(scanf|getchar\w*|gets|read)\s*\("
            }
            Language::Rust => r"\bstdin\b",
            Language::Go => r"\bStdin\b|\bfmt\.Scan",
            Language::Java => r"\bSystem\s*\.\s*in\b|FileDescriptor\.in\b",
            Language::Kotlin => r"\bSystem\.`in`|\b(readLine|readln\w*)\b",
            Language::JavaScript => r"\b(stdin|readFileSync|readline)\b",
            Language::Python => r"\b(stdin|fileinput)\b|\binput\s*\(|\b(open|read)\s*\(\s*0",
        })
    }

    /// The first, leaving out those under an `#if`, which is how they are kept from a judge.
    pub fn file_use(&self) -> Option<FileUse> {
        let (opens_file, mut depth) = (regex(OPENS_FILE), 0_usize);
        for (line, code) in (1..).zip(self.code.lines().map(str::trim)) {
            depth += usize::from(code.starts_with("#if"));
            depth = depth.saturating_sub(code.starts_with("#endif").into());
            let is_file = |call: Captures<'_>| !call["name"].starts_with("/dev/");
            if depth == 0 && opens_file.captures_iter(code).any(is_file) {
                return Some(FileUse { line, code: code.into() });
            }
        }
        None
    }
}
