//! Requests to stop, for the commands that must tidy up first.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::Once;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// From now on, such a request deletes half-written outputs before it ends the program.
pub fn tidy_outputs_on_stop() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(abandon_outputs_on_stop);
}
