//! The time in a file's name, or in a band's description.

use sandtide_geo::TimeUnit;

use super::{Date, Moment};
use crate::TimeError;

impl Moment {
    /// The date in a name, or else its one number, in the unit that follows it.
    pub(super) fn in_name(name: &str) -> Result<Self, TimeError> {
        let after_number = name.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        let word = after_number
            .trim_start_matches(['_', '-', ' '])
            .split(|c: char| !c.is_alphabetic())
            .next();
        let unit: Option<TimeUnit> = word.and_then(|word| word.parse().ok());
        let runs =
            name.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
        let numbers: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
        // In `20200505_30min`, the 30 is no hour.
        let may_be_date = unit.is_none_or(|unit| unit == TimeUnit::Seconds && numbers.len() > 3);
        if let Some(moment) = Date::in_name(name).filter(|_| may_be_date).and_then(Self::on) {
            return Ok(moment);
        }
        match (&numbers[..], numbers.first().and_then(|number| number.parse().ok())) {
            ([], _) => Err(TimeError::NoNumber),
            ([_], Some(time)) => Ok(Self::Elapsed { time, unit }),
            _ => Err(TimeError::SeveralNumbers(numbers.join(", "))),
        }
    }

    /// As in a name, but `Band 3` only numbers the band.
    pub fn in_description(text: &str) -> Option<Self> {
        let is_numbering =
            ["band", "layer", "lyr"].iter().any(|word| text.to_lowercase().starts_with(word));
        let dated = Date::parse(text, super::dates::ISO).and_then(Self::on);
        dated
            .or(Self::in_name(text).ok())
            .filter(|moment| !(is_numbering && matches!(moment, Self::Elapsed { unit: None, .. })))
    }
}
