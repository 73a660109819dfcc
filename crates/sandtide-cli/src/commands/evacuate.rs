use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::words::{self, count, premise};
use sandtide_draw::{Basemap, Presentation, summary_json};
use sandtide_files::{Source, study};
use sandtide_study::{Evacuation, Status};

use crate::advice;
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
    /// Points or polygons, each one person or with a column of counts, or a raster of counts
    #[arg(long, value_name = "FILE")]
    people: Option<PathBuf>,
    /// The column that counts them [default: one named people, population or count]
    #[arg(long, value_name = "NAME", requires = "people")]
    people_column: Option<String>,
    /// The report's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Whom the report credits for the data or the study
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    /// A georeferenced photograph or map, to put beneath the report's: any raster, or a JPEG
    #[arg(long, value_name = "RASTER")]
    basemap: Option<PathBuf>,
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
        study::check_folder(&self.output, false)?;
        let basemap = self
            .basemap
            .as_ref()
            .map(|path| job.inputs.picture(path, &mut job.notes))
            .transpose()?;
        let scene = self.study.scene(
            self.people.clone().map(Source::File),
            self.people_column.clone(),
            job,
        )?;
        let basemap =
            basemap.map(|picture| Basemap::new(picture, &scene, &mut job.notes)).transpose()?;
        let evacuation =
            job.noting(|engine, notes| scene.evacuate(self.study.departure(), engine, notes))?;
        job.progress.stage("Writing");
        let (title, credit) = (self.title.clone(), self.credit.clone());
        let presentation =
            Presentation { title, credit, basemap, warnings: advice::warnings(&job.notes) };
        study::save(&evacuation, &presentation, &self.output, job.outputs())?;
        let text = format!(
            "{}{}\nThe results are in {}. Open {} to see them.\n",
            if scene.people.is_some() { tell_people(&evacuation) } else { tell_areas(&evacuation) },
            words::hazard_range(&scene),
            self.output.display(),
            self.output.join("report.html").display(),
        );
        Ok(Report { text, json: summary_json(&evacuation, &presentation.warnings) })
    }
}

fn tell_people(evacuation: &Evacuation) -> String {
    let (summary, names) = (&evacuation.summary, evacuation.scene.refuge_names());
    let mut text = words::finding(evacuation).join(" ") + "\n";
    let no_route = summary.people_by_status[Status::NoRoute.index()];
    if no_route > 0.0 {
        let verb = if count(no_route) == "1" { "has" } else { "have" };
        text += &format!("Of the trapped, {} {verb} no route at any time.\n", count(no_route));
    }
    let refuges = summary.busiest_refuges();
    if !refuges.is_empty() {
        text += "Taking the route that stays open longest, the others go to these refuges:\n";
        for &(refuge, people) in refuges.iter().take(REFUGES_SHOWN) {
            text += &format!("{:>9} to {}\n", count(people), words::refuge(&names[refuge]));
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

fn tell_areas(evacuation: &Evacuation) -> String {
    let areas = Status::ALL
        .iter()
        .zip(evacuation.summary.area_by_status)
        .map(|(status, area)| format!("{:>12.2} ha {}\n", area / 1e4, status.name()));
    format!(
        "{}, the ground divides like this (--people would count people):\n{}",
        premise(evacuation.departure),
        areas.collect::<String>()
    )
}
