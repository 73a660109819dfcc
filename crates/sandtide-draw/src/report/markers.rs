//! The refuges, and the barriers that are too small to see as cells.

use sandtide_geo::{Part, Pixel};
use sandtide_study::{Scene, Span};
use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::words;

const MOST_MARKED: usize = 300;
/// Later refuges go by their numbers on the map.
const MOST_NAMED: usize = 5000;
const LONGEST_NAME: usize = 60;
/// A barrier that spans at most this share of the map gets a marker.
const SMALL_BARRIER: f64 = 0.01;

pub(super) fn refuge_name(name: &str) -> String {
    words::refuge(name).chars().take(LONGEST_NAME).collect()
}

pub(super) fn refuge_names(scene: &Scene) -> Value {
    scene.refuge_names().iter().take(MOST_NAMED).map(|name| refuge_name(name)).collect()
}

/// A marker for each of the largest refuges, on the cell of it that is nearest to its middle.
pub(super) fn refuges(scene: &Scene, sheet: Sheet) -> Value {
    let mut spans = vec![Vec::new(); scene.refuge_names().len()];
    scene.refuge_cells().spans().iter().for_each(|span| spans[span.value as usize].push(span));
    let size = |spans: &[&Span]| spans.iter().map(|span| span.cols.len()).sum::<usize>();
    let mut refuges: Vec<_> = scene.refuge_names().iter().zip(spans).collect();
    refuges.sort_by_cached_key(|(_, spans)| std::cmp::Reverse(size(spans)));
    let marker = |(name, spans): (&String, Vec<&Span>)| {
        let mean = |of: fn(&Span) -> f64| {
            spans.iter().map(|span| of(span) * span.cols.len() as f64).sum::<f64>()
                / size(&spans) as f64
        };
        let middle = Pixel {
            col: mean(|span| (span.cols.start + span.cols.end) as f64 / 2.0),
            row: mean(|span| span.row as f64 + 0.5),
        };
        let nearest = |span: &&Span| {
            Pixel::center_of(
                (span.row, (middle.col as usize).clamp(span.cols.start, span.cols.end - 1)).into(),
            )
        };
        let at = spans
            .iter()
            .map(nearest)
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
        Some(json!({ "name": refuge_name(name), "at": sheet.place(at) }))
    };
    refuges.into_iter().filter_map(marker).take(MOST_MARKED).collect()
}

/// None if there are many, as when every building is one.
pub(super) fn barriers(scene: &Scene, sheet: Sheet) -> Value {
    let small = SMALL_BARRIER * sheet.frame.end().distance(Pixel::default());
    let marker = |part: &Part| {
        let bounds = sandtide_geo::bounds(part.points())?;
        (bounds.width().hypot(bounds.height()) <= small)
            .then(|| sheet.place(bounds.center().into()))
    };
    let markers: Vec<_> = scene.barrier_parts().filter_map(marker).take(MOST_MARKED + 1).collect();
    json!(if markers.len() > MOST_MARKED { &[] } else { &markers[..] })
}
