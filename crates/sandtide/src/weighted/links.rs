//! Links between cells, derived from a finished field so that they do not depend on how it was relaxed.
//!
//! A step is **tight** if it gives exactly the time that its new cell has. Each cell links to its
//! first tight neighbor with an earlier time, in the order up, left, right, down, then the corners.
//! A cell whose tight steps all take no time is linked afterwards, breadth first from the linked
//! ones. So links never form a loop.

use super::number::{Float, Real};
use super::origins::Origins;
use super::relax::{self, Seed};
use super::step::Rule;
use super::terrain::{CHUNK, Terrain};
use crate::engine::{Tactic, share_out};
use crate::{Cell, Engine, Grid, Result, memory};

/// Links below these are positions in [`STEPS`], and those from [`FIRST_KNIGHT`] on are its knight's moves.
pub(super) const ORIGIN: u8 = 8;
pub(super) const UNREACHED: u8 = 9;
pub(super) const ON_PLATEAU: u8 = 10;
const FIRST_KNIGHT: u8 = 16;

/// [`Connectivity::offsets`](crate::Connectivity::offsets), and then the knight's moves.
#[rustfmt::skip]
pub(super) const STEPS: [(isize, isize); 16] = [
    (-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1),
    (-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1),
];

#[inline(always)]
pub(super) fn offset_of(link: u8) -> Option<(isize, isize)> {
    let position = if link < ORIGIN { link } else { link.checked_sub(FIRST_KNIGHT)? + ORIGIN };
    STEPS.get(usize::from(position)).copied()
}

pub(super) fn link_of(offset: (isize, isize)) -> u8 {
    let position = STEPS.iter().position(|&step| step == offset).expect("it is a step") as u8;
    if position < ORIGIN { position } else { position - ORIGIN + FIRST_KNIGHT }
}

/// Cells in one thread's share, and between two chances to cancel.
const SHARE: usize = CHUNK / 8;
const BATCH: usize = 128 * SHARE;

pub(super) fn derive<F: Real, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    seeds: &mut dyn Iterator<Item = Seed<F>>,
    engine: &Engine,
) -> Result<(Grid<u8>, Origins)> {
    let to_earlier = |cell: Cell| {
        let time = times[cell];
        let is_earlier = |near: usize| times.values()[near] < time;
        let is_tight = |&link: &u8| is_tight::<F, R>(terrain, times, cell, link, is_earlier);
        (0..ORIGIN).find(is_tight).unwrap_or(ON_PLATEAU)
    };
    let (mut links, origins) = if engine.tactic == Tactic::Queue {
        first_links(times, seeds, engine, to_earlier)?
    } else {
        let (shape, mut links) =
            (terrain.shape, relax::link_to_earlier::<F, R>(terrain, times, engine)?);
        if terrain.wraps {
            let seam = (0..shape.rows())
                .flat_map(|row| [0, shape.cols() - 1].map(|col| Cell::new(row, col)));
            seam.filter(|&cell| times[cell] < F::INFINITY)
                .for_each(|cell| links[cell] = to_earlier(cell));
        }
        let origins = mark_origins(&mut links, times, seeds)?;
        (links, origins)
    };
    if links.values().contains(&ON_PLATEAU) {
        link_plateaus::<F, R>(terrain, times, &mut links, engine)?;
    }
    debug_assert!(!links.values().contains(&ON_PLATEAU), "every time came by some step");
    Ok((links, origins))
}

/// They are the seeds that kept their time.
fn mark_origins<F: Float>(
    links: &mut Grid<u8>,
    times: &Grid<F>,
    seeds: &mut dyn Iterator<Item = Seed<F>>,
) -> Result<Origins> {
    let mut origins = Origins::default();
    for Seed { cell, time, place } in seeds {
        if times[cell] == time && links[cell] != ORIGIN {
            links[cell] = ORIGIN;
            origins.push(times.shape().index_of(cell) as u32, place as u32)?;
        }
    }
    Ok(origins)
}

/// Marks the origins, and gives every other reached cell its `link`, one by one.
pub(super) fn first_links<F: Float>(
    times: &Grid<F>,
    seeds: &mut dyn Iterator<Item = Seed<F>>,
    engine: &Engine,
    link: impl Fn(Cell) -> u8 + Sync,
) -> Result<(Grid<u8>, Origins)> {
    let shape = times.shape();
    let mut links = Grid::filled(shape, UNREACHED)?;
    let origins = mark_origins(&mut links, times, seeds)?;
    let fill = |first: usize, links: &mut [u8]| {
        let mut cell = shape.cell_at(first);
        for (slot, &time) in links.iter_mut().zip(&times.values()[first..]) {
            if *slot != ORIGIN && time < F::INFINITY {
                *slot = link(cell);
            }
            let is_last = cell.col + 1 == shape.cols();
            cell = if is_last {
                Cell::new(cell.row + 1, 0)
            } else {
                Cell::new(cell.row, cell.col + 1)
            };
        }
    };
    let mut pulse = engine.pulse();
    for (batch, cells) in links.values_mut().chunks_mut(BATCH).enumerate() {
        pulse.beat(|| 1.0)?;
        let threads = engine.threads_for(cells.len().div_ceil(SHARE), 1);
        share_out(threads, cells.chunks_mut(SHARE).enumerate(), |(share, links)| {
            fill(batch * BATCH + share * SHARE, links)
        });
    }
    Ok((links, origins))
}

/// Links one ring at a time, each to cells that were linked before it.
fn link_plateaus<F: Real, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    links: &mut Grid<u8>,
    engine: &Engine,
) -> Result<()> {
    let (shape, mut pulse) = (terrain.shape, engine.pulse());
    let mut ring = Vec::new();
    for index in (0..shape.cell_count()).filter(|&index| links.values()[index] == ON_PLATEAU) {
        // Only a plateau's edge is listed, which is far less than all of it.
        if link_to_linked::<F, R>(terrain, times, links, shape.cell_at(index)) != ON_PLATEAU {
            memory::push(&mut ring, (index as u32, ON_PLATEAU))?;
        }
    }
    while !ring.is_empty() {
        pulse.beat(|| 1.0)?;
        for (index, link) in &mut ring {
            *link = link_to_linked::<F, R>(terrain, times, links, shape.cell_at(*index as usize));
        }
        ring.retain(|&(_, link)| link != ON_PLATEAU);
        ring.iter().for_each(|&(index, link)| links.values_mut()[index as usize] = link);
        let mut next = Vec::new();
        for &(index, _) in &ring {
            let around = terrain.neighbors(shape.cell_at(index as usize));
            for near in around.filter(|&near| links[near] == ON_PLATEAU) {
                memory::push(&mut next, (shape.index_of(near) as u32, ON_PLATEAU))?;
            }
        }
        next.sort_unstable();
        next.dedup();
        ring = next;
    }
    Ok(())
}

/// The link to the first tight neighbor that has a link itself, or [`ON_PLATEAU`].
// It is large, and one copy compiles much sooner than one for each caller.
#[inline(never)]
fn link_to_linked<F: Real, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    links: &Grid<u8>,
    cell: Cell,
) -> u8 {
    let is_linked = |near: usize| links.values()[near] <= ORIGIN;
    // Spelled out for each direction, so that what depends on it is settled at compile time.
    macro_rules! look {
        ($($link:literal)*) => {$(
            if is_tight::<F, R>(terrain, times, cell, $link, is_linked) {
                return $link;
            }
        )*};
    }
    look!(0 1 2 3 4 5 6 7);
    ON_PLATEAU
}

/// Whether the step along `link` is tight, and comes from a cell whose index `may_lead` accepts.
#[inline(always)]
fn is_tight<F: Real, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    cell: Cell,
    link: u8,
    may_lead: impl Fn(usize) -> bool,
) -> bool {
    let Some((near, index)) = terrain.neighbor(cell, link.into()) else { return false };
    may_lead(index) && terrain.arrive::<R>(times.values()[index], near, cell) == times[cell]
}
