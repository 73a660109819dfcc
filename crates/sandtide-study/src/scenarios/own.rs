//! Each scenario's own study, and the weighted sums of those.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtide::Engine;

use crate::closures::each::close_each;
use crate::error::Result;
use crate::evacuation::cells::draw_deadlines;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::losses::{Losses, charge};
use crate::evacuation::routing::Sent;
use crate::exposure::exposed::Walk;
use crate::note::Note;
use crate::scenarios::each::{Loaded, surprise};
use crate::scenarios::one_plan::risks;
use crate::scene::Scene;
use crate::sites::best::regions;
use crate::sites::candidates::Candidates;
use crate::summary::plan::Closure;
use crate::traffic::play::Traffic;
use crate::units::Minutes;

/// What one scenario adds, or the sum of several. Lists follow the common scene.
#[derive(Default)]
pub(crate) struct Findings {
    pub losses: Losses,
    /// No plan loses fewer.
    pub least: f64,
    /// For each group, the shares of it that are trapped, and that find no room.
    pub trapped: Vec<f64>,
    pub unplaced: Vec<f64>,
    /// For each drawn cell, the chance of someone alone there.
    pub cells: Vec<f64>,
    /// For each offer of routes, and each group.
    pub risks: Vec<Vec<f64>>,
    /// In the order of their features.
    pub closures: Vec<Closure>,
    /// The runs of candidates that some of the lost can reach, with those people.
    pub reach: BTreeMap<Vec<(u32, u32)>, f64>,
}

impl Findings {
    pub fn of(
        loaded: Loaded,
        common: &Scene,
        offers: &[Itinerary],
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let town = &common.town;
        let barriers = loaded.barriers.clone();
        let makings = town.closures.as_ref().map(|_| loaded.makings(town));
        let scene = &loaded.own_scene(town, notes)?;
        let search = &*scene.search(engine);
        let cohorts = &scene.cohorts();
        let (sent, routes) = Sent::guided(scene, search, cohorts)?;
        let outcomes = sent.outcomes.clone();
        let mut itinerary = sent.shared_out(search, cohorts, engine)?;
        let traffic = Traffic::new(scene, &itinerary);
        let batches = traffic.play(&traffic.usual_timing());
        let losses = Losses::after(&itinerary, &batches);
        charge(&mut itinerary, &batches);

        let gates = Arc::clone(scene.exposure.threat.gates.as_ref().expect("it has a hazard"));
        let surprised = surprise(common, gates, barriers, scene.description.hazard.delay.clone())?;
        let [trapped, unplaced] = shares_of_groups(&itinerary, scene, common);
        let mut found = Self {
            losses,
            cells: chances_of_cells(routes.deadlines, scene, common),
            risks: risks(offers, &surprised),
            trapped,
            unplaced,
            ..Self::default()
        };
        let plan = &common.description.plan;
        if plan.orders {
            found.least = scene.least_lost(&outcomes, losses, false)?.lost;
        }
        if let Some((closures, makings)) = town.closures.as_ref().zip(makings) {
            let evacuation = scene.find_who_gets_out(engine, &mut Vec::new())?;
            found.closures = close_each(&evacuation, closures, &makings, engine, &mut Vec::new())?;
        }
        if plan.add_refuges.is_some() {
            found.add_reach(&surprised, engine)?;
        }
        Ok(found)
    }

    fn add_reach(&mut self, scene: &Scene, engine: &Engine) -> Result<()> {
        let lost = scene
            .groups()
            .iter()
            .enumerate()
            .map(|(own, group)| group.count * (self.trapped[own] + self.unplaced[own]));
        let candidates = Candidates::new(scene, &mut Vec::new())?;
        let (regions, people) = regions(scene, &Vec::from_iter(lost), &candidates, engine)?;
        for (region, people) in regions.into_iter().zip(people) {
            *self
                .reach
                .entry(region.into_iter().map(|run| (run.start, run.end)).collect())
                .or_default() += people;
        }
        Ok(())
    }

    pub fn add(&mut self, other: Self, weight: f64) {
        self.losses.add(other.losses, weight);
        self.least += weight * other.least;
        add_each(&mut self.trapped, &other.trapped, weight);
        add_each(&mut self.unplaced, &other.unplaced, weight);
        add_each(&mut self.cells, &other.cells, weight);
        self.risks.resize(other.risks.len(), Vec::new());
        for (sums, risks) in self.risks.iter_mut().zip(&other.risks) {
            add_each(sums, risks, weight);
        }
        for (region, people) in other.reach {
            *self.reach.entry(region).or_default() += weight * people;
        }
        for (index, own) in other.closures.into_iter().enumerate() {
            if index == self.closures.len() {
                self.closures.push(Closure {
                    trapped: 0.0,
                    trapped_without_queues: 0.0,
                    without_place: None,
                    ..own.clone()
                });
            }
            let sum = &mut self.closures[index];
            sum.trapped += weight * own.trapped;
            sum.trapped_without_queues += weight * own.trapped_without_queues;
            sum.is_estimate |= own.is_estimate;
            sum.without_place =
                own.without_place.map(|people| sum.without_place.unwrap_or(0.0) + weight * people);
        }
    }
}

pub(crate) fn add_each(sums: &mut Vec<f64>, amounts: &[f64], weight: f64) {
    sums.resize(amounts.len(), 0.0);
    for (sum, amount) in sums.iter_mut().zip(amounts) {
        *sum += weight * amount;
    }
}

/// For each group of the `common` scene, the shares that are trapped and that find no room. Barriers can spread a
/// polygon's people over other places, and then all of it has the same.
fn shares_of_groups(itinerary: &Itinerary, scene: &Scene, common: &Scene) -> [Vec<f64>; 2] {
    let are_same = scene
        .groups()
        .iter()
        .map(|own| own.position)
        .eq(common.groups().iter().map(|own| own.position));
    let key = |scene: &Scene, group: usize| {
        if are_same { group } else { scene.groups()[group].feature as usize }
    };
    let count = (0..common.groups().len()).map(|group| key(common, group) + 1).max().unwrap_or(0);
    let mut sums = vec![[0.0; 3]; count];
    for part in &itinerary.parts {
        // A row with no people still has a chance.
        let count = part.count.max(1e-100);
        let chance = part.outcome.chance_trapped;
        let [trapped, unplaced, all] = &mut sums[key(scene, part.group)];
        *trapped += count * chance;
        *unplaced += if part.outcome.has_no_place { count * (1.0 - chance) } else { 0.0 };
        *all += count;
    }
    let shares = (0..common.groups().len()).map(|group| sums[key(common, group)]);
    [0, 1].map(|which| shares.clone().map(|sums| sums[which] / sums[2]).collect())
}

/// From the waypoints' deadlines. No one gets out from under a barrier.
fn chances_of_cells(deadlines: Vec<Minutes>, scene: &Scene, common: &Scene) -> Vec<f64> {
    let deadlines = draw_deadlines(deadlines, Walk::at(scene.usual_pace()), &scene.exposure);
    let chance = |deadline: Minutes| match deadline.0.is_nan() {
        true => 1.0,
        false => 1.0 - scene.description.hazard.delay.share_before(deadline),
    };
    if std::ptr::eq(scene.ground(), common.ground()) {
        return deadlines.into_iter().map(chance).collect();
    }
    let cells = common.ground().drawing().cells.spans().iter().flat_map(|span| span.cells());
    cells
        .map(|cell| {
            scene.ground().drawing().cells.number_of(cell).map_or(1.0, |own| chance(deadlines[own]))
        })
        .collect()
}
