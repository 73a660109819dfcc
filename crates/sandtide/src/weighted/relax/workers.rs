//! Threads that take tiles from one schedule and relax them in one field.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fearless_simd::Level;

use super::lease::{Lease, SharedField};
use super::lookahead::Lookahead;
use super::schedule::{Changed, Schedule, Visit};
use super::tiling::Span;
use crate::engine::{Pulse, with_helpers};
use crate::weighted::number::Float;
use crate::{Engine, Error, Grid, Result};

/// The tiles that a grid needs for each thread. Fewer leave too short a front to share.
const TILES_PER_THREAD: usize = 128;
/// Taking several tiles at once saves locking, and tells a thread what to fetch next. It also runs
/// tiles before their turn, so it takes one for each this many that wait.
const FRONT_PER_TILE: usize = 4;
const LARGEST_BATCH: usize = 8;
/// A sleeping thread is worth waking when this many tiles wait.
const WORTH_WAKING: usize = 6;
/// How long the calling thread sleeps before it reports progress again.
const NAP: Duration = Duration::from_millis(20);

/// A way to relax one tile.
pub(super) trait Kernel<F>: Sync {
    /// One thread's scratch space.
    type Workspace;

    fn workspace(&self) -> Result<Self::Workspace>;

    /// The grids that a visit reads.
    fn inputs(&self) -> [Option<&[F]>; 4];

    fn visit(
        &self,
        workspace: &mut Self::Workspace,
        level: Level,
        lease: &mut Lease<'_, F>,
        changed: Changed,
        lookahead: &mut Lookahead<F>,
    ) -> Visit;
}

struct State<'a> {
    schedule: &'a mut Schedule,
    sleepers: usize,
    stopped: bool,
    failure: Option<Error>,
}

struct Workers<'a, F, K> {
    kernel: &'a K,
    cols: usize,
    engine: &'a Engine,
    threads: usize,
    field: SharedField<'a, F>,
    state: Mutex<State<'a>>,
    alarm: Condvar,
}

/// Relaxes tiles until the schedule is finished or overdrawn.
pub(super) fn run<F: Float>(
    kernel: &impl Kernel<F>,
    times: &mut Grid<F>,
    schedule: &mut Schedule,
    engine: &Engine,
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let threads = engine.threads_for(schedule.tiling.count(), TILES_PER_THREAD);
    assert_eq!(times.shape(), schedule.tiling.shape);
    let workers = Workers {
        kernel,
        cols: times.shape().cols(),
        engine,
        threads,
        field: SharedField::new(times),
        state: Mutex::new(State { schedule, sleepers: 0, stopped: false, failure: None }),
        alarm: Condvar::new(),
    };
    with_helpers(threads - 1, || workers.work(None), || workers.work(Some(pulse)));
    workers.lock().failure.take().map_or(Ok(()), Err)
}

impl<'a, F: Float, K: Kernel<F>> Workers<'a, F, K> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        // The lock is held for far less time than it takes to sleep and wake.
        let spun = (0..200)
            .find_map(|_| self.state.try_lock().inspect_err(|_| std::hint::spin_loop()).ok());
        spun.unwrap_or_else(|| self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Only the calling thread has the `pulse`.
    fn work(&self, pulse: Option<&mut Pulse<'_>>) {
        /// However one thread ends, even by a panic in the progress callback, the others must too.
        struct StopAll<'c, 'a, F: Float, K: Kernel<F>>(&'c Workers<'a, F, K>);
        impl<F: Float, K: Kernel<F>> Drop for StopAll<'_, '_, F, K> {
            fn drop(&mut self) {
                self.0.lock().stopped = true;
                self.0.alarm.notify_all();
            }
        }
        let _stop_all = StopAll(self);
        if let Err(error) = self.take_tiles(pulse) {
            self.lock().failure.get_or_insert(error);
        }
    }

    fn take_tiles(&self, mut pulse: Option<&mut Pulse<'_>>) -> Result<()> {
        let mut workspace = self.kernel.workspace()?;
        let (mut batch, mut visits) = (Vec::new(), Vec::new());
        let mut state = self.lock();
        while !state.stopped && !state.schedule.is_finished() && !state.schedule.is_overdrawn() {
            let (progress, tiling) = (state.schedule.progress(), state.schedule.tiling);
            let share = (state.schedule.waiting() / (FRONT_PER_TILE * self.threads))
                .clamp(1, LARGEST_BATCH);
            batch.extend(std::iter::from_fn(|| state.schedule.start()).take(share));
            if batch.is_empty() && !state.schedule.is_finished() {
                state.sleepers += 1;
                state =
                    self.alarm.wait_timeout(state, NAP).unwrap_or_else(PoisonError::into_inner).0;
                state.sleepers -= 1;
            } else if state.sleepers > 0 && state.schedule.waiting() >= WORTH_WAKING {
                self.alarm.notify_one();
            }
            drop(state);

            if let Some(pulse) = &mut pulse {
                pulse.beat(|| progress)?;
            }
            for (index, &(tile, changed)) in batch.iter().enumerate() {
                // SAFETY: the tile is running, so the schedule starts none that touches it.
                let mut lease = unsafe { self.field.lease(tiling.window(tile)) };
                let ahead =
                    &mut self.lookahead(batch.get(index + 1).map(|&(next, _)| tiling.window(next)));
                visits.push(self.kernel.visit(
                    &mut workspace,
                    self.engine.level,
                    &mut lease,
                    changed,
                    ahead,
                ));
            }

            state = self.lock();
            for ((tile, _), visit) in batch.drain(..).zip(visits.drain(..)) {
                state.schedule.finish(tile, &visit)?;
            }
        }
        Ok(())
    }

    fn lookahead(&self, window: Option<[Span; 2]>) -> Lookahead<F> {
        Lookahead::new(self.field.address(), self.kernel.inputs(), self.cols, window)
    }
}
