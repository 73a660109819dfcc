//! Fronts at any angle: against their twin, against closed forms, and their routes.

use fastrand::Rng;
use sandtide::{
    Cell, CellSize, Connectivity, Engine, Error, Extent, Grid, Ground, LevelCurve, NO_PLACE, Shape,
    Spread, StartTimes,
};
use sandtide_naive::angles::Front;
use sandtide_naive::waves::{At, map, positions};

use crate::scene::{
    EVERY_ENGINE, INF, Layers, Precision, cells, random_places, random_world, table,
};

struct Case {
    front: Front,
    sources: Vec<At>,
    start_times: Vec<f64>,
}

fn random_case(seed: u64, single: bool) -> Case {
    let rng = &mut Rng::with_seed(seed);
    let mut world = random_world(rng, single);
    world.diagonal = true;
    let (rows, cols) = (world.cost.len(), world.cost[0].len());
    let wind = (world.elevation.is_none() && rng.bool()).then(|| {
        let (heading, gusts, longest) =
            (360.0 * rng.f64(), [0.0, 30.0, 360.0][rng.usize(..3)], 7.0 * rng.f64());
        let headings = table(rows, cols, |_, _| world.round(heading - gusts * rng.f64()));
        [
            headings,
            table(rows, cols, |row, _| world.round(1.0 + longest * (1.0 - row as f64 / 200.0))),
        ]
    });
    let sources = random_places(rng, &world, 4);
    let start_times = sources.iter().map(|_| [0.0, 0.0, 7.5][rng.usize(..3)]).collect();
    Case { front: Front { world, wind, inward: rng.bool(), floors: None }, sources, start_times }
}

impl Case {
    fn ask<F: Precision>(&self, question: impl FnOnce(Spread<'_, F>)) {
        let (layers, sources) = (Layers::<F>::of(&self.front.world), cells(&self.sources));
        let start_times: Vec<F> = self.start_times.iter().map(|&time| F::narrow(time)).collect();
        let wind = self.front.wind.as_ref().map(|wind| {
            wind.each_ref()
                .map(|values| Grid::from_rows(&map(values, |&value| F::narrow(value))).unwrap())
        });
        let mut spread = sandtide::spread(layers.ground(), &sources[..])
            .start_times(StartTimes::Each(&start_times))
            .any_angle();
        if let Some([heading, elongation]) = &wind {
            spread = spread.wind(heading, elongation);
        }
        question(if self.front.inward { spread.inward() } else { spread })
    }
}

fn is_close(found: f64, expected: f64, tolerance: f64) -> bool {
    found == expected || (found - expected).abs() <= tolerance * found.min(expected)
}

fn agrees_with_its_twin<F: Precision>(seed: u64) {
    let case = random_case(seed, F::IS_SINGLE);
    let expected = case
        .front
        .spread(&Vec::from_iter(case.sources.iter().copied().zip(case.start_times.clone())));
    case.ask::<F>(|spread| {
        let first = spread.field(&EVERY_ENGINE[0]).unwrap().times;
        for at in positions(&expected) {
            let (found, expected) = (first[at].into(), expected[at.0][at.1]);
            assert!(
                is_close(found, expected, if F::IS_SINGLE { 1e-5 } else { 1e-9 }),
                "{found} is not {expected} at {at:?}; seed {seed}"
            );
        }
        // The later engines' other tactics choose between tiles and a heap, which this search has not.
        for engine in EVERY_ENGINE.iter().skip(1).step_by(2) {
            let other = spread.field(engine).unwrap().times;
            let mut pairs = first.values().iter().zip(other.values());
            assert!(
                pairs.all(|(&a, &b)| is_close(a.into(), b.into(), 1e-12)),
                "seed {seed} on {engine:?}"
            );
        }
    });
}

#[test]
fn every_engine_agrees_with_the_twin() {
    (0..90).for_each(agrees_with_its_twin::<f64>);
    (90..130).for_each(agrees_with_its_twin::<f32>);
}

#[test]
fn a_flood_with_a_speed_agrees_with_the_twin() {
    let tide = LevelCurve::new(vec![(0.0, 0.0), (200.0, 8.0)]).unwrap();
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let mut world = random_world(rng, false);
        let sources = random_places(rng, &world, 4);
        let (rows, cols) = (world.cost.len(), world.cost[0].len());
        let hills = rng.f64();
        let heights =
            table(rows, cols, |_, _| if rng.f64() < hills { 9.0 * rng.f64() } else { 0.0 });
        let floors = map(&heights, |&height| tide.time_at(height));
        world.cost = map(&floors, |&floor| if floor < INF { 0.5 } else { INF });
        (world.elevation, world.diagonal, world.open_sides) = (None, true, 0);
        let starts = Vec::from_iter(sources.iter().map(|&at| (at, floors[at.0][at.1])));
        let front = Front { world, wind: None, inward: false, floors: Some(floors) };
        let expected = front.spread(&starts);

        let (heights, sources) = (Grid::from_rows(&heights).unwrap(), cells(&sources));
        let world = &front.world;
        let size =
            CellSize { height: Extent::ByRow(&world.heights), width: Extent::ByRow(&world.widths) };
        let flood = sandtide::flood(&heights, &sources[..]).level(&tide).speed(2.0).any_angle();
        for engine in EVERY_ENGINE.iter().step_by(3) {
            let times = flood.cell_size(size).wraps(world.wraps).field(engine).unwrap().times;
            for at in positions(&expected) {
                assert!(is_close(times[at], expected[at.0][at.1], 1e-9), "{at:?}; seed {seed}");
            }
        }
    }
}

#[test]
fn a_limit_only_drops_the_later_times() {
    for seed in 0..60 {
        random_case(seed, false).ask::<f64>(|spread| {
            let whole = spread.field(&Engine::default()).unwrap().times;
            let limit = whole
                .values()
                .iter()
                .filter(|time| time.is_finite())
                .fold(0.0, |most, time| time.max(most))
                * 0.37;
            let routes = spread.limit(limit).routes(&Engine::default()).unwrap();
            let nearest = routes.nearest().unwrap();
            for cell in whole.shape().cells() {
                let expected = if whole[cell] <= limit { whole[cell] } else { INF };
                assert!(is_close(routes.field().times[cell], expected, 1e-12), "seed {seed}");
                assert_eq!(nearest[cell] == NO_PLACE, expected == INF, "seed {seed}");
            }
        });
    }
}

#[test]
fn routes_run_from_their_source_and_cross_no_wall() {
    for seed in 0..120 {
        let mut case = random_case(seed, false);
        case.front.world.wraps = false;
        let world = &case.front.world;
        case.ask::<f64>(|spread| {
            let routes = spread.routes(&Engine::default()).unwrap();
            let (times, nearest) = (&routes.field().times, routes.nearest().unwrap());
            for cell in times.shape().cells().step_by(23).filter(|&cell| times[cell] < INF) {
                let mut route = routes.route(cell).unwrap().unwrap();
                assert!(route.times.is_sorted(), "seed {seed}");
                if case.front.inward {
                    route.cells.reverse();
                }
                assert_eq!(
                    [route.cells[0], route.cells[route.cells.len() - 1]],
                    [case.sources[nearest[cell] as usize].into(), cell]
                );
                for [from, to] in route.cells.array_windows() {
                    let along = |from: usize, to: usize, share: f64| {
                        (from as f64 + share * (to as f64 - from as f64)).round() as usize
                    };
                    let mut shares = (0..997).map(|step| f64::from(step) / 997.0);
                    assert!(
                        !shares.any(|share| world.is_wall((
                            along(from.row, to.row, share),
                            along(from.col, to.col, share)
                        ))),
                        "seed {seed}"
                    );
                }
            }
        });
    }
}

const HALF: usize = 220;

fn even_ground() -> Grid<f64> {
    Grid::filled(Shape::new(2 * HALF + 1, 2 * HALF + 1).unwrap(), 1.0).unwrap()
}

/// The least and the greatest ratio to a closed form of the distance south and east.
fn ratios(spread: Spread<'_, f64>, exact: impl Fn(f64, f64) -> f64) -> (f64, f64) {
    let times = spread.field(&Engine::default()).unwrap().times;
    let ratio = |cell: Cell| {
        times[cell] / exact(cell.row as f64 - HALF as f64, cell.col as f64 - HALF as f64)
    };
    times
        .shape()
        .cells()
        .map(ratio)
        .fold((INF, 0.0), |(least, most), ratio| (least.min(ratio), most.max(ratio)))
}

#[test]
fn even_ground_gives_circles_and_ellipses() {
    let (cost, middle) = (even_ground(), [Cell::new(HALF, HALF)]);
    let spread = sandtide::spread(Ground::new(&cost), &middle).any_angle();
    let (least, most) = ratios(spread, f64::hypot);
    assert!(least > 1.0 - 1e-12 && most < 1.0015, "{least} to {most}");
    for (heading, elongation, late) in
        [(0.0, 2.0, 0.006), (112.5, 4.0, 0.02), (-102.0, 8.0, 0.09f64)]
    {
        let (e, (east, north)) =
            ((1.0 - f64::powi(elongation, -2)).sqrt(), f64::to_radians(heading).sin_cos());
        let ellipse = |south: f64, right: f64| {
            (south.hypot(right) - e * (right * east - south * north)) / (1.0 - e)
        };
        for (least, most) in [
            ratios(spread.wind(heading, elongation), ellipse),
            ratios(spread.wind(heading, elongation).inward(), |south, right| {
                ellipse(-south, -right)
            }),
        ] {
            assert!(least > 1.0 - 1e-9 && most < 1.0 + late, "{least} to {most} at {elongation}");
        }
    }
}

#[test]
fn a_tilted_plane_gives_toblers_times() {
    let (cost, middle) = (even_ground(), [Cell::new(HALF, HALF)]);
    let heights =
        Grid::from_fn(cost.shape(), |cell| 0.04 * cell.row as f64 + 0.09 * cell.col as f64)
            .unwrap();
    let spread =
        sandtide::spread(Ground::new(&cost).elevation(heights.view()), &middle).any_angle();
    let straight = |south: f64, east: f64| {
        south.hypot(east)
            * (3.5 * (((0.04 * south + 0.09 * east) / south.hypot(east) + 0.05).abs() - 0.05)).exp()
    };
    let (least, most) = ratios(spread, straight);
    assert!(least > 0.97 && most < 1.05, "{least} to {most}");
}

#[test]
fn on_even_ground_a_route_is_one_line_from_the_nearest_source() {
    let (cost, sources) = (even_ground(), [Cell::new(200, 20), Cell::new(225, 12)]);
    let spread = sandtide::spread(Ground::new(&cost), &sources).any_angle();
    let routes = spread.routes(&Engine::default()).unwrap();
    let nearest = routes.nearest().unwrap();
    for cell in cost.shape().cells() {
        let away = sources.map(|source| {
            (cell.row as f64 - source.row as f64).hypot(cell.col as f64 - source.col as f64)
        });
        assert!(away[nearest[cell] as usize] < away[0].min(away[1]) + 1.5, "{cell}");
    }
    let blown = sandtide::spread(Ground::new(&cost), &sources[..1])
        .wind(80.0, 4.0)
        .routes(&Engine::default())
        .unwrap();
    for cell in cost.shape().border() {
        assert_eq!(routes.route(cell).unwrap().unwrap().cells.len(), 2, "{cell}");
        assert_eq!(blown.route(cell).unwrap().unwrap().cells.len(), 2, "{cell}");
    }
}

#[test]
fn a_route_keeps_to_a_winding_road() {
    let road = |col: usize| (20.0 + 2.0 * (col as f64 / 3.0).sin()) as usize;
    let cost = Grid::from_fn(Shape::new(40, 90).unwrap(), |cell| {
        if cell.row == road(cell.col) { 1.0 } else { 50.0 }
    })
    .unwrap();
    let (start, end) = ([Cell::new(road(0), 0)], Cell::new(road(89), 89));
    let routes = sandtide::spread(Ground::new(&cost), &start)
        .any_angle()
        .routes(&Engine::default())
        .unwrap();
    for [from, to] in routes.route(end).unwrap().unwrap().cells.array_windows() {
        assert!(
            from.row.abs_diff(to.row) == to.col - from.col
                || (from.col..=to.col).all(|col| road(col) == from.row)
        );
    }
}

#[test]
fn a_diagonal_wall_holds() {
    let cost =
        Grid::from_fn(
            Shape::new(70, 70).unwrap(),
            |cell| if cell.row == cell.col { INF } else { 1.0 },
        )
        .unwrap();
    let source = [Cell::new(30, 29)];
    let spread = sandtide::spread(Ground::new(&cost), &source).any_angle();
    for spread in [spread, spread.wind(45.0, 8.0)] {
        let times = spread.field(&Engine::default()).unwrap().times;
        assert!(times.shape().cells().all(|cell| (times[cell] < INF) == (cell.row > cell.col)));
    }
}

#[test]
fn what_cannot_go_together_is_refused() {
    let (cost, source) = (Grid::from_rows(&[[1.0, 1.0, INF]]).unwrap(), [Cell::new(0, 0)]);
    let (ground, engine) = (Ground::new(&cost), Engine::default());
    let spread = |ground| sandtide::spread(ground, &source).any_angle();
    for spread in [
        spread(ground).hazard(&cost),
        spread(ground.connectivity(Connectivity::Four)),
        spread(ground.elevation(cost.view())).wind(0.0, 2.0),
    ] {
        assert!(matches!(spread.field(&engine), Err(Error::Conflict { .. })));
    }
    assert!(matches!(
        spread(ground).wind(0.0, 8.5).field(&engine),
        Err(Error::InvalidOption { name: "elongation", .. })
    ));
    let [on_a_wall, in_the_open] =
        [[0.0, 0.0, f64::NAN], [0.0, -9999.0, 0.0]].map(|row| Grid::from_rows(&[row]).unwrap());
    assert!(spread(ground).wind(&on_a_wall, 2.0).field(&engine).is_ok());
    assert!(matches!(
        spread(ground).wind(&in_the_open, 2.0).field(&engine),
        Err(Error::InvalidCell { cell: Cell { row: 0, col: 1 }, .. })
    ));
}

#[test]
fn a_sum_that_overflows_is_reported() {
    let (cost, source) = (
        Grid::from_rows(&[[1e38f32, 1e38, 1e38, 1e38, 1e38, f32::INFINITY, 1.0]]).unwrap(),
        [Cell::new(0, 0)],
    );
    let spread = sandtide::spread(Ground::new(&cost), &source);
    for spread in [spread, spread.any_angle()] {
        assert_eq!(spread.field(&Engine::default()).unwrap().overflow, Some(Cell::new(0, 4)));
        assert_eq!(spread.limit(2e38).field(&Engine::default()).unwrap().overflow, None);
    }
    let shorter = sandtide::spread(Ground::new(&cost).cell_size(0.5), &source);
    assert_eq!(shorter.field(&Engine::default()).unwrap().overflow, None);
}
