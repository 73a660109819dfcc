//! Routes through a finished field.

use super::links::{self, Origins, UNREACHED};
use super::number::Real;
use super::places::Field;
use super::relax::Seed;
use super::step::Rule;
use super::terrain::Terrain;
use crate::{Cell, Connectivity, Engine, Grid, Result, memory};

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
    /// cell without a route.
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let link = self.links.shape().contains(cell).then(|| self.links[cell])?;
        Connectivity::Eight.offsets().get(usize::from(link)).map(|&offset| cell.moved(offset))
    }

    /// The route of `cell`, if it has one: from its source, or to its place of safety. An inward
    /// route's times count from leaving the cell.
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

    /// For each cell, the number of its route's [place](crate::Places), or [`NO_PLACE`].
    pub fn nearest(&self) -> Result<Grid<u32>> {
        let mut nearest = Grid::filled(self.links.shape(), NO_PLACE)?;
        for &(index, place) in &self.origins {
            nearest.values_mut()[index as usize] = place;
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
