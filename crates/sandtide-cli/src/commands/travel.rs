use anyhow::Result;
use sandtide_draw::finding;
use sandtide_draw::words::{count, duration, hectares};
use sandtide_files::study::{self, Contents};
use sandtide_flags::{MapOptions, PLACES_HELP, TravelFlags};

use crate::help;
use crate::job::{self, Job, Report};
use crate::study::{tell_folder, tell_refuges};

/// Find the time from everywhere to the nearest of some places, with no hazard
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{}", help::example("sandtide demo -o town\n  sandtide travel --to town/refuges.csv --roads town/roads.geojson \\\n      --elevation town/elevation.tif --people town/residents.csv --bands 5,10,15 -o trips")))]
pub struct Travel {
    #[command(flatten)]
    flags: TravelFlags,
    #[command(flatten)]
    options: MapOptions,
}

impl Travel {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        let folder = &self.flags.output;
        study::check_folder(folder, Contents::Travel, false)?;
        let (travel, basemap) = job.study().travel(self.flags.description())?;
        job.progress.stage("Writing");
        let presentation = job.presentation(basemap);
        study::save_travel(&travel, &presentation, folder, job.outputs())?;

        let mut text = finding::of_travel(&travel).join(" ") + "\n";
        for band in &travel.summary.within {
            let amount =
                band.people.map_or_else(|| format!("{} ha", hectares(band.area_m2)), count);
            text += &format!("{amount:>9} within {}\n", duration(band.minutes));
        }
        text += &tell_refuges("They are nearest to these places:", &travel.trips);
        Ok(Report {
            text: text + &tell_folder(folder, &travel.trips),
            json: travel.summary.to_json(&presentation.warnings),
        })
    }
}
