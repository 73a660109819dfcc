//! Rasters in order of time.

use std::path::{Path, PathBuf};

use sandtide_geo::{Raster, TimeStep};

use super::{Moment, minutes_in};
use crate::archive::Sought;
use crate::dataset::{Dataset, Target};
use crate::format::Format;
use crate::raster::Stack;
use crate::{Decoder, Error, Note, Result, TimeError};

/// The steps of a series that are still to be read. Each error names its file.
pub struct Series {
    paths: Vec<PathBuf>,
    /// With their minutes.
    steps: std::vec::IntoIter<(f64, Step)>,
    /// The file that was read last, which often holds the next step too.
    current: Option<OpenFile>,
}

#[derive(Clone, Copy)]
struct Step {
    file: usize,
    band: usize,
    moment: Moment,
}

struct OpenFile {
    index: usize,
    dataset: Dataset,
    stack: Stack,
}

impl Series {
    /// Finds the time of each step. `unit` is that of numbers that come without one.
    pub fn new(decoder: &mut Decoder, paths: &[PathBuf], unit: Option<TimeStep>) -> Result<Self> {
        let mut steps = Vec::new();
        let mut current = None;
        let names: Vec<_> = paths.iter().map(|path| name_of(path)).collect();
        for (index, (path, named)) in paths.iter().zip(Moment::in_names(&names)).enumerate() {
            let found = OpenFile::at(&mut current, decoder, index, path).and_then(
                |OpenFile { dataset, stack, .. }| {
                    dataset.read(decoder, |decoder, target| {
                        // The file in an archive has a name of its own.
                        let inner = Moment::in_names(&[name_of(&target.file.path)]).remove(0);
                        let named = if target.file.is_zipped { inner.or(named) } else { named };
                        steps_in(decoder, target, stack, (index, named), paths.len() == 1)
                    })
                },
            );
            steps.extend(found.map_err(|cause| cause.in_file(path))?);
        }
        let dates = steps.iter().filter_map(|step| match step.moment {
            Moment::Dated { date, after } => Some((date, after)),
            Moment::Elapsed { .. } => None,
        });
        let start = dates.min_by(|a, b| (a.0 - b.0).total_cmp(&(b.1 - a.1)));
        let timed = steps.iter().map(|&step| match minute(step.moment, start, unit) {
            Ok(minute) => Ok((minute, step)),
            Err(cause) => Err(Error::from(cause).in_file(&paths[step.file])),
        });
        let mut steps = timed.collect::<Result<Vec<_>>>()?;
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(&[(minute, first), (_, second)]) =
            steps.array_windows().find(|[a, b]| a.0 == b.0)
        {
            let cause = match first.file == second.file {
                true => TimeError::RepeatedStep(minute),
                false => TimeError::Repeated(paths[first.file].clone()),
            };
            return Err(Error::from(cause).in_file(&paths[second.file]));
        }
        if start.is_some() {
            decoder
                .notes
                .push(Note::CountsFromFirst { file: paths[steps[0].1.file].display().to_string() });
        }
        Ok(Self { paths: paths.into(), steps: steps.into_iter(), current })
    }

    /// The next minute, and its raster.
    pub fn next(&mut self, decoder: &mut Decoder) -> Result<Option<(f64, Raster<f64>)>> {
        let Some((minute, step)) = self.steps.next() else { return Ok(None) };
        let path = &self.paths[step.file];
        let raster = OpenFile::at(&mut self.current, decoder, step.file, path).and_then(
            |OpenFile { dataset, stack, .. }| {
                dataset.read(decoder, |decoder, _| stack.read(decoder, step.band))
            },
        );
        let mut raster = raster.map_err(|cause| cause.in_file(path))?;
        raster.frame.name = path.display().to_string();
        Ok(Some((minute, raster)))
    }
}

impl OpenFile {
    /// Puts this file in `slot`, unless it is there.
    fn at<'a>(
        slot: &'a mut Option<Self>,
        decoder: &mut Decoder,
        index: usize,
        path: &Path,
    ) -> Result<&'a mut Self> {
        let kept = slot.take().filter(|open| open.index == index);
        Ok(slot.insert(match kept {
            Some(open) => open,
            None => {
                let mut dataset = Dataset::open(decoder, path, Sought::Raster)?;
                Self { index, stack: dataset.read(decoder, Stack::open)?, dataset }
            }
        }))
    }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A NetCDF file's own times always count. Other bands are steps only if none was chosen, and the file
/// is alone or its name gives no time.
fn steps_in(
    decoder: &mut Decoder,
    target: &Target,
    stack: &Stack,
    (file, named): (usize, std::result::Result<Moment, TimeError>),
    is_alone: bool,
) -> Result<Vec<Step>> {
    let is_whole_series = is_alone && stack.count() > 1 && decoder.options.band.is_none();
    let trusts_bands = target.format == Format::NetCdf
        || is_whole_series
        || named.is_err() && decoder.options.band.is_none();
    let moments = match if trusts_bands { stack.times()? } else { None } {
        Some(moments) => moments,
        None if is_whole_series => {
            decoder.notes.push(Note::BandsAsSteps { file: target.file.name() });
            (0..stack.count())
                .map(|band| Moment::Elapsed { time: band as f64, unit: None })
                .collect()
        }
        None => {
            return Ok(vec![Step {
                file,
                moment: named?,
                band: decoder.band_among(stack.count(), &target.file)?,
            }]);
        }
    };
    Ok(moments.into_iter().enumerate().map(|(band, moment)| Step { file, band, moment }).collect())
}

/// `start` is the earliest of the dated moments, if there are any.
fn minute(
    moment: Moment,
    start: Option<(f64, f64)>,
    set: Option<TimeStep>,
) -> std::result::Result<f64, TimeError> {
    match (moment, start) {
        (Moment::Dated { date, after }, Some(start)) => {
            Ok(minutes_in((date - start.0) + (after - start.1)))
        }
        (Moment::Elapsed { time, unit }, None) => match (unit, set) {
            (Some(stated), Some(set)) if TimeStep::from(stated) != set => {
                Err(TimeError::OtherUnit { stated, set })
            }
            _ => Ok(unit.map(TimeStep::from).or(set).ok_or(TimeError::NoUnit)?.to_minutes(time)),
        },
        _ => Err(TimeError::Undated),
    }
}
