//! A child and all that it starts, as one thing that can be measured and ended.

use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

#[cfg(target_os = "linux")]
mod family;
// Linux tests it too, since it uses nothing that only macOS has.
#[cfg(all(unix, any(test, not(target_os = "linux"))))]
#[cfg_attr(target_os = "linux", expect(dead_code))]
mod family_listed;
#[cfg(target_os = "linux")]
mod fence;
#[cfg(unix)]
mod group;
#[cfg(windows)]
mod job;
#[cfg(not(target_os = "linux"))]
mod no_fence;

#[cfg(all(unix, not(target_os = "linux")))]
use family_listed as family;
#[cfg(target_os = "linux")]
pub(crate) use fence::Fence;
#[cfg(unix)]
pub(crate) use group::{Group, Launcher, describe};
#[cfg(windows)]
pub(crate) use job::{Group, Launcher, describe};
#[cfg(not(target_os = "linux"))]
pub(crate) use no_fence::Fence;

/// The files and folders that a child may touch.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) struct Rights<'a> {
    pub read: Vec<&'a Path>,
    /// It may write to the files there, but neither make nor remove any.
    pub overwrite: Vec<&'a Path>,
    pub write: &'a Path,
}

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
