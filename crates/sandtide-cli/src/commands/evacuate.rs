use anyhow::Result;
use sandtide_draw::words::{self, count, premise};
use sandtide_draw::{advice, summary_json};
use sandtide_files::study::{self, Contents};
use sandtide_flags::{EvacuateOptions, MapOptions, PLACES_HELP};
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
    flags: EvacuateOptions,
    #[command(flatten)]
    options: MapOptions,
}

impl Evacuate {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    pub fn compute(&self, job: &mut Job) -> Result<Report> {
        let results = &self.flags.results;
        study::check_folder(
            &results.output,
            Contents::Study { has_sites: self.flags.add_refuges.is_some() },
            false,
        )?;
        let (evacuation, basemap) = self.flags.ask(&mut job.study())?;
        job.progress.stage("Writing");
        let presentation = results.presentation(basemap, &job.notes);
        study::save(&evacuation, &presentation, &results.output, job.outputs())?;
        let finding = if evacuation.scene.people.is_some() {
            tell_people(&evacuation)
        } else {
            tell_areas(&evacuation)
        };
        let text = format!(
            "{finding}{}\n{}{}",
            words::hazard_range(&evacuation.scene),
            tell_plan(&evacuation),
            tell_folder(&results.output)
        );
        Ok(Report { text, json: summary_json(&evacuation, &presentation.warnings) })
    }
}

fn tell_people(evacuation: &Evacuation) -> String {
    let mut text = words::finding(evacuation).join(" ") + "\n";
    let no_route = evacuation.summary.people_by_status[Status::NoRoute.index()];
    if no_route > 0.0 {
        let verb = if count(no_route) == "1" { "has" } else { "have" };
        text += &format!("Of the trapped, {} {verb} no route at any time.\n", count(no_route));
    }
    let how = if evacuation.summary.without_place.is_some() {
        "In the plan that places the most"
    } else {
        "Taking the route that stays open longest"
    };
    text + &tell_refuges(&format!("{how}, the others go to these refuges:"), evacuation)
}

fn tell_plan(evacuation: &Evacuation) -> String {
    let (plan, mut lines) = (&evacuation.plan, advice::from_plan(evacuation));
    for site in plan
        .sites
        .iter()
        .filter(|sites| sites.chosen.len() > 1)
        .flat_map(|sites| &sites.chosen)
        .take(ROWS_SHOWN)
    {
        lines.push(format!(
            "{:>9} saved by a refuge at {}",
            count(site.saves),
            advice::coordinates(site.position)
        ));
    }
    for lost in plan.closures.iter().flatten().take(CLOSURES_SHOWN) {
        lines.push(format!(
            "{:>9} trapped without {}",
            count(lost.trapped),
            words::named("number", &lost.name)
        ));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn tell_areas(evacuation: &Evacuation) -> String {
    let areas = Status::ALL
        .iter()
        .zip(evacuation.summary.area_by_status)
        .map(|(status, area)| format!("{:>12.2} ha {}\n", area / 1e4, status.name()));
    format!(
        "{}, the ground divides like this (--people would count people):\n{}",
        premise(evacuation),
        areas.collect::<String>()
    )
}
