//! What follows from everyone's being on the way together: the time to clear, and the trapped at other delays.

use std::borrow::Cow;

use crate::description::delay::Delay;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Outcome;
use crate::scene::Scene;
use crate::summary::study::{AtDelay, Clearance};
use crate::traffic::play::{Batch, Fate, Traffic};
use crate::units::Minutes;

/// The trapped are counted at whole minutes, or at longer steps if that would give more points.
const MOST_DELAYS: f64 = 600.0;
/// Queues are played at this many more delays, if they trap this share of the people at any.
const MORE_PLAYS: usize = 6;
const NOTABLE: f64 = 0.01;

/// The times by which shares of those who get out have arrived. `None` if no one travels and gets out.
pub(crate) fn clearance(
    scene: &Scene,
    itinerary: &Itinerary,
    batches: &[Batch],
) -> Option<Clearance> {
    let mut arrivals = Vec::new();
    let mut last = Minutes::ZERO;
    for alike in batches.chunk_by(|a, b| a.part == b.part) {
        let out = alike.iter().filter(|batch| batch.fate == Fate::GetsOut);
        arrivals.extend(out.map(|batch| (batch.arrival, batch.people)));
        // A curve's batches leave before its very end.
        let part = &itinerary.parts[alike[0].part];
        let delay = scene.delay_of(part.group);
        if alike.iter().any(|own| own.fate == Fate::GetsOut)
            && !alike.iter().any(Batch::is_lost_to_queues)
        {
            last = last
                .max(delay.quantile(1.0).min(part.outcome.deadline) + part.outcome.route_minutes);
        }
    }
    arrivals.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let all: f64 = arrivals.iter().map(|own| own.1).sum();
    let by = |share: f64| {
        let mut people = 0.0;
        let reached = arrivals.iter().find(|own| {
            people += own.1;
            people >= share * all * (1.0 - 1e-9)
        });
        reached.map(|own| own.0)
    };
    Some(Clearance { half: by(0.5)?, most: by(0.9)?, all: arrivals.last()?.0.max(last) })
}

/// Those at which the trapped are counted.
pub(crate) fn delays(scene: &Scene) -> Vec<Minutes> {
    let usual = scene.description.hazard.delay.median();
    let Minutes(last) = scene.hazard_range().map_or(Minutes::ZERO, |[_, last]| last).max(usual);
    let step = if last <= MOST_DELAYS { 1.0 } else { (last / MOST_DELAYS / 10.0).ceil() * 10.0 };
    let steps = 0..=(last / step).ceil() as u32;
    let mut delays: Vec<Minutes> = steps.map(|steps| Minutes(f64::from(steps) * step)).collect();
    delays.push(usual);
    delays.sort_by(Minutes::total_cmp);
    delays.dedup();
    delays
}

/// For each delay, the sum of the amounts whose deadlines it misses.
pub(crate) fn by_delay(
    delays: &[Minutes],
    amounts: impl Iterator<Item = (Minutes, f64)>,
) -> Vec<AtDelay> {
    let mut newly_trapped = vec![0.0; delays.len() + 1];
    for (deadline, amount) in amounts {
        newly_trapped[delays.partition_point(|&delay| delay < deadline)] += amount;
    }
    let mut trapped = 0.0;
    let mut curve = Vec::new();
    for (&delay_min, amount) in delays.iter().zip(newly_trapped) {
        trapped += amount;
        curve.push(AtDelay { delay_min, trapped });
    }
    curve
}

/// The trapped if everyone had the same delay.
///
/// Queues are played at a few delays. A later one is taken to meet the same queues as the last of those before
/// it. That errs on the cautious side, since the hazard would by then have thinned them.
pub(crate) struct Curve<'a> {
    pub scene: &'a Scene,
    pub itinerary: &'a Itinerary,
    /// For each group, as if refuges had room for all.
    pub outcomes: &'a [Outcome],
    pub traffic: &'a Traffic<'a>,
}

impl Curve<'_> {
    /// `played` are the study's own batches.
    pub fn points(&self, played: &[Batch]) -> Vec<AtDelay> {
        let description = &self.scene.description;
        let delays = &delays(self.scene);
        let alone = self.given(delays, &[]);
        if !self.scene.ground().walks_lines() {
            return alone;
        }
        let own = match description.hazard.delay {
            Delay::At(own) if description.plan.delay_column.is_none() => {
                Some(delays.partition_point(|&delay| delay < own))
            }
            _ => None,
        };
        let play_at = |point: usize| match own == Some(point) {
            true => self.given(delays, played),
            false => self.given(delays, &self.traffic.play(&|_| Cow::Owned(delays[point].into()))),
        };
        let mut curve = play_at(0);
        let people: f64 = self.itinerary.parts.iter().map(|part| part.count).sum();
        let matters =
            |&point: &usize| curve[point].trapped - alone[point].trapped > NOTABLE * people;
        let doubtful = Vec::from_iter((1..delays.len()).filter(matters));
        let spread = doubtful
            .chunks(doubtful.len().div_ceil(MORE_PLAYS).max(1))
            .map(|some| some[some.len() / 2]);
        let mut points = Vec::from_iter(spread.chain(own.filter(|&own| own > 0)));
        points.sort_unstable();
        points.dedup();
        for point in points {
            curve[point..].copy_from_slice(&play_at(point)[point..]);
        }
        keep_rising(&mut curve, own);
        curve
    }

    /// If those in some batches lose as much time at every delay as they did there.
    fn given(&self, delays: &[Minutes], batches: &[Batch]) -> Vec<AtDelay> {
        let parts = &self.itinerary.parts;
        let mut is_played = vec![false; parts.len()];
        let mut deadlines = Vec::with_capacity(parts.len());
        for batch in batches {
            let part = &parts[batch.part];
            let latest = self.outcomes[part.group].deadline;
            let own = batch.departure + batch.spare;
            is_played[batch.part] = true;
            deadlines.push((
                match batch.fate {
                    Fate::Caught | Fate::Stuck => batch.departure,
                    Fate::GetsOut if batch.spare < part.outcome.deadline - batch.departure => {
                        latest - (part.outcome.deadline - own)
                    }
                    _ => latest,
                },
                batch.people,
            ));
        }
        let others = parts.iter().zip(is_played).filter(|(_, is_played)| !is_played);
        deadlines.extend(others.map(|(part, _)| (self.outcomes[part.group].deadline, part.count)));
        by_delay(delays, deadlines.into_iter())
    }
}

/// An estimate is no higher than a later count. The study's `own` point stays as it is.
fn keep_rising(curve: &mut [AtDelay], own: Option<usize>) {
    let least = own.map_or(0.0, |own| curve[own].trapped);
    let mut most = f64::INFINITY;
    for (index, point) in curve.iter_mut().enumerate().rev() {
        let is_later = own.is_some_and(|own| index > own);
        most = most.min(if is_later { point.trapped.max(least) } else { point.trapped });
        point.trapped = most;
    }
}
