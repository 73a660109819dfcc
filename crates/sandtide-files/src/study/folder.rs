//! Writing a folder of results. Its files appear together.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use sandtide_draw::{PeopleTable, Presentation};
use sandtide_study::{Evacuation, Travel};

use super::ownership::{Contents, Folder, PACKAGE, PEOPLE, check_folder};
use super::results::{Sink, write_study, write_travel};
use crate::error::InFile;
use crate::{Outputs, Result};

/// SQLite would apply these to the new GeoPackage, if a program left them beside the old.
const SQLITE_ENDINGS: [&str; 3] = ["-wal", "-shm", "-journal"];

/// Writes a study into `folder`, which is made if need be.
pub fn save(
    evacuation: &Evacuation,
    presentation: &Presentation,
    folder: &Path,
    outputs: Outputs,
) -> Result<()> {
    let contents = Contents::of(&evacuation.scene.description);
    let mut writer = Writer::new(folder, contents, PeopleTable::new(evacuation), outputs)?;
    write_study(evacuation, presentation, &mut writer)?;
    writer.outputs.commit()
}

/// The same for travel times.
pub fn save_travel(
    travel: &Travel,
    presentation: &Presentation,
    folder: &Path,
    outputs: Outputs,
) -> Result<()> {
    let mut writer =
        Writer::new(folder, Contents::Travel, PeopleTable::of_travel(travel), outputs)?;
    write_travel(travel, presentation, &mut writer)?;
    writer.outputs.commit()
}

struct Writer<'a> {
    folder: &'a Path,
    before: Folder<'a>,
    outputs: Outputs,
}

impl<'a> Writer<'a> {
    fn new(
        folder: &'a Path,
        contents: Contents,
        table: Option<PeopleTable>,
        outputs: Outputs,
    ) -> Result<Self> {
        let has_rows = table.as_ref().is_some_and(PeopleTable::has_features);
        check_folder(folder, contents, has_rows)?;
        fs::create_dir_all(folder).in_file(folder)?;
        let mut writer = Self { folder, before: Folder::open(folder), outputs };
        for (name, has_it) in contents.extras().into_iter().chain([(PEOPLE, has_rows)]) {
            if !has_it {
                writer.remove_stale(name)?;
            }
        }
        Ok(writer)
    }

    /// An earlier run's file would pass for this one's.
    fn remove_stale(&mut self, name: &str) -> Result<()> {
        if !self.before.is_ours(name) {
            return Ok(());
        }
        self.outputs.stage_removal(&self.folder.join(name))?;
        self.remove_companions(name)
    }

    /// So would what other programs have put beside it.
    fn remove_companions(&mut self, name: &str) -> Result<()> {
        match name {
            PACKAGE => SQLITE_ENDINGS.iter().try_for_each(|ending| {
                self.outputs.stage_sidecar(&self.folder.join(format!("{name}{ending}")), None)
            }),
            _ if name.ends_with(".tif") => {
                self.outputs.stage_gdal_files(&self.folder.join(name), None)
            }
            _ => Ok(()),
        }
    }
}

impl Sink for Writer<'_> {
    type File = BufWriter<File>;

    fn add(&mut self, name: &str, write: impl FnOnce(&mut Self::File) -> Result<()>) -> Result<()> {
        self.outputs.stage(&self.folder.join(name), write)?;
        self.remove_companions(name)
    }
}
