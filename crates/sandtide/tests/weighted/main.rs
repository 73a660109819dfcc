//! The weighted engine.

mod angles;
mod memory;
mod properties;
mod rules;
mod scene;
