//! The map's grids. Every block keeps the worst of its cells, and every rounding is for the worse.
//! Along roads, the work follows the roads and the blocks, and not the cells.

use sandtide::Grid;
use sandtide_geo::{Raster, Resampling};
use sandtide_study::{CellOutcome, Evacuation, Measure, SPEEDS, Span, Status};
use serde_json::{Value, json};

use super::routes::Routes;
use crate::blocks::Blocks;
use crate::page::{pack_bytes, pack_floats};
use crate::privacy::{Audience, LEAST_GROUP};

/// What a block shows where it is not walkable. `layers.js` knows the numbers.
#[derive(Clone, Copy)]
enum Cover {
    Plain = 0,
    Water = 1,
    Barrier = 2,
}

pub(super) fn data(
    evacuation: &Evacuation,
    blocks: Blocks,
    routes: &Routes,
    audience: Audience,
) -> Value {
    let Evacuation { scene, summary, .. } = evacuation;
    let (worst, statuses) = worst_cells(evacuation, blocks);
    let of_worst = |number: fn(CellOutcome) -> f32| {
        pack_floats(worst.iter().map(|own| own.map_or(f32::NAN, number)))
    };
    // 0 is not walkable, 1 the slowest speed, and one past the last means that none is enough.
    let speed = |own: CellOutcome| 1 + own.needed_speed.unwrap_or(SPEEDS.len() as u8);
    // On the grid a route starts in its own block, so the differences are alike and compress well.
    let start = |(block, own): (usize, &Option<CellOutcome>)| {
        own.map_or(f32::NAN, |own| own.first_waypoint.index() as f32 - block as f32)
    };
    let frame =
        blocks.turn(scene.frame(), blocks.size as f64).expect("it has fewer cells than the grid");
    let on_blocks = |raster: &Raster<f64>, how| raster.resample(&frame, how, &mut ()).ok();
    let hazard = scene
        .hazard()
        .and_then(|raster| on_blocks(raster, Resampling::Earliest))
        .map_or_else(|| vec![f64::NAN; worst.len()], Grid::into_values);
    let heights =
        scene.ground().elevation().and_then(|raster| on_blocks(raster, Resampling::Bilinear));
    let meters = blocks.meters(scene.ground().sizes());
    let light = heights
        .as_ref()
        .map(|heights| Blocks::new(frame.shape, 1).hillshade(|block| heights[block], meters));
    let mut roads = vec![0; worst.len()];
    if let Some(cells) = scene.ground().road_cells() {
        mark(blocks, cells.spans(), |block| roads[block] = 1);
    }
    let most = |measure| most_in_each(evacuation, blocks, measure).into_iter();
    // The ground that one person can reach would show where they start.
    let step = LEAST_GROUP as f32;
    let as_told = |people: f32| match audience {
        Audience::Public => (people / step).floor() * step,
        Audience::Planner => people,
    };
    let percent = |chance: f32| (100.0 * chance - 1e-3).ceil() + 0.0;
    json!({
        "rows": blocks.rows,
        "cols": blocks.cols,
        "block": blocks.size,
        "hazard": pack_floats(hazard.into_iter().map(|time| round_down(time.min(f64::INFINITY)))),
        "deadline": of_worst(|own| round_down(own.deadline.0)),
        // A hundredth of a minute is finer than the page shows, and compresses well.
        "walk": of_worst(|own| (own.walk.0 * 100.0).ceil() as f32),
        "speed": pack_bytes(&Vec::from_iter(worst.iter().map(|own| own.map_or(0, speed)))),
        "status": pack_bytes(&statuses),
        "saves": summary.sites.as_ref().map(|_| pack_floats(most(Measure::Saves).map(as_told))),
        "chance": summary.scenarios.as_ref().map(|_| pack_floats(most(Measure::Chance).map(percent))),
        "road": pack_bytes(&roads),
        "cover": pack_bytes(&covers(evacuation, blocks, heights.as_ref())),
        "light": light.map(|light| pack_bytes(&light)),
        "start": (blocks.size == 1 && routes.has_waypoints).then(|| pack_floats(worst.iter().enumerate().map(start))),
    })
}

/// For each block, the worst of each measure among its walkable cells, and its worst status.
fn worst_cells(evacuation: &Evacuation, blocks: Blocks) -> (Vec<Option<CellOutcome>>, Vec<u8>) {
    let count = blocks.rows * blocks.cols;
    let mut worst = vec![None::<CellOutcome>; count];
    let mut statuses = vec![0; count];
    mark(blocks, evacuation.scene.refuge_cells().spans(), |block| {
        statuses[block] = Status::Safe as u8
    });
    for (cell, own) in evacuation.cells() {
        let block = blocks.index_of(cell);
        let known = worst[block].get_or_insert(own);
        known.deadline = known.deadline.min(own.deadline);
        known.walk = known.walk.max(own.walk);
        known.needed_speed = known.needed_speed.zip(own.needed_speed).map(|(a, b)| a.max(b));
        statuses[block] = statuses[block].max(evacuation.status_of(cell, own) as u8);
    }
    (worst, statuses)
}

/// For each block, the most of a measure.
fn most_in_each(evacuation: &Evacuation, blocks: Blocks, measure: Measure) -> Vec<f32> {
    let mut most = vec![f32::NAN; blocks.rows * blocks.cols];
    for ((cell, _), value) in evacuation.cells().zip(evacuation.measures(measure)) {
        let known = &mut most[blocks.index_of(cell)];
        *known = known.max(value as f32);
    }
    most
}

/// A barrier that lies below height 0 is taken for the sea.
fn covers(evacuation: &Evacuation, blocks: Blocks, heights: Option<&Grid<f64>>) -> Vec<u8> {
    let mut covers = vec![Cover::Plain as u8; blocks.rows * blocks.cols];
    mark(blocks, &evacuation.scene.ground().water_cells(), |block| {
        covers[block] = Cover::Water as u8
    });
    mark(blocks, evacuation.scene.ground().barrier_cells(), |block| {
        let is_sea = heights.is_some_and(|heights| heights.values()[block] < 0.0);
        covers[block] = if is_sea { Cover::Water } else { Cover::Barrier } as u8;
    });
    covers
}

/// Calls `each` with every block that the spans touch, perhaps more than once.
fn mark(blocks: Blocks, spans: &[Span], mut each: impl FnMut(usize)) {
    for span in spans.iter().filter(|span| !span.cols.is_empty()) {
        let [first, last] =
            [span.cols.start, span.cols.end - 1].map(|col| blocks.index_of((span.row, col).into()));
        (first.min(last)..=first.max(last)).for_each(&mut each);
    }
}

fn round_down(time: f64) -> f32 {
    let single = time as f32;
    if f64::from(single) > time { single.next_down() } else { single }
}
