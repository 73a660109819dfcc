//! Files and coordinates for the [`sandtide`] engine. Data flows one way: read, align, compute, write.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | Task | Start at |
//! | --- | --- |
//! | Read a raster or vector file | [`Inputs`] |
//! | Find the cells that a user's places name | [`Place`] |
//! | Measure cells in meters on the ground | [`GroundSizes`] |
//! | Bring a raster onto another's grid | [`Raster::align`] |
//! | Turn depth rasters into arrival times | [`arrival`] |
//! | Plan an evacuation | [`study::Study`] |
//! | Write results without risk to earlier ones | [`Outputs`] |

mod align;
mod arrival;
mod burn;
mod crs;
mod distance;
mod error;
mod frame;
mod inputs;
mod memory;
mod outputs;
mod place;
mod raster;
mod route;
pub mod study;
mod table;
mod time;
mod vector;

pub use align::Resampling;
pub use arrival::{Arrival, arrival};
pub use crs::Crs;
pub use distance::GroundSizes;
pub use error::{Error, Result};
pub use frame::{Frame, Point, Transform};
pub use inputs::{Inputs, Note};
pub use memory::require_memory;
pub use outputs::Outputs;
pub use place::Place;
pub use raster::{Raster, Sample, Statistics};
pub use route::RouteFile;
pub use time::{TimeUnit, parse_duration, read_level_curve};
