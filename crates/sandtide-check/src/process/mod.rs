//! A child and all that it starts, as one thing that can be measured and ended.

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(target_os = "linux")]
mod family;
// Linux tests it too, since it uses nothing that only macOS has.
#[cfg(all(unix, any(test, not(target_os = "linux"))))]
#[cfg_attr(target_os = "linux", expect(dead_code))]
mod family_listed;
#[cfg(unix)]
mod group;
#[cfg(windows)]
mod job;

#[cfg(all(unix, not(target_os = "linux")))]
use family_listed as family;
#[cfg(unix)]
pub(crate) use group::{Group, Launcher, describe};
#[cfg(windows)]
pub(crate) use job::{Group, Launcher, describe};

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
