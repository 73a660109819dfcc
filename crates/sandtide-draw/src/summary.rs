//! `summary.json`: a study's totals, and the record of its run.

use sandtide_study::{Evacuation, Moves, SPEEDS, Status};
use serde_json::{Map, Value, json};

use crate::words::corners_name;

/// The version of `summary.json`. Keys may be added without changing it.
const FORMAT: u32 = 1;

/// The contents of `summary.json`.
pub fn summary_json(evacuation: &Evacuation, warnings: &[String]) -> Value {
    let (scene, summary) = (&evacuation.scene, &evacuation.summary);
    let of_people = |count: f64| summary.people.map(|_| number(count));
    let delays = summary
        .trapped_by_delay
        .iter()
        .map(|&(delay, people)| json!({ "delay_min": number(delay), "people": number(people) }));
    let speeds = summary.people_by_needed_speed.iter().enumerate();
    let speeds = speeds.map(
        |(index, &people)| json!({ "speed_m_s": SPEEDS.get(index), "people": number(people) }),
    );
    let refuges = scene.refuge_names().iter().zip(&summary.people_by_refuge);
    let refuges =
        refuges.map(|(name, &people)| json!({ "refuge": name, "people": number(people) }));
    json!({
        "format": FORMAT,
        "people": summary.people.map(number),
        "trapped": of_people(summary.trapped()),
        "trapped_if_slow": of_people(summary.trapped_if_slow()),
        "trapped_on_spared_ground": of_people(summary.trapped_on_spared_ground),
        "trapped_by_delay": Value::from_iter(delays),
        "people_by_status": by_status(summary.people_by_status),
        "people_by_needed_speed": Value::from_iter(speeds),
        "people_by_refuge": Value::from_iter(refuges),
        "area_m2_by_status": by_status(summary.area_by_status),
        "moved_people": moves(summary.moved_people),
        "moved_refuges": moves(summary.moved_refuges),
        "hazard_range_min": scene.hazard_range(),
        "inputs": inputs(evacuation),
        "settings": settings(evacuation),
        "grid": grid(evacuation),
        "warnings": warnings,
    })
}

/// To six decimals, which hides the rounding in sums of split counts. A whole number has none.
fn number(value: f64) -> Value {
    let rounded = (value * 1e6).round() / 1e6;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

fn by_status(amounts: [f64; 5]) -> Map<String, Value> {
    Status::ALL
        .iter()
        .zip(amounts)
        .map(|(status, amount)| (status.name().replace(' ', "_"), number(amount)))
        .collect()
}

fn moves(moves: Moves) -> Value {
    json!({ "count": number(moves.count), "mean_m": number(moves.mean), "max_m": number(moves.max) })
}

fn inputs(evacuation: &Evacuation) -> Value {
    let names = &evacuation.scene.names;
    json!({
        "hazard": names.hazard, "people": names.people, "safe": names.safe, "roads": names.roads,
        "barriers": names.barriers, "elevation": names.elevation, "land_cover": names.land_cover,
        "classes": names.classes,
    })
}

fn settings(evacuation: &Evacuation) -> Value {
    let (settings, departure) = (evacuation.scene.settings(), evacuation.departure);
    json!({
        "delay_min": departure.delay, "speed_m_s": departure.speed, "margin_min": settings.margin,
        "off_road": settings.off_road, "corners": corners_name(settings.corners),
        "hazard_unit": settings.hazard_unit.symbol(), "hazard_time_min": settings.hazard_time,
        "hazard_buffer_m": settings.hazard_buffer, "min_refuge_m2": settings.min_refuge,
        "people_column": settings.people_column, "snap_m": settings.snap,
        "walked_along": if evacuation.scene.walks_lines() { "lines" } else { "cells" },
    })
}

fn grid(evacuation: &Evacuation) -> Value {
    let frame = evacuation.scene.frame();
    let cell = evacuation.scene.sizes().in_row(frame.shape.rows() / 2);
    json!({
        "rows": frame.shape.rows(), "cols": frame.shape.cols(), "crs": frame.crs.as_ref().map(ToString::to_string),
        "cell_size_m": { "width": number(cell.width), "height": number(cell.height) },
    })
}
