//! Who needs which refuge, and who finds room.

pub mod assignment;
pub mod demand;
pub mod sharing;
