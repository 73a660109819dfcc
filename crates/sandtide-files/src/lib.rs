//! Opening inputs and staging results on disk, for the command and the Python package alike.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | Task | Start at |
//! | --- | --- |
//! | Read a file | [`Inputs`] |
//! | Answer a study's description | [`study::Run`] |
//! | Read saved studies back | [`study::compare`] |
//! | Write results without risk to anything else | [`Outputs`], [`study::save`] |
//! | Tell the user what went wrong, and what would help | [`digest`], [`Remedy`] |

mod error;
mod hash;
mod inputs;
mod memory;
mod note;
mod outputs;
mod patterns;
mod remedy;
mod source;
pub mod study;

pub use error::{Error, Result};
pub use inputs::{Held, Inputs};
pub use memory::budget;
pub use note::{Message, Note, digest, printable};
pub use outputs::Outputs;
pub use patterns::expand_patterns;
pub use remedy::Remedy;
