//! Time fields and routes, for the eye.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | To draw | Start at |
//! | --- | --- |
//! | Any time field, with routes, as PNG or GIF | [`Map`] |
//! | A puzzle step by step, as text, PNG, GIF or HTML | [`replay`] |
//! | An evacuation study as one HTML file | [`report()`] |

mod animation;
mod blocks;
mod canvas;
mod color;
mod map;
mod page;
pub mod replay;
mod report;
mod sheet;
pub mod words;

pub use animation::MOST_FRAMES;
pub use map::{Map, WALL};
pub use report::report;
