//! The report's tables.

use sandtide_study::{
    AtSpeed, Band, ByStatus, Evacuation, Load, RefugeUse, Status, Summary, Travel,
};
use serde_json::{Value, json};

use super::markers::short_name;
use crate::advice::coordinates;
use crate::words::{count, duration, hectares};

const MOST_ROWS: usize = 20;
const MOST_STREETS: usize = 5;

/// The first column names each row, and the others hold amounts.
fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Value {
    json!({ "headings": &headings[..], "rows": Vec::from_iter(rows.into_iter().map(Vec::from)) })
}

/// The first rows, and a last that counts the rest.
fn first_of<const N: usize>(
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> impl Iterator<Item = [String; N]> {
    let rest = rows.len().checked_sub(MOST_ROWS).filter(|&rest| rest > 0);
    let last = rest.map(|rest| {
        std::array::from_fn(|column| {
            if column == 0 { format!("{rest} more in summary.json") } else { String::new() }
        })
    });
    rows.take(MOST_ROWS).chain(last)
}

pub(super) fn of_finding(evacuation: &Evacuation) -> Vec<Value> {
    let summary = &evacuation.summary;
    let by_status = |amounts: ByStatus, worded: fn(f64) -> String| {
        Status::ALL.map(|status| [status.name().into(), worded(amounts[status])])
    };
    if summary.people.is_none() {
        return vec![table(
            ["Outcome", "Hectares"],
            by_status(summary.area_m2_by_status, hectares),
        )];
    }
    let at_speed = |own: &AtSpeed| {
        let speed = own.speed_m_s.map_or("none is enough".into(), |speed| format!("{speed} m/s"));
        [speed, count(own.people)]
    };
    let no_place = summary.without_place.map(|people| ["no place".into(), count(people)]);
    vec![
        table(
            ["Outcome", "People"],
            by_status(summary.people_by_status, count).into_iter().chain(no_place.clone()),
        ),
        table(
            ["Slowest speed that gets out", "People"],
            summary.people_by_needed_speed.iter().map(at_speed),
        ),
        table(["Refuge reached", "People"], reached(evacuation).into_iter().chain(no_place)),
    ]
}

pub(super) fn of_travel(travel: &Travel) -> Vec<Value> {
    let bands = travel.summary.within.iter();
    if travel.summary.people.is_none() {
        let row = |band: &Band| [duration(band.minutes), hectares(band.area_m2)];
        return vec![table(["Within", "Hectares"], bands.map(row))];
    }
    let row = |band: &Band| {
        [duration(band.minutes), count(band.people.unwrap_or(0.0)), hectares(band.area_m2)]
    };
    vec![
        table(["Within", "People", "Hectares"], bands.map(row)),
        table(["Nearest place", "People"], reached(&travel.trips)),
    ]
}

/// The rows add up to all who get anywhere.
fn reached(Evacuation { scene, summary, .. }: &Evacuation) -> Vec<[String; 2]> {
    let mut refuges = summary.busiest_refuges();
    let others = refuges.split_off(refuges.len().min(MOST_ROWS));
    let rows =
        refuges.into_iter().map(|own| [short_name(scene.goal(), &own.name), count(own.people)]);
    let rest = (!others.is_empty()).then(|| {
        [format!("{} others", others.len()), count(others.iter().map(|other| other.people).sum())]
    });
    rows.chain(rest).collect()
}

pub(super) fn of_plan(evacuation: &Evacuation) -> Vec<Value> {
    let summary = &evacuation.summary;
    let lost = if summary.without_place.is_some() { "Trapped or no place" } else { "Trapped" };
    let mut tables = Vec::new();
    if let Some(sites) = &summary.sites {
        let rows = (1..).zip(sites).map(|(number, site)| {
            [
                format!("{number}, at {}", coordinates(site.position())),
                count(site.saves),
                count(site.floor_area_m2.ceil()),
            ]
        });
        tables.push(table(["New site", "People saved", "Floor, m²"], rows));
    }
    if let Some(zones) = &summary.zones {
        let mut zones = Vec::from_iter(zones);
        zones.sort_by(|a, b| b.lost().total_cmp(&a.lost()));
        let rows = zones
            .into_iter()
            .map(|zone| [short_name("zone", &zone.name), count(zone.people), count(zone.lost())]);
        tables.push(table(["Zone", "People", lost], first_of(rows)));
    }
    if summary.people.is_some() {
        tables.extend([refuge_sizes(summary), streets(evacuation)]);
    }
    if let Some(closures) = &summary.closures {
        let rows = closures.iter().map(|closure| {
            [
                short_name("number", &closure.name),
                count(closure.lost()),
                count(closure.lost() - summary.lost()),
            ]
        });
        tables.push(table(["If this is lost", lost, "More"], first_of(rows)));
    }
    tables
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
    table(
        ["Refuge", "Room", "Sent", "No other", "Floor m²"],
        first_of(summary.busiest_refuges().into_iter().map(row)),
    )
}

fn streets(evacuation: &Evacuation) -> Value {
    let mut streets: Vec<&Load> = evacuation.loads.iter().collect();
    streets.sort_by(|a, b| b.peak.total_cmp(&a.peak));
    let row = |street: &Load| {
        [
            coordinates(evacuation.point_of(street.end())),
            count(street.people),
            count(street.peak),
            format!("{:.1}", (street.width().0 * 10.0).ceil() / 10.0),
        ]
    };
    table(
        ["Crowded street, ending at", "People", "In a minute", "Width m"],
        streets.into_iter().take(MOST_STREETS).map(row),
    )
}
