//! What every map command does before and after its own work.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid};
use sandtide_draw::words::figure;
use sandtide_draw::{Map, WALL};
use sandtide_geo::{Frame, GroundSizes, Inputs, Outputs, Place, Sample, Statistics};
use serde_json::{Value, json};

use crate::options::MapOptions;
use crate::progress::Progress;
use crate::{output, picture, signals};

pub struct Job {
    pub inputs: Inputs,
    pub engine: Engine,
    pub progress: Progress,
}

/// A command's result, for people and for programs.
pub struct Report {
    pub text: String,
    pub json: Value,
}

/// A time field, with what it takes to word it and to draw it.
pub struct Times<'a, F> {
    pub frame: &'a Frame,
    pub times: &'a Grid<F>,
    /// A picture's title, which the grid's name completes, and its legend's.
    pub title: &'a str,
    pub label: &'a str,
    /// What follows a value in a sentence.
    pub unit: &'a str,
    /// An input whose infinite cells are walls.
    pub layer: Option<&'a Grid<F>>,
    pub elevation: Option<&'a Grid<F>>,
    pub routes: &'a [Vec<Cell>],
}

impl<'a, F> Times<'a, F> {
    pub fn new(frame: &'a Frame, times: &'a Grid<F>, [title, label, unit]: [&'a str; 3]) -> Self {
        Self { frame, times, title, label, unit, layer: None, elevation: None, routes: &[] }
    }
}

/// Runs `work`, then prints its notes to standard error, and its report.
pub fn run(
    options: &MapOptions,
    work: impl FnOnce(&mut Job) -> Result<Report> + Send,
) -> Result<()> {
    signals::tidy_outputs_on_stop();
    let progress = Progress::start();
    let mut job = Job {
        inputs: Inputs::default(),
        engine: progress.attach(options.threads.engine()),
        progress,
    };
    (job.inputs.band, job.inputs.crs) = (options.band.map(usize::from), options.crs.clone());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = options.threads.threads.map_or(cores, |threads| cores.min(threads.get()));
    let report =
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| work(&mut job));

    drop(job.progress);
    for note in job.inputs.notes() {
        let _ = writeln!(io::stderr(), "{note}");
    }
    let Report { text, mut json } = report?;
    json["warnings"] = json!(job.inputs.warnings());
    if options.json { output::print_json(&json) } else { output::print(&text) }
}

impl Job {
    pub fn mask_of(&mut self, places: &[Place], frame: &Frame) -> Result<Mask> {
        let mut mask = Mask::new(frame.shape)?;
        Place::locate(places, frame, &mut self.inputs, |cell, _| mask.insert(cell))?;
        Ok(mask)
    }

    pub fn warn_of_walls(&mut self, on_walls: &[Cell]) {
        if let Some(first) = on_walls.first() {
            let count = on_walls.len();
            self.inputs.warn(format!("source cells on nodata or walls were left out: {count}, the first at row {}, column {}", first.row, first.col));
        }
    }

    /// Stages a result, as a raster or as a picture.
    pub fn stage<F: Sample>(
        &mut self,
        outputs: &mut Outputs,
        path: &Path,
        result: &Times<'_, F>,
    ) -> Result<()> {
        let Times { frame, times, layer, .. } = *result;
        if !picture::is_picture(path) {
            return Ok(outputs.stage_raster(path, frame, times, &mut self.inputs)?);
        }
        let is_wall = |cell| layer.is_some_and(|layer| layer[cell].into().is_infinite());
        let time = |cell| if is_wall(cell) { WALL } else { times[cell].into() };
        let height = |cell| result.elevation.map_or(0.0, |heights| heights[cell].into());
        // Without a known size on the ground there is still a picture, only no scale bar.
        let sizes = GroundSizes::of(frame, &mut Inputs::default()).ok();
        let map = Map {
            title: &format!("{} {}", result.title, picture::file_name(frame)),
            label: result.label,
            sizes: sizes.as_ref(),
            elevation: result.elevation.map(|_| &height as _),
            routes: result.routes,
            ..Map::new(frame, &time)
        };
        picture::stage(outputs, path, &map)
    }

    /// Stages the command's main result and commits everything.
    pub fn finish<F: Sample>(
        &mut self,
        mut outputs: Outputs,
        path: &Path,
        result: &Times<'_, F>,
    ) -> Result<Report> {
        let Times { frame, times, unit, .. } = *result;
        self.progress.stage("Writing");
        self.stage(&mut outputs, path, result)?;
        outputs.commit()?;
        let Statistics { valid, infinite, min, max, .. } = Statistics::of(times.values());
        let nodata = frame.shape.cell_count() - valid - infinite;
        let range = if valid > 0 {
            format!(" ({} to {}{unit})", figure(min), figure(max))
        } else {
            String::new()
        };
        Ok(Report {
            text: format!(
                "Wrote {}: {valid} cells reached{range}, {infinite} never, {nodata} nodata.\n",
                path.display()
            ),
            json: json!({
                "output": path.to_string_lossy(), "rows": frame.shape.rows(), "cols": frame.shape.cols(),
                "reached": valid, "never": infinite, "nodata": nodata, "min": min, "max": max,
            }),
        })
    }
}

/// Tells walls, which are nodata, from open cells that were never reached.
pub fn blank_walls<F: Sample>(times: &mut Grid<F>, layer: &Grid<F>) {
    for (time, &value) in times.values_mut().iter_mut().zip(layer.values()) {
        *time = if value.into().is_finite() { *time } else { F::NODATA };
    }
}

/// Puts the engine's complaint in terms of the user's file.
pub fn in_terms_of(frame: &Frame) -> impl Fn(sandtide::Error) -> anyhow::Error {
    move |error| {
        let cause = match error {
            sandtide::Error::OnWall { cell, .. } => format!(
                "the source at row {}, column {} is on nodata or a wall",
                cell.row, cell.col
            ),
            sandtide::Error::AllOnWalls { count, .. } => {
                format!("all {count} source cells are on nodata or walls")
            }
            sandtide::Error::NegativeCost { cell, cost } => format!(
                "the cost at row {}, column {} is negative ({cost}); if that means no data, the file must declare it as its nodata value",
                cell.row, cell.col
            ),
            other => return other.into(),
        };
        anyhow::anyhow!("{}: {cause}", frame.name)
    }
}
