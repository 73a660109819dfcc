//! Solves a [`Rule`]'s recurrence.
//!
//! The grid is cut into tiles. The [`schedule`] hands out the tile with the earliest change, a
//! [`visit`] copies it into cache, and vector [`sweep`]s relax it until nothing changes. Its border
//! then wakes the neighbors that it can improve.
//!
//! That is many times faster than a heap unless the same tiles are woken again and again, as by a
//! spiral. So the tiles keep an account of their work against what a [`heap`] would have needed, and
//! when they fall behind, the heap takes a turn. Its turns double in length, which bounds the total.

mod angled;
mod heap;
mod lease;
mod lookahead;
mod schedule;
mod sheet;
mod sweep;
mod tight;
mod tiling;
mod visit;
mod walk;
mod workers;
mod workspace;

use std::marker::PhantomData;

use super::angles::Angles;
use super::number::Float;
use super::step::Rule;
use super::terrain::{CHUNK, Terrain};
use crate::engine::{Tactic, share_out};
use crate::{Cell, Engine, Grid, Result, Shape, memory};
pub(super) use schedule::Key;
use schedule::Schedule;
pub(super) use tight::link_to_earlier;
use tiling::Tiling;
use visit::BySteps;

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
    let mut search = Search::new(terrain.shape, 1, engine)?;
    for Seed { cell, time, .. } in seeds {
        search.offer(cell, time)?;
    }
    let mut pulse = engine.pulse();
    pulse.beat(|| 0.0)?;
    let mut allowance = match engine.tactic {
        Tactic::Adaptive => terrain.shape.cell_count() / 64 + 4096,
        Tactic::Tiles | Tactic::Queue => usize::MAX,
        Tactic::Alternate => 2,
    };
    let by_one_step = |times: &Grid<F>, cell| {
        let reached = terrain.neighbors(cell).filter(|&near| times[near] < F::INFINITY);
        reached
            .map(|near| terrain.arrive::<R>(times[near], near, cell))
            .fold(F::INFINITY, F::lesser)
    };
    while !search.schedule.is_finished() || terrain.wraps && search.cross_seam(by_one_step)? {
        let Search { times, schedule } = &mut search;
        if engine.tactic != Tactic::Queue {
            schedule.open_account(allowance, engine.tactic != Tactic::Alternate);
            workers::run(
                &BySteps::<F, R>(terrain, PhantomData),
                times,
                schedule,
                engine,
                &mut pulse,
            )?;
        }
        let turn = allowance.saturating_mul(HEAP_CELLS_PER_WORK);
        heap::run::<F, R>(terrain, times, schedule, turn, engine.level, &mut pulse)?;
        allowance = allowance.saturating_mul(2);
    }
    Ok(search.times)
}

/// A field that is being relaxed, and the tiles that wait for it.
pub(super) struct Search<F> {
    times: Grid<F>,
    schedule: Schedule,
}

impl<F: Float> Search<F> {
    /// With no cell reached. No step is longer than the `rim` is wide.
    pub fn new(shape: Shape, rim: usize, engine: &Engine) -> Result<Self> {
        let mut times = Grid::new(shape, memory::zeroed(shape.cell_count())?)?;
        for_each_time(&mut times, engine, |_| F::INFINITY);
        Ok(Self { times, schedule: Schedule::new(Tiling::new(shape, rim))? })
    }

    /// Gives a cell this time, unless it has an earlier one.
    #[inline]
    pub fn offer(&mut self, cell: Cell, time: F) -> Result<()> {
        if time < self.times[cell] {
            self.times[cell] = time;
            self.schedule.wake_cell(cell, time.into())?;
        }
        Ok(())
    }

    /// A heap cannot take turns here: with wind, it would open the same cells again and again.
    pub fn finish_at_any_angle(
        mut self,
        angles: &Angles<'_, F>,
        earliest: impl Fn(&Grid<F>, Cell) -> F,
        engine: &Engine,
    ) -> Result<Grid<F>> {
        let mut pulse = engine.pulse();
        while !self.schedule.is_finished() || angles.terrain.wraps && self.cross_seam(&earliest)? {
            workers::run(angles, &mut self.times, &mut self.schedule, engine, &mut pulse)?;
        }
        Ok(self.times)
    }

    /// Tiles do not see across the seam of a grid that wraps, so the cells beside it are given their
    /// `earliest` time one by one. Tells whether any improved.
    fn cross_seam(&mut self, earliest: impl Fn(&Grid<F>, Cell) -> F) -> Result<bool> {
        let (shape, rim, mut has_improved) = (self.times.shape(), self.schedule.tiling.rim, false);
        for row in 0..shape.rows() {
            for cell in
                (0..rim).chain(shape.cols() - rim..shape.cols()).map(|col| Cell::new(row, col))
            {
                let time = earliest(&self.times, cell);
                has_improved |= time < self.times[cell];
                self.offer(cell, time)?;
            }
        }
        Ok(has_improved)
    }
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
