//! Signals, and the closing of the terminal.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sandtide_files::Outputs;
use signal_hook::{SigId, consts, flag, low_level};

const STOPS: [i32; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];

/// A signal that is ignored, as under `nohup`, stays so.
fn stops() -> impl Iterator<Item = i32> {
    STOPS.into_iter().filter(|&signal| !is_ignored(signal))
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Ends the program as a signal would have.
fn end_by(signal: i32) {
    let _ = low_level::emulate_default_handler(signal);
}

pub(super) fn abandon_outputs_on_stop() {
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let watch = move || {
        let signals = signal_hook::iterator::Signals::new(stops());
        drop(ready);
        signals.ok()?.forever().next().map(|signal| Outputs::abandon_all(|| end_by(signal)))
    };
    // Without the thread, the signals keep their usual effect.
    let _ = std::thread::Builder::new().spawn(watch);
    let _ = is_ready.recv();
}

/// A write past `ulimit -f` then fails like one to a full disk, instead of ending the program.
pub fn survive_file_size_limit() {
    // Unlike ignoring it, a handler is not handed down to the programs that `check` starts.
    if !is_ignored(consts::SIGXFSZ) {
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }
}

/// Ends the program once its terminal is closed. The reader of keys would spin on that for good, and
/// there is no terminal left to restore.
pub fn exit_on_hangup() {
    let _ = std::thread::Builder::new().spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let terminal = io::stdout();
        let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().contains(PollFlags::HUP) {
            low_level::exit(128 + consts::SIGHUP);
        }
    });
}

/// Holds back such a signal. When this is dropped, one that has come ends the program as it would have.
pub struct Signals {
    caught: Arc<AtomicUsize>,
    hooks: Vec<SigId>,
}

impl Signals {
    pub fn hold() -> io::Result<Self> {
        let caught = Arc::new(AtomicUsize::new(0));
        let hook = |signal: i32| flag::register_usize(signal, caught.clone(), signal as usize);
        Ok(Self { hooks: stops().map(hook).collect::<io::Result<_>>()?, caught })
    }

    pub fn has_come(&self) -> bool {
        self.caught.load(Ordering::Relaxed) != 0
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        if self.has_come() {
            end_by(self.caught.load(Ordering::Relaxed) as i32);
        }
        // Only a little printing follows, so it does no harm that the signals now do nothing.
        self.hooks.drain(..).for_each(|hook| _ = low_level::unregister(hook));
    }
}
