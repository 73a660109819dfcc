use std::path::PathBuf;

use anyhow::{Result, bail};
use sandtide::unit::{self, NEVER, Strength};
use sandtide_flags::{Connectivity, MapOptions};
use sandtide_geo::Raster;

use crate::job::{self, Job, Report, Times, Wording};
use crate::{help, picture};

/// Find the wave in which each cell falls
#[derive(clap::Args)]
#[command(
    after_help = help::example_by_system("echo 0,1,1,2 > strength.csv\n  sandtide erode strength.csv -o waves.npy", "sandtide demo -o town\n  sandtide erode town/land-cover.tif -o waves.npy")
)]
pub struct Erode {
    /// How many empty neighbors make each cell fall. 0 is empty, and nodata never falls
    strength: PathBuf,
    /// The waves: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The number of neighbors
    #[arg(long, value_name = "4|8", hide_possible_values = true, default_value = "8")]
    connectivity: Connectivity,
    /// What lies beyond the edge
    #[arg(long, default_value = "solid")]
    outside: Outside,
    #[command(flatten)]
    options: MapOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Outside {
    Solid,
    Empty,
}

impl Erode {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        let Raster { frame, mut values, .. } = job.raster::<f64>(&self.strength)?;
        job.require_cells(frame.shape, 14)?;
        let outputs = job.outputs();
        picture::check(&outputs, &self.output)?;
        if let Some(cell) = frame.shape.cells().find(|&cell| values[cell] < 0.0) {
            bail!(
                "{}: the strength at row {}, column {} is negative ({})",
                frame.name,
                cell.row,
                cell.col,
                values[cell]
            );
        }
        let counts = values
            .view()
            .map(|strength| if strength.is_nan() { u8::MAX } else { strength.ceil() as u8 })?;
        let strength = Strength::new(&counts, &job.engine)?;
        let outside = if self.outside == Outside::Empty {
            unit::Outside::Empty
        } else {
            unit::Outside::Solid
        };
        let waves = unit::erode(&strength)
            .connectivity(self.connectivity.into())
            .outside(outside)
            .times(&job.engine)?;
        for (value, &wave) in
            values.values_mut().iter_mut().zip(waves.values()).filter(|(value, _)| !value.is_nan())
        {
            *value = if wave == NEVER { f64::INFINITY } else { wave.into() };
        }
        job.finish(
            outputs,
            &self.output,
            &Times::new(
                &frame,
                &values,
                Wording {
                    title: "Erosion of",
                    label: "Wave in which each cell falls",
                    unit: " waves",
                },
            ),
        )
    }
}
