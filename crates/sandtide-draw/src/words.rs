//! Numbers and findings as people read them, in pictures and on the command line alike.

use sandtide_geo::study::{SPEEDS, Study, Summary};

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
    let noun = if name.parse::<u32>().is_ok() { "refuge " } else { "" };
    format!("{noun}{}", name.replace(char::is_control, " "))
}

/// The delay and the speed, to open a sentence.
pub fn premise(study: &Study) -> String {
    let leaving = if study.delay > 0.0 {
        format!("after {} minutes", minutes(study.delay))
    } else {
        "at once".into()
    };
    format!("Leaving {leaving} at {} m/s", study.speed)
}

/// Two sentences on who is trapped, if the study has people.
pub fn finding(study: &Study, summary: &Summary) -> Option<[String; 2]> {
    let (people, trapped) = (count(summary.people?), count(summary.trapped()));
    Some([
        format!("{}, {trapped} of {people} people are trapped.", premise(study)),
        format!("At a slow walk of {} m/s, {} are.", SPEEDS[0], count(summary.trapped_if_slow())),
    ])
}

/// Says how the hazard was read, so that a wrong unit shows.
pub fn hazard_range(range: Option<[f64; 2]>, study: &Study) -> String {
    let Some([first, last]) = range.map(|range| range.map(minutes)) else {
        return "The hazard never arrives anywhere.".into();
    };
    let margin = if study.margin > 0.0 {
        format!(", and is taken to come {} min sooner", minutes(study.margin))
    } else {
        String::new()
    };
    format!("The hazard arrives between minute {first} and minute {last}{margin}.")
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
