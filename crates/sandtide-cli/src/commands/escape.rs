use std::path::{Path, PathBuf};

use anyhow::Result;
use sandtide_draw::words::{self, minutes};
use sandtide_draw::{Map, WALL};
use sandtide_geo::study::{self, Status, Study};
use sandtide_geo::{Outputs, Place, RouteFile};
use serde_json::{Value, json};

use crate::job::{self, Job, Report};
use crate::options::{MapOptions, PLACES_HELP};
use crate::picture;
use crate::study::StudyOptions;

/// Find one person's quickest way out, and how late they can leave
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\nExample:\n  sandtide demo -o town\n  sandtide escape --hazard town/arrival.tif --roads town/roads.geojson --safe town/refuges.csv \\\n      --start cell:60,60 -o route.geojson"))]
pub struct Escape {
    /// Where the person stands
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Place,
    #[command(flatten)]
    study: StudyOptions,
    /// The route: GeoJSON with the time at each point, or a picture as .png or .gif
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

impl Escape {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        let study = self.study.study();
        let escape = study.escape(&self.start, &mut job.inputs, &job.engine)?;
        let (json, text) = (facts(&escape, &study), tell(&escape, &study));
        if let Some(path) = &self.output {
            let mut outputs = Outputs::new(&job.inputs);
            if picture::is_picture(path) {
                draw(&escape, &study, path, &mut outputs)?;
            } else {
                // Without a route the file has no line, so that an earlier one cannot pass for this one.
                let (mut file, mut properties) =
                    (RouteFile::new(&escape.layers.frame, &mut job.inputs), json.clone());
                properties["times_min"] = json!(escape.way.as_ref().map(|way| &way.times));
                file.add(escape.way.as_ref().map_or(&[], |way| &way.cells), properties)?;
                outputs.stage_text(path, &file.finish())?;
            }
            outputs.commit()?;
        }
        Ok(Report {
            text: format!("{text}{}\n", words::hazard_range(escape.hazard_range, &study)),
            json,
        })
    }
}

fn draw(escape: &study::Escape, study: &Study, path: &Path, outputs: &mut Outputs) -> Result<()> {
    let layers = &escape.layers;
    // Where people keep to roads nearly all is wall, which would hide the hazard.
    let shows_walls = layers.roads.is_none() || study.off_road.is_some();
    let time = |cell| {
        if shows_walls && layers.speed_factors[cell] == 0.0 { WALL } else { layers.hazard[cell] }
    };
    let height = |cell| layers.elevation.as_ref().map_or(0.0, |heights| heights[cell]);
    let map = Map {
        title: "Escape",
        caption: &tell(escape, study).replace('\n', " "),
        label: "Minute at which the hazard arrives",
        sizes: Some(&layers.sizes),
        elevation: layers.elevation.as_ref().map(|_| &height as _),
        roads: layers.roads.as_ref(),
        routes: &Vec::from_iter(escape.way.as_ref().map(|way| way.cells.clone())),
        ends: [Some(escape.start), None],
        ..Map::new(&layers.frame, &time)
    };
    picture::stage(outputs, path, &map)
}

fn facts(escape: &study::Escape, study: &Study) -> Value {
    let way = escape.way.as_ref();
    let tightest = way.and_then(|way| way.tightest);
    json!({
        "status": escape.status.name(),
        "depart_min": study.delay,
        "deadline_min": escape.deadline,
        "arrival_min": way.and_then(|way| way.times.last()),
        "length_m": way.map(|way| way.length),
        "moved_m": escape.moved,
        "refuge": way.map(|way| &way.refuge),
        "tightest": tightest.map(|at| json!({ "x": at.position[0], "y": at.position[1], "time_min": at.time, "spare_min": at.spare })),
    })
}

fn tell(escape: &study::Escape, study: &Study) -> String {
    // Rounded down, so that the advice errs on the early side.
    let (depart, deadline) = (minutes(study.delay), (escape.deadline * 10.0 + 1e-9).floor() / 10.0);
    let Some(way) = &escape.way else {
        return match (escape.status, escape.moved) {
            (_, None) => format!(
                "No route: walled in, with no walkable ground within reach in {} m.\n",
                study.snap
            ),
            (Status::NoRoute, _) => {
                "No route: walled in. No way leads from here to safety at any time.\n".into()
            }
            _ if escape.deadline <= 0.0 => format!(
                "No route: cut off by the hazard from the start. One had to leave before minute {deadline}.\n"
            ),
            _ => format!(
                "No route at minute {depart}: cut off by the hazard. One had to leave before minute {deadline}.\n"
            ),
        };
    };
    let refuge = words::refuge(&way.refuge);
    if escape.status == Status::Safe {
        return format!("The start is safe already, in {refuge}.\n");
    }
    let arrival = minutes(way.times[way.times.len() - 1]);
    let mut text = format!(
        "Leaving at minute {depart}, one arrives at minute {arrival}, after {:.0} m, at {refuge}.\n",
        way.length
    );
    text += &match escape.status {
        Status::NoHurry => "There is no latest departure: some route never closes.\n".into(),
        _ => format!("The latest departure is just before minute {deadline}.\n"),
    };
    if let Some(at) = way.tightest {
        let [x, y] = at
            .position
            .map(|at| if at.abs() > 360.0 { format!("{at:.0}") } else { format!("{at:.5}") });
        text += &format!(
            "The tightest point is at {x},{y}, at minute {}, with {} minutes to spare.\n",
            minutes(at.time),
            minutes(at.spare)
        );
    }
    text
}
