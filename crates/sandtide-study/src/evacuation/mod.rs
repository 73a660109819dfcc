//! The answer for everyone at once.

pub mod answer;
pub mod cells;
pub mod loads;
pub mod outcome;
pub mod paths;
pub mod status;
pub mod totals;
