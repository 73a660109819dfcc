//! How much memory this process can have.

use sandtide_geo::Budget;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The least of the machine's memory, its container's, and what is left under `ulimit -v`.
pub fn budget() -> Budget {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    );
    let machine = system.total_memory() + system.total_swap();
    let limit = system
        .cgroup_limits()
        .map_or(machine, |limits| machine.min(limits.total_memory + limits.free_swap));
    let limit = if limit == 0 { u64::MAX } else { limit };
    Budget { bytes: address_space_left(system).map_or(limit, |left| left.min(limit)) as f64 }
}

#[cfg(unix)]
fn address_space_left(mut system: System) -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    let taken = sysinfo::get_current_pid().ok().and_then(|own| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[own]),
            false,
            ProcessRefreshKind::nothing().with_memory(),
        );
        Some(system.process(own)?.virtual_memory())
    });
    Some(limit.saturating_sub(taken.unwrap_or(0)))
}

#[cfg(not(unix))]
fn address_space_left(_: System) -> Option<u64> {
    None
}
