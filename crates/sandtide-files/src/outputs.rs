//! Files that appear whole and together, or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::{InFile, refuse};
use crate::{Inputs, Result};

/// Every temporary name that this process has used. It is locked while one is made or renamed.
static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn temporary_names() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Results under temporary names. Unless they are [committed](Self::commit), nothing changes.
#[derive(Debug)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    staged: Vec<(TempPath, PathBuf)>,
    outdated: Vec<PathBuf>,
}

impl Outputs {
    /// None may replace a file that `inputs` has read so far.
    pub fn new(inputs: &Inputs) -> Self {
        let inputs = inputs.files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        Self { inputs, staged: Vec::new(), outdated: Vec::new() }
    }

    /// Keeps the outputs off one more input.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.extend(input.canonicalize());
    }

    /// Fails if `path` cannot be an output. Gives the real file that it stands for.
    pub fn check(&self, path: &Path) -> Result<PathBuf> {
        self.resolve(path).in_file(path)
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (Ok(folder), Some(name)) = (folder.canonicalize(), path.file_name()) else {
            refuse!("its folder does not exist");
        };
        let target = path.canonicalize().unwrap_or_else(|_| folder.join(name));
        if self.inputs.contains(&target) {
            refuse!("it is one of the inputs; choose another name for the output");
        }
        if self.staged.iter().any(|(_, staged)| *staged == target) {
            refuse!("two outputs have this name");
        }
        if target.exists() && !target.is_file() {
            refuse!("it exists, and is not an ordinary file");
        }
        Ok(target)
    }

    /// Writes the contents of `path` under a temporary name beside it.
    pub fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let target = self.check(path)?;
        let temporary = write_beside(&target, write).in_file(path)?;
        self.staged.push((temporary, target));
        Ok(())
    }

    /// Stages a text file.
    pub fn stage_text(&mut self, path: &Path, text: &str) -> Result<()> {
        self.stage(path, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// Stages a file that describes another. Without `text`, an earlier one would mislead, and goes.
    pub(crate) fn stage_sidecar(&mut self, path: &Path, text: Option<&str>) -> Result<()> {
        match text {
            Some(text) if fs::read(path).is_ok_and(|old| old == text.as_bytes()) => Ok(()),
            Some(text) => self.stage_text(path, text),
            None if path.is_file() => self.check(path).map(|old| self.outdated.push(old)),
            None => Ok(()),
        }
    }

    /// Gives every file its real name.
    pub fn commit(self) -> Result<()> {
        let _all_or_none = temporary_names();
        for (temporary, target) in self.staged {
            temporary.persist(&target).map_err(|failure| failure.error).in_file(&target)?;
        }
        self.outdated.iter().try_for_each(|path| fs::remove_file(path).in_file(path))
    }

    /// Deletes whatever any thread has staged, and lets `end` stop the process before more can be.
    pub fn abandon_all(end: impl FnOnce()) {
        let names = temporary_names();
        names.iter().for_each(|name| _ = fs::remove_file(name));
        end();
    }
}

fn write_beside(
    target: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut names = temporary_names();
    let (file, temporary) =
        builder.prefix(".sandtide-").suffix(".partial").tempfile_in(folder)?.into_parts();
    names.push(temporary.to_path_buf());
    drop(names);
    let mut file = BufWriter::with_capacity(1 << 20, file);
    write(&mut file)?;
    // A full disk may only show here, and a crash must not leave the real name on an empty file.
    file.into_inner().map_err(|failure| failure.into_error())?.sync_data()?;
    Ok(temporary)
}
