//! Queues along roads.
//!
//! The streets become `links`, the routes `passages` over them, and the people parcels, which `play` sends
//! through the `queues`. Where routes only merge and no queue backs up, a `sweep` gives the same far sooner.
//! The `channel` has the rules that both follow.

pub mod atlas;
pub mod channel;
pub mod flows;
pub mod links;
pub mod passages;
pub mod play;
pub mod queues;
pub mod sweep;
pub mod tally;
#[cfg(test)]
mod twin;
