use std::path::PathBuf;

use anyhow::Result;
use sandtide_geo::{Outputs, TimeUnit, arrival};

use crate::job::{self, Job, Report, Times};
use crate::options::MapOptions;
use crate::picture;
use sandtide_draw::words::figure;

/// Turn a series of depth rasters into the minute at which water first arrives
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo 1,0,0 > depth_60.csv; echo 2,1,0 > depth_120.csv\n  sandtide arrival depth_*.csv --threshold 0.5 --time-unit s -o arrival.tif"
)]
pub struct Arrival {
    /// Rasters on one grid. The one number in each name is its time
    #[arg(required = true)]
    depth: Vec<PathBuf>,
    /// The depth from which a cell counts as reached
    #[arg(long, value_name = "METERS", allow_negative_numbers = true)]
    threshold: f64,
    /// The unit of the numbers in the names
    #[arg(long, value_name = "s|min|h")]
    time_unit: TimeUnit,
    /// The arrival times: .tif, .asc, .npy, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: MapOptions,
}

impl Arrival {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        picture::check(&Outputs::new(&job.inputs), &self.output)?;
        let found = arrival(&self.depth, self.threshold, self.time_unit, &mut job.inputs)?;
        let words = ["Arrival, on the grid of", "Minute at which the water arrives", " min"];
        let result = Times::new(&found.raster.frame, &found.raster.values, words);
        let mut report = job.finish(Outputs::new(&job.inputs), &self.output, &result)?;
        let interval = figure(found.interval);
        job.inputs.remark(format!(
            "an arrival can be late by one interval of the series, up to {interval} min; allow for that in a study with --margin {interval}min"
        ));
        report.json["interval_min"] = found.interval.into();
        Ok(report)
    }
}
