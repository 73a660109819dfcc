//! The last minute at which a zone can start and still be clear.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::outcome::Part;
use crate::people::zones::Zones;
use crate::scene::Scene;
use crate::support::lists::Lists;
use crate::traffic::play::Traffic;
use crate::units::Minutes;

/// The search ends within this of a time that is too late, or after so many plays.
const NEAR_ENOUGH: Minutes = Minutes(0.1);
const MOST_PLAYS: usize = 7;
const ROUNDING: Minutes = Minutes(1e-6);
/// One who leaves at their very deadline is too late, so a start is this much sooner.
const MOMENT: Minutes = Minutes(0.01);
/// Zones that still hinder each other after so many plays move by twice as much each time.
const PATIENT_PLAYS: i32 = 4;

/// For each zone, if all of it leaves at once. That holds whether the others leave as in the study, or each
/// at its own such time. Those with no route are left aside. `None` means that there is no hurry.
pub(crate) fn leave_by(
    scene: &Scene,
    zones: &Zones,
    itinerary: &Itinerary,
    traffic: &Traffic,
) -> Vec<Option<Minutes>> {
    let parts = &itinerary.parts[..];
    let parts_of = Lists::new(scene.groups().len(), parts.iter().map(|part| part.group).zip(0..));
    let has_route = |&part: &usize| {
        parts[part].count > 0.0 && parts[part].outcome.deadline > Minutes::NEG_INFINITY
    };
    let members_of = |zone: usize| {
        let own = zones.members[zone].iter().flat_map(|&group| &parts_of[group]);
        let mut own = Vec::from_iter(own.copied().filter(has_route));
        own.sort_unstable();
        own
    };
    let members = &Vec::from_iter((0..zones.features.count()).map(members_of));
    let trial = Trial { scene, parts, traffic };
    let mut starts: Vec<_> = members.par_iter().map(|own| trial.by_itself(own)).collect();
    if starts.iter().flatten().count() > 1 {
        trial.fit_together(members, &mut starts);
    }
    for start in starts.iter_mut().flatten().filter(|start| **start > Minutes::ZERO) {
        *start = (*start - MOMENT).max(Minutes::ZERO);
    }
    starts
}

struct Trial<'a> {
    scene: &'a Scene,
    parts: &'a [Part],
    traffic: &'a Traffic<'a>,
}

impl Trial<'_> {
    /// For each of some parts, which are in order, if they leave at their `start` and all others as in the study.
    fn spares(&self, own: &[usize], start: &(dyn Fn(usize) -> Minutes + Sync)) -> Vec<Minutes> {
        let starts = Vec::from_iter(own.iter().map(|&part| start(part)));
        let scene = self.scene;
        let parts = self.parts;
        let listed = own.to_vec();
        self.traffic.spares_of(own, &move |part| match listed.binary_search(&part) {
            Ok(position) => Cow::Owned(starts[position].into()),
            Err(_) => scene.delay_of(parts[part].group),
        })
    }

    fn by_itself(&self, own: &[usize]) -> Option<Minutes> {
        let deadlines = own.iter().map(|&part| self.parts[part].outcome.deadline);
        let alone = deadlines.reduce(Minutes::min).filter(|alone| alone.is_finite())?;
        let spare_at = |start: Minutes| {
            self.spares(own, &|_| start).into_iter().fold(Minutes::INFINITY, Minutes::min)
        };
        Some(latest_start(alone, spare_at))
    }

    /// Moves each start earlier until its zone is clear, while all leave at theirs.
    fn fit_together(&self, members: &[Vec<usize>], starts: &mut [Option<Minutes>]) {
        for play in 0.. {
            // Someone in two zones goes with the earlier.
            let mut leaving = vec![Minutes::INFINITY; self.parts.len()];
            for (own, start) in members.iter().zip(&*starts) {
                let Some(start) = start else { continue };
                for &part in own {
                    leaving[part] = leaving[part].min(start.max(Minutes::ZERO));
                }
            }
            let all = Vec::from_iter((0..leaving.len()).filter(|&part| leaving[part].is_finite()));
            let spares = self.spares(&all, &|part| leaving[part]);
            let spare_of = |part: &usize| spares[all.partition_point(|other| other < part)];

            let mut has_moved = false;
            for (own, start) in members.iter().zip(&mut *starts) {
                let Some(start) = start.as_mut().filter(|start| **start >= Minutes::ZERO) else {
                    continue;
                };
                let spare = own.iter().map(spare_of).fold(Minutes::INFINITY, Minutes::min);
                if spare > ROUNDING.negated() {
                    continue;
                }
                let step =
                    spare.negated().max(NEAR_ENOUGH) * 2f64.powi((play - PATIENT_PLAYS).max(0));
                *start = match *start > Minutes::ZERO {
                    true => (*start - step).max(Minutes::ZERO),
                    false => spare.max(Minutes(f64::MIN)),
                };
                has_moved = true;
            }
            if !has_moved {
                return;
            }
        }
    }
}

/// `alone` is the answer on empty streets. A start that is later by the time to spare would just be in time if
/// the queues stayed the same, so that is the next guess.
fn latest_start(alone: Minutes, spare_at: impl Fn(Minutes) -> Minutes) -> Minutes {
    let mut in_time: Option<Minutes> = None;
    let mut too_late = alone;
    let mut start = alone.max(Minutes::ZERO);
    for play in 1..=MOST_PLAYS {
        let spare = spare_at(start).min(alone - start);
        if spare > ROUNDING.negated() {
            in_time = Some(start);
            if spare < NEAR_ENOUGH || too_late - start < NEAR_ENOUGH {
                break;
            }
        } else if start == Minutes::ZERO {
            return spare.max(Minutes(f64::MIN));
        } else {
            too_late = start;
        }
        start = match in_time {
            Some(early) if start + spare <= early || start + spare >= too_late => {
                (early + too_late) * 0.5
            }
            // The last guess must settle it.
            None if play + 1 >= MOST_PLAYS => Minutes::ZERO,
            None if play > 2 => (start + spare * 2.0).max(Minutes::ZERO),
            _ => (start + spare).max(Minutes::ZERO),
        };
    }
    in_time.unwrap_or(Minutes::ZERO)
}
