//! A study's folder.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use sandtide_draw::{PEOPLE_COLUMNS, PeopleTable, Presentation};
use sandtide_formats::encode;
use sandtide_study::{Evacuation, Measure};

use crate::error::InFile;
use crate::outputs::lock_folder;
use crate::{Error, Outputs, Result};

const MEASURES: [(&str, Measure); 3] = [
    ("deadline.tif", Measure::Deadline),
    ("walk.tif", Measure::Walk),
    ("needed-speed.tif", Measure::NeededSpeed),
];
const STATUS: &str = "status.tif";
const SUMMARY: &str = "summary.json";
const PEOPLE: &str = "people.csv";
const REPORT: &str = "report.html";
/// No summary or report is larger, and no more of a file than this is read to tell whose it is.
const MOST_BYTES: u64 = 64 << 20;

/// Fails if a study's results would replace a file that sandtide did not write. `has_rows` tells whether
/// they will have a table of people.
pub fn check_folder(folder: &Path, has_rows: bool) -> Result<()> {
    if folder.is_file() {
        return Err(Error::NotAFolder).in_file(folder);
    }
    let _other_runs_wait = lock_folder(folder);
    let summary = serde_json::from_slice::<serde_json::Value>(&read_end(&folder.join(SUMMARY)));
    // The rasters do not say who wrote them, but they never come without their summary.
    let is_study = summary.is_ok_and(|summary| {
        summary["format"].is_number() && summary["people_by_status"].is_object()
    });
    let is_report =
        String::from_utf8_lossy(&read_end(&folder.join(REPORT))).contains("Made with sandtide");
    let rasters = MEASURES
        .into_iter()
        .map(|(name, _)| name)
        .chain([STATUS, SUMMARY])
        .map(|name| (name, is_study));
    let others = [(REPORT, is_report), (PEOPLE, !has_rows || is_our_table(&folder.join(PEOPLE)))];
    let mut foreign =
        rasters.chain(others).filter(|&(_, is_ours)| !is_ours).map(|(name, _)| folder.join(name));
    foreign.find(|path| path.exists()).map_or(Ok(()), |path| Err(Error::NotOurs(path)))
}

/// Writes every result into `folder`, which is made if need be. They appear together.
pub fn save(
    evacuation: &Evacuation,
    presentation: &Presentation,
    folder: &Path,
    mut outputs: Outputs,
) -> Result<()> {
    let (frame, table) =
        (evacuation.scene.frame(), PeopleTable::new(evacuation).filter(PeopleTable::has_features));
    check_folder(folder, table.is_some())?;
    fs::create_dir_all(folder).in_file(folder)?;
    for (name, measure) in MEASURES {
        let (path, values) = (folder.join(name), evacuation.raster(measure));
        outputs.stage(&path, |file| {
            encode::tiff(file, frame, &values, evacuation.statistics(measure), None)
        })?;
        outputs.stage_gdal_files(&path, None)?;
    }
    let statuses = evacuation.statuses();
    outputs.stage(&folder.join(STATUS), |file| {
        encode::tiff_classes(file, frame, &statuses, &sandtide_draw::STATUS_COLORS)
    })?;
    outputs.stage_gdal_files(&folder.join(STATUS), None)?;
    let summary = sandtide_draw::summary_json(evacuation, &presentation.warnings);
    outputs.stage_text(&folder.join(SUMMARY), &format!("{summary:#}\n"))?;
    let people = folder.join(PEOPLE);
    match table {
        Some(table) => outputs.stage(&people, |file| table.write_csv(file))?,
        None if !people.exists() || is_our_table(&people) => outputs.stage_removal(&people)?,
        None => {}
    }
    outputs.stage_text(&folder.join(REPORT), &sandtide_draw::report(evacuation, presentation)?)?;
    outputs.commit()
}

/// Every release starts the table with the same columns.
fn is_our_table(path: &Path) -> bool {
    let header = PEOPLE_COLUMNS[..7].join(",");
    let mut start = vec![0; header.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == header.as_bytes()
}

/// Nothing, if it is not an ordinary file that can be read.
fn read_end(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() {
        let start = file.metadata().map_or(0, |file| file.len().saturating_sub(MOST_BYTES));
        let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut bytes));
    }
    bytes
}
