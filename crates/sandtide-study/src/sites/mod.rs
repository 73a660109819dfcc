//! Where new refuges would save the most people.
//!
//! Each of the trapped can `reach` some of the `candidates` ahead of the hazard, and a refuge saves those who
//! reach it. The `choice` is of the few that save the most.

pub mod best;
pub mod candidates;
pub mod choice;
pub mod reach;
mod relief;
