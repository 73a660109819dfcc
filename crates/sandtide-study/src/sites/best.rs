//! The best sites for some new refuges.

use rayon::prelude::*;
use sandtide::Engine;

use crate::error::Result;
use crate::evacuation::answer::Evacuation;
use crate::note::Note;
use crate::sites::candidates::Candidates;
use crate::sites::choice::{Coverage, Region};
use crate::sites::reach::Scout;
use crate::summary::study::{FLOOR_AREA, Site};

/// Groups between two reports of progress.
const BATCH: usize = 128;

pub(crate) struct Sites {
    pub chosen: Vec<Site>,
    /// No choice of as many saves more people.
    pub bound: f64,
    /// For each drawn cell, the people whom one refuge there would save.
    pub saves: Vec<f64>,
}

pub(crate) fn best_sites(
    evacuation: &Evacuation,
    count: usize,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<Sites> {
    let candidates = Candidates::new(&evacuation.scene, notes)?;
    let (regions, weights) = regions(evacuation, &candidates, engine)?;
    let coverage = Coverage { regions: &regions, weights: &weights, allowed: &candidates.allowed };
    let (chosen, bound) = coverage.choose(count, engine)?;
    // A site may also free room elsewhere, for those who cannot reach the site itself.
    let summary = &evacuation.summary;
    let bound = match summary.without_place {
        Some(people) if people > 0.0 => (bound + people).min(summary.lost()),
        _ => bound,
    };
    let site = |(candidate, saves): (u32, f64)| {
        let position = candidates.position(candidate);
        Site { x: position.x, y: position.y, saves, floor_area_m2: saves * FLOOR_AREA }
    };
    let mut saves = coverage.gains(&weights);
    saves.truncate(candidates.drawn);
    // Sums of fractions leave a little rounding.
    for people in &mut saves {
        *people = (*people * 1e6).round() / 1e6 + 0.0;
    }
    Ok(Sites { chosen: chosen.into_iter().map(site).collect(), bound, saves })
}

/// For each group that is trapped or lacks room, the candidates that it can reach in time, and its people.
fn regions(
    evacuation: &Evacuation,
    candidates: &Candidates,
    engine: &Engine,
) -> Result<(Vec<Region>, Vec<f64>)> {
    let scene = &evacuation.scene;
    let unplaced = evacuation.without_place_by_group();
    let count = |group: usize| match evacuation.outcomes[group].status.survives() {
        true => unplaced.as_ref().map_or(0.0, |people| people[group]),
        false => scene.groups()[group].count,
    };
    let is_trapped = |&group: &usize| count(group) > 0.0;
    let all = (0..evacuation.outcomes.len()).filter(is_trapped).count();

    let mut regions: Vec<Region> = Vec::new();
    let mut weights = Vec::new();
    let mut bytes = 0;
    let mut scouts: Vec<Scout> =
        (0..rayon::current_num_threads()).map(|_| Scout::new(candidates)).collect();
    for cohort in scene.cohorts() {
        let trapped: Vec<usize> = cohort.members.into_iter().filter(is_trapped).collect();
        weights.extend(trapped.iter().map(|&group| count(group)));
        let deadlines = candidates.deadlines(cohort.speed);
        scene.search(engine).with_reach(cohort.speed, &mut |reach| {
            for batch in trapped.chunks(BATCH) {
                engine.report(regions.len() as f64 / all as f64)?;
                let shares = batch.par_chunks(batch.len().div_ceil(scouts.len())).zip(&mut scouts);
                let of_share = |(groups, scout): (&[usize], &mut Scout)| {
                    Vec::from_iter(
                        groups.iter().map(|&group| scout.region(group, &deadlines, reach)),
                    )
                };
                for region in shares.map(of_share).collect::<Vec<_>>().into_iter().flatten() {
                    bytes += size_of_val(&region[..]);
                    regions.push(region);
                }
                let what = || format!("the ground within reach of {all} trapped groups");
                scene.description.budget.require(bytes as f64, what)?;
            }
            Ok(())
        })?;
    }
    Ok((regions, weights))
}
