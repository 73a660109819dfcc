//! Rasters, with the files that stand beside them.

use std::fs;
use std::path::Path;

use sandtide::Grid;
use sandtide_formats::{Storable, encode};
use sandtide_geo::{Crs, Frame, Statistics};

use super::{Outputs, folder_of};
use crate::error::InFile;
use crate::{Error, Note, Result};

/// GDAL adds these to a raster's name, for its statistics, its overviews and its mask.
const GDAL_ENDINGS: [&str; 3] = ["aux.xml", "ovr", "msk"];
/// Files that take their system from the `.prj` of their stem.
const PRJ_READERS: [&str; 17] = [
    "shp", "bil", "bip", "bsq", "flt", "hdr", "grd", "sdat", "gml", "xyz", "csv", "txt", "dxf",
    "dwg", "las", "laz", "ply",
];
/// Pictures do too, if a world file places them.
const WORLD_FILES: [&str; 6] = ["wld", "tfw", "tifw", "pgw", "pngw", "jgw"];

#[derive(Clone, Copy)]
enum Format {
    Tiff,
    Ascii,
    Npy,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "tif" | "tiff" => Ok(Self::Tiff),
            "asc" => Ok(Self::Ascii),
            "npy" => Ok(Self::Npy),
            _ => Err(Error::NotARasterName).in_file(path),
        }
    }
}

impl Outputs {
    /// Fails unless a raster can be written to `path`.
    pub fn check_raster(&self, path: &Path) -> Result<()> {
        Format::of(path).and(self.check(path)).map(drop)
    }

    /// Stages a raster in the format that the extension names: `.tif`, `.asc` or `.npy`. A `limit` records
    /// that its times were not followed past that one.
    pub fn stage_raster<F: Storable>(
        &mut self,
        path: &Path,
        frame: &Frame,
        values: &Grid<F>,
        limit: Option<f64>,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let format = Format::of(path)?;
        let wkt = frame.crs.as_ref().and_then(Crs::wkt);
        let aux_xml = limit.filter(|_| matches!(format, Format::Npy)).map(encode::aux_xml);
        self.stage_gdal_files(path, aux_xml.as_deref())?;
        match format {
            Format::Tiff => {
                return self.stage(path, |file| {
                    encode::tiff(file, frame, values, Statistics::of(values.values()), limit)
                });
            }
            Format::Ascii => {
                let mut new = Vec::new();
                self.stage(path, |file| encode::ascii(file, frame, values, &mut new))?;
                notes.extend(new.into_iter().map(Note::from));
                self.stage_shared_prj(path, frame, wkt.as_deref(), notes)?;
            }
            Format::Npy => {
                self.stage(path, |file| encode::npy(file, values))?;
                self.stage_sidecar(
                    &path.with_added_extension("wld"),
                    frame.transform.map(encode::world_file).as_deref(),
                )?;
                self.stage_sidecar(&path.with_added_extension("prj"), wkt.as_deref())?;
            }
        }
        if let (Some(crs), None) = (&frame.crs, wkt) {
            notes.push(Note::SystemLost {
                output: path.display().to_string(),
                crs: crs.to_string(),
            });
        }
        Ok(())
    }

    /// What GDAL kept beside an earlier raster of this name would pass for the new one's.
    pub(crate) fn stage_gdal_files(&mut self, raster: &Path, aux_xml: Option<&str>) -> Result<()> {
        let texts = [aux_xml, None, None];
        GDAL_ENDINGS.into_iter().zip(texts).try_for_each(|(ending, text)| {
            self.stage_sidecar(&raster.with_added_extension(ending), text)
        })
    }

    pub(crate) fn stage_sidecar(&mut self, path: &Path, text: Option<&str>) -> Result<()> {
        match text {
            Some(text) => self.stage_text(path, text),
            None if path.is_file() => self.stage_removal(path),
            None => Ok(()),
        }
    }

    /// `site.asc` has its system in `site.prj`, and so has `site.shp`.
    fn stage_shared_prj(
        &mut self,
        raster: &Path,
        frame: &Frame,
        wkt: Option<&str>,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let prj = [raster.with_extension("PRJ")]
            .into_iter()
            .find(|prj| prj.exists())
            .unwrap_or(raster.with_extension("prj"));
        let stated = fs::read(&prj)
            .ok()
            .and_then(|bytes| Crs::from_wkt(sandtide_text::decode(&bytes).trim()).ok());
        // A raster's own is written after it.
        let written = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let follows_raster =
            written(raster).zip(written(&prj)).is_some_and(|(raster, prj)| raster <= prj);
        if !is_stem_shared(raster, prj.exists())
            && (!prj.exists() || stated.is_some() && follows_raster)
        {
            return self.stage_sidecar(&prj, wkt);
        }
        let is_right =
            stated.is_some() && frame.has_system_of(&Frame { crs: stated, ..frame.clone() });
        match wkt {
            Some(_) if !is_right => return Err(Error::SharedPrj(prj)).in_file(raster),
            None if prj.exists() => notes.push(Note::ForeignPrj {
                output: raster.display().to_string(),
                prj: prj.display().to_string(),
            }),
            _ => {}
        }
        Ok(())
    }
}

/// Whether another file would read the `.prj` of a raster's stem. A table is only taken to, if that is there.
fn is_stem_shared(raster: &Path, has_prj: bool) -> bool {
    let reads_prj = |other: &Path| {
        let ending = other.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_table = ["csv", "txt"].contains(&&*ending);
        (PRJ_READERS.contains(&&*ending) || WORLD_FILES.contains(&&*ending))
            && (has_prj || !is_table)
    };
    let mut others =
        fs::read_dir(folder_of(raster)).into_iter().flatten().flatten().map(|entry| entry.path());
    others.any(|other| other.file_stem() == raster.file_stem() && reads_prj(&other))
}
