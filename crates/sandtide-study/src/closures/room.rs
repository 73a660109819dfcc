//! How many fewer find a place without each road, where refuges have capacities.
//!
//! All who can reach the same refuges are alike to that count. So it takes a flow over a few kinds of people,
//! and no sharing of everyone.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sandtide::Engine;

use crate::capacity::assignment::{Assignment, Choice};
use crate::capacity::demand::Demand;
use crate::capacity::sharing::Destination;
use crate::closures::roads::{Change, OnRoads, each_road};
use crate::error::Result;
use crate::exposure::exposed::Walk;
use crate::scene::Cohort;

/// For each set of destinations, the people who can reach just those in time.
type Kinds = BTreeMap<Vec<u32>, f64>;

/// For each road, on empty streets.
pub(super) fn fewer_placed(demand: Demand, roads: OnRoads, engine: &Engine) -> Result<Vec<f64>> {
    let destinations = Destination::all(demand.scene);
    let delays = &Vec::from_iter((0..demand.outcomes.len()).map(|group| demand.delay_of(group)));
    let mut within_reach = vec![Vec::new(); demand.outcomes.len()];
    // For each road: groups, each with a destination that it can no longer reach.
    let mut cut = vec![Vec::new(); roads.0.roads.len()];
    for (number, destination) in (0..).zip(&destinations) {
        let open = destination.open(demand.scene);
        for (group, _) in demand.reaching(&open)? {
            within_reach[group].push(number);
        }
        for Cohort { pace, members } in demand.cohorts {
            let reaches = |&group: &usize| within_reach[group].last() == Some(&number);
            let members = Vec::from_iter(members.iter().copied().filter(reaches));
            let walk = Walk { pace: *pace, open: Some(&open) };
            let note = |cut: &mut Vec<(usize, u32)>, Change { group, after, .. }| {
                if after <= delays[group] {
                    cut.push((group, number));
                }
            };
            each_road(demand.scene, roads, (&members, walk), &mut cut, &note, engine)?;
        }
    }

    let mut kinds = Kinds::new();
    for (group, own) in within_reach.iter().enumerate() {
        *kinds.entry(own.clone()).or_default() += demand.in_time(group);
    }
    let before = placed(&kinds, &destinations);
    let without = |mut cut: Vec<(usize, u32)>| {
        if cut.is_empty() {
            return 0.0;
        }
        let mut kinds = kinds.clone();
        cut.sort_unstable();
        for lost in cut.chunk_by(|a, b| a.0 == b.0) {
            let group = lost[0].0;
            let mut own = within_reach[group].clone();
            *kinds.entry(own.clone()).or_default() -= demand.in_time(group);
            own.retain(|&destination| !lost.contains(&(group, destination)));
            *kinds.entry(own).or_default() += demand.in_time(group);
        }
        // Sums of fractions leave a little rounding.
        ((before - placed(&kinds, &destinations)) * 1e6).round().max(0.0) / 1e6
    };
    Ok(cut.into_par_iter().map(without).collect())
}

/// The most that any sharing places.
fn placed(kinds: &Kinds, destinations: &[Destination]) -> f64 {
    let mut assignment = Assignment::new(destinations.iter().map(|own| own.room));
    for (own, &people) in kinds {
        assignment.add(people, own.iter().map(|&refuge| Choice { refuge, cost: 0 }).collect());
    }
    let shares = assignment.into_shares().flatten();
    shares.filter(|(refuge, _)| refuge.is_some()).map(|(_, people)| people).sum()
}
