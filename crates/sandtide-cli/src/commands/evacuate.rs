use anyhow::Result;
use sandtide_draw::advice::{Advice, Adviser};
use sandtide_draw::words::{self, count};
use sandtide_draw::{Audience, coordinates, finding};
use sandtide_files::study::{self, Contents};
use sandtide_flags::{EvacuateFlags, MapOptions, PLACES_HELP};
use sandtide_study::{Evacuation, Minutes, Status, Zone};
use serde_json::Value;

use crate::help;
use crate::job::{self, Job, Report};
use crate::study::{ROWS_SHOWN, tell_folder, tell_refuges};

const CLOSURES_SHOWN: usize = 5;

/// Find who gets out ahead of a hazard, where they go, and how late they can leave
#[derive(clap::Args)]
#[command(override_usage = "sandtide evacuate [OPTIONS] --hazard <RASTER> --output <DIR>")]
#[command(after_long_help = format!("{PLACES_HELP}\n\n{}", help::example("sandtide demo -o town\n  sandtide evacuate --hazard town/arrival.tif --roads town/roads.geojson \\\n      --safe town/refuges.csv --people town/residents.csv --delay 8min -o study")))]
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
        let (evacuation, json) = self.save(job)?;
        let adviser = &Adviser::new(&evacuation, Audience::Planner);
        let finding = match evacuation.scene.people() {
            Some(_) => tell_people(&evacuation, adviser),
            None => tell_areas(&evacuation),
        };
        let text = format!(
            "{finding}{}\n{}{}",
            words::hazard_range(&evacuation.scene),
            tell_plan(&evacuation, adviser),
            tell_folder(&self.flags.output, &evacuation)
        );
        // Freeing a county takes a second, which the end of the process need not wait for.
        rayon::spawn(move || drop(evacuation));
        Ok(Report { text, json })
    }

    /// Runs the study and writes its folder. Gives it, with its summary.
    pub fn save(&self, job: &mut Job) -> Result<(Evacuation, Value)> {
        let (description, folder) = (self.flags.description(), &self.flags.output);
        study::check_folder(folder, Contents::of(&description), false)?;
        let (evacuation, basemap) = job.study().evacuate(description)?;
        job.progress.stage("Writing");
        let presentation = job.presentation(basemap);
        study::save(&evacuation, &presentation, folder, job.outputs())?;
        let summary = evacuation.summary.to_json(&presentation.warnings);
        Ok((evacuation, summary))
    }
}

fn tell_people(evacuation: &Evacuation, adviser: &Adviser) -> String {
    let summary = &evacuation.summary;
    let mut lines = finding::sentences(evacuation);
    lines.extend(finding::clearance(summary));
    lines.extend(adviser.second_way_out().map(|advice| advice.lead));
    let how = match (&summary.scenarios, summary.without_place) {
        (Some(_), _) => "On the one plan",
        (None, Some(_)) => "In the plan that places the most",
        (None, None) => "Taking the route that stays open longest",
    };
    lines.push(tell_refuges(&format!("{how}, the others go to these refuges:"), evacuation));
    lines.join("\n")
}

fn tell_plan(evacuation: &Evacuation, adviser: &Adviser) -> String {
    let mut lines = Vec::from_iter(adviser.on_plan().iter().map(Advice::text));
    for site in evacuation.summary.sites.iter().flatten().take(ROWS_SHOWN) {
        let (place, at) = (adviser.places.place(site.position()), coordinates(site.position()));
        lines.push(format!("{:>9} saved by a refuge at {at}, {place}", count(site.saves)));
    }
    let mut zones = Vec::from_iter(evacuation.summary.zones.iter().flatten());
    zones.retain(|zone| zone.leave_by_min.is_some());
    let minute = |zone: &Zone| zone.leave_by_min.unwrap_or(Minutes::INFINITY);
    zones.sort_by(|a, b| minute(a).total_cmp(&minute(b)));
    lines.extend(zones.into_iter().take(ROWS_SHOWN).map(tell_zone));
    for closure in adviser.closures().take(CLOSURES_SHOWN) {
        let fate =
            if closure.without_place.is_some() { "trapped or with no place" } else { "trapped" };
        lines.push(format!(
            "{:>9} {fate} without {}",
            count(closure.lost()),
            adviser.closure(closure)
        ));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn tell_zone(zone: &Zone) -> String {
    let when = match zone.leave_by_min.is_some_and(|time| time < Minutes::ZERO) {
        true => "cannot all get out, even at once".into(),
        false => format!("must leave by minute {}", words::leave_by(zone)),
    };
    let one_way = match zone.one_way_out.filter(|&people| people > 0.0) {
        Some(people) => format!(", {} of them with one way out", count(people)),
        None => String::new(),
    };
    format!("{:>9} in {} {when}{one_way}", count(zone.people), words::named("zone", &zone.name))
}

fn tell_areas(evacuation: &Evacuation) -> String {
    let areas = evacuation.summary.area_m2_by_status;
    let line = |status: Status| format!("{:>12.2} ha {}\n", areas[status] / 1e4, status.name());
    format!(
        "{}, the ground divides like this (--people would count people):\n{}",
        finding::premise(evacuation),
        Status::ALL.map(line).concat()
    )
}
