//! Ground that is walked from cell to cell: open ground, and roads that are rasters or areas.

pub mod shore;
pub mod surface;
