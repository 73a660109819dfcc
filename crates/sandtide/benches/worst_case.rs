//! Times `spread` on one thread beside a plain binary heap, on grids that are hard for tiles.
//!
//! ```text
//! cargo bench -p sandtide --bench worst_case
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;
use std::num::NonZeroUsize;
use std::time::Instant;

use fastrand::Rng;
use sandtide::{Cell, Connectivity, Corners, Engine, Grid, Ground, Shape};

const SIDE: usize = 2048;
const RUNS: usize = 5;
const WALL: f64 = f64::INFINITY;

fn heap_search(cost: &Grid<f64>) -> Grid<f64> {
    let mut times = Grid::filled(cost.shape(), f64::INFINITY).expect("memory");
    times[(0, 0)] = 0.0;
    // The bits of positive numbers sort as the numbers do.
    let mut heap = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((bits, index))) = heap.pop() {
        let (time, cell) = (f64::from_bits(bits), Cell::new(index / SIDE, index % SIDE));
        if time > times[cell] {
            continue;
        }
        for near in cost.shape().neighbors(cell, Connectivity::Eight) {
            let half_length =
                if near.row == cell.row || near.col == cell.col { 0.5 } else { SQRT_2 / 2.0 };
            let arrival = time + (cost[cell] + cost[near]) * half_length;
            if arrival < times[near] {
                times[near] = arrival;
                heap.push(Reverse((arrival.to_bits(), near.row * SIDE + near.col)));
            }
        }
    }
    times
}

fn on_serpentine(Cell { row, col }: Cell) -> bool {
    row % 2 == 0 || col == if row % 4 == 1 { SIDE - 1 } else { 0 }
}

/// Square rings, each cut just below its top left corner and joined there to the next one inside.
fn on_spiral(Cell { row, col }: Cell) -> bool {
    let ring = row.min(col).min(SIDE - 1 - row).min(SIDE - 1 - col);
    (ring % 2 == 0) != (col == ring && row == ring + 1)
}

fn timed(run: impl FnOnce() -> Grid<f64>) -> (f64, Grid<f64>) {
    let start = Instant::now();
    let times = run();
    (start.elapsed().as_secs_f64() * 1e9 / (SIDE * SIDE) as f64, times)
}

fn main() {
    type Cost = fn(Cell, &mut Rng) -> f64;
    let workloads: [(&str, Cost); 5] = [
        ("Serpentine between walls", |cell, _| if on_serpentine(cell) { 1.0 } else { WALL }),
        ("Spiral between walls", |cell, _| if on_spiral(cell) { 1.0 } else { WALL }),
        ("Spiral of 1e-6 in ground of 1e6", |cell, _| if on_spiral(cell) { 1e-6 } else { 1e6 }),
        (
            "Serpentine of 1e-6 in ground of 1",
            |cell, _| if on_serpentine(cell) { 1e-6 } else { 1.0 },
        ),
        ("Random costs from 1e-6 to 1e6", |_, rng| 10f64.powf(12.0 * rng.f64() - 6.0)),
    ];
    let engine = Engine::default().threads(NonZeroUsize::new(1));
    println!(
        "| Grid | Heap, ns a cell | sandtide, ns a cell | Ratio |\n| --- | ---: | ---: | ---: |"
    );
    for (name, cost_of) in workloads {
        let rng = &mut Rng::with_seed(1);
        let cost = Shape::new(SIDE, SIDE)
            .and_then(|shape| Grid::from_fn(shape, |cell| cost_of(cell, rng)));
        let cost = cost.expect("memory");
        let spread = sandtide::spread(
            Ground::new(&cost).corners(Corners::Any),
            &[const { Cell::new(0, 0) }],
        );
        let run = |_| {
            let (heap, expected) = timed(|| heap_search(&cost));
            let (ours, found) = timed(|| spread.field(&engine).expect("valid").times);
            assert!(found == expected, "{name}");
            (heap / ours, heap, ours)
        };
        let mut runs: Vec<_> = (0..RUNS).map(run).collect();
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, heap, ours) = runs[RUNS / 2];
        println!("| {name} | {heap:.0} | {ours:.0} | {ratio:.1} |");
    }
}
