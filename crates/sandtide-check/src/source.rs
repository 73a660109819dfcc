//! What can be told from a solution's text, without compiling it.

use std::fs;
use std::path::Path;

use regex_lite::{Captures, Regex};
use sandtide_text::{say, word};

use crate::{Error, Language, Result, leetcode};

/// Calls that open a file by a name, in any of the languages.
const OPENS_FILE: &str = r#"(?x) \b (
    freopen | fopen | open | Open | ReadFile | readFileSync | createReadStream | read_to_string
    | File | FileReader | FileInputStream | [io]?fstream \s+ \w+
) \s* [({] \s* r? ["'`] (?P<name> [^"'`]+ )"#;

/// A string or a character, in any of the languages.
const QUOTED: &str = r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;

pub(crate) struct Source {
    pub language: Language,
    pub text: String,
    /// Whether its compiler would misread the file's encoding, and so gets a copy in UTF-8.
    pub needs_recoding: bool,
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
        let pattern = format!("(?P<quoted>{QUOTED})|{comment}");
        let kept = |found: &Captures<'_>| match found.name("quoted") {
            Some(quoted) => quoted.as_str().into(),
            None => found[0].matches('\n').collect::<String>(),
        };
        let code = regex(&pattern).replace_all(&text, kept).into_owned();
        let declares_encoding =
            language == Language::Python && regex(r"coding[:=]").is_match(&text);
        // C and C++ take any bytes in a comment, as long as the code itself is ASCII.
        let is_tolerated = language.has_sanitizers() && !bytes.contains(&0);
        let needs_recoding = str::from_utf8(&bytes).is_err() && !is_tolerated && !declares_encoding;
        Ok(Self { language, text, needs_recoding, code })
    }

    /// Whether it could be a whole solution, and not only a part of one.
    pub fn is_program(&self, function: Option<&str>) -> bool {
        self.reads_standard_input()
            || function.is_some_and(|function| leetcode::program(self, function).is_some())
    }

    /// Adds to a compiler's message what a web page or a word processor has left in the code.
    pub fn with_causes(&self, error: Error) -> Error {
        match (error, self.stray_character()) {
            (Error::Compile(file, message), Some(cause)) => {
                Error::Compile(file, format!("{message}\n\n{cause}"))
            }
            (error, _) => error,
        }
    }

    fn stray_character(&self) -> Option<String> {
        let bare = regex(QUOTED).replace_all(&self.code, "");
        let mut strays = Vec::new();
        for (line, code) in (1..).zip(bare.lines()) {
            strays.extend(code.chars().filter_map(|stray| Some((line, stray, name_of(stray)?))));
        }
        let &(line, stray, name) = strays.first()?;
        let count = strays.iter().filter(|other| other.1 == stray).count();
        Some(say!(
            "Line {line} has {name} ({code}), as code that is pasted from a page often does. A judge refuses it too, so type it again. The file has {count} in all.",
            line,
            name,
            code = format!("U+{:04X}", stray as u32),
            count
        ))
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

    /// Whether it takes the first item out of an array, which moves the rest.
    pub fn shifts_a_list(&self) -> bool {
        self.has(match self.language {
            Language::C | Language::Cpp => r"\.erase\(\s*\w+\.begin\(\)\s*\)",
            Language::Rust | Language::Java => r"\.remove\(0\)",
            Language::Kotlin => r"\.removeAt\(0\)",
            Language::JavaScript => r"\.shift\(\)",
            Language::Python => r"\.pop\(0\)|\bdel\s+\w+\[0\]",
            Language::Go => return false,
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

/// The characters that look like plain ones, or like none.
fn name_of(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{A0}' | '\u{2007}' | '\u{202F}' => word("a no-break space"),
        '\u{FEFF}' => word("a byte-order mark"),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{3164}' => {
            word("an invisible character")
        }
        '\u{2018}'..='\u{201F}' => word("a curly quote"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => word("a dash in place of a minus"),
        '\u{FF01}'..='\u{FF5E}' => word("a full-width character"),
        _ if character.is_whitespace() && !character.is_ascii() => word("an unusual space"),
        _ => return None,
    })
}
