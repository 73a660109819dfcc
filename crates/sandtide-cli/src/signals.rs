//! Requests to stop, for the commands that must tidy up first.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once};

use sandtide_files::Outputs;
use signal_hook::{SigId, consts, flag, low_level};

#[cfg(unix)]
const STOPS: [i32; 4] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const STOPS: [i32; 3] = [consts::SIGINT, consts::SIGBREAK, consts::SIGTERM];

/// A signal that is ignored, as under `nohup`, stays so.
fn stops() -> impl Iterator<Item = i32> {
    STOPS.into_iter().filter(|&signal| !is_ignored(signal))
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

/// Ends the program as a signal would have.
fn end_by(signal: i32) {
    if cfg!(windows) {
        const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
        low_level::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    }
    let _ = low_level::emulate_default_handler(signal);
}

/// From now on, such a signal deletes half-written outputs before it ends the program.
pub fn tidy_outputs_on_stop() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| on_stop(|signal| Outputs::abandon_all(|| end_by(signal))));
}

#[cfg(unix)]
fn on_stop(act: fn(i32)) {
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let watch = move || {
        let signals = signal_hook::iterator::Signals::new(stops());
        drop(ready);
        signals.ok()?.forever().next().map(act)
    };
    // Without the thread, the signals keep their usual effect.
    let _ = std::thread::Builder::new().spawn(watch);
    let _ = is_ready.recv();
}

#[cfg(windows)]
fn on_stop(act: fn(i32)) {
    for signal in stops() {
        // SAFETY: Windows runs a handler on a thread of its own, where it may do anything.
        let _ = unsafe { low_level::register(signal, move || act(signal)) };
    }
}

/// A write past `ulimit -f` then fails like one to a full disk, instead of ending the program.
pub fn survive_file_size_limit() {
    // Unlike ignoring it, a handler is not handed down to the programs that `check` starts.
    #[cfg(unix)]
    if !is_ignored(consts::SIGXFSZ) {
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }
}

/// Ends the program once its terminal is closed. The reader of keys would spin on that for good, and
/// there is no terminal left to restore.
pub fn exit_on_hangup() {
    #[cfg(unix)]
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
