use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::words::figure;
use sandtide_files::Note;
use sandtide_flags::MapOptions;
use sandtide_geo::TimeStep;
use sandtide_study::{FirstArrival, Minutes};

use crate::job::{self, Job, Report, Times, Wording};
use crate::{help, picture};

/// Turn a series of depth rasters into the minute at which water first arrives
#[derive(clap::Args)]
#[command(
    override_usage = "sandtide arrival [OPTIONS] --threshold <METERS> --output <OUT> <DEPTH>...\n       sandtide arrival [OPTIONS] --threshold <METERS> --time-unit <s|min|h> --output <OUT> <DEPTH>...",
    after_help = help::example_by_system("echo 1,0,0 > depth_60.csv; echo 2,1,0 > depth_120.csv\n  sandtide arrival depth_*.csv --threshold 0.5 --time-unit s -o arrival.tif", "sandtide arrival depth_*.asc --threshold 0.5 --time-unit s -o arrival.tif")
)]
pub struct Arrival {
    /// Rasters on one grid, each with its time or date in its name, or one file that holds the series
    #[arg(required = true)]
    depth: Vec<PathBuf>,
    /// The depth from which a cell counts as reached
    #[arg(long, value_name = "METERS", allow_negative_numbers = true)]
    threshold: f64,
    /// The unit of the times, if the input does not say. For numbered steps, give their length, such as 600s
    #[arg(long, value_name = "s|min|h")]
    time_unit: Option<TimeStep>,
    /// When the event begins, on the series' own clock. It is needed if the series begins late
    #[arg(long, value_name = "T")]
    time_zero: Option<Minutes>,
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
        let mut first =
            FirstArrival::new(self.threshold, self.time_zero, job.inputs.options().budget)?;
        job.inputs.series(
            &self.depth,
            self.time_unit,
            |minute, depth| Ok(first.add(minute, depth)?),
            &mut job.notes,
        )?;
        let found = first.finish()?;
        let wording = Wording {
            title: "Arrival, on the grid of",
            label: "Minute at which the water arrives",
            unit: " min",
        };
        let limit = found.raster.metadata.limit;
        let result =
            Times { limit, ..Times::new(&found.raster.frame, &found.raster.values, wording) };
        let mut report = job.finish(job.outputs(), &self.output, &result)?;
        job.notes.push(Note::Interval { minutes: figure(found.interval) });
        job.notes.extend(limit.map(|minute| Note::StillAdvancing { minute }));
        report.json["interval_min"] = found.interval.into();
        Ok(report)
    }
}
