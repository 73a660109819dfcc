//! Zip archives, as they are downloaded. Only the files that are read are unpacked, and only in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandtide_geo::{Budget, excerpt};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::{damaged, listed};
use crate::store::{File, Reader};
use crate::{ArchiveError, Error, Result, Source, Store, advice};

/// The most bytes that are unpacked from one archive.
const MOST_UNPACKED: u64 = 4_000_000_000;

const RASTERS: &[&str] = &["tif", "tiff", "asc", "nc", "nc4"];
const VECTORS: &[&str] = &["shp", "gpkg", "geojson", "kml", "osm", "pbf", "graphml"];
/// These come as previews and documentation too, so they count only if there is nothing else.
const LAST_RESORTS: &[&[&str]] = &[
    &["img", "bil", "flt", "jp2", "grd", "fgb", "gml", "gpx", "tab", "mif"],
    &["csv", "tsv", "xlsx", "npy", "json", "xyz"],
    &["txt", "png", "map", "jpg", "jpeg"],
];

/// What is looked for in an archive.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    Raster,
    Layer,
    Table,
}

/// Its files are named as if it were a folder.
pub(crate) struct Archive {
    file: File,
    zip: ZipArchive<Reader>,
    members: BTreeMap<PathBuf, Member>,
    budget: Budget,
    unpacked: u64,
}

struct Member {
    /// With its folders.
    name: String,
    index: usize,
    bytes: Option<Arc<Vec<u8>>>,
}

impl Archive {
    pub fn new(file: File, budget: Budget) -> Result<Self> {
        let zip = ZipArchive::new(file.reader()).map_err(explain)?;
        let mut members = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            let name =
                name.map_err(explain)?.replace('\\', "/").trim_start_matches('/').to_string();
            // macOS adds a hidden twin of every file.
            let is_twin = name.split('/').any(|part| part.starts_with("._") || part == "__MACOSX");
            if !is_twin && !name.ends_with('/') {
                members.insert(file.path.join(&name), Member { name, index, bytes: None });
            }
        }
        Ok(Self { file, zip, members, budget, unpacked: 0 })
    }

    /// The file that `choice` names, or else the only one that could be meant, and what is left of the choice.
    pub fn choose(
        &self,
        sought: Sought,
        choice: Option<&str>,
    ) -> Result<(PathBuf, Option<String>)> {
        let candidates = self.candidates(sought);
        let names =
            |paths: &[&PathBuf]| listed(paths.iter().map(|&path| &*self.members[path].name));
        let Some(choice) = choice else {
            return match candidates[..] {
                _ if let Some(first) = self.first_of_kmz() => Ok((first.clone(), None)),
                [only] => Ok((only.clone(), None)),
                [] => Err(self.nothing_to_read()),
                _ => Err(ArchiveError::Several(names(&candidates)).into()),
            };
        };
        let (name, rest) =
            choice.split_once(':').map_or((choice, None), |(name, rest)| (name, Some(rest.into())));
        let named: Vec<&PathBuf> = match self.members.get_key_value(&self.file.path.join(name)) {
            Some((path, _)) => vec![path],
            None => {
                let by_stem = |path: &PathBuf| {
                    candidates.binary_search(&path).is_ok()
                        && path.with_extension("").ends_with(name)
                };
                self.members.keys().filter(|path| path.ends_with(name) || by_stem(path)).collect()
            }
        };
        match (&named[..], &candidates[..]) {
            (&[path], _) => Ok((path.clone(), rest)),
            ([], &[only]) if has_extension(only, &["gpkg", "nc", "nc4", "csv", "tsv", "xlsx"]) => {
                Ok((only.clone(), Some(choice.into())))
            }
            ([], _) => {
                Err(ArchiveError::NoSuchFile { name: excerpt(name), files: names(&candidates) }
                    .into())
            }
            _ => Err(ArchiveError::Several(names(&named)).into()),
        }
    }

    pub fn is_workbook(&self) -> bool {
        self.has(&self.file.path.join("xl/workbook.xml"))
    }

    /// For a library that unpacks it: checks that no file is longer than it says, and gives their sum.
    pub fn verify(mut self, most: u64) -> Result<u64> {
        let mut total = 0_u64;
        for index in 0..self.zip.len() {
            total = total.saturating_add(self.zip.by_index_data(index).map_err(explain)?.size());
        }
        if total > most {
            return Err(ArchiveError::LargeWorkbook { most }.into());
        }
        for index in 0..self.zip.len() {
            let packed = self.zip.by_index(index).map_err(explain)?;
            let size = packed.size();
            let found = io::copy(&mut packed.take(size + 1), &mut io::sink());
            if found.map_err(damaged("zip"))? > size {
                return Err(damaged("zip")("a file is longer than its header says"));
            }
        }
        Ok(total)
    }

    /// A KMZ opens at its first KML, which links to any others.
    fn first_of_kmz(&self) -> Option<&PathBuf> {
        let documents = self.members.iter().filter(|(path, _)| has_extension(path, &["kml"]));
        let first = documents.min_by_key(|(_, member)| {
            (member.name.contains('/'), member.name != "doc.kml", member.index)
        });
        first.map(|(path, _)| path).filter(|_| has_extension(&self.file.path, &["kmz"]))
    }

    /// The memory that is left beside what has been unpacked.
    pub fn budget_left(&self) -> Budget {
        Budget { bytes: self.budget.bytes - self.unpacked as f64 }
    }

    /// In order of their names.
    fn candidates(&self, sought: Sought) -> Vec<&PathBuf> {
        let likeliest = match sought {
            Sought::Raster => RASTERS.to_vec(),
            Sought::Layer => [RASTERS, VECTORS].concat(),
            Sought::Table => vec!["csv", "tsv", "xlsx"],
        };
        let with = |extensions: &[&str]| {
            self.members.keys().filter(|path| has_extension(path, extensions)).collect::<Vec<_>>()
        };
        let tiers = std::iter::once(&likeliest[..]).chain(LAST_RESORTS.iter().copied());
        tiers.map(with).find(|paths| !paths.is_empty()).unwrap_or_default()
    }

    fn nothing_to_read(&self) -> Error {
        let geodatabase = self.members.keys().find(|path| has_extension(path, &["gdbtable"]));
        if let Some(folder) = geodatabase.and_then(|table| table.parent()) {
            let folder = File { path: folder.into(), is_zipped: true, ..self.file.clone() };
            return advice::unsupported_vector("a file geodatabase", &folder);
        }
        if ["xl/workbook.bin", "content.xml"]
            .iter()
            .any(|name| self.has(&self.file.path.join(name)))
        {
            return ArchiveError::OtherWorkbook.into();
        }
        ArchiveError::NothingToRead(listed(self.members.values().map(|member| &*member.name)))
            .into()
    }
}

impl Store for Archive {
    fn has(&self, path: &Path) -> bool {
        self.members.contains_key(path)
    }

    fn open(&mut self, path: &Path) -> Result<Arc<dyn Source>> {
        let member = self.members.get_mut(path).ok_or_else(|| explain(ZipError::FileNotFound))?;
        if let Some(bytes) = &member.bytes {
            return Ok(bytes.clone());
        }
        let mut packed = self.zip.by_index(member.index).map_err(explain)?;
        let size = packed.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > MOST_UNPACKED {
            return Err(ArchiveError::TooLarge { most: MOST_UNPACKED }.into());
        }
        self.budget.require(self.unpacked as f64, || "the unpacked files".into())?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(size as usize)
            .map_err(|_| sandtide::Error::OutOfMemory { bytes: size as usize })?;
        packed.by_ref().take(size).read_to_end(&mut bytes).map_err(damaged("zip"))?;
        // Only a read past the end tests the checksum.
        if packed.read(&mut [0]).map_err(damaged("zip"))? > 0 {
            return Err(damaged("zip")("a file is longer than its header says"));
        }
        Ok(member.bytes.insert(Arc::new(bytes)).clone())
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            ArchiveError::Unsupported(error.to_string()).into()
        }
        _ => damaged("zip")(error),
    }
}
