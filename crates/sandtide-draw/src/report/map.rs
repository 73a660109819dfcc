//! What the report's map needs. Every block keeps the worst of its cells, and every rounding is for
//! the worse.

use std::collections::BTreeMap;

use sandtide::Cell;
use sandtide_geo::{Resampling, Rows};
use sandtide_study::{Evacuation, SPEEDS, Status};
use serde_json::{Value, json};

use super::chart::Chart;
use crate::blocks::Blocks;
use crate::page::{pack_bytes, pack_floats};
use crate::{color, words};

const MOST_DOTS: usize = 30_000;
const MOST_REFUGES_MARKED: usize = 300;
const LONGEST_NAME: usize = 60;

pub(super) fn data(evacuation: &Evacuation, blocks: Blocks, chart: &Chart) -> Value {
    let scene = &evacuation.scene;
    let hazard = scene
        .hazard()
        .resample(scene.frame(), Resampling::Earliest, &mut ())
        .expect("it covers the grid");
    let heights = scene
        .elevation()
        .and_then(|raster| raster.resample(scene.frame(), Resampling::Bilinear, &mut ()).ok());
    let (roads, statuses) = (scene.road_cells(), evacuation.statuses());
    let status = |cell| {
        let mut one = [0];
        statuses.read(cell, &mut one);
        one[0]
    };
    let earliest = |time: &(dyn Fn(Cell) -> f64 + Sync)| -> Vec<f32> {
        blocks.reduce(time, f64::min).into_iter().map(round_down).collect()
    };
    let walk =
        blocks.reduce(|cell| evacuation.cell(cell).map_or(f64::NAN, |own| own.walk), f64::max);
    // 0 is not walkable, 1 the slowest speed, and one past the last means that none is enough.
    let is_road = |cell| u8::from(roads.as_ref().is_some_and(|roads| roads.get(cell).is_some()));
    let light = heights
        .as_ref()
        .map(|heights| blocks.hillshade(|cell| heights[cell], blocks.meters(scene.sizes())));
    json!({
        "rows": blocks.rows, "cols": blocks.cols, "block": blocks.size, "meters": blocks.meters(scene.sizes()),
        "hazard": pack_floats(&earliest(&|cell| hazard[cell].min(f64::INFINITY))),
        "deadline": pack_floats(&earliest(&|cell| evacuation.cell(cell).map_or(f64::NAN, |own| own.deadline))),
        // A hundredth of a minute is finer than the page shows, and compresses well.
        "walk": pack_floats(&walk.into_iter().map(|walk| (walk * 100.0).ceil() as f32).collect::<Vec<_>>()),
        "speed": pack_bytes(&blocks.reduce(|cell| evacuation.cell(cell).map_or(0, |own| 1 + own.needed_speed.unwrap_or(SPEEDS.len() as u8)), u8::max)),
        "status": pack_bytes(&blocks.reduce(status, u8::max)),
        "road": pack_bytes(&blocks.reduce(is_road, u8::max)),
        "light": light.map(|light| pack_bytes(&light)),
        "routes": (blocks.size == 1 && !scene.walks_lines()).then(|| routes(evacuation, blocks)),
        "people": people(evacuation, blocks, chart),
        "refuges": refuges(evacuation, blocks),
        "stops": chart.stops(), "chosen": chart.chosen, "delay": words::minutes(evacuation.departure.delay), "speeds": SPEEDS,
        "statuses": Status::ALL.map(|status| json!({ "name": status.name(), "color": color::STATUS_COLORS[status.index()] })),
        "ramp": Value::from_iter((0..128).map(|step| json!(color::ramp(f64::from(step) / 127.0)))),
    })
}

fn round_down(time: f64) -> f32 {
    let single = time as f32;
    if f64::from(single) > time { single.next_down() } else { single }
}

/// Each cell's next step, as a position in the three by three cells around it, and where routes end.
fn routes(evacuation: &Evacuation, blocks: Blocks) -> Value {
    let shape = evacuation.scene.frame().shape;
    let step = |cell| {
        let (from, to) = (
            blocks.center_of(cell),
            blocks.center_of(
                evacuation
                    .next(shape.index_of(cell) as u32)
                    .map_or(cell, |next| shape.cell_at(next as usize)),
            ),
        );
        (3.0 * (to[1] - from[1] + 1.0) + to[0] - from[0] + 1.0) as u8
    };
    let refuge =
        |cell| evacuation.scene.refuge_cells().get(cell).map_or(-1.0, |refuge| refuge as f32);
    json!({
        "steps": pack_bytes(&blocks.map(|row, col| step(blocks.middle(row, col)))),
        "refuge": pack_floats(&blocks.map(|row, col| refuge(blocks.middle(row, col)))),
        "names": Value::from_iter(evacuation.scene.refuge_names().iter().map(|name| refuge_name(name))),
    })
}

pub(super) fn refuge_name(name: &str) -> String {
    words::refuge(name).chars().take(LONGEST_NAME).collect()
}

/// Dots of four numbers: across, down, how many, and the first stop of the slider at which any of
/// them is trapped. People near each other share a dot if there are too many.
fn people(evacuation: &Evacuation, blocks: Blocks, chart: &Chart) -> String {
    let mut dots: Vec<_> = evacuation
        .people()
        .filter(|(group, _)| group.count > 0.0)
        .map(|(group, outcome)| {
            let [x, y] = blocks.place(evacuation.scene.frame().to_pixel(group.position));
            [
                x,
                y,
                group.count,
                chart.delays.partition_point(|&delay| delay < outcome.deadline) as f64,
            ]
            .map(|number| number as f32)
        })
        .collect();
    let mut reach = 1.0;
    while dots.len() > MOST_DOTS {
        let mut merged = BTreeMap::new();
        for dot in dots {
            let known = merged.entry([dot[1], dot[0]].map(|at| (at / reach) as u32)).or_insert([
                0.0,
                0.0,
                0.0,
                f32::INFINITY,
            ]);
            let worst = if dot[3] < known[3] { dot } else { *known };
            *known = [worst[0], worst[1], known[2] + dot[2], worst[3]];
        }
        (dots, reach) = (merged.into_values().collect(), reach * 1.5);
    }
    pack_floats(dots.as_flattened())
}

/// A marker for each of the largest refuges, on the cell of it that is nearest to its middle.
fn refuges(evacuation: &Evacuation, blocks: Blocks) -> Value {
    let names = evacuation.scene.refuge_names();
    let mut sums = vec![[0.0; 3]; names.len()];
    for (refuge, [x, y]) in refuge_cells(evacuation, blocks) {
        sums[refuge] = [sums[refuge][0] + x, sums[refuge][1] + y, sums[refuge][2] + 1.0];
    }
    let mut markers = vec![(f64::INFINITY, [0.0; 2]); names.len()];
    for (refuge, [x, y]) in refuge_cells(evacuation, blocks) {
        let [across, down, cells] = sums[refuge];
        let off = (x - across / cells).powi(2) + (y - down / cells).powi(2);
        markers[refuge] = if off < markers[refuge].0 { (off, [x, y]) } else { markers[refuge] };
    }
    let mut largest: Vec<_> = (0..names.len()).filter(|&refuge| sums[refuge][2] > 0.0).collect();
    largest.sort_by(|&a, &b| sums[b][2].total_cmp(&sums[a][2]));
    let marker =
        |refuge: usize| json!({ "name": refuge_name(&names[refuge]), "at": markers[refuge].1 });
    largest.into_iter().take(MOST_REFUGES_MARKED).map(marker).collect()
}

fn refuge_cells(
    evacuation: &Evacuation,
    blocks: Blocks,
) -> impl Iterator<Item = (usize, [f64; 2])> {
    let spans = evacuation.scene.refuge_cells().spans().iter();
    spans.flat_map(move |span| {
        span.cells().map(move |cell| (span.value as usize, blocks.center_of(cell)))
    })
}
