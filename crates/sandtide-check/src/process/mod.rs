//! A child and all that it starts, as one thing that can be measured and ended.

use std::process::ExitStatus;

#[cfg(target_os = "linux")]
mod family;
#[cfg(all(unix, not(target_os = "linux")))]
#[path = "family_unseen.rs"]
mod family;
#[cfg(unix)]
mod group;
#[cfg(not(unix))]
#[path = "group_unsupported.rs"]
mod group;

pub(crate) use group::{Group, Launcher, describe};

pub(crate) struct Exit {
    pub status: ExitStatus,
    /// In bytes, or 0 if the system's figure says nothing about the child.
    pub peak_memory: u64,
}
