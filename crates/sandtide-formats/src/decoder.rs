//! What every reader shares: the files, the user's options and the notes.

use std::path::{Path, PathBuf};

use sandtide_geo::{Budget, Crs, Extent, column_key, excerpt};
use sandtide_text::decode;

use crate::archive::Sought;
use crate::dataset::{Dataset, Target};
use crate::format::Format;
use crate::store::File;
use crate::table::Table;
use crate::{Error, Note, Result, Store, workbook};

/// What holds for all the inputs of one run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The band to read from rasters that have several, from 1.
    pub band: Option<usize>,
    /// The variable to read from NetCDF files that have several.
    pub variable: Option<String>,
    /// The system of the inputs that lack one.
    pub crs: Option<Crs>,
    /// A file that needs more memory than this is refused.
    pub budget: Budget,
}

/// What is needed of a vector layer.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The others are not decoded.
    pub columns: Columns,
    /// The layer is read as roads.
    pub roads: Option<RoadsWanted>,
    /// Whether a table's row without a place is an error. Otherwise it is an empty feature.
    pub needs_places: bool,
}

impl Wanted {
    /// The shapes with some columns.
    pub fn of(columns: Columns) -> Self {
        Self { columns, ..Self::default() }
    }

    /// The same, where leaving out a row would make a result too hopeful.
    pub fn placed(columns: Columns) -> Self {
        Self { needs_places: true, ..Self::of(columns) }
    }
}

/// Gives the value of a key, or nothing.
pub type Tags<'a, 'b> = &'a dyn Fn(&str) -> &'b str;

/// Which of OpenStreetMap's ways are roads.
#[derive(Clone, Debug)]
pub struct RoadsWanted {
    /// Only those here matter. `None` means everywhere.
    pub within: Option<Extent>,
    /// What kind of road a way is.
    pub class_of: for<'b> fn(Tags<'_, 'b>) -> &'b str,
    /// Whether it is open.
    pub may_use: fn(Tags<'_, '_>) -> bool,
    /// Whom a node stops, as the key of the tag that says so. That is `access` for everyone.
    pub stops: fn(Tags<'_, '_>) -> Option<&'static str>,
    /// The tags that become columns. `highway` holds a road's class, whichever tag gives that.
    pub keys: Vec<&'static str>,
}

/// A choice of a layer's attributes.
#[derive(Clone, Copy, Debug, Default)]
pub enum Columns {
    /// Only the shapes matter.
    #[default]
    None,
    /// Those with these [keys](column_key).
    Keys(&'static [&'static str]),
    /// Those whose names it accepts.
    Where(fn(&str) -> bool),
    /// Every one.
    All,
}

impl Columns {
    pub(crate) fn include(self, name: &str) -> bool {
        match self {
            Self::None => false,
            Self::Keys(keys) => keys.contains(&&*column_key(name)),
            Self::Where(is_wanted) => is_wanted(name),
            Self::All => true,
        }
    }
}

/// Reads the files of a store. A path may end in `:LAYER`, `:VARIABLE`, `:SHEET`, `:X,Y` or, for a zip, `:FILE`.
/// A file's format is recognized by its contents. An error names a file
/// only if it is not the one that was asked for.
pub struct Decoder<'a> {
    /// Supplies the files and their companions.
    pub store: &'a mut dyn Store,
    /// The user's choices.
    pub options: &'a Options,
    /// Takes what there is to say.
    pub notes: &'a mut Vec<Note>,
}

impl Decoder<'_> {
    /// Decodes a delimited table.
    pub(crate) fn table<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Decoder, &Table) -> Result<T>,
    ) -> Result<T> {
        Dataset::open(self, path, Sought::Table)?.read(self, |decoder, target| {
            let is_filled = |table: &Table| table.rows().next().is_some();
            decoder.with_table(target, target.part.as_deref(), &is_filled, read)
        })
    }

    /// Decodes a file of text as a table, or the sheet of a workbook that is named or else wanted.
    pub(crate) fn with_table<T>(
        &mut self,
        target: &Target,
        sheet: Option<&str>,
        is_wanted: &dyn Fn(&Table) -> bool,
        read: impl FnOnce(&mut Decoder, &Table) -> Result<T>,
    ) -> Result<T> {
        if target.format == Format::Workbook {
            let text = workbook::sheet(&target.file, sheet, is_wanted, self.options.budget)?;
            return read(self, &Table::of_sheet(&text));
        }
        if let Some(name) = sheet {
            return Err(Error::NoParts(excerpt(name)));
        }
        self.with_text(&target.file, |decoder, text| read(decoder, &Table::new(text)?))
    }

    /// Decodes a file of text. There must be room for the text and for what is made of it.
    pub(crate) fn with_text<T>(
        &mut self,
        file: &File,
        read: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<T> {
        read(self, &decode(&file.bytes(self.options.budget, 2.0)?))
    }

    /// Reads the file beside `file` that has one of these extensions, in either case, in place of its
    /// own or after it.
    pub(crate) fn companion<T>(
        &mut self,
        file: &File,
        extensions: &[&str],
        read: impl FnOnce(&mut Self, &File) -> Result<T>,
    ) -> Result<Option<T>> {
        let spellings =
            extensions.iter().flat_map(|ending| [ending.to_string(), ending.to_uppercase()]);
        let candidates = spellings.flat_map(|ending| {
            [file.path.with_added_extension(&ending), file.path.with_extension(&ending)]
        });
        self.first_of(file, candidates, read)
    }

    /// Reads the first of these companions of `file` that is there.
    pub(crate) fn first_of<T>(
        &mut self,
        file: &File,
        paths: impl IntoIterator<Item = PathBuf>,
        read: impl FnOnce(&mut Self, &File) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(path) = paths.into_iter().find(|path| self.store.has(path)) else {
            return Ok(None);
        };
        let result = self
            .store
            .open(&path)
            .and_then(|source| read(self, &File { path: path.clone(), source, ..*file }));
        result.map(Some).map_err(|cause| cause.in_file(&path))
    }

    /// The system in the `.prj` beside `file`, if there is one. The user's stands in for an unreadable one.
    pub(crate) fn prj(&mut self, file: &File) -> Result<Option<Crs>> {
        let read = |decoder: &mut Self, prj: &File| {
            decoder.with_text(prj, |decoder, text| decoder.system(prj, text))
        };
        Ok(self.companion(file, &["prj"], read)?.flatten())
    }

    /// The system that `file` gives in well-known text, or the user's if that is unreadable.
    pub(crate) fn system(&mut self, file: &File, wkt: &str) -> Result<Option<Crs>> {
        let wkt =
            wkt.trim_matches(|character: char| character.is_whitespace() || character == '\0');
        if wkt.is_empty() {
            return Ok(None);
        }
        Ok(Some(Crs::from_wkt(wkt).or_else(|cause| self.stand_in(file).ok_or(cause))?))
    }

    /// The user's system, if there is one, in place of one that cannot be read.
    pub(crate) fn stand_in(&mut self, file: &File) -> Option<Crs> {
        let crs = self.options.crs.clone()?;
        self.notes.push(Note::SystemUnreadable { file: file.name(), crs: crs.clone() });
        Some(crs)
    }
}
