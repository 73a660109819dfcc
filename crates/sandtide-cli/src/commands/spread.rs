use std::path::{Path, PathBuf};

use anyhow::Result;
use sandtide::{Cell, Grid, Ground, NO_PLACE, Routes};
use sandtide_geo::{
    Frame, GroundSizes, Outputs, Place, Raster, Resampling, RouteFile, Sample, require_memory,
};
use serde_json::json;

use crate::job::{self, Job, Report, Times, blank_walls, in_terms_of};
use crate::options::{Connectivity, Corners, MapOptions, PLACES_HELP};
use crate::picture;
use sandtide_draw::words::figure;

/// Find the least cost from the sources to each cell: cost × meters on the ground
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  printf '1,1,9\\n1,5,1\\n' > cost.csv\n  sandtide spread cost.csv --from cell:0,0 -o time.tif"))]
pub struct Spread {
    /// The cost of each meter, or of each cell without georeferencing. Nodata is a wall
    cost: PathBuf,
    /// The sources
    #[arg(long, value_name = "PLACES", required = true, allow_hyphen_values = true)]
    from: Vec<Place>,
    /// The times: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Heights in meters, to make slopes cost more
    #[arg(long, value_name = "RASTER")]
    elevation: Option<PathBuf>,
    /// The number of neighbors
    #[arg(long, value_name = "4|8", hide_possible_values = true, default_value = "8")]
    connectivity: Connectivity,
    /// The rule for diagonal steps
    #[arg(long, value_name = "RULE", default_value = "one-open")]
    corners: Corners,
    /// Work in single precision, in half the memory
    #[arg(long)]
    float32: bool,
    /// Stop at this time, in the result's own unit
    #[arg(long, value_name = "T")]
    limit: Option<f64>,
    /// Also write each cell's nearest source: its number from 1, or its value in a source raster
    #[arg(long, value_name = "OUT")]
    nearest: Option<PathBuf>,
    /// Where routes should lead. Each place or feature gets its own
    #[arg(long, value_name = "PLACES", allow_hyphen_values = true)]
    to: Vec<Place>,
    /// The routes, with their lengths and times
    #[arg(long, value_name = "OUT.geojson", requires = "to")]
    route: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

/// Cells with their labels.
type Labeled = (Vec<Cell>, Vec<f64>);

impl Spread {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| {
            if self.float32 { self.compute::<f32>(job) } else { self.compute::<f64>(job) }
        })
    }

    fn compute<F: Sample>(&self, job: &mut Job) -> Result<Report> {
        let Raster { mut frame, values: cost, .. } = job.inputs.raster::<F>(&self.cost)?;
        let grids =
            2 + usize::from(self.elevation.is_some()) + 2 * usize::from(self.nearest.is_some());
        require_memory(frame.shape, grids * size_of::<F>())?;
        let elevation = self
            .elevation
            .as_ref()
            .map(|path| align_elevation::<F>(path, &mut frame, job))
            .transpose()?;
        let sizes = GroundSizes::of(&frame, &mut job.inputs)?;
        job.inputs.elevation.clone_from(&self.elevation);
        // Labels cost memory for each source cell, so they are kept only if they are wanted.
        let (mask, mut sources) = (
            self.nearest.is_none().then(|| job.mask_of(&self.from, &frame)).transpose()?,
            Labeled::default(),
        );
        if mask.is_none() {
            sources = labeled(&self.from, &frame, job)?;
        }
        let targets = labeled(&self.to, &frame, job)?;
        let mut outputs = Outputs::new(&job.inputs);
        self.nearest
            .iter()
            .chain([&self.output])
            .try_for_each(|path| picture::check(&outputs, path))?;
        self.route.iter().try_for_each(|path| outputs.check(path).map(drop))?;

        let ground = Ground::new(&cost)
            .elevation(elevation.as_ref().map(Grid::view))
            .cell_size(sizes.cell_size());
        let ground = ground.connectivity(self.connectivity.into()).corners(self.corners.into());
        let places =
            mask.as_ref().map_or(sandtide::Places::List(&sources.0), sandtide::Places::Mask);
        let spread = sandtide::spread(ground, places).limit(self.limit.unwrap_or(f64::INFINITY));
        let (mut routed, mut lines) = (None, Vec::new());
        let mut field = if self.nearest.is_some() || !self.to.is_empty() {
            let routes = spread.routes(&job.engine).map_err(in_terms_of(&frame))?;
            if let Some(path) = &self.nearest {
                let label = |&place: &u32| {
                    if place == NO_PLACE { f64::NAN } else { sources.1[place as usize] }
                };
                let words = ["Nearest source over", "Number of the nearest source", ""];
                job.stage(
                    &mut outputs,
                    path,
                    &Times::new(&frame, &routes.nearest()?.view().map(label)?, words),
                )?;
            }
            if !self.to.is_empty() {
                let report;
                (lines, report) = trace(&routes, &targets, &sizes)?;
                if let Some(path) = &self.route {
                    let mut file = RouteFile::new(&frame, &mut job.inputs);
                    for (index, cells) in lines.iter().enumerate() {
                        file.add(cells, report.json[index].clone())?;
                    }
                    outputs.stage_text(path, &file.finish())?;
                }
                routed = Some(report);
            }
            routes.into_field()
        } else {
            spread.field(&job.engine).map_err(in_terms_of(&frame))?
        };
        job.warn_of_walls(&field.on_walls);
        elevation.iter().chain([&cost]).for_each(|layer| blank_walls(&mut field.times, layer));

        let label = if frame.transform.is_some() {
            "Cost × meters from the sources"
        } else {
            "Cost × cells from the sources"
        };
        let result = Times {
            layer: Some(&cost),
            elevation: elevation.as_ref(),
            routes: &lines,
            ..Times::new(&frame, &field.times, ["Spread over", label, ""])
        };
        let mut report = job.finish(outputs, &self.output, &result)?;
        if let Some(Report { text, json }) = routed {
            report.text += &text;
            report.json["routes"] = json;
        }
        Ok(report)
    }
}

fn align_elevation<F: Sample>(path: &Path, frame: &mut Frame, job: &mut Job) -> Result<Grid<F>> {
    let elevation = job.inputs.raster::<F>(path)?;
    frame.borrow_system_of(&elevation.frame, &mut job.inputs);
    elevation.warn_if_heights_may_be_feet(&mut job.inputs);
    Ok(elevation.align(frame, Resampling::Bilinear, &mut job.inputs)?)
}

fn labeled(places: &[Place], frame: &Frame, job: &mut Job) -> Result<Labeled> {
    let mut found = Labeled::default();
    Place::locate(places, frame, &mut job.inputs, |cell, label| found.extend([(cell, label)]))?;
    Ok(found)
}

/// Finds a route to the earliest cell of each target.
fn trace<F: Sample>(
    routes: &Routes<F>,
    (cells, labels): &Labeled,
    sizes: &GroundSizes,
) -> Result<(Vec<Vec<Cell>>, Report)> {
    let mut targets: Vec<_> = cells
        .iter()
        .zip(labels)
        .map(|(&cell, &label)| (label, routes.field().times[cell].into(), cell))
        .collect();
    targets.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    targets.dedup_by_key(|target| target.0);
    let (mut text, mut all, mut lines) = (String::new(), Vec::new(), Vec::new());
    for (label, time, cell) in targets {
        let cells = routes.route(cell)?.map_or(Vec::new(), |route| route.cells);
        let length = (!cells.is_empty()).then(|| sizes.length(&cells));
        text += &match length {
            Some(length) => format!(
                "Route to place {label}: length {}, time {}.\n",
                figure(length),
                figure(time)
            ),
            None => format!("No route to place {label}.\n"),
        };
        let status = if length.is_some() { "reached" } else { "no route" };
        all.push(json!({ "place": label, "status": status, "length": length, "time": time }));
        lines.push(cells);
    }
    Ok((lines, Report { text, json: all.into() }))
}
