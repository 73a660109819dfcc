//! When does each cell of a grid fall to an advancing front, and can you get out ahead of it?
//!
//! Everything here computes a **time field**: for each cell, a time or never. Any time field can be
//! the hazard of an escape. Cells are (row, column), row 0 first.
//!
//! | Question | Real costs | Every step takes one tick |
//! | --- | --- | --- |
//! | When does each cell crumble? | | [`unit::erode`] |
//! | When does a front reach each cell? | [`spread`] | [`unit::spread`] |
//! | When does rising water reach each cell? | [`flood`] | |
//! | How soon can I be safe, and by which route? | [`escape`] | [`unit::escape`] |
//! | How late can I leave? | [`deadline`] | [`unit::deadline`] |
//!
//! Each call returns a question. Set its options, then ask for as much of the answer as you need,
//! on an [`Engine`]. Results never depend on the thread count or the processor.
//!
//! Setting options takes constant time. Each call that does more states its complexity, in which n
//! is the number of cells and memory is what it needs beyond its inputs. Memory that grows with the
//! input is asked for in a way that can fail, with [`Error::OutOfMemory`]; only `clone` aborts instead.

mod bits;
mod engine;
mod error;
mod grid;
mod memory;
pub mod unit;
mod vectors;
mod weighted;

pub use engine::Engine;
pub use error::{Error, Result};
pub use grid::{Cell, Connectivity, Grid, GridRef, MAX_CELLS, Shape};
pub use weighted::*;
