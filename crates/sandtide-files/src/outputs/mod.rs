//! Files that appear whole and together, or not at all.

mod commit;
mod raster;
mod temporary;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::InFile;
use crate::{Error, Inputs, Result};

pub(crate) use commit::lock_folder;

/// Results under temporary names. Unless they are [committed](Self::commit), nothing changes.
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    changes: Vec<Change>,
}

/// What becomes of one file.
#[derive(Debug)]
struct Change {
    target: PathBuf,
    /// `None` removes it.
    contents: Option<TempPath>,
}

impl Outputs {
    /// None may replace a file that `inputs` has read so far.
    pub fn sparing(inputs: &Inputs) -> Self {
        let mut outputs = Self::default();
        for input in inputs.files() {
            outputs.protect(input);
        }
        outputs
    }

    /// Keeps the outputs off one more input.
    pub fn protect(&mut self, input: &Path) {
        self.inputs.extend(dunce::canonicalize(input));
    }

    /// Fails if `path` cannot be an output. Gives the real file that it stands for.
    pub fn check(&self, path: &Path) -> Result<PathBuf> {
        self.resolve(path).in_file(path)
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let (Ok(folder), Some(name)) = (dunce::canonicalize(folder_of(path)), path.file_name())
        else {
            return Err(Error::NoFolder);
        };
        let target = dunce::canonicalize(path).unwrap_or_else(|_| folder.join(name));
        if self.inputs.contains(&target) {
            return Err(Error::IsInput);
        }
        if self.changes.iter().any(|change| change.target == target) {
            return Err(Error::NameTaken);
        }
        if target.exists() && !target.is_file() {
            return Err(Error::NotAFile);
        }
        Ok(target)
    }

    /// Writes the contents of `path` under a temporary name beside it.
    pub fn stage<E: Into<Error>>(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<File>) -> std::result::Result<(), E>,
    ) -> Result<()> {
        let target = self.check(path)?;
        let contents = temporary::write_beside(&target, |file| write(file).map_err(Into::into))
            .in_file(path)?;
        self.changes.push(Change { target, contents: Some(contents) });
        Ok(())
    }

    /// Stages a text file.
    pub fn stage_text(&mut self, path: &Path, text: &str) -> Result<()> {
        self.stage(path, |file| file.write_all(text.as_bytes()))
    }

    /// Stages the removal of a file that would mislead beside the new ones, if it is there by then.
    pub(crate) fn stage_removal(&mut self, path: &Path) -> Result<()> {
        let target = self.check(path)?;
        self.changes.push(Change { target, contents: None });
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
