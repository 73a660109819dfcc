//! Running the engine from Python.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use sandtide::{Engine, Error};

pub type Threads = Option<NonZeroUsize>;

/// Runs `work` without the interpreter's lock. An exception from a signal handler, such as
/// `KeyboardInterrupt`, cancels it.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Engine) -> sandtide::Result<T> + Send,
) -> PyResult<T> {
    let interruption = Arc::new(OnceLock::<PyErr>::new());
    let noted = Arc::clone(&interruption);
    let engine =
        Engine::default().threads(threads).on_progress(move |_| {
            match Python::try_attach(|py| py.check_signals()) {
                Some(Err(exception)) => {
                    noted.get_or_init(|| exception);
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            }
        });
    let result = py.detach(|| work(&engine));
    result.map_err(|error| interruption.get().map_or_else(|| raise(error), |e| e.clone_ref(py)))
}

/// Like [`run`], for work that is parallel outside the engine too. It gets threads of its own, which keep
/// to the cap and cannot be lost in a fork. Only this thread sees signals, so it waits and watches.
pub fn run_on_pool<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Engine) -> sandtide_files::Result<T> + Send,
) -> PyResult<T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(cores, |threads| cores.min(threads.get())))
        .build();
    let pool = pool.map_err(|cause| PyMemoryError::new_err(cause.to_string()))?;
    let interruption = Arc::new(OnceLock::<PyErr>::new());
    let noted = Arc::clone(&interruption);
    let engine = Engine::default().threads(threads).on_progress(move |_| {
        noted.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (done, results) = mpsc::channel();
            scope.spawn(move |_| _ = done.send(work(&engine)));
            loop {
                match results.recv_timeout(Duration::from_millis(50)) {
                    Err(RecvTimeoutError::Timeout) => {}
                    // Without a result the work has panicked, and the scope passes that on.
                    result => return result.ok(),
                }
                if let Some(Err(exception)) = Python::try_attach(|py| py.check_signals()) {
                    interruption.get_or_init(|| exception);
                }
            }
        })
    });
    match interruption.get() {
        Some(exception) => Err(exception.clone_ref(py)),
        None => result.expect("the work has ended").map_err(crate::advice::refuse),
    }
}

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
