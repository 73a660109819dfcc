//! Searches from cell to cell, by the engine.

use bytemuck::allocation::cast_vec;
use sandtide::unit::Mask;
use sandtide::{Cell, Corners, Engine, Grid, Shape, SideDoor, StartTimes};
use sandtide_geo::Pixel;

use crate::error::{Error, Result};
use crate::exposure::exposed::{Exposure, Goal, Location, Walk};
use crate::geometry::runs::Span;
use crate::ground::cells::surface::Surface;
use crate::hazard::gates::Gates;
use crate::pace::Pace;
use crate::search::answers::{Reach, Routes, Search, Stop, Trip, first_reached};
use crate::support::ids::{RefugeId, Waypoint};
use crate::support::queue::Queue;
use crate::units::Minutes;

pub(crate) struct OnCells<'a> {
    pub exposure: &'a Exposure,
    pub surface: &'a Surface,
    pub corners: Corners,
    pub engine: &'a Engine,
}

/// What the engine is given for one walk.
struct Course<'a> {
    /// Minutes for each meter.
    costs: Grid<f64>,
    /// The walkable cells of the refuges that count.
    safe: Mask,
    /// The cells from which the other refuges that count are walked to.
    goals: Vec<Goal<'a>>,
    doors: Vec<SideDoor>,
}

impl OnCells<'_> {
    fn shape(&self) -> Shape {
        self.exposure.ground.frame().shape
    }

    fn cell(&self, waypoint: Waypoint) -> Cell {
        self.shape().cell_at(waypoint.index())
    }

    fn waypoint(&self, cell: Cell) -> Waypoint {
        Waypoint::new(self.shape().index_of(cell))
    }

    fn gates(&self) -> Result<&Gates> {
        self.exposure.threat.gates.as_deref().ok_or(Error::NoHazard)
    }

    fn course(&self, walk: Walk) -> Result<Course<'_>> {
        let costs =
            self.surface.factors.view().map(|factor| 1.0 / (60.0 * walk.pace.speed.0 * factor))?;
        let spans = self.exposure.refuges.spans.iter();
        let open = spans.filter(|span| walk.may_end_in(RefugeId::new(span.value as usize)));
        let cells = open.flat_map(Span::cells).filter(|&cell| self.surface.is_walkable(cell));
        let goals = self.exposure.goals(walk);
        let door = |goal: &Goal| SideDoor {
            cell: self.cell(goal.waypoint),
            deadline: goal.deadline.0,
            walk: goal.walk.0,
        };
        Ok(Course {
            costs,
            safe: Mask::from_cells(self.shape(), cells)?,
            doors: goals.iter().map(door).collect(),
            goals,
        })
    }

    fn ground<'a>(&'a self, course: &'a Course) -> sandtide::Ground<'a, f64> {
        let ground = &self.exposure.ground;
        sandtide::Ground::new(&course.costs)
            .elevation(ground.elevation().map(|heights| heights.values.view()))
            .cell_size(ground.sizes().cell_size())
            .wraps(ground.sizes().wraps())
            .corners(self.corners)
    }

    fn deadline<'a>(&'a self, course: &'a Course) -> Result<sandtide::Deadline<'a>> {
        let gates = self.gates()?;
        let question = sandtide::deadline(self.ground(course), &course.safe, &gates.raster.values);
        Ok(question
            .margin(gates.margin.0)
            .climb(self.exposure.threat.climb.0)
            .side_doors(&course.doors))
    }

    /// Asks something of the walks to the nearest refuge.
    fn toward_refuges<T>(
        &self,
        course: &Course,
        ask: impl FnOnce(sandtide::Spread<'_, f64>) -> sandtide::Result<T>,
    ) -> Result<T> {
        if course.doors.is_empty() {
            return Ok(ask(sandtide::spread(self.ground(course), &course.safe).inward())?);
        }
        let own = course.safe.cells().map(|cell| (cell, 0.0));
        let (cells, walks): (Vec<Cell>, Vec<f64>) =
            own.chain(course.doors.iter().map(|door| (door.cell, door.walk))).unzip();
        Ok(ask(sandtide::spread(self.ground(course), &cells[..])
            .start_times(StartTimes::Each(&walks))
            .inward())?)
    }

    fn walks_and_next(
        &self,
        routes: sandtide::Routes<f64>,
    ) -> Result<(Vec<Minutes>, Vec<Option<Waypoint>>)> {
        let next =
            Grid::from_fn(self.shape(), |cell| routes.next(cell).map(|next| self.waypoint(next)))?;
        Ok((minutes(routes.into_field().times), next.into_values()))
    }

    /// The first refuge that is reached may be too late to climb, or still lie a walk away. So this search
    /// does not stop there.
    fn quickest_of_all(
        &self,
        start: Cell,
        depart: Minutes,
        course: &Course,
    ) -> Result<Option<Trip>> {
        let hazard = self.gates()?;
        let threat = &self.exposure.threat;
        let mut gates =
            hazard.raster.values.view().map(|time| time.min(f64::INFINITY) - hazard.margin.0)?;
        for cell in course.safe.cells().filter(|_| threat.climb == Minutes::ZERO) {
            gates[cell] = f64::INFINITY;
        }
        let start = [start];
        let spread =
            sandtide::spread(self.ground(course), &start).start_times(StartTimes::Same(depart.0));
        let routes = spread.hazard(&gates).routes(self.engine)?;
        let arrivals = bytemuck::cast_slice(routes.field().times.values());
        let in_refuges =
            course.safe.cells().filter_map(|cell| self.goal_in(cell, Minutes(gates[cell])));
        let Some(goal) = first_reached(in_refuges.chain(course.goals.iter().copied()), arrivals)
        else {
            return Ok(None);
        };
        let Some(route) = routes.route(self.cell(goal.waypoint))? else { return Ok(None) };
        let stops = stops_of(&route);
        let spare = |([from, to], &cell): (&[Stop; 2], &Cell)| {
            (*from, Minutes(gates[cell]) - (from.time + to.time) * 0.5)
        };
        let spares = stops.array_windows().zip(&route.cells).map(spare).collect();
        Ok(Some(Trip::to(goal, stops, spares)))
    }

    fn goal_in(&self, cell: Cell, gate: Minutes) -> Option<Goal<'static>> {
        Some(Goal {
            waypoint: self.waypoint(cell),
            refuge: self.exposure.refuges.in_cell(cell).next()?,
            deadline: self.exposure.threat.at_foot(|| gate),
            walk: Minutes::ZERO,
            leg: None,
        })
    }
}

impl Course<'_> {
    fn has_no_end(&self) -> bool {
        self.doors.is_empty() && self.safe.count() == 0
    }
}

fn minutes(times: Grid<f64>) -> Vec<Minutes> {
    cast_vec(times.into_values())
}

fn stops_of(route: &sandtide::Route) -> Vec<Stop> {
    let stop = |(&cell, &time)| Stop { pixel: Pixel::center_of(cell), time: Minutes(time) };
    route.cells.iter().zip(&route.times).map(stop).collect()
}

impl Search for OnCells<'_> {
    fn deadlines(&self, walk: Walk) -> Result<Vec<Minutes>> {
        let course = self.course(walk)?;
        if course.has_no_end() {
            return Ok(vec![Minutes::NEG_INFINITY; self.shape().cell_count()]);
        }
        Ok(minutes(self.deadline(&course)?.field(self.engine)?.times))
    }

    fn routes(&self, walk: Walk) -> Result<Routes> {
        let mut course = self.course(walk)?;
        let (field, routes) = self.deadline(&course)?.routes(self.engine)?;
        let mut goals = std::mem::take(&mut course.goals);
        drop(course);
        let deadlines = minutes(field.times);
        goals.retain(|goal| goal.deadline >= deadlines[goal.waypoint]);
        let (walks, next) = self.walks_and_next(routes)?;
        Ok(Routes::new(deadlines, walks, next, &goals))
    }

    fn walks(&self, pace: Pace) -> Result<Vec<Minutes>> {
        let course = self.course(Walk::at(pace))?;
        Ok(minutes(self.toward_refuges(&course, |spread| spread.field(self.engine))?.times))
    }

    fn nearest(&self, pace: Pace) -> Result<Routes> {
        let course = self.course(Walk::at(pace))?;
        let routes = self.toward_refuges(&course, |spread| spread.routes(self.engine))?;
        let (walks, next) = self.walks_and_next(routes)?;
        Ok(Routes::unhurried(walks, next, &course.goals))
    }

    fn quickest(&self, from: Location, depart: Minutes, pace: Pace) -> Result<Option<Trip>> {
        let course = self.course(Walk::at(pace))?;
        let start = self.shape().cell_at(from.way as usize);
        if self.exposure.threat.climb > Minutes::ZERO || !course.doors.is_empty() {
            return self.quickest_of_all(start, depart, &course);
        }
        let gates = self.gates()?;
        let escape =
            sandtide::escape(self.ground(&course), start, &course.safe, &gates.raster.values);
        let escaped = escape.margin(gates.margin.0).depart(depart.0).run(self.engine)?;
        let Some(route) = escaped.route else { return Ok(None) };
        let stops = stops_of(&route);
        let spares =
            Vec::from_iter(escaped.tightest.map(|(index, spare)| (stops[index], Minutes(spare))));
        let goal = self.goal_in(route.cells[route.cells.len() - 1], Minutes::INFINITY);
        Ok(goal.map(|goal| Trip::to(goal, stops, spares)))
    }

    fn with_reach(&self, pace: Pace, work: &mut dyn FnMut(&Reach<'_>) -> Result<()>) -> Result<()> {
        let course = self.course(Walk::at(pace))?;
        let question = self.deadline(&course)?;
        let steps = question.steps(self.engine)?;
        work(&|arrivals| {
            let mut queue = Queue::default();
            for &waypoint in &arrivals.reached {
                queue.push(waypoint, arrivals.times[waypoint]);
            }
            while let Some((waypoint, time)) = queue.pop() {
                if time > arrivals.times[waypoint] {
                    continue;
                }
                for (cell, duration, latest) in steps.from(self.cell(waypoint)) {
                    let arrival = time + Minutes(duration);
                    if time < Minutes(latest) && arrivals.arrive(self.waypoint(cell), arrival) {
                        queue.push(self.waypoint(cell), arrival);
                    }
                }
            }
        })
    }
}
