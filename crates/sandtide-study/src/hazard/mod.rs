//! When a hazard takes each place.

pub mod arrival;
pub mod buffer;
pub mod gates;
pub mod times;
pub mod zone;
