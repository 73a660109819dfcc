//! Routes, derived from a finished field so that they do not depend on how it was relaxed.
//!
//! A step is **tight** if it gives exactly the time that its new cell has. Each cell links to its
//! first tight neighbor with an earlier time, in the order up, left, right, down, then the corners.
//! A cell whose tight steps all take no time is linked afterwards, breadth first from the linked
//! ones. So links never form a loop.

use super::number::Real;
use super::places::Field;
use super::relax::Seed;
use super::step::Rule;
use super::terrain::{CHUNK, Terrain};
use crate::engine::share_out;
use crate::{Cell, Connectivity, Engine, Grid, Result, memory};

/// In [`Routes::nearest`], a cell that no route reaches.
pub const NO_PLACE: u32 = u32::MAX;

/// Links below these are positions in [`Connectivity::offsets`].
const ORIGIN: u8 = 8;
const UNREACHED: u8 = 9;
const ON_PLATEAU: u8 = 10;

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
    /// The places at which routes begin or end, as (cell index, number).
    origins: Vec<(u32, u32)>,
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
        let &(down, right) = Connectivity::Eight.offsets().get(usize::from(link))?;
        Some(Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right)))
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
        let (shape, times) = (terrain.shape, &field.times);
        let mut links = Grid::filled(shape, UNREACHED)?;
        let mut origins = Vec::new();
        for Seed { cell, time, place } in seeds {
            if times[cell] == time && links[cell] != ORIGIN {
                links[cell] = ORIGIN;
                memory::push(&mut origins, (shape.index_of(cell) as u32, place as u32))?;
            }
        }

        let mut pulse = engine.pulse();
        // In batches, between which the caller can cancel.
        for (batch, cells) in links.values_mut().chunks_mut(16 * CHUNK).enumerate() {
            pulse.beat(|| 1.0)?;
            let threads = engine.threads_for(cells.len(), CHUNK / 8);
            share_out(threads, cells.chunks_mut(CHUNK / 8).enumerate(), |(chunk, links)| {
                let first = batch * 16 * CHUNK + chunk * CHUNK / 8;
                let mut cell = shape.cell_at(first);
                for (slot, &time) in links.iter_mut().zip(&times.values()[first..]) {
                    if *slot != ORIGIN && time < F::INFINITY {
                        *slot = tight_link::<F, R>(terrain, times, cell, |near| {
                            times.values()[near] < time
                        });
                    }
                    cell = if cell.col + 1 < shape.cols() {
                        Cell::new(cell.row, cell.col + 1)
                    } else {
                        Cell::new(cell.row + 1, 0)
                    };
                }
            });
        }

        let mut ring = Vec::new();
        for index in (0..shape.cell_count()).filter(|&index| links.values()[index] == ON_PLATEAU) {
            memory::push(&mut ring, (index as u32, ON_PLATEAU))?;
        }
        while !ring.is_empty() {
            pulse.beat(|| 1.0)?;
            for (index, slot) in &mut ring {
                *slot =
                    tight_link::<F, R>(terrain, times, shape.cell_at(*index as usize), |near| {
                        links.values()[near] <= ORIGIN
                    });
            }
            ring.retain(|&(_, link)| link != ON_PLATEAU);
            ring.iter().for_each(|&(index, link)| links.values_mut()[index as usize] = link);
            let mut next = Vec::new();
            for &(index, _) in &ring {
                let around = shape.neighbors(shape.cell_at(index as usize), terrain.connectivity);
                for near in around.filter(|&near| links[near] == ON_PLATEAU) {
                    memory::push(&mut next, (shape.index_of(near) as u32, ON_PLATEAU))?;
                }
            }
            next.sort_unstable();
            next.dedup();
            ring = next;
        }
        Ok(Self { field, links, origins, heading })
    }
}

/// The link to the first tight neighbor whose index `may_lead` accepts, or [`ON_PLATEAU`].
#[inline(always)]
fn tight_link<F: Real, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    cell: Cell,
    may_lead: impl Fn(usize) -> bool,
) -> u8 {
    let time = times[cell];
    // Spelled out for each direction, so that what depends on it is settled at compile time.
    macro_rules! look {
        ($($link:literal)*) => {$(
            if let Some((near, index)) = terrain.neighbor(cell, $link)
                && may_lead(index)
                && terrain.arrive::<R>(times.values()[index], near, cell) == time
            {
                return $link;
            }
        )*};
    }
    look!(0 1 2 3 4 5 6 7);
    ON_PLATEAU
}
