//! First-arrival times from a series of depth rasters.

use std::path::{Path, PathBuf};

use sandtide::Grid;

use crate::error::{InFile, invalid, refuse};
use crate::{Inputs, Raster, Result, TimeUnit};

/// The result of [`arrival`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// Minutes. +∞ where it stays dry, and nodata where every raster has nodata.
    pub raster: Raster<f64>,
    /// The longest gap in the series, in minutes. An arrival can be late by that much.
    pub interval: f64,
}

/// When the depth in each cell first reaches `threshold`. Each raster's time is the one number in its
/// file's name. Only one raster is held at a time.
pub fn arrival(
    depths: &[PathBuf],
    threshold: f64,
    unit: TimeUnit,
    inputs: &mut Inputs,
) -> Result<Arrival> {
    if !(threshold > 0.0 && threshold.is_finite()) {
        refuse!("the threshold must be a depth above 0, not {threshold}");
    }
    let timed = depths
        .iter()
        .map(|path| Ok((unit.to_minutes(time_in_name(path, unit).in_file(path)?), path)));
    let mut series = timed.collect::<Result<Vec<_>>>()?;
    series.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some([(_, first), (_, second)]) = series.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(invalid!("its time is the same as that of {}", first.display()))
            .in_file(second);
    }

    let mut result: Option<Raster<f64>> = None;
    for &(time, path) in &series {
        let depth = inputs.raster::<f64>(path)?;
        crate::require_memory(depth.frame.shape, 2 * size_of::<f64>())?;
        let arrivals = match &mut result {
            Some(arrivals) => arrivals,
            None => result.insert(Raster::new(
                depth.frame.clone(),
                Grid::filled(depth.frame.shape, f64::NAN)?,
            )),
        };
        if depth.frame.crs.is_some() {
            depth.frame.require_system_of(&arrivals.frame, inputs)?;
        }
        if !depth.frame.has_grid_of(&arrivals.frame) {
            return Err(invalid!("its grid is not that of {}", arrivals.frame.name)).in_file(path);
        }
        arrivals.frame.crs = arrivals.frame.crs.take().or(depth.frame.crs);
        // A depth of 0.7 in single precision is a little under 0.7, and must still count.
        let threshold = if depth.is_single { f64::from(threshold as f32) } else { threshold };
        for (arrival, &depth) in arrivals.values.values_mut().iter_mut().zip(depth.values.values())
        {
            if !depth.is_nan() {
                *arrival = arrival.min(if depth >= threshold { time } else { f64::INFINITY });
            }
        }
    }
    let raster = result.ok_or_else(|| invalid!("there are no depth rasters"))?;
    let gaps = series.array_windows().map(|[a, b]| b.0 - a.0);
    Ok(Arrival { raster, interval: gaps.reduce(f64::max).unwrap_or(series[0].0) })
}

fn time_in_name(path: &Path, unit: TimeUnit) -> Result<f64> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let after_number = name.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let stated =
        after_number.trim_start_matches(['_', '-', ' ']).split(|c: char| !c.is_alphabetic()).next();
    if let Some(stated) =
        stated.and_then(|word| word.parse::<TimeUnit>().ok()).filter(|&stated| stated != unit)
    {
        refuse!(
            "its name gives a time in {}, but --time-unit is {}",
            stated.symbol(),
            unit.symbol()
        );
    }
    let runs =
        name.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
    let numbers: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
    match (&numbers[..], numbers.first().and_then(|number| number.parse().ok())) {
        ([], _) => refuse!("its name has no number to give its time"),
        ([_], Some(time)) => Ok(time),
        _ => refuse!(
            "its name has more than one number ({}), so its time is ambiguous",
            numbers.join(", ")
        ),
    }
}
