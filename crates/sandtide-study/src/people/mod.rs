//! Who is where. They are placed on the ground once, whatever the hazard.

pub mod counts;
pub mod departures;
pub mod groups;
pub mod zones;
