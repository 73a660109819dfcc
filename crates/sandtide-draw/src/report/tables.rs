//! The tables of a finding.

use sandtide_study::{AtSpeed, Band, ByStatus, Evacuation, Status, Travel};
use serde_json::{Value, json};

use super::markers::short_name;
use crate::words::{count, duration, hectares};

const MOST_ROWS: usize = 20;

/// The first column names each row, and the others hold amounts.
pub(super) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Value {
    json!({ "headings": &headings[..], "rows": Vec::from_iter(rows.into_iter().map(Vec::from)) })
}

/// The first rows, and a last that counts the rest.
pub(super) fn first_of<const N: usize>(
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
    let has_walkers = evacuation.scene.description.ground.drive != Some(1.0);
    vec![
        table(
            ["Outcome", "People"],
            by_status(summary.people_by_status, count).into_iter().chain(no_place.clone()),
        ),
        table(
            ["Slowest speed that gets out", "People"],
            summary.people_by_needed_speed.iter().filter(|_| has_walkers).map(at_speed),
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
