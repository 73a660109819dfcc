//! How many people each feature stands for.

use sandtide_geo::{Column, Features, Part, column_key, excerpt};

use crate::description::options::PeopleOptions;
use crate::error::{Error, Result};
use crate::layers::columns::{NO_COLUMN, amounts, bad_amount, require_column};
use crate::note::Note;

const COUNT_COLUMNS: [&str; 7] =
    ["people", "population", "count", "pop", "persons", "residents", "occupants"];
/// A column of numbers with one of these in its name may hold counts.
const COUNT_WORDS: &[&[&str]] = &[
    &["pop", "people", "person", "resident", "occupant", "habit", "total"],
    &["einwohner", "inwoner", "poblac", "人口", "人数", "인구", "인원"],
    // The totals of the US census, and of its yearly survey.
    &["p0010001", "p1001n", "b01003", "b01001001"],
];
const WHAT: &str = "count of people";

/// Reads a feature's count, by its position.
pub(super) fn reader<'a>(
    features: &'a Features,
    options: &PeopleOptions,
    notes: &mut Vec<Note>,
) -> Result<impl Fn(usize) -> Result<f64> + use<'a>> {
    let column = count_column(features, options, notes)?;
    let counts = column.map(|column| (column, amounts(features, column, WHAT)));
    Ok(move |index| match &counts {
        Some((column, count_of)) => {
            count_of(index)?.ok_or_else(|| bad_amount(features, column, index, WHAT))
        }
        None => Ok(1.0),
    })
}

fn count_column<'a>(
    features: &'a Features,
    options: &PeopleOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<&'a Column>> {
    let attributes = &features.attributes;
    if options.are_uncounted || options.people_column.as_deref() == Some(NO_COLUMN) {
        return Ok(None);
    }
    if let Some(name) = &options.people_column {
        return require_column(features, name).map(Some);
    }
    if let Some(column) = attributes.find(&COUNT_COLUMNS) {
        return Ok(Some(column));
    }
    let layer = features.name.clone();
    if let Some(column) = attributes.columns.iter().find(|column| may_count(features, column)) {
        return Err(Error::UnclearCounts { layer, column: excerpt(&column.name) });
    }
    let is_bare_point = features.count() == 1
        && attributes.columns.is_empty()
        && matches!(features.parts(), [Part::Point(_)]);
    if !is_bare_point {
        notes.push(Note::RowsCountAsOne { layer });
    }
    Ok(None)
}

fn may_count(features: &Features, column: &Column) -> bool {
    let key = column_key(&column.name);
    let is_named_so = COUNT_WORDS.concat().iter().any(|word| key.contains(word));
    let is_number = |row| column.get(row).trim().starts_with(|first: char| first.is_ascii_digit());
    is_named_so && !key.ends_with("id") && (0..features.count()).any(is_number)
}
