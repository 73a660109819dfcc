//! How many people each feature stands for.

use sandtide_geo::{Column, Features, Part, column_key, excerpt};

use crate::description::options::PeopleOptions;
use crate::error::Result;
use crate::layers::columns::{amounts, bad_amount, require_column};
use crate::note::Note;

const COUNT_COLUMNS: [&str; 7] =
    ["people", "population", "count", "pop", "persons", "residents", "occupants"];
/// A column with one of these in its name may hold counts.
const COUNT_WORDS: [&str; 6] = ["pop", "people", "person", "resident", "occupant", "inhabit"];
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
    if options.are_uncounted {
        return Ok(None);
    }
    if let Some(name) = &options.people_column {
        return require_column(features, name).map(Some);
    }
    if let Some(column) = attributes.find(&COUNT_COLUMNS) {
        return Ok(Some(column));
    }
    let is_bare_point = features.count() == 1
        && attributes.columns.is_empty()
        && matches!(features.parts(), [Part::Point(_)]);
    if !is_bare_point {
        let may_count = |column: &&Column| {
            COUNT_WORDS.iter().any(|word| column_key(&column.name).contains(word))
        };
        let layer = features.name.clone();
        notes.push(match attributes.columns.iter().find(may_count) {
            Some(column) => Note::CountsIgnored { layer, column: excerpt(&column.name) },
            None => Note::RowsCountAsOne { layer },
        });
    }
    Ok(None)
}
