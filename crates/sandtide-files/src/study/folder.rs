//! Writing a folder of results. Its files appear together.

use std::fs;
use std::path::Path;

use sandtide_draw::{PeopleTable, Presentation};
use sandtide_formats::encode;
use sandtide_geo::{Frame, Rows, Statistics};
use sandtide_study::{Evacuation, Measure, Travel};
use serde_json::Value;

use super::ownership::{
    Contents, DEADLINE, Folder, NEAREST, NEEDED_SPEED, PACKAGE, PEOPLE, REPORT, SAVES, STATUS,
    SUMMARY, TIME, WALK, check_folder,
};
use super::package;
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
    let (frame, has_sites) = (evacuation.scene.frame(), evacuation.plan.sites.is_some());
    let mut writer =
        Writer::new(folder, Contents::Study { has_sites }, PeopleTable::new(evacuation), outputs)?;
    let measures = [
        (DEADLINE, Measure::Deadline),
        (WALK, Measure::Walk),
        (NEEDED_SPEED, Measure::NeededSpeed),
    ];
    for (name, measure) in measures.into_iter().chain(has_sites.then_some((SAVES, Measure::Saves)))
    {
        writer.raster(name, frame, &evacuation.raster(measure), evacuation.statistics(measure))?;
    }
    if !has_sites && writer.remove_stale(SAVES)? {
        writer.outputs.stage_gdal_files(&folder.join(SAVES), None)?;
    }
    let (outputs, statuses) = (&mut writer.outputs, evacuation.statuses());
    outputs.stage(&folder.join(STATUS), |file| {
        encode::tiff_classes(file, frame, &statuses, &sandtide_draw::STATUS_COLORS)
    })?;
    outputs.stage_gdal_files(&folder.join(STATUS), None)?;
    outputs.stage(&folder.join(PACKAGE), |file| package::write(evacuation, file))?;
    SQLITE_ENDINGS.iter().try_for_each(|ending| {
        outputs.stage_sidecar(&folder.join(format!("{PACKAGE}{ending}")), None)
    })?;
    writer.finish(
        &sandtide_draw::summary_json(evacuation, &presentation.warnings),
        &sandtide_draw::report(evacuation, presentation)?,
    )
}

/// The same for travel times.
pub fn save_travel(
    travel: &Travel,
    presentation: &Presentation,
    folder: &Path,
    outputs: Outputs,
) -> Result<()> {
    let (trips, frame) = (&travel.trips, travel.trips.scene.frame());
    let mut writer =
        Writer::new(folder, Contents::Travel, PeopleTable::of_travel(travel), outputs)?;
    writer.raster(TIME, frame, &trips.raster(Measure::Walk), trips.statistics(Measure::Walk))?;
    writer.raster(NEAREST, frame, &travel.nearest(), travel.statistics_of_nearest())?;
    writer.finish(
        &sandtide_draw::travel_json(travel, &presentation.warnings),
        &sandtide_draw::travel_report(travel, presentation)?,
    )
}

struct Writer<'a> {
    folder: &'a Path,
    before: Folder<'a>,
    outputs: Outputs,
}

impl<'a> Writer<'a> {
    /// Starts with the table of people.
    fn new(
        folder: &'a Path,
        contents: Contents,
        table: Option<PeopleTable>,
        outputs: Outputs,
    ) -> Result<Self> {
        let table = table.filter(PeopleTable::has_features);
        check_folder(folder, contents, table.is_some())?;
        fs::create_dir_all(folder).in_file(folder)?;
        let mut writer = Self { folder, before: Folder::open(folder), outputs };
        match table {
            Some(table) => {
                writer.outputs.stage(&folder.join(PEOPLE), |file| table.write_csv(file))?
            }
            None => _ = writer.remove_stale(PEOPLE)?,
        }
        Ok(writer)
    }

    fn raster(
        &mut self,
        name: &str,
        frame: &Frame,
        values: &impl Rows<f64>,
        statistics: Statistics,
    ) -> Result<()> {
        let path = self.folder.join(name);
        self.outputs.stage(&path, |file| encode::tiff(file, frame, values, statistics, None))?;
        self.outputs.stage_gdal_files(&path, None)
    }

    /// An earlier run's file would pass for this one's. Tells whether it goes.
    fn remove_stale(&mut self, name: &str) -> Result<bool> {
        let is_ours = self.before.is_ours(name);
        if is_ours {
            self.outputs.stage_removal(&self.folder.join(name))?;
        }
        Ok(is_ours)
    }

    fn finish(mut self, summary: &Value, report: &str) -> Result<()> {
        self.outputs.stage_text(&self.folder.join(SUMMARY), &format!("{summary:#}\n"))?;
        self.outputs.stage_text(&self.folder.join(REPORT), report)?;
        self.outputs.commit()
    }
}
