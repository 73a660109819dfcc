//! Adding up an evacuation.

use sandtide_geo::tidy;

use crate::description::options::SPEEDS;
use crate::description::study::Question;
use crate::evacuation::answer::Evacuation;
use crate::evacuation::outcome::Share;
use crate::evacuation::status::Status;
use crate::refuges::kept::Refuge;
use crate::summary::record::Record;
use crate::summary::study::{
    AtDelay, AtSpeed, BusiestStreet, ByStatus, FLOOR_AREA, FORMAT, Moves, RefugeUse, Sent, Summary,
    Zone,
};
use crate::units::{Meters, Minutes};

/// The trapped are counted at whole minutes, or at longer steps if that would give more points.
const MOST_DELAYS: f64 = 600.0;

/// All but the sites and the closures. `without_another` has, for each refuge, those who can reach no other.
pub(crate) fn add_up(
    evacuation: &Evacuation,
    question: Question,
    without_another: Option<&[f64]>,
) -> Summary {
    let scene = &evacuation.scene;
    let of_people = |count: f64| scene.people().map(|_| count);
    let delays = delays(evacuation);
    let deadlines = evacuation.people().map(|(group, outcome)| (outcome.deadline, group.count));
    let area = |row| scene.ground().sizes().in_row(row).area();
    let cell_deadlines = evacuation.cells().map(|(cell, own)| (own.deadline, area(cell.row)));
    let distances = scene.refuges().iter().filter_map(|refuge| refuge.distance);

    let people_by_status = people_by_status(evacuation);
    let people_by_needed_speed = people_by_needed_speed(evacuation);
    let sent = people_by_refuge(evacuation);
    let refuge = |(index, refuge): (usize, &Refuge)| RefugeUse {
        name: refuge.name.clone(),
        people: sent[index],
        no_other: without_another.map(|people| people[index]),
        capacity: refuge.capacity,
        floor_area_m2: sent[index] * FLOOR_AREA,
    };
    let refuges: Vec<RefugeUse> = scene.refuges().iter().enumerate().map(refuge).collect();
    Summary {
        format: FORMAT,
        people: of_people(total(scene.groups().iter().map(|group| group.count))),
        trapped: of_people(people_by_status.lost()),
        trapped_if_slow: of_people(total(people_by_needed_speed[1..].iter().map(|own| own.people))),
        trapped_on_spared_ground: of_people(trapped_on_spared_ground(evacuation)),
        trapped_by_delay: if scene.people().is_some() {
            by_delay(&delays, deadlines)
        } else {
            Vec::new()
        },
        trapped_area_by_delay: by_delay(&delays, cell_deadlines),
        people_by_status,
        people_by_needed_speed,
        people_by_refuge: refuges
            .iter()
            .map(|own| Sent { refuge: own.name.clone(), people: own.people })
            .collect(),
        refuges,
        without_place: people_by_status.no_place,
        sites: None,
        sites_save_at_most: None,
        closures: None,
        zones: zones(evacuation),
        busiest_street: busiest_street(evacuation),
        area_m2_by_status: area_by_status(evacuation),
        moved_people: moves(
            evacuation.people().map(|(group, outcome)| (group.count, outcome.moved)),
        ),
        moved_refuges: moves(distances.map(|meters| (1.0, meters))),
        hazard_range_min: scene.hazard_range(),
        record: Record::new(&scene.description, question, scene.ground()),
    }
}

/// Of no amounts, it is 0 and not −0.
pub(crate) fn total(amounts: impl Iterator<Item = f64>) -> f64 {
    amounts.fold(0.0, |sum, amount| sum + amount)
}

fn people_by_status(evacuation: &Evacuation) -> ByStatus {
    let mut people = ByStatus::default();
    let mut no_place = 0.0;
    for Share { count, outcome, .. } in evacuation.shares() {
        if outcome.has_no_place {
            no_place += count;
        } else {
            people[outcome.status] += count;
        }
    }
    people.no_place = evacuation.parts.as_ref().map(|_| no_place);
    people
}

fn area_by_status(evacuation: &Evacuation) -> ByStatus {
    let refuges = evacuation.scene.refuge_cells();
    let area = |row| evacuation.scene.ground().sizes().in_row(row).area();
    let mut areas = ByStatus::default();
    for (cell, own) in evacuation.cells().filter(|&(cell, _)| refuges.get(cell).is_none()) {
        areas[Status::of(false, own.deadline, evacuation.delay())] += area(cell.row);
    }
    areas.safe = total(refuges.spans().iter().map(|span| span.cols.len() as f64 * area(span.row)));
    areas
}

fn people_by_needed_speed(evacuation: &Evacuation) -> Vec<AtSpeed> {
    let speeds = SPEEDS.into_iter().map(Some).chain([None]);
    let mut all: Vec<AtSpeed> =
        speeds.map(|speed_m_s| AtSpeed { speed_m_s, people: 0.0 }).collect();
    for (group, outcome) in evacuation.people() {
        all[outcome.needed_speed.map_or(SPEEDS.len(), usize::from)].people += group.count;
    }
    all
}

/// For each refuge, the people who end up there.
fn people_by_refuge(evacuation: &Evacuation) -> Vec<f64> {
    let mut sent = vec![0.0; evacuation.scene.refuges().len()];
    for share in evacuation.shares().filter(|share| share.outcome.status.survives()) {
        if let Some(refuge) = share.outcome.refuge {
            sent[refuge] += share.count;
        }
    }
    sent
}

fn trapped_on_spared_ground(evacuation: &Evacuation) -> f64 {
    let everyone = evacuation.people().zip(&evacuation.scene.persons);
    let trapped = everyone.filter(|((_, outcome), person)| {
        !outcome.status.survives() && person.gate == Minutes::INFINITY
    });
    total(trapped.map(|((group, _), _)| group.count))
}

fn zones(evacuation: &Evacuation) -> Option<Vec<Zone>> {
    let zones = evacuation.scene.town.zones.as_ref()?;
    let unplaced = evacuation.without_place_by_group();
    let zone = |index: usize| {
        let members = zones.members[index].iter();
        let count = |&group: &usize| evacuation.scene.groups()[group].count;
        let trapped =
            members.clone().filter(|&&group| !evacuation.outcomes[group].status.survives());
        let without_place = |all: &Vec<f64>| total(members.clone().map(|&group| all[group]));
        Zone {
            without_place: unplaced.as_ref().map(without_place),
            name: zones.features.name_of(index),
            people: total(members.map(count)),
            trapped: total(trapped.map(count)),
            parts: zones.features.parts_of(index).to_vec(),
        }
    };
    Some((0..zones.features.count()).map(zone).collect())
}

fn busiest_street(evacuation: &Evacuation) -> Option<BusiestStreet> {
    let load = evacuation.most_crowded()?;
    let end = evacuation.point_of(load.end());
    Some(BusiestStreet {
        x: tidy(end.x),
        y: tidy(end.y),
        people: load.people,
        people_in_a_minute: load.peak,
        width_m: load.width().0,
    })
}

/// From counts, each with how far it moves.
fn moves(all: impl Iterator<Item = (f64, Meters)>) -> Moves {
    let mut moves = Moves::default();
    let mut walked = 0.0;
    for (count, Meters(meters)) in
        all.filter(|&(count, meters)| count > 0.0 && meters > Meters::ZERO)
    {
        moves.count += count;
        moves.max_m = moves.max_m.max(meters);
        walked += count * meters;
    }
    if moves.count > 0.0 {
        moves.mean_m = walked / moves.count;
    }
    moves
}

fn delays(evacuation: &Evacuation) -> Vec<Minutes> {
    let last = evacuation.scene.hazard_range().map_or(Minutes::ZERO, |[_, last]| last);
    let Minutes(last) = last.max(evacuation.delay());
    let step = if last <= MOST_DELAYS { 1.0 } else { (last / MOST_DELAYS / 10.0).ceil() * 10.0 };
    let steps = 0..=(last / step).ceil() as u32;
    let mut delays: Vec<Minutes> = steps.map(|steps| Minutes(f64::from(steps) * step)).collect();
    delays.push(evacuation.delay());
    delays.sort_by(Minutes::total_cmp);
    delays.dedup();
    delays
}

/// For each delay, the sum of the amounts whose deadlines it misses.
fn by_delay(delays: &[Minutes], amounts: impl Iterator<Item = (Minutes, f64)>) -> Vec<AtDelay> {
    let mut newly_trapped = vec![0.0; delays.len() + 1];
    for (deadline, amount) in amounts {
        newly_trapped[delays.partition_point(|&delay| delay < deadline)] += amount;
    }
    let mut trapped = 0.0;
    let mut curve = Vec::new();
    for (&delay_min, amount) in delays.iter().zip(newly_trapped) {
        trapped += amount;
        curve.push(AtDelay { delay_min, trapped });
    }
    curve
}
