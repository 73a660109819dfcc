//! The tables of a plan. A row that tells of a place is left out if its audience may not know of so few.

use std::collections::HashSet;

use sandtide_geo::Coord;
use sandtide_study::{
    Bottleneck, Closure, Evacuation, Flow, Load, Mode, Rank, RefugeUse, ScenarioCount, Site,
    Summary, Zone,
};
use serde_json::{Value, json};

use super::markers::short_name;
use super::tables::{first_of, table};
use crate::advice::Adviser;
use crate::gazetteer::coordinates;
use crate::orders::OrdersTable;
use crate::privacy::Audience;
use crate::words::{count, figure, leave_by, minutes, whole};

const MOST_STREETS: usize = 5;
const MOST_CLOSURES: usize = 10;
const MOST_ORDERS: usize = 300;
const MOST_SCENARIOS: usize = 300;
/// Two places on roads without names that are fewer meters apart are taken for one street.
const APART: f64 = 400.0;

pub(super) fn of_plan(evacuation: &Evacuation, adviser: &Adviser) -> Vec<Value> {
    let summary = &evacuation.summary;
    if summary.people.is_none() {
        return Vec::new();
    }
    let lost = if summary.without_place.is_some() { "Trapped or no place" } else { "Trapped" };
    vec![
        sites(summary, adviser),
        zones(summary, lost, adviser.audience),
        refuge_sizes(summary),
        closures(summary, lost, adviser),
        bottlenecks(summary, adviser),
        only_ways_out(summary, adviser),
        queues(evacuation, adviser),
        crowded_streets(evacuation, adviser),
    ]
}

fn sites(summary: &Summary, adviser: &Adviser) -> Value {
    let sites = (1..).zip(summary.sites.iter().flatten());
    let row = |(number, site): (u32, &Site)| {
        let place = adviser.places.place(site.position());
        let at = coordinates(site.position());
        [format!("{number}, {place}, at {at}"), count(site.saves), count(site.floor_area_m2.ceil())]
    };
    let rows = sites.filter(|(_, site)| adviser.audience.may_know(site.saves)).map(row);
    table(["New site", "People saved", "Floor, m²"], rows)
}

fn zones(summary: &Summary, lost: &str, audience: Audience) -> Value {
    let zones = summary.zones.as_deref().unwrap_or_default();
    let is_told = audience.may_know_each(zones.iter().map(|zone| zone.people));
    let mut zones = Vec::from_iter(zones.iter().zip(is_told));
    let told_lost = |&(zone, is_told): &(&Zone, bool)| if is_told { zone.lost() } else { 0.0 };
    zones.most_first(|zone| told_lost(zone));
    let row = |(zone, is_told): (&Zone, bool)| {
        let name = short_name("zone", &zone.name);
        let leave_by = if audience.may_know(zone.people) { leave_by(zone) } else { String::new() };
        if !is_told {
            return [name, "withheld".into(), String::new(), String::new(), leave_by];
        }
        let one_way = zone.one_way_out.map_or(String::new(), count);
        [name, count(zone.people), count(zone.lost()), one_way, leave_by]
    };
    let one_way = if summary.one_way_out.is_some() { "One way out" } else { "" };
    table(
        ["Zone", "People", lost, one_way, "Leave by minute"],
        first_of(zones.into_iter().map(row)),
    )
}

fn refuge_sizes(summary: &Summary) -> Value {
    let row = |refuge: &RefugeUse| {
        [
            short_name("refuge", &refuge.name),
            refuge.capacity.map_or("any".into(), count),
            count(refuge.people),
            refuge.no_other.map_or(String::new(), count),
            count(refuge.floor_area_m2.ceil()),
        ]
    };
    let rows = summary.busiest_refuges().into_iter().map(row);
    table(["Refuge", "Room", "Sent", "No other", "Floor, m²"], first_of(rows))
}

fn closures(summary: &Summary, lost: &str, adviser: &Adviser) -> Value {
    let row = |closure: &Closure| {
        let more = whole(closure.lost()) - whole(summary.lost());
        let more = if more < 0.0 { format!("{} fewer", count(-more)) } else { count(more) };
        [adviser.closure(closure), count(closure.lost()), more]
    };
    table(["If this is lost", lost, "More"], adviser.closures().take(MOST_CLOSURES).map(row))
}

fn bottlenecks(summary: &Summary, adviser: &Adviser) -> Value {
    let row = |own: &Bottleneck| {
        let road = adviser.places.feature("road", &own.name, Coord { x: own.x, y: own.y });
        let turned = if own.can_reverse { ", where a lane can be turned round" } else { "" };
        let saves = own.one_more_lane_saves.map_or(String::new(), |people| count(people.round()));
        [format!("{road}, by {}{turned}", own.mode), count(own.people), saves]
    };
    let all = summary.bottlenecks.iter().flatten();
    let told = all.filter(|own| adviser.audience.may_know(own.people)).take(MOST_STREETS);
    table(["Bottleneck", "Can pass in time", "A lane saves up to"], told.map(row))
}

fn only_ways_out(summary: &Summary, adviser: &Adviser) -> Value {
    let mut names = HashSet::new();
    let ways = summary.only_ways_out.iter().flatten();
    let told = ways.filter(|way| adviser.audience.may_know(way.people) && names.insert(&way.name));
    let rows = told.take(MOST_STREETS).map(|way| {
        let road = adviser.places.feature("road", &way.name, Coord { x: way.x, y: way.y });
        [road, count(way.people)]
    });
    table(["Only way out", "People"], rows)
}

/// Those that take a minute or more to pass.
fn queues(evacuation: &Evacuation, adviser: &Adviser) -> Value {
    let ground = &evacuation.scene.description.ground;
    let wait = |flow: &Flow| 60.0 * flow.longest_queue / flow.capacity;
    let is_told = |flow: &&Flow| {
        wait(flow) >= 1.0
            && adviser.audience.may_know(flow.longest_queue * ground.people_in_one(flow.mode))
    };
    let mut flows = Vec::from_iter(evacuation.flows.iter().filter(is_told));
    flows.most_first(|flow| wait(flow));
    let placed = flows.into_iter().map(|flow| {
        (&*flow.name, evacuation.point_of(flow.waypoints[flow.waypoints.len() - 1]), flow)
    });
    let rows = one_for_each_street(placed, evacuation).into_iter().map(|(name, end, flow)| {
        let noun = if flow.mode == Mode::Car { "cars" } else { "walkers" };
        [
            adviser.places.feature("road", name, end),
            format!("{} {noun}", count(flow.longest_queue)),
            flow.longest_at.map_or(String::new(), |time| minutes(time.0).to_string()),
        ]
    });
    table(["Longest queue", "Length", "At minute"], rows)
}

fn crowded_streets(evacuation: &Evacuation, adviser: &Adviser) -> Value {
    let told = evacuation.loads.iter().filter(|load| adviser.audience.may_know(load.peak));
    let mut loads: Vec<&Load> = told.collect();
    loads.most_first(|load| load.peak);
    let placed = loads.into_iter().map(|load| {
        let name = evacuation.road_of(load).map_or("", |road| &road.name);
        (name, evacuation.point_of(load.end()), load)
    });
    let rows = one_for_each_street(placed, evacuation).into_iter().map(|(name, end, load)| {
        let place = match name {
            "" => adviser.places.place(end),
            _ => adviser.places.feature("road", name, end),
        };
        let width = (load.width().0 * 10.0).ceil() / 10.0;
        [place, count(load.people), count(load.peak), format!("{width:.1}")]
    });
    table(["Crowded place", "Walkers", "In a minute", "Width, m"], rows)
}

/// Of pieces with their names and places, the first of each of the first few streets.
fn one_for_each_street<'a, Piece>(
    pieces: impl Iterator<Item = (&'a str, Coord, Piece)>,
    evacuation: &Evacuation,
) -> Vec<(&'a str, Coord, Piece)> {
    let frame = evacuation.scene.frame();
    let sizes = evacuation.scene.ground().sizes();
    let meters = |a: Coord, b: Coord| sizes.length([a, b].map(|own| frame.to_pixel(own)));
    let mut names = HashSet::new();
    let mut kept: Vec<(&str, Coord, Piece)> = Vec::new();
    for (name, at, piece) in pieces {
        let is_new = match name {
            "" => kept.iter().all(|other| meters(other.1, at) > APART),
            _ => names.insert(name),
        };
        if is_new {
            kept.push((name, at, piece));
        }
        if kept.len() == MOST_STREETS {
            break;
        }
    }
    kept
}

/// With how many are left to `orders.csv`.
pub(super) fn of_orders(evacuation: &Evacuation, audience: Audience) -> Option<Value> {
    let all = OrdersTable::new(evacuation)?.rows;
    let is_told = audience.may_know_each(all.iter().map(|row| row.people));
    let told = all.iter().zip(is_told).filter(|&(_, is_told)| is_told).take(MOST_ORDERS);
    let rows = Vec::from_iter(told.map(|(row, _)| {
        json!({
            "name": row.name,
            "people": count(row.people),
            "leave": minutes(row.leave_min).to_string(),
            "mode": row.mode,
            "route": row.route,
            "trapped": count(row.trapped.round()),
        })
    }));
    Some(json!({ "left_out": all.len() - rows.len(), "rows": rows }))
}

/// The worst first.
pub(super) fn of_scenarios(summary: &Summary) -> Option<Value> {
    let mut all = Vec::from_iter(summary.scenarios.as_ref()?);
    all.most_first(|scenario| scenario.trapped_on_one_plan);
    let row = |own: &ScenarioCount| {
        let weight = own.rate.map_or(format!("{:.1}%", 100.0 * own.weight), figure);
        [
            short_name("scenario", &own.name),
            weight,
            count(own.trapped_on_one_plan),
            count(own.trapped),
        ]
    };
    let weight = if summary.trapped_a_year.is_some() { "Times a year" } else { "Weight" };
    let left_out = all.len().saturating_sub(MOST_SCENARIOS);
    let rows = all.into_iter().take(MOST_SCENARIOS).map(row);
    let table = table(["Scenario", weight, "Trapped on one plan", "If it were foreseen"], rows);
    Some(json!({ "table": table, "left_out": left_out }))
}
