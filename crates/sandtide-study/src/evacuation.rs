//! The answer for everyone at once.

use std::sync::Arc;

use sandtide::{Cell, Shape};
use sandtide_geo::{Coord, Pixel, Rows, Statistics};

use crate::ways::{NONE, Spot, Walk};
use crate::{Departure, Group, PathStop, Plan, Runs, SPEEDS, Scene, Status, Street, Summary};

/// What becomes of the people and of every place in a scene, for one departure.
pub struct Evacuation {
    /// What was asked.
    pub scene: Arc<Scene>,
    /// When people leave, and how fast they go.
    pub departure: Departure,
    /// One for each of the scene's groups, as if refuges had room for all. See [`shares`](Self::shares).
    pub outcomes: Vec<Outcome>,
    /// The totals.
    pub summary: Summary,
    /// Those that anyone walks on the way out, the busiest first.
    pub streets: Vec<Street>,
    /// What was asked beyond the finding.
    pub plan: Plan,
    /// Of the people's routes.
    pub stops: Vec<PathStop>,
    /// If refuges have capacities.
    pub(crate) parts: Option<Vec<Part>>,
    pub(crate) cells: CellValues,
    pub(crate) next: Vec<Spot>,
}

/// What becomes of one group.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// They must leave before this minute. +∞ is no hurry, and −∞ no route.
    pub deadline: f64,
    /// Minutes to safety, ignoring the hazard.
    pub walk: f64,
    /// At the departure's delay.
    pub status: Status,
    /// The position in [`SPEEDS`] of the slowest that gets them out.
    pub needed_speed: Option<u8>,
    /// The refuge that stays within their reach longest.
    pub refuge: Option<u32>,
    /// Where their route there first branches, by its position among the [`stops`](Evacuation::stops).
    pub first_stop: Option<u32>,
    /// They could reach a refuge in time, but there is no room for them.
    pub has_no_place: bool,
    /// How long their route takes.
    pub(crate) route_minutes: f64,
}

/// Those of a group who go the same way.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    /// Where they start.
    pub group: &'a Group,
    /// How many they are.
    pub count: f64,
    /// What becomes of them.
    pub outcome: &'a Outcome,
    /// The group's deadline, if refuges had room for all.
    pub latest: f64,
}

/// A [`Share`] as it is stored.
pub(crate) struct Part {
    pub group: u32,
    pub count: f64,
    pub outcome: Outcome,
}

/// What becomes of someone who starts in a walkable cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellOutcome {
    /// As in an [`Outcome`].
    pub deadline: f64,
    /// As in an [`Outcome`].
    pub walk: f64,
    /// As in an [`Outcome`].
    pub needed_speed: Option<u8>,
    /// Where the route that stays open longest first branches. [`Evacuation::next`] leads on.
    pub first_spot: Spot,
}

/// One of an evacuation's rasters. Ground that is not walkable is nodata in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Leave before this minute. +∞ is no hurry, and −∞ no route.
    Deadline,
    /// Minutes to safety, ignoring the hazard.
    Walk,
    /// The slowest of the [`SPEEDS`] that gets out, or +∞ if none does.
    NeededSpeed,
    /// How many of the trapped a new refuge there would save, if that was asked.
    Saves,
}

/// For each of the cells that the ways draw. The deadline is NaN where it is not walkable.
#[derive(Default)]
pub(crate) struct CellValues {
    pub deadlines: Vec<f64>,
    pub walks: Vec<f64>,
    pub needed_speeds: Vec<Option<u8>>,
    /// Empty where the cells are the spots themselves.
    pub first_spots: Vec<Spot>,
}

/// A raster whose values are worked out as they are read.
struct Reader<F> {
    shape: Shape,
    read: F,
}

impl<T, F: Fn(Cell, &mut [T]) + Sync> Rows<T> for Reader<F> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&self, first: Cell, values: &mut [T]) {
        (self.read)(first, values)
    }
}

impl CellValues {
    fn get(&self, index: usize) -> Option<CellOutcome> {
        let (deadline, walk, needed_speed) =
            (self.deadlines[index], self.walks[index], self.needed_speeds[index]);
        let first_spot = self.first_spots.get(index).copied().unwrap_or(index as Spot);
        (!deadline.is_nan()).then_some(CellOutcome { deadline, walk, needed_speed, first_spot })
    }

    /// The walkable cells, in reading order.
    pub fn iter<'a>(&'a self, drawn: &'a Runs) -> impl Iterator<Item = (Cell, CellOutcome)> + 'a {
        let cells = drawn.spans().iter().flat_map(|span| span.cells().zip(span.value as usize..));
        cells.filter_map(|(cell, index)| Some((cell, self.get(index)?)))
    }
}

fn speed_of(needed: Option<u8>) -> f64 {
    needed.map_or(f64::INFINITY, |index| SPEEDS[usize::from(index)])
}

/// Calls `paint` with each slot of a piece of a row that has a number, that number, and the slot's
/// offset in its span.
fn paint<T>(runs: &Runs, first: Cell, values: &mut [T], paint: impl Fn(&mut T, u32, usize)) {
    let end = first.col + values.len();
    for span in runs.from(first).iter().take_while(|span| span.cols.start < end) {
        for col in span.cols.start.max(first.col)..span.cols.end.min(end) {
            paint(&mut values[col - first.col], span.value, col - span.cols.start);
        }
    }
}

impl Outcome {
    /// As the outputs spell it.
    pub fn name(&self) -> &'static str {
        if self.has_no_place { "no place" } else { self.status.name() }
    }

    /// The slowest of the [`SPEEDS`] that gets them out, or +∞ if none does.
    pub fn needed_meters_a_second(&self) -> f64 {
        speed_of(self.needed_speed)
    }
}

impl Evacuation {
    /// Each group with its outcome.
    pub fn people(&self) -> impl Iterator<Item = (&Group, &Outcome)> + Clone {
        self.scene.people.iter().flat_map(|people| &people.groups).zip(&self.outcomes)
    }

    /// The same under the refuges' capacities, which may split a group.
    pub fn shares(&self) -> impl Iterator<Item = Share<'_>> + Clone {
        let whole = self.people().filter(|_| self.parts.is_none()).map(|(group, outcome)| Share {
            group,
            count: group.count,
            outcome,
            latest: outcome.deadline,
        });
        let parts = self.parts.iter().flatten();
        whole.chain(parts.map(|part| Share {
            group: &self.scene.groups()[part.group as usize],
            count: part.count,
            outcome: &part.outcome,
            latest: self.outcomes[part.group as usize].deadline,
        }))
    }

    /// The street with the most people in one minute.
    pub fn most_crowded(&self) -> Option<&Street> {
        self.streets.iter().rev().max_by(|a, b| a.peak.total_cmp(&b.peak))
    }

    /// Where a street's people are counted, in the hazard's system.
    pub fn end_of(&self, street: &Street) -> Coord {
        self.scene.frame().to_coord(self.position(street.spots[street.spots.len() - 1]))
    }

    /// The walkable cells in reading order. Along roads, that takes time for the roads alone.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, CellOutcome)> {
        self.cells.iter(self.scene.ways().drawn_cells())
    }

    /// `None` if the cell is not walkable.
    pub fn cell(&self, cell: Cell) -> Option<CellOutcome> {
        self.cells.get(self.scene.ways().drawn_cells().number_of(cell)?)
    }

    /// One of the rasters' values, for each of the [`cells`](Self::cells).
    pub fn measures(&self, measure: Measure) -> impl Iterator<Item = f64> {
        (0..self.cells.deadlines.len())
            .filter(|&index| self.cells.get(index).is_some())
            .map(move |index| self.measure(measure, index))
    }

    /// At the departure's delay, for one of the [`cells`](Self::cells).
    pub fn status_of(&self, cell: Cell, own: CellOutcome) -> Status {
        let is_safe =
            own.deadline == f64::INFINITY && self.scene.refuge_cells().get(cell).is_some();
        Status::of(is_safe, own.deadline, self.departure.delay)
    }

    /// One of the rasters, on the scene's frame.
    pub fn raster(&self, measure: Measure) -> impl Rows<f64> {
        self.drawn(move |index| self.measure(measure, index))
    }

    fn measure(&self, measure: Measure, index: usize) -> f64 {
        self.cells.get(index).map_or(f64::NAN, |cell| match measure {
            Measure::Deadline => cell.deadline,
            Measure::Walk => cell.walk,
            Measure::NeededSpeed => speed_of(cell.needed_speed),
            Measure::Saves => self.plan.sites.as_ref().map_or(f64::NAN, |sites| sites.saves[index]),
        })
    }

    /// A raster with a value for each drawn cell, by its position among them.
    pub(crate) fn drawn(&self, value: impl Fn(usize) -> f64 + Sync) -> impl Rows<f64> {
        let read = move |first, values: &mut [f64]| {
            values.fill(f64::NAN);
            paint(self.scene.ways().drawn_cells(), first, values, |slot, start, offset| {
                *slot = value(start as usize + offset)
            });
        };
        Reader { shape: self.scene.frame().shape, read }
    }

    /// Of that raster's values.
    pub fn statistics(&self, measure: Measure) -> Statistics {
        Statistics::of_each(self.cells.deadlines.len(), |index| self.measure(measure, index))
    }

    /// Each cell's [`Status`], or 0 where it is neither walkable nor in a refuge.
    pub fn statuses(&self) -> impl Rows<u8> {
        let read = |first, values: &mut [u8]| {
            values.fill(0);
            paint(self.scene.ways().drawn_cells(), first, values, |slot, start, offset| {
                let cell = self.cells.get(start as usize + offset);
                *slot = cell
                    .map_or(0, |cell| Status::of(false, cell.deadline, self.departure.delay) as u8);
            });
            paint(self.scene.refuge_cells(), first, values, |slot, _, _| {
                *slot = Status::Safe as u8
            });
        };
        Reader { shape: self.scene.frame().shape, read }
    }

    /// How many spots there are. On the grid, they are its cells in reading order.
    pub fn spot_count(&self) -> usize {
        self.next.len()
    }

    /// The next spot on the route that stays open longest. A refuge has none, and nor does a spot without
    /// a route.
    pub fn next(&self, spot: Spot) -> Option<Spot> {
        Some(self.next[spot as usize]).filter(|&next| next != NONE)
    }

    /// Where a spot is.
    pub fn position(&self, spot: Spot) -> Pixel {
        self.scene.ways().position(spot)
    }

    /// The refuge in which a route ends at this spot.
    pub fn refuge_of(&self, spot: Spot) -> Option<u32> {
        self.scene.ways().refuge_of(spot, Walk::at(self.departure.speed))
    }

    /// Where a group's straight walk meets walkable ground.
    pub fn foothold_of(&self, group: &Group) -> Option<Pixel> {
        group.approach.map(|approach| self.scene.ways().position_of(approach.foothold))
    }
}
