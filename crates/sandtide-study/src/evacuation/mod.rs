//! The answer for everyone at once.

pub mod answer;
pub mod cells;
pub mod crowds;
pub mod itinerary;
pub mod leave_by;
pub mod loads;
pub mod losses;
pub mod one_way;
pub mod outcome;
pub mod paths;
pub mod routing;
pub mod status;
pub mod totals;
