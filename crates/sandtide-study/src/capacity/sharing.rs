//! Sharing out refuges of limited room.

use std::collections::BTreeMap;

use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::capacity::assignment::{Assignment, Choice, DEAREST};
use crate::capacity::demand::Demand;
use crate::error::Result;
use crate::evacuation::outcome::{Outcome, Part};
use crate::evacuation::paths::Paths;
use crate::exposure::exposed::Walk;
use crate::pace::Pace;
use crate::scene::Scene;
use crate::units::Minutes;

/// Time to spare counts in tenths of a second, and no hurry as this much.
const MOST_SPARE: Minutes = Minutes(1e5);
/// Of two refuges with as much to spare, the nearer is preferred, in steps of 10 m up to so many.
const DISTANCES: i64 = 10_000;
/// A choice, and its entry among the moves.
const BYTES_PER_CHOICE: f64 = 48.0;
/// A smaller part of a group is only rounding.
const LEAST_PART: f64 = 1e-9;
/// Groups between two reports of progress.
const BATCH: usize = 1024;

/// Each refuge with a limit is a destination of its own, and all the others are one.
pub(crate) struct Destination {
    /// The position of its refuge, if it has a limit.
    limited: Option<usize>,
    pub room: f64,
}

impl Destination {
    pub fn all(scene: &Scene) -> Vec<Self> {
        let refuges = scene.refuges().iter().enumerate();
        let limited = refuges.filter_map(|(index, refuge)| {
            Some(Self { limited: Some(index), room: refuge.capacity? })
        });
        let mut all: Vec<Self> = limited.collect();
        if all.len() < scene.refuges().len() {
            all.push(Self { limited: None, room: f64::INFINITY });
        }
        all
    }

    /// For each refuge, whether it is one of this destination's.
    pub fn open(&self, scene: &Scene) -> Vec<bool> {
        let refuges = scene.refuges().iter().enumerate();
        refuges
            .map(|(index, refuge)| {
                self.limited.map_or(refuge.capacity.is_none(), |own| own == index)
            })
            .collect()
    }
}

/// Places as many as possible, and then gives them the most time to spare in all. Their routes join `paths`.
pub(crate) fn share_out(demand: Demand, paths: &mut Paths, engine: &Engine) -> Result<Vec<Part>> {
    let scene = demand.scene;
    let destinations = Destination::all(scene);
    let paces = demand.paces();
    let mut parts = Vec::new();
    // By pace and destination, the positions of the parts that go there.
    let mut sent = BTreeMap::<_, Vec<usize>>::new();
    for (group, mut shares) in assign(demand, &destinations, engine)?.into_shares().enumerate() {
        let whole = scene.groups()[group].count;
        let outcome = demand.outcomes[group];
        // Those who leave too late go the same ways as the others, but take no place.
        for (_, count) in &mut shares {
            *count /= 1.0 - outcome.chance_trapped;
        }
        shares.retain(|&(_, count)| count >= LEAST_PART * whole);
        shares.sort_by_key(|&(destination, _)| destination.unwrap_or(u32::MAX));
        if shares.is_empty() {
            parts.push(Part { group, count: whole, outcome });
        }
        for (destination, count) in shares {
            if let Some(destination) = destination {
                sent.entry((paces[group].key(), destination)).or_default().push(parts.len());
            }
            let outcome = Outcome { has_no_place: true, refuge: None, first_stop: None, ..outcome };
            parts.push(Part { group, count, outcome });
        }
    }
    for ((pace, destination), positions) in sent {
        let open = destinations[destination as usize].open(scene);
        let walk = Walk { pace: Pace::of_key(pace), open: Some(&open) };
        let groups: Vec<usize> = positions.iter().map(|&position| parts[position].group).collect();
        paths.send(&groups, &demand.search.routes(walk)?, walk, |index, found| {
            let outcome = &mut parts[positions[index]].outcome;
            *outcome = Outcome { walk: outcome.walk, needed_speed: outcome.needed_speed, ..found };
        });
    }
    Ok(parts)
}

/// How many the best sharing leaves without a place.
pub(crate) fn count_without_place(demand: Demand, engine: &Engine) -> Result<f64> {
    let assignment = assign(demand, &Destination::all(demand.scene), engine)?;
    let unplaced = assignment.into_shares().flatten().filter(|(refuge, _)| refuge.is_none());
    Ok(unplaced.fold(0.0, |sum, (_, count)| sum + count))
}

fn assign(demand: Demand, destinations: &[Destination], engine: &Engine) -> Result<Assignment> {
    let groups = demand.scene.groups();
    let mut assignment = Assignment::new(destinations.iter().map(|destination| destination.room));
    for (index, choices) in choices(demand, destinations)?.into_iter().enumerate() {
        if index % BATCH == 0 {
            engine.report(index as f64 / groups.len() as f64)?;
        }
        assignment.add(demand.in_time(index), choices);
    }
    Ok(assignment)
}

/// For each group, the destinations that it can reach in time.
fn choices(demand: Demand, destinations: &[Destination]) -> Result<Vec<Vec<Choice>>> {
    let scene = demand.scene;
    let markers = scene.refuge_markers();
    let mut choices = vec![Vec::new(); demand.outcomes.len()];
    let mut count = 0;
    for (number, destination) in (0..).zip(destinations) {
        let open = destination.open(scene);
        let reaching = demand.reaching(&open)?;
        count += reaching.len();
        let bytes = count as f64 * BYTES_PER_CHOICE;
        scene.description.budget.require(bytes, || format!("{count} choices of a refuge"))?;
        for (group, spare) in reaching {
            let steps_to = |marker: Pixel| {
                let meters = scene.ground().sizes().distance(scene.persons[group].pixel, marker);
                (1 + (meters / 10.0) as i64).min(DISTANCES - 1)
            };
            let is_own = demand.outcomes[group].refuge.is_some_and(|refuge| open[refuge]);
            let distance = match destination.limited {
                _ if is_own => 0,
                Some(refuge) => steps_to(markers[refuge].0),
                None => DISTANCES - 1,
            };
            let hurry = ((MOST_SPARE - spare.min(MOST_SPARE)).0 * 600.0) as i64;
            let cost = hurry * DISTANCES + distance;
            debug_assert!(cost < DEAREST);
            choices[group].push(Choice { refuge: number, cost });
        }
    }
    Ok(choices)
}
