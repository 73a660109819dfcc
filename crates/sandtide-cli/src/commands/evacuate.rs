use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::words::{self, count, premise};
use sandtide_draw::{advice, summary_json};
use sandtide_files::Source;
use sandtide_files::study::{self, ClosureSource, Contents, Questions, Request};
use sandtide_study::{Evacuation, Settings, Status};

use crate::job::{self, Job, Report};
use crate::options::{MapOptions, PLACES_HELP, place};
use crate::study::{ROWS_SHOWN, ResultOptions, StudyOptions, file, tell_refuges};

const CLOSURES_SHOWN: usize = 5;

/// Find who gets out ahead of a hazard, where they go, and how late they can leave
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  sandtide demo -o town\n  sandtide evacuate --hazard town/arrival.tif --roads town/roads.geojson \\\n      --safe town/refuges.csv --people town/residents.csv --delay 8min -o study"))]
pub struct Evacuate {
    #[command(flatten)]
    study: StudyOptions,
    #[command(flatten)]
    results: ResultOptions,
    /// The people's column with their own delays. A blank is --delay
    #[arg(long, value_name = "NAME", requires = "people")]
    delay_column: Option<String>,
    /// The people's column with their own speeds in m/s. A blank is --speed
    #[arg(long, value_name = "NAME", requires = "people")]
    speed_column: Option<String>,
    /// Find the best sites for this many new refuges
    #[arg(long, value_name = "K", requires = "people")]
    add_refuges: Option<usize>,
    /// Choose those sites among these places [default: all walkable ground]
    #[arg(long, value_name = "PLACES", value_parser = place, allow_hyphen_values = true, requires = "add_refuges")]
    candidates: Vec<Source>,
    /// The refuges' column with the people that each holds. A blank is no limit
    #[arg(long, value_name = "NAME", requires_all = ["people", "safe"])]
    capacity_column: Option<String>,
    /// Count the trapped with each of a file's features as a barrier, or with `roads`, without each road
    #[arg(long, value_name = "FILE|roads", requires = "people")]
    closures: Option<PathBuf>,
    /// Count the people and the trapped in each of these polygons
    #[arg(long, value_name = "FILE", requires = "people")]
    zones: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

impl Evacuate {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    pub fn compute(&self, job: &mut Job) -> Result<Report> {
        let results = &self.results;
        study::check_folder(
            &results.output,
            Contents::Study { has_sites: self.add_refuges.is_some() },
            false,
        )?;
        let (request, settings) = results.added_to(self.study.request());
        let request =
            Request { candidates: self.candidates.clone(), zones: file(&self.zones), ..request };
        let settings = Settings {
            delay_column: self.delay_column.clone(),
            speed_column: self.speed_column.clone(),
            capacity_column: self.capacity_column.clone(),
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
        let (evacuation, basemap) =
            job.study().evacuate(request, settings, self.study.departure(), questions)?;
        let presentation = results.presentation(basemap, job);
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
            results.tell()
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
