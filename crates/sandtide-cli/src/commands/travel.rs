use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::travel_json;
use sandtide_draw::words::{self, count, duration, hectares};
use sandtide_files::Source;
use sandtide_files::study::{self, Contents, RoadSpeedSource, SpeedTable};
use sandtide_flags::{GroundOptions, MapOptions, PLACES_HELP, ResultOptions, place};
use sandtide_geo::parse_duration;
use sandtide_study::BANDS;

use crate::help;
use crate::job::{self, Job, Report};
use crate::study::{tell_folder, tell_refuges};

/// Find the time from everywhere to the nearest of some places, with no hazard
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{}", help::example("sandtide demo -o town\n  sandtide travel --to town/refuges.csv --roads town/roads.geojson \\\n      --elevation town/elevation.tif --people town/residents.csv --bands 5,10,15 -o trips")))]
pub struct Travel {
    /// Where people go, such as clinics
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true, required = true)]
    to: Vec<Source>,
    /// Count the people and the ground within each of these times
    #[arg(long, value_name = "T,T,...", value_delimiter = ',', value_parser = parse_duration, default_values_t = BANDS)]
    bands: Vec<f64>,
    #[command(flatten)]
    ground: GroundOptions,
    /// Each class of road with its speed, under a heading that names the unit, such as `speed (km/h)`
    #[arg(long, value_name = "TABLE.csv", requires_all = ["roads", "road_column"])]
    road_speeds: Option<PathBuf>,
    /// The roads' column that holds their classes
    #[arg(long, value_name = "NAME", requires = "road_speeds")]
    road_column: Option<String>,
    #[command(flatten)]
    results: ResultOptions,
    #[command(flatten)]
    options: MapOptions,
}

impl Travel {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        let (results, speed) = (&self.results, self.ground.speed);
        study::check_folder(&results.output, Contents::Travel, false)?;
        let (mut request, settings) = results.added_to(self.ground.request());
        request.safe = self.to.clone();
        let table = self.road_speeds.clone().map(SpeedTable::File).zip(self.road_column.clone());
        request.road_speeds =
            table.map(|(table, column)| RoadSpeedSource { table, column, walking: speed });
        let (travel, basemap) = job.study().travel(request, settings, speed, &self.bands)?;
        job.progress.stage("Writing");
        let presentation = results.presentation(basemap, &job.notes);
        study::save_travel(&travel, &presentation, &results.output, job.outputs())?;

        let mut text = words::travel_finding(&travel).join(" ") + "\n";
        for band in &travel.bands {
            let amount = travel
                .trips
                .summary
                .people
                .map_or_else(|| format!("{} ha", hectares(band.area)), |_| count(band.people));
            text += &format!("{amount:>9} within {}\n", duration(band.minutes));
        }
        text += &tell_refuges("They are nearest to these places:", &travel.trips);
        Ok(Report {
            text: text + &tell_folder(&results.output),
            json: travel_json(&travel, &presentation.warnings),
        })
    }
}
