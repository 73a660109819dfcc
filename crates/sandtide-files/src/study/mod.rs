//! A study's inputs and results on disk.

mod folder;
mod ownership;
#[cfg(feature = "geopackage")]
mod package;
mod questions;
mod reading;
mod results;
mod saved;
mod scenarios;

pub use folder::{save, save_travel};
pub use ownership::{Contents, check_folder};
pub use questions::Run;
pub use results::{Sink, write_study};
pub(crate) use saved::MOST_COMPARED;
pub use saved::compare;
pub use scenarios::Scenarios;
