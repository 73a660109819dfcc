//! The flags of a series of depths.

use std::path::PathBuf;

use sandtide_files::{Inputs, Note, Result};
use sandtide_geo::TimeStep;
use sandtide_study::{Arrival, FirstArrival, Minutes};

#[derive(clap::Args)]
pub struct SeriesFlags {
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
}

impl SeriesFlags {
    /// Reads the series, one step at a time.
    pub fn arrival(&self, inputs: &mut Inputs, notes: &mut Vec<Note>) -> Result<Arrival> {
        let mut first = FirstArrival::new(self.threshold, self.time_zero, inputs.options().budget)?;
        inputs.series(
            &self.depth,
            self.time_unit,
            |minute, depth| Ok(first.add(minute, depth)?),
            notes,
        )?;
        let found = first.finish()?;
        notes.push(Note::Interval { minutes: sandtide_draw::words::figure(found.interval) });
        notes.extend(found.raster.metadata.limit.map(|minute| Note::StillAdvancing { minute }));
        Ok(found)
    }
}
