use std::path::PathBuf;

use anyhow::Result;
use sandtide_geo::{GroundSizes, Outputs, Place, Raster, Sample, read_level_curve, require_memory};

use crate::job::{self, Job, Report, Times, blank_walls, in_terms_of};
use crate::options::{Connectivity, MapOptions, PLACES_HELP};
use crate::picture;

/// Find the water level, or the minute, at which each cell floods
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  sandtide demo -o town\n  sandtide flood town/elevation.tif --from cell:100,0 --level 0:0,30min:6 -o arrival.tif"))]
pub struct Flood {
    /// Ground heights. Nodata is a wall
    elevation: PathBuf,
    /// Where the water comes from, such as below:0 for the sea
    #[arg(long, value_name = "PLACES", required = true, allow_hyphen_values = true)]
    from: Vec<Place>,
    /// The levels, or with --level the minutes: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The water level over time, as TIME:LEVEL,... or a CSV of time and level
    #[arg(long, value_name = "CURVE")]
    level: Option<String>,
    /// How fast the water's front moves [default: at once]
    #[arg(long, value_name = "M/S", requires = "level", value_parser = crate::options::positive)]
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

    pub fn compute<F: Sample>(&self, job: &mut Job) -> Result<Report> {
        let level = self
            .level
            .as_ref()
            .map(|curve| read_level_curve(curve, &mut job.inputs))
            .transpose()?;
        let Raster { frame, values: elevation, .. } = job.inputs.raster::<F>(&self.elevation)?;
        frame.refuse_unlabeled_degrees()?;
        require_memory(frame.shape, size_of::<F>() * (2 + usize::from(self.speed.is_some())))?;
        let sizes = self.speed.map(|_| GroundSizes::of(&frame, &mut job.inputs)).transpose()?;
        job.inputs.elevation = Some(self.elevation.clone());
        let sources = job.mask_of(&self.from, &frame)?;
        let outputs = Outputs::new(&job.inputs);
        picture::check(&outputs, &self.output)?;

        let mut flood = sandtide::flood(&elevation, &sources)
            .level(level.as_ref())
            .connectivity(self.connectivity.into());
        if let (Some(speed), Some(sizes)) = (self.speed, &sizes) {
            flood = flood.speed(speed * 60.0).cell_size(sizes.cell_size());
        }
        let mut field = flood.field(&job.engine).map_err(in_terms_of(&frame))?;
        job.warn_of_walls(&field.on_walls);
        if !field.times.values().iter().any(|&time| time.into().is_finite()) {
            job.inputs
                .warn("nothing floods: the water never rises to the ground at any source".into());
        }
        blank_walls(&mut field.times, &elevation);
        let words = match level {
            Some(_) => ["Flood over", "Minute at which each cell floods", " min"],
            None => ["Flood over", "Water level at which each cell floods, in meters", ""],
        };
        let result = Times {
            layer: Some(&elevation),
            elevation: Some(&elevation),
            ..Times::new(&frame, &field.times, words)
        };
        job.finish(outputs, &self.output, &result)
    }
}
