//! One function for each question. Those with places also return the ones that lie on walls.

use numpy::{Element, PyReadonlyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sandtide::unit::{self, Mask, NEVER, Outside, Strength};
use sandtide::{Cell, Field, Grid, GridRef, LevelCurve, PerCell, Real, Shape, StartTimes};
use sandtide_puzzles::{Detail, Puzzle};

use crate::arguments::{
    self, CellSizeArgument, GroundArgument, KnownArgument, PlacesArgument, array, collect, grid,
    is_single,
};
use crate::routes::{RouteArrays, Routes, route_arrays};
use crate::run::{Threads, raise, run};

/// How many places lie on walls, and the first of them.
type OnWalls = Option<(usize, (usize, usize))>;
type Answer<'py> = PyResult<(Bound<'py, PyAny>, OnWalls)>;
/// The same, and the first cell at which a time overflowed.
type SpreadAnswer<'py> = PyResult<(Bound<'py, PyAny>, OnWalls, Option<(usize, usize)>)>;

fn report(on_walls: &[Cell]) -> OnWalls {
    on_walls.first().map(|first| (on_walls.len(), (first.row, first.col)))
}

fn answer<F: Element>(py: Python<'_>, field: Field<F>) -> Answer<'_> {
    Ok((array(py, field.times)?, report(&field.on_walls)))
}

fn window_answer<F: Element>(py: Python<'_>, times: Grid<F>) -> Answer<'_> {
    Ok((array(py, times)?, None))
}

fn as_times(waves: Grid<u32>) -> sandtide::Result<Grid<f64>> {
    waves.view().map(|&wave| if wave == NEVER { f64::INFINITY } else { wave.into() })
}

#[pyfunction]
pub fn erode<'py>(
    py: Python<'py>,
    strength: PyReadonlyArray2<'py, u8>,
    connectivity: u8,
    outside_is_empty: bool,
    threads: Threads,
) -> PyResult<Bound<'py, PyAny>> {
    let (strength, connectivity) = (grid(&strength)?, arguments::connectivity(connectivity));
    let outside = if outside_is_empty { Outside::Empty } else { Outside::Solid };
    let times = run(py, threads, |engine| {
        let strength = Strength::new(strength, engine)?;
        as_times(unit::erode(&strength).connectivity(connectivity).outside(outside).times(engine)?)
    });
    array(py, times?)
}

/// Unit steps on 4 neighbors.
#[pyfunction]
pub fn spread_open<'py>(
    py: Python<'py>,
    open: PyReadonlyArray2<'py, u8>,
    sources: PlacesArgument<'py>,
    threads: Threads,
) -> Answer<'py> {
    let (open, sources) = (grid(&open)?, sources.to_owned()?);
    let (times, on_walls) = run(py, threads, |engine| {
        let (open, sources) = (arguments::mask(open, engine)?, sources.view());
        let on_walls = sources.on_walls("sources", open.shape(), |cell| !open.contains(cell))?;
        let sources =
            Mask::from_cells(open.shape(), sources.cells().filter(|&cell| open.contains(cell)))?;
        Ok((as_times(unit::spread(&open, &sources).times(engine)?)?, on_walls))
    })?;
    Ok((array(py, times)?, report(&on_walls)))
}

/// The attributes of `sandtide._arguments.Spread`.
#[derive(FromPyObject)]
pub struct SpreadArgument<'py, F: Element> {
    ground: GroundArgument<'py, F>,
    sources: PlacesArgument<'py>,
    start_times: PyReadonlyArrayDyn<'py, F>,
    hazard: Option<PyReadonlyArray2<'py, F>>,
    limit: f64,
    course: CourseArgument<'py, F>,
    known: Option<KnownArgument<'py, F>>,
}

/// The attributes of `sandtide._arguments.Course`.
#[derive(FromPyObject)]
struct CourseArgument<'py, F: Element> {
    inward: bool,
    any_angle: bool,
    /// The heading and the elongation, each a number or a grid.
    wind: Option<(PyReadonlyArrayDyn<'py, F>, PyReadonlyArrayDyn<'py, F>)>,
}

fn per_cell<'a, F: Element + Real>(
    values: &'a PyReadonlyArrayDyn<'_, F>,
    shape: Shape,
) -> PyResult<PerCell<'a, F>> {
    Ok(match (values.ndim(), values.as_slice()?) {
        (0, &[value]) => PerCell::Same(value.into()),
        (_, values) => GridRef::new(shape, values).map_err(raise)?.into(),
    })
}

#[pyfunction]
pub fn spread<'py>(
    py: Python<'py>,
    question: Bound<'py, PyAny>,
    with_routes: bool,
    threads: Threads,
) -> SpreadAnswer<'py> {
    if is_single(&question.getattr("ground")?.getattr("cost")?) {
        question.extract::<SpreadArgument<'py, f32>>()?.ask(py, with_routes, threads)
    } else {
        question.extract::<SpreadArgument<'py, f64>>()?.ask(py, with_routes, threads)
    }
}

impl<'py, F: Element + Real> SpreadArgument<'py, F>
where
    Routes: From<sandtide::Routes<F>>,
{
    fn ask(&self, py: Python<'py>, with_routes: bool, threads: Threads) -> SpreadAnswer<'py> {
        let (ground, sources) = (self.ground.view()?, self.sources.to_owned()?);
        let times = self.start_times.as_slice()?;
        let start_times = match self.start_times.ndim() {
            0 => StartTimes::Same(times[0]),
            1 => StartTimes::Each(times),
            _ => StartTimes::Grid(GridRef::new(ground.shape(), times).map_err(raise)?),
        };
        let mut spread =
            sandtide::spread(ground, sources.view()).start_times(start_times).limit(self.limit);
        if let Some(hazard) = &self.hazard {
            spread = spread.hazard(grid(hazard)?);
        }
        if self.course.inward {
            spread = spread.inward();
        }
        match &self.course.wind {
            Some((heading, elongation)) => {
                spread = spread
                    .wind(per_cell(heading, ground.shape())?, per_cell(elongation, ground.shape())?)
            }
            None if self.course.any_angle => spread = spread.any_angle(),
            None => {}
        }
        let troubles = |field: &Field<F>| {
            (report(&field.on_walls), field.overflow.map(|cell| (cell.row, cell.col)))
        };
        if with_routes {
            let routes = run(py, threads, |engine| spread.routes(engine))?;
            let (on_walls, overflow) = troubles(routes.field());
            return Ok((Bound::new(py, Routes::from(routes))?.into_any(), on_walls, overflow));
        }
        let known = self.known.as_ref().map(KnownArgument::to_vec).transpose()?;
        let field = run(py, threads, |engine| match &known {
            Some(known) => spread.window_field(known, engine),
            None => spread.field(engine),
        })?;
        let (on_walls, overflow) = troubles(&field);
        Ok((array(py, field.times)?, on_walls, overflow))
    }
}

/// The attributes of `sandtide._arguments.Flood`.
#[derive(FromPyObject)]
pub struct FloodArgument<'py, F: Element> {
    elevation: PyReadonlyArray2<'py, F>,
    sources: PlacesArgument<'py>,
    /// Rows of (time, level).
    level: Option<PyReadonlyArray2<'py, f64>>,
    speed: f64,
    cell_size: CellSizeArgument<'py>,
    connectivity: u8,
    known: Option<KnownArgument<'py, F>>,
}

#[pyfunction]
pub fn flood<'py>(py: Python<'py>, question: Bound<'py, PyAny>, threads: Threads) -> Answer<'py> {
    if is_single(&question.getattr("elevation")?) {
        question.extract::<FloodArgument<'py, f32>>()?.ask(py, threads)
    } else {
        question.extract::<FloodArgument<'py, f64>>()?.ask(py, threads)
    }
}

fn level_curve(points: &PyReadonlyArray2<'_, f64>) -> PyResult<LevelCurve> {
    let points = collect(points.as_array().outer_iter().map(|point| (point[0], point[1])))?;
    LevelCurve::new(points).map_err(raise)
}

impl<'py, F: Element + Real> FloodArgument<'py, F> {
    fn ask(self, py: Python<'py>, threads: Threads) -> Answer<'py> {
        let level = self.level.as_ref().map(level_curve).transpose()?;
        let sources = self.sources.to_owned()?;
        let flood = sandtide::flood(grid(&self.elevation)?, sources.view())
            .level(level.as_ref())
            .speed(self.speed)
            .any_angle()
            .cell_size(self.cell_size.view()?)
            .wraps(self.cell_size.wraps())
            .connectivity(arguments::connectivity(self.connectivity));
        match self.known.as_ref().map(KnownArgument::to_vec).transpose()? {
            Some(known) => {
                window_answer(py, run(py, threads, |engine| flood.window(&known, engine))?)
            }
            None => answer(py, run(py, threads, |engine| flood.field(engine))?),
        }
    }
}

/// The attributes of `sandtide._arguments.Evacuation`.
#[derive(FromPyObject)]
pub struct EvacuationArgument<'py> {
    ground: GroundArgument<'py, f64>,
    safe: PlacesArgument<'py>,
    hazard: PyReadonlyArray2<'py, f64>,
    margin: f64,
    known: Option<KnownArgument<'py, f64>>,
}

#[pyfunction]
pub fn deadline<'py>(
    py: Python<'py>,
    question: EvacuationArgument<'py>,
    with_routes: bool,
    threads: Threads,
) -> PyResult<(Bound<'py, PyAny>, Option<Routes>, OnWalls)> {
    let safe = question.safe.to_owned()?;
    let deadline =
        sandtide::deadline(question.ground.view()?, safe.view(), grid(&question.hazard)?);
    let deadline = deadline.margin(question.margin);
    if let Some(known) = question.known.as_ref().map(KnownArgument::to_vec).transpose()? {
        let times = run(py, threads, |engine| deadline.window(&known, engine))?;
        return Ok((array(py, times)?, None, None));
    }
    let (field, routes) = run(py, threads, |engine| match with_routes {
        true => deadline.routes(engine).map(|(field, routes)| (field, Some(routes.into()))),
        false => Ok((deadline.field(engine)?, None)),
    })?;
    Ok((array(py, field.times)?, routes, report(&field.on_walls)))
}

#[pyfunction]
pub fn escape<'py>(
    py: Python<'py>,
    question: EvacuationArgument<'py>,
    start: (usize, usize),
    depart: f64,
    threads: Threads,
) -> PyResult<(Option<RouteArrays<'py>>, OnWalls)> {
    let safe = question.safe.to_owned()?;
    let escape = sandtide::escape(
        question.ground.view()?,
        start.into(),
        safe.view(),
        grid(&question.hazard)?,
    );
    let escaped =
        run(py, threads, |engine| escape.margin(question.margin).depart(depart).run(engine))?;
    Ok((escaped.route.map(|route| route_arrays(py, route)).transpose()?, report(&escaped.on_walls)))
}

#[pyfunction]
pub fn solve(py: Python<'_>, puzzle: &str, text: &[u8], threads: Threads) -> PyResult<String> {
    let puzzle =
        Puzzle::named(puzzle).map_err(|error| PyValueError::new_err(format!("puzzle: {error}")))?;
    let solved = run(py, threads, |engine| match puzzle.solve(text, Detail::Answer, engine) {
        Err(sandtide_puzzles::Error::Engine(error)) => Err(error),
        solved => Ok(solved),
    })?;
    Ok(solved.map_err(|error| PyValueError::new_err(format!("text: {error}")))?.output())
}
