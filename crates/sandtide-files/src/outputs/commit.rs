//! Giving staged files their real names, all or none.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Change, Outputs, folder_of, temporary};
use crate::error::InFile;
use crate::{Error, Result};

/// What Windows says of a file that another program has open.
const SHARING_VIOLATION: i32 = 32;

/// How to take back one change.
struct Undo {
    target: PathBuf,
    /// `None` if there was no such file.
    earlier: Option<TempPath>,
}

/// Keeps other runs from committing to a folder until it is dropped, on systems that can.
pub(crate) fn lock_folder(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.lock().is_ok())
}

impl Outputs {
    /// Gives every file its real name. If one fails, those before it are put back as they were.
    pub fn commit(self) -> Result<()> {
        // In one order, so that two runs cannot wait for each other.
        let folders: BTreeSet<&Path> =
            self.changes.iter().map(|change| folder_of(&change.target)).collect();
        let _other_runs_wait: Vec<_> = folders.into_iter().map(lock_folder).collect();
        let _signals_wait = temporary::names();
        let mut done = Vec::new();
        match self.changes.into_iter().try_for_each(|change| apply(change, &mut done)) {
            Ok(()) => Ok(()),
            Err(cause) => Err(done.into_iter().rev().fold(cause, |cause, undo| undo.run(cause))),
        }
    }
}

fn apply(Change { target, contents }: Change, done: &mut Vec<Undo>) -> Result<()> {
    let earlier = set_aside(&target).in_file(&target)?;
    done.push(Undo { target: target.clone(), earlier });
    match contents {
        Some(contents) => contents.persist(&target).map_err(|failure| failure.error),
        None => remove_if_there(&target),
    }
    .in_file(&target)
}

/// Keeps a file under a second name. It stays in place too, where the file system has links.
fn set_aside(target: &Path) -> Result<Option<TempPath>> {
    if !target.exists() {
        return Ok(None);
    }
    if !target.is_file() {
        return Err(Error::NotAFile);
    }
    let link = |name: &Path| {
        // There, a file that is held open could be linked, but then neither replaced nor unlinked.
        if cfg!(windows) {
            return fs::rename(target, name);
        }
        match fs::hard_link(target, name) {
            Err(refusal) if refusal.kind() != ErrorKind::AlreadyExists => fs::rename(target, name),
            linked => linked,
        }
    };
    let kept = tempfile::Builder::new()
        .prefix(".sandtide-")
        .suffix(".earlier")
        .make_in(folder_of(target), link);
    match kept {
        Ok(kept) => Ok(Some(kept.into_temp_path())),
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => {
            Err(Error::HeldOpen)
        }
        Err(error) => Err(error.into()),
    }
}

fn remove_if_there(path: &Path) -> std::io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl Undo {
    /// Gives the error to report: the `cause`, and more if the earlier file cannot be put back.
    fn run(self, cause: Error) -> Error {
        let Some(mut earlier) = self.earlier else {
            let _ = remove_if_there(&self.target);
            return cause;
        };
        if fs::rename(&earlier, &self.target).is_ok() {
            return cause;
        }
        earlier.disable_cleanup(true);
        Error::NotRestored { cause: cause.into(), target: self.target, kept: earlier.to_path_buf() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_that_fails_midway_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let [replaced, removed, added, blocked] =
            ["a", "b", "c", "d"].map(|name| folder.path().join(name));
        for path in [&replaced, &removed] {
            fs::write(path, "earlier").unwrap();
        }
        let mut outputs = Outputs::default();
        outputs.stage_removal(&removed).unwrap();
        for path in [&replaced, &added, &blocked] {
            outputs.stage_text(path, "new").unwrap();
        }
        fs::create_dir(&blocked).unwrap();

        assert!(matches!(outputs.commit().unwrap_err().root(), Error::NotAFile));
        assert_eq!(
            [&replaced, &removed].map(|path| fs::read_to_string(path).unwrap()),
            ["earlier"; 2]
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
