//! Threads that take tiles from one schedule and relax them in one field.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::lookahead::Lookahead;
use super::schedule::Schedule;
use super::tiling::Span;
use super::window::Window;
use crate::engine::Pulse;
use crate::weighted::number::Float;
use crate::weighted::step::Rule;
use crate::weighted::terrain::Terrain;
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

/// A field in which threads work side by side.
struct SharedField<'a, F> {
    values: *mut F,
    cols: usize,
    borrowed: PhantomData<&'a mut [F]>,
}

// SAFETY: the values are plain numbers, and are reached only through leases, which never conflict.
unsafe impl<F: Float> Sync for SharedField<'_, F> {}

/// The right to read a running tile's window, and to write its own cells. The schedule never runs
/// two tiles that touch, so no other thread writes this window or reads these cells.
pub(super) struct Lease<'a, F> {
    field: &'a SharedField<'a, F>,
    window: [Span; 2],
}

impl<F> Lease<'_, F> {
    /// The rows and the columns of the window.
    #[inline(always)]
    pub fn window(&self) -> &[Span; 2] {
        &self.window
    }

    /// The times in one of the window's rows of the grid.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[F] {
        let [rows, Span { cells: Range { start, end }, .. }] = &self.window;
        assert!(rows.cells.contains(&row));
        // SAFETY: spans lie on the grid, and the lease keeps writers out of the window.
        unsafe {
            std::slice::from_raw_parts(
                self.field.values.add(row * self.field.cols + start),
                end - start,
            )
        }
    }

    /// The tile's own cells in a line of the window.
    #[inline(always)]
    pub fn own_cells(&mut self, line: usize) -> &mut [F] {
        let [rows, cols] = &self.window;
        assert!(rows.own().contains(&line));
        let first = rows.cell_at(line) * self.field.cols + cols.cell_at(1);
        // SAFETY: these cells lie on the grid, and the lease keeps every other thread from them.
        unsafe { std::slice::from_raw_parts_mut(self.field.values.add(first), cols.own().len()) }
    }
}

struct State<'a> {
    schedule: &'a mut Schedule,
    sleepers: usize,
    stopped: bool,
    failure: Option<Error>,
}

struct Crew<'a, F> {
    terrain: &'a Terrain<'a, F>,
    engine: &'a Engine,
    threads: usize,
    field: SharedField<'a, F>,
    state: Mutex<State<'a>>,
    alarm: Condvar,
}

/// Relaxes tiles until the schedule is finished or overdrawn.
pub(super) fn run<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &mut Grid<F>,
    schedule: &mut Schedule,
    engine: &Engine,
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let threads = engine.threads_for(schedule.tiling.count(), TILES_PER_THREAD);
    let (cols, values) = (times.shape().cols(), times.values_mut().as_mut_ptr());
    assert_eq!(times.shape(), terrain.shape);
    let crew = Crew {
        terrain,
        engine,
        threads,
        field: SharedField { values, cols, borrowed: PhantomData },
        state: Mutex::new(State { schedule, sleepers: 0, stopped: false, failure: None }),
        alarm: Condvar::new(),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || crew.work::<R>(None));
        }
        crew.work::<R>(Some(pulse));
    });
    crew.lock().failure.take().map_or(Ok(()), Err)
}

impl<'a, F: Float> Crew<'a, F> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        // The lock is held for far less time than it takes to sleep and wake.
        let spun = (0..200)
            .find_map(|_| self.state.try_lock().inspect_err(|_| std::hint::spin_loop()).ok());
        spun.unwrap_or_else(|| self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Only the calling thread has the `pulse`.
    fn work<R: Rule<F>>(&self, pulse: Option<&mut Pulse<'_>>) {
        /// However one thread ends, even by a panic in the progress callback, the others must too.
        struct StopAll<'c, 'a, F: Float>(&'c Crew<'a, F>);
        impl<F: Float> Drop for StopAll<'_, '_, F> {
            fn drop(&mut self) {
                self.0.lock().stopped = true;
                self.0.alarm.notify_all();
            }
        }
        let _stop_all = StopAll(self);
        if let Err(error) = self.take_tiles::<R>(pulse) {
            self.lock().failure.get_or_insert(error);
        }
    }

    fn take_tiles<R: Rule<F>>(&self, mut pulse: Option<&mut Pulse<'_>>) -> Result<()> {
        let mut window = Window::new(self.terrain.features())?;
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
            for (index, &(tile, news)) in batch.iter().enumerate() {
                let mut lease = Lease { field: &self.field, window: tiling.window(tile) };
                let ahead =
                    &mut self.lookahead(batch.get(index + 1).map(|&(next, _)| tiling.window(next)));
                visits.push(window.visit::<R>(
                    self.engine.level,
                    self.terrain,
                    &mut lease,
                    news,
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
        let [a, b, c, d] =
            self.terrain.layers().map(|layer| layer.map_or(std::ptr::null(), <[F]>::as_ptr));
        Lookahead::new([self.field.values, a, b, c, d], self.field.cols, window)
    }
}
