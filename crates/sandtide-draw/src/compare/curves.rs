//! The studies' curves of the trapped by delay, in one chart.

use sandtide_study::{AtDelay, Summary};
use serde_json::{Value, json};

use crate::words::{count, figure, round_step, ticks};

/// Okabe and Ito's. Each curve has its own dashes too, so that one that lies beneath another shows.
const COLORS: [&str; 6] = ["#1b1f24", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00"];

struct Curve<'a> {
    name: &'a str,
    /// Delays, each with the trapped.
    points: Vec<(f64, f64)>,
}

/// From summaries with their names, in hundredths of the plot. `None` if no study has people.
pub(super) fn chart<'a>(studies: impl Iterator<Item = (&'a Summary, &'a String)>) -> Option<Value> {
    let point = |point: &AtDelay| (point.delay_min.0, point.trapped);
    let curve = |(summary, name): (&Summary, &'a String)| {
        let points = Vec::from_iter(summary.trapped_by_delay.iter().map(point));
        (!points.is_empty()).then_some(Curve { name, points })
    };
    let curves = Vec::from_iter(studies.filter_map(curve));
    let points = curves.iter().flat_map(|curve| &curve.points).copied();
    let (last, most) = points.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?;
    let last = last.max(1.0);
    let step = round_step(most.max(1.0) / 5.0).max(1.0);
    let top = (most.max(1.0) / step).ceil() * step;
    let (x, y) = (|delay: f64| 100.0 * delay / last, |people: f64| 100.0 - 100.0 * people / top);
    let line = |(number, Curve { name, points }): (usize, &Curve)| {
        let points =
            points.iter().map(|&(delay, people)| format!("{:.2},{:.2}", x(delay), y(people)));
        let dashes = if number == 0 { "none".into() } else { format!("{} 8", 4 + 4 * number) };
        let color = COLORS[number % COLORS.len()];
        let points = Vec::from_iter(points).join(" ");
        json!({ "name": name, "color": color, "dashes": dashes, "points": points })
    };
    let across = ticks([0.0, last], 7, 0.0).into_iter().map(|delay| (x(delay), figure(delay)));
    let up = ticks([0.0, top], 5, 1.0).into_iter().map(|people| (y(people), count(people)));
    let lines = Value::from_iter(curves.iter().enumerate().map(line));
    Some(json!({ "lines": lines, "across": Vec::from_iter(across), "up": Vec::from_iter(up) }))
}
