//! Numbers and findings as people read them, in pictures and on the command line alike.

use sandtide_study::{Delay, Evacuation, Minutes, SPEEDS, Scene, Summary, Travel};

/// To six significant digits.
pub fn figure(value: f64) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// To a tenth of a minute.
pub fn minutes(time: f64) -> f64 {
    (time * 10.0).round() / 10.0 + 0.0
}

/// A whole number with commas between thousands. A fraction of one is never rounded away.
pub fn count(amount: f64) -> String {
    let digits = format!("{:.0}", if amount > 0.0 { amount.max(1.0) } else { 0.0 });
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A refuge's name for a sentence, without anything that would steer a terminal.
pub fn refuge(name: &str) -> String {
    named("refuge", name)
}

/// The same for any feature. One that has only a number gets the `noun`.
pub fn named(noun: &str, name: &str) -> String {
    if name.parse::<u32>().is_ok() {
        format!("{noun} {name}")
    } else {
        name.replace(char::is_control, " ")
    }
}

/// A span of time with its noun, to a tenth of a minute.
pub fn duration(time: Minutes) -> String {
    let time = minutes(time.0);
    format!("{time} minute{}", if time == 1.0 { "" } else { "s" })
}

/// A delay or a curve of them, to follow "leaving".
pub fn delay(delay: &Delay) -> String {
    match delay {
        Delay::At(Minutes::ZERO) => "at once".into(),
        Delay::At(time) => format!("after {}", duration(*time)),
        curve => {
            let [half, most] = [0.5, 0.9].map(|share| minutes(curve.quantile(share).0));
            format!("over time (half by minute {half}, and 90% by minute {most})")
        }
    }
}

/// When people leave and how they go, to open a sentence.
pub fn premise(evacuation: &Evacuation) -> String {
    let description = &evacuation.scene.description;
    let (ground, plan) = (&description.ground, &description.plan);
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
    let leaving = match plan.delay_column {
        Some(_) => "after their own delays".into(),
        None => delay(&description.hazard.delay),
    };
    format!("Leaving {leaving}{going}")
}

/// The verb for a count of people.
pub fn are(people: f64) -> &'static str {
    if count(people) == "1" { "is" } else { "are" }
}

/// What is said of those who end up in no refuge.
pub fn lost(summary: &Summary) -> &'static str {
    if summary.without_place.is_some() { "trapped or without a place" } else { "trapped" }
}

/// Sentences on who is trapped, the main one first. A study without people has none.
pub fn finding(evacuation: &Evacuation) -> Vec<String> {
    let summary = &evacuation.summary;
    let departure = evacuation.scene.description.departure();
    let Some(people) = summary.people else { return Vec::new() };
    let trapped = summary.trapped();
    let slow = summary.trapped_if_slow.unwrap_or(0.0);
    let spared = summary.trapped_on_spared_ground.unwrap_or(0.0);
    let noun = if count(people) == "1" { "person" } else { "people" };
    let no_room = match summary.without_place.filter(|&people| people > 0.0) {
        Some(people) => format!(", and there is no room in a refuge for another {}", count(people)),
        None => String::new(),
    };
    let mut sentences = vec![format!(
        "{}, {} of {} {noun} {} trapped{no_room}.",
        premise(evacuation),
        count(trapped),
        count(people),
        are(trapped)
    )];
    let has_one_speed = evacuation.scene.description.plan.speed_column.is_none();
    let all_drive = evacuation.scene.description.ground.drive == Some(1.0);
    if has_one_speed && departure.speed > SPEEDS[0] && !all_drive {
        sentences.push(format!(
            "At a slow walk of {} m/s, {} {}{}.",
            SPEEDS[0],
            count(slow),
            are(slow),
            if summary.without_place.is_some() { " trapped" } else { "" }
        ));
    }
    if spared > 0.0 {
        let speed = match has_one_speed && !all_drive {
            true => format!(" at {} m/s", departure.speed),
            false => String::new(),
        };
        sentences.push(format!(
            "Of the {} trapped{speed}, {} {} on ground that the hazard never reaches, but cut off from every refuge.",
            count(trapped), count(spared), are(spared)
        ));
    }
    sentences.push(queues(evacuation));
    sentences.extend(unguided(summary));
    sentences
}

/// What the queues cost.
fn queues(Evacuation { scene, summary, .. }: &Evacuation) -> String {
    let alone = summary.trapped_without_queues.unwrap_or(0.0);
    if !scene.ground().walks_lines() {
        "On open ground, no queues are counted.".into()
    } else if summary.trapped() - alone < 0.5 {
        "Queues trap no one.".into()
    } else {
        format!(
            "Queues trap {} of them: on empty streets, {} would be trapped.",
            count(summary.trapped() - alone),
            count(alone)
        )
    }
}

/// What it is worth to know the way.
fn unguided(summary: &Summary) -> Option<String> {
    let unguided = summary.trapped_unguided?;
    let premise = "If all took the quickest way to the nearest refuge";
    Some(match unguided - summary.trapped() {
        more if more >= 0.5 => format!(
            "{premise}, {} would be trapped: signs and drills are worth the difference.",
            count(unguided)
        ),
        more if more <= -0.5 => format!(
            "{premise}, {} would be trapped, since that spreads the traffic.",
            count(unguided)
        ),
        _ => format!("{premise}, no more would be trapped."),
    })
}

/// How long it takes.
pub fn clearance(summary: &Summary) -> Option<String> {
    let times = summary.clearance_min?;
    let [half, most, all] =
        [times.half, times.most, times.all].map(|time| (time.0 * 10.0 - 1e-6).ceil() / 10.0 + 0.0);
    Some(format!(
        "Of those who get out, half have arrived by minute {half}, 90% by minute {most}, and all by minute {all}."
    ))
}

/// Sentences on who is how near to a place, or without people on how much ground is.
pub fn travel_finding(travel: &Travel) -> Vec<String> {
    let summary = &travel.trips.summary;
    let first = travel.summary.within[0];
    let Some((people, within)) = summary.people.zip(first.people) else {
        let [near, all] = [first.area_m2, summary.area_m2_by_status.total()].map(hectares);
        return vec![format!(
            "{near} of {all} walkable hectares are within {} of a place.",
            duration(first.minutes)
        )];
    };
    let (noun, lost) = (if count(people) == "1" { "person" } else { "people" }, summary.trapped());
    let near = format!(
        "{} of {} {noun} {} within {} of a place.",
        count(within),
        count(people),
        are(within),
        duration(first.minutes)
    );
    [near]
        .into_iter()
        .chain((lost > 0.0).then(|| format!("For {} there is no route.", count(lost))))
        .collect()
}

/// To two decimals, or for a hundred or more to none.
pub fn hectares(square_meters: f64) -> String {
    if square_meters < 1e6 {
        format!("{:.2}", square_meters / 1e4 + 0.0)
    } else {
        count(square_meters / 1e4)
    }
}

/// Says how the hazard was read, so that a wrong unit shows.
pub fn hazard_range(scene: &Scene) -> String {
    let when = match scene.hazard_range().map(|range| range.map(|time| minutes(time.0))) {
        None => return "The hazard never arrives anywhere.".into(),
        Some([first, last]) if first == last => format!("at minute {first}"),
        Some([first, last]) => format!("between minute {first} and minute {last}"),
    };
    let Minutes(margin) = scene.description.hazard.margin;
    let margin = if margin > 0.0 {
        format!(", and is taken to come {} min sooner", minutes(margin))
    } else {
        String::new()
    };
    format!("The hazard arrives {when}{margin}.")
}

/// Breaks a text into lines that fit: between words, or within a word that is too long.
pub fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for character in text.chars() {
        line.push(character);
        if !fits(line.trim_end()) && line.len() > character.len_utf8() {
            let rest = line.split_off(
                line.rfind(' ').map_or(line.len() - character.len_utf8(), |blank| blank + 1),
            );
            lines.push(std::mem::replace(&mut line, rest).trim_end().into());
        }
    }
    lines.extend(Some(line).filter(|line| !line.is_empty()));
    lines
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// Round values within a range, at most `gaps` + 1 of them, at least `finest` apart.
pub(crate) fn ticks([low, high]: [f64; 2], gaps: u32, finest: f64) -> Vec<f64> {
    let step = round_step((high - low) / f64::from(gaps)).max(finest);
    if low >= high || !step.is_normal() {
        return vec![low];
    }
    let values = (0..=gaps).map(|count| ((low / step).ceil() + f64::from(count)) * step);
    values.filter(|&value| value <= high + step * 1e-9).collect()
}
