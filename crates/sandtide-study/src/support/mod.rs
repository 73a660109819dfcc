//! Numbers for things, and containers of them.

pub mod ids;
pub mod lists;
pub mod pool;
pub mod queue;
pub mod rank;
pub mod sets;
