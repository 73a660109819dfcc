//! Dividing the people into neighborhoods: homes whose routes run together, within one zone.

use std::collections::{BTreeMap, HashMap};

use geo::Coord;

use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Part;
use crate::pace::Mode;
use crate::support::ids::{RefugeId, StopId};
use crate::traffic::atlas::Atlas;
use crate::units::Minutes;

/// People who get one order.
#[derive(Clone)]
pub(crate) struct Neighborhood {
    /// Parts of the study's itinerary, each with how many of it belong here.
    pub members: Vec<(usize, f64)>,
    pub people: f64,
    pub zone: Option<usize>,
    pub mode: Mode,
    /// The own route of the home nearest to its middle.
    pub trunk: Route,
    /// Those that share this were one, but too large.
    pub family: usize,
}

/// A way from a vertex into a refuge.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub start: usize,
    pub arcs: Vec<usize>,
    pub refuge: RefugeId,
}

impl Route {
    /// From its `end`, and the arc that a search `came_by` to each vertex.
    pub fn back_from(
        atlas: &Atlas,
        end: usize,
        refuge: RefugeId,
        came_by: impl Fn(usize) -> Option<usize>,
    ) -> Self {
        let mut arcs = Vec::from_iter(std::iter::successors(came_by(end), |&arc| {
            came_by(atlas.arcs[arc].from)
        }));
        arcs.reverse();
        Self { start: arcs.first().map_or(end, |&arc| atlas.arcs[arc].from), arcs, refuge }
    }
}

/// A vertex on the way to a refuge, with the people of each zone who reach it and are in no neighborhood yet.
#[derive(Default)]
struct Junction {
    next: Option<usize>,
    waiting: BTreeMap<Option<usize>, (f64, Vec<usize>)>,
}

/// Each has about `size` people, or fewer where no more share a route. Those with no route get none.
pub(crate) fn divide(atlas: &Atlas, itinerary: &Itinerary, size: f64) -> Vec<Neighborhood> {
    let zone_of = zones_of_groups(atlas);
    let mut junctions: Vec<Junction> = Vec::new();
    let mut known = HashMap::new();
    for (number, part) in in_order(atlas, itinerary) {
        let Some((first, refuge)) = part.outcome.first_stop.zip(part.outcome.refuge) else {
            continue;
        };
        let vertices = vertices_from(atlas, itinerary, first);
        let mut new = Vec::new();
        let mut next = None;
        for vertex in vertices {
            next = known.get(&(vertex, refuge)).copied();
            if next.is_some() {
                break;
            }
            new.push(vertex);
        }
        for &vertex in new.iter().rev() {
            known.insert((vertex, refuge), junctions.len());
            junctions.push(Junction { next, ..Junction::default() });
            next = Some(junctions.len() - 1);
        }
        let own = junctions[next.expect("a route ends at a vertex")]
            .waiting
            .entry(zone_of[part.group])
            .or_default();
        own.0 += part.count;
        own.1.push(number);
    }

    let mut found = Vec::new();
    while let Some(Junction { next, waiting }) = junctions.pop() {
        for (zone, (people, mut parts)) in waiting {
            match next.filter(|_| people < 0.7 * size) {
                Some(next) => {
                    let onward = junctions[next].waiting.entry(zone).or_default();
                    onward.0 += people;
                    onward.1.append(&mut parts);
                }
                None => add(atlas, itinerary, &parts, zone, size, &mut found),
            }
        }
    }
    found
}

/// The parts with people, in an order that does not depend on the input's.
fn in_order<'a>(atlas: &Atlas, itinerary: &'a Itinerary) -> Vec<(usize, &'a Part)> {
    let mut parts =
        Vec::from_iter(itinerary.parts.iter().enumerate().filter(|(_, part)| part.count > 0.0));
    parts.sort_by_cached_key(|(_, part)| {
        let group = &atlas.scene.groups()[part.group];
        // The usual speed has the most people, and lays the routes down first.
        [-part.count, group.position.x, group.position.y].map(|own| Minutes(own).ordered())
    });
    parts
}

/// The first that holds each.
fn zones_of_groups(atlas: &Atlas) -> Vec<Option<usize>> {
    let mut zone_of = vec![None; atlas.scene.groups().len()];
    if let Some(zones) = &atlas.scene.town.zones {
        for zone in (0..zones.features.count()).rev() {
            for &group in &zones.members[zone] {
                zone_of[group] = Some(zone);
            }
        }
    }
    zone_of
}

fn vertices_from(
    atlas: &Atlas,
    itinerary: &Itinerary,
    first: StopId,
) -> impl Iterator<Item = usize> {
    let stops = std::iter::successors(Some(first), |&stop| itinerary.stops[stop].next);
    stops.filter_map(|stop| {
        atlas.vertex_at(itinerary.stops[stop].waypoint, itinerary.stops[stop].pace.mode)
    })
}

/// A part's own route, from the first junction that it comes to.
fn route_of(atlas: &Atlas, itinerary: &Itinerary, part: &Part) -> Route {
    let (network, stretches) = atlas.scene.exposure.roads().expect("orders are along roads");
    let first = part.outcome.first_stop.expect("it has a route");
    let mut arcs = Vec::new();
    for stop in std::iter::successors(Some(first), |&stop| itinerary.stops[stop].next) {
        let stop = itinerary.stops[stop];
        if let Some(next) =
            stop.next.filter(|_| atlas.vertex_at(stop.waypoint, stop.pace.mode).is_some())
        {
            let step = stretches.between([stop.waypoint, itinerary.stops[next].waypoint], network);
            arcs.extend(atlas.arc_of(atlas.links.of(step, stop.pace.mode)));
        }
    }
    let start = vertices_from(atlas, itinerary, first).next().expect("a route ends at a vertex");
    Route { start, arcs, refuge: part.outcome.refuge.expect("it has a route") }
}

/// Makes neighborhoods of some parts: one, or several if they are far too many.
fn add(
    atlas: &Atlas,
    itinerary: &Itinerary,
    parts: &[usize],
    zone: Option<usize>,
    size: f64,
    found: &mut Vec<Neighborhood>,
) {
    let total: f64 = parts.iter().map(|&part| itinerary.parts[part].count).sum();
    let each = total / (total / size).floor().max(1.0);
    let family = found.len();
    let mut members = Vec::new();
    let mut room = each;
    for &part in parts {
        let mut left = itinerary.parts[part].count;
        while left > 0.0 {
            // A household stays together.
            let taken = if left < room + 0.3 * each { left } else { room.ceil().min(left) };
            members.push((part, taken));
            left -= taken;
            room -= taken;
            if room < 1e-6 * each {
                found.push(Neighborhood::new(
                    atlas,
                    itinerary,
                    std::mem::take(&mut members),
                    zone,
                    family,
                ));
                room = each;
            }
        }
    }
    if !members.is_empty() {
        found.push(Neighborhood::new(atlas, itinerary, members, zone, family));
    }
}

impl Neighborhood {
    fn new(
        atlas: &Atlas,
        itinerary: &Itinerary,
        members: Vec<(usize, f64)>,
        zone: Option<usize>,
        family: usize,
    ) -> Self {
        let group_of = |part: usize| &atlas.scene.groups()[itinerary.parts[part].group];
        let people: f64 = members.iter().map(|member| member.1).sum();
        let middle = members.iter().fold(Coord::zero(), |sum, &(part, count)| {
            sum + group_of(part).position * (count / people)
        });
        let off_middle = |&&(part, _): &&(usize, f64)| {
            let offset = group_of(part).position - middle;
            offset.x.hypot(offset.y)
        };
        let &(central, _) = members
            .iter()
            .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
            .expect("it has people");
        let trunk = route_of(atlas, itinerary, &itinerary.parts[central]);
        Self { people, zone, mode: group_of(central).mode, trunk, family, members }
    }

    /// All of some as one, with the first's trunk.
    pub fn of_all<'a>(mut all: impl Iterator<Item = &'a Self>) -> Self {
        let mut whole = all.next().expect("there is one").clone();
        for other in all {
            whole.members.extend(&other.members);
            whole.people += other.people;
        }
        whole
    }
}
