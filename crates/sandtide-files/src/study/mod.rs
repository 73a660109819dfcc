//! A study's inputs and results on disk.

mod folder;
mod ownership;
#[cfg(feature = "geopackage")]
mod package;
mod questions;
mod request;
mod results;
mod saved;

pub use folder::{save, save_travel};
pub use ownership::{Contents, check_folder};
pub use questions::{ClosureSource, Questions, Run};
pub use request::{ClassSource, Request, RoadSpeedSource, SpeedTable};
pub use results::{Sink, write_study};
pub(crate) use saved::MOST_COMPARED;
pub use saved::compare;
