//! Reading the columns that a user has named.

use std::str::FromStr;

use sandtide_geo::{
    Column, Features, NumberError, TimeUnit, excerpt, parse_duration, unit_in_heading,
};

use crate::error::{Error, Result};

/// In place of a column's name, it says that none is to be used.
pub(crate) const NO_COLUMN: &str = "none";
const MOST_COLUMNS_LISTED: usize = 30;
const LARGEST_AMOUNT: f64 = 1e12;

pub(crate) fn require_column<'a>(features: &'a Features, name: &str) -> Result<&'a Column> {
    features.attributes.named(name).ok_or_else(|| {
        let others = features
            .attributes
            .columns
            .iter()
            .take(MOST_COLUMNS_LISTED)
            .map(|column| excerpt(&column.name));
        Error::NoSuchColumn {
            layer: features.name.clone(),
            column: excerpt(name),
            others: Vec::from_iter(others).join(", "),
        }
    })
}

/// Reads each feature's number from 0, or `None` where it is blank. Errors call it `what`.
pub(crate) fn amounts<'a>(
    features: &'a Features,
    column: &'a Column,
    what: &'static str,
) -> impl Fn(usize) -> Result<Option<f64>> + use<'a> {
    let number_in = features.attributes.numbers(column);
    move |index| match number_in(index) {
        Ok(amount) if amount.is_none_or(|amount| (0.0..LARGEST_AMOUNT).contains(&amount)) => {
            Ok(amount)
        }
        Err(NumberError::AmbiguousMark(_)) => Err(Error::UnclearAmount {
            layer: features.name.clone(),
            number: index + 1,
            text: excerpt(column.get(index)),
            what,
        }),
        _ => Err(bad_amount(features, column, index, what)),
    }
}

/// The same for minutes. A number is in its own unit, or else in the heading's.
pub(crate) fn durations<'a>(
    features: &'a Features,
    column: &'a Column,
    what: &'static str,
) -> Result<impl Fn(usize) -> Result<Option<f64>> + use<'a>> {
    let unit: TimeUnit = unit_of(features, column, "s, min or h")?.unwrap_or_default();
    Ok(durations_in(features, column, unit, what))
}

/// The same where the unit of a bare number is known.
pub(crate) fn durations_in<'a>(
    features: &'a Features,
    column: &'a Column,
    unit: TimeUnit,
    what: &'static str,
) -> impl Fn(usize) -> Result<Option<f64>> + use<'a> {
    let number_in = amounts(features, column, what);
    move |index| match number_in(index) {
        Err(error @ Error::BadAmount { .. }) => {
            parse_duration(column.get(index)).map(Some).map_err(|_| error)
        }
        number => Ok(number?.map(|time| unit.to_minutes(time))),
    }
}

/// The one in a column's heading.
pub(crate) fn unit_of<Unit: FromStr>(
    features: &Features,
    column: &Column,
    such_as: &'static str,
) -> Result<Option<Unit>> {
    let unknown = |heading| Error::UnknownUnit { layer: features.name.clone(), heading, such_as };
    unit_in_heading(&column.name).map_err(unknown)
}

pub(crate) fn bad_amount(
    features: &Features,
    column: &Column,
    index: usize,
    what: &'static str,
) -> Error {
    Error::BadAmount {
        layer: features.name.clone(),
        number: index + 1,
        text: excerpt(column.get(index)),
        what,
    }
}
