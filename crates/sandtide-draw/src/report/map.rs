//! What the report's map needs. Every block keeps the worst of its cells, and every rounding is for
//! the worse.

use std::collections::BTreeMap;

use sandtide::Cell;
use sandtide_geo::study::{Evacuation, Layers, SPEEDS, Status, Study};
use serde_json::{Value, json};

use super::chart::Chart;
use crate::blocks::Blocks;
use crate::page::{pack_bytes, pack_floats};
use crate::{color, words};

const MOST_DOTS: usize = 30_000;
const MOST_REFUGES_MARKED: usize = 300;
const LONGEST_NAME: usize = 60;

pub(super) fn data(study: &Study, evacuation: &Evacuation, blocks: Blocks, chart: &Chart) -> Value {
    let layers = &evacuation.layers;
    let earliest = |time: &(dyn Fn(Cell) -> f64 + Sync)| -> Vec<f32> {
        blocks.reduce(time, f64::min).into_iter().map(round_down).collect()
    };
    let walk = blocks.reduce(|cell| evacuation.walk[cell], f64::max);
    // 0 is not walkable, 1 the slowest speed, and one past the last means that none is enough.
    let speed_class = |speed: f64| {
        if speed.is_nan() { 0 } else { 1 + SPEEDS.partition_point(|&known| known < speed) as u8 }
    };
    let is_road = |cell| u8::from(layers.roads.as_ref().is_some_and(|roads| roads.contains(cell)));
    let light = layers
        .elevation
        .as_ref()
        .map(|heights| blocks.hillshade(|cell| heights[cell], blocks.meters(&layers.sizes)));
    json!({
        "rows": blocks.rows, "cols": blocks.cols, "block": blocks.size, "meters": blocks.meters(&layers.sizes),
        "hazard": pack_floats(&earliest(&|cell| layers.hazard[cell])),
        "deadline": pack_floats(&earliest(&|cell| evacuation.deadline[cell])),
        // A hundredth of a minute is finer than the page shows, and compresses well.
        "walk": pack_floats(&walk.into_iter().map(|walk| (walk * 100.0).ceil() as f32).collect::<Vec<_>>()),
        "speed": pack_bytes(&blocks.reduce(|cell| speed_class(evacuation.needed_speed[cell]), u8::max)),
        "status": pack_bytes(&blocks.reduce(|cell| evacuation.status[cell], u8::max)),
        "road": pack_bytes(&blocks.reduce(is_road, u8::max)),
        "light": light.map(|light| pack_bytes(&light)),
        "routes": (blocks.size == 1).then(|| routes(evacuation, blocks)),
        "people": people(evacuation, blocks, chart),
        "refuges": refuges(evacuation, blocks),
        "stops": chart.stops(), "chosen": chart.chosen, "delay": words::minutes(study.delay), "speeds": SPEEDS,
        "statuses": Status::ALL.map(|status| json!({ "name": status.name(), "color": status.color() })),
        "ramp": Value::from_iter((0..128).map(|step| json!(color::ramp(f64::from(step) / 127.0)))),
    })
}

fn round_down(time: f64) -> f32 {
    let single = time as f32;
    if f64::from(single) > time { single.next_down() } else { single }
}

/// Each cell's next step, as a position in the three by three cells around it, and where routes end.
fn routes(evacuation: &Evacuation, blocks: Blocks) -> Value {
    let step = |cell| {
        let (from, to) =
            (blocks.center_of(cell), blocks.center_of(evacuation.next(cell).unwrap_or(cell)));
        (3.0 * (to[1] - from[1] + 1.0) + to[0] - from[0] + 1.0) as u8
    };
    let refuge = |cell| evacuation.layers.refuge_at(cell).map_or(-1.0, |refuge| refuge as f32);
    json!({
        "steps": pack_bytes(&blocks.map(|row, col| step(blocks.middle(row, col)))),
        "refuge": pack_floats(&blocks.map(|row, col| refuge(blocks.middle(row, col)))),
        "names": Value::from_iter(evacuation.summary.people_by_refuge.iter().map(|(name, _)| refuge_name(name))),
    })
}

pub(super) fn refuge_name(name: &str) -> String {
    words::refuge(name).chars().take(LONGEST_NAME).collect()
}

/// Dots of four numbers: across, down, how many, and the first stop of the slider at which any of
/// them is trapped. People near each other share a dot if there are too many.
fn people(evacuation: &Evacuation, blocks: Blocks, chart: &Chart) -> String {
    let mut dots: Vec<_> = evacuation
        .people
        .iter()
        .filter(|group| group.count > 0.0)
        .map(|group| {
            let [x, y] = blocks.place(evacuation.layers.frame.to_pixel(group.position));
            [
                x,
                y,
                group.count,
                chart.delays.partition_point(|&delay| delay < group.deadline) as f64,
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
    let names = &evacuation.summary.people_by_refuge;
    let mut sums = vec![[0.0; 3]; names.len()];
    for (refuge, [x, y]) in refuge_cells(&evacuation.layers, blocks) {
        sums[refuge] = [sums[refuge][0] + x, sums[refuge][1] + y, sums[refuge][2] + 1.0];
    }
    let mut markers = vec![(f64::INFINITY, [0.0; 2]); names.len()];
    for (refuge, [x, y]) in refuge_cells(&evacuation.layers, blocks) {
        let [across, down, cells] = sums[refuge];
        let off = (x - across / cells).powi(2) + (y - down / cells).powi(2);
        markers[refuge] = if off < markers[refuge].0 { (off, [x, y]) } else { markers[refuge] };
    }
    let mut largest: Vec<_> = (0..names.len()).filter(|&refuge| sums[refuge][2] > 0.0).collect();
    largest.sort_by(|&a, &b| sums[b][2].total_cmp(&sums[a][2]));
    let marker =
        |refuge: usize| json!({ "name": refuge_name(&names[refuge].0), "at": markers[refuge].1 });
    largest.into_iter().take(MOST_REFUGES_MARKED).map(marker).collect()
}

fn refuge_cells(layers: &Layers, blocks: Blocks) -> impl Iterator<Item = (usize, [f64; 2])> {
    layers
        .frame
        .shape
        .cells()
        .filter_map(move |cell| Some((layers.refuge_at(cell)?, blocks.center_of(cell))))
}
