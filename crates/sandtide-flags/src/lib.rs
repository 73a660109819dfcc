//! The command's flags for maps and studies, and advice in their terms. The web page parses them too,
//! so the command line that it shows is the one that it ran.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
#![expect(missing_docs, reason = "a doc comment on a flag or a group of them becomes its help")]

pub mod advice;
mod options;
mod series;
mod shell;
mod study;

pub use options::{Connectivity, MapOptions, PLACES_HELP, Threads};
pub use series::SeriesFlags;
pub use shell::Shell;
pub use study::{EscapeFlags, EvacuateFlags, TravelFlags};
