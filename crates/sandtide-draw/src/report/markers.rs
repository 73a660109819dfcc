//! The refuges, and the barriers that are too small to see as cells.

use sandtide_geo::{Part, Pixel};
use sandtide_study::{Evacuation, Scene};
use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::advice::{Adviser, middle_of};
use crate::words;

const MOST_MARKED: usize = 300;
/// Later refuges go by their numbers on the map.
const MOST_NAMED: usize = 5000;
const LONGEST_NAME: usize = 60;
/// A barrier that spans at most this share of the map gets a marker.
const SMALL_BARRIER: f64 = 0.01;

/// One that has only a number gets the `noun`.
pub(super) fn short_name(noun: &str, name: &str) -> String {
    words::named(noun, name).chars().take(LONGEST_NAME).collect()
}

pub(super) fn refuge_names(scene: &Scene) -> Value {
    scene
        .refuges()
        .iter()
        .take(MOST_NAMED)
        .map(|refuge| short_name(scene.goal(), &refuge.name))
        .collect()
}

/// A marker for each new site, for the worst closure, and for each of the largest refuges.
pub(super) fn refuges(evacuation: &Evacuation, adviser: &Adviser, sheet: Sheet) -> Value {
    let Evacuation { scene, summary, .. } = evacuation;
    let mut refuges: Vec<_> = scene
        .refuges()
        .iter()
        .zip(scene.refuge_markers())
        .filter(|(_, (_, size))| *size > 0)
        .collect();
    refuges.sort_by_key(|&(_, (_, size))| std::cmp::Reverse(size));
    let refuges = refuges.into_iter().map(
        |(own, (at, _))| json!({ "name": short_name(scene.goal(), &own.name), "at": sheet.place(at) }),
    );
    let sites = (1..).zip(summary.sites.iter().flatten());
    let sites =
        sites.filter(|(_, site)| adviser.audience.may_know(site.saves)).map(|(number, site)| {
            json!({
                "name": format!("new site {number}"),
                "at": sheet.place(sheet.frame.to_pixel(site.position())),
                "isNew": true,
            })
        });
    let closure = adviser.worst_closure().and_then(middle_of).map(|at| {
        json!({
            "name": "keep open",
            "at": sheet.place(sheet.frame.to_pixel(at)),
            "isClosure": true,
        })
    });
    sites.chain(closure).chain(refuges.take(MOST_MARKED)).collect()
}

/// None if there are many, as when every building is one.
pub(super) fn barriers(scene: &Scene, sheet: Sheet) -> Value {
    let small = SMALL_BARRIER * sheet.frame.end().distance(Pixel::default());
    let marker = |part: &Part| {
        let bounds = sandtide_geo::bounds(part.points())?;
        (bounds.width().hypot(bounds.height()) <= small)
            .then(|| sheet.place(bounds.center().into()))
    };
    let markers: Vec<_> =
        scene.ground().barrier_parts().filter_map(marker).take(MOST_MARKED + 1).collect();
    json!(if markers.len() > MOST_MARKED { &[] } else { &markers[..] })
}
