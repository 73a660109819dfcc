//! Runs a solution to a puzzle as a judge would, and finds a small input on which it fails.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! The solution runs with the caller's rights. The limits here stop accidents, and are no sandbox.

mod campaign;
mod candidate;
mod compiler;
mod error;
mod inquiry;
mod java;
mod language;
mod leetcode;
mod machine;
mod process;
mod report;
mod runner;
mod source;
mod suite;

pub use campaign::Campaign;
pub use candidate::{Build, Candidate};
pub use error::{Error, Result};
pub use inquiry::Stage;
pub use language::Language;
pub use machine::time_factor;
pub use report::{Failure, Report, Verdict};
pub use runner::{Ending, Limits, Run, Runner};
pub use source::FileUse;
pub use suite::{Answers, Inputs, Origin, Suite, Test, saved_inputs};
