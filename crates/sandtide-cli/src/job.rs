//! What every map command does before and after its own work.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid, Shape};
use sandtide_draw::words::figure;
use sandtide_draw::{Basemap, Map, Presentation, SEA, WALL};
use sandtide_files::study::Run;
use sandtide_files::{Inputs, Note, Outputs};
use sandtide_flags::{MapOptions, advice};
use sandtide_formats::Storable;
use sandtide_geo::{
    Backdrop, Frame, GroundSizes, Outline, Place, Raster, Region, Sample, Statistics,
};
use sandtide_study::Source;
use serde_json::{Value, json};

use crate::progress::Progress;
use crate::{output, picture};

pub struct Job {
    pub inputs: Inputs,
    pub notes: Vec<Note>,
    pub engine: Engine,
    pub progress: Progress,
}

/// A command's result, for people and for programs.
pub struct Report {
    pub text: String,
    pub json: Value,
}

/// How a time field is spoken of.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    /// A picture's title, which the grid's name completes.
    pub title: &'a str,
    /// Its legend's.
    pub label: &'a str,
    /// What follows a value in a sentence.
    pub unit: &'a str,
}

/// A time field, with what it takes to word it and to draw it.
pub struct Times<'a, F> {
    pub frame: &'a Frame,
    pub times: &'a Grid<F>,
    pub wording: Wording<'a>,
    /// The time past which it was not followed.
    pub limit: Option<f64>,
    /// An input whose infinite cells are walls.
    pub layer: Option<&'a Grid<F>>,
    pub elevation: Option<&'a Grid<F>>,
    pub sources: Option<&'a Mask>,
    pub sea: Option<&'a Mask>,
    pub routes: &'a [Vec<Cell>],
}

impl<'a, F> Times<'a, F> {
    pub fn new(frame: &'a Frame, times: &'a Grid<F>, wording: Wording<'a>) -> Self {
        Self {
            frame,
            times,
            wording,
            limit: None,
            layer: None,
            elevation: None,
            sources: None,
            sea: None,
            routes: &[],
        }
    }
}

/// Runs `work`, then prints its notes to standard error, and its report.
pub fn run(
    options: &MapOptions,
    work: impl FnOnce(&mut Job) -> Result<Report> + Send,
) -> Result<()> {
    let progress = Progress::start();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = options.threads.threads.map_or(cores, |threads| cores.min(threads.get()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let reading = options.reading(sandtide_files::budget());
    let engine = progress.attach(options.threads.engine());
    let mut job = Job { inputs: Inputs::new(reading), notes: Vec::new(), engine, progress };
    let report = pool.install(|| work(&mut job));

    drop(job.progress);
    advice::lines(&job.notes).for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    let Report { text, mut json } = report?;
    json["warnings"] = json!(advice::warnings(&job.notes));
    if options.json { output::print_json(&json) } else { output::print(&text) }
}

impl Job {
    pub fn raster<F: Storable>(&mut self, path: &Path) -> Result<Raster<F>> {
        Ok(self.inputs.raster(path, &mut self.notes)?)
    }

    pub fn require_cells(&self, shape: Shape, bytes_per_cell: usize) -> Result<()> {
        Ok(self.inputs.options().budget.require_cells(shape, bytes_per_cell)?)
    }

    pub fn regions<F: Sample>(
        &mut self,
        places: &[Source],
        backdrop: Backdrop<'_, F>,
    ) -> Result<Vec<Region>> {
        Ok(self.inputs.regions(places, backdrop, &mut self.notes)?)
    }

    pub fn mask(&mut self, regions: &[Region], frame: &Frame) -> Result<Mask> {
        Ok(Region::mask(regions, frame, Outline::IfNeeded, &mut self.notes)?)
    }

    /// Runs a part of the work that has notes of its own kind.
    pub fn noting<N: Into<Note>, T>(&mut self, work: impl FnOnce(&Engine, &mut Vec<N>) -> T) -> T {
        let mut notes = Vec::new();
        let result = work(&self.engine, &mut notes);
        self.notes.extend(notes.into_iter().map(Into::into));
        result
    }

    pub fn study(&mut self) -> Run<'_> {
        Run { inputs: &mut self.inputs, engine: &self.engine, notes: &mut self.notes }
    }

    pub fn presentation(&self, basemap: Option<Basemap>) -> Presentation {
        Presentation { basemap, warnings: advice::warnings(&self.notes) }
    }

    pub fn outputs(&self) -> Outputs {
        Outputs::sparing(&self.inputs)
    }

    pub fn warn_of_walls(&mut self, on_walls: &[Cell]) {
        let note = |first: &Cell| Note::SourcesOnWalls {
            count: on_walls.len(),
            row: first.row,
            col: first.col,
        };
        self.notes.extend(on_walls.first().map(note));
    }

    /// Stages a result, as a raster or as a picture.
    pub fn stage<F: Storable>(
        &mut self,
        outputs: &mut Outputs,
        path: &Path,
        result: &Times<'_, F>,
    ) -> Result<()> {
        let Times { frame, times, layer, wording, .. } = *result;
        if !picture::is_picture(path) {
            return Ok(outputs.stage_raster(path, frame, times, result.limit, &mut self.notes)?);
        }
        let is_wall = |cell| layer.is_some_and(|layer| layer[cell].into().is_infinite());
        let time = |cell| match result.sea {
            Some(sea) if sea.contains(cell) => SEA,
            _ if is_wall(cell) => WALL,
            _ => times[cell].into(),
        };
        let height = |cell| result.elevation.map_or(0.0, |heights| heights[cell].into());
        // Without a known size on the ground there is still a picture, only no scale bar.
        let sizes = GroundSizes::of(frame, &mut ()).ok();
        let map = Map {
            title: &format!("{} {}", wording.title, picture::file_name(frame)),
            label: wording.label,
            sizes: sizes.as_ref(),
            elevation: result.elevation.map(|_| &height as _),
            sources: result.sources,
            routes: result.routes,
            ..Map::new(frame, &time)
        };
        picture::stage(outputs, path, &map)
    }

    /// Stages the command's main result and commits everything.
    pub fn finish<F: Storable>(
        &mut self,
        mut outputs: Outputs,
        path: &Path,
        result: &Times<'_, F>,
    ) -> Result<Report> {
        let Times { frame, times, wording, .. } = *result;
        self.progress.stage("Writing");
        self.stage(&mut outputs, path, result)?;
        outputs.commit()?;
        let Statistics { valid, infinite, min, max, .. } = Statistics::of(times.values());
        let nodata = frame.shape.cell_count() - valid - infinite;
        let range = if valid > 0 {
            format!(" ({} to {}{})", figure(min), figure(max), wording.unit)
        } else {
            String::new()
        };
        Ok(Report {
            text: format!(
                "Wrote {}: {valid} cells reached{range}, {infinite} never, {nodata} nodata.\n",
                path.display()
            ),
            json: json!({
                "output": path.to_string_lossy(),
                "rows": frame.shape.rows(),
                "cols": frame.shape.cols(),
                "reached": valid, "never": infinite, "nodata": nodata, "min": min, "max": max,
            }),
        })
    }
}

/// Nodata is a wall, unless the front starts from it, as from a sea that has no heights. Then its cells are
/// `filled` while the engine runs.
pub struct OpenNodata(Option<Mask>);

impl OpenNodata {
    pub fn new<F: Sample>(sources: &[Source], layer: &Grid<F>) -> Result<Self> {
        let is_source = sources.iter().any(|source| matches!(source, Source::Given(Place::Nodata)));
        Ok(Self(
            is_source
                .then(|| Mask::from_fn(layer.shape(), |cell| layer[cell].is_nodata()))
                .transpose()?,
        ))
    }

    /// Gives its cells a value in a layer that has none there.
    pub fn fill<F: Sample>(&self, layer: &mut Grid<F>, value: f64) {
        for cell in self.0.iter().flat_map(Mask::cells) {
            layer[cell] = if layer[cell].is_nodata() { F::narrow(value) } else { layer[cell] };
        }
    }

    pub fn restore<F: Sample>(&self, layer: &mut Grid<F>) {
        self.0.iter().flat_map(Mask::cells).for_each(|cell| layer[cell] = F::NODATA);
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
            sandtide::Error::InvalidCell { name, cell, requirement, found } => format!(
                "the {name} must be {requirement} wherever the front can go, but at row {}, column {} it is {}",
                cell.row,
                cell.col,
                if found.is_nan() { "nodata".into() } else { found.to_string() }
            ),
            other => return other.into(),
        };
        anyhow::anyhow!("{}: {cause}", frame.name)
    }
}
