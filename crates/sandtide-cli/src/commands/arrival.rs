use std::path::PathBuf;

use anyhow::Result;
use sandtide_flags::{MapOptions, SeriesFlags};

use crate::job::{self, Job, Report, Times, Wording};
use crate::{help, picture};

/// Turn a series of depth rasters into the minute at which water first arrives
#[derive(clap::Args)]
#[command(
    override_usage = "sandtide arrival [OPTIONS] --threshold <METERS> --output <OUT> <DEPTH>...\n       sandtide arrival [OPTIONS] --threshold <METERS> --time-unit <s|min|h> --output <OUT> <DEPTH>...",
    after_help = help::example_by_system("echo 1,0,0 > depth_60.csv; echo 2,1,0 > depth_120.csv\n  sandtide arrival depth_*.csv --threshold 0.5 --time-unit s -o arrival.tif", "sandtide arrival depth_*.asc --threshold 0.5 --time-unit s -o arrival.tif")
)]
pub struct Arrival {
    #[command(flatten)]
    series: SeriesFlags,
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
        picture::check(&job.outputs(), &self.output)?;
        let found = self.series.arrival(&mut job.inputs, &mut job.notes)?;
        let wording = Wording {
            title: "Arrival, on the grid of",
            label: "Minute at which the water arrives",
            unit: " min",
        };
        let limit = found.raster.metadata.limit;
        let result =
            Times { limit, ..Times::new(&found.raster.frame, &found.raster.values, wording) };
        let mut report = job.finish(job.outputs(), &self.output, &result)?;
        report.json["interval_min"] = found.interval.into();
        Ok(report)
    }
}
