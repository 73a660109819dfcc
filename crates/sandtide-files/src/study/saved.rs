//! Reading studies back from their folders, to compare them.

use std::path::{Path, PathBuf};

use sandtide_draw::{Audience, Comparison, SavedPeople, SavedStudy};
use sandtide_formats::{Columns, Wanted};
use sandtide_geo::{Features, Layer, Part, tidy};
use sandtide_study::{Error as StudyError, NO_PLACE, Status, Summary};

use super::ownership::{Folder, PEOPLE, REPORT, STATUS, SUMMARY};
use crate::error::InFile;
use crate::{Error, Inputs, Note, Outputs, Result};

/// More curves and maps than this cannot be read on one page.
pub(crate) const MOST_COMPARED: usize = 12;
/// Totals are written to six decimals, and each row's count to nine.
const ROUNDING: f64 = 1e-5;

/// Measures each study against the first, and writes the `page` if one is named.
pub fn compare(
    folders: &[PathBuf],
    page: Option<&Path>,
    audience: Audience,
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
    if let Some(page) = page
        && !is_html(page)
    {
        return Err(Error::NotAPageName).in_file(page);
    }
    let first = open(first, inputs)?;
    let comparison =
        Comparison::new(first, others.iter().map(|folder| open(folder, inputs)), audience, notes)?;
    if let Some(page) = page {
        let mut outputs = Outputs::sparing(inputs);
        for folder in folders {
            outputs.protect(&folder.join(REPORT));
        }
        outputs.stage_text(page, &comparison.page()?)?;
        outputs.commit()?;
    }
    Ok(comparison)
}

fn open(path: &Path, inputs: &mut Inputs) -> Result<SavedStudy> {
    std::fs::metadata(path).in_file(path)?;
    let folder = Folder::open(path);
    if !folder.holds_study() {
        return Err(Error::NotAStudy).in_file(path);
    }
    let table = path.join(PEOPLE);
    let has_table = table.is_file() && (folder.is_ours(PEOPLE) || folder.has_part_of_a_header());
    let summary = match Summary::from_stored(folder.summary) {
        Err(StudyError::Json(cause)) => {
            return Err(Error::BadSummary(cause.to_string())).in_file(&path.join(SUMMARY));
        }
        other => other.in_file(path)?,
    };
    let is_listed = has_table && summary.people.is_some_and(|people| people > 0.0);
    Ok(SavedStudy {
        name: path.display().to_string(),
        people: is_listed
            .then(|| open_table(&table, &summary, inputs).in_file(&table))
            .transpose()?,
        // What there is to say of these files was said when they were made.
        statuses: inputs.raster(&path.join(STATUS), &mut Vec::new())?,
        summary,
    })
}

/// Its rows must add up to the summary's totals.
fn open_table(path: &Path, summary: &Summary, inputs: &mut Inputs) -> Result<Vec<SavedPeople>> {
    let wanted = Wanted::placed(Columns::Keys(&["count", "status", "chancetrapped"]));
    let rows = match inputs.layer(path, &wanted, &mut Vec::new())? {
        Layer::Features(rows) => {
            let has_chances = summary.trapped_unguided.is_some() || summary.scenarios.is_some();
            people(&rows, has_chances).ok_or(Error::NotAsWritten)?
        }
        Layer::Raster(_) => return Err(Error::NotAsWritten),
    };
    let differ = |a: f64, b: f64| (a - b).abs() > ROUNDING * (1.0 + rows.len() as f64 / 1e3);
    let all = summary.people.unwrap_or(0.0);
    let listed = rows.iter().fold(0.0, |sum, row| sum + row.count);
    if differ(listed, all) {
        return Err(Error::CutShort { listed: tidy(listed), all });
    }
    let lost = rows.iter().map(|row| row.count - row.placed).sum();
    if differ(lost, summary.lost()) {
        return Err(Error::NotAsWritten);
    }
    Ok(rows)
}

fn people(rows: &Features, has_chances: bool) -> Option<Vec<SavedPeople>> {
    let counts = rows.attributes.numbers(rows.attributes.named("count")?);
    let statuses = rows.attributes.named("status")?;
    let chances = rows.attributes.named("chance_trapped").filter(|_| has_chances);
    let chances = chances.map(|column| rows.attributes.numbers(column));
    let row = |(index, parts): (usize, &[Part])| {
        let status = Status::ALL.into_iter().find(|status| status.name() == statuses.get(index));
        if status.is_none() && statuses.get(index) != NO_PLACE {
            return None;
        }
        // A release before queues wrote no chances.
        let chance = match (status, &chances) {
            (None, _) => 1.0,
            (Some(_), Some(chances)) => chances(index).ok()??,
            (Some(status), None) => f64::from(!status.survives()),
        };
        let count = counts(index).ok()??;
        Some(SavedPeople {
            position: parts.first()?.points().next()?,
            count,
            placed: count * (1.0 - chance),
        })
    };
    rows.iter().enumerate().map(row).collect()
}
