//! Looking for the orders that lose the fewest, by playing each draft through the queues.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;

use crate::error::Result;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::losses::{Losses, beyond_room, room_left};
use crate::evacuation::outcome::Part;
use crate::orders::balancing::Market;
use crate::orders::booking::{Booking, Calendar};
use crate::orders::joining::join;
use crate::orders::neighborhoods::{Neighborhood, Route, divide};
use crate::support::rank::Rank;
use crate::traffic::atlas::Atlas;
use crate::traffic::play::{Batch, Fate, Traffic};
use crate::units::Minutes;

/// There are about this many neighborhoods where queues matter, and this many where they do not.
const MANY: f64 = 100.0;
const FEW: f64 = 12.0;
const LEAST_SIZE: f64 = 20.0;
/// Drafts are played until they have taken this many stops in all, within these counts.
const WORK: usize = 40_000_000;
const PLAYS: [usize; 2] = [12, 48];
/// So many changes are tried side by side, whatever the number of threads.
const AT_ONCE: usize = 4;
/// A neighborhood leaves this long before its booking, so that the narrow places never run dry.
const LEADS: [Minutes; 3] = [Minutes(1.0), Minutes(6.0), Minutes::INFINITY];
/// Of a link that is just full.
const PRICES: [Option<Minutes>; 4] =
    [Some(Minutes(0.03)), Some(Minutes(0.1)), Some(Minutes(0.4)), None];
/// So many of the best bookings are rid of the waits that trap anyone.
const MOST_MENDED: usize = 2;
/// Fewer people than this are only rounding.
const ROUNDING: f64 = 1e-6;

/// One neighborhood's order.
#[derive(Clone)]
pub(crate) struct Draft {
    pub neighborhood: Arc<Neighborhood>,
    /// With the ways that lead to it. `None` if each home keeps its own.
    pub route: Option<Arc<(Route, Itinerary)>>,
    pub held_until: Minutes,
    /// Routes that may be worth a try.
    others: Arc<[Route]>,
}

/// An order for everyone, and how it does.
#[derive(Clone)]
struct Plan {
    drafts: Vec<Draft>,
    lost: f64,
    /// For each draft.
    fates: Vec<Fared>,
}

/// How the people of one draft do.
#[derive(Clone, Copy)]
struct Fared {
    /// Those whom the queues trap.
    caught: f64,
    /// The least time that those who get out have to spare.
    spare: Minutes,
    /// Whether any are told to wait, and are then trapped.
    is_sacrificed: bool,
}

impl Plan {
    /// It is +∞ for orders that cannot be given, however many others they would save.
    fn cost(&self) -> f64 {
        let sacrifices = self.fates.iter().any(|own| own.is_sacrificed);
        if sacrifices { f64::INFINITY } else { self.lost }
    }
}

/// The first of those that cost least.
fn cheapest(plans: impl IntoIterator<Item = Plan>) -> Plan {
    plans.into_iter().min_by(|a, b| a.cost().total_cmp(&b.cost())).expect("there is one")
}

/// Takes away the drafts at some positions, and adds another.
type Change = (Vec<usize>, Draft);

pub(crate) struct Planner<'a> {
    pub atlas: &'a Atlas<'a>,
    /// The routes that people take without orders.
    pub study: &'a Itinerary,
}

impl Planner<'_> {
    /// Everyone keeps their own route and time.
    fn as_they_are(&self, count: f64) -> Vec<Draft> {
        let people: f64 = self.study.parts.iter().map(|part| part.count).sum();
        let neighborhoods = divide(self.atlas, self.study, (people / count).max(LEAST_SIZE));
        let draft = |own| Draft {
            neighborhood: Arc::new(own),
            route: None,
            held_until: Minutes::ZERO,
            others: [].into(),
        };
        neighborhoods.into_iter().map(draft).collect()
    }

    /// The same, in few neighborhoods.
    pub fn plainest(&self) -> Vec<Draft> {
        self.as_they_are(FEW)
    }

    /// They lose no more than the study does. The search ends at the `least` that any could lose.
    pub fn best(&self, least: f64, engine: &Engine) -> Result<Vec<Draft>> {
        let mut plan = self.play(self.plainest());
        let size = self.study.parts.iter().map(|part| part.count.max(1.0) as usize).sum::<usize>()
            * 40
            + self.study.stops.len();
        let plays = (WORK / size).clamp(PLAYS[0], PLAYS[1]);
        if plan.lost > least + 0.5 {
            let booked = self.booked(engine)?;
            let improved = self.improve(booked, least, plays, engine)?;
            plan = if improved.cost() < plan.lost - ROUNDING { improved } else { plan };
        }
        engine.report(0.9)?;
        Ok(self.simplify(plan, plays / 2).drafts)
    }

    /// All the drafts' routes as one. Each draft's parts come in turn, and then those who get no order.
    pub fn itinerary(&self, drafts: &[Draft]) -> Itinerary {
        let mut all = Itinerary { stops: self.study.stops.clone(), parts: Vec::new() };
        for draft in drafts {
            let first = all.parts.len();
            match draft.route.as_deref() {
                Some((_, own)) => all.append(own),
                None => all.parts.extend(
                    draft
                        .neighborhood
                        .members
                        .iter()
                        .map(|&(part, count)| Part { count, ..self.study.parts[part] }),
                ),
            }
            for part in &mut all.parts[first..] {
                part.outcome.held_until = draft.held_until;
                part.outcome.settle(&self.atlas.scene.delay_of(part.group));
            }
        }
        all.parts.extend(self.study.parts.iter().filter(|part| part.outcome.first_stop.is_none()));
        all
    }

    fn play(&self, drafts: Vec<Draft>) -> Plan {
        let itinerary = self.itinerary(&drafts);
        let traffic = Traffic::new(self.atlas.scene, &itinerary);
        let batches = traffic.play(&traffic.usual_timing());
        let lost = Losses::after(&itinerary, &batches).all()
            + beyond_room(self.atlas.scene, &itinerary, &batches);
        Plan { fates: self.fates(&drafts, &batches), drafts, lost }
    }

    fn fates(&self, drafts: &[Draft], batches: &[Batch]) -> Vec<Fared> {
        let mut owners = Vec::new();
        for (position, draft) in drafts.iter().enumerate() {
            owners.extend(draft.neighborhood.members.iter().map(|&(part, _)| (position, part)));
        }
        let unharmed = Fared { caught: 0.0, spare: Minutes::INFINITY, is_sacrificed: false };
        let mut fates = vec![unharmed; drafts.len()];
        for batch in batches {
            let (position, part) = owners[batch.part];
            let own = &mut fates[position];
            if batch.fate == Fate::GetsOut {
                own.spare = own.spare.min(batch.spare);
                continue;
            }
            if batch.is_lost_to_queues() {
                own.caught += batch.people;
            }
            let Part { group, outcome, .. } = self.study.parts[part];
            let ready = self.atlas.scene.delay_of(group).earliest();
            let has_waited = batch.departure == drafts[position].held_until;
            own.is_sacrificed |= has_waited && ready < batch.departure.min(outcome.deadline);
        }
        fates
    }

    /// Lets those go at once who would be trapped after their wait, until there are none.
    fn without_sacrifices(&self, mut plan: Plan) -> Plan {
        while plan.fates.iter().any(|own| own.is_sacrificed) {
            let released = |(draft, fared): (&Draft, &Fared)| match fared.is_sacrificed {
                true => draft.held(Minutes::ZERO),
                false => draft.clone(),
            };
            plan = self.play(plan.drafts.iter().zip(&plan.fates).map(released).collect());
        }
        plan
    }

    fn sent(&self, draft: &Draft, route: &Route) -> Option<Draft> {
        let own = join(self.atlas, self.study, &draft.neighborhood, route)?;
        Some(Draft { route: Some(Arc::new((route.clone(), own))), ..draft.clone() })
    }

    /// The best of the plans that come from booking, for the most hurried first. Their routes are found while
    /// booking, or else beforehand at some price.
    fn booked(&self, engine: &Engine) -> Result<Plan> {
        let drafts = self.as_they_are(MANY);
        let neighborhoods =
            &Vec::from_iter(drafts.iter().map(|draft| (*draft.neighborhood).clone()));
        let calendar = Calendar::new(self.atlas, self.study);
        let demands =
            &Vec::from_iter(neighborhoods.iter().map(|own| calendar.demand(self.study, own)));
        let mut order = Vec::from_iter(0..drafts.len());
        order.least_first(|&own| demands[own].deadline.0);
        engine.report(0.2)?;
        let room = room_left(self.atlas.scene, self.study, &[]);
        let plans_at = |price: &Option<Minutes>| {
            let given = price.map(|price| {
                Market::new(self.atlas, neighborhoods, demands, price, room.clone())
                    .balance(neighborhoods, demands)
            });
            let bookings = calendar.book(neighborhoods, demands, &order, given.as_deref());
            let routed = |(draft, booking): (&Draft, &Booking)| {
                let draft = Draft { others: booking.others.clone().into(), ..draft.clone() };
                booking.route.as_ref().and_then(|route| self.sent(&draft, route)).unwrap_or(draft)
            };
            let routed = Vec::from_iter(drafts.iter().zip(&bookings).map(routed));
            LEADS.map(|lead| {
                let timed = routed
                    .iter()
                    .zip(&bookings)
                    .map(|(draft, own)| draft.held(own.latest_start.before(lead)));
                self.play(timed.collect())
            })
        };
        let mut plans: Vec<Plan> = PRICES.par_iter().flat_map_iter(plans_at).collect();
        plans.least_first(|plan| plan.lost);
        let mend = |plan: &Plan| self.without_sacrifices(plan.clone());
        let mended: Vec<Plan> = plans.par_iter().take(MOST_MENDED).map(mend).collect();
        Ok(cheapest(mended.into_iter().chain(plans)))
    }

    /// Changes one order at a time, and keeps what loses fewer.
    fn improve(&self, mut plan: Plan, least: f64, plays: usize, engine: &Engine) -> Result<Plan> {
        let mut played = 0;
        loop {
            let changes = self.changes(&plan);
            let before = plan.lost;
            for some in changes.chunks(AT_ONCE) {
                if played >= plays || plan.lost <= least + 0.5 {
                    return Ok(plan);
                }
                engine.report(0.3 + 0.6 * played as f64 / plays as f64)?;
                played += some.len();
                let with = |changes: &[&(usize, Draft)]| {
                    let mut drafts = plan.drafts.clone();
                    for (position, draft) in changes {
                        drafts[*position] = draft.clone();
                    }
                    self.play(drafts)
                };
                let tried: Vec<Plan> = some.par_iter().map(|change| with(&[change])).collect();
                let gains =
                    some.iter().zip(&tried).filter(|(_, own)| own.cost() < plan.lost - ROUNDING);
                let gains = Vec::from_iter(gains.map(|(change, _)| change));
                let together = (gains.len() > 1).then(|| with(&gains));
                plan = cheapest([plan].into_iter().chain(tried).chain(together));
            }
            if plan.lost >= before {
                return Ok(plan);
            }
        }
    }

    /// Those who lose people try another way or an earlier start, and those with time to spare try waiting.
    fn changes(&self, plan: &Plan) -> Vec<(usize, Draft)> {
        let mut found = Vec::new();
        for (position, (draft, &Fared { caught: lost, spare, .. })) in
            plan.drafts.iter().zip(&plan.fates).enumerate()
        {
            let mut add = |worth: f64, draft: Option<Draft>| {
                found.extend(draft.map(|draft| (worth, position, draft)))
            };
            if lost > ROUNDING {
                let is_held = draft.held_until > Minutes::ZERO;
                add(lost, is_held.then(|| draft.held(draft.held_until - Minutes(4.0))));
                for route in draft.others.iter() {
                    add(0.9 * lost, self.sent(draft, route));
                }
                add(
                    0.5 * lost,
                    draft.route.is_some().then(|| Draft { route: None, ..draft.clone() }),
                );
            } else if spare > Minutes(3.0) {
                let first =
                    self.atlas.scene.description.hazard.delay.earliest().max(draft.held_until);
                add(
                    0.3 * draft.neighborhood.people,
                    Some(draft.held(first + (spare * 0.6).min(Minutes(30.0)))),
                );
            }
        }
        found.most_first(|own| own.0);
        found.into_iter().map(|(_, position, draft)| (position, draft)).collect()
    }

    /// Undoes the splits and the waits that save no one.
    fn simplify(&self, mut plan: Plan, plays: usize) -> Plan {
        let whole_zone =
            |draft: &Draft| draft.neighborhood.zone.map(|zone| (zone, draft.neighborhood.mode));
        let one_way = |draft: &Draft| {
            Some((draft.neighborhood.family, draft.neighborhood.mode, draft.way().arcs.clone()))
        };
        let zones = self.mergers(&plan, &whole_zone, true);
        plan = self.adopt(plan, zones, plays);
        let families = self.mergers(&plan, &one_way, false);
        plan = self.adopt(plan, families, plays / 3);
        let held =
            plan.drafts.iter().enumerate().filter(|(_, draft)| draft.held_until > Minutes::ZERO);
        let released =
            held.map(|(position, draft)| (vec![position], draft.held(Minutes::ZERO))).collect();
        self.adopt(plan, released, plays / 3)
    }

    /// For each key that several drafts have, one draft for them all, like the largest of them. It
    /// `needs_one_route` if they go different ways.
    fn mergers<Key: Ord>(
        &self,
        plan: &Plan,
        key: &dyn Fn(&Draft) -> Option<Key>,
        needs_one_route: bool,
    ) -> Vec<Change> {
        let mut alike = BTreeMap::<Key, Vec<usize>>::new();
        for (position, draft) in plan.drafts.iter().enumerate() {
            if let Some(key) = key(draft) {
                alike.entry(key).or_default().push(position);
            }
        }
        let merged = |mut positions: Vec<usize>| {
            positions.sort_by(|&a, &b| {
                plan.drafts[b].neighborhood.people.total_cmp(&plan.drafts[a].neighborhood.people)
            });
            let drafts = positions.iter().map(|&position| &plan.drafts[position]);
            let largest = &plan.drafts[positions[0]];
            // Others would take places that are not theirs.
            let is_limited = self.atlas.scene.refuges()[largest.way().refuge].capacity.is_some();
            if is_limited && drafts.clone().any(|own| own.way().refuge != largest.way().refuge) {
                return None;
            }
            let whole = Draft {
                neighborhood: Arc::new(Neighborhood::of_all(
                    drafts.clone().map(|own| &*own.neighborhood),
                )),
                held_until: drafts.map(|own| own.held_until).reduce(Minutes::min)?,
                ..largest.clone()
            };
            let is_routed = needs_one_route || largest.route.is_some();
            Some((positions, if is_routed { self.sent(&whole, largest.way())? } else { whole }))
        };
        alike.into_values().filter(|positions| positions.len() > 1).filter_map(merged).collect()
    }

    /// Makes as many changes as lose no one more. They are tried all at once, and then by halves.
    fn adopt(&self, plan: Plan, changes: Vec<Change>, plays: usize) -> Plan {
        let with = |adopted: &[&Change]| {
            let mut drafts = Vec::from_iter(plan.drafts.iter().cloned().map(Some));
            for (positions, draft) in adopted {
                for &position in positions {
                    drafts[position] = None;
                }
                drafts[positions[0]] = Some(draft.clone());
            }
            self.play(drafts.into_iter().flatten().collect())
        };
        let mut adopted = Vec::new();
        let mut best = None;
        let mut untried = VecDeque::from([&changes[..]]);
        for _ in 0..plays {
            let Some(some) = untried.pop_front().filter(|some| !some.is_empty()) else { break };
            let more = Vec::from_iter(adopted.iter().copied().chain(some));
            let tried = with(&more);
            if tried.cost() <= plan.lost + ROUNDING {
                adopted = more;
                best = Some(tried);
            } else if some.len() > 1 {
                untried.extend(some.chunks(some.len().div_ceil(2)));
            }
        }
        best.unwrap_or(plan)
    }
}

impl Draft {
    /// The route that its order names.
    pub fn way(&self) -> &Route {
        self.route.as_ref().map_or(&self.neighborhood.trunk, |own| &own.0)
    }

    /// Orders name whole minutes.
    fn held(&self, until: Minutes) -> Self {
        Self { held_until: Minutes(until.0.floor().max(0.0)), ..self.clone() }
    }
}
