//! `summary.json`: a study's totals, and the record of its run.

use sandtide_geo::tidy;
use sandtide_study::{Band, Closure, Evacuation, Moves, SPEEDS, Site, Status, Travel, Zone};
use serde_json::{Map, Value, json};

use crate::words::corners_name;

/// The version of `summary.json`. Keys may be added without changing it.
pub const FORMAT: u32 = 1;

/// The contents of `summary.json`.
pub fn summary_json(evacuation: &Evacuation, warnings: &[String]) -> Value {
    let Evacuation { scene, summary, plan, .. } = evacuation;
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
        "refuges": refuge_sizes(evacuation),
        "without_place": summary.without_place.map(number),
        "sites": plan.sites.as_ref().map(|sites| Value::from_iter(sites.chosen.iter().map(site))),
        "sites_save_at_most": plan.sites.as_ref().map(|sites| number(sites.bound)),
        "closures": plan.closures.as_ref().map(|closures| Value::from_iter(closures.iter().map(closure))),
        "zones": plan.zones.as_ref().map(|zones| Value::from_iter(zones.iter().map(zone))),
        "busiest_street": busiest_street(evacuation),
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

/// The same for travel times. The numbers in `nearest.tif` count along `people_by_place`, from 1.
pub fn travel_json(travel: &Travel, warnings: &[String]) -> Value {
    let Evacuation { scene, summary, departure, .. } = &travel.trips;
    let (names, own, of_people) =
        (&scene.names, scene.settings(), |count: f64| summary.people.map(|_| number(count)));
    let places = scene.refuge_names().iter().zip(&summary.people_by_refuge);
    let band = |band: &Band| {
        json!({
            "minutes": number(band.minutes),
            "people": of_people(band.people),
            "area_m2": number(band.area),
        })
    };
    json!({
        "format": FORMAT,
        "people": summary.people.map(number),
        "people_by_place": Value::from_iter(places.map(|(name, &people)| json!({
            "place": name,
            "people": of_people(people),
        }))),
        "within": Value::from_iter(travel.bands.iter().map(band)),
        "no_route": of_people(summary.trapped()),
        "moved_people": moves(summary.moved_people),
        "moved_places": moves(summary.moved_refuges),
        "inputs": {
            "to": names.safe,
            "people": names.people,
            "roads": names.roads,
            "road_speeds": names.road_speeds,
            "barriers": names.barriers,
            "elevation": names.elevation,
            "land_cover": names.land_cover,
            "classes": names.classes,
        },
        "settings": {
            "speed_m_s": departure.speed,
            "off_road": own.off_road,
            "corners": corners_name(own.corners),
            "people_column": own.people_column,
            "snap_m": own.snap,
            "walked_along": walked_along(&travel.trips),
        },
        "grid": grid(&travel.trips),
        "warnings": warnings,
    })
}

fn refuge_sizes(Evacuation { scene, summary, .. }: &Evacuation) -> Value {
    let size = |(refuge, name): (usize, &String)| {
        json!({
            "name": name,
            "people": number(summary.people_by_refuge[refuge]),
            "no_other": number(summary.without_another[refuge]),
            "capacity": scene.capacities()[refuge].map(number),
            "floor_area_m2": number(summary.floor_area(refuge)),
        })
    };
    scene.refuge_names().iter().enumerate().map(size).collect()
}

fn site(site: &Site) -> Value {
    json!({ "x": site.position.x, "y": site.position.y, "saves": number(site.saves) })
}

fn closure(closure: &Closure) -> Value {
    json!({ "name": closure.name, "trapped": number(closure.trapped) })
}

fn zone(zone: &Zone) -> Value {
    json!({ "name": zone.name, "people": number(zone.people), "trapped": number(zone.trapped) })
}

fn busiest_street(evacuation: &Evacuation) -> Option<Value> {
    let street = evacuation.most_crowded()?;
    let end = evacuation.end_of(street);
    Some(json!({
        "x": tidy(end.x), "y": tidy(end.y), "people": number(street.people),
        "people_in_a_minute": number(street.peak), "width_m": number(street.width()),
    }))
}

fn walked_along(evacuation: &Evacuation) -> &'static str {
    if evacuation.scene.walks_lines() { "lines" } else { "cells" }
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
    json!({
        "count": number(moves.count),
        "mean_m": number(moves.mean),
        "max_m": number(moves.max),
    })
}

fn inputs(evacuation: &Evacuation) -> Value {
    let names = &evacuation.scene.names;
    json!({
        "hazard": names.hazard, "people": names.people, "safe": names.safe, "roads": names.roads,
        "barriers": names.barriers, "elevation": names.elevation, "land_cover": names.land_cover,
        "classes": names.classes, "candidates": names.candidates, "zones": names.zones,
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
        "delay_column": settings.delay_column, "speed_column": settings.speed_column,
        "capacity_column": settings.capacity_column, "climb_min": settings.climb,
        "walked_along": walked_along(evacuation),
    })
}

fn grid(evacuation: &Evacuation) -> Value {
    let frame = evacuation.scene.frame();
    let cell = evacuation.scene.sizes().in_row(frame.shape.rows() / 2);
    json!({
        "rows": frame.shape.rows(),
        "cols": frame.shape.cols(),
        "crs": frame.crs.as_ref().map(ToString::to_string),
        "cell_size_m": { "width": number(cell.width), "height": number(cell.height) },
    })
}
