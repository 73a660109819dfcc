//! Rasters in order of time.

use std::path::{Path, PathBuf};

use sandtide_geo::{Raster, TimeUnit};

use crate::{Decoder, Error, Result, TimeError};

/// The steps of a series that are still to be read. Each error names its file.
pub struct Series {
    steps: std::vec::IntoIter<(f64, PathBuf)>,
}

impl Series {
    /// Finds the time of each raster. `unit` is that of numbers that come without one.
    pub fn new(_: &mut Decoder, paths: &[PathBuf], unit: Option<TimeUnit>) -> Result<Self> {
        let timed = paths.iter().map(|path| {
            Ok((time_in_name(path, unit).map_err(|cause| cause.in_file(path))?, path.clone()))
        });
        let mut steps = timed.collect::<Result<Vec<_>>>()?;
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some([(_, first), (_, second)]) = steps.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(Error::from(TimeError::Repeated(first.clone())).in_file(second));
        }
        Ok(Self { steps: steps.into_iter() })
    }

    /// The next minute, and its raster.
    pub fn next(&mut self, decoder: &mut Decoder) -> Result<Option<(f64, Raster<f64>)>> {
        let Some((minute, path)) = self.steps.next() else { return Ok(None) };
        Ok(Some((minute, decoder.raster(&path).map_err(|cause| cause.in_file(&path))?)))
    }
}

fn time_in_name(path: &Path, unit: Option<TimeUnit>) -> Result<f64> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let after_number = name.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let stated =
        after_number.trim_start_matches(['_', '-', ' ']).split(|c: char| !c.is_alphabetic()).next();
    let unit = match (stated.and_then(|word| word.parse().ok()), unit) {
        (Some(stated), Some(set)) if stated != set => {
            return Err(TimeError::OtherUnit { stated, set }.into());
        }
        (stated, set) => stated.or(set).ok_or(TimeError::NoUnit)?,
    };
    let runs =
        name.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
    let numbers: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
    match (&numbers[..], numbers.first().and_then(|number| number.parse().ok())) {
        ([], _) => Err(TimeError::NoNumber.into()),
        ([_], Some(time)) => Ok(unit.to_minutes(time)),
        _ => Err(TimeError::SeveralNumbers(numbers.join(", ")).into()),
    }
}
