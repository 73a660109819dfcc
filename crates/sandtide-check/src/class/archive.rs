//! Zip archives, unpacked within limits and never outside their folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use sandtide_text::say;
use zip::ZipArchive;

use super::is_clutter;
use crate::{Error, Result};

/// For a class's archive and those within it together.
const MOST_BYTES: u64 = 1_000_000_000;
const MOST_FILES: usize = 100_000;

pub(super) fn is_one(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

pub(super) struct Unpacker<'a> {
    scratch: &'a Path,
    bytes_left: u64,
    files_left: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { scratch, bytes_left: MOST_BYTES, files_left: MOST_FILES }
    }

    /// Gives the new folder. A link is written as a plain file.
    pub fn unpack(&mut self, archive: &Path) -> Result<PathBuf> {
        let refuse = |cause: String| Error::Unusable(archive.into(), cause);
        let damaged =
            |cause: &dyn std::fmt::Display| refuse(say!("cannot unpack it: {cause}", cause));
        let file = File::open(archive).map_err(|error| Error::Unreadable(archive.into(), error))?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
        self.admit(&zip).map_err(refuse)?;

        let folder = tempfile::tempdir_in(self.scratch)?.keep();
        for (index, name) in names(&zip).iter().enumerate() {
            let Some(inner) = inner_path(name) else {
                return Err(refuse(say!(
                    "`{name}` would lie outside its folder",
                    name = name.escape_debug()
                )));
            };
            if inner.iter().any(|part| is_clutter(&part.to_string_lossy())) {
                continue;
            }
            let mut packed = zip.by_index(index).map_err(|error| damaged(&error))?;
            let size = packed.size();
            match write(&folder.join(inner), name.ends_with('/'), &mut packed, size)
                .map_err(Error::from)
            {
                Err(Error::System(error)) => {
                    return Err(damaged(&format!("{}: {error}", name.escape_debug())));
                }
                other => other?,
            }
        }
        Ok(folder)
    }

    /// Takes what an archive says that it holds from what is left.
    fn admit(&mut self, zip: &ZipArchive<BufReader<File>>) -> std::result::Result<(), String> {
        if zip.len() > self.files_left {
            return Err(say!("a class may have at most {most} files", most = MOST_FILES));
        }
        let mut bytes = 0_u64;
        for index in 0..zip.len() {
            bytes = bytes.saturating_add(zip.by_index_data(index).map_or(0, |file| file.size()));
        }
        if bytes > self.bytes_left {
            return Err(say!(
                "a class may unpack to at most {most} MB",
                most = MOST_BYTES / 1_000_000
            ));
        }
        self.files_left -= zip.len();
        self.bytes_left -= bytes;
        Ok(())
    }
}

/// Windows writes them in its code page, which shows best in all of them together.
fn names(zip: &ZipArchive<BufReader<File>>) -> Vec<String> {
    let all = zip.file_names_raw().collect::<Vec<_>>().join(&b'\n');
    let encoding = sandtide_text::encoding_of(&all);
    zip.file_names_raw().map(|name| encoding.decode(name).0.replace('\\', "/")).collect()
}

fn inner_path(name: &str) -> Option<PathBuf> {
    let path = Path::new(name.trim_start_matches('/'));
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
}

fn write(path: &Path, is_folder: bool, packed: &mut dyn Read, size: u64) -> io::Result<()> {
    if is_folder {
        return fs::create_dir_all(path);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if io::copy(&mut packed.take(size + 1), &mut File::create_new(path)?)? > size {
        return Err(io::Error::other(say!("it is longer than its header says")));
    }
    Ok(())
}
