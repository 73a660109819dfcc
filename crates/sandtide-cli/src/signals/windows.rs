//! Ctrl-C, Ctrl-Break and the closing of the console. Windows runs the newest handler, on a thread
//! of its own. `signal_hook` would go through the C library, and crashes there under Wine.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use sandtide_files::Outputs;
use windows_sys::Win32::Foundation::{FALSE, STATUS_CONTROL_C_EXIT, TRUE};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

static HAS_COME: AtomicBool = AtomicBool::new(false);

fn set_handler(handler: extern "system" fn(u32) -> BOOL, is_wanted: bool) -> io::Result<()> {
    // SAFETY: a handler is safe code, and lasts as long as the program.
    match unsafe { SetConsoleCtrlHandler(Some(handler), is_wanted.into()) } {
        FALSE => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Ends the program as Ctrl-C would have.
fn end() {
    signal_hook::low_level::exit(STATUS_CONTROL_C_EXIT);
}

extern "system" fn abandon_outputs(_event: u32) -> BOOL {
    Outputs::abandon_all(end);
    TRUE
}

extern "system" fn remember(_event: u32) -> BOOL {
    HAS_COME.store(true, Ordering::Relaxed);
    TRUE
}

pub(super) fn abandon_outputs_on_stop() {
    // Without the handler, Ctrl-C keeps its usual effect.
    let _ = set_handler(abandon_outputs, true);
}

/// Holds back Ctrl-C. When this is dropped, one that has come ends the program as it would have.
pub struct Signals {
    has_come: &'static AtomicBool,
}

impl Signals {
    pub fn hold() -> io::Result<Self> {
        set_handler(remember, true).map(|()| Self { has_come: &HAS_COME })
    }

    pub fn has_come(&self) -> bool {
        self.has_come.load(Ordering::Relaxed)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        if self.has_come() {
            end();
        }
        let _ = set_handler(remember, false);
    }
}
