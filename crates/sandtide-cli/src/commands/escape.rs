use std::path::{Path, PathBuf};

use anyhow::Result;
use sandtide_draw::words::{self, minutes};
use sandtide_draw::{Map, WALL};
use sandtide_files::Outputs;
use sandtide_flags::{EscapeFlags, MapOptions, PLACES_HELP};
use sandtide_formats::encode::RouteFile;
use sandtide_geo::Resampling;
use sandtide_study::{self as study, Minutes, Scene, Status};
use serde_json::{Value, json};

use crate::job::{self, Job, Report};
use crate::{help, picture};

/// Find one person's quickest way out, and how late they can leave, on empty streets
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{}", help::example("sandtide demo -o town\n  sandtide escape --hazard town/arrival.tif --roads town/roads.geojson --safe town/refuges.csv \\\n      --start cell:60,60 -o route.geojson")))]
pub struct Escape {
    #[command(flatten)]
    flags: EscapeFlags,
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
        let scene = job.study().scene(self.flags.description())?;
        let escape = scene.escape(&job.engine)?;
        let (json, text) =
            (facts(&escape, scene.description.hazard.delay.median()), tell(&escape, &scene));
        if let Some(path) = &self.output {
            let mut outputs = job.outputs();
            if picture::is_picture(path) {
                draw(&escape, &scene, &text, path, &mut outputs, job)?;
            } else {
                // Without a route the file has no line, so that an earlier one cannot pass for this one.
                let (stops, mut properties) =
                    (escape.way.as_ref().map(|way| &way.stops), json.clone());
                properties["times_min"] =
                    json!(stops.map(|stops| Vec::from_iter(stops.iter().map(|stop| stop.time))));
                job.noting(|_, notes| {
                    outputs.stage(path, |out| {
                        let mut file = RouteFile::new(out, scene.frame(), notes)?;
                        file.add(stops.into_iter().flatten().map(|stop| stop.pixel), properties)?;
                        file.finish()
                    })
                })?;
            }
            outputs.commit()?;
        }
        let text = text + &tell_curve(&escape, &scene);
        Ok(Report { text: format!("{text}{}\n", words::hazard_range(&scene)), json })
    }
}

fn draw(
    escape: &study::Escape,
    scene: &Scene,
    caption: &str,
    path: &Path,
    outputs: &mut Outputs,
    job: &Job,
) -> Result<()> {
    let (frame, ground) = (scene.frame(), scene.ground());
    let roads = ground.road_cells();
    job.require_cells(frame.shape, 2 * size_of::<f64>())?;
    let hazard = scene.hazard().ok_or(study::Error::NoHazard)?;
    let hazard = hazard.resample(frame, Resampling::Earliest, &mut ())?;
    let heights = ground
        .elevation()
        .map(|raster| raster.resample(frame, Resampling::Bilinear, &mut ()))
        .transpose()?;
    // Where people keep to roads nearly all is wall, which would hide the hazard.
    let shows_walls = roads.is_none() || scene.description.ground.off_road.is_some();
    let time = |cell| {
        if shows_walls && !ground.is_walkable(cell) {
            WALL
        } else {
            hazard[cell].min(f64::INFINITY)
        }
    };
    let height = |cell| heights.as_ref().map_or(0.0, |heights| heights[cell]);
    let cells = |way: &study::Way| {
        way.stops.iter().filter_map(|stop| frame.cell_at_pixel(stop.pixel)).collect()
    };
    let map = Map {
        title: "Escape",
        caption: &caption.replace('\n', " "),
        label: "Minute at which the hazard arrives",
        sizes: Some(ground.sizes()),
        elevation: heights.as_ref().map(|_| &height as _),
        roads: roads.as_ref(),
        routes: &Vec::from_iter(escape.way.as_ref().map(cells)),
        ends: [frame.cell_at_pixel(escape.start), None],
        ..Map::new(frame, &time)
    };
    picture::stage(outputs, path, &map)
}

fn facts(escape: &study::Escape, delay: Minutes) -> Value {
    let way = escape.way.as_ref();
    let tightest = way.and_then(|way| way.tightest);
    json!({
        "status": escape.status.name(),
        "depart_min": delay,
        "deadline_min": escape.deadline,
        "chance_trapped": escape.chance_trapped,
        "arrival_min": way.and_then(|way| way.stops.last()).map(|stop| stop.time),
        "length_m": way.map(|way| way.length),
        "moved_m": escape.moved,
        "refuge": way.map(|way| &way.refuge),
        "tightest": tightest.map(|at| json!({
            "x": at.position.x,
            "y": at.position.y,
            "time_min": at.time,
            "spare_min": at.spare,
        })),
    })
}

/// To a tenth, so that advice errs on the early side.
fn rounded_down(time: Minutes) -> Minutes {
    Minutes((time.0 * 10.0 + 1e-9).floor() / 10.0)
}

fn tell_curve(escape: &study::Escape, scene: &Scene) -> String {
    if !scene.description.hazard.delay.is_curve() {
        return String::new();
    }
    let percent = (100.0 * escape.chance_trapped).ceil();
    format!("That is for the median departure. Of all on the curve, {percent}% are too late.\n")
}

fn tell(escape: &study::Escape, scene: &Scene) -> String {
    let depart = minutes(scene.description.hazard.delay.median().0);
    let deadline = rounded_down(escape.deadline);
    let Some(way) = &escape.way else {
        return match (escape.status, escape.moved) {
            (_, None) => format!(
                "No route: walled in, with no walkable ground within reach in {} m.\n",
                scene.description.ground.snap
            ),
            (Status::NoRoute, _) => {
                "No route: walled in. No way leads from here to safety at any time.\n".into()
            }
            _ if escape.deadline <= Minutes::ZERO => format!(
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
    let arrival = minutes(way.stops[way.stops.len() - 1].time.0);
    let mut text = format!(
        "Leaving at minute {depart}, one arrives at minute {arrival}, after {:.0} m, at {refuge}.\n",
        way.length
    );
    text += &match escape.status {
        Status::NoHurry => "There is no latest departure: some route never closes.\n".into(),
        _ => format!("The latest departure is just before minute {deadline}.\n"),
    };
    if let Some(at) = way.tightest {
        let [x, y] = [at.position.x, at.position.y]
            .map(|at| if at.abs() > 360.0 { format!("{at:.0}") } else { format!("{at:.5}") });
        text += &format!(
            "The tightest point is at {x},{y}, at minute {}, with {} to spare.\n",
            minutes(at.time.0),
            words::duration(rounded_down(at.spare))
        );
    }
    text
}
