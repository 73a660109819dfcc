//! Adding up an evacuation.

use sandtide_geo::tidy;

use crate::description::options::SPEEDS;
use crate::description::study::Question;
use crate::evacuation::answer::Evacuation;
use crate::evacuation::crowds::{by_delay, delays};
use crate::evacuation::outcome::Share;
use crate::evacuation::status::Status;
use crate::refuges::kept::Refuge;
use crate::summary::plan::{OnlyWay, Zone};
use crate::summary::record::Record;
use crate::summary::study::{
    AtSpeed, BusiestStreet, ByStatus, FLOOR_AREA, FORMAT, LongestQueue, Moves, RefugeUse, Sent,
    Summary,
};
use crate::support::ids::RefugeId;
use crate::support::rank::Rank;
use crate::traffic::flows::Flow;
use crate::units::{Meters, Minutes};

/// The summary lists only so many. `people.csv` has them all.
const MOST_ONLY_WAYS: usize = 100;

/// What follows from the shares and the cells alone. `only_refuges` has, for each group, the one that it can
/// reach in time, if there is no other.
pub(crate) fn add_up(
    evacuation: &Evacuation,
    question: Question,
    only_refuges: Option<&[Option<RefugeId>]>,
) -> Summary {
    let scene = &evacuation.scene;
    let of_people = |count: f64| scene.people().map(|_| count);
    let delays = delays(scene);
    let area = |row| scene.ground().sizes().in_row(row).area();
    let cell_deadlines = evacuation.cells().map(|(cell, own)| (own.deadline, area(cell.row)));
    let distances = scene.refuges().iter().filter_map(|refuge| refuge.distance);

    let only_ways_out = (scene.ground().walks_lines() && scene.people().is_some())
        .then(|| only_ways_out(evacuation));
    let people_by_status = people_by_status(evacuation);
    let people_by_needed_speed = people_by_needed_speed(evacuation);
    let sent = people_by_refuge(evacuation, |_, share| share.outcome.refuge);
    let without_another =
        only_refuges.map(|only| people_by_refuge(evacuation, |group, _| only[group]));
    let refuge = |(index, refuge): (usize, &Refuge)| RefugeUse {
        name: refuge.name.clone(),
        people: sent[index],
        no_other: without_another.as_ref().map(|people| people[index]),
        capacity: refuge.capacity,
        floor_area_m2: sent[index] * FLOOR_AREA,
    };
    let refuges: Vec<RefugeUse> = scene.refuges().iter().enumerate().map(refuge).collect();
    Summary {
        format: FORMAT,
        people: of_people(total(scene.groups().iter().map(|group| group.count))),
        trapped: of_people(people_by_status.lost()),
        trapped_on_spared_ground: of_people(trapped_on_spared_ground(evacuation)),
        trapped_area_by_delay: by_delay(&delays, cell_deadlines),
        people_by_status,
        people_by_needed_speed,
        people_by_refuge: refuges
            .iter()
            .map(|own| Sent { refuge: own.name.clone(), people: own.people })
            .collect(),
        refuges,
        without_place: people_by_status.no_place,
        zones: zones(evacuation),
        one_way_out: only_ways_out.as_ref().map(|all| total(all.iter().map(|own| own.people))),
        only_ways_out: only_ways_out.map(|all| all.into_iter().take(MOST_ONLY_WAYS).collect()),
        busiest_street: busiest_street(evacuation),
        area_m2_by_status: area_by_status(evacuation),
        moved_people: moves(
            evacuation.people().map(|(group, outcome)| (group.count, outcome.moved)),
        ),
        moved_refuges: moves(distances.map(|meters| (1.0, meters))),
        hazard_range_min: scene.hazard_range(),
        longest_queue: longest_queue(evacuation),
        record: Record::new(&scene.description, question, scene.ground()),
        ..Summary::default()
    }
}

/// Of no amounts, it is 0 and not −0.
pub(crate) fn total(amounts: impl Iterator<Item = f64>) -> f64 {
    amounts.fold(0.0, |sum, amount| sum + amount)
}

fn people_by_status(evacuation: &Evacuation) -> ByStatus {
    let mut people = ByStatus::default();
    let mut no_place = 0.0;
    for share in evacuation.shares() {
        let outcome = share.outcome;
        let trapped = share.trapped();
        people[outcome.status.max(Status::Trapped)] += trapped;
        if outcome.has_no_place {
            no_place += share.without_place();
        } else {
            people[outcome.status_if_out()] += share.count - trapped;
        }
    }
    people.no_place = evacuation.scene.has_capacities().then_some(no_place);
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

/// For each refuge, the people who are not trapped, and whose it is by some rule.
fn people_by_refuge(
    evacuation: &Evacuation,
    refuge_of: impl Fn(usize, &Share) -> Option<RefugeId>,
) -> Vec<f64> {
    let mut sent = vec![0.0; evacuation.scene.refuges().len()];
    for (group, share) in evacuation.numbered_shares() {
        if let Some(refuge) = refuge_of(group, &share) {
            sent[refuge] += share.count - share.trapped();
        }
    }
    sent
}

fn trapped_on_spared_ground(evacuation: &Evacuation) -> f64 {
    let is_spared = |group: usize| evacuation.scene.persons[group].gate == Minutes::INFINITY;
    let spared = evacuation.numbered_shares().filter(|&(group, _)| is_spared(group));
    total(spared.map(|(_, share)| share.trapped()))
}

fn zones(evacuation: &Evacuation) -> Option<Vec<Zone>> {
    let scene = &evacuation.scene;
    let zones = scene.town.zones.as_ref()?;
    let people = evacuation.by_group(|share| share.count);
    let trapped = evacuation.by_group(|share| share.trapped());
    let unplaced = evacuation.by_group(|share| share.without_place());
    let no_route = evacuation
        .by_group(|share| if share.outcome.status == Status::NoRoute { share.count } else { 0.0 });
    let one_way =
        evacuation.by_group(|share| if share.only_way.is_some() { share.count } else { 0.0 });
    let zone = |index: usize| {
        let sum = |amounts: &[f64]| total(zones.members[index].iter().map(|&group| amounts[group]));
        Zone {
            name: zones.features.name_of(index),
            people: sum(&people),
            trapped: sum(&trapped),
            without_place: scene.has_capacities().then(|| sum(&unplaced)),
            leave_by_min: evacuation.leave_by.get(index).copied().flatten(),
            no_route: Some(sum(&no_route)),
            one_way_out: scene.ground().walks_lines().then(|| sum(&one_way)),
            parts: zones.features.parts_of(index).to_vec(),
        }
    };
    Some((0..zones.features.count()).map(zone).collect())
}

/// The most needed first.
fn only_ways_out(evacuation: &Evacuation) -> Vec<OnlyWay> {
    let mut all = evacuation.only_ways.clone();
    for share in evacuation.shares() {
        if let Some(way) = share.only_way {
            all[way].people += share.count;
        }
    }
    all.most_first(|way| way.people);
    all
}

/// The one that takes longest to pass, unless that is under a minute.
fn longest_queue(evacuation: &Evacuation) -> Option<LongestQueue> {
    let minutes = |flow: &Flow| 60.0 * flow.longest_queue / flow.capacity;
    let flows = evacuation.flows.iter().filter(|flow| minutes(flow) >= 1.0);
    let flow = flows.rev().max_by(|a, b| minutes(a).total_cmp(&minutes(b)))?;
    let end = evacuation.point_of(*flow.waypoints.last()?);
    Some(LongestQueue {
        name: flow.name.clone(),
        x: tidy(end.x),
        y: tidy(end.y),
        mode: flow.mode.name().into(),
        length: flow.longest_queue,
        at_min: flow.longest_at?,
    })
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
