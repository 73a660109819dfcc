//! Units and coordinates of labeled arrays, by the same code that reads them in a file.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use sandtide_geo::{AxisRole, Spacing, SpeedUnit, Vertical};

use crate::advice::refuse;
use crate::arguments::grid;

#[pyfunction]
pub fn meters_in(unit: &str) -> Option<f64> {
    sandtide_geo::meters_in(unit)
}

#[pyfunction]
pub fn height_unit(
    name: &str,
    unit: &str,
    of_system: Option<f64>,
    scale: f64,
) -> PyResult<Option<f64>> {
    sandtide_geo::height_unit(name, Some(unit), of_system, Some(scale)).map_err(refuse)
}

#[pyfunction]
pub fn grows_downward(positive: &str, standard_name: &str) -> bool {
    Vertical::of(positive, standard_name) == Vertical::Down
}

/// Whether a layer holds rates, by its `declared` unit. It is an error if `given` is another.
#[pyfunction]
pub fn declares_rate(name: &str, declared: &str, given: Option<&str>) -> PyResult<bool> {
    let given = given.map(str::parse).transpose().map_err(refuse)?;
    SpeedUnit::of_layer(name, declared, given).map_err(refuse)?;
    Ok(declared.parse::<SpeedUnit>().is_ok())
}

#[pyfunction]
pub fn degrees_in_heading(name: &str, declared: &str, largest: f64) -> PyResult<f64> {
    sandtide_geo::degrees_in_heading(name, declared, largest).map_err(refuse)
}

#[pyfunction]
pub fn turn_of_heading(title: &str) -> f64 {
    sandtide_geo::turn_of_heading(title)
}

#[pyfunction]
pub fn coordinate_factor(own: f64, of_system: f64) -> f64 {
    sandtide_geo::coordinate_factor(own, of_system)
}

/// Whether a coordinate is `x` or `y`, and whether it is an angle.
#[pyfunction]
pub fn axis_role(
    units: &str,
    standard_name: &str,
    name: &str,
    axis: &str,
) -> (Option<&'static str>, bool) {
    match AxisRole::of(units, standard_name, name, axis) {
        Some(AxisRole::Longitude) => (Some("x"), true),
        Some(AxisRole::Latitude) => (Some("y"), true),
        Some(AxisRole::X) => (Some("x"), false),
        Some(AxisRole::Y) => (Some("y"), false),
        Some(AxisRole::Time) | None => (None, false),
    }
}

/// The first center, the change by column and by row, and whether the centers are that regular.
#[pyfunction]
pub fn spacing(centers: PyReadonlyArray2<'_, f64>) -> PyResult<(f64, f64, f64, bool)> {
    let Spacing { first, across, down, is_even } = Spacing::of(grid(&centers)?);
    Ok((first, across, down, is_even))
}
