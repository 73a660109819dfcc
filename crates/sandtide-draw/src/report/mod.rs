//! An evacuation study as a page to send on. Its words and tables need no script.

mod basemap;
mod chart;
mod ground;
mod homes;
mod markers;
mod record;
mod routes;
mod sheet;
mod tables;

use std::io;

use sandtide_geo::{Frame, Pixel};
use sandtide_study::{Description, Evacuation, Minutes, SPEEDS, Status, Travel};
use serde_json::{Value, json};

use crate::blocks::Blocks;
use crate::words::{self, hectares};
use crate::{advice, color, page};
pub use basemap::Basemap;
use chart::Chart;
use homes::Homes;
pub(crate) use record::split_folder;
use routes::Routes;
use sheet::Sheet;

/// What a phone's browser handles with ease.
const MOST_BLOCKS: f64 = 1.5e6;
const LONGEST_SIDE: usize = 8192;
const MOST_BYTES: usize = 18_000_000;
const LEAST_GROUND_BYTES: usize = 1_000_000;

/// What a report shows besides the study itself.
#[derive(Debug, Default)]
pub struct Presentation {
    /// To put beneath the map.
    pub basemap: Option<Basemap>,
    /// As they were worded for the user.
    pub warnings: Vec<String>,
}

/// The text of `report.html`. It stays under 20 MB, by showing the map in blocks if need be.
pub fn report(evacuation: &Evacuation, presentation: &Presentation) -> io::Result<String> {
    let scene = &evacuation.scene;
    let Description { hazard, plan, .. } = &scene.description;
    let sentences = words::finding(evacuation);
    let sentences =
        if sentences.is_empty() { finding_by_area(evacuation).into() } else { sentences };
    let mut context = context(evacuation, presentation, "Evacuation study", &sentences);
    context["hazard_range"] = words::hazard_range(scene).into();
    context["advice"] =
        [advice::from_plan(evacuation), advice::from_finding(evacuation)].concat().into();
    context["tables"] = json!(tables::of_finding(evacuation));
    context["plan"] = json!(tables::of_plan(evacuation));
    context["has"] = json!({
        "own_delays": plan.delay_column.is_some(),
        "own_speeds": plan.speed_column.is_some(),
        "capacities": plan.capacity_column.is_some(), "climb": hazard.climb > Minutes::ZERO,
    });
    page::render("report.html", &context)
}

/// The text of `handouts.html`.
pub fn handouts(_: &Evacuation) -> io::Result<String> {
    Ok("Made with sandtide".into())
}

/// The same for travel times.
pub fn travel_report(travel: &Travel, presentation: &Presentation) -> io::Result<String> {
    let mut context =
        context(&travel.trips, presentation, "Travel times", &words::travel_finding(travel));
    context["tables"] = json!(tables::of_travel(travel));
    page::render("travel.html", &context)
}

/// Where a position on a study's grid lies on its report's map, and the other way round.
pub fn on_map(frame: &Frame, pixel: Pixel) -> Pixel {
    let [col, row] = Sheet::new(frame).cells.place(pixel);
    Pixel { col, row }
}

/// What both kinds of page show. The first sentence is the heading.
fn context(
    evacuation: &Evacuation,
    presentation: &Presentation,
    title: &str,
    sentences: &[String],
) -> Value {
    let (scene, chart) = (&evacuation.scene, Chart::new(evacuation));
    let Description { ground, report, .. } = &scene.description;
    json!({
        "title": report.title.as_deref().unwrap_or(title),
        "has_own_title": report.title.is_some(),
        "credit": report.credit, "version": env!("CARGO_PKG_VERSION"),
        "finding": sentences[0], "aside": sentences[1..].join(" "),
        "has_people": scene.people().is_some(), "has_roads": ground.roads.is_some(),
        "has_barriers": !ground.barriers.is_empty(), "walks_lines": scene.ground().walks_lines(),
        "chart": chart.layout(), "data": map(evacuation, presentation, &chart),
        "inputs": record::inputs(scene),
        "settings": record::settings(scene),
        "warnings": record::warnings(&scene.description, &presentation.warnings),
    })
}

/// What the page's script reads. The ground gets the room that the rest leaves.
fn map(evacuation: &Evacuation, presentation: &Presentation, chart: &Chart) -> Value {
    let (scene, frame) = (&evacuation.scene, evacuation.scene.frame());
    let options = &scene.description.ground;
    let sheet = Sheet::new(frame);
    let homes = Homes::new(evacuation, sheet);
    let routes = Routes::new(evacuation, sheet, homes.first_stops());
    let meters = sheet.cells.meters(scene.ground().sizes());
    let statuses = Status::ALL.map(
        |status| json!({ "name": status.name(), "color": color::STATUS_COLORS[status.index()] }),
    );
    let mut data = json!({
        "rows": frame.shape.rows(),
        "cols": frame.shape.cols(),
        "meters": meters,
        "north": sheet.north(meters),
        "homes": homes.data(evacuation, sheet, chart, &routes), "areHomesMerged": homes.are_merged,
        "routes": routes.data, "basemap": presentation.basemap.as_ref().map(Basemap::data),
        "refuges": markers::refuges(evacuation, sheet), "refugeNames": markers::refuge_names(scene),
        "barriers": markers::barriers(scene, sheet),
        "keepsToRoads": options.roads.is_some() && options.off_road.is_none(),
        "stops": chart.stops(),
        "chosen": chart.chosen,
        "delay": words::minutes(evacuation.delay().0),
        "hasHazard": scene.hazard().is_some(),
        "hasCapacities": evacuation.summary.without_place.is_some(),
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
    let areas = evacuation.summary.area_m2_by_status;
    let [lost, all] = [areas.lost(), areas.total()].map(hectares);
    [
        format!(
            "{}, there is no way out from {lost} of {all} walkable hectares.",
            words::premise(evacuation)
        ),
        "The study was given no people to count.".into(),
    ]
}
