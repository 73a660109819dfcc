//! Where a labeled array lies, by the same code that places a file.

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sandtide::{MAX_CELLS, Shape};
use sandtide_geo::{GroundSizes, Outline, Pixel, SpeedUnit};

use crate::advice::{refuse, warnings};
use crate::layers::{Location, ShapesArgument, crs};
use crate::run::raise;

/// Each row's height and width in meters, and what to warn of.
#[pyfunction]
pub fn ground_sizes(
    name: String,
    shape: (usize, usize),
    location: Location,
) -> PyResult<(Vec<f64>, Vec<f64>, Vec<String>)> {
    // A chunked grid may be over the limit. Sizes are by row, so fewer columns give the same ones.
    let within = Shape::new(shape.0, shape.1.min(MAX_CELLS / shape.0.max(1))).map_err(raise)?;
    let (frame, mut notes) = (Location::frame(Some(&location), name, within)?, Vec::new());
    // The caller knows more of the array, and gives the advice.
    let sizes = GroundSizes::of(&frame, &mut notes)
        .map_err(|cause| PyValueError::new_err(cause.to_string()))?;
    let (heights, widths) =
        (0..shape.0).map(|row| sizes.in_row(row)).map(|cell| (cell.height, cell.width)).unzip();
    Ok((heights, widths, warnings(&notes)))
}

#[pyfunction]
pub fn is_same_system(first: &str, second: &str, near: [f64; 2]) -> PyResult<bool> {
    Ok(first == second || crs(first)?.agrees_with(&crs(second)?, &[near.into()]))
}

/// The cells that shapes cover, as a row, a column and the feature's position for each, and what to warn of.
#[pyfunction]
pub fn cells_of<'py>(
    py: Python<'py>,
    shapes: ShapesArgument<'py>,
    name: String,
    shape: (usize, usize),
    location: Location,
) -> PyResult<(Bound<'py, PyArray1<usize>>, Vec<String>)> {
    let frame =
        Location::frame(Some(&location), name, Shape::new(shape.0, shape.1).map_err(raise)?)?;
    let (mut notes, mut spans, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let features = shapes.features()?.into_system_of(&frame, &mut notes).map_err(refuse)?;
    features
        .burn(&frame, Outline::IfNeeded, &mut notes, |row, cols, index| {
            spans.push((row, cols, index))
        })
        .map_err(refuse)?;
    let count = 3 * spans.iter().map(|(_, cols, _)| cols.len()).sum::<usize>();
    cells
        .try_reserve_exact(count)
        .map_err(|_| raise(sandtide::Error::OutOfMemory { bytes: count * size_of::<usize>() }))?;
    cells.extend(
        spans
            .into_iter()
            .flat_map(|(row, cols, index)| cols.flat_map(move |col| [row, col, index])),
    );
    Ok((PyArray1::from_vec(py, cells), warnings(&notes)))
}

/// Whether a grid of so many columns goes once round the globe.
#[pyfunction]
pub fn wraps(cols: usize, location: Location) -> PyResult<bool> {
    Ok(Location::frame(Some(&location), String::new(), Shape::new(1, cols).map_err(raise)?)?
        .wraps())
}

/// The heading on the grid, as the engine counts it, of north and of one degree east of north.
#[pyfunction]
pub fn compass(location: Location) -> PyResult<[f64; 2]> {
    let grid = Location::frame(Some(&location), String::new(), Shape::new(1, 1).map_err(raise)?)?
        .placement();
    Ok([0.0, 1.0].map(|degrees| grid.heading_on_grid(degrees)))
}

/// How many degrees true north lies clockwise of the system's own, at the middle of a grid.
#[pyfunction]
pub fn true_north(shape: (usize, usize), location: Location) -> PyResult<f64> {
    // A chunked grid may be over the limit, so only its middle cell is placed.
    let mut frame =
        Location::frame(Some(&location), String::new(), Shape::new(1, 1).map_err(raise)?)?;
    let middle = Pixel { col: (shape.1 as f64 - 1.0) / 2.0, row: (shape.0 as f64 - 1.0) / 2.0 };
    frame.transform = frame.transform.map(|grid| grid.starting_at(middle));
    Ok(frame.true_north())
}

#[pyfunction]
pub fn meters_a_minute(unit: &str) -> PyResult<f64> {
    Ok(unit.parse::<SpeedUnit>().map_err(refuse)?.meters_a_minute)
}
