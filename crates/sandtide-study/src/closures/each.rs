//! Losing each of some features in turn.

use sandtide::Engine;
use sandtide_geo::{Features, Outline, Region, excerpt};

use crate::capacity::demand::Demand;
use crate::capacity::sharing::{count_without_place, placed};
use crate::closures::roads::{self, OnRoads};
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
use crate::evacuation::outcome::Outcome;
use crate::evacuation::totals::total;
use crate::exposure::exposed::Walk;
use crate::layers::given::Closures;
use crate::note::Note;
use crate::scene::Scene;
use crate::summary::study::Closure;
use crate::town::Makings;

/// The worst first.
pub(crate) fn close_each(
    evacuation: &Evacuation,
    closures: &Closures,
    makings: &Makings,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<Vec<Closure>> {
    let scene = &evacuation.scene;
    let features: &Features = match closures {
        Closures::Barriers(features) => features,
        Closures::Roads => {
            let roads = makings.ground.roads.as_ref().and_then(|roads| roads.region.features());
            roads.ok_or(Error::NoRoadsToClose)?
        }
    };
    let summary = &evacuation.summary;
    let mut trapped = vec![summary.trapped(); features.count()];
    let mut to_rerun: Vec<usize> =
        (0..features.count()).filter(|&index| !features.parts_of(index).is_empty()).collect();
    if let (Closures::Roads, Some(on_roads)) = (closures, scene.exposure.roads()) {
        for cohort in scene.cohorts() {
            let walkers = (&cohort, Walk::at(cohort.speed));
            roads::add_losses(scene, on_roads, walkers, &mut trapped, engine)?;
        }
        to_rerun = roads::only_ways_in(scene, on_roads);
        to_rerun.extend(roads::decks_with_homes(scene, on_roads));
        to_rerun.extend(needed_by_the_placed(evacuation, on_roads, engine)?);
        to_rerun.sort_unstable();
        to_rerun.dedup();
    }
    // While everyone who has a place keeps it, the others are as many as before.
    let the_rest =
        |trapped: &f64| summary.without_place.map(|_| (summary.lost() - trapped).max(0.0));
    let mut without_place: Vec<Option<f64>> = trapped.iter().map(the_rest).collect();
    for (done, &index) in to_rerun.iter().enumerate() {
        engine.report(done as f64 / to_rerun.len() as f64)?;
        let name = format!("{}'s feature {}", features.name, excerpt(&features.name_of(index)));
        let feature = features.only(index, name.clone());
        if feature.burn(scene.frame(), Outline::Always, &mut (), |_, _, _| {}).is_err() {
            notes.push(Note::ClosureOffGrid(name));
            continue;
        }
        let mut makings = makings.clone();
        match closures {
            Closures::Roads => makings.ground.lost_road = Some(index),
            Closures::Barriers(_) => makings.ground.barriers.push(Region::Features(feature)),
        }
        let mut own_notes = Vec::new();
        (trapped[index], without_place[index]) =
            rerun(scene, makings, &engine.quiet(), &mut own_notes)?;
        // All else has been said of the study itself.
        own_notes.retain(|note| matches!(note, Note::IdleBarrier { layer, .. } if *layer == name));
        notes.append(&mut own_notes);
    }
    let closure = |(index, trapped): (usize, f64)| Closure {
        name: features.name_of(index),
        trapped,
        without_place: without_place[index],
        parts: features.parts_of(index).to_vec(),
    };
    let mut closures: Vec<Closure> = trapped.into_iter().enumerate().map(closure).collect();
    closures.sort_by(|a, b| b.lost().total_cmp(&a.lost()));
    Ok(closures)
}

/// The roads without which someone cannot get to the place that the sharing gives them.
fn needed_by_the_placed(
    evacuation: &Evacuation,
    on_roads: OnRoads,
    engine: &Engine,
) -> Result<Vec<usize>> {
    let scene = &evacuation.scene;
    let mut losses = vec![0.0; on_roads.0.roads.len()];
    for (cohort, open) in placed(scene, evacuation.parts.as_deref().unwrap_or_default()) {
        let walk = Walk { speed: cohort.speed, open: Some(&open) };
        roads::add_losses(scene, on_roads, (&cohort, walk), &mut losses, engine)?;
    }
    Ok((0..losses.len()).filter(|&road| losses[road] > 0.0).collect())
}

/// The trapped, and with capacities those without a place, on a ground of other layers. The grid and the
/// hazard stay the same.
fn rerun(
    scene: &Scene,
    makings: Makings,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<(f64, Option<f64>)> {
    let town = scene.town.rebuilt(makings, &scene.description, notes)?;
    let scene =
        &Scene::under(scene.exposure.threat.clone(), town, scene.description.clone(), notes)?;
    let search = &*scene.search(engine);
    let cohorts = &scene.cohorts();
    let mut outcomes = vec![Outcome::default(); scene.groups().len()];
    for cohort in cohorts {
        let walk = Walk::at(cohort.speed);
        let deadlines = search.deadlines(walk)?;
        for &group in &cohort.members {
            outcomes[group].status = scene.fate(group, &deadlines, walk).1;
        }
    }
    let lost = scene.groups().iter().zip(&outcomes).filter(|(_, own)| !own.status.survives());
    let trapped = total(lost.map(|(group, _)| group.count));
    let demand = Demand { scene, search, cohorts, outcomes: &outcomes };
    let has_capacities = scene.description.plan.capacity_column.is_some();
    Ok((trapped, has_capacities.then(|| count_without_place(demand, engine)).transpose()?))
}
