//! Deadlines, routes and reach, over a ground and an exposure.

pub mod answers;
pub mod cells;
pub mod roads;
pub mod settle;
