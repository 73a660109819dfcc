//! From what a user typed to the file that is meant: `FILE`, `FILE:LAYER` or `ARCHIVE.zip:FILE:LAYER`.

use std::path::Path;
use std::sync::Arc;

use sandtide_geo::{Budget, excerpt};

use crate::archive::{Archive, Sought};
use crate::format::Format;
use crate::store::File;
use crate::{ArchiveError, Decoder, Error, Options, RasterError, Result, Store, advice, bzip};

/// A file whose format is known, with the archive that holds its companions.
pub(crate) struct Dataset {
    target: Target,
    archive: Option<Archive>,
}

pub(crate) struct Target {
    pub file: File,
    pub format: Format,
    /// The layer, variable, sheet or columns that were asked for.
    pub part: Option<String>,
}

impl Dataset {
    pub fn open(decoder: &mut Decoder, path: &Path, sought: Sought) -> Result<Self> {
        let (path, part) = split(decoder.store, path);
        if decoder.store.has(&path.join("gdb")) || decoder.store.has(&path.join("hdr.adf")) {
            // One of Esri's datasets that are folders.
            return Err(advice::unknown(&File {
                path: path.into(),
                source: Arc::new(Vec::new()),
                is_zipped: false,
            }));
        }
        let file = File { path: path.into(), source: decoder.store.open(path)?, is_zipped: false };
        let budget = decoder.options.budget;
        let target = Target::new(file, part.map(String::from), budget)?;
        if target.format != Format::Zip {
            return Ok(Self { target, archive: None });
        }
        let mut archive = Archive::new(target.file, budget)?;
        let (path, part) = archive.choose(sought, part)?;
        let file =
            archive.open(&path).map(|source| File { path: path.clone(), source, is_zipped: true });
        let target = file
            .and_then(|file| Target::new(file, part, budget))
            .map_err(|cause| cause.in_file(&path))?;
        Ok(Self { target, archive: Some(archive) })
    }

    /// Calls `read` with a decoder that finds the file's companions.
    pub fn read<T>(
        &mut self,
        decoder: &mut Decoder,
        read: impl FnOnce(&mut Decoder, &Target) -> Result<T>,
    ) -> Result<T> {
        let Some(archive) = &mut self.archive else { return read(decoder, &self.target) };
        let options = Options { budget: archive.budget_left(), ..decoder.options.clone() };
        let result = read(
            &mut Decoder { store: archive, options: &options, notes: decoder.notes },
            &self.target,
        );
        result.map_err(|cause| cause.in_file(&self.target.file.path))
    }
}

impl Target {
    fn new(mut file: File, part: Option<String>, budget: Budget) -> Result<Self> {
        use Format::{GeoPackage, NetCdf, Table, Workbook, Zip};
        if Format::of(&file)? == Format::Bzip2 {
            file = bzip::unpack(&file, budget)?;
        }
        let format = match Format::of(&file)? {
            Zip if Archive::new(file.clone(), budget)?.is_workbook() => Workbook,
            Format::OldOffice => return Err(ArchiveError::OtherWorkbook.into()),
            Format::Mesh(model) => return Err(RasterError::Mesh(model).into()),
            format => format,
        };
        match (format, part) {
            (GeoPackage | NetCdf | Workbook | Zip, part) | (_, part @ None) => {
                Ok(Self { file, format, part })
            }
            (Table, Some(part)) if part.contains(',') => {
                Ok(Self { file, format, part: Some(part) })
            }
            (_, Some(part)) => Err(Error::NoParts(excerpt(&part))),
        }
    }
}

/// A colon ends a file's name only if there is such a file, which a drive such as `C:` is not.
fn split<'a>(store: &dyn Store, path: &'a Path) -> (&'a Path, Option<&'a str>) {
    let text = path.to_str().filter(|_| !store.has(path)).unwrap_or_default();
    let mut splits =
        text.match_indices(':').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    splits.find(|(file, _)| store.has(file)).unwrap_or((path, None))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn only_the_colon_after_a_file_starts_a_layer() {
        let store = BTreeMap::from(
            [r"C:\x.gpkg", "a:b", "a"].map(|name| (name.into(), Arc::new(Vec::new()))),
        );
        for (text, file, part) in [
            (r"C:\x.gpkg:roads", r"C:\x.gpkg", Some("roads")),
            (r"C:\x.gpkg:osm:roads", r"C:\x.gpkg", Some("osm:roads")),
            (r"C:\x.gpkg", r"C:\x.gpkg", None),
            (r"C:\missing.gpkg:roads", r"C:\missing.gpkg:roads", None),
            ("a:b", "a:b", None),
        ] {
            assert_eq!(split(&store, Path::new(text)), (Path::new(file), part));
        }
    }
}
