//! An evacuation study as a page to send on. Its words and tables need no script.

mod chart;
mod map;

use std::io;

use sandtide_geo::Raster;
use sandtide_study::{Evacuation, SPEEDS, Status};
use serde_json::{Value, json};

use crate::blocks::Blocks;
use crate::page;
use crate::words::{self, count};
use chart::Chart;

/// What a phone's browser handles with ease.
const MOST_BLOCKS: f64 = 1.5e6;
const LONGEST_SIDE: usize = 8192;
const MOST_BYTES: usize = 16_000_000;
const MOST_REFUGES_LISTED: usize = 20;

/// What a report shows besides the study itself.
#[derive(Debug, Default)]
pub struct Presentation {
    /// The heading, in place of the usual one.
    pub title: Option<String>,
    /// Whom the data or the study is owed to.
    pub credit: Option<String>,
    /// A picture to put beneath the map: one band of gray, or red, green and blue. Empty for none.
    pub basemap: Vec<Raster<f32>>,
    /// As they were worded for the user.
    pub warnings: Vec<String>,
}

/// The text of `report.html`. It stays under 20 MB, by showing the map in blocks if need be.
pub fn report(evacuation: &Evacuation, presentation: &Presentation) -> io::Result<String> {
    let (summary, frame) = (&evacuation.summary, evacuation.scene.frame());
    let chart = Chart::new(evacuation);
    let by_area = (frame.shape.cell_count() as f64 / MOST_BLOCKS).sqrt().ceil() as usize;
    let mut size = Blocks::within(frame.shape, [LONGEST_SIDE; 2]).size.max(by_area);
    let data = loop {
        let data = map::data(evacuation, Blocks::new(frame.shape, size).north_up(frame), &chart);
        if data.to_string().len() <= MOST_BYTES {
            break data;
        }
        size += size.div_ceil(4);
    };

    let sentences = words::finding(evacuation);
    let [finding, aside] = sentences.split_first().map_or_else(
        || finding_by_area(evacuation),
        |(first, rest)| [first.clone(), rest.join(" ")],
    );
    let record = crate::summary_json(evacuation, &presentation.warnings);
    let sandtide_geo::Size { width, height } =
        evacuation.scene.sizes().in_row(frame.shape.rows() / 2).map(words::minutes);
    let context = json!({
        "title": "Evacuation study", "version": env!("CARGO_PKG_VERSION"),
        "finding": finding, "aside": aside, "hazard_range": words::hazard_range(&evacuation.scene),
        "block": size, "has_people": summary.people.is_some(), "has_roads": evacuation.scene.names.roads.is_some(),
        "chart": chart.layout(), "tables": tables(evacuation), "data": data,
        "grid": format!("{} cells of {width} × {height} m", frame.shape),
        "crs": record["grid"]["crs"], "inputs": record["inputs"], "settings": record["settings"], "warnings": record["warnings"],
    });
    page::render("report.html", &context)
}

fn finding_by_area(evacuation: &Evacuation) -> [String; 2] {
    let summary = &evacuation.summary;
    let areas = Status::ALL.into_iter().zip(summary.area_by_status);
    let lost = areas.clone().filter(|(status, _)| !status.survives()).map(|(_, area)| area).sum();
    let [lost, all] = [lost, areas.map(|(_, area)| area).sum()].map(hectares);
    [
        format!(
            "{}, one is trapped on {lost} of {all} walkable hectares.",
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
            (map::refuge_name(&evacuation.scene.refuge_names()[refuge]), count(people))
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
