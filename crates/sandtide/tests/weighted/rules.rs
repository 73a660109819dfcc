//! Small scenes worked out by hand, and the errors.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sandtide::unit::{self, Mask};
use sandtide::{
    Cell, CellSize, Corners, Engine, Error, Extent, Grid, Ground, LevelCurve, Shape, StartTimes,
};

use crate::scene::INF;

const ORIGIN: [Cell; 1] = [Cell::new(0, 0)];

fn grid<const N: usize>(rows: &[[f64; N]]) -> Grid<f64> {
    Grid::from_rows(rows).unwrap()
}

fn times(spread: sandtide::Spread<'_, f64>) -> Vec<f64> {
    spread.field(&Engine::default()).unwrap().times.into_values()
}

#[test]
fn a_diagonal_wall_leaks_only_without_a_corner_rule() {
    for (side, expected) in [(INF, [true, false, false]), (9.0, [true, true, false])] {
        let cost = grid(&[[1.0, INF], [side, 1.0]]);
        let cuts = [Corners::Any, Corners::OneOpen, Corners::BothOpen].map(|corners| {
            times(sandtide::spread(Ground::new(&cost).corners(corners), &ORIGIN))[3] == 2f64.sqrt()
        });
        assert_eq!(cuts, expected);
    }
}

#[test]
fn a_diagonal_fire_line_closes_the_corner_at_half_the_step() {
    let (cost, safe) = (grid(&[[1.0; 2]; 2]), [Cell::new(1, 1)]);
    let hazard = grid(&[[INF, 3.0], [2.0, INF]]);
    let deadline = |corners| {
        let ground = Ground::new(&cost).corners(corners).cell_size((3.0, 4.0));
        sandtide::deadline(ground, &safe, &hazard).field(&Engine::default()).unwrap().times[(0, 0)]
    };
    assert_eq!([Corners::Any, Corners::OneOpen, Corners::BothOpen].map(deadline), [INF, 0.5, -0.5]);
}

#[test]
fn a_backward_search_charges_the_way_that_the_person_walks() {
    let (cost, elevation) = (grid(&[[1.0, 1.0]]), grid(&[[0.0, 2.0]]));
    let ground = Ground::new(&cost).elevation(elevation.view()).cell_size(10.0);
    let (uphill, downhill) = (10.0 * 0.7f64.exp(), 10.0 * 0.35f64.exp());
    let near = |found: f64, expected: f64| assert!((found - expected).abs() < 1e-12, "{found}");
    near(times(sandtide::spread(ground, &ORIGIN))[1], uphill);
    near(times(sandtide::spread(ground, &ORIGIN).inward())[1], downhill);
    let (hazard, hilltop) = (grid(&[[50.0, 50.0]]), [Cell::new(0, 1)]);
    let deadline = sandtide::deadline(ground, &hilltop, &hazard).field(&Engine::default()).unwrap();
    near(deadline.times[(0, 0)], 50.0 - uphill / 2.0);
}

#[test]
fn cell_sizes_may_vary_by_row() {
    let cost = grid(&[[1.0; 2]; 2]);
    let size = CellSize { height: Extent::ByRow(&[2.0, 4.0]), width: Extent::ByRow(&[5.0, 3.0]) };
    assert_eq!(
        times(sandtide::spread(Ground::new(&cost).cell_size(size), &ORIGIN)),
        [0.0, 5.0, 3.0, 5.0]
    );
}

#[test]
fn one_row_and_one_column_work() {
    for shape in [Shape::new(1, 5000), Shape::new(5000, 1)] {
        let cost = Grid::filled(shape.unwrap(), 2.0).unwrap();
        let expected = (0..5000).map(|steps| f64::from(2 * steps));
        assert!(times(sandtide::spread(Ground::new(&cost), &ORIGIN)).into_iter().eq(expected));
    }
}

#[test]
fn a_late_source_yields_to_an_early_one() {
    let (cost, sources) = (grid(&[[1.0; 5]]), [Cell::new(0, 4), Cell::new(0, 0), Cell::new(0, 1)]);
    let spread = sandtide::spread(Ground::new(&cost), &sources)
        .start_times(StartTimes::Each(&[2.5, 0.0, 9.0]));
    let routes = spread.routes(&Engine::default()).unwrap();
    assert_eq!(routes.field().times.values(), [0.0, 1.0, 2.0, 3.0, 2.5]);
    assert_eq!(routes.nearest().unwrap().values(), [1, 1, 1, 1, 0]);
    assert_eq!(times(spread.limit(2.0)), [0.0, 1.0, 2.0, INF, INF]);
}

#[test]
fn a_deadline_route_stays_open_longest_and_is_otherwise_shortest() {
    let (cost, safe) = (grid(&[[1.0; 7]]), [Cell::new(0, 0), Cell::new(0, 6)]);
    let refuges = |hazard: Grid<f64>| {
        let (_, routes) = sandtide::deadline(Ground::new(&cost), &safe, &hazard)
            .routes(&Engine::default())
            .unwrap();
        routes.nearest().unwrap().into_values()
    };
    assert_eq!(refuges(grid(&[[INF; 7]])), [0, 0, 0, 0, 1, 1, 1]);
    assert_eq!(refuges(grid(&[[INF, 5.0, INF, INF, INF, INF, INF]])), [0, 0, 1, 1, 1, 1, 1]);
}

#[test]
fn only_the_highest_level_so_far_counts() {
    let curve =
        LevelCurve::new(vec![(10.0, 1.0), (20.0, 3.0), (30.0, 0.0), (40.0, 5.0), (40.0, 6.0)])
            .unwrap();
    let times = [-4.0, 2.0, 3.0, 4.0, 5.5, 6.5, f64::NAN].map(|elevation| curve.time_at(elevation));
    assert_eq!(times, [10.0, 15.0, 20.0, 38.0, 40.0, INF, INF]);
}

#[test]
fn bad_arguments_name_their_cause() {
    let engine = &Engine::default();
    let (cost, negative, other) =
        (grid(&[[1.0, INF, f64::NAN]]), grid(&[[1.0, -2.0, -INF]]), grid(&[[1.0]]));
    let (ground, walls) = (Ground::new(&cost), [Cell::new(0, 1), Cell::new(0, 2)]);
    let spread = |ground, sources| sandtide::spread(ground, sources).field(engine).err();
    let from_origin = sandtide::spread(ground, &ORIGIN);
    let escape = |start| sandtide::escape(ground, start, &ORIGIN, &cost);
    for (error, message) in [
        (spread(Ground::new(&negative), &ORIGIN[..]), "cost: cell (0, 1) is negative (-2)"),
        (spread(ground, &[]), "sources: no cell is given"),
        (spread(ground, &walls[..1]), "sources: cell (0, 1) is a wall"),
        (spread(ground, &walls), "sources: all 2 cells are walls, the first at (0, 1)"),
        (spread(ground, &[Cell::new(1, 0)]), "sources: cell (1, 0) is outside the 1 x 3 grid"),
        (
            spread(ground.elevation(other.view()), &ORIGIN),
            "elevation is 1 x 1, but the grid is 1 x 3",
        ),
        (spread(ground.cell_size(0.0), &ORIGIN), "cell_size must be"),
        (from_origin.hazard(&other).field(engine).err(), "hazard is 1 x 1"),
        (from_origin.limit(f64::NAN).field(engine).err(), "limit must be a number"),
        (
            from_origin.start_times(StartTimes::Each(&[])).field(engine).err(),
            "start_times has 0 values",
        ),
        (
            from_origin.start_times(StartTimes::Same(f64::NAN)).field(engine).err(),
            "start_times must be",
        ),
        (escape(walls[0]).run(engine).err(), "start: cell (0, 1) is a wall"),
        (escape(ORIGIN[0]).depart(INF).run(engine).err(), "depart must be finite"),
        (escape(ORIGIN[0]).margin(-1.0).run(engine).err(), "margin must be finite and at least 0"),
        (sandtide::flood(&cost, &ORIGIN).speed(1.0).field(engine).err(), "without a level curve"),
        (LevelCurve::new(vec![(2.0, 0.0), (1.0, 1.0)]).err(), "time goes back from 2 to 1"),
        (LevelCurve::new(vec![(0.0, f64::NAN)]).err(), "finite"),
    ] {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(message)),
            "{error:?}"
        );
    }
}

#[test]
fn progress_is_reported_on_the_calling_thread_and_can_cancel() {
    let cost = Grid::filled(Shape::new(200, 200).unwrap(), 1.0).unwrap();
    let open = Mask::from_fn(cost.shape(), |_| true).unwrap();
    for engine in Engine::every_variant() {
        let (caller, calls) = (std::thread::current().id(), Arc::new(AtomicUsize::new(0)));
        let counted = Arc::clone(&calls);
        let engine = engine.on_progress(move |share| {
            assert!((0.0..=1.0).contains(&share) && std::thread::current().id() == caller);
            counted.fetch_add(1, Relaxed);
            ControlFlow::Break(())
        });
        assert_eq!(
            sandtide::spread(Ground::new(&cost), &ORIGIN).field(&engine),
            Err(Error::Cancelled)
        );
        assert_eq!(unit::spread(&open, &open).summary(&engine), Err(Error::Cancelled));
        assert_eq!(calls.load(Relaxed), 2);
    }
}
