//! When a hazard takes each place.

pub mod arrival;
pub mod buffer;
pub mod gates;
pub mod silence;
pub mod times;
pub mod unit;
pub mod zone;
