//! Requests to stop, for the commands that must tidy up first.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::{SigId, consts, flag, low_level};

#[cfg(unix)]
const STOPS: [i32; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const STOPS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

/// Holds back such a signal. When this is dropped, one that has come ends the program as it would have.
pub struct Signals {
    caught: Arc<AtomicUsize>,
    hooks: Vec<SigId>,
}

impl Signals {
    pub fn hold() -> io::Result<Self> {
        let caught = Arc::new(AtomicUsize::new(0));
        let hook = |&signal: &i32| flag::register_usize(signal, caught.clone(), signal as usize);
        Ok(Self { hooks: STOPS.iter().map(hook).collect::<io::Result<_>>()?, caught })
    }

    pub fn has_come(&self) -> bool {
        self.caught.load(Ordering::Relaxed) != 0
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        if self.has_come() {
            let _ = low_level::emulate_default_handler(self.caught.load(Ordering::Relaxed) as i32);
        }
        // Only a little printing follows, so it does no harm that the signals now do nothing.
        self.hooks.drain(..).for_each(|hook| _ = low_level::unregister(hook));
    }
}
