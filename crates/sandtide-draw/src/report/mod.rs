//! An evacuation study as a page to send on. Its words and tables need no script.

mod basemap;
mod chart;
mod ground;
mod homes;
mod markers;
mod record;
mod routes;
mod sheet;

use std::io;

use sandtide_study::{Evacuation, SPEEDS, Status};
use serde_json::{Value, json};

use crate::blocks::Blocks;
use crate::words::{self, count};
use crate::{color, page};
pub use basemap::Basemap;
use chart::Chart;
use homes::Homes;
use routes::Routes;
use sheet::Sheet;

/// What a phone's browser handles with ease.
const MOST_BLOCKS: f64 = 1.5e6;
const LONGEST_SIDE: usize = 8192;
const MOST_BYTES: usize = 18_000_000;
const LEAST_GROUND_BYTES: usize = 1_000_000;
const MOST_REFUGES_LISTED: usize = 20;

/// What a report shows besides the study itself.
#[derive(Debug, Default)]
pub struct Presentation {
    /// The heading, in place of the usual one.
    pub title: Option<String>,
    /// Whom the data or the study is owed to.
    pub credit: Option<String>,
    /// To put beneath the map.
    pub basemap: Option<Basemap>,
    /// As they were worded for the user.
    pub warnings: Vec<String>,
}

/// The text of `report.html`. It stays under 20 MB, by showing the map in blocks if need be.
pub fn report(evacuation: &Evacuation, presentation: &Presentation) -> io::Result<String> {
    let (scene, chart) = (&evacuation.scene, Chart::new(evacuation));
    let sentences = words::finding(evacuation);
    let [finding, aside] = sentences.split_first().map_or_else(
        || finding_by_area(evacuation),
        |(first, rest)| [first.clone(), rest.join(" ")],
    );
    let context = json!({
        "title": presentation.title.as_deref().unwrap_or("Evacuation study"),
        "has_own_title": presentation.title.is_some(),
        "credit": presentation.credit, "version": env!("CARGO_PKG_VERSION"),
        "finding": finding, "aside": aside, "hazard_range": words::hazard_range(scene),
        "has_people": scene.people.is_some(), "has_roads": scene.names.roads.is_some(),
        "has_barriers": !scene.names.barriers.is_empty(), "walks_lines": scene.walks_lines(),
        "chart": chart.layout(), "tables": tables(evacuation),
        "data": map(evacuation, presentation, &chart),
        "inputs": record::inputs(evacuation, presentation), "settings": record::settings(evacuation),
        "warnings": record::warnings(evacuation, presentation),
    });
    page::render("report.html", &context)
}

/// What the page's script reads. The ground gets the room that the rest leaves.
fn map(evacuation: &Evacuation, presentation: &Presentation, chart: &Chart) -> Value {
    let (scene, frame) = (&evacuation.scene, evacuation.scene.frame());
    let sheet = Sheet::new(frame);
    let homes = Homes::new(evacuation, sheet);
    let routes = Routes::new(evacuation, sheet, homes.first_spots());
    let meters = sheet.cells.meters(scene.sizes());
    let statuses = Status::ALL.map(
        |status| json!({ "name": status.name(), "color": color::STATUS_COLORS[status.index()] }),
    );
    let mut data = json!({
        "rows": frame.shape.rows(), "cols": frame.shape.cols(), "meters": meters, "north": sheet.north(meters),
        "homes": homes.data(evacuation, sheet, chart, &routes), "areHomesMerged": homes.are_merged,
        "routes": routes.data, "basemap": presentation.basemap.as_ref().map(Basemap::data),
        "refuges": markers::refuges(scene, sheet), "refugeNames": markers::refuge_names(scene),
        "barriers": markers::barriers(scene, sheet),
        "keepsToRoads": scene.names.roads.is_some() && scene.settings().off_road.is_none(),
        "stops": chart.stops(), "chosen": chart.chosen, "delay": words::minutes(evacuation.departure.delay),
        "speeds": SPEEDS, "statuses": statuses,
        "ramp": Value::from_iter((0..128).map(|step| json!(color::ramp(f64::from(step) / 127.0)))),
    });
    let room = MOST_BYTES.saturating_sub(data.to_string().len()).max(LEAST_GROUND_BYTES);
    let by_area = (frame.shape.cell_count() as f64 / MOST_BLOCKS).sqrt().ceil() as usize;
    let mut size = Blocks::within(frame.shape, [LONGEST_SIDE; 2]).size.max(by_area);
    loop {
        data["ground"] =
            ground::data(evacuation, Blocks::new(frame.shape, size).north_up(frame), &routes);
        if data["ground"].to_string().len() <= room {
            return data;
        }
        size += size.div_ceil(4);
    }
}

fn finding_by_area(evacuation: &Evacuation) -> [String; 2] {
    let summary = &evacuation.summary;
    let areas = Status::ALL.into_iter().zip(summary.area_by_status);
    let lost = areas.clone().filter(|(status, _)| !status.survives()).map(|(_, area)| area).sum();
    let [lost, all] = [lost, areas.map(|(_, area)| area).sum()].map(hectares);
    [
        format!(
            "{}, there is no way out from {lost} of {all} walkable hectares.",
            words::premise(evacuation.departure)
        ),
        "The study was given no people to count.".into(),
    ]
}

fn hectares(square_meters: f64) -> String {
    if square_meters < 1e6 {
        format!("{:.2}", square_meters / 1e4 + 0.0)
    } else {
        count(square_meters / 1e4)
    }
}

/// Each has a heading, a unit, and rows of a name and an amount.
fn tables(evacuation: &Evacuation) -> Value {
    let summary = &evacuation.summary;
    let table = |heading: &str, unit: &str, rows: Vec<(String, String)>| json!({ "heading": heading, "unit": unit, "rows": rows });
    let by_status = |amounts: [String; 5]| {
        Status::ALL.map(|status| status.name().into()).into_iter().zip(amounts).collect()
    };
    if summary.people.is_none() {
        return json!([table(
            "Outcome",
            "Hectares",
            by_status(summary.area_by_status.map(hectares))
        )]);
    }
    let speeds = SPEEDS.iter().map(|speed| format!("{speed} m/s")).chain(["none is enough".into()]);
    let mut refuges = summary.busiest_refuges();
    let others = refuges.split_off(refuges.len().min(MOST_REFUGES_LISTED));
    let mut refuges: Vec<_> = refuges
        .into_iter()
        .map(|(refuge, people)| {
            (markers::refuge_name(&evacuation.scene.refuge_names()[refuge]), count(people))
        })
        .collect();
    if !others.is_empty() {
        refuges.push((
            format!("{} others", others.len()),
            count(others.iter().map(|other| other.1).sum()),
        ));
    }
    json!([
        table("Outcome", "People", by_status(summary.people_by_status.map(count))),
        table(
            "Slowest speed that gets out",
            "People",
            speeds.zip(summary.people_by_needed_speed.map(count)).collect()
        ),
        table("Refuge reached", "People", refuges),
    ])
}
