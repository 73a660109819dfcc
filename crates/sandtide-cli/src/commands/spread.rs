use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sandtide::unit::Mask;
use sandtide::{Cell, Grid, Ground, NO_PLACE, Routes};
use sandtide_draw::words::figure;
use sandtide_files::{Outputs, Source};
use sandtide_formats::Storable;
use sandtide_formats::encode::RouteFile;
use sandtide_geo::{
    Backdrop, Frame, GroundSizes, Outline, Pixel, Raster, Region, Resampling, Sample,
};
use serde_json::{Value, json};

use crate::job::{self, Job, OpenNodata, Report, Times, Wording, blank_walls, in_terms_of};
use crate::options::{Connectivity, Corners, MapOptions, PLACES_HELP, place};
use crate::picture;

/// With every cell a source: its place in the engine's list of them, and its label.
const BYTES_PER_SOURCE: usize = 16;

/// Find the least cost from the sources to each cell: cost × meters on the ground
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  printf '1,1,9\\n1,5,1\\n' > cost.csv\n  sandtide spread cost.csv --from cell:0,0 -o time.tif"))]
pub struct Spread {
    /// The cost of each meter, or of each cell without georeferencing. Nodata is a wall
    cost: PathBuf,
    /// The sources
    #[arg(long, value_name = "PLACES", required = true, value_parser = place, allow_hyphen_values = true)]
    from: Vec<Source>,
    /// The times: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Heights, to make slopes cost more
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
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true)]
    to: Vec<Source>,
    /// The routes, with their lengths and times
    #[arg(long, value_name = "OUT.geojson", requires = "to")]
    route: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

/// Where one route leads.
struct Target {
    label: f64,
    /// Of the target's cells, the one that is reached first.
    cell: Cell,
    time: f64,
}

impl Spread {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| {
            if self.float32 { self.compute::<f32>(job) } else { self.compute::<f64>(job) }
        })
    }

    fn compute<F: Storable>(&self, job: &mut Job) -> Result<Report> {
        let mut cost = job.raster::<F>(&self.cost)?;
        let for_nearest = if self.nearest.is_some() { 13 + BYTES_PER_SOURCE } else { 0 };
        job.require_cells(
            cost.frame.shape,
            (2 + usize::from(self.elevation.is_some())) * size_of::<F>() + for_nearest,
        )?;
        let mut elevation =
            self.elevation.as_ref().map(|path| job.raster::<F>(path)).transpose()?;
        if let Some(raster) = &mut elevation {
            cost.frame.borrow_system_of(&raster.frame, &mut job.notes);
            raster.frame.settle_on(&cost.frame, &mut job.notes)?;
        }
        let elevation = elevation.map(|raster| raster.into_meters(&mut job.notes)).transpose()?;
        let sizes = GroundSizes::of(&cost.frame, &mut job.notes)?;
        let backdrop = Backdrop { base: &cost, elevation: elevation.as_ref() };
        let (from, to) = (job.regions(&self.from, backdrop)?, job.regions(&self.to, backdrop)?);
        let Raster { frame, values: mut cost, .. } = cost;
        let mut elevation = elevation
            .map(|raster| raster.align(&frame, Resampling::Bilinear, &mut job.notes))
            .transpose()?;
        let sources = job.mask(&from, &frame)?;
        let labels =
            self.nearest.as_ref().map(|_| labels_of(&sources, &from, &frame)).transpose()?;
        drop(from);
        // Bad targets and bad names are refused before the long work.
        Region::locate(&to, &frame, Outline::IfNeeded, &mut job.notes, |_, _, _| {})?;
        let mut outputs = job.outputs();
        self.nearest
            .iter()
            .chain([&self.output])
            .try_for_each(|path| picture::check(&outputs, path))?;
        self.route.iter().try_for_each(|path| outputs.check(path).map(drop))?;

        let nodata = OpenNodata::new(&self.from, &cost)?;
        elevation.iter_mut().chain([&mut cost]).for_each(|layer| nodata.fill(layer, 0.0));
        let ground = Ground::new(&cost)
            .elevation(elevation.as_ref().map(Grid::view))
            .cell_size(sizes.cell_size());
        let ground = ground.connectivity(self.connectivity.into()).corners(self.corners.into());
        let spread = sandtide::spread(ground, &sources).limit(self.limit.unwrap_or(f64::INFINITY));
        let (mut routed, mut lines) = (None, Vec::new());
        let mut field = if self.nearest.is_some() || !to.is_empty() {
            let routes = spread.routes(&job.engine).map_err(in_terms_of(&frame))?;
            if let Some((path, labels)) = self.nearest.as_ref().zip(labels) {
                let label = |&place: &u32| {
                    if place == NO_PLACE { f64::NAN } else { labels[place as usize] }
                };
                let wording = Wording {
                    title: "Nearest source over",
                    label: "Number of the nearest source",
                    unit: "",
                };
                let nearest = routes.nearest()?.view().map(label)?;
                job.stage(&mut outputs, path, &Times::new(&frame, &nearest, wording))?;
            }
            if !to.is_empty() {
                let targets = targets(&to, &frame, &routes.field().times)?;
                routed = Some(self.trace(&routes, &targets, &frame, &sizes, &mut outputs, job)?);
                for target in targets.iter().filter(|_| picture::is_picture(&self.output)) {
                    lines.push(cells_to(target, &routes)?);
                }
            }
            routes.into_field()
        } else {
            spread.field(&job.engine).map_err(in_terms_of(&frame))?
        };
        job.warn_of_walls(&field.on_walls);
        nodata.restore(&mut cost);
        elevation.iter().chain([&cost]).for_each(|layer| blank_walls(&mut field.times, layer));

        let label = if frame.transform.is_some() {
            "Cost × meters from the sources"
        } else {
            "Cost × cells from the sources"
        };
        let result = Times {
            limit: self.limit.filter(|limit| limit.is_finite()),
            layer: Some(&cost),
            elevation: elevation.as_ref(),
            routes: &lines,
            ..Times::new(&frame, &field.times, Wording { title: "Spread over", label, unit: "" })
        };
        let mut report = job.finish(outputs, &self.output, &result)?;
        if let Some(Report { text, json }) = routed {
            report.text += &text;
            report.json["routes"] = json;
        }
        Ok(report)
    }

    /// Tells each route, and stages their file if one is wanted. Only one is held at a time.
    fn trace<F: Sample>(
        &self,
        routes: &Routes<F>,
        targets: &[Target],
        frame: &Frame,
        sizes: &GroundSizes,
        outputs: &mut Outputs,
        job: &mut Job,
    ) -> Result<Report> {
        let (mut text, mut all) = (String::new(), Vec::new());
        let mut follow = |target: &Target| -> sandtide_geo::Result<(Vec<Pixel>, Value)> {
            let Target { label, time, .. } = *target;
            let line: Vec<Pixel> =
                cells_to(target, routes)?.into_iter().map(Pixel::center_of).collect();
            let length = (!line.is_empty()).then(|| sizes.length(line.iter().copied()));
            text += &match length {
                Some(length) => format!(
                    "Route to place {label}: length {}, time {}.\n",
                    figure(length),
                    figure(time)
                ),
                None => format!("No route to place {label}.\n"),
            };
            let status = if length.is_some() { "reached" } else { "no route" };
            Ok((
                line,
                all.push_mut(
                    json!({ "place": label, "status": status, "length": length, "time": time }),
                )
                .clone(),
            ))
        };
        match &self.route {
            Some(path) => job.noting(|_, notes| {
                outputs.stage(path, |out| {
                    let mut file = RouteFile::new(out, frame, notes)?;
                    for target in targets {
                        let (line, properties) = follow(target)?;
                        file.add(line, properties)?;
                    }
                    file.finish()
                })
            })?,
            None => targets.iter().try_for_each(|target| follow(target).map(drop))?,
        }
        Ok(Report { text, json: all.into() })
    }
}

/// The label of each source cell, in reading order. Where places overlap, the first one's.
fn labels_of(sources: &Mask, regions: &[Region], frame: &Frame) -> Result<Vec<f64>> {
    let mut labels = Grid::filled(frame.shape, f64::NAN)?;
    Region::locate(regions, frame, Outline::IfNeeded, &mut (), |row, cols, label| {
        for col in cols {
            labels[(row, col)] =
                if labels[(row, col)].is_nan() { label } else { labels[(row, col)] };
        }
    })?;
    let mut listed = Vec::with_capacity(sources.count());
    listed.extend(sources.cells().map(|cell| labels[cell]));
    Ok(listed)
}

/// In the order of their labels.
fn targets<F: Sample>(regions: &[Region], frame: &Frame, times: &Grid<F>) -> Result<Vec<Target>> {
    let mut targets = BTreeMap::new();
    Region::locate(regions, frame, Outline::IfNeeded, &mut (), |row, cols, label| {
        for cell in cols.map(|col| Cell::new(row, col)) {
            let time = times[cell].into();
            let known = targets.entry(label.to_bits()).or_insert(Target { label, cell, time });
            if time < known.time {
                (known.cell, known.time) = (cell, time);
            }
        }
    })?;
    let mut targets: Vec<Target> = targets.into_values().collect();
    targets.sort_by(|a, b| a.label.total_cmp(&b.label));
    Ok(targets)
}

/// None, if there is no route.
fn cells_to<F: Sample>(target: &Target, routes: &Routes<F>) -> sandtide::Result<Vec<Cell>> {
    Ok(routes.route(target.cell)?.map_or(Vec::new(), |route| route.cells))
}
