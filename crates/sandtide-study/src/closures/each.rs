//! Losing each of some features in turn.

use sandtide::Engine;
use sandtide_geo::{Features, Outline, Region, excerpt};

use crate::closures::roads;
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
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
    let mut trapped = vec![evacuation.summary.trapped(); features.count()];
    let mut to_rerun: Vec<usize> =
        (0..features.count()).filter(|&index| !features.parts_of(index).is_empty()).collect();
    if let (Closures::Roads, Some(on_roads)) = (closures, scene.exposure.roads()) {
        roads::add_losses(scene, on_roads, &mut trapped, engine)?;
        to_rerun = roads::only_ways_in(scene, on_roads);
    }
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
        trapped[index] = rerun(scene, makings, &engine.quiet(), &mut own_notes)?;
        // All else has been said of the study itself.
        own_notes.retain(|note| matches!(note, Note::IdleBarrier { layer, .. } if *layer == name));
        notes.append(&mut own_notes);
    }
    let closure = |(index, trapped): (usize, f64)| Closure {
        name: features.name_of(index),
        trapped,
        parts: features.parts_of(index).to_vec(),
    };
    let mut closures: Vec<Closure> = trapped.into_iter().enumerate().map(closure).collect();
    closures.sort_by(|a, b| b.trapped.total_cmp(&a.trapped));
    Ok(closures)
}

/// The trapped on a ground of other layers, on the same grid and under the same hazard.
fn rerun(scene: &Scene, makings: Makings, engine: &Engine, notes: &mut Vec<Note>) -> Result<f64> {
    let town = scene.town.rebuilt(makings, &scene.description, notes)?;
    let scene =
        Scene::under(scene.exposure.threat.clone(), town, scene.description.clone(), notes)?;
    let search = scene.search(engine);
    let mut trapped = 0.0;
    for cohort in scene.cohorts() {
        let walk = Walk::at(cohort.speed);
        let deadlines = search.deadlines(walk)?;
        let lost = cohort
            .members
            .iter()
            .filter(|&&group| !scene.fate(group, &deadlines, walk).1.survives());
        trapped += total(lost.map(|&group| scene.groups()[group].count));
    }
    Ok(trapped)
}
