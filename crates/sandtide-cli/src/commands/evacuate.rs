use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::words::{self, count, premise};
use sandtide_geo::study::{Status, Study, Summary};

use crate::job::{self, Job, Report};
use crate::options::{MapOptions, PLACES_HELP};
use crate::study::StudyOptions;

/// More would not be read aloud. The summary file has them all.
const REFUGES_SHOWN: usize = 12;

/// Find who gets out ahead of a hazard, where they go, and how late they can leave
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  sandtide demo -o town\n  sandtide evacuate --hazard town/arrival.tif --roads town/roads.geojson \\\n      --safe town/refuges.csv --people town/residents.csv --delay 8min -o study"))]
pub struct Evacuate {
    #[command(flatten)]
    study: StudyOptions,
    /// Points, each one person or with a count column, or a raster of counts
    #[arg(long, value_name = "FILE")]
    people: Option<PathBuf>,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    options: MapOptions,
}

impl Evacuate {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    pub fn compute(&self, job: &mut Job) -> Result<Report> {
        let study = self.study.study();
        let evacuation = study.evacuate(self.people.as_deref(), &mut job.inputs, &job.engine)?;
        job.progress.stage("Writing");
        let mut outputs = evacuation.stage(&self.output, &mut job.inputs)?;
        let report = self.output.join("report.html");
        outputs.stage_text(&report, &sandtide_draw::report(&study, &evacuation)?)?;
        outputs.commit()?;
        let summary = &evacuation.summary;
        let finding = words::finding(&study, summary)
            .map_or_else(|| tell_areas(summary, &study), |finding| tell_people(finding, summary));
        let text = format!(
            "{finding}{}\nThe results are in {}. Open {} to see them.\n",
            words::hazard_range(summary.hazard_range, &study),
            self.output.display(),
            report.display(),
        );
        Ok(Report { text, json: summary.json() })
    }
}

fn tell_people(finding: [String; 2], summary: &Summary) -> String {
    let mut text = finding.join(" ") + "\n";
    let no_route = summary.people_by_status[Status::NoRoute as usize - 1];
    if no_route > 0.0 {
        text += &format!("Of the trapped, {} have no route at any time.\n", count(no_route));
    }
    let refuges = summary.busiest_refuges();
    if !refuges.is_empty() {
        text += "Taking the route that stays open longest, the others go to these refuges:\n";
        for (name, people) in refuges.iter().take(REFUGES_SHOWN) {
            text += &format!("{:>9} to {}\n", count(*people), words::refuge(name));
        }
    }
    if let Some(rest @ [_, ..]) = refuges.get(REFUGES_SHOWN..) {
        text += &format!(
            "{:>9} to {} more\n",
            count(rest.iter().map(|refuge| refuge.1).sum()),
            rest.len()
        );
    }
    let moved = summary.moved_people;
    if moved.count > 0.0 {
        text += &format!(
            "{} first walk straight to walkable ground: {:.0} m on average, {:.0} m at most.\n",
            count(moved.count),
            moved.mean,
            moved.max
        );
    }
    text
}

fn tell_areas(summary: &Summary, study: &Study) -> String {
    let areas = Status::ALL
        .iter()
        .zip(summary.area_by_status)
        .map(|(status, area)| format!("{:>12.2} ha {}\n", area / 1e4, status.name()));
    format!(
        "{}, the ground divides like this (--people would count people):\n{}",
        premise(study),
        areas.collect::<String>()
    )
}
