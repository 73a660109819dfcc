//! Numbers and names as people read them, in pictures and on the command line alike.

use sandtide_study::{Delay, Minutes, Scene, Summary, Zone};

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

/// A count of people as it is told. A fraction of one is never rounded away.
pub fn whole(amount: f64) -> f64 {
    if amount > 0.0 { amount.max(1.0).round_ties_even() } else { 0.0 }
}

/// That, with commas between thousands.
pub fn count(amount: f64) -> String {
    let digits = format!("{:.0}", whole(amount));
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

/// The verb for a count of people.
pub fn are(people: f64) -> &'static str {
    verb(people, "is", "are")
}

/// The word for one person, or else for several.
pub fn verb(people: f64, one: &'static str, several: &'static str) -> &'static str {
    if whole(people) == 1.0 { one } else { several }
}

/// What is said of those who end up in no refuge.
pub fn lost(summary: &Summary) -> &'static str {
    if summary.without_place.is_some() { "trapped or without a place" } else { "trapped" }
}

/// A zone's last minute, rounded down.
pub fn leave_by(zone: &Zone) -> String {
    match zone.leave_by_min {
        Some(time) if time.0 < 0.0 => "too late".into(),
        Some(time) => figure((time.0 * 10.0).floor() / 10.0),
        None if zone.no_route.is_some_and(|people| people > 0.0) => String::new(),
        None => "no hurry".into(),
    }
}

/// To 10 m, or to a tenth of a kilometer.
pub fn length(meters: f64) -> String {
    match meters {
        ..995.0 => format!("{} m", (meters / 10.0).round().max(1.0) * 10.0),
        _ => format!("{:.1} km", meters / 1e3),
    }
}

/// Such as "a, b and c".
pub fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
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
    let mut lines = Vec::new();
    let mut line = String::new();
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
