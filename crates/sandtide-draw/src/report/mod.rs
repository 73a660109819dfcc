//! An evacuation study as a page to send on. Its words and tables need no script.

mod basemap;
mod chart;
mod ground;
mod homes;
mod lines;
mod markers;
mod opening;
mod plan_tables;
mod record;
mod routes;
mod sheet;
mod tables;
mod traffic;

use std::io;

use sandtide_geo::{Frame, Pixel};
use sandtide_study::{Description, Evacuation, Minutes, SPEEDS, Status, Travel};
use serde_json::{Value, json};

use crate::advice::{Advice, Adviser};
use crate::blocks::Blocks;
use crate::privacy::Audience;
use crate::{color, finding, page, words};
pub use basemap::Basemap;
use chart::Chart;
use homes::Homes;
pub(crate) use lines::without_straights;
pub(crate) use record::split_folder;
use routes::Routes;
pub(crate) use sheet::Sheet;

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
    let Description { hazard, ground, plan, .. } = &scene.description;
    let adviser = &Adviser::new(evacuation, Audience::of_report(evacuation));
    let advice = Vec::from_iter(adviser.on_plan().into_iter().chain(adviser.on_finding()));
    let opening = opening::sentences(evacuation, adviser, &advice);
    let mut findings = finding::sentences(evacuation);
    findings.retain(|sentence| !opening.contains(sentence));
    findings.extend(finding::clearance(&evacuation.summary));
    findings.push(words::hazard_range(scene));

    let mut context = context(evacuation, presentation, adviser, "Evacuation study", &opening);
    context["findings"] = findings.into();
    context["advice"] = advice.iter().map(Advice::text).collect();
    context["tables"] = json!(tables::of_finding(evacuation));
    context["plan"] = json!(plan_tables::of_plan(evacuation, adviser));
    context["orders"] = json!(plan_tables::of_orders(evacuation, adviser.audience));
    context["scenarios"] = json!(plan_tables::of_scenarios(&evacuation.summary));
    context["has"] = json!({
        "own_delays": plan.delay_column.is_some(),
        "walkers": ground.drive != Some(1.0),
        "curve": hazard.delay.is_curve(),
        "own_speeds": plan.speed_column.is_some() || plan.speed_sd.is_some(),
        "capacities": plan.capacity_column.is_some(),
        "climb": hazard.climb > Minutes::ZERO,
    });
    page::render("report.html", &context)
}

/// The same for travel times.
pub fn travel_report(travel: &Travel, presentation: &Presentation) -> io::Result<String> {
    let adviser = &Adviser::new(&travel.trips, Audience::of_report(&travel.trips));
    let sentences = finding::of_travel(travel);
    let mut context = context(&travel.trips, presentation, adviser, "Travel times", &sentences);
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
    adviser: &Adviser,
    title: &str,
    sentences: &[String],
) -> Value {
    let scene = &evacuation.scene;
    let chart = Chart::new(evacuation);
    let Description { ground, report, .. } = &scene.description;
    let mut context = json!({
        "title": report.title.as_deref().unwrap_or(title),
        "has_own_title": report.title.is_some(),
        "credit": report.credit,
        "version": env!("CARGO_PKG_VERSION"),
        "finding": sentences[0],
        "opening": sentences[1..],
        "has_people": scene.people().is_some(),
        "has_roads": ground.roads.is_some(),
        "has_barriers": !ground.barriers.is_empty(),
        "has_cars": ground.drive.is_some(),
        "walks_lines": scene.ground().walks_lines(),
        "chart": chart.layout(),
        "inputs": record::inputs(scene),
        "settings": record::settings(scene),
        "warnings": record::warnings(scene, &presentation.warnings, adviser.audience),
    });
    context["data"] = map(evacuation, presentation, adviser, &chart);
    context
}

/// What the page's script reads. The ground gets the room that the rest leaves.
fn map(
    evacuation: &Evacuation,
    presentation: &Presentation,
    adviser: &Adviser,
    chart: &Chart,
) -> Value {
    let scene = &evacuation.scene;
    let frame = evacuation.scene.frame();
    let options = &scene.description.ground;
    let audience = adviser.audience;
    let sheet = Sheet::new(frame);
    let meters = sheet.cells.meters(scene.ground().sizes());
    let homes = (audience == Audience::Planner).then(|| Homes::new(evacuation, sheet));
    let routes = Routes::new(evacuation, sheet, homes.iter().flat_map(Homes::first_stops));
    let statuses = Status::ALL.map(
        |status| json!({ "name": status.name(), "color": color::STATUS_COLORS[status.index()] }),
    );
    let mut data = json!({
        "rows": frame.shape.rows(),
        "cols": frame.shape.cols(),
        "meters": meters,
        "north": sheet.north(meters),
        "showsHomes": homes.is_some(),
        "areHomesMerged": homes.as_ref().is_some_and(|homes| homes.are_merged),
        "routes": routes.data,
        "basemap": presentation.basemap.as_ref().map(Basemap::data),
        "refuges": markers::refuges(evacuation, adviser, sheet),
        "refugeNames": markers::refuge_names(scene),
        "barriers": markers::barriers(scene, sheet),
        "keepsToRoads": options.roads.is_some() && options.off_road.is_none(),
        "stops": chart.stops(),
        "chosen": chart.chosen,
        "delay": words::minutes(evacuation.delay().0),
        "hasHazard": scene.hazard().is_some(),
        "hasCapacities": evacuation.summary.without_place.is_some(),
        "hasScenarios": evacuation.summary.scenarios.is_some(),
        "speeds": SPEEDS,
        "statuses": statuses,
        "ramp": Value::from_iter((0..128).map(|step| json!(color::ramp(f64::from(step) / 127.0)))),
    });
    data["homes"] = match &homes {
        Some(homes) => homes.data(evacuation, sheet, chart, &routes),
        None => homes::in_groups(evacuation, sheet, meters),
    };
    data["streets"] = lines::streets(scene, sheet);
    data["zones"] = lines::zones(&evacuation.summary, sheet);
    data["traffic"] = traffic::data(evacuation, sheet, audience);

    let room = MOST_BYTES.saturating_sub(data.to_string().len()).max(LEAST_GROUND_BYTES);
    let by_area = (frame.shape.cell_count() as f64 / MOST_BLOCKS).sqrt().ceil() as usize;
    let mut size = Blocks::within(frame.shape, [LONGEST_SIDE; 2]).size.max(by_area);
    loop {
        let blocks = Blocks::new(frame.shape, size).north_up(frame);
        data["ground"] = ground::data(evacuation, blocks, &routes, audience);
        if data["ground"].to_string().len() <= room {
            return data;
        }
        size += size.div_ceil(4);
    }
}
