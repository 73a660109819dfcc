use std::path::PathBuf;

use anyhow::Result;
use sandtide::LevelCurve;
use sandtide::unit::Mask;
use sandtide_files::Note;
use sandtide_flags::{Connectivity, MapOptions, PLACES_HELP};
use sandtide_formats::Storable;
use sandtide_geo::{Backdrop, GroundSizes, Raster};
use sandtide_study::{Source, positive};

use crate::job::{self, Job, OpenNodata, Report, Times, Wording, blank_walls, in_terms_of};
use crate::picture;

/// Find the water level, or the minute, at which each cell floods
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  sandtide demo -o town\n  sandtide flood town/elevation.tif --from cell:100,0 --level 0:0,30min:6 -o arrival.tif"))]
pub struct Flood {
    /// Ground heights. Nodata is a wall
    elevation: PathBuf,
    /// Where the water comes from, such as below:0 or nodata for the sea
    #[arg(long, value_name = "PLACES", required = true, allow_hyphen_values = true)]
    from: Vec<Source>,
    /// The levels, or with --level the minutes: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The water level in meters: one number, TIME:LEVEL,... or a CSV of time and level
    #[arg(long, value_name = "CURVE", allow_negative_numbers = true)]
    level: Option<String>,
    /// How fast the water's front moves, in any direction [default: at once]
    #[arg(long, value_name = "M/S", requires = "level", value_parser = positive)]
    speed: Option<f64>,
    /// The number of neighbors
    #[arg(long, value_name = "4|8", hide_possible_values = true, default_value = "8")]
    connectivity: Connectivity,
    /// Work in single precision, in half the memory
    #[arg(long)]
    float32: bool,
    #[command(flatten)]
    options: MapOptions,
}

impl Flood {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| {
            if self.float32 { self.compute::<f32>(job) } else { self.compute::<f64>(job) }
        })
    }

    pub fn compute<F: Storable>(&self, job: &mut Job) -> Result<Report> {
        let level = self
            .level
            .as_ref()
            .map(|curve| job.inputs.level_curve(curve, &mut job.notes))
            .transpose()?;
        let land = job.raster::<F>(&self.elevation)?.into_meters(&mut job.notes)?;
        land.frame.refuse_hidden_degrees()?;
        job.require_cells(
            land.frame.shape,
            size_of::<F>() * (2 + 2 * usize::from(self.speed.is_some())),
        )?;
        let sizes = self.speed.map(|_| GroundSizes::of(&land.frame, &mut job.notes)).transpose()?;
        let from = job.regions(&self.from, Backdrop::new(&land, Some(&land)))?;
        let Raster { frame, values: mut elevation, .. } = land;
        let sources = job.mask(&{ from }, &frame)?;
        let nodata = OpenNodata::new(&self.from, &elevation)?;
        // Lower than any land, and than any level that the water starts at.
        nodata.fill(&mut elevation, f32::MIN.into());
        let outputs = job.outputs();
        picture::check(&outputs, &self.output)?;

        let mut flood = sandtide::flood(&elevation, &sources)
            .wraps(frame.wraps())
            .connectivity(self.connectivity.into());
        let sea = picture::is_picture(&self.output)
            .then(|| sea(flood, level.as_ref(), job))
            .transpose()
            .map_err(in_terms_of(&frame))?;
        flood = flood.level(level.as_ref());
        if let (Some(speed), Some(sizes)) = (self.speed, &sizes) {
            frame.require_place()?;
            flood = flood.speed(speed * 60.0).any_angle().cell_size(sizes.cell_size());
        }
        let mut field = flood.field(&job.engine).map_err(in_terms_of(&frame))?;
        job.warn_of_walls(&field.on_walls);
        nodata.restore(&mut elevation);
        blank_walls(&mut field.times, &elevation);
        if !field.times.values().iter().any(|&time| time.into().is_finite()) {
            job.notes.push(Note::NothingFloods);
        }
        let (label, unit) = match level {
            Some(_) => ("Minute at which each cell floods", " min"),
            None => ("Water level at which each cell floods, in meters", ""),
        };
        let result = Times {
            layer: Some(&elevation),
            elevation: Some(&elevation),
            sources: Some(&sources),
            sea: sea.as_ref(),
            ..Times::new(&frame, &field.times, Wording { title: "Flood over", label, unit })
        };
        job.finish(outputs, &self.output, &result)
    }
}

/// The ground that is under water before it rises: at the curve's first level, or else at 0.
fn sea<F: Storable>(
    flood: sandtide::Flood<'_, F>,
    curve: Option<&LevelCurve>,
    job: &Job,
) -> sandtide::Result<Mask> {
    let levels = flood.field(&job.engine)?.times;
    let is_sea = |level: f64| {
        curve.map_or(level <= 0.0, |curve| curve.time_at(level) <= curve.time_at(f64::MIN))
    };
    Mask::from_fn(levels.shape(), |cell| is_sea(levels[cell].into()))
}
