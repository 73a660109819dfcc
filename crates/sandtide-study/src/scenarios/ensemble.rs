//! The study of many scenarios.

use std::sync::Arc;

use sandtide::Engine;

use crate::description::study::{Description, Question};
use crate::error::{Error, Result};
use crate::evacuation::answer::Evacuation;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::losses::Losses;
use crate::evacuation::outcome::{Outcome, Part};
use crate::evacuation::totals;
use crate::hazard::gates::Gates;
use crate::note::Note;
use crate::orders::issue::Orders;
use crate::scenarios::each::{Loaded, Scenario, Scenarios, Threatening};
use crate::scenarios::one_plan::{choose, follow, offers};
use crate::scenarios::own::{Findings, add_each};
use crate::scene::Scene;
use crate::sites::best::{choose_sites, losses_with, sent_to, size, tried};
use crate::sites::candidates::Candidates;
use crate::summary::plan::{ScenarioCount, Site};
use crate::summary::study::Summary;
use crate::support::rank::Rank;
use crate::town::Town;
use crate::traffic::flows::flows;
use crate::traffic::play::Traffic;

/// Studies each scenario on a town, and one plan for them all. The counts are their weighted means. The rasters
/// and the times are for the earliest of all their hazards in each place.
///
/// `load` gives the layers of the scenario at a position. It is called three times for each, and more for a plan's questions.
pub fn evacuate_all(
    town: &Arc<Town>,
    rows: &[Scenario],
    load: &mut dyn FnMut(usize) -> Result<Threatening>,
    description: &Description,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<Evacuation> {
    if rows.iter().all(|row| row.weight == 0.0) {
        return Err(Error::NoWeight);
    }
    let scenarios =
        &mut Scenarios { rows, town, description, load: &mut |index| load(index), engine };
    let quiet = &engine.quiet();
    let common = &common_scene(scenarios, notes)?;
    common.require_hazard_and_people()?;
    common.people().ok_or(Error::NeedsPeople("a study of scenarios"))?;
    let mut evacuation = common.find_who_gets_out(quiet, notes)?;

    let offers = offers(common, scenarios, quiet)?;
    let mut sums = Findings::default();
    let mut counts = Vec::new();
    let own_study = |loaded: Loaded, notes: &mut Vec<Note>| {
        let index = loaded.index;
        let weight = loaded.weight;
        let found = Findings::of(loaded, common, &offers, quiet, notes)?;
        // All else has been said of the common scene.
        notes.retain(|note| matches!(note, Note::IdleBarrier { .. } | Note::IdleBarriers { .. }));
        Ok((index, weight, found))
    };
    scenarios.each(&Vec::from_iter(0..rows.len()), notes, &own_study, &mut |(
        index,
        weight,
        found,
    )| {
        let Scenario { name, is_yearly, .. } = rows[index].clone();
        let rate = is_yearly.then_some(rows[index].weight);
        let trapped = found.losses.trapped();
        counts.push(ScenarioCount { name, weight, rate, trapped, trapped_on_one_plan: 0.0 });
        sums.add(found, weight);
        Ok(())
    })?;

    let plan = choose(&offers, &sums.risks, common);
    let (on_one_plan, _) = follow_in_all(&plan, common, scenarios, &mut |index, losses| {
        counts[index].trapped_on_one_plan = losses.trapped();
    })?;
    let for_orders =
        if common.has_capacities() { evacuation.itinerary.clone() } else { plan.clone() };
    take_means(&mut evacuation, plan, &mut sums);
    let summary = &mut evacuation.summary;
    summary.trapped_on_one_plan = Some(on_one_plan.trapped());
    summary.trapped_a_year = counts.iter().map(|own| Some(own.rate? * own.trapped)).sum();
    summary.scenarios = Some(counts);
    if town.closures.is_some() {
        sums.closures.most_first(|closure| closure.lost());
        summary.closures = Some(std::mem::take(&mut sums.closures));
    }
    if description.plan.orders {
        add_orders(&mut evacuation, &for_orders, sums.least, scenarios, quiet)?;
    }
    if let Some(count) = description.plan.add_refuges {
        add_sites(&mut evacuation, count, sums, scenarios, quiet, notes)?;
    }
    Ok(evacuation)
}

/// Each place is taken at the earliest of all its times. This reads every scenario before any is studied.
fn common_scene(scenarios: &mut Scenarios, notes: &mut Vec<Note>) -> Result<Arc<Scene>> {
    let mut earliest: Option<(Gates, Description)> = None;
    let all = Vec::from_iter(0..scenarios.rows.len());
    scenarios.each(&all, notes, &|loaded, _| Ok(loaded), &mut |loaded| match &mut earliest {
        Some((gates, _)) => gates
            .include(&loaded.gates)
            .map_err(|cause| Error::InScenario { index: loaded.index, cause: cause.into() }),
        none => {
            *none = Some((loaded.gates, loaded.description));
            Ok(())
        }
    })?;
    let (gates, mut description) = earliest.expect("one has a weight");
    // If every scenario has a delay of its own, the study's means nothing.
    let delays = scenarios
        .rows
        .iter()
        .map(|row| row.delay.as_ref().unwrap_or(&scenarios.description.hazard.delay));
    description.hazard.delay =
        delays.max_by(|a, b| a.median().total_cmp(&b.median())).expect("there is one").clone();
    Scene::behind(Some(gates), Arc::clone(scenarios.town), description, notes)
}

/// The mean losses of one itinerary, and each part's chance of being trapped. `tell` gets each scenario's.
fn follow_in_all(
    itinerary: &Itinerary,
    common: &Scene,
    scenarios: &mut Scenarios,
    tell: &mut dyn FnMut(usize, Losses),
) -> Result<(Losses, Vec<f64>)> {
    let mut mean = Losses::default();
    let mut chances = Vec::new();
    let play = |loaded: Loaded| {
        Ok((loaded.index, loaded.weight, follow(itinerary, &loaded.surprise(common)?)))
    };
    scenarios.all(&play, &mut |(index, weight, (losses, own))| {
        tell(index, losses);
        mean.add(losses, weight);
        add_each(&mut chances, &own, weight);
    })?;
    Ok((mean, chances))
}

/// Gives the evacuation the routes of the one `plan`, and the chances of the scenarios' own studies.
fn take_means(evacuation: &mut Evacuation, mut plan: Itinerary, sums: &mut Findings) {
    let scene = Arc::clone(&evacuation.scene);
    evacuation.flows =
        flows(&scene, Traffic::new(&scene, &plan).play_and_tally(scene.step_of_time()).1);
    let mut parts = Vec::new();
    for mut part in plan.parts {
        let trapped = sums.trapped[part.group];
        let unplaced = sums.unplaced[part.group];
        let Outcome { walk, needed_speed, .. } = evacuation.outcomes[part.group];
        part.outcome = Outcome { walk, needed_speed, ..part.outcome };
        let without_place = part.count * unplaced;
        part.count -= without_place;
        part.outcome.set_chance(if unplaced < 1.0 { trapped / (1.0 - unplaced) } else { 0.0 });
        parts.push(part);
        if without_place > 0.0 {
            let mut outcome =
                Outcome { has_no_place: true, refuge: None, first_stop: None, ..part.outcome };
            outcome.set_chance(0.0);
            parts.push(Part { count: without_place, outcome, ..part });
        }
    }
    plan.parts = parts;
    evacuation.itinerary = plan;
    evacuation.cells.chances = std::mem::take(&mut sums.cells);
    evacuation.summary = Summary {
        trapped_without_queues: Some(sums.losses.late),
        trapped_by_delay: std::mem::take(&mut evacuation.summary.trapped_by_delay),
        clearance_min: evacuation.summary.clearance_min,
        ..totals::add_up(evacuation, Question::Evacuation, None)
    };
}

/// They are found for the earliest of all the hazards, and given only if they do better on the whole than a `plan`.
fn add_orders(
    evacuation: &mut Evacuation,
    plan: &Itinerary,
    least: f64,
    scenarios: &mut Scenarios,
    engine: &Engine,
) -> Result<()> {
    let common = &Arc::clone(&evacuation.scene);
    let bound = common.least_lost(&evacuation.outcomes, Losses::of(common, plan), true)?;
    let mut best = None;
    for aim in [None, Some(bound.lost)] {
        let mut orders = common.orders(plan, aim, engine)?;
        let (losses, chances) =
            follow_in_all(&orders.itinerary, common, scenarios, &mut |_, _| {})?;
        for (part, chance) in orders.itinerary.parts.iter_mut().zip(chances) {
            part.outcome.set_chance(chance);
        }
        orders.count_trapped();
        orders.losses = losses;
        best = best.filter(|known: &Orders| known.losses.all() <= losses.all()).or(Some(orders));
    }
    let orders = best.expect("two were tried");
    let summary = &mut evacuation.summary;
    summary.trapped_at_least = Some(least);
    summary.trapped_with_orders = Some(orders.losses.all());
    summary.bottlenecks = Some(common.bottlenecks(&bound.narrows, &orders.flows));
    evacuation.orders = Some(orders);
    Ok(())
}

fn add_sites(
    evacuation: &mut Evacuation,
    count: usize,
    sums: Findings,
    scenarios: &mut Scenarios,
    engine: &Engine,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let common = &Arc::clone(&evacuation.scene);
    let reach = sums
        .reach
        .into_iter()
        .map(|(runs, people)| (runs.into_iter().map(|(start, end)| start..end).collect(), people));
    let (regions, weights): (Vec<_>, Vec<_>) = reach.unzip();
    let sites = choose_sites(&Candidates::new(common, notes)?, &regions, &weights, count, engine)?;
    let lost_with = &mut |sites: &[Site]| {
        let mut mean = 0.0;
        let rerun = |loaded: Loaded| {
            let weight = loaded.weight;
            Ok(weight
                * losses_with(&*loaded.own_scene(&common.town, &mut Vec::new())?, sites, engine)?
                    .all())
        };
        scenarios.all(&rerun, &mut |lost| mean += lost)?;
        Ok(mean)
    };
    let summary = &mut evacuation.summary;
    let mut chosen = tried(sites.chosen, summary.lost(), lost_with)?;
    let mut most = vec![0f64; chosen.len()];
    let rerun = |loaded: Loaded| {
        sent_to(&chosen, &*loaded.own_scene(&common.town, &mut Vec::new())?, engine)
    };
    scenarios.all(&rerun, &mut |sent| {
        for (most, sent) in most.iter_mut().zip(sent) {
            *most = most.max(sent);
        }
    })?;
    size(&mut chosen, &most);
    summary.sites = Some(chosen);
    summary.sites_save_at_most = Some(summary.lost());
    evacuation.cells.saves = sites.saves;
    Ok(())
}
