//! Slow, obvious twins of the engine's operations. Tests compare the engine with these, so they
//! share no code with it.

pub mod angles;
pub mod search;
pub mod thaw;
pub mod waves;
