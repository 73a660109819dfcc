//! Running the engine from Python.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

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

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
