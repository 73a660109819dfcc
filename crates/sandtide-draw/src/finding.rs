//! What a study finds, in sentences. A difference is that of the counts as they are told, so that all add up.

use sandtide_study::{Evacuation, SPEEDS, ScenarioCount, Summary, Travel};

use crate::words::{are, count, delay, duration, figure, hectares, list, named, verb, whole};

const NO_QUEUES: &str = "On open ground, no queues are counted.";

/// When people leave and how they go, to open a sentence.
pub fn premise(evacuation: &Evacuation) -> String {
    let description = &evacuation.scene.description;
    let ground = &description.ground;
    let plan = &description.plan;
    let walking = match (&plan.speed_column, plan.speed_sd) {
        (Some(_), _) => "at their own speeds".into(),
        (None, Some(deviation)) => format!("at {} ± {deviation} m/s", ground.speed),
        (None, None) => format!("at {} m/s", ground.speed),
    };
    let going = match ground.drive {
        None => format!(" {walking}"),
        Some(1.0) => " by car".into(),
        Some(share) => {
            format!(", {}% by car and the rest on foot {walking}", figure(100.0 * share))
        }
    };
    if let Some(scenarios) = &evacuation.summary.scenarios {
        let noun = verb(scenarios.len() as f64, "scenario", "scenarios");
        return format!("Over {} {noun}, leaving{going} on one plan for all", scenarios.len());
    }
    let leaving = match plan.delay_column {
        Some(_) => "after their own delays".into(),
        None => delay(&description.hazard.delay),
    };
    format!("Leaving {leaving}{going}")
}

/// The count that a finding leads with. No one knows which scenario will come.
pub fn trapped(summary: &Summary) -> f64 {
    summary.trapped_on_one_plan.unwrap_or(summary.trapped())
}

/// How many are trapped, or without people how much ground is.
pub fn headline(evacuation: &Evacuation) -> String {
    let summary = &evacuation.summary;
    let premise = premise(evacuation);
    let Some(people) = summary.people else {
        let areas = summary.area_m2_by_status;
        let [lost, all] = [areas.lost(), areas.total()].map(hectares);
        return format!("{premise}, there is no way out from {lost} of {all} walkable hectares.");
    };
    let no_room = match summary.without_place.filter(|&people| people > 0.0) {
        Some(people) => format!(", and there is no room in a refuge for another {}", count(people)),
        None => String::new(),
    };
    format!(
        "{premise}, {} of {} {} {} trapped{}{no_room}.",
        count(trapped(summary)),
        count(people),
        verb(people, "person", "people"),
        are(trapped(summary)),
        if summary.scenarios.is_some() { " on average" } else { "" }
    )
}

/// Sentences on who is trapped, the main one first. A study without people has none.
pub fn sentences(evacuation: &Evacuation) -> Vec<String> {
    let summary = &evacuation.summary;
    if summary.people.is_none() {
        return Vec::new();
    }
    let all = [
        Some(headline(evacuation)),
        why(evacuation),
        unguided(summary),
        if_foreseen(summary),
        in_a_year(summary),
        if_slow(evacuation),
        on_spared_ground(summary),
    ];
    all.into_iter().flatten().collect()
}

/// What traps them. Of scenarios, it is the worst.
pub(crate) fn why(Evacuation { scene, summary, .. }: &Evacuation) -> Option<String> {
    summary.people?;
    let has_queues = scene.ground().walks_lines();
    let aside = if has_queues { "" } else { "; on open ground, no queues are counted" };
    if let Some(scenarios) = &summary.scenarios {
        let lost = |own: &&ScenarioCount| own.trapped_on_one_plan;
        let worst = scenarios.iter().rev().max_by(|a, b| lost(a).total_cmp(&lost(b)))?;
        let name = named("scenario", &worst.name);
        let people = worst.trapped_on_one_plan;
        return Some(format!("The worst is {name}, which traps {}{aside}.", count(people)));
    }
    let trapped = whole(summary.trapped());
    if trapped == 0.0 {
        return Some(if has_queues { "Queues trap no one." } else { NO_QUEUES }.into());
    }
    let alone = whole(summary.trapped_without_queues.unwrap_or(0.0)).min(trapped);
    let no_route = whole(summary.people_by_status.no_route).min(alone);
    let causes = [
        (alone - no_route, "leaves too late for every route", "leave too late for every route"),
        (no_route, "has no route at any time", "have no route at any time"),
        (trapped - alone, "is held up by queues", "are held up by queues"),
    ];
    let causes = causes.into_iter().filter(|cause| cause.0 > 0.0);
    let worded = causes
        .map(|(people, one, several)| format!("{} {}", count(people), verb(people, one, several)));
    let aside = if has_queues && trapped == alone { "; queues trap no one" } else { aside };
    Some(format!("Of the trapped, {}{aside}.", list(&Vec::from_iter(worded))))
}

/// What it is worth to know the way.
pub(crate) fn unguided(summary: &Summary) -> Option<String> {
    let unguided = whole(summary.trapped_unguided?);
    let premise = "If all took the quickest way to the nearest refuge";
    Some(match unguided - whole(summary.trapped()) {
        0.0 => format!("{premise}, no more would be trapped."),
        1.0.. => format!(
            "{premise}, {} would be trapped: signs and drills are worth the difference.",
            count(unguided)
        ),
        _ => format!(
            "{premise}, {} would be trapped, since that spreads the traffic.",
            count(unguided)
        ),
    })
}

fn if_foreseen(summary: &Summary) -> Option<String> {
    summary.scenarios.as_ref()?;
    let trapped = count(summary.trapped());
    Some(format!(
        "If each took the route for the scenario that comes, {trapped} would be trapped on average."
    ))
}

fn in_a_year(summary: &Summary) -> Option<String> {
    let people = figure((summary.trapped_a_year? * 1e3).ceil() / 1e3);
    Some(format!("At the scenarios' rates, that is {people} a year."))
}

fn if_slow(Evacuation { scene, summary, .. }: &Evacuation) -> Option<String> {
    let ground = &scene.description.ground;
    let slow = summary.trapped_if_slow?;
    let has_one_speed = scene.description.plan.speed_column.is_none();
    (has_one_speed && ground.speed > SPEEDS[0] && ground.drive != Some(1.0))
        .then(|| format!("At a slow walk of {} m/s, {} would be trapped.", SPEEDS[0], count(slow)))
}

fn on_spared_ground(summary: &Summary) -> Option<String> {
    let spared = summary.trapped_on_spared_ground.filter(|&people| people > 0.0)?;
    Some(format!(
        "Of the {} trapped, {} {} on ground that the hazard never reaches, but cut off from every refuge.",
        count(summary.trapped()),
        count(spared),
        are(spared)
    ))
}

/// How long it takes.
pub fn clearance(summary: &Summary) -> Option<String> {
    let times = summary.clearance_min?;
    let [half, most, all] =
        [times.half, times.most, times.all].map(|time| (time.0 * 10.0 - 1e-6).ceil() / 10.0 + 0.0);
    let whom = match summary.scenarios {
        Some(_) => "get out ahead of every scenario",
        None => "get out",
    };
    Some(format!(
        "Of those who {whom}, half have arrived by minute {half}, 90% by minute {most}, and all by minute {all}."
    ))
}

/// Sentences on who is how near to a place, or without people on how much ground is.
pub fn of_travel(travel: &Travel) -> Vec<String> {
    let summary = &travel.trips.summary;
    let first = travel.summary.within[0];
    let time = duration(first.minutes);
    let Some((people, within)) = summary.people.zip(first.people) else {
        let [near, all] = [first.area_m2, summary.area_m2_by_status.total()].map(hectares);
        return vec![format!("{near} of {all} walkable hectares are within {time} of a place.")];
    };
    let mut sentences = vec![format!(
        "{} of {} {} {} within {time} of a place.",
        count(within),
        count(people),
        verb(people, "person", "people"),
        are(within),
    )];
    if summary.trapped() > 0.0 {
        sentences.push(format!("For {} there is no route.", count(summary.trapped())));
    }
    sentences
}
