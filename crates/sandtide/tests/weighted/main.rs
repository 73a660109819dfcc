//! The weighted engine.

mod properties;
mod rules;
mod scene;
