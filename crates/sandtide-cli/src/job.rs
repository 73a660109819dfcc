//! What every map command does before and after its own work.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid};
use sandtide_geo::{Frame, Inputs, Outputs, Place, Sample, Statistics};
use serde_json::{Value, json};

use crate::options::MapOptions;
use crate::output::{self, figure};
use crate::progress::Progress;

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

/// Runs `work`, then prints its notes to standard error, and its report.
pub fn run(
    options: &MapOptions,
    work: impl FnOnce(&mut Job) -> Result<Report> + Send,
) -> Result<()> {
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

    /// Stages the command's main result and commits everything. `unit` words its finite values.
    pub fn finish<F: Sample>(
        &mut self,
        mut outputs: Outputs,
        path: &Path,
        (frame, times): (&Frame, &Grid<F>),
        unit: &str,
    ) -> Result<Report> {
        self.progress.stage("Writing");
        outputs.stage_raster(path, frame, times, &mut self.inputs)?;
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
