//! Seeded comparisons with a plain heap search, on every vector level, thread count and tactic.

use fastrand::Rng;
use sandtide::unit::{self, Hazard, Mask};
use sandtide::{
    Cell, Connectivity, Engine, Grid, Ground, LevelCurve, NO_PLACE, Route, Routes, StartTimes,
};
use sandtide_naive::search::World;
use sandtide_naive::waves::{At, map, positions};

use crate::scene::*;

fn at(cell: Cell) -> At {
    (cell.row, cell.col)
}

/// Walks a route by the naive rules, and gives the time at each cell.
#[track_caller]
fn walk(world: &World, route: &Route, depart: f64) -> Vec<f64> {
    let mut times = vec![depart];
    assert!(depart < world.closes(at(route.cells[0])));
    for step in route.cells.windows(2) {
        assert!(world.are_neighbors(at(step[0]), at(step[1])));
        times.push(world.walk(times[times.len() - 1], at(step[0]), at(step[1])));
    }
    assert!(times[times.len() - 1] < INF, "the route is not legal");
    times
}

/// Some cells' routes, each with the number of the place that it is said to belong to.
fn sample_routes<F: Precision>(rng: &mut Rng, routes: &Routes<F>) -> Vec<(Cell, Route, usize)> {
    let (nearest, times) = (routes.nearest().unwrap(), &routes.field().times);
    let shape = times.shape();
    assert!(shape.cells().all(|cell| (nearest[cell] == NO_PLACE) == (times[cell].into() == INF)));
    let sample = (0..12).map(|_| shape.cell_at(rng.usize(..shape.cell_count())));
    let with_route = |cell| {
        let route = routes.route(cell).unwrap();
        assert_eq!(route.is_none(), nearest[cell] == NO_PLACE);
        Some((cell, route?, nearest[cell] as usize))
    };
    sample.filter_map(with_route).collect()
}

fn check_spread<F: Precision>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut world = random_world(rng, F::IS_SINGLE);
    let inward = seed.is_multiple_of(5);
    if seed % 5 > 2 {
        add_hazard(rng, &mut world);
    }
    let places = random_places(rng, &world, 4);
    // Large start times make single precision absorb small steps.
    let starts: Vec<f64> =
        places.iter().map(|_| [0.0, 0.0, -3.0, 7.5, 1e8][rng.usize(..5)]).collect();
    let mut expected =
        world.spread(&places.iter().copied().zip(starts.clone()).collect::<Vec<_>>(), inward);
    let limit = if seed.is_multiple_of(3) { expected[0][0] } else { INF };
    expected = map(&expected, |&time| if time > limit { INF } else { time });

    let (layers, sources) = (Layers::<F>::of(&world), cells(&places));
    let start_times: Vec<F> = starts.iter().map(|&time| F::narrow(time)).collect();
    let spread =
        sandtide::spread(layers.ground(), &sources[..]).start_times(StartTimes::Each(&start_times));
    let spread = match &layers.hazard {
        Some(hazard) => spread.hazard(hazard),
        None if inward => spread.inward(),
        None => spread,
    };
    let spread = spread.limit(limit);
    for engine in EVERY_ENGINE.iter() {
        assert_same_bits(
            &spread.field(engine).unwrap().times,
            &expected,
            &format!("seed {seed}, {engine:?}"),
        );
    }

    let routes = spread.routes(&Engine::default()).unwrap();
    // The second links cell by cell, without vectors.
    for engine in &EVERY_ENGINE[3..=4] {
        assert!(routes == spread.routes(engine).unwrap(), "seed {seed}");
    }
    assert!(
        routes.field().on_walls.iter().eq(sources.iter().filter(|&&cell| world.is_wall(at(cell))))
    );
    for (cell, route, place) in sample_routes(rng, &routes) {
        let ends = [route.cells[0], route.cells[route.cells.len() - 1]];
        assert_eq!(ends, if inward { [cell, sources[place]] } else { [sources[place], cell] });
        if inward {
            walk(&world, &route, 0.0);
        } else {
            assert_eq!(walk(&world, &route, starts[place]), route.times, "seed {seed}");
        }
    }
}

#[test]
fn spread_equals_a_heap_search_in_double_precision() {
    (0..500).for_each(check_spread::<f64>);
}

#[test]
fn spread_equals_a_heap_search_in_single_precision() {
    (1000..1500).for_each(check_spread::<f32>);
}

fn check_flood<F: Precision>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut world = World { elevation: None, ..random_world(rng, F::IS_SINGLE) };
    world.cost = map(&world.cost, |&height| world.round(height - 2.0));
    let places = random_places(rng, &world, 3);
    let curve = LevelCurve::new(vec![(0.0, -1.0), (9.0, 3.0), (12.0, 1.0), (40.0, 7.0)]).unwrap();
    let (level, speed) = [(None, INF), (Some(&curve), INF), (Some(&curve), 0.7)][seed as usize % 3];
    let floors = map(&world.cost, |&z| level.map_or(z, |curve| world.round(curve.time_at(z))));
    let expected = World { cost: floors, ..world.clone() }.flood(&places, speed);

    let (layers, sources) = (Layers::<F>::of(&world), cells(&places));
    let flood = sandtide::flood(&layers.cost, &sources[..]).level(level).speed(speed);
    let flood =
        flood.wraps(world.wraps).cell_size(layers.cell_size()).connectivity(layers.connectivity());
    for engine in EVERY_ENGINE.iter() {
        assert_same_bits(
            &flood.field(engine).unwrap().times,
            &expected,
            &format!("seed {seed}, {engine:?}"),
        );
    }
}

#[test]
fn flood_equals_a_heap_search() {
    (0..200).for_each(check_flood::<f64>);
    (200..400).for_each(check_flood::<f32>);
}

fn random_evacuation(rng: &mut Rng) -> World {
    let mut world = random_world(rng, false);
    add_hazard(rng, &mut world);
    world.safe = random_places(rng, &world, 4);
    world.margin = [0.0, 0.0, 1.5][rng.usize(..3)];
    world
}

#[test]
fn deadline_equals_a_heap_search_and_its_routes_hold() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let world = random_evacuation(rng);
        let (layers, safe) = (Layers::<f64>::of(&world), cells(&world.safe));
        let deadline =
            sandtide::deadline(layers.ground(), &safe[..], layers.hazard.as_ref().unwrap());
        let (deadline, expected) = (deadline.margin(world.margin), world.deadline());
        let (field, routes) = deadline.routes(&Engine::default()).unwrap();
        for engine in EVERY_ENGINE.iter() {
            assert_same_bits(
                &deadline.field(engine).unwrap().times,
                &expected,
                &format!("seed {seed}, {engine:?}"),
            );
        }
        assert!(
            deadline.routes(&EVERY_ENGINE[seed as usize % EVERY_ENGINE.len()]).unwrap().1 == routes
        );
        assert!(
            positions(&expected)
                .all(|at| (field.times[at] == -INF) == (routes.field().times[at] == INF))
        );
        for (cell, route, place) in sample_routes(rng, &routes) {
            assert_eq!([route.cells[0], route.cells[route.cells.len() - 1]], [cell, safe[place]]);
            let slack = 1e-9 * (1.0 + field.times[cell].abs() + route.arrival());
            let depart = if field.times[cell] == INF { 1e15 } else { field.times[cell] - slack };
            walk(&world, &route, depart);
            let calm = World { hazard: None, ..world.clone() };
            let walked = walk(&calm, &route, 0.0);
            assert!(
                walked
                    .iter()
                    .zip(&route.times)
                    .all(|(a, b)| (a - b).abs() <= 1e-12 * route.arrival())
            );
        }
    }
}

#[test]
fn escape_equals_a_heap_search_and_agrees_with_the_deadline() {
    let mut finite_deadlines = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let world = random_evacuation(rng);
        let start = random_places(rng, &world, 1)[0];
        let (layers, safe) = (Layers::<f64>::of(&world), cells(&world.safe));
        let escape = sandtide::escape(
            layers.ground(),
            start.into(),
            &safe[..],
            layers.hazard.as_ref().unwrap(),
        );
        let route =
            |depart, engine| escape.margin(world.margin).depart(depart).run(engine).unwrap().route;

        let times = world.spread(&[(start, 0.0)], false);
        let expected = world.safe.iter().map(|&(row, col)| times[row][col]).fold(INF, f64::min);
        let found = route(0.0, &EVERY_ENGINE[0]);
        assert_eq!(found.as_ref().map_or(INF, Route::arrival), expected, "seed {seed}");
        assert!(EVERY_ENGINE.iter().all(|engine| route(0.0, engine) == found), "seed {seed}");
        if let Some(found) = found {
            assert_eq!(
                (at(found.cells[0]), walk(&world, &found, 0.0)),
                (start, found.times.clone())
            );
            assert_eq!(
                found.cells.iter().position(|cell| safe.contains(cell)),
                Some(found.cells.len() - 1)
            );
        }

        let works = |depart| route(depart, &EVERY_ENGINE[0]).is_some();
        let deadline = world.deadline()[start.0][start.1];
        if deadline.is_finite() {
            let slack = 1e-9 * (1.0 + deadline.abs());
            assert!(works(deadline - slack) && !works(deadline + slack), "seed {seed}");
            finite_deadlines += 1;
        } else {
            assert_eq!([works(-1e15), works(1e15)], [deadline > 0.0; 2], "seed {seed}");
        }
    }
    assert!(finite_deadlines > 150, "only {finite_deadlines}");
}

#[test]
fn the_unit_engine_agrees_where_the_two_overlap() {
    let engine = &Engine::default();
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let world = random_world(rng, false);
        let is_open = Grid::from_rows(&map(&world.cost, |cost| cost.is_finite())).unwrap();
        let cost = is_open.view().map(|&open| if open { 1.0 } else { INF }).unwrap();
        let (open, ground) = (
            Mask::from_grid(&is_open, engine).unwrap(),
            Ground::new(&cost).connectivity(Connectivity::Four),
        );
        let mut some =
            || Mask::from_cells(open.shape(), cells(&random_places(rng, &world, 1))).unwrap();
        let (sources, safe, start) = (some(), some(), some().cells().next().unwrap());

        let waves = unit::spread(&open, &sources).times(engine).unwrap();
        let hazard = sandtide::spread(ground, &sources).field(engine).unwrap().times;
        assert!(
            hazard
                == waves
                    .view()
                    .map(|&wave| if wave == unit::NEVER { INF } else { wave.into() })
                    .unwrap()
        );

        let ticks =
            unit::deadline(&open, &safe, Hazard::Field(waves.view())).times(engine).unwrap();
        let deadlines = sandtide::deadline(ground, &safe, &hazard).field(engine).unwrap().times;
        assert!(
            ticks == deadlines.view().map(|deadline| deadline.ceil() as i64).unwrap(),
            "seed {seed}"
        );

        let tick =
            unit::escape(&open, start, &safe, Hazard::Field(waves.view())).arrival(engine).unwrap();
        let route = sandtide::escape(ground, start, &safe, &hazard).run(engine).unwrap().route;
        assert_eq!(tick, route.map(|route| route.arrival() as u64), "seed {seed}");
    }
}

#[test]
fn grids_large_enough_to_change_tactics_by_default_stay_exact() {
    let rng = &mut Rng::with_seed(1);
    let winding = table(500, 520, |row, col| match (row % 4, col) {
        (0 | 2, _) | (1, 519) | (3, 0) => 1.0,
        _ => INF,
    });
    for cost in [winding, table(500, 520, |_, _| 10f64.powf(rng.f64() * 12.0 - 6.0))] {
        let (heights, widths) = (vec![1.0; 500], vec![1.0; 500]);
        let world = World {
            cost,
            elevation: None,
            heights,
            widths,
            diagonal: true,
            ..random_world(rng, false)
        };
        let layers = Layers::<f64>::of(&world);
        let engine = Engine::default().threads(2.try_into().ok());
        let found = sandtide::spread(layers.ground(), &[Cell::new(0, 0)]).field(&engine).unwrap();
        assert_same_bits(&found.times, &world.spread(&[((0, 0), 0.0)], false), "large");
    }
}
