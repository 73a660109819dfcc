//! People's routes as passages over links, sorted into districts whose traffic never meets.

use crate::evacuation::itinerary::{Ends, Itinerary, first_hop};
use crate::evacuation::outcome::Part;
use crate::evacuation::paths::PathStop;
use crate::exposure::exposed::Hop;
use crate::exposure::stretches::Step;
use crate::pace::Pace;
use crate::scene::Scene;
use crate::support::ids::StopId;
use crate::support::sets::Sets;
use crate::traffic::channel::{Channel, Passage};
use crate::traffic::links::{Link, Links};
use crate::units::Minutes;

/// Some links with all the routes that use any of them. Its passages count its own channels.
#[derive(Default)]
pub(crate) struct District {
    pub links: Vec<Link>,
    /// One for each of those.
    pub channels: Vec<Channel>,
    pub passages: Vec<Passage>,
}

/// How a part gets onto the links.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub district: u32,
    pub passage: u32,
    /// From home to the road.
    pub walk_to: Minutes,
    /// From the road to the refuge.
    pub walk_from: Minutes,
    /// They must be on the road before this, for the sake of that first walk.
    pub leave_by: Minutes,
}

/// The rest of a link from somewhere on it.
#[derive(Clone, Copy)]
struct Rest {
    link: Link,
    meters: f64,
    minutes: Minutes,
    latest: Minutes,
    /// The stop at the link's end.
    end: StopId,
}

struct Builder<'a> {
    scene: &'a Scene,
    links: &'a Links,
    stops: &'a [PathStop],
    ends: Ends<'a>,
    /// For each stop but a route's last.
    rests: Vec<Option<Rest>>,
    /// For each stop from which a passage has been made.
    made: Vec<Option<u32>>,
    /// Each with its link, and the walk at the end of its route. They come after the ones that follow them.
    passages: Vec<(Passage, Link, Minutes)>,
}

/// With a start for each part that has a link to pass.
pub(crate) fn districts(
    scene: &Scene,
    itinerary: &Itinerary,
) -> (Vec<District>, Vec<Option<Start>>) {
    let Some(links) = &scene.links else { return (Vec::new(), vec![None; itinerary.parts.len()]) };
    let stops = &itinerary.stops[..];
    let mut builder = Builder {
        scene,
        links,
        stops,
        ends: Ends::new(scene, stops),
        rests: Vec::with_capacity(stops.len()),
        made: vec![None; stops.len()],
        passages: Vec::new(),
    };
    for stop in stops {
        builder.rests.push(builder.rest_from(stop));
    }
    let mut starts = Vec::from_iter(itinerary.parts.iter().map(|part| builder.start(part)));
    let (districts, places) = builder.divide();
    for start in starts.iter_mut().flatten() {
        (start.district, start.passage) = places[start.passage as usize];
    }
    (districts, starts)
}

impl Builder<'_> {
    fn rest_from(&self, stop: &PathStop) -> Option<Rest> {
        let (next, (network, stretches)) = stop.next.zip(self.scene.exposure.roads())?;
        let step = stretches.between([stop.waypoint, self.stops[next].waypoint], network);
        let hop =
            Hop { waypoint: step.to, minutes: step.minutes(stop.pace), gate: step.stretch.gate };
        Some(self.rest_by(step, hop, stop.pace, next))
    }

    /// From a hop over all or the last part of a step, which leads to a stop.
    fn rest_by(&self, step: Step, hop: Hop, pace: Pace, next: StopId) -> Rest {
        let link = self.links.of(step, pace.mode);
        let share = (hop.minutes.0 / step.minutes(pace).0).min(1.0);
        let none = Rest {
            link,
            meters: 0.0,
            minutes: Minutes::ZERO,
            latest: Minutes::INFINITY,
            end: next,
        };
        let after = self.rests[next].filter(|rest| rest.link == link).unwrap_or(none);
        Rest {
            meters: after.meters + share * step.stretch.length.0,
            minutes: after.minutes + hop.minutes,
            latest: after.latest.min(hop.gate) - hop.minutes,
            ..after
        }
    }

    fn start(&mut self, part: &Part) -> Option<Start> {
        let scene = self.scene;
        let outcome = &part.outcome;
        let person = &scene.persons[part.group];
        let (first, approach) = outcome.first_stop.zip(person.approach)?;
        let pace = self.stops[first].pace;
        let passage = match outcome.behind.zip(scene.exposure.roads()) {
            Some((behind, (network, stretches))) => {
                let hop = first_hop(scene, part.group, outcome, self.stops);
                let step = stretches.between([behind, hop.waypoint], network);
                let rest = self.rest_by(step, hop, pace, first);
                self.passage_from(rest.end);
                self.add(rest)
            }
            None => self.passage_from(first)?,
        };
        let walk_to = approach.meters / pace.speed;
        let leave_by = person.deadline_of_approach(approach, pace.speed, &scene.exposure) + walk_to;
        let walk_from = self.passages[passage as usize].2;
        Some(Start { district: 0, passage, walk_to, walk_from, leave_by })
    }

    /// Makes those of a route that are not there yet. There is none from its last stop.
    fn passage_from(&mut self, first: StopId) -> Option<u32> {
        let mut new = Vec::new();
        let mut stop = first;
        while let Some(rest) = self.rests[stop].filter(|_| self.made[stop].is_none()) {
            new.push((stop, rest));
            stop = rest.end;
        }
        for (stop, rest) in new.into_iter().rev() {
            self.made[stop] = Some(self.add(rest));
        }
        self.made[first]
    }

    fn add(&mut self, rest: Rest) -> u32 {
        let next = self.made[rest.end];
        let (end_by, walk) = match next {
            Some(next) => (Minutes::INFINITY, self.passages[next as usize].2),
            None => {
                let end = self.ends.of(&self.stops[rest.end]);
                (end.deadline, end.walk)
            }
        };
        let passage = Passage {
            channel: 0,
            next,
            meters: rest.meters,
            minutes: rest.minutes.0,
            latest: rest.latest.0,
            end_by: end_by.0,
        };
        self.passages.push((passage, rest.link, walk));
        self.passages.len() as u32 - 1
    }

    /// Also gives each passage's district, and its number there.
    fn divide(self) -> (Vec<District>, Vec<(u32, u32)>) {
        let mut joined = Sets::new(self.links.count());
        for &(passage, link, _) in &self.passages {
            if let Some(next) = passage.next {
                joined.join(link.index(), self.passages[next as usize].1.index());
            }
        }
        let mut districts: Vec<District> = Vec::new();
        let mut district_of = vec![None; self.links.count()];
        let mut channel_of = vec![None; self.links.count()];
        let mut places: Vec<(u32, u32)> = Vec::with_capacity(self.passages.len());
        for &(passage, link, _) in &self.passages {
            let number = *district_of[joined.least_of(link.index())].get_or_insert_with(|| {
                districts.push(District::default());
                districts.len() as u32 - 1
            });
            let district = &mut districts[number as usize];
            let channel = *channel_of[link.index()].get_or_insert_with(|| {
                let speed = self.scene.description.ground.speed;
                district.links.push(link);
                district.channels.push(self.links.channel(link, &self.scene.exposure, speed));
                district.links.len() as u32 - 1
            });
            let next = passage.next.map(|next| places[next as usize].1);
            places.push((number, district.passages.len() as u32));
            district.passages.push(Passage { channel, next, ..passage });
        }
        (districts, places)
    }
}
