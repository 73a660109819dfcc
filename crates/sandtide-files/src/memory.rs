//! Refusing work that the machine cannot hold, before the system has to kill it.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::Result;
use crate::error::refuse;

/// Not worth asking the system about.
const SMALL: f64 = 64e6;

/// The bytes that this process could have, with the limits of its container and of `ulimit -v`.
pub(crate) fn capacity() -> f64 {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    );
    let machine = system.total_memory() + system.total_swap();
    let limit = system
        .cgroup_limits()
        .map_or(machine, |limits| machine.min(limits.total_memory + limits.free_swap));
    let limit = if limit == 0 { u64::MAX } else { limit };
    #[cfg(unix)]
    let limit = limit
        .min(rustix::process::getrlimit(rustix::process::Resource::As).current.unwrap_or(limit));
    limit as f64
}

/// Fails if a grid of this shape needs more memory than the machine has.
pub fn require_memory(shape: sandtide::Shape, bytes_per_cell: usize) -> Result<()> {
    require_bytes(&format!("{shape} cells"), shape.cell_count() as f64 * bytes_per_cell as f64)
}

pub(crate) fn require_bytes(what: &str, needed: f64) -> Result<()> {
    if needed > SMALL && needed > capacity() {
        let (needed, capacity) = (needed / 1e9, capacity() / 1e9);
        refuse!("{what} need {needed:.1} GB of memory, but this process can have {capacity:.1} GB");
    }
    Ok(())
}
