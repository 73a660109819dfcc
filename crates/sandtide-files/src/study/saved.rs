//! Reading studies back from their folders, to compare them.

use std::path::{Path, PathBuf};

use sandtide_draw::{Comparison, SavedPeople, SavedStudy};
use sandtide_formats::{Columns, Wanted};
use sandtide_geo::{Features, Layer, Part};
use sandtide_study::Status;

use super::ownership::{Folder, PEOPLE, REPORT, STATUS};
use crate::error::InFile;
use crate::{Error, Inputs, Note, Outputs, Result};

/// More curves and maps than this cannot be read on one page.
pub(crate) const MOST_COMPARED: usize = 12;

/// Measures each study against the first, and writes the `page` if one is named.
pub fn compare(
    folders: &[PathBuf],
    page: Option<&Path>,
    inputs: &mut Inputs,
    notes: &mut Vec<Note>,
) -> Result<Comparison> {
    let (first, others) = folders
        .split_first()
        .filter(|(_, others)| (1..MOST_COMPARED).contains(&others.len()))
        .ok_or(Error::StudyCount(folders.len()))?;
    let is_html = |page: &Path| {
        page.extension().is_some_and(|ending| {
            ["html", "htm"].iter().any(|html| ending.eq_ignore_ascii_case(html))
        })
    };
    page.filter(|page| !is_html(page))
        .map_or(Ok(()), |page| Err(Error::NotAPageName).in_file(page))?;
    let first = open(first, inputs)?;
    let comparison =
        Comparison::new(first, others.iter().map(|folder| open(folder, inputs)), notes)?;
    if let Some(page) = page {
        let mut outputs = Outputs::sparing(inputs);
        folders.iter().for_each(|folder| outputs.protect(&folder.join(REPORT)));
        outputs.stage_text(page, &comparison.page()?)?;
        outputs.commit()?;
    }
    Ok(comparison)
}

fn open(path: &Path, inputs: &mut Inputs) -> Result<SavedStudy> {
    std::fs::metadata(path).in_file(path)?;
    let (folder, table) = (Folder::open(path), path.join(PEOPLE));
    if !folder.holds_study() {
        return Err(Error::NotAStudy).in_file(path);
    }
    if folder.summary["format"] != sandtide_draw::FORMAT {
        return Err(Error::LaterFormat(folder.summary["format"].to_string())).in_file(path);
    }
    // What there is to say of these files was said when they were made.
    let notes = &mut Vec::new();
    let has_rows = table.is_file()
        && folder.is_ours(PEOPLE)
        && folder.summary["people"].as_f64().is_some_and(|people| people > 0.0);
    let wanted = Wanted { columns: Columns::Keys(&["count", "status"]), ..Wanted::default() };
    let people = match has_rows.then(|| inputs.layer(&table, &wanted, notes)).transpose()? {
        Some(Layer::Features(rows)) => {
            Some(people(&rows).ok_or(Error::NotAsWritten).in_file(&table)?)
        }
        _ => None,
    };
    Ok(SavedStudy {
        name: path.display().to_string(),
        statuses: inputs.raster(&path.join(STATUS), notes)?,
        summary: folder.summary,
        people,
    })
}

fn people(rows: &Features) -> Option<Vec<SavedPeople>> {
    let (counts, statuses) = (
        rows.attributes.numbers(rows.attributes.named("count")?),
        rows.attributes.named("status")?,
    );
    let row = |(index, parts): (usize, &[Part])| {
        let survive = Status::ALL
            .iter()
            .any(|status| status.survives() && status.name() == statuses.get(index));
        Some(SavedPeople {
            position: parts.first()?.points().next()?,
            count: counts(index).ok()??,
            survive,
        })
    };
    rows.iter().enumerate().map(row).collect()
}
