//! Leading each home of a neighborhood to the nearest place on a route, and along that.

use std::collections::HashMap;

use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::{Outcome, Part};
use crate::evacuation::paths::PathStop;
use crate::exposure::exposed::Hop;
use crate::orders::neighborhoods::{Neighborhood, Route};
use crate::pace::Pace;
use crate::support::ids::{StopId, Waypoint};
use crate::support::queue::Queue;
use crate::traffic::atlas::Atlas;
use crate::units::Minutes;

/// Of two places on the route that are as near, the one further along wins by this share of the time between.
const ONWARD: f64 = 0.01;

/// For each waypoint, how far the route is, and the next one on the way.
type Ways = HashMap<Waypoint, (Minutes, Option<Waypoint>)>;

/// The neighborhood's own itinerary. `None` if some of it cannot get to the route.
pub(crate) fn join(
    atlas: &Atlas,
    study: &Itinerary,
    neighborhood: &Neighborhood,
    route: &Route,
) -> Option<Itinerary> {
    let scene = atlas.scene;
    let hops_of = |part: usize, pace: Pace| {
        let approach = scene.persons[study.parts[part].group].approach.expect("they have a route");
        scene.exposure.hops_from(approach.location, pace)
    };
    let usual = Pace { mode: neighborhood.mode, ..scene.usual_pace() };
    let hops = Vec::from_iter(neighborhood.members.iter().map(|&(part, _)| hops_of(part, usual)));
    let ways = ways_to(atlas, route, usual, &hops);

    let mut own = Itinerary::default();
    let mut stop_of = HashMap::new();
    for (&(part, count), hops) in neighborhood.members.iter().zip(&hops) {
        let Part { group, outcome, .. } = study.parts[part];
        let end = usize::from(cost(&ways, hops[1]) < cost(&ways, hops[0]));
        if !cost(&ways, hops[end]).is_finite() {
            return None;
        }
        let pace = scene.pace_of(group);
        let hop = hops_of(part, pace)[end];
        let first = stop_at(atlas, hop.waypoint, pace, route, &ways, &mut stop_of, &mut own.stops);
        let approach = scene.persons[group].approach?;
        let outcome = Outcome {
            first_stop: Some(first),
            behind: (hop.minutes > Minutes::ZERO).then_some(hops[1 - end].waypoint),
            refuge: Some(route.refuge),
            route_minutes: approach.meters / pace.speed + hop.minutes + own.stops[first].minutes,
            ..outcome
        };
        own.parts.push(Part { group, count, outcome });
    }
    own.retime(scene);
    Some(own)
}

fn cost(ways: &Ways, hop: Hop) -> Minutes {
    ways.get(&hop.waypoint).map_or(Minutes::INFINITY, |way| way.0 + hop.minutes)
}

/// Searches outward from the route, until no home could find a nearer way by its `hops`.
fn ways_to(atlas: &Atlas, route: &Route, pace: Pace, hops: &[[Hop; 2]]) -> Ways {
    let exposure = &atlas.scene.exposure;
    let (network, stretches) = exposure.roads().expect("orders are along roads");
    let end = route.arcs.last().map_or(route.start, |&arc| atlas.arcs[arc].to);
    let mut ways = Ways::from([(atlas.waypoints[end], (Minutes::ZERO, None))]);
    let mut queue = Queue::default();
    queue.push(atlas.waypoints[end], Minutes::ZERO);
    let mut lead = Minutes::ZERO;
    for step in
        route.arcs.iter().flat_map(|&arc| atlas.links.steps(atlas.arcs[arc].link, exposure)).rev()
    {
        lead = lead + step.minutes(pace) * ONWARD;
        ways.insert(step.from, (lead, Some(step.to)));
        queue.push(step.from, lead);
    }
    let on_route = ways.clone();

    let mut unsure = hops;
    while let Some((waypoint, value)) = queue.pop() {
        let is_sure = |own: &&[Hop; 2]| own.iter().any(|&hop| cost(&ways, hop) <= value);
        unsure = &unsure[unsure.iter().take_while(is_sure).count()..];
        if unsure.is_empty() {
            break;
        }
        if value > ways[&waypoint].0 {
            continue;
        }
        for step in
            stretches.steps_from(waypoint, network).filter(|step| !on_route.contains_key(&step.to))
        {
            let found = value + step.minutes_against(pace);
            if found < ways.get(&step.to).map_or(Minutes::INFINITY, |way| way.0) {
                ways.insert(step.to, (found, Some(waypoint)));
                queue.push(step.to, found);
            }
        }
    }
    ways
}

/// Adds the stops from a waypoint on that are not there yet.
fn stop_at(
    atlas: &Atlas,
    start: Waypoint,
    pace: Pace,
    route: &Route,
    ways: &Ways,
    stop_of: &mut HashMap<(Waypoint, u64), StopId>,
    stops: &mut Vec<PathStop>,
) -> StopId {
    let (network, stretches) = atlas.scene.exposure.roads().expect("orders are along roads");
    let key = |waypoint| (waypoint, pace.speed.0.to_bits());
    let onward = std::iter::successors(Some(start), |waypoint| ways[waypoint].1);
    let new = Vec::from_iter(onward.take_while(|&waypoint| !stop_of.contains_key(&key(waypoint))));
    for &waypoint in new.iter().rev() {
        let next = ways[&waypoint].1.map(|next| stop_of[&key(next)]);
        let minutes = match next {
            Some(next) => {
                stops[next].minutes
                    + stretches.between([waypoint, stops[next].waypoint], network).minutes(pace)
            }
            None => {
                let vertex =
                    atlas.vertex_at(waypoint, pace.mode).expect("a route ends at a vertex");
                let exits = atlas.exits_at[vertex].iter().map(|&exit| atlas.exits[exit]);
                let walks = exits.filter(|exit| exit.refuge == route.refuge).map(|exit| exit.walk);
                walks.fold(Minutes::INFINITY, Minutes::min)
                    * (atlas.scene.usual_pace().speed.0 / pace.speed.0)
            }
        };
        stop_of.insert(key(waypoint), StopId::new(stops.len()));
        stops.push(PathStop { waypoint, next, refuge: Some(route.refuge), minutes, pace });
    }
    stop_of[&key(start)]
}
