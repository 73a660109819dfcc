use anyhow::Result;
use sandtide_draw::advice;
use sandtide_draw::words::{self, count, premise};
use sandtide_files::study::{self, Contents};
use sandtide_flags::{EvacuateFlags, MapOptions, PLACES_HELP};
use sandtide_study::{Evacuation, Status};

use crate::help;
use crate::job::{self, Job, Report};
use crate::study::{ROWS_SHOWN, tell_folder, tell_refuges};

const CLOSURES_SHOWN: usize = 5;

/// Find who gets out ahead of a hazard, where they go, and how late they can leave
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{}", help::example("sandtide demo -o town\n  sandtide evacuate --hazard town/arrival.tif --roads town/roads.geojson \\\n      --safe town/refuges.csv --people town/residents.csv --delay 8min -o study")))]
pub struct Evacuate {
    #[command(flatten)]
    flags: EvacuateFlags,
    #[command(flatten)]
    options: MapOptions,
}

impl Evacuate {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    pub fn compute(&self, job: &mut Job) -> Result<Report> {
        let (description, folder) = (self.flags.description(), &self.flags.output);
        study::check_folder(folder, Contents::of(&description), false)?;
        let (evacuation, basemap) = job.study().evacuate(description)?;
        job.progress.stage("Writing");
        let presentation = job.presentation(basemap);
        study::save(&evacuation, &presentation, folder, job.outputs())?;
        let finding = if evacuation.scene.people().is_some() {
            tell_people(&evacuation)
        } else {
            tell_areas(&evacuation)
        };
        let text = format!(
            "{finding}{}\n{}{}",
            words::hazard_range(&evacuation.scene),
            tell_plan(&evacuation),
            tell_folder(folder)
        );
        Ok(Report { text, json: evacuation.summary.to_json(&presentation.warnings) })
    }
}

fn tell_people(evacuation: &Evacuation) -> String {
    let mut text = words::finding(evacuation).join(" ") + "\n";
    let no_route = evacuation.summary.people_by_status.no_route;
    if no_route > 0.0 {
        let verb = if count(no_route) == "1" { "has" } else { "have" };
        text += &format!("Of the trapped, {} {verb} no route at any time.\n", count(no_route));
    }
    text.extend(words::clearance(&evacuation.summary).map(|sentence| sentence + "\n"));
    let how = if evacuation.summary.without_place.is_some() {
        "In the plan that places the most"
    } else {
        "Taking the route that stays open longest"
    };
    text + &tell_refuges(&format!("{how}, the others go to these refuges:"), evacuation)
}

fn tell_plan(evacuation: &Evacuation) -> String {
    let summary = &evacuation.summary;
    let mut lines = advice::from_plan(evacuation);
    for site in summary.sites.iter().filter(|sites| sites.len() > 1).flatten().take(ROWS_SHOWN) {
        lines.push(format!(
            "{:>9} saved by a refuge at {}",
            count(site.saves),
            advice::coordinates(site.position())
        ));
    }
    for closure in summary.closures.iter().flatten().take(CLOSURES_SHOWN) {
        lines.push(format!(
            "{:>9} {} without {}",
            count(closure.lost()),
            if closure.without_place.is_some() { "trapped or with no place" } else { "trapped" },
            words::named("number", &closure.name)
        ));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn tell_areas(evacuation: &Evacuation) -> String {
    let areas = evacuation.summary.area_m2_by_status;
    let line = |status: Status| format!("{:>12.2} ha {}\n", areas[status] / 1e4, status.name());
    format!(
        "{}, the ground divides like this (--people would count people):\n{}",
        premise(evacuation),
        Status::ALL.map(line).concat()
    )
}
