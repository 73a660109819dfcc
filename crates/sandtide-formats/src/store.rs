//! Where bytes come from.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandtide_geo::Budget;

use crate::Result;

/// The bytes of one file, which several threads may read at once.
pub trait Source: Send + Sync {
    /// How many there are.
    fn size(&self) -> u64;

    /// Fills `bytes` with those from `offset` on, or fails.
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()>;
}

/// Files by name, such as a disk or a zip archive. A dataset is often several: a shapefile has its
/// `.dbf` and `.prj` beside it.
pub trait Store {
    /// Whether there is a file of this name.
    fn has(&self, path: &Path) -> bool;

    /// Its bytes.
    fn open(&mut self, path: &Path) -> Result<Arc<dyn Source>>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        rest.unwrap_or_default().read_exact(bytes)
    }
}

/// Files that are in memory already.
impl Store for BTreeMap<PathBuf, Arc<Vec<u8>>> {
    fn has(&self, path: &Path) -> bool {
        self.contains_key(path)
    }

    fn open(&mut self, path: &Path) -> Result<Arc<dyn Source>> {
        Ok(self.get(path).ok_or(io::Error::from(io::ErrorKind::NotFound))?.clone())
    }
}

/// An open file.
#[derive(Clone)]
pub(crate) struct File {
    /// Its name in its store.
    pub path: PathBuf,
    pub source: Arc<dyn Source>,
    pub is_zipped: bool,
}

impl File {
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// How GDAL's commands are told of it.
    pub fn gdal_name(&self) -> String {
        format!("{}{}", if self.is_zipped { "/vsizip/" } else { "" }, self.name())
    }

    /// The bytes that a header points to. Nothing is allocated unless the file has them.
    pub fn range(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        if offset.saturating_add(length as u64) > self.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length)?;
        bytes.resize(length, 0);
        self.source.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// Its first bytes, or all of a shorter file.
    pub fn start(&self, length: u64) -> Result<Vec<u8>> {
        Ok(self.range(0, self.size().min(length) as usize)?)
    }

    /// All of it, if there is room for `copies` of it.
    pub fn bytes(&self, budget: Budget, copies: f64) -> Result<Vec<u8>> {
        budget.require(self.size() as f64 * copies, || format!("its {} bytes", self.size()))?;
        Ok(self.range(0, usize::try_from(self.size()).unwrap_or(usize::MAX))?)
    }

    pub fn reader(&self) -> Reader {
        BufReader::with_capacity(1 << 16, Cursor { source: self.source.clone(), offset: 0 })
    }
}

pub(crate) type Reader = BufReader<Cursor>;

pub(crate) struct Cursor {
    source: Arc<dyn Source>,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.source.size().saturating_sub(self.offset).min(bytes.len() as u64);
        self.source.read_at(self.offset, &mut bytes[..count as usize])?;
        self.offset += count;
        Ok(count as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.source.size().checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
