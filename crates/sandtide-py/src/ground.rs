//! Where a labeled array lies, by the same code that reads it from a file.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sandtide::{MAX_CELLS, Shape};
use sandtide_geo::{Crs, Frame, GroundSizes, Inputs, Point, Transform};

use crate::run::raise;

/// Each row's height and width in meters, and what to warn of. `placement` is a [`Transform`]'s fields.
#[pyfunction]
pub fn ground_sizes(
    name: String,
    shape: (usize, usize),
    placement: [Point; 3],
    system: Option<&str>,
) -> PyResult<(Vec<f64>, Vec<f64>, Vec<String>)> {
    let ([origin, across, down], mut inputs) = (placement, Inputs::default());
    let frame = Frame {
        name,
        // A chunked grid may be over the limit. Sizes are by row, so fewer columns give the same ones.
        shape: Shape::new(shape.0, shape.1.min(MAX_CELLS / shape.0.max(1))).map_err(raise)?,
        transform: Some(Transform { origin, across, down }),
        crs: system.map(crs).transpose()?,
    };
    let sizes = GroundSizes::of(&frame, &mut inputs).map_err(refuse)?;
    let (widths, heights) = (0..shape.0).map(|row| <(f64, f64)>::from(sizes.in_row(row))).unzip();
    Ok((heights, widths, inputs.warnings().into_iter().map(Into::into).collect()))
}

#[pyfunction]
pub fn is_same_system(first: &str, second: &str, near: Point) -> PyResult<bool> {
    Ok(first == second || crs(first)?.agrees_with(&crs(second)?, &[near]))
}

/// From well-known text, or a code.
fn crs(text: &str) -> PyResult<Crs> {
    if text.contains('[') { Crs::from_wkt(text.trim()) } else { text.parse() }.map_err(refuse)
}

fn refuse(error: sandtide_geo::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}
