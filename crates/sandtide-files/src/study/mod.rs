//! A study's inputs and results on disk.

mod folder;
mod request;

pub use folder::{check_folder, save};
pub use request::{ClassSource, Request};
