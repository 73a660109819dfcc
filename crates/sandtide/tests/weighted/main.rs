//! The weighted engine.

mod memory;
mod properties;
mod rules;
mod scene;
