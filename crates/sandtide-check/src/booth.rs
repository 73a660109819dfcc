//! The folders that belong to one program, and what it may touch beyond them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::process::{Fence, Rights};

#[derive(Debug)]
pub(crate) struct Booth(TempDir);

impl Booth {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let booth = Self(tempfile::Builder::new().prefix("booth-").tempdir_in(folder)?);
        for folder in [booth.build(), booth.streams(), booth.desk()] {
            fs::create_dir(folder)?;
        }
        Ok(booth)
    }

    /// For the compiler's files.
    pub fn build(&self) -> PathBuf {
        self.0.path().join("build")
    }

    /// For the files that stand for standard input, output and error.
    pub fn streams(&self) -> PathBuf {
        self.0.path().join("streams")
    }

    /// Where a solution runs.
    pub fn desk(&self) -> PathBuf {
        self.0.path().join("desk")
    }

    /// Removes what the last run left, so that no answer depends on the inputs before it.
    pub fn clear_desk(&self) -> io::Result<()> {
        // The folder itself stays, since the fence knows it by its identity and not by its name.
        if !fs::read_dir(self.desk()).is_ok_and(|mut files| files.next().is_none()) {
            // A run can make its files hard to delete, but that must not hold up the check.
            let _ = fs::set_permissions(self.desk(), fs::metadata(self.build())?.permissions());
            let left = tempfile::tempdir_in(&self.0)?;
            for file in fs::read_dir(self.desk())?.flatten() {
                let _ = fs::rename(file.path(), left.path().join(file.file_name()));
            }
        }
        Ok(())
    }

    /// Lets a child read the `open` places, its `own` source and this booth, and write in one folder.
    pub fn fence(&self, open: &[PathBuf], own: &Path, write: &Path) -> io::Result<Fence> {
        let streams = self.streams();
        let read = open.iter().map(PathBuf::as_path).chain([own, self.0.path()]).collect();
        // It may reopen `/dev/stdout`, but not put a link in its place for the check to follow.
        Fence::new(&Rights { read, overwrite: vec![&streams], write })
    }
}

/// The files and folders that together are everything except the `hidden` ones. Landlock only allows,
/// so these are the other entries of each folder on the way to one of those.
pub(crate) fn all_but(hidden: &[PathBuf]) -> Vec<PathBuf> {
    let hidden: HashSet<PathBuf> = hidden.iter().flat_map(fs::canonicalize).collect();
    let above: HashSet<&Path> = hidden.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    let mut open = Vec::new();
    for folder in &above {
        if folder.ancestors().any(|outer| hidden.contains(outer)) {
            continue;
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            // What a link leads to is open, or not, under its own name.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if !is_link && !hidden.contains(&path) && !above.contains(&*path) {
                open.push(path);
            }
        }
    }
    open
}
