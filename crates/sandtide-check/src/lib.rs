//! Runs a solution to a puzzle as a judge would, and finds a small input on which it fails.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! A source file runs in a folder of its own, and on Linux within a fence. That stops accidents and
//! copying, and is no sandbox for hostile code.

mod booth;
mod build;
mod campaign;
mod candidate;
mod class;
mod compiler;
mod error;
mod growth;
mod habits;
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
pub use candidate::{Build, Candidate, Trust};
pub use class::{Code, Roster, Submission, is_class};
pub use error::{Error, Result};
pub use growth::Growth;
pub use inquiry::Stage;
pub use language::Language;
pub use machine::time_factor;
pub use report::{Failure, Report, Verdict};
pub use runner::{Ending, Limits, Run, Runner};
pub use source::FileUse;
pub use suite::{Answers, Inputs, JUDGE_FOLDERS, Origin, Suite, Test, saved_inputs};
