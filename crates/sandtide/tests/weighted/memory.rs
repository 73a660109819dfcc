//! Both engines against an allocator that refuses. An allocation that cannot fail would abort the tests.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell as Counter;
use std::num::NonZeroUsize;

use sandtide::unit::{self, Hazard, Mask, Strength};
use sandtide::{Cell, Engine, Error, Grid, Ground, LevelCurve, Routes, Shape, StartTimes};

/// Allocations that do not grow with the input stay below this.
const LARGE: usize = 2048;

thread_local! {
    /// How many more large allocations this thread is granted.
    static GRANTS: Counter<usize> = const { Counter::new(usize::MAX) };
    static GRANTED_BYTES: Counter<usize> = const { Counter::new(0) };
}

struct Rationed;

#[global_allocator]
static ALLOCATOR: Rationed = Rationed;

// SAFETY: it either reports failure, or leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Rationed {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LARGE {
            let Some(left) = GRANTS.get().checked_sub(1) else { return std::ptr::null_mut() };
            GRANTS.set(left);
            GRANTED_BYTES.set(GRANTED_BYTES.get() + layout.size());
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the block came from the system's allocator.
        unsafe { System.dealloc(start, layout) }
    }
}

/// Refuses the first large allocation, then the second, and so on, until the question gets through.
fn refuse_each_allocation<T>(ask: impl Fn() -> sandtide::Result<T>) {
    for grants in 0.. {
        GRANTS.set(grants);
        let failure = ask().err();
        GRANTS.set(usize::MAX);
        match failure {
            None => return assert!(grants > 0, "nothing was refused"),
            Some(error) => assert!(matches!(error, Error::OutOfMemory { .. }), "{error}"),
        }
    }
}

/// Every tactic, on this thread alone, since rations are by thread.
fn engines() -> impl Iterator<Item = Engine> {
    let on_one_level = Engine::every_variant().into_iter().take(6);
    on_one_level.map(|engine| engine.threads(NonZeroUsize::new(1)))
}

#[test]
fn weighted_questions_survive_any_refusal() {
    let (shape, mut random) = (Shape::new(100, 110).unwrap(), fastrand::Rng::with_seed(1));
    let cost = Grid::from_fn(shape, |_| [0.0, 0.0, 1.0, 7.0, f64::INFINITY][random.usize(..5)]);
    let (cost, hazard) = (cost.unwrap(), Grid::from_fn(shape, |_| 99.0 * random.f64()).unwrap());
    let places: Vec<Cell> = shape.cells().filter(|_| random.u8(..3) == 0).collect();
    let start = shape.cells().find(|&cell| cost[cell].is_finite()).unwrap();
    let (ground, places) = (Ground::new(&cost), &places[..]);
    for engine in &Vec::from_iter(engines()) {
        let spread = sandtide::spread(ground, places).start_times(StartTimes::Grid(hazard.view()));
        refuse_each_allocation(|| {
            let routes = spread.routes(engine)?;
            Routes::from_links(routes.field().times.view(), routes.links())?.unwrap().nearest()
        });
        refuse_each_allocation(|| sandtide::deadline(ground, places, &hazard).routes(engine));
        refuse_each_allocation(|| sandtide::escape(ground, start, places, &hazard).run(engine));
        refuse_each_allocation(|| {
            let points = Grid::from_fn(shape, |cell| (cell.row as f64, cell.col as f64))?;
            let level = LevelCurve::new(points.into_values())?;
            sandtide::flood(&cost, places).level(&level).speed(1.0).field(engine)
        });
    }
}

#[test]
fn unit_questions_survive_any_refusal() {
    let (shape, mut random) = (Shape::new(150, 700).unwrap(), fastrand::Rng::with_seed(2));
    let strengths = Grid::from_fn(shape, |_| random.u8(..6)).unwrap();
    let closes = Grid::from_fn(shape, |_| random.u32(700..2000)).unwrap();
    let open = Mask::from_fn(shape, |_| true).unwrap();
    let den = Mask::from_cells(shape, [Cell::new(149, 699)]).unwrap();
    let hazard = Hazard::Field(closes.view());
    for engine in &Vec::from_iter(engines()) {
        refuse_each_allocation(|| unit::erode(&Strength::new(&strengths, engine)?).times(engine));
        refuse_each_allocation(|| unit::spread(&open, &den).wave_sizes(engine));
        refuse_each_allocation(|| unit::deadline(&open, &den, hazard).times(engine));
        refuse_each_allocation(|| unit::escape(&open, Cell::new(0, 0), &den, hazard).route(engine));
    }
}

#[test]
fn a_grid_of_sources_needs_little_more_than_its_results() {
    let cost = Grid::filled(Shape::new(1000, 1000).unwrap(), 1.0).unwrap();
    let sources = Mask::from_fn(cost.shape(), |_| true).unwrap();
    let engine = Engine::default().threads(NonZeroUsize::new(1));
    GRANTED_BYTES.set(0);
    let routes = sandtide::spread(Ground::new(&cost), &sources).routes(&engine).unwrap();
    assert!(routes.nearest().unwrap().into_values().into_iter().eq(0..1_000_000));
    // A time, a link and a place make 13 bytes a cell.
    assert!(GRANTED_BYTES.get() < 14_000_000, "{}", GRANTED_BYTES.get());
}
