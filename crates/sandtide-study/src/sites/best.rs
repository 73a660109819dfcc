//! The best sites for some new refuges.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::Features;

use crate::error::Result;
use crate::evacuation::answer::Evacuation;
use crate::evacuation::losses::{Losses, charge};
use crate::evacuation::routing::Sent;
use crate::note::Note;
use crate::refuges::listing::Safe;
use crate::scene::Scene;
use crate::sites::candidates::Candidates;
use crate::sites::choice::{Coverage, Region};
use crate::sites::reach::Scout;
use crate::sites::relief::{by_trial, near_queues};
use crate::summary::plan::Site;
use crate::summary::study::FLOOR_AREA;
use crate::support::pool::Pool;
use crate::traffic::play::Traffic;

/// Groups between two reports of progress.
const BATCH: usize = 256;
/// Fewer people than this are only rounding.
const ROUNDING: f64 = 1e-6;
/// Sites near queues are tried if those trap this share of the lost.
const NOTABLE: f64 = 0.1;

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
    let scene = &evacuation.scene;
    let summary = &evacuation.summary;
    let candidates = Candidates::new(scene, notes)?;
    let lost = evacuation.by_group(|share| share.trapped() + share.without_place());
    let (regions, weights) = regions(scene, &lost, &candidates, engine)?;
    let mut sites = choose_sites(&candidates, &regions, &weights, count, engine)?;
    let is_curve = scene.description.hazard.delay.is_curve();
    // A site may also free room or a road, for those who cannot reach the site itself.
    sites.bound = match summary.lost() - summary.trapped_without_queues.unwrap_or(0.0) {
        // Reach was found for one delay, and others on the curve may have more.
        _ if is_curve => summary.lost(),
        people if people > 0.0 => (sites.bound + people).min(summary.lost()),
        _ => sites.bound,
    };
    if scene.ground().walks_lines() || is_curve {
        let mut lost_with = |sites: &[Site]| Ok(losses_with(scene, sites, &engine.quiet())?.all());
        let in_queues = Losses::of_summary(summary).caught;
        if in_queues > NOTABLE * summary.lost() {
            let contenders = [sites.chosen, near_queues(evacuation, &candidates, count)].concat();
            sites.chosen = by_trial(contenders, count, &lost_with, engine)?;
        }
        sites.chosen = tried(sites.chosen, summary.lost(), &mut lost_with)?;
    }
    let sent = sent_to(&sites.chosen, scene, &engine.quiet())?;
    size(&mut sites.chosen, &sent);
    Ok(sites)
}

/// Those that the most can reach on empty streets. Each region has the people of its weight.
pub(crate) fn choose_sites(
    candidates: &Candidates,
    regions: &[Region],
    weights: &[f64],
    count: usize,
    engine: &Engine,
) -> Result<Sites> {
    let coverage = Coverage { regions, weights, allowed: &candidates.allowed };
    let (chosen, bound) = coverage.choose(count, engine)?;
    let site = |(candidate, saves): (u32, f64)| {
        let position = candidates.position(candidate);
        Site { x: position.x, y: position.y, saves, floor_area_m2: 0.0 }
    };
    let mut saves = coverage.gains(weights);
    saves.truncate(candidates.drawn);
    // Sums of fractions leave a little rounding.
    for people in &mut saves {
        *people = (*people * 1e6).round() / 1e6 + 0.0;
    }
    Ok(Sites { chosen: chosen.into_iter().map(site).collect(), bound, saves })
}

/// The sites that still save anyone when the study is run with them, each with how many. `lost` is the count
/// without any.
pub(crate) fn tried(
    sites: Vec<Site>,
    mut lost: f64,
    lost_with: &mut dyn FnMut(&[Site]) -> Result<f64>,
) -> Result<Vec<Site>> {
    let mut kept: Vec<Site> = Vec::new();
    for site in sites {
        let saves = lost - lost_with(&[&kept[..], &[site]].concat())?;
        if saves > ROUNDING {
            kept.push(Site { saves, ..site });
            lost -= saves;
        }
    }
    Ok(kept)
}

pub(crate) fn losses_with(scene: &Scene, sites: &[Site], engine: &Engine) -> Result<Losses> {
    Losses::of_scene(&built(scene, sites)?, engine)
}

/// For each of some sites, the people who end up there once all are built.
pub(crate) fn sent_to(sites: &[Site], scene: &Scene, engine: &Engine) -> Result<Vec<f64>> {
    let mut people = vec![0.0; sites.len()];
    if sites.is_empty() {
        return Ok(people);
    }
    let scene = &built(scene, sites)?;
    let search = &*scene.search(engine);
    let cohorts = &scene.cohorts();
    let (sent, _) = Sent::guided(scene, search, cohorts)?;
    let mut itinerary = sent.shared_out(search, cohorts, engine)?;
    let traffic = Traffic::new(scene, &itinerary);
    let batches = traffic.play(&traffic.usual_timing());
    charge(&mut itinerary, &batches);
    for part in &itinerary.parts {
        let place = part.outcome.refuge.map(|refuge| scene.refuges()[refuge].place);
        if let Some(site) = place.and_then(|place| place.checked_sub(scene.town.safe.len())) {
            people[site] += part.count * (1.0 - part.outcome.chance_trapped);
        }
    }
    Ok(people)
}

/// Gives each site the floor for those who are `sent` there.
pub(crate) fn size(sites: &mut [Site], sent: &[f64]) {
    for (site, people) in sites.iter_mut().zip(sent) {
        site.floor_area_m2 = people * FLOOR_AREA;
    }
}

fn built(scene: &Scene, sites: &[Site]) -> Result<Scene> {
    let refuge = |site: &Site| {
        let crs = scene.frame().crs.clone();
        Safe::Region(sandtide_geo::Region::Features(Features::point(
            "a new site".into(),
            site.position(),
            crs,
        )))
    };
    let sites = Vec::from_iter(sites.iter().map(refuge));
    let threat = scene.exposure.threat.clone();
    let town = Arc::clone(&scene.town);
    Scene::under(threat, town, &sites, scene.description.clone(), &mut Vec::new())
}

/// For each group of which some are `lost`, the candidates that it can reach in time, and those people.
pub(crate) fn regions(
    scene: &Scene,
    lost: &[f64],
    candidates: &Candidates,
    engine: &Engine,
) -> Result<(Vec<Region>, Vec<f64>)> {
    let count = |group: usize| lost[group];
    let is_trapped = |&group: &usize| count(group) > ROUNDING;
    // Under a curve, it is the last to leave who are lost.
    let delay = |group: usize| {
        scene.delay_of(group).quantile(1.0 - lost[group] / scene.groups()[group].count / 2.0)
    };
    let all = (0..lost.len()).filter(is_trapped).count();

    let mut regions: Vec<Region> = Vec::new();
    let mut weights = Vec::new();
    let mut bytes = 0;
    let scouts = Pool::new(|| Scout::new(candidates));
    for cohort in scene.cohorts() {
        let trapped: Vec<usize> = cohort.members.into_iter().filter(is_trapped).collect();
        weights.extend(trapped.iter().map(|&group| count(group)));
        let doors = &candidates.doors(cohort.pace);
        scene.search(engine).with_reach(cohort.pace, &mut |reach| {
            for batch in trapped.chunks(BATCH) {
                engine.report(regions.len() as f64 / all as f64)?;
                let region = |&group: &usize| {
                    scouts.with(|scout| scout.region(group, delay(group), doors, reach))
                };
                for region in batch.par_iter().map(region).collect::<Vec<_>>() {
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
