//! Routes through a finished field.

use super::links::{self, ORIGIN, UNREACHED};
use super::number::Real;
use super::origins::{Origins, Run};
use super::places::Field;
use super::relax::Seed;
use super::step::Rule;
use super::terrain::Terrain;
use crate::unit::Mask;
use crate::{Cell, Connectivity, Engine, Grid, GridRef, Result, memory};

/// In [`Routes::nearest`], a cell that no route reaches.
pub const NO_PLACE: u32 = u32::MAX;

/// A walk from cell to cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// In the order that they are walked, both ends included.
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
}

/// All of [`Routes`] but their times, as plain numbers that can be stored.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct RouteLinks<'a> {
    pub links: GridRef<'a, u8>,
    /// Runs of places: the first one's cell index and number, and how many there are.
    pub origins: &'a [[u32; 3]],
    pub is_inward: bool,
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
    /// cell without a route. This takes O(1).
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let link = self.links.shape().contains(cell).then(|| self.links[cell])?;
        Connectivity::Eight.offsets().get(usize::from(link)).map(|&offset| cell.moved(offset))
    }

    /// The route of `cell`, if it has one: from its source, or to its place of safety. An inward
    /// route's times count from leaving the cell. Time and memory are linear in its length.
    pub fn route(&self, cell: Cell) -> Result<Option<Route>> {
        self.links.shape().require_cell("cell", cell)?;
        if self.links[cell] == UNREACHED {
            return Ok(None);
        }
        let linked = || std::iter::successors(Some(cell), |&cell| self.next(cell));
        let length = linked().count();
        let (mut cells, mut times) =
            (memory::with_capacity(length)?, memory::with_capacity(length)?);
        cells.extend(linked());
        let time = |cell: &Cell| -> f64 { self.field.times[*cell].into() };
        if self.heading == Heading::Outward {
            cells.reverse();
            times.extend(cells.iter().map(time));
        } else {
            times.extend(cells.iter().map(|passed| time(&cell) - time(passed)));
        }
        Ok(Some(Route { cells, times }))
    }

    /// For each cell, the number of its route's [place](crate::Places), or [`NO_PLACE`]. This takes
    /// O(n) time, and 4 bytes a cell.
    pub fn nearest(&self) -> Result<Grid<u32>> {
        let mut nearest = Grid::filled(self.links.shape(), NO_PLACE)?;
        for (index, place) in self.origins.iter() {
            nearest.values_mut()[index] = place;
        }
        for cell in self.links.shape().cells() {
            let linked = || std::iter::successors(Some(cell), |&cell| self.next(cell));
            let known = linked().map(|cell| nearest[cell]).find(|&place| place != NO_PLACE);
            for cell in linked() {
                if std::mem::replace(&mut nearest[cell], known.unwrap_or(NO_PLACE)) != NO_PLACE {
                    break;
                }
            }
        }
        Ok(nearest)
    }

    #[doc(hidden)]
    pub fn links(&self) -> RouteLinks<'_> {
        RouteLinks {
            links: self.links.view(),
            origins: bytemuck::cast_slice(&self.origins.runs),
            is_inward: self.heading == Heading::Inward,
        }
    }

    /// Copies stored routes, in O(n). They are not trusted: the answer is `None` unless each cell that
    /// has a time, and no other, leads to a place.
    #[doc(hidden)]
    pub fn from_links(times: GridRef<'_, F>, stored: RouteLinks<'_>) -> Result<Option<Self>> {
        let mut runs: Vec<Run> = memory::with_capacity(stored.origins.len())?;
        runs.extend_from_slice(bytemuck::cast_slice(stored.origins));
        let routes = Self {
            field: Field { times: times.map(|&time| time)?, on_walls: Vec::new() },
            links: stored.links.map(|&link| link)?,
            origins: Origins { runs },
            heading: if stored.is_inward { Heading::Inward } else { Heading::Outward },
        };
        Ok((routes.links_match_times() && routes.links_lead_to_places()?).then_some(routes))
    }

    fn links_match_times(&self) -> bool {
        let mut pairs = self.links.values().iter().zip(self.field.times.values());
        self.links.shape() == self.field.times.shape()
            && pairs.all(|(&link, &time)| match link {
                ..=ORIGIN => time.is_finite(),
                _ => link == UNREACHED && time == F::INFINITY,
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
        Ok(Self { field, links, origins, heading })
    }
}
