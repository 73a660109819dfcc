//! Routes through a finished field.

use super::angles::{self, Angles};
use super::links::{self, ORIGIN, UNREACHED, offset_of};
use super::nearest;
use super::number::Real;
use super::origins::{Origins, Run};
use super::places::Field;
use super::relax::Seed;
use super::smooth;
use super::step::{Input, Rule};
use super::terrain::Terrain;
use crate::unit::Mask;
use crate::{Cell, Engine, Grid, GridRef, Result, memory};

/// In [`Routes::nearest`], a cell that no route reaches.
pub const NO_PLACE: u32 = u32::MAX;

/// A walk from cell to cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// In the order that they are walked, both ends included. At [any angle](crate::Spread::any_angle) they
    /// are only its corners, with straight lines between them.
    pub cells: Vec<Cell>,
    /// The time at the center of each cell.
    pub times: Vec<f64>,
}

impl Route {
    /// The time at the last cell.
    pub fn arrival(&self) -> f64 {
        self.times.last().copied().unwrap_or(f64::NAN)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    /// From the places to each cell.
    Outward,
    /// From each cell to the places.
    Inward,
}

/// A route between every reached cell and one of the places, at one more byte a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Routes<F> {
    field: Field<F>,
    links: Grid<u8>,
    origins: Origins,
    heading: Heading,
    wraps: bool,
    /// At any angle, the costs by which a route is straightened. +∞ on walls.
    costs: Option<Grid<f32>>,
}

/// All of [`Routes`] but their times, as plain numbers that can be stored.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct RouteLinks<'a> {
    pub links: GridRef<'a, u8>,
    /// Runs of places: the first one's cell index and number, and how many there are.
    pub origins: &'a [[u32; 3]],
    pub is_inward: bool,
    pub wraps: bool,
    pub costs: Option<GridRef<'a, f32>>,
}

impl<F: Real> Routes<F> {
    /// The time that each cell's route takes, start times included.
    pub fn field(&self) -> &Field<F> {
        &self.field
    }

    /// Drops the routes and keeps the field.
    pub fn into_field(self) -> Field<F> {
        self.field
    }

    /// The neighbor that is one step nearer to the cell's place. A place has none, and nor does a
    /// cell without a route. With wind it may be a knight's move away. This takes O(1).
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let link = self.links.shape().contains(cell).then(|| self.links[cell])?;
        self.links.shape().step(cell, offset_of(link)?, self.wraps)
    }

    /// The route of `cell`, if it has one: from its source, or to its place of safety. An inward
    /// route's times count from leaving the cell. Time and memory are linear in its length.
    pub fn route(&self, cell: Cell) -> Result<Option<Route>> {
        self.links.shape().require_cell("cell", cell)?;
        if self.field.times[cell] == F::INFINITY {
            return Ok(None);
        }
        let linked = || std::iter::successors(Some(cell), |&cell| self.next(cell));
        let length = linked().count();
        let (mut cells, mut times) =
            (memory::with_capacity(length)?, memory::with_capacity(length)?);
        cells.extend(linked());
        if let Some(costs) = &self.costs {
            cells = self.straightened(&cells, costs)?;
        }
        // With wind, a corner just beside the front's path can be later than one further on.
        let last: f64 = self.field.times[cell].into();
        times.extend(cells.iter().scan(last, |least, &passed| {
            *least = least.min(self.field.times[passed].into());
            Some(if self.heading == Heading::Outward { *least } else { last - *least })
        }));
        if self.heading == Heading::Outward {
            cells.reverse();
            times.reverse();
        }
        Ok(Some(Route { cells, times }))
    }

    fn straightened(&self, cells: &[Cell], costs: &Grid<f32>) -> Result<Vec<Cell>> {
        let mut chain = memory::with_capacity(cells.len())?;
        chain.extend(cells.iter().scan([cells[0].row as i64, cells[0].col as i64], |at, &cell| {
            let (down, right) = offset_of(self.links[cell]).unwrap_or_default();
            Some(std::mem::replace(at, [at[0] + down as i64, at[1] + right as i64]))
        }));
        // A line must not go so far round that the other way is shorter.
        let widest = if self.wraps { (costs.shape().cols() as i64 - 1) / 2 } else { i64::MAX };
        Ok(smooth::corners(&chain, costs, widest).into_iter().map(|corner| cells[corner]).collect())
    }

    /// For each cell, the number of its route's [place](crate::Places), or [`NO_PLACE`]. This takes
    /// O(n) time, and 4 bytes a cell.
    pub fn nearest(&self) -> Result<Grid<u32>> {
        self.nearest_as(NO_PLACE, |place| place)
    }

    /// The same with each place's `label`, which must differ from `none`.
    #[doc(hidden)]
    pub fn nearest_as<T: Copy + Eq>(&self, none: T, label: impl Fn(u32) -> T) -> Result<Grid<T>> {
        let mut nearest = Grid::filled(self.links.shape(), none)?;
        for (index, place) in self.origins.iter() {
            nearest.values_mut()[index] = label(place);
        }
        nearest::hand_down(&self.links, self.wraps, nearest.values_mut(), none);
        if self.costs.is_some() {
            // Links may lead through cells that lie past the limit.
            let pairs = nearest.values_mut().iter_mut().zip(self.field.times.values());
            pairs.filter(|(_, time)| **time == F::INFINITY).for_each(|(place, _)| *place = none);
        }
        Ok(nearest)
    }

    #[doc(hidden)]
    pub fn links(&self) -> RouteLinks<'_> {
        RouteLinks {
            links: self.links.view(),
            origins: bytemuck::cast_slice(&self.origins.runs),
            is_inward: self.heading == Heading::Inward,
            wraps: self.wraps,
            costs: self.costs.as_ref().map(Grid::view),
        }
    }

    /// Copies stored routes, in O(n). They are not trusted: the answer is `None` unless each cell that
    /// has a time, and no other, leads to a place.
    #[doc(hidden)]
    pub fn from_links(times: GridRef<'_, F>, stored: RouteLinks<'_>) -> Result<Option<Self>> {
        let mut runs: Vec<Run> = memory::with_capacity(stored.origins.len())?;
        runs.extend_from_slice(bytemuck::cast_slice(stored.origins));
        let routes = Self {
            field: Field::new(times.map(|&time| time)?, Vec::new()),
            links: stored.links.map(|&link| link)?,
            origins: Origins { runs },
            heading: if stored.is_inward { Heading::Inward } else { Heading::Outward },
            wraps: stored.wraps,
            costs: stored.costs.map(|costs| costs.map(|&cost| cost)).transpose()?,
        };
        Ok((routes.links_match_times() && routes.links_lead_to_places()?).then_some(routes))
    }

    fn links_match_times(&self) -> bool {
        let mut pairs = self.links.values().iter().zip(self.field.times.values());
        self.links.shape() == self.field.times.shape()
            && self.costs.as_ref().is_none_or(|costs| costs.shape() == self.links.shape())
            && pairs.all(|(&link, &time)| match link {
                UNREACHED => time == F::INFINITY,
                _ if link != ORIGIN && offset_of(link).is_none() => false,
                _ => time.is_finite() || self.costs.is_some() && time == F::INFINITY,
            })
    }

    fn links_lead_to_places(&self) -> Result<bool> {
        let shape = self.links.shape();
        if self.origins.runs.iter().any(|run| run.first_place.checked_add(run.len).is_none()) {
            return Ok(false);
        }
        let mut has_place = Mask::new(shape)?;
        for (index, _) in self.origins.iter() {
            let cell = shape.cell_at(index);
            if self.links.values().get(index) != Some(&ORIGIN) || has_place.contains(cell) {
                return Ok(false);
            }
            has_place.insert(cell);
        }
        for start in shape.cells().filter(|&cell| self.links[cell] != UNREACHED) {
            let linked = || std::iter::successors(Some(start), |&cell| self.next(cell));
            // A walk over more cells than there are has gone round a loop.
            let mut walk = linked().take(shape.cell_count());
            let Some(steps) = walk.position(|cell| has_place.contains(cell)) else {
                return Ok(false);
            };
            linked().take(steps).for_each(|cell| has_place.insert(cell));
        }
        Ok(true)
    }

    pub(super) fn trace<R: Rule<F>>(
        terrain: &Terrain<'_, F>,
        field: Field<F>,
        seeds: &mut dyn Iterator<Item = Seed<F>>,
        heading: Heading,
        engine: &Engine,
    ) -> Result<Self> {
        let (links, origins) = links::derive::<F, R>(terrain, &field.times, seeds, engine)?;
        Ok(Self { field, links, origins, heading, wraps: terrain.wraps, costs: None })
    }

    /// The `field` must still have its times past the limit, which are then dropped.
    pub(super) fn trace_at_any_angle(
        angles: &Angles<'_, F>,
        mut field: Field<F>,
        seeds: &mut dyn Iterator<Item = Seed<F>>,
        heading: Heading,
        engine: &Engine,
    ) -> Result<Self> {
        let terrain = angles.terrain;
        let (links, origins) = angles::links::derive(angles, &field.times, seeds, engine)?;
        angles.cut_at_limit(&mut field.times, engine);
        let costs =
            Grid::from_fn(terrain.shape, |cell| terrain.get(Input::Ground, cell).into() as f32)?;
        Ok(Self { field, links, origins, heading, wraps: terrain.wraps, costs: Some(costs) })
    }
}
