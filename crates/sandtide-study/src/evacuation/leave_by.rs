//! The last minute at which a zone can start and still be clear.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::evacuation::itinerary::Itinerary;
use crate::people::zones::Zones;
use crate::scene::Scene;
use crate::support::lists::Lists;
use crate::traffic::play::Traffic;
use crate::units::Minutes;

/// The search ends within this of a time that is too late, or after so many plays.
const NEAR_ENOUGH: Minutes = Minutes(0.1);
const MOST_PLAYS: usize = 7;
const ROUNDING: Minutes = Minutes(1e-6);

/// For each zone, if all of it leaves at once and everyone else as in the study. Those with no route are left
/// aside. `None` means that there is no hurry.
pub(crate) fn leave_by(
    scene: &Scene,
    zones: &Zones,
    itinerary: &Itinerary,
    traffic: &Traffic,
) -> Vec<Option<Minutes>> {
    let parts = &itinerary.parts;
    let parts_of = Lists::new(scene.groups().len(), parts.iter().map(|part| part.group).zip(0..));
    let of_zone = |zone: usize| {
        let mut own =
            Vec::from_iter(zones.members[zone].iter().flat_map(|&group| &parts_of[group]).copied());
        own.retain(|&part| {
            parts[part].count > 0.0 && parts[part].outcome.deadline > Minutes::NEG_INFINITY
        });
        own.sort_unstable();
        let alone = own.iter().map(|&part| parts[part].outcome.deadline).reduce(Minutes::min)?;
        let spare_at = |start: Minutes| {
            traffic.spare_of(&own, &|part| match own.binary_search(&part) {
                Ok(_) => Cow::Owned(start.into()),
                Err(_) => scene.delay_of(parts[part].group),
            })
        };
        alone.is_finite().then(|| latest_start(alone, spare_at))
    };
    (0..zones.features.count()).into_par_iter().map(of_zone).collect()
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
