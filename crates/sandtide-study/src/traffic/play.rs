//! Playing an itinerary: everyone leaves, and meets whatever queues there are.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::description::delay::Delay;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Part;
use crate::scene::Scene;
use crate::support::lists::Lists;
use crate::traffic::channel::{Journey, Parcel, Watch};
use crate::traffic::links::Link;
use crate::traffic::passages::{District, Start, districts};
use crate::traffic::queues;
use crate::traffic::sweep::sweep;
use crate::traffic::tally::{Tallies, Tally};
use crate::units::Minutes;

/// A parcel is at most one car or one walker, unless that would make more than this many.
const MOST_PARCELS: f64 = 2e6;
/// Under a curve, each part leaves in several batches, up to this many, while that makes few parcels in all.
const MOST_BATCHES: usize = 16;
const FEW_PARCELS: usize = 40_000;
/// Multiples of it spread evenly between 0 and 1.
const GOLDEN: f64 = 0.618_033_988_749_895;

/// An itinerary, ready to be played at any times.
pub(crate) struct Traffic<'a> {
    scene: &'a Scene,
    parts: &'a [Part],
    districts: Vec<District>,
    starts: Vec<Option<Start>>,
    /// The parts that have a route, by district, and last those that pass no link. Each list is in an order
    /// that does not depend on the input's.
    members: Lists<usize>,
    /// The most cars or walkers in a parcel.
    largest: f64,
}

/// Some of a part who leave together, and what becomes of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub part: usize,
    pub people: f64,
    pub departure: Minutes,
    /// At their refuge.
    pub arrival: Minutes,
    /// The least by which they are ahead of the hazard.
    pub spare: Minutes,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fate {
    GetsOut,
    /// They would be trapped on empty streets too.
    Late,
    /// Queues hold them until the hazard comes.
    Caught,
    /// Queues hold them for good.
    Stuck,
}

/// When each part leaves, by its position.
pub(crate) type Timing<'a> = dyn Fn(usize) -> Cow<'a, Delay> + Sync + 'a;

/// In cars or walkers.
pub(crate) fn largest_parcel(scene: &Scene) -> f64 {
    let ground = &scene.description.ground;
    let all: f64 =
        scene.groups().iter().map(|group| group.count / ground.people_in_one(group.mode)).sum();
    (all / MOST_PARCELS).ceil().max(1.0)
}

impl Batch {
    pub fn is_lost_to_queues(&self) -> bool {
        matches!(self.fate, Fate::Caught | Fate::Stuck)
    }
}

impl<'a> Traffic<'a> {
    pub fn new(scene: &'a Scene, itinerary: &'a Itinerary) -> Self {
        let parts = &itinerary.parts[..];
        let (districts, starts) = districts(scene, itinerary);
        let goes =
            |&part: &usize| parts[part].count > 0.0 && parts[part].outcome.first_stop.is_some();
        let keyed = |number: usize| {
            let Part { group, count, outcome } = parts[number];
            let own = &scene.groups()[group];
            let delay = scene.delay_of(group).quantile(0.0);
            let amounts =
                [own.position.x, own.position.y, own.speed.0, delay.0, count, outcome.held_until.0];
            (amounts.map(f64::to_bits), number)
        };
        let mut order: Vec<_> = (0..parts.len()).into_par_iter().filter(goes).map(keyed).collect();
        order.par_sort_unstable();
        let district_of =
            |part: usize| starts[part].map_or(districts.len(), |own| own.district as usize);
        let members = Lists::new(
            districts.len() + 1,
            order.iter().map(|&(_, part)| (district_of(part), part)),
        );
        Self { scene, parts, districts, starts, members, largest: largest_parcel(scene) }
    }

    /// So many people of a part, in cars or walkers.
    fn amount(&self, part: usize, people: f64) -> f64 {
        let mode = self.scene.groups()[self.parts[part].group].mode;
        people / self.scene.description.ground.people_in_one(mode)
    }

    /// Each leaves at the delay that the study gives them.
    pub fn usual_timing(&self) -> impl Fn(usize) -> Cow<'a, Delay> + Sync + use<'a> {
        let scene = self.scene;
        let parts = self.parts;
        move |part| scene.delay_of(parts[part].group)
    }

    pub fn play(&self, timing: &Timing<'a>) -> Vec<Batch> {
        let districts = (0..=self.districts.len()).into_par_iter();
        districts
            .flat_map_iter(|district| self.play_in(district, timing, &|_| false, &mut ()))
            .collect()
    }

    /// The same at the usual timing, with a record of each link in steps of time.
    pub fn play_and_tally(&self, step: Minutes) -> (Vec<Batch>, Vec<(Link, Tally)>) {
        let timing = &self.usual_timing();
        let play = |district: usize| {
            let links = self.districts.get(district).map_or(&[][..], |own| &own.links);
            let items = vec![Tally::default(); links.len()];
            let mut tallies = Tallies { items, steps_a_minute: step.0.recip() };
            let batches = self.play_in(district, timing, &|_| false, &mut tallies);
            (batches, Vec::from_iter(links.iter().copied().zip(tallies.items)))
        };
        let (batches, tallies): (Vec<_>, Vec<_>) =
            (0..=self.districts.len()).into_par_iter().map(play).unzip();
        let mut tallies = Vec::from_iter(tallies.into_iter().flatten());
        tallies.sort_by_key(|&(link, _)| link);
        (batches.concat(), tallies)
    }

    /// The least time that each of some parts, which are in order, has to spare. They go on when the hazard catches
    /// them, so it also tells by how much they are late. Only their own districts are played.
    pub fn spares_of(&self, traced: &[usize], timing: &Timing<'a>) -> Vec<Minutes> {
        let district_of = |&part: &usize| self.starts[part].map(|start| start.district as usize);
        let mut districts = Vec::from_iter(traced.iter().filter_map(district_of));
        districts.sort_unstable();
        districts.dedup();
        let is_traced = &|part| traced.binary_search(&part).is_ok();
        let batches =
            districts.into_iter().flat_map(|own| self.play_in(own, timing, is_traced, &mut ()));
        let mut spares = vec![Minutes::INFINITY; traced.len()];
        for batch in batches {
            if let Ok(position) = traced.binary_search(&batch.part) {
                spares[position] = spares[position].min(batch.spare);
            }
        }
        spares
    }

    fn play_in(
        &self,
        district: usize,
        timing: &Timing<'a>,
        is_traced: &dyn Fn(usize) -> bool,
        watch: &mut impl Watch,
    ) -> Vec<Batch> {
        let mut batches = Vec::with_capacity(self.members[district].len());
        for (rank, &part) in self.members[district].iter().enumerate() {
            self.add_batches(
                part,
                &timing(part),
                ((rank as f64 + 0.5) * GOLDEN).fract(),
                &mut batches,
            );
        }
        let Some(District { channels, passages, .. }) = self.districts.get(district) else {
            return batches;
        };
        let start_of = |batch: &Batch| self.starts[batch.part].expect("it is in a district");
        let parcel = |batch: &Batch| Parcel {
            passage: start_of(batch).passage,
            amount: self.amount(batch.part, batch.people),
            ready: (batch.departure + start_of(batch).walk_to).0,
            leave_by: start_of(batch).leave_by.0,
            is_traced: is_traced(batch.part),
        };
        let parcels = Vec::from_iter(batches.iter().map(parcel));
        let journeys = sweep(channels, passages, &parcels, watch).unwrap_or_else(|| {
            watch.forget();
            queues::run(channels, passages, parcels, watch)
        });
        for (batch, journey) in batches.iter_mut().zip(journeys) {
            batch.follow(journey, start_of(batch).walk_from);
        }
        batches
    }

    /// A part as it would fare on empty streets. Those who are in time and those who are late leave in batches
    /// of their own, so the expected count is exact. `offset` spreads the batches of different parts over the curve.
    fn add_batches(&self, part: usize, delay: &Delay, offset: f64, batches: &mut Vec<Batch>) {
        let Part { count, outcome, .. } = &self.parts[part];
        let parcels = match self.starts[part] {
            Some(_) => self.amount(part, *count) / self.largest,
            None => 1.0,
        };
        let for_curve = (FEW_PARCELS / self.parts.len()).clamp(1, MOST_BATCHES) as f64;
        let whole = if delay.is_curve() { parcels.max(for_curve) } else { parcels };
        let in_time = outcome.share_in_time(delay);
        for (first, share, fate) in
            [(0.0, in_time, Fate::GetsOut), (in_time, 1.0 - in_time, Fate::Late)]
        {
            // A sliver would cost as much as a car, and change nothing.
            let number = if share > 1e-6 { (whole * share * (1.0 - 1e-9)).ceil() } else { 0.0 };
            for index in 0..number as u32 {
                let place = first + share * (f64::from(index) + offset) / number;
                let departure = delay.quantile(place).max(outcome.held_until);
                batches.push(Batch {
                    part,
                    people: count * share / number,
                    departure,
                    arrival: departure + outcome.route_minutes,
                    spare: outcome.deadline - departure,
                    fate,
                });
            }
        }
    }
}

impl Batch {
    /// Takes over what the queues did to it.
    fn follow(&mut self, journey: Journey, last_walk: Minutes) {
        if !journey.has_waited && !journey.is_stuck {
            return;
        }
        self.spare = self.spare.min(Minutes(journey.spare));
        self.arrival = Minutes(journey.end) + last_walk;
        self.fate = match self.fate {
            Fate::GetsOut if journey.is_stuck => Fate::Stuck,
            Fate::GetsOut if journey.spare <= 0.0 => Fate::Caught,
            other => other,
        };
    }
}
