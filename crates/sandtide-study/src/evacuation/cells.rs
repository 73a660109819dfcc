//! What becomes of someone who starts in each cell that a study draws.

use rayon::prelude::*;
use sandtide::{Cell, Shape};
use sandtide_geo::Rows;

use crate::evacuation::outcome::meters_a_second;
use crate::exposure::exposed::{Exposure, Walk};
use crate::geometry::runs::Runs;
use crate::pace::Pace;
use crate::search::answers::Routes;
use crate::support::ids::Waypoint;
use crate::units::Minutes;

/// What becomes of someone who starts in a walkable cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellOutcome {
    /// They must leave before this.
    pub deadline: Minutes,
    /// To safety, ignoring the hazard.
    pub walk: Minutes,
    /// The position among the usual speeds of the slowest that gets them out.
    pub needed_speed: Option<u8>,
    /// Where the route that stays open longest begins.
    pub first_waypoint: Waypoint,
}

/// One of an evacuation's rasters. Ground that is not walkable is nodata in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Leave before this minute. +∞ is no hurry, and −∞ no route.
    Deadline,
    /// Minutes to safety, ignoring the hazard.
    Walk,
    /// The slowest of the usual speeds that gets out, or +∞ if none does.
    NeededSpeed,
    /// How many of the trapped a new refuge there would save, if that was asked.
    Saves,
    /// The weighted share of the scenarios that trap someone who starts there, if there are any.
    Chance,
}

/// For each drawn cell. The deadline is NaN where it is not walkable.
#[derive(Default)]
pub(crate) struct CellValues {
    pub deadlines: Vec<Minutes>,
    pub walks: Vec<Minutes>,
    pub needed_speeds: Vec<Option<u8>>,
    /// Empty where the cells are the waypoints themselves.
    pub first_waypoints: Vec<Waypoint>,
    /// Empty unless sites were asked for.
    pub saves: Vec<f64>,
    /// Empty without scenarios.
    pub chances: Vec<f64>,
}

pub(crate) fn draw_first_waypoints(
    routes: &Routes,
    walk: Walk,
    exposure: &Exposure,
) -> Vec<Waypoint> {
    exposure.drawn().par_iter().map(|&at| routes.first_hop(at, walk, exposure).waypoint).collect()
}

pub(crate) fn draw_deadlines(
    deadlines: Vec<Minutes>,
    walk: Walk,
    exposure: &Exposure,
) -> Vec<Minutes> {
    exposure.draw(deadlines, &|at, deadlines| exposure.deadline_at(at, deadlines, walk))
}

pub(crate) fn draw_walks(walks: Vec<Minutes>, pace: Pace, exposure: &Exposure) -> Vec<Minutes> {
    exposure.draw(walks, &|at, walks| exposure.walk_at(at, walks, pace))
}

impl CellValues {
    pub fn get(&self, index: usize) -> Option<CellOutcome> {
        let deadline = Some(self.deadlines[index]).filter(|deadline| !deadline.0.is_nan())?;
        Some(CellOutcome {
            deadline,
            walk: self.walks[index],
            needed_speed: self.needed_speeds[index],
            first_waypoint: self
                .first_waypoints
                .get(index)
                .copied()
                .unwrap_or(Waypoint::new(index)),
        })
    }

    /// The walkable cells, in reading order.
    pub fn iter<'a>(&'a self, drawn: &'a Runs) -> impl Iterator<Item = (Cell, CellOutcome)> + 'a {
        let cells = drawn.spans().iter().flat_map(|span| span.cells().zip(span.value as usize..));
        cells.filter_map(|(cell, index)| Some((cell, self.get(index)?)))
    }

    pub fn measure(&self, measure: Measure, index: usize) -> f64 {
        self.get(index).map_or(f64::NAN, |cell| match measure {
            Measure::Deadline => cell.deadline.0,
            Measure::Walk => cell.walk.0,
            Measure::NeededSpeed => meters_a_second(cell.needed_speed),
            Measure::Saves => self.saves.get(index).copied().unwrap_or(f64::NAN),
            Measure::Chance => self.chances.get(index).copied().unwrap_or(f64::NAN),
        })
    }
}

/// A raster whose values are worked out as they are read.
pub(crate) struct Reader<F> {
    pub shape: Shape,
    pub read: F,
}

impl<T, F: Fn(Cell, &mut [T]) + Sync> Rows<T> for Reader<F> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&self, first: Cell, values: &mut [T]) {
        (self.read)(first, values)
    }
}

/// Gives each slot of a piece of a row that has a number the `value` of that number and its offset in its span.
pub(crate) fn paint<T>(
    runs: &Runs,
    first: Cell,
    slots: &mut [T],
    value: impl Fn(usize, usize) -> T,
) {
    let end = first.col + slots.len();
    for span in runs.from(first).iter().take_while(|span| span.cols.start < end) {
        for col in span.cols.start.max(first.col)..span.cols.end.min(end) {
            slots[col - first.col] = value(span.value as usize, col - span.cols.start);
        }
    }
}
