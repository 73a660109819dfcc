//! How a question is run: threads, vector instructions, and reports of progress.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fearless_simd::Level;

use crate::{Error, Result, memory};

/// The least time between two reports of progress.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// In a browser there is none, so the caller is told at every beat.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Twice a thread's usual stack.
const ROOM_PER_THREAD: usize = 4 << 20;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// The machine's resources, as far as a question may use them. They change its speed, never its
/// answer.
///
/// The default uses every core where that pays, and the widest vector instructions that the
/// processor has. No thread outlives a call.
#[derive(Clone, Debug)]
pub struct Engine {
    threads: Option<NonZeroUsize>,
    pub(crate) level: Level,
    pub(crate) tactic: Tactic,
    progress: Option<Progress>,
}

#[derive(Clone)]
struct Progress(Arc<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>);

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}

/// Reports progress when it is due.
pub(crate) struct Pulse<'a> {
    progress: Option<&'a Progress>,
    due: Option<Instant>,
}

impl Pulse<'_> {
    /// Cheap enough to call every few microseconds. Fails if the caller cancels.
    #[inline]
    pub fn beat(&mut self, share_done: impl FnOnce() -> f64) -> Result<()> {
        let Some(Progress(report)) = self.progress else { return Ok(()) };
        if self.due.is_some_and(|due| Instant::now() < due) {
            return Ok(());
        }
        let flow = report(share_done());
        self.due = HAS_CLOCK.then(|| Instant::now() + REPORT_INTERVAL);
        flow.continue_value().ok_or(Error::Cancelled)
    }
}

/// Lets tests reach, on small grids, the paths that otherwise only large ones take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tactic {
    /// Whatever is fastest.
    Adaptive,
    /// Tiles however thin the front, and threads however little the work.
    Tiles,
    /// A queue as early and as long as possible.
    Queue,
    /// Change between the two at every chance.
    Alternate,
}

impl Default for Engine {
    fn default() -> Self {
        Self { threads: None, level: Level::new(), tactic: Tactic::Adaptive, progress: None }
    }
}

impl Engine {
    /// Uses at most this many threads, the caller's included. `None` means one for each core.
    #[must_use]
    pub fn threads(mut self, threads: Option<NonZeroUsize>) -> Self {
        self.threads = threads;
        self
    }

    /// Calls `report` as each search begins and then about 20 times a second, always on the calling
    /// thread. Returning `Break` ends the question with [`Error::Cancelled`].
    ///
    /// Its argument is the share of the grid that the search has come to, from 0 to 1. It stays below
    /// 1 if part of the grid is out of reach, and at 0 in the [`unit`](crate::unit) searches.
    #[must_use]
    pub fn on_progress(
        mut self,
        report: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.progress = Some(Progress(Arc::new(report)));
        self
    }

    /// Reports the progress of a caller's own work, at once. Fails if that cancels it.
    #[doc(hidden)]
    pub fn report(&self, share_done: f64) -> Result<()> {
        self.pulse().beat(|| share_done)
    }

    /// The same, without reports of progress.
    #[doc(hidden)]
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    pub(crate) fn pulse(&self) -> Pulse<'_> {
        Pulse { progress: self.progress.as_ref(), due: None }
    }

    /// One engine for each vector level of this processor, thread count and tactic. For tests.
    #[doc(hidden)]
    pub fn every_variant() -> Vec<Self> {
        use Tactic::*;
        let tactics =
            [(Adaptive, 2), (Tiles, 1), (Tiles, 2), (Tiles, 3), (Queue, 1), (Alternate, 2)];
        let on_level = |level| {
            tactics.map(|(tactic, threads)| Self {
                threads: NonZeroUsize::new(threads),
                level,
                tactic,
                progress: None,
            })
        };
        crate::vectors::levels().into_iter().flat_map(on_level).collect()
    }

    /// How many threads to use on `work` units, if one needs `least` to earn its start.
    pub(crate) fn threads_for(&self, work: usize, least: usize) -> usize {
        let worthwhile = if self.tactic == Tactic::Adaptive { work / least } else { work };
        if worthwhile < 2 {
            return 1;
        }
        self.threads.map_or_else(|| *CORES, NonZeroUsize::get).min(worthwhile)
    }
}

/// Runs `work` on every job, on up to `threads` threads. The caller is one of them, so the jobs are
/// done even if the system refuses to start another.
pub(crate) fn share_out<Job>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) {
    if threads == 1 {
        return jobs.for_each(work);
    }
    let jobs = Mutex::new(jobs);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    with_helpers(threads - 1, drain, drain);
}

/// Runs `own_work` here, and `help` on up to `helpers` other threads: fewer if the system refuses some.
pub(crate) fn with_helpers(helpers: usize, help: impl Fn() + Sync, own_work: impl FnOnce()) {
    // A thread that gets its stack, but not the little that it needs next, ends the process.
    let mut helpers = helpers;
    while helpers > 0 && !memory::has_address_space(helpers.saturating_mul(ROOM_PER_THREAD)) {
        helpers /= 2;
    }
    thread::scope(|scope| {
        for _ in 0..helpers {
            let _ = thread::Builder::new().spawn_scoped(scope, &help);
        }
        own_work();
    });
}
