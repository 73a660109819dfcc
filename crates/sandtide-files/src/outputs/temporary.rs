//! Half-written files, and clearing them away when the process must end.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};
use std::time::Duration;

use tempfile::TempPath;

use super::{Outputs, folder_of};
use crate::Result;

/// Every temporary name that this process has used. It is locked while one is made or renamed.
static NAMES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static BEFORE_STAGING: OnceLock<fn()> = OnceLock::new();

pub(super) fn names() -> MutexGuard<'static, Vec<PathBuf>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Outputs {
    /// From now on, `prepare` runs before any file is staged. A program can then watch for signals.
    pub fn before_staging(prepare: fn()) {
        let _ = BEFORE_STAGING.set(prepare);
    }

    /// Deletes whatever any thread has staged, and lets `end` stop the process before more can be. It
    /// waits for a commit to finish, but not for ever, since the caller may be in the middle of one.
    pub fn abandon_all(end: impl FnOnce()) {
        for _ in 0..1000 {
            let names = match NAMES.try_lock() {
                Ok(names) => names,
                Err(TryLockError::Poisoned(names)) => names.into_inner(),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(Duration::from_millis(10));
                    continue;
                }
            };
            for name in names.iter() {
                _ = fs::remove_file(name);
            }
            return end();
        }
        end();
    }
}

/// The new file has the rights of the one that it is to replace, from before anything is in it.
pub(super) fn write_beside(
    target: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<TempPath> {
    BEFORE_STAGING.get().inspect(|prepare| prepare());
    let earlier = fs::metadata(target).ok();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if earlier.is_some() {
        0o600
    } else {
        0o666
    }));
    let (file, temporary) = {
        let mut names = names();
        let made =
            builder.prefix(".sandtide-").suffix(".partial").tempfile_in(folder_of(target))?;
        names.push(made.path().into());
        made.into_parts()
    };
    if let Some(earlier) = &earlier {
        inherit_rights(&file, earlier);
    }
    let mut file = BufWriter::with_capacity(1 << 20, file);
    write(&mut file)?;
    // A full disk may only show here, and a crash must not leave the real name on an empty file.
    file.into_inner().map_err(|failure| failure.into_error())?.sync_data()?;
    Ok(temporary)
}

/// Where the system refuses, the file stays private, which loses nothing.
#[cfg(unix)]
fn inherit_rights(file: &File, earlier: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // What one group was allowed must not pass to another.
    let allowed = if fchown(file, None, Some(earlier.gid())).is_ok() { 0o777 } else { 0o707 };
    let _ = file.set_permissions(fs::Permissions::from_mode(earlier.mode() & allowed));
    let _ = fchown(file, Some(earlier.uid()), None);
}

#[cfg(not(unix))]
fn inherit_rights(_: &File, _: &fs::Metadata) {}
