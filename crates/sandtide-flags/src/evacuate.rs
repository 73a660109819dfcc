//! All that an evacuation study can be asked.

use std::path::PathBuf;

use sandtide_draw::Basemap;
use sandtide_files::study::{ClosureSource, Questions, Request, Run};
use sandtide_files::{Result, Source};
use sandtide_study::{Evacuation, Settings};

use crate::options::place;
use crate::study::{ResultOptions, StudyOptions, file};

#[derive(clap::Args)]
pub struct EvacuateOptions {
    #[command(flatten)]
    study: StudyOptions,
    #[command(flatten)]
    pub results: ResultOptions,
    /// The people's column with their own delays. A blank is --delay
    #[arg(long, value_name = "NAME", requires = "people")]
    delay_column: Option<String>,
    /// The people's column with their own speeds in m/s. A blank is --speed
    #[arg(long, value_name = "NAME", requires = "people")]
    speed_column: Option<String>,
    /// Find the best sites for this many new refuges
    #[arg(long, value_name = "K", requires = "people")]
    pub add_refuges: Option<usize>,
    /// Choose those sites among these places [default: all walkable ground]
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true, requires = "add_refuges")]
    candidates: Vec<Source>,
    /// The refuges' column with the people that each holds. A blank is no limit
    #[arg(long, value_name = "NAME", requires_all = ["people", "safe"])]
    capacity_column: Option<String>,
    /// Leave out the refuge of this name. One that has no name goes by its number
    #[arg(long, value_name = "NAME", requires = "safe", allow_hyphen_values = true)]
    without_refuge: Vec<String>,
    /// Count the trapped with each of a file's features as a barrier, or with `roads`, without each road
    #[arg(long, value_name = "FILE|roads", requires = "people")]
    closures: Option<PathBuf>,
    /// Count the people and the trapped in each of these polygons
    #[arg(long, value_name = "FILE", requires = "people")]
    zones: Option<PathBuf>,
}

impl EvacuateOptions {
    pub fn ask(&self, run: &mut Run<'_>) -> Result<(Evacuation, Option<Basemap>)> {
        let (request, settings) = self.results.added_to(self.study.request());
        let request =
            Request { candidates: self.candidates.clone(), zones: file(&self.zones), ..request };
        let settings = Settings {
            delay_column: self.delay_column.clone(),
            speed_column: self.speed_column.clone(),
            capacity_column: self.capacity_column.clone(),
            without_refuges: self.without_refuge.clone(),
            ..settings
        };
        let closures = self.closures.clone().map(|path| {
            if path.as_os_str() == "roads" {
                ClosureSource::Roads
            } else {
                ClosureSource::Features(Source::File(path))
            }
        });
        let questions = Questions { add_refuges: self.add_refuges, closures };
        run.evacuate(request, settings, self.study.departure(), questions)
    }
}
