//! One route for each person, whichever scenario it turns out to be.
//!
//! A few whole sets of routes are on offer: those for the earliest of all the hazards, the quickest, and those
//! for some of the scenarios. Each person takes the one that gets them out most often.

use sandtide::Engine;

use crate::error::Result;
use crate::evacuation::itinerary::{Itinerary, deadline_of_approach};
use crate::evacuation::losses::{Losses, beyond_room, charge};
use crate::evacuation::routing::Sent;
use crate::scenarios::each::Scenarios;
use crate::scene::Scene;
use crate::support::rank::Rank;
use crate::traffic::play::Traffic;

/// The routes of so many of the likeliest scenarios are on offer.
const LIKELIEST: usize = 3;

/// Each has a part for each group, on the waypoints of the `common` scene.
pub(crate) fn offers(
    common: &Scene,
    scenarios: &mut Scenarios,
    engine: &Engine,
) -> Result<Vec<Itinerary>> {
    let guided = |scene: &Scene| {
        Ok(Sent::guided(scene, &*scene.search(engine), &scene.cohorts())?.0.itinerary())
    };
    let quickest =
        Sent::unguided(common, &*common.search(engine), &common.cohorts())?.0.itinerary();
    let mut offers = vec![guided(common)?, quickest];
    let mut likeliest = Vec::from_iter(0..scenarios.rows.len());
    likeliest.most_first(|&row| scenarios.rows[row].weight);
    likeliest.truncate(LIKELIEST);
    let take = &mut |own| {
        offers.push(own);
        Ok(())
    };
    scenarios.each(
        &likeliest,
        &mut Vec::new(),
        &|loaded, _| guided(&loaded.surprise(common)?),
        take,
    )?;
    Ok(offers)
}

/// For each offer, each group's chance of being too late in a scene.
pub(crate) fn risks(offers: &[Itinerary], scene: &Scene) -> Vec<Vec<f64>> {
    let groups = 0..scene.groups().len();
    let by_approach = Vec::from_iter(groups.map(|group| deadline_of_approach(scene, group)));
    let of_offer = |offer: &Itinerary| {
        let parts = offer.retimed_after(scene, &|group| by_approach[group]);
        parts.iter().map(|part| part.outcome.chance_trapped).collect()
    };
    offers.iter().map(of_offer).collect()
}

/// `risks` are the sums over all scenarios. Of two offers that are as good, the first is taken.
pub(crate) fn choose(offers: &[Itinerary], risks: &[Vec<f64>], common: &Scene) -> Itinerary {
    let mut all = Itinerary::default();
    for offer in offers {
        all.append(offer);
    }
    let groups = common.groups().len();
    let best = |group: usize| {
        let better = |best: usize, other: usize| {
            if risks[other][group] < risks[best][group] - 1e-9 { other } else { best }
        };
        all.parts[(1..offers.len()).fold(0, better) * groups + group]
    };
    all.parts = (0..groups).map(best).collect();
    all.retime(common);
    all
}

/// Plays an itinerary in a scene that it was not made for. Also gives each part's chance of being trapped.
pub(crate) fn follow(itinerary: &Itinerary, scene: &Scene) -> (Losses, Vec<f64>) {
    let mut own = Itinerary { stops: itinerary.stops.clone(), parts: itinerary.retimed(scene) };
    let traffic = Traffic::new(scene, &own);
    let batches = traffic.play(&traffic.usual_timing());
    let mut losses = Losses::after(&own, &batches);
    // More may get to a refuge than were planned for.
    losses.without_place += beyond_room(scene, &own, &batches);
    charge(&mut own, &batches);
    (losses, own.parts.iter().map(|part| part.outcome.chance_trapped).collect())
}
