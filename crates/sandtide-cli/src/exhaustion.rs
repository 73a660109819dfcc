//! Running out of memory is a refusal like any other, wherever it happens.
//!
//! Large jobs are refused before they start, from estimates. This catches what those miss, which would
//! otherwise abort, and leave half-written files.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use sandtide_files::Outputs;

/// While this is 0, the process is someone else's, such as Python's, and a failure is theirs to handle.
static RUNNING_COMMANDS: AtomicUsize = AtomicUsize::new(0);
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// The system's allocator, with the command's answer to a failure. A program that runs commands makes it its own.
pub struct Refusing;

/// Runs a command, during which a failed allocation ends the process with status 2.
pub fn refusing<T>(command: impl FnOnce() -> T) -> T {
    RUNNING_COMMANDS.fetch_add(1, Ordering::Relaxed);
    let result = command();
    RUNNING_COMMANDS.fetch_sub(1, Ordering::Relaxed);
    result
}

#[inline]
fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && RUNNING_COMMANDS.load(Ordering::Relaxed) > 0 {
        refuse(bytes);
    }
    memory
}

#[cold]
fn refuse(bytes: usize) {
    let end = || signal_hook::low_level::exit(crate::BAD_INPUT.into());
    if IS_ENDING.swap(true, Ordering::Relaxed) {
        // Another thread is tidying up, or this one failed again while it did.
        std::thread::sleep(Duration::from_secs(15));
        end();
    }
    let _ =
        writeln!(io::stderr(), "error: out of memory: this process cannot have {bytes} more bytes");
    Outputs::abandon_all(end);
}

// SAFETY: every call goes to the system's allocator as it is, and its result comes back as it is.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps this method's contract, which is the same.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
