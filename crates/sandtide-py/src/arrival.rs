//! First-arrival times, from depths that Python hands over a step at a time.

use pyo3::prelude::*;
use sandtide_geo::TimeStep;
use sandtide_study::{Delay, FirstArrival, HazardTime, Minutes};

use crate::advice::refuse;
use crate::arguments::array;
use crate::layers::GridArgument;

/// `steps` yields minutes with their depths, in order. Gives the arrivals, the longest interval, and any limit.
#[pyfunction]
pub fn arrival<'py>(
    steps: &Bound<'py, PyAny>,
    threshold: f64,
    time_zero: Option<f64>,
) -> PyResult<(Bound<'py, PyAny>, f64, Option<f64>)> {
    let mut first = FirstArrival::new(threshold, time_zero.map(Minutes), sandtide_files::budget())
        .map_err(refuse)?;
    for step in steps.try_iter()? {
        let (minute, depths): (f64, GridArgument<'_>) = step?.extract()?;
        first.add(minute, depths.raster()?).map_err(refuse)?;
    }
    let found = first.finish().map_err(refuse)?;
    Ok((array(steps.py(), found.raster.values)?, found.interval, found.raster.metadata.limit))
}

/// The minutes in a duration such as `90s`.
#[pyfunction]
pub fn minutes_in(duration: &str) -> PyResult<f64> {
    sandtide_geo::parse_duration(duration).map_err(refuse)
}

/// Times in a unit such as `s` or `600s`, as minutes.
#[pyfunction]
pub fn to_minutes(times: Vec<f64>, unit: &str) -> PyResult<Vec<f64>> {
    let unit: TimeStep = unit.parse().map_err(refuse)?;
    Ok(times.into_iter().map(|time| unit.to_minutes(time)).collect())
}

/// Whether a hazard's time is the name of a column, and no duration.
#[pyfunction]
pub fn names_column(time: &str) -> bool {
    matches!(time.parse(), Ok(HazardTime::Column(_)))
}

/// Whether a delay is anything but one duration.
#[pyfunction]
pub fn names_curve(delay: &str) -> bool {
    delay.contains(':') || matches!(delay.parse(), Ok(Delay::File(_)))
}
