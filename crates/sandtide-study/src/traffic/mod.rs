//! Queues along roads.
//!
//! The streets become `links`, the routes `passages` over them, and the people parcels, which `play` sends
//! through the `queues`.

pub mod atlas;
pub mod flows;
pub mod links;
pub mod passages;
pub mod play;
pub mod queues;
pub mod tally;
#[cfg(test)]
mod twin;
