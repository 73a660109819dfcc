//! Solves a [`Rule`]'s recurrence.
//!
//! The grid is cut into tiles. The [`schedule`] hands out the tile with the earliest change, a
//! [`visit`] copies it into cache, and vector [`sweep`]s relax it until nothing changes. Its border
//! then wakes the neighbors that it can improve.
//!
//! That is many times faster than a heap unless the same tiles are woken again and again, as by a
//! spiral. So the tiles keep an account of their work against what a [`heap`] would have needed, and
//! when they fall behind, the heap takes a turn. Its turns double in length, which bounds the total.

mod heap;
mod lease;
mod lookahead;
mod schedule;
mod sheet;
mod sweep;
mod tiling;
mod visit;
mod workers;

use super::number::Float;
use super::step::Rule;
use super::terrain::{CHUNK, Terrain};
use crate::engine::{Tactic, share_out};
use crate::{Cell, Engine, Grid, Result, memory};
use schedule::Schedule;
use tiling::Tiling;

/// For each unit of work that the tiles were allowed to lose, the heap settles this many cells.
const HEAP_CELLS_PER_WORK: usize = 16;

/// A cell whose time is given.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed<F> {
    pub cell: Cell,
    pub time: F,
    /// Its number among the question's places.
    pub place: usize,
}

/// The least field that agrees with the seeds. If the terrain stops at safety, times after the first
/// arrival there may be too late.
pub(super) fn solve<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    seeds: &mut dyn Iterator<Item = Seed<F>>,
    engine: &Engine,
) -> Result<Grid<F>> {
    let mut times = Grid::new(terrain.shape, memory::zeroed(terrain.shape.cell_count())?)?;
    for_each_time(&mut times, engine, |_| F::INFINITY);
    let mut schedule = Schedule::new(Tiling::new(terrain.shape))?;
    for Seed { cell, time, .. } in seeds {
        if time < times[cell] {
            times[cell] = time;
            schedule.wake_cell(cell, time.into())?;
        }
    }

    let mut pulse = engine.pulse();
    pulse.beat(|| 0.0)?;
    let mut allowance = match engine.tactic {
        Tactic::Adaptive => terrain.shape.cell_count() / 64 + 4096,
        Tactic::Tiles | Tactic::Queue => usize::MAX,
        Tactic::Alternate => 2,
    };
    while !schedule.is_finished() {
        if engine.tactic != Tactic::Queue {
            schedule.open_account(allowance, engine.tactic != Tactic::Alternate);
            workers::run::<F, R>(terrain, &mut times, &mut schedule, engine, &mut pulse)?;
        }
        let turn = allowance.saturating_mul(HEAP_CELLS_PER_WORK);
        heap::run::<F, R>(terrain, &mut times, &mut schedule, turn, &mut pulse)?;
        allowance = allowance.saturating_mul(2);
    }
    Ok(times)
}

/// Replaces each value, on threads if there are many.
pub(super) fn for_each_time<F: Float>(
    times: &mut Grid<F>,
    engine: &Engine,
    change: impl Fn(F) -> F + Sync,
) {
    let chunks = times.values_mut().chunks_mut(CHUNK);
    share_out(engine.threads_for(chunks.len(), 2), chunks, |chunk| {
        chunk.iter_mut().for_each(|time| *time = change(*time));
    });
}
