//! Runs a solution to a puzzle as a judge would, and finds a small input on which it fails.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! The solution runs with the caller's rights. The limits here stop accidents, and are no sandbox.

mod campaign;
mod compiler;
mod error;
mod java;
mod language;
mod plan;
mod process;
mod report;
mod runner;

pub use campaign::{Campaign, Stage};
pub use error::{Error, Result};
pub use language::{Candidate, Language};
pub use report::{Failure, Report, Verdict};
pub use runner::{Ending, Limits, Run, Runner};
