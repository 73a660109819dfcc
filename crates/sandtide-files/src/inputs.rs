//! Reading a run's inputs from disk.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sandtide::LevelCurve;
use sandtide_formats::{
    ClassRow, Decoder, Options, ScenarioRow, Series, Source, SpeedRow, Storable, Store, Wanted,
    parse_level_curve,
};
use sandtide_geo::{Budget, Layer, Picture, Raster, TimeStep};

use crate::error::InFile;
use crate::{Error, Note, Result, hash};

/// Reads files, and remembers which it has read.
#[derive(Default)]
pub struct Inputs {
    options: Options,
    disk: Disk,
    /// If there are any, they stand in for the disk.
    held: Option<Held>,
    /// While a hash is wanted, the files that are opened.
    to_hash: Option<BTreeMap<PathBuf, Arc<dyn Source>>>,
}

/// Files in memory, by name.
pub type Held = BTreeMap<PathBuf, Arc<Vec<u8>>>;

impl Inputs {
    /// With no file read yet.
    pub fn new(options: Options) -> Self {
        Self {
            disk: Disk { budget: options.budget, ..Disk::default() },
            options,
            ..Self::default()
        }
    }

    /// Reads these files, and none from disk.
    pub fn in_memory(options: Options, files: Held) -> Self {
        Self { held: Some(files), ..Self::new(options) }
    }

    /// What holds for all the files.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Every file that has been read, companions included, each once.
    pub fn files(&self) -> &[PathBuf] {
        &self.disk.opened
    }

    /// One band of a raster.
    pub fn raster<F: Storable>(&mut self, path: &Path, notes: &mut Vec<Note>) -> Result<Raster<F>> {
        self.decode(notes, |decoder| decoder.raster(path)).in_file(path)
    }

    /// A raster in its own colors.
    pub fn picture(&mut self, path: &Path, notes: &mut Vec<Note>) -> Result<Picture> {
        self.decode(notes, |decoder| decoder.picture(path)).in_file(path)
    }

    /// Features or a raster, whichever the file holds.
    pub fn layer(&mut self, path: &Path, wanted: &Wanted, notes: &mut Vec<Note>) -> Result<Layer> {
        self.decode(notes, |decoder| decoder.layer(path, wanted)).in_file(path)
    }

    /// The curve in the table that `text` names, or else the one that it spells out.
    pub fn level_curve(&mut self, text: &str, notes: &mut Vec<Note>) -> Result<LevelCurve> {
        let path = Path::new(text);
        if !path.exists()
            && let Some(curve) = parse_level_curve(text)?
        {
            return Ok(curve);
        }
        self.decode(notes, |decoder| decoder.level_curve(path)).in_file(path)
    }

    /// The minutes and the shares in a table of departures. Its name may end in the unit of its times, as in `:s`.
    pub fn departures(&mut self, path: &Path, notes: &mut Vec<Note>) -> Result<Vec<(f64, f64)>> {
        let named = path.to_str().and_then(|text| text.rsplit_once(':'));
        let with_unit =
            named.and_then(|(name, unit)| Some((Path::new(name), Some(unit.parse().ok()?))));
        let (path, unit) = with_unit.unwrap_or((path, None));
        self.decode(notes, |decoder| decoder.departures(path, unit)).in_file(path)
    }

    /// The rows of a table of scenarios.
    pub fn scenarios(&mut self, path: &Path, notes: &mut Vec<Note>) -> Result<Vec<ScenarioRow>> {
        self.decode(notes, |decoder| decoder.scenarios(path)).in_file(path)
    }

    /// The rows of a land-cover table.
    pub fn classes(&mut self, path: &Path, notes: &mut Vec<Note>) -> Result<Vec<ClassRow>> {
        self.decode(notes, |decoder| decoder.classes(path)).in_file(path)
    }

    /// The rows of a table of speeds, for the classes in the roads' `column`.
    pub fn road_speeds(
        &mut self,
        path: &Path,
        column: &str,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<SpeedRow>> {
        self.decode(notes, |decoder| decoder.road_speeds(path, column)).in_file(path)
    }

    /// Calls `each` with every minute and its raster, in order of time. Only one raster is held at a time.
    pub fn series(
        &mut self,
        paths: &[PathBuf],
        unit: Option<TimeStep>,
        mut each: impl FnMut(f64, Raster<f64>) -> Result<()>,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let paths = &crate::expand_patterns(paths)?;
        let mut series = self.decode(notes, |decoder| Series::new(decoder, paths, unit))?;
        while let Some((minute, raster)) = self.decode(notes, |decoder| series.next(decoder))? {
            each(minute, raster)?;
        }
        Ok(())
    }

    /// Also gives a hash of the files that `read` opens, if it opens any.
    pub(crate) fn hashing<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Option<String>)> {
        self.to_hash = Some(BTreeMap::new());
        let result = read(self);
        let files = Vec::from_iter(self.to_hash.take().unwrap_or_default().into_values());
        let value = result?;
        let hash = (!files.is_empty()).then(|| hash::of_files(&files)).transpose()?;
        Ok((value, hash))
    }

    fn decode<T>(
        &mut self,
        notes: &mut Vec<Note>,
        read: impl FnOnce(&mut Decoder) -> sandtide_formats::Result<T>,
    ) -> Result<T> {
        let mut new = Vec::new();
        let store: &mut dyn Store = match &mut self.held {
            Some(files) => files,
            None => &mut self.disk,
        };
        let store = &mut Watched { store, opened: self.to_hash.as_mut() };
        let result = read(&mut Decoder { store, options: &self.options, notes: &mut new });
        notes.extend(new.into_iter().map(Note::from));
        result.map_err(|error| match error {
            sandtide_formats::Error::File { path, cause } => {
                Error::File { path, cause: unwrapped(*cause).into() }
            }
            other => unwrapped(other),
        })
    }
}

/// Callers then find a missing file or a lack of memory in one place, whoever met it.
fn unwrapped(error: sandtide_formats::Error) -> Error {
    match error {
        sandtide_formats::Error::Io(cause) => Error::Io(cause),
        sandtide_formats::Error::Geo(cause) => Error::Geo(cause),
        other => Error::Format(other),
    }
}

/// A store, and perhaps a list of what is opened in it.
struct Watched<'a> {
    store: &'a mut dyn Store,
    opened: Option<&'a mut BTreeMap<PathBuf, Arc<dyn Source>>>,
}

impl Store for Watched<'_> {
    fn has(&self, path: &Path) -> bool {
        self.store.has(path)
    }

    fn open(&mut self, path: &Path) -> sandtide_formats::Result<Arc<dyn Source>> {
        let file = self.store.open(path)?;
        if let Some(opened) = &mut self.opened {
            opened.insert(path.into(), Arc::clone(&file));
        }
        Ok(file)
    }
}

#[derive(Debug, Default)]
struct Disk {
    budget: Budget,
    opened: Vec<PathBuf>,
    seen: HashSet<PathBuf>,
}

impl Store for Disk {
    fn has(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn open(&mut self, path: &Path) -> sandtide_formats::Result<Arc<dyn Source>> {
        let file = File::open(path)?;
        if self.seen.insert(path.into()) {
            self.opened.push(path.into());
        }
        let metadata = file.metadata()?;
        if metadata.is_file() {
            return Ok(Arc::new(OpenFile { size: metadata.len(), file: file.into() }));
        }
        // A pipe can be read only once, and a device may never end.
        let mut bytes = Vec::new();
        let most = (self.budget.bytes / 4.0).min(LONGEST_PIPE) as u64;
        if file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            return Err(sandtide_formats::Error::LongPipe { most });
        }
        Ok(Arc::new(bytes))
    }
}

/// In bytes.
const LONGEST_PIPE: f64 = 1e9;

struct OpenFile {
    size: u64,
    file: Mutex<File>,
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes)
    }
}
