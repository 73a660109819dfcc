//! Orders: who leaves when and by which way, and how far that is from the best possible.
//!
//! The people are divided into `neighborhoods`. `balancing` gives each a route, and `booking` a time that fits
//! what is left of the roads. `joining` leads each home onto that route, and `search` keeps whatever does better in the queues.
//! `bound` tells what no plan can beat, by a maximum `flow`. `issue` words the result.

pub mod balancing;
pub mod booking;
pub mod bound;
pub mod flow;
pub mod issue;
pub mod joining;
pub mod neighborhoods;
pub mod search;
