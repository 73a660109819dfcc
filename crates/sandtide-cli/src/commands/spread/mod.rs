mod routes;
mod wind;

use std::path::PathBuf;

use anyhow::{Result, bail};
use sandtide::{Grid, Ground, NO_PLACE};
use sandtide_files::Note;
use sandtide_flags::{Connectivity, MapOptions, PLACES_HELP};
use sandtide_formats::Storable;
use sandtide_geo::{
    Backdrop, Frame, GroundSizes, Outline, Raster, Region, Resampling, Sample, SpeedUnit,
    parse_duration,
};
use sandtide_study::{Corners, Source};

use crate::job::{self, Job, OpenNodata, Report, Times, Wording, blank_walls, in_terms_of};
use crate::{help, picture};
use wind::NumberOrRaster;

/// With every cell a source: its place in the engine's list of them, and its label.
const BYTES_PER_SOURCE: usize = 16;

/// Find the least cost from the sources to each cell: cost × meters on the ground
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{}", help::example_by_system("printf '1,1,9\\n1,5,1\\n' > cost.csv\n  sandtide spread cost.csv --from cell:0,0 -o time.tif", "sandtide demo -o town\n  sandtide spread town/land-cover.tif --from cell:0,0 -o time.tif")))]
pub struct Spread {
    /// The cost of each meter, or of each cell without georeferencing. Nodata is a wall
    cost: PathBuf,
    /// The sources
    #[arg(long, value_name = "PLACES", required = true, allow_hyphen_values = true)]
    from: Vec<Source>,
    /// The times: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The raster is a rate of spread in this unit, which it may also declare. Zero is a wall, and the result is in minutes, at any angle
    #[arg(long, value_name = "m/s|m/min|km/h|ft/min|ch/h")]
    rate: Option<SpeedUnit>,
    /// Cross cells in any direction, so that the front is a circle and not an octagon
    #[arg(long)]
    any_angle: bool,
    /// Where the wind drives the front, clockwise: a number from true north, or a raster from the map's. It implies --any-angle
    #[arg(long, value_name = "DEGREES", requires = "elongation", allow_negative_numbers = true)]
    heading: Option<NumberOrRaster>,
    /// The front's length over its breadth, from 1 to 8: a number or a raster. The cost is then its head's
    #[arg(long, value_name = "RATIO", requires = "heading")]
    elongation: Option<NumberOrRaster>,
    /// Give the time to the sources, which differs with wind or slope
    #[arg(long)]
    inward: bool,
    /// Heights, to make a walker's slopes cost more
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
    /// Stop at this time, in the result's own unit. With --rate, also such as 90min or 48h
    #[arg(long, value_name = "T", value_parser = limit)]
    limit: Option<Limit>,
    /// Also write each cell's nearest source: its number from 1, or its value in a source raster
    #[arg(long, value_name = "OUT")]
    nearest: Option<PathBuf>,
    /// Where routes should lead. Each place or feature gets its own
    #[arg(long, value_name = "PLACES", allow_hyphen_values = true)]
    to: Vec<Source>,
    /// The routes, with their lengths and times
    #[arg(long, value_name = "OUT.geojson", requires = "to")]
    route: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

/// A limit as it was typed.
#[derive(Clone, Copy)]
enum Limit {
    Number(f64),
    Minutes(f64),
}

fn limit(text: &str) -> Result<Limit, sandtide_geo::Error> {
    text.parse().map(Limit::Number).or_else(|_| parse_duration(text).map(Limit::Minutes))
}

impl Spread {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| {
            if self.float32 { self.compute::<f32>(job) } else { self.compute::<f64>(job) }
        })
    }

    fn compute<F: Storable>(&self, job: &mut Job) -> Result<Report> {
        let mut cost = job.raster::<F>(&self.cost)?;
        let declared = cost.metadata.unit.as_deref().unwrap_or_default();
        let rate = SpeedUnit::of_layer(&cost.frame.name, declared, self.rate)?;
        let is_rate = rate.is_some();
        let limit = self.checked_limit(is_rate)?;
        if let Some(unit) = rate {
            invert(&mut cost, unit)?;
        }
        let wind = self.heading.as_ref().zip(self.elongation.as_ref()).map(<[_; 2]>::from);
        let wind_grids = wind
            .iter()
            .flatten()
            .filter(|given| matches!(given, NumberOrRaster::Raster(_)))
            .count();
        let for_nearest = if self.nearest.is_some() { 13 + BYTES_PER_SOURCE } else { 0 };
        job.require_cells(
            cost.frame.shape,
            (2 + wind_grids + usize::from(self.elevation.is_some())) * size_of::<F>() + for_nearest,
        )?;
        let mut elevation =
            self.elevation.as_ref().map(|path| job.raster::<F>(path)).transpose()?;
        if let Some(raster) = &mut elevation {
            cost.frame.borrow_system_of(&raster.frame, &mut job.notes);
            raster.frame.settle_on(&cost.frame, &mut job.notes)?;
        }
        let elevation = elevation.map(|raster| raster.into_meters(&mut job.notes)).transpose()?;
        let sizes = GroundSizes::of(&cost.frame, &mut job.notes)?;
        let backdrop = Backdrop::new(&cost, elevation.as_ref());
        let (from, to) = (job.regions(&self.from, backdrop)?, job.regions(&self.to, backdrop)?);
        let Raster { frame, values: mut cost, .. } = cost;
        let mut elevation = elevation
            .map(|raster| raster.align(&frame, Resampling::Bilinear, &mut job.notes))
            .transpose()?;
        let sources = job.mask(&from, &frame)?;
        let labels = self
            .nearest
            .as_ref()
            .map(|_| routes::labels_of(&sources, &from, &frame))
            .transpose()?;
        drop(from);
        // Bad targets and bad names are refused before the long work.
        Region::locate(&to, &frame, Outline::IfNeeded, &mut job.notes, |_, _, _| {})?;
        let nodata = OpenNodata::new(&self.from, &cost)?;
        let wind = wind.map(|wind| wind::read::<F>(wind, &frame, &nodata, job)).transpose()?;
        let mut outputs = job.outputs();
        self.nearest
            .iter()
            .chain([&self.output])
            .try_for_each(|path| picture::check(&outputs, path))?;
        self.route.iter().try_for_each(|path| outputs.check(path).map(drop))?;

        elevation.iter_mut().chain([&mut cost]).for_each(|layer| nodata.fill(layer, 0.0));
        let ground = Ground::new(&cost)
            .elevation(elevation.as_ref().map(Grid::view))
            .cell_size(sizes.cell_size())
            .wraps(sizes.wraps());
        let ground = ground.connectivity(self.connectivity.into()).corners(self.corners.into());
        let mut spread = sandtide::spread(ground, &sources).limit(limit);
        if self.inward {
            spread = spread.inward();
        }
        match &wind {
            Some([heading, elongation]) => spread = spread.wind(heading.view(), elongation.view()),
            None if self.any_angle || is_rate => spread = spread.any_angle(),
            None => {}
        }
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
                let targets = routes::targets(&to, &frame, &routes.field().times)?;
                routed = Some(routes::trace(
                    &routes,
                    &targets,
                    (&frame, &sizes),
                    self.route.as_deref(),
                    &mut outputs,
                    job,
                )?);
                for target in targets.iter().filter(|_| picture::is_picture(&self.output)) {
                    lines.push(target.cells(&routes)?);
                }
            }
            routes.into_field()
        } else {
            spread.field(&job.engine).map_err(in_terms_of(&frame))?
        };
        job.warn_of_walls(&field.on_walls);
        job.notes
            .extend(field.overflow.map(|cell| Note::Overflow { row: cell.row, col: cell.col }));
        nodata.restore(&mut cost);
        elevation.iter().chain([&cost]).for_each(|layer| blank_walls(&mut field.times, layer));

        let (label, unit) = (&self.label(&frame, is_rate), if is_rate { " min" } else { "" });
        let result = Times {
            limit: limit.is_finite().then_some(limit),
            layer: Some(&cost),
            elevation: elevation.as_ref(),
            sources: Some(&sources),
            routes: &lines,
            ..Times::new(&frame, &field.times, Wording { title: "Spread over", label, unit })
        };
        let mut report = job.finish(outputs, &self.output, &result)?;
        if let Some(Report { text, json }) = routed {
            report.text += &text;
            report.json["routes"] = json;
        }
        Ok(report)
    }

    fn checked_limit(&self, is_rate: bool) -> Result<f64> {
        if is_rate && self.elevation.is_some() {
            bail!(
                "--elevation cannot go with --rate: its slope is a walker's, who is slower uphill where a fire is faster, and a model's rate of spread already holds the slope"
            );
        }
        match self.limit {
            Some(Limit::Minutes(_)) if !is_rate => {
                bail!(
                    "--limit can have a unit only with --rate; otherwise the result is cost × meters, so give a number of those"
                )
            }
            Some(Limit::Number(limit) | Limit::Minutes(limit)) => Ok(limit),
            None => Ok(f64::INFINITY),
        }
    }

    fn label(&self, frame: &Frame, is_rate: bool) -> String {
        let unit = match frame.transform {
            _ if is_rate => "Minutes",
            Some(_) => "Cost × meters",
            None => "Cost × cells",
        };
        format!("{unit} {} the sources", if self.inward { "to" } else { "from" })
    }
}

/// Turns rates of spread into minutes a meter. A rate of 0 becomes a wall.
fn invert<F: Sample>(rates: &mut Raster<F>, unit: SpeedUnit) -> Result<()> {
    rates.frame.require_place()?;
    for (index, value) in rates.values.values_mut().iter_mut().enumerate() {
        let rate: f64 = (*value).into();
        if rate < 0.0 {
            let (name, cell) = (&rates.frame.name, rates.frame.shape.cell_at(index));
            bail!(
                "{name}: the rate at row {}, column {} is negative ({rate}); if that means no data, the file must declare it as its nodata value",
                cell.row,
                cell.col
            );
        }
        *value = F::narrow(1.0 / (rate.abs() * unit.meters_a_minute));
    }
    Ok(())
}
