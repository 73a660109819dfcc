//! Sites that relieve queues. Reach on empty streets cannot rank those, so each is tried in a study of its own.

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::Pixel;

use crate::error::Result;
use crate::evacuation::answer::Evacuation;
use crate::sites::candidates::Candidates;
use crate::summary::plan::Site;
use crate::support::rank::Rank;
use crate::traffic::flows::Flow;
use crate::units::Meters;

/// Studies are rerun until they have taken about this many groups and waypoints in all, within these counts.
const WORK: usize = 1_500_000;
const CONTENDERS: [usize; 2] = [3, 24];
const APART: Meters = Meters(250.0);

/// The candidates nearest to the queues that the most people join.
pub(super) fn near_queues(
    evacuation: &Evacuation,
    candidates: &Candidates,
    count: usize,
) -> Vec<Site> {
    let scene = &evacuation.scene;
    let size = scene.groups().len() + evacuation.waypoint_count();
    let most = (WORK / size / count).clamp(CONTENDERS[0], CONTENDERS[1]);
    let is_jammed = |flow: &&Flow| 60.0 * flow.longest_queue >= flow.capacity;
    let mut jammed = Vec::from_iter(evacuation.flows.iter().filter(is_jammed));
    jammed.most_first(|flow| flow.entered * flow.longest_queue);
    let mut places: Vec<Pixel> = Vec::new();
    for flow in jammed {
        let start = evacuation.pixel_of(flow.waypoints[0]);
        let is_new =
            places.iter().all(|&other| scene.ground().layout.distance(start, other) > APART);
        if is_new && places.len() < most {
            places.push(start);
        }
    }
    let sites = places.into_iter().filter_map(|place| candidates.nearest_to(place));
    sites.map(|at| Site { x: at.x, y: at.y, saves: 0.0, floor_area_m2: 0.0 }).collect()
}

/// Up to `count` of the `contenders`, each the one that leaves the fewest lost after those before it.
pub(super) fn by_trial(
    mut contenders: Vec<Site>,
    count: usize,
    lost_with: &(dyn Fn(&[Site]) -> Result<f64> + Sync),
    engine: &Engine,
) -> Result<Vec<Site>> {
    let mut chosen: Vec<Site> = Vec::new();
    while chosen.len() < count && !contenders.is_empty() {
        engine.report(chosen.len() as f64 / count as f64)?;
        let with = |site: &Site| lost_with(&[&chosen[..], &[*site]].concat());
        let lost: Vec<f64> = contenders.par_iter().map(with).collect::<Result<_>>()?;
        let best = (0..lost.len()).min_by(|&a, &b| lost[a].total_cmp(&lost[b]));
        chosen.push(contenders.remove(best.expect("one is left")));
    }
    Ok(chosen)
}
