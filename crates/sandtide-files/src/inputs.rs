//! What holds for all the inputs of one run.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Crs;

/// Something that the user should know, which does not stop the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// An assumption that is usually right.
    Remark(String),
    /// Something that may make the result wrong.
    Warning(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remark(text) => write!(f, "note: {text}"),
            Self::Warning(text) => write!(f, "warning: {text}"),
        }
    }
}

/// Reads files, and remembers which it has read and what there was to say about them.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The band to read from rasters that have several, from 1.
    pub band: Option<usize>,
    /// The system of the inputs that lack one.
    pub crs: Option<Crs>,
    /// The raster that [`Place::Below`](crate::Place::Below) speaks of.
    pub elevation: Option<PathBuf>,
    notes: Vec<Note>,
    pub(crate) files: Vec<PathBuf>,
}

impl Inputs {
    /// Everything noted so far, each once.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The texts of the warnings among the notes.
    pub fn warnings(&self) -> Vec<&str> {
        let texts = self.notes.iter().map(|note| match note {
            Note::Warning(text) => Some(text.as_str()),
            Note::Remark(_) => None,
        });
        texts.flatten().collect()
    }

    /// Adds a [`Note::Remark`].
    pub fn remark(&mut self, text: String) {
        self.note(Note::Remark(text));
    }

    /// Adds a [`Note::Warning`].
    pub fn warn(&mut self, text: String) {
        self.note(Note::Warning(text));
    }

    fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The file beside `path` that has one of these extensions, in either case, in place of its own
    /// or after it.
    pub(crate) fn sidecar(&mut self, path: &Path, extensions: &[&str]) -> Option<PathBuf> {
        let spellings =
            extensions.iter().flat_map(|ending| [ending.to_string(), ending.to_uppercase()]);
        let mut candidates = spellings
            .flat_map(|ending| [path.with_added_extension(&ending), path.with_extension(&ending)]);
        candidates
            .find(|candidate| candidate.is_file())
            .inspect(|found| self.files.push(found.clone()))
    }

    /// The system in the `.prj` file beside `path`, if there is one.
    pub(crate) fn sidecar_crs(&mut self, path: &Path) -> crate::Result<Option<Crs>> {
        use crate::error::InFile;
        let Some(prj) = self.sidecar(path, &["prj"]) else { return Ok(None) };
        let bytes = std::fs::read(&prj).in_file(&prj)?;
        let text = crate::table::decode(&bytes);
        (!text.trim().is_empty()).then(|| Crs::from_wkt(text.trim())).transpose().in_file(&prj)
    }
}
