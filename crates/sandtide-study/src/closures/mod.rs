//! What each bridge or road is worth: who is trapped without it.

pub mod each;
pub mod roads;
mod room;
