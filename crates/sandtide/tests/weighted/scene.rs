//! Seeded worlds, in the forms that the engine and its naive twin take.

use std::sync::LazyLock;

use fastrand::Rng;
use sandtide::{Cell, CellSize, Connectivity, Corners, Engine, Extent, Grid, Ground, Real};
use sandtide_naive::search::World;
use sandtide_naive::waves::{At, Table, map, positions};

pub const INF: f64 = f64::INFINITY;

pub static EVERY_ENGINE: LazyLock<Vec<Engine>> = LazyLock::new(Engine::every_variant);

/// Around the edges of vectors, tiles and windows.
const SIDES: [usize; 13] = [1, 2, 5, 15, 16, 17, 45, 46, 47, 48, 49, 92, 95];

pub fn table(rows: usize, cols: usize, mut value: impl FnMut(usize, usize) -> f64) -> Table<f64> {
    (0..rows).map(|row| (0..cols).map(|col| value(row, col)).collect()).collect()
}

fn random_costs(rng: &mut Rng, rows: usize, cols: usize) -> Table<f64> {
    let (kind, walls) = (rng.u8(..8), [0.0, 0.0, 0.1, 0.35][rng.usize(..4)]);
    table(rows, cols, |row, col| match kind {
        0 if row % 2 == 1 && col != if row % 4 == 1 { cols - 1 } else { 0 } => INF,
        0 => 1.0,
        // Corridors with loops, where a cell's first time is often not its best.
        7 if row % 3 > 0 && col % 4 > 0 || rng.u8(..12) == 0 => INF,
        _ if rng.f64() < walls => [INF, f64::NAN][rng.usize(..2)],
        1 => 1.0,
        2 => 10f64.powf(rng.f64() * 12.0 - 6.0),
        3 => [0.0, -0.0, 0.0, 1.0, 2.0][rng.usize(..5)],
        4 => 2.0 + (row as f64 / 7.0).sin() + (col as f64 / 5.0).cos(),
        _ => 1.0 + 9.0 * rng.f64(),
    })
}

/// A world without a hazard, and with at least one open cell.
pub fn random_world(rng: &mut Rng, single: bool) -> World {
    let (rows, cols) = (SIDES[rng.usize(..SIDES.len())], SIDES[rng.usize(..SIDES.len())]);
    let relief = [0.02, 0.3, 3.0][rng.usize(..3)];
    let elevation = rng.bool().then(|| {
        table(rows, cols, |_, _| {
            if rng.u8(..50) == 0 { f64::NAN } else { relief * f64::from(rng.u8(..8)) / 8.0 }
        })
    });
    let kind = rng.u8(..4);
    let mut extents = || {
        let base = if kind == 0 { 1.0 } else { 0.5 + rng.f64() * 3.0 };
        (0..rows).map(|row| if kind == 1 { base + row as f64 / 50.0 } else { base }).collect()
    };
    let (heights, widths) = (extents(), extents());
    let mut world = World {
        cost: random_costs(rng, rows, cols),
        elevation,
        hazard: None,
        safe: Vec::new(),
        margin: 0.0,
        heights,
        widths,
        diagonal: rng.u8(..4) > 0,
        open_sides: rng.usize(..3),
        single,
        wraps: cols >= 5 && rng.u8(..5) == 0,
    };
    world.cost[0][0] = 1.0;
    world.elevation.iter_mut().for_each(|z| z[0][0] = 0.0);
    world.cost = map(&world.cost, |&cost| world.round(cost));
    world.elevation = world.elevation.as_ref().map(|z| map(z, |&z| world.round(z)));
    world
}

/// From one to `most` cells. The first is open.
pub fn random_places(rng: &mut Rng, world: &World, most: usize) -> Vec<At> {
    let open: Vec<At> = positions(&world.cost).filter(|&at| !world.is_wall(at)).collect();
    let mut places = vec![open[rng.usize(..open.len())]];
    places.extend(
        (0..rng.usize(..most))
            .map(|_| (rng.usize(..world.cost.len()), rng.usize(..world.cost[0].len()))),
    );
    places
}

/// A hazard that comes about when a walker would, often at whole times so that there are ties.
pub fn add_hazard(rng: &mut Rng, world: &mut World) {
    let front = world.spread(&[(random_places(rng, world, 1)[0], 0.0)], false);
    let latest = front.concat().into_iter().filter(|time| time.is_finite()).fold(1.0, f64::max);
    let (pace, lead, whole) = (0.5 + 2.0 * rng.f64(), latest * rng.f64() / 2.0, rng.bool());
    let hazard = table(front.len(), front[0].len(), |row, col| match rng.u8(..30) {
        0 => f64::NAN,
        1 => INF,
        2 => [-INF, -1.0, 0.0][rng.usize(..3)],
        3 => world.round(latest * rng.f64()),
        _ if whole => world.round((lead + pace * front[row][col]).round()),
        _ => world.round(lead + pace * front[row][col]),
    });
    world.hazard = Some(hazard);
}

pub fn cells(places: &[At]) -> Vec<Cell> {
    places.iter().map(|&at| at.into()).collect()
}

pub trait Precision: Real + Into<f64> {
    const IS_SINGLE: bool = size_of::<Self>() == 4;
    fn narrow(value: f64) -> Self;
}

impl Precision for f32 {
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Precision for f64 {
    fn narrow(value: f64) -> Self {
        value
    }
}

/// A world's layers as grids.
pub struct Layers<'a, F> {
    world: &'a World,
    pub cost: Grid<F>,
    elevation: Option<Grid<F>>,
    pub hazard: Option<Grid<F>>,
}

impl<'a, F: Precision> Layers<'a, F> {
    pub fn of(world: &'a World) -> Self {
        let grid =
            |table: &Table<f64>| Grid::from_rows(&map(table, |&value| F::narrow(value))).unwrap();
        let (elevation, hazard) =
            (world.elevation.as_ref().map(grid), world.hazard.as_ref().map(grid));
        Self { world, cost: grid(&world.cost), elevation, hazard }
    }

    pub fn connectivity(&self) -> Connectivity {
        if self.world.diagonal { Connectivity::Eight } else { Connectivity::Four }
    }

    pub fn cell_size(&self) -> CellSize<'a> {
        let extent = |rows: &'a [f64]| match rows.iter().all(|&extent| extent == rows[0]) {
            true => Extent::Uniform(rows[0]),
            false => Extent::ByRow(rows),
        };
        CellSize { height: extent(&self.world.heights), width: extent(&self.world.widths) }
    }

    pub fn ground(&self) -> Ground<'_, F> {
        Ground::new(&self.cost)
            .elevation(self.elevation.as_ref().map(Grid::view))
            .cell_size(self.cell_size())
            .wraps(self.world.wraps)
            .connectivity(self.connectivity())
            .corners([Corners::Any, Corners::OneOpen, Corners::BothOpen][self.world.open_sides])
    }
}

#[track_caller]
pub fn assert_same_bits<F: Precision>(found: &Grid<F>, expected: &Table<f64>, context: &str) {
    for at in positions(expected) {
        let (found, expected): (f64, _) = (found[at].into(), expected[at.0][at.1]);
        assert!(
            found.to_bits() == expected.to_bits(),
            "{found} is not {expected} at {at:?}; {context}"
        );
    }
}
