//! A child and all that it starts, as one thing that can be measured and ended.

use std::process::ExitStatus;
use std::time::Duration;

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
    pub usage: Usage,
}

/// What a child and all that it started are known to have used. Either may be 0 for "not known now".
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// Processor time so far.
    pub time: Duration,
    /// Bytes that were held at one time.
    pub memory: u64,
}
