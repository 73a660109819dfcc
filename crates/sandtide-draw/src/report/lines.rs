//! The streets and the zones, as lines on the map.

use std::collections::HashMap;

use sandtide_geo::{Part, Pixel, bounds};
use sandtide_study::{Scene, Summary};
use serde_json::{Value, json};

use super::markers::short_name;
use super::sheet::Sheet;
use crate::gazetteer::distance_to_edge;
use crate::page::pack_floats;

/// With more, the roads are shown as cells, and the zones only by their names.
const MOST_POINTS: usize = 1_000_000;
const MOST_NAMES: usize = 20_000;
const MOST_ZONES: usize = 5000;
/// A bend of less than this share of a cell is none.
const STRAIGHT: f64 = 0.01;

/// Leaves out the points that a straight line passes anyway.
pub(crate) fn without_straights(
    points: impl Iterator<Item = [f64; 2]>,
    slack: f64,
) -> Vec<[f64; 2]> {
    let mut kept: Vec<[f64; 2]> = Vec::new();
    for point in points {
        if let [.., before, last] = kept[..]
            && distance_to_edge(last, before, point) <= slack
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept
}

/// For `unpackLines` in `streets.js`.
#[derive(Default)]
pub(super) struct Lines {
    points: Vec<[f32; 2]>,
    lengths: Vec<f32>,
}

impl Lines {
    pub fn add(&mut self, pixels: impl Iterator<Item = Pixel>, sheet: Sheet) {
        let kept = without_straights(pixels.map(|at| [at.col, at.row]), STRAIGHT);
        self.lengths.push(kept.len() as f32);
        self.points.extend(kept.into_iter().map(|[col, row]| sheet.place(Pixel { col, row })));
    }

    /// Null if there are none, or too many.
    pub fn data(&self) -> Value {
        if !(1..=MOST_POINTS).contains(&self.points.len()) {
            return Value::Null;
        }
        json!({
            "x": pack_floats(self.points.iter().map(|point| point[0])),
            "y": pack_floats(self.points.iter().map(|point| point[1])),
            "lengths": pack_floats(self.lengths.iter().copied()),
        })
    }
}

pub(super) fn streets(scene: &Scene, sheet: Sheet) -> Value {
    let streets = scene.ground().streets();
    let mut lines = Lines::default();
    let mut names = Vec::new();
    let mut number_of = HashMap::new();
    let mut numbers = Vec::new();
    for street in streets.iter() {
        lines.add(street.points.iter().copied(), sheet);
        if !street.name.is_empty() && names.len() < MOST_NAMES {
            number_of.entry(&street.name).or_insert_with(|| {
                names.push(short_name("road", &street.name));
                (names.len() - 1) as f32
            });
        }
        numbers.push(number_of.get(&street.name).copied().unwrap_or(f32::NAN));
    }
    match lines.data() {
        Value::Null => Value::Null,
        lines => json!({ "lines": lines, "name": pack_floats(numbers), "names": names }),
    }
}

pub(super) fn zones(summary: &Summary, sheet: Sheet) -> Value {
    let Some(zones) = &summary.zones else { return Value::Null };
    let mut lines = Lines::default();
    let mut labels = Vec::new();
    for zone in zones.iter().take(MOST_ZONES) {
        for ring in zone.parts.iter().flat_map(Part::paths) {
            lines.add(ring.iter().map(|&point| sheet.frame.to_pixel(point)), sheet);
        }
        // A zone may reach far beyond the map.
        let end = sheet.frame.end();
        let on_map = |point| {
            let Pixel { col, row } = sheet.frame.to_pixel(point);
            (col.clamp(0.0, end.col), row.clamp(0.0, end.row)).into()
        };
        let extents = zone.parts.iter().filter_map(|part| bounds(part.points().map(on_map)));
        let sized = extents.map(|own| (own.width() * own.height(), own.center()));
        if let Some((_, middle)) =
            sized.filter(|own| own.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            labels.push(
                json!({ "name": short_name("zone", &zone.name), "at": sheet.place(middle.into()) }),
            );
        }
    }
    json!({ "lines": lines.data(), "labels": labels })
}
