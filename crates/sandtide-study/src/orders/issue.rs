//! The orders as they are given out.

use std::ops::Range;

use geo::Coord;

use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::losses::{Losses, beyond_room, charge};
use crate::orders::search::{Draft, Planner};
use crate::pace::Mode;
use crate::support::ids::{RefugeId, Waypoint};
use crate::traffic::atlas::Atlas;
use crate::traffic::flows::{Flow, flows};
use crate::traffic::play::Traffic;
use crate::units::{Meters, Minutes};

const COMPASS: [&str; 8] =
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
/// On roads without names, a bend of more degrees than this is a turn.
const TURN: f64 = 50.0;
/// A shorter link is only a jog, whichever way it runs.
const JOG: Meters = Meters(40.0);

/// An order for everyone who has a route.
pub struct Orders {
    /// Zone by zone, and then by their times.
    pub items: Vec<Order>,
    /// The traffic that follows from them.
    pub flows: Vec<Flow>,
    /// Those whom they send to a refuge beyond its room, since a neighborhood stays together. They count as lost.
    pub beyond_room: f64,
    /// Its chances include the queues.
    pub(crate) itinerary: Itinerary,
    pub(crate) losses: Losses,
}

/// When some people are to leave, and by which way.
#[derive(Clone, Debug)]
pub struct Order {
    /// The zone's name, with a number if it is split. Without a zone, it is a neighborhood's number.
    pub name: String,
    /// Its position among the zones.
    pub zone: Option<usize>,
    /// How they go.
    pub mode: Mode,
    /// How many they are.
    pub people: f64,
    /// Those of them who are trapped all the same.
    pub trapped: f64,
    /// No one is to leave sooner. Those who are not ready then leave as soon as they are.
    pub leave: Minutes,
    /// Whether that is later than some could leave.
    pub is_held: bool,
    /// Where they go.
    pub refuge: RefugeId,
    /// The route, from the middle of their homes.
    pub waypoints: Vec<Waypoint>,
    /// The same, street by street.
    pub legs: Vec<Leg>,
    /// In the itinerary.
    pub(crate) parts: Range<usize>,
}

/// The part of a route between two turns.
#[derive(Clone, Debug)]
pub struct Leg {
    /// Its road's, or nothing.
    pub name: String,
    /// The point of the compass from its start to its end.
    pub heading: &'static str,
    /// On the ground.
    pub length: Meters,
}

impl Orders {
    pub(crate) fn new(planner: &Planner, mut drafts: Vec<Draft>) -> Self {
        let atlas = planner.atlas;
        let scene = planner.atlas.scene;
        drafts.sort_by_key(|draft| {
            (draft.neighborhood.zone.unwrap_or(usize::MAX), draft.held_until.ordered())
        });
        let mut itinerary = planner.itinerary(&drafts);
        let (batches, tallies) =
            Traffic::new(scene, &itinerary).play_and_tally(scene.step_of_time());
        let mut losses = Losses::after(&itinerary, &batches);
        let beyond_room = beyond_room(scene, &itinerary, &batches);
        losses.without_place += beyond_room;
        charge(&mut itinerary, &batches);

        let mut items: Vec<Order> = Vec::new();
        for alike in drafts.chunk_by(|a, b| a.neighborhood.zone == b.neighborhood.zone) {
            for (number, draft) in (1..).zip(alike) {
                let name = match draft.neighborhood.zone.zip(scene.town.zones.as_ref()) {
                    Some((zone, zones)) if alike.len() == 1 => zones.features.name_of(zone),
                    Some((zone, zones)) => {
                        format!("{}, part {number}", zones.features.name_of(zone))
                    }
                    None => format!("Neighborhood {number}"),
                };
                let first = items.last().map_or(0, |last| last.parts.end);
                items.push(Order::new(atlas, &itinerary, draft, name, first));
            }
        }
        let mut orders =
            Self { items, flows: flows(scene, tallies), beyond_room, itinerary, losses };
        orders.count_trapped();
        orders
    }

    /// From the parts' chances.
    pub(crate) fn count_trapped(&mut self) {
        for order in &mut self.items {
            let parts = self.itinerary.parts[order.parts.clone()].iter();
            order.trapped =
                parts.fold(0.0, |sum, part| sum + part.count * part.outcome.chance_trapped);
        }
    }

    /// The groups that an order is for, by their positions, each with how many of it.
    pub fn members(&self, order: &Order) -> impl Iterator<Item = (usize, f64)> {
        self.itinerary.parts[order.parts.clone()].iter().map(|part| (part.group, part.count))
    }

    /// The steps of all their ways, each once.
    pub fn steps(&self, order: &Order) -> Vec<[Waypoint; 2]> {
        let stops = &self.itinerary.stops;
        let mut seen = std::collections::HashSet::new();
        let mut steps = Vec::new();
        for outcome in self.itinerary.parts[order.parts.clone()].iter().map(|part| &part.outcome) {
            let mut stop = outcome.first_stop;
            while let Some(own) = stop.filter(|&own| seen.insert(own)) {
                stop = stops[own].next;
                steps.extend(stop.map(|next| [stops[own].waypoint, stops[next].waypoint]));
            }
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }
}

impl Order {
    /// Its parts begin at the `first`.
    fn new(
        atlas: &Atlas,
        itinerary: &Itinerary,
        draft: &Draft,
        name: String,
        first: usize,
    ) -> Self {
        let scene = atlas.scene;
        let route = draft.way();
        let parts = first..first + draft.neighborhood.members.len();
        let ready =
            itinerary.parts[parts.clone()].iter().map(|part| scene.delay_of(part.group).earliest());
        let ready = ready.fold(Minutes::INFINITY, Minutes::min);
        let steps = route
            .arcs
            .iter()
            .flat_map(|&arc| atlas.links.steps(atlas.arcs[arc].link, &scene.exposure));
        Self {
            name,
            zone: draft.neighborhood.zone,
            mode: draft.neighborhood.mode,
            people: draft.neighborhood.people,
            trapped: 0.0,
            leave: ready.max(draft.held_until),
            is_held: draft.held_until > ready,
            refuge: route.refuge,
            waypoints: [atlas.waypoints[route.start]]
                .into_iter()
                .chain(steps.map(|step| step.to))
                .collect(),
            legs: legs(atlas, &route.arcs),
            parts,
        }
    }
}

/// A leg ends where the name changes, or on roads without names at a turn.
fn legs(atlas: &Atlas, arcs: &[usize]) -> Vec<Leg> {
    let scene = atlas.scene;
    let (network, _) = atlas.scene.exposure.roads().expect("orders are along roads");
    let mut legs: Vec<(&str, [usize; 2], Meters)> = Vec::new();
    for arc in arcs.iter().map(|&arc| atlas.arcs[arc]) {
        let name = &*network.road_of(atlas.links.pieces[arc.link.piece].street).name;
        let length = atlas
            .links
            .steps(arc.link, &scene.exposure)
            .fold(Meters::ZERO, |sum, step| sum + step.stretch.length);
        let goes_on = |&&mut (known, ends, _): &&mut (&str, [usize; 2], Meters)| {
            let bend = (bearing(atlas, [arc.from, arc.to]) - bearing(atlas, ends) + 180.0)
                .rem_euclid(360.0)
                - 180.0;
            known == name && (!name.is_empty() || bend.abs() < TURN || length < JOG)
        };
        match legs.last_mut().filter(goes_on) {
            Some((_, ends, meters)) => (ends[1], *meters) = (arc.to, *meters + length),
            None => legs.push((name, [arc.from, arc.to], length)),
        }
    }
    let leg = |(name, ends, length): (&str, _, _)| Leg {
        name: name.into(),
        heading: compass(bearing(atlas, ends)),
        length,
    };
    legs.into_iter().map(leg).collect()
}

/// The nearest of eight points, to degrees clockwise from north.
pub fn compass(bearing: f64) -> &'static str {
    COMPASS[(bearing.rem_euclid(360.0) / 45.0).round() as usize % COMPASS.len()]
}

/// In degrees clockwise from the north of the study's system, from one vertex to another.
fn bearing(atlas: &Atlas, ends: [usize; 2]) -> f64 {
    let scene = atlas.scene;
    let frame = atlas.scene.frame();
    let [from, to] =
        ends.map(|vertex| frame.to_coord(scene.exposure.pixel_of(atlas.waypoints[vertex])));
    let is_in_degrees = frame.crs.as_ref().is_some_and(|crs| crs.full_turn().is_some());
    let Coord { x, y } = to - from;
    (x * if is_in_degrees { from.y.to_radians().cos() } else { 1.0 }).atan2(y).to_degrees()
}
