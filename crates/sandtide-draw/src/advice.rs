//! What to do about a study's finding, in words that a council can read.

use sandtide_geo::{Coord, tidy};
use sandtide_study::{Closure, Delay, Evacuation, Minutes, Summary};

use crate::words::{are, count, duration, lost, named, refuge};

/// The advice to leave sooner is for about this many minutes.
const SOONER: Minutes = Minutes(5.0);
/// A smaller difference in people is only rounding.
const ROUNDING: f64 = 1e-6;

/// As a place is written on the command line.
pub fn coordinates(point: Coord) -> String {
    format!("{},{}", tidy(point.x), tidy(point.y))
}

/// A sentence or two for each question that was asked.
pub fn from_plan(evacuation: &Evacuation) -> Vec<String> {
    [
        where_to_build(&evacuation.summary),
        more_room(evacuation),
        what_to_keep_open(evacuation),
        where_to_start(evacuation),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// What any study of people tells.
pub fn from_finding(evacuation: &Evacuation) -> Vec<String> {
    [leaving_sooner(evacuation), most_needed_refuge(evacuation)].into_iter().flatten().collect()
}

fn where_to_build(summary: &Summary) -> Option<String> {
    let sites = summary.sites.as_ref()?;
    let most = summary.sites_save_at_most?;
    let (number, trapped) = (sites.len(), summary.lost());
    let saved: f64 = sites.iter().map(|site| site.saves).sum();
    let whom = if saved > trapped - ROUNDING {
        format!("all of the {} {}", count(trapped), lost(summary))
    } else {
        format!("{} of the {} {}", count(saved), count(trapped), lost(summary))
    };
    let bound = if saved > trapped - ROUNDING {
        String::new()
    } else if most <= saved + ROUNDING {
        " No other choice saves more.".into()
    } else {
        format!(" No other choice could save more than {}.", count(most.ceil()))
    };
    Some(match sites[..] {
        [] if trapped == 0.0 => "No one is trapped, so no new refuge is needed.".into(),
        [] => "A new refuge would save no one at any of the sites allowed.".into(),
        [only] => format!(
            "Build a refuge at {}: with {} m² of floor, it would save {whom}.{bound}",
            coordinates(only.position()),
            count(only.floor_area_m2.ceil())
        ),
        [first, ..] => format!(
            "Build {number} refuges: together they would save {whom}.{bound} The first, at {}, would save {}.",
            coordinates(first.position()),
            count(first.saves)
        ),
    })
}

fn more_room(Evacuation { summary, .. }: &Evacuation) -> Option<String> {
    let people = summary.without_place?;
    Some(if people > 0.0 {
        format!(
            "Make room for {} more in the refuges that are full: even the best sharing leaves that many outside.",
            count(people)
        )
    } else {
        "The refuges have room for all who can reach them, if each goes to the one in the plan."
            .into()
    })
}

/// The closure that traps the most, and the middle of it, unless it traps no one more.
pub(crate) fn worst_closure(Evacuation { summary, .. }: &Evacuation) -> Option<(&Closure, Coord)> {
    let worst = summary
        .closures
        .as_ref()?
        .first()
        .filter(|worst| worst.lost() > summary.lost() + ROUNDING)?;
    let points = Vec::from_iter(worst.parts.first()?.points());
    Some((worst, (*points.get(points.len() / 2)? + points[(points.len() - 1) / 2]) / 2.0))
}

fn what_to_keep_open(evacuation: &Evacuation) -> Option<String> {
    evacuation.summary.closures.as_ref()?;
    let Some((worst, at)) = worst_closure(evacuation) else {
        let lost = lost(&evacuation.summary);
        return Some(format!("No one more is {lost} by any single closure that was tried."));
    };
    let more = count(worst.lost() - evacuation.summary.lost());
    Some(format!(
        "Keep {} open, at {}: without it {} {} {}, which is {more} more.",
        named("road or crossing", &worst.name),
        coordinates(at),
        count(worst.lost()),
        are(worst.lost()),
        lost(&evacuation.summary)
    ))
}

fn where_to_start(evacuation: &Evacuation) -> Option<String> {
    let zones = evacuation.summary.zones.iter().flatten().filter(|zone| zone.lost() > 0.0);
    let worst = zones.rev().max_by(|a, b| a.lost().total_cmp(&b.lost()))?;
    Some(format!(
        "Start with {}, where {} of {} {} {}.",
        named("zone", &worst.name),
        count(worst.lost()),
        count(worst.people),
        are(worst.lost()),
        lost(&evacuation.summary)
    ))
}

fn leaving_sooner(Evacuation { scene, summary, .. }: &Evacuation) -> Option<String> {
    let Delay::At(delay) = scene.description.hazard.delay else { return None };
    let aim = (delay - SOONER).max(Minutes::ZERO);
    let earlier = summary.trapped_by_delay.iter().rfind(|own| own.delay_min <= aim)?;
    let sooner = delay - earlier.delay_min;
    let saved = summary.trapped() - earlier.trapped;
    (saved > ROUNDING && scene.description.plan.delay_column.is_none()).then(|| {
        format!(
            "Warn early: leaving {} sooner would let {} of the trapped reach a refuge.",
            duration(sooner),
            count(saved)
        )
    })
}

fn most_needed_refuge(Evacuation { summary, .. }: &Evacuation) -> Option<String> {
    let needed = summary.refuges.iter().filter_map(|refuge| Some((&refuge.name, refuge.no_other?)));
    let (name, people) =
        needed.rev().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|most| most.1 > 0.0)?;
    Some(format!(
        "See that {} has room for at least {}, who can reach no other refuge in time.",
        refuge(name),
        count(people.ceil())
    ))
}
