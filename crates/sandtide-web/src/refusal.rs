//! Why a request has no answer, in the command's own words.

use sandtide_flags::advice::with_advice;
use serde::Serialize;

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    message: String,
    /// The line and the column in a puzzle's input, from 1.
    place: Option<[usize; 2]>,
    /// Whether the command could do what a browser cannot.
    needs_command: bool,
}

impl Refusal {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }
}

impl From<sandtide_puzzles::Error> for Refusal {
    fn from(error: sandtide_puzzles::Error) -> Self {
        use sandtide_puzzles::Error::{Engine, Input};
        Self {
            place: if let Input { line, column, .. } = error { Some([line, column]) } else { None },
            needs_command: matches!(error, Engine(sandtide::Error::OutOfMemory { .. })),
            ..Self::new(error)
        }
    }
}

impl From<sandtide_files::Error> for Refusal {
    fn from(error: sandtide_files::Error) -> Self {
        use sandtide_files::Error::Format;
        let is_left_out = matches!(error.root(), Format(sandtide_formats::Error::LeftOut(_)));
        Self {
            needs_command: is_left_out || error.is_out_of_memory(),
            ..Self::new(with_advice(&error.to_string(), error.remedy()))
        }
    }
}

impl From<clap::Error> for Refusal {
    fn from(error: clap::Error) -> Self {
        // What follows the first paragraph is the command's usage.
        let text = error.to_string();
        Self::new(text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
    }
}

macro_rules! as_they_are {
    ($($error:ty),*) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}

as_they_are!(sandtide::Error, serde_json::Error, std::io::Error, zip::result::ZipError);
