//! Losing each of some features in turn.

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::{Features, Outline, Region, excerpt};

use crate::capacity::demand::Demand;
use crate::closures::roads::{self, Change, OnRoads, each_road};
use crate::closures::room::fewer_placed;
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
use crate::evacuation::losses::Losses;
use crate::exposure::exposed::Walk;
use crate::layers::given::Closures;
use crate::note::Note;
use crate::pace::Mode;
use crate::scene::{Cohort, Scene};
use crate::summary::plan::Closure;
use crate::support::rank::Rank;
use crate::town::Makings;

/// The queues are played again without at least this many roads.
const LEAST_REPLAYS: usize = 6;
/// A small study has more, up to this many groups and stretches in all. Queues matter more among cars.
const WORK_ON_FOOT: usize = 200_000;
const WORK_BY_CAR: usize = 4_000_000;

/// In the order of their features.
pub(crate) fn close_each(
    evacuation: &Evacuation,
    closures: &Closures,
    makings: &Makings,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<Vec<Closure>> {
    let scene = &evacuation.scene;
    let summary = &evacuation.summary;
    let features: &Features = match closures {
        Closures::Barriers(features) => features,
        Closures::Roads => {
            let roads = makings.ground.roads.as_ref().and_then(|roads| roads.region.features());
            roads.ok_or(Error::NoRoadsToClose)?
        }
    };
    let unchanged = |index: usize| Closure {
        name: features.name_of(index),
        trapped: summary.trapped(),
        trapped_without_queues: summary.trapped_without_queues.unwrap_or(0.0),
        is_estimate: false,
        without_place: summary.without_place,
        parts: features.parts_of(index).to_vec(),
    };
    let mut all = Vec::from_iter((0..features.count()).map(unchanged));
    let to_rerun = match (closures, scene.exposure.roads()) {
        (Closures::Roads, Some(on_roads)) => screen(evacuation, on_roads, &mut all, engine)?,
        _ => (0..all.len()).filter(|&index| !all[index].parts.is_empty()).collect(),
    };

    let rerun = |&index: &usize| {
        let name = format!("{}'s feature {}", features.name, excerpt(&features.name_of(index)));
        let feature = features.only(index, name.clone());
        if feature.burn(scene.frame(), Outline::Always, &mut (), |_, _, _| {}).is_err() {
            return Ok((None, vec![Note::ClosureOffGrid(name)]));
        }
        let mut makings = makings.clone();
        match closures {
            Closures::Roads => makings.ground.lost_road = Some(index),
            Closures::Barriers(_) => makings.ground.barriers.push(Region::Features(feature)),
        }
        let mut notes = Vec::new();
        let losses = losses_with(scene, makings, &engine.quiet(), &mut notes)?;
        // All else has been said of the study itself.
        notes.retain(|note| matches!(note, Note::IdleBarrier { layer, .. } if *layer == name));
        Result::Ok((Some(losses), notes))
    };
    // On the grid, one rerun takes all the threads, and much memory.
    let at_once = if scene.ground().walks_lines() { rayon::current_num_threads() } else { 1 };
    for (done, batch) in (0..).step_by(at_once).zip(to_rerun.chunks(at_once)) {
        engine.report(done as f64 / to_rerun.len() as f64)?;
        let results: Vec<_> = batch.par_iter().map(rerun).collect::<Result<_>>()?;
        for (&index, (losses, mut own_notes)) in batch.iter().zip(results) {
            notes.append(&mut own_notes);
            let (closure, Some(losses)) = (&mut all[index], losses) else { continue };
            closure.trapped = losses.trapped();
            closure.trapped_without_queues = losses.late;
            closure.is_estimate = false;
            closure.without_place = summary.without_place.map(|_| losses.without_place);
        }
    }
    let others = all.iter().filter(|closure| closure.is_estimate).count();
    if others > 0 {
        notes.push(Note::ClosuresScreened { replayed: to_rerun.len(), others });
    }
    Ok(all)
}

/// Counts who is lost without each road on empty streets, which is quick. Gives the roads that need a rerun:
/// where that count is not sure, and where the queues may change most.
fn screen(
    evacuation: &Evacuation,
    on_roads @ (network, stretches): OnRoads,
    closures: &mut [Closure],
    engine: &Engine,
) -> Result<Vec<usize>> {
    let scene = &evacuation.scene;
    let summary = &evacuation.summary;
    let mut more = vec![0.0; closures.len()];
    let cohorts = &scene.cohorts();
    let note = |more: &mut f64, Change { group, before, after }| {
        let delay = scene.delay_of(group);
        *more +=
            scene.groups()[group].count * (delay.share_before(before) - delay.share_before(after));
    };
    for Cohort { pace, members } in cohorts {
        each_road(scene, on_roads, (members, Walk::at(*pace)), &mut more, &note, engine)?;
    }
    let unplaced = if scene.has_capacities() {
        let search = &*scene.search(engine);
        let outcomes = &evacuation.outcomes[..];
        fewer_placed(Demand { scene, search, cohorts, outcomes }, on_roads, engine)?
    } else {
        vec![0.0; closures.len()]
    };
    let mut on_street = vec![0.0; network.streets.len()];
    for (flow, links) in evacuation.flows.iter().zip(scene.links.iter().cycle()) {
        let known: &mut f64 = &mut on_street[links.pieces[flow.link.piece].street];
        *known = known.max(flow.people);
    }
    let mut weights = Vec::new();
    for (road, closure) in closures.iter_mut().enumerate() {
        let carried =
            network.streets_of_road[road].iter().map(|&own| on_street[own]).fold(0.0, f64::max);
        closure.trapped = (closure.trapped + more[road]).min(summary.people.unwrap_or(0.0));
        closure.trapped_without_queues += more[road];
        closure.is_estimate = carried > 0.0 || unplaced[road] > 0.0;
        let lost = summary.lost() + unplaced[road];
        closure.without_place = summary.without_place.map(|_| (lost - closure.trapped).max(0.0));
        weights.push(more[road].max(unplaced[road]) + carried);
    }

    let work = if scene.ground().modes.contains(&Mode::Car) { WORK_BY_CAR } else { WORK_ON_FOOT };
    let mut to_rerun =
        Vec::from_iter((0..closures.len()).filter(|&road| closures[road].is_estimate));
    to_rerun.most_first(|&closure| weights[closure]);
    to_rerun.truncate((work / (scene.groups().len() + stretches.items.len())).max(LEAST_REPLAYS));
    to_rerun.extend(roads::only_ways_in(scene, on_roads));
    to_rerun.extend(roads::decks_with_homes(scene, on_roads));
    to_rerun.sort_unstable();
    to_rerun.dedup();
    Ok(to_rerun)
}

/// On a ground of other layers. The grid and the hazard stay the same.
fn losses_with(
    scene: &Scene,
    makings: Makings,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<Losses> {
    let town = scene.town.rebuilt(makings, &scene.description, notes)?;
    let threat = scene.exposure.threat.clone();
    Losses::of_scene(&Scene::under(threat, town, &[], scene.description.clone(), notes)?, engine)
}
