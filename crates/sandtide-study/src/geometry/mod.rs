//! Shapes and sets of cells.

pub mod patch;
pub mod plane;
pub mod runs;
pub mod shapes;
