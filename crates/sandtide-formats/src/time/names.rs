//! The time in a file's name, or in a band's description.

use sandtide_geo::TimeUnit;

use super::{Date, Moment};
use crate::TimeError;

impl Moment {
    /// The time in each name of a series: its date, or else the one number that changes from name to name.
    pub(super) fn in_names(names: &[String]) -> Vec<Result<Self, TimeError>> {
        let alone: Vec<_> = names.iter().map(|name| Self::in_name(name)).collect();
        let are_told = alone.iter().all(Result::is_ok)
            && alone.array_windows().any(|[one, next]| one.as_ref().ok() != next.as_ref().ok());
        let numbers: Vec<_> = names.iter().map(|name| numbers_in(name)).collect();
        let count = numbers.first().map_or(0, Vec::len);
        if are_told || numbers.iter().any(|own| own.len() != count) {
            return alone;
        }
        let changes =
            |&place: &usize| numbers.iter().any(|own| own[place].0 != numbers[0][place].0);
        let [place] = Vec::from_iter((0..count).filter(changes))[..] else { return alone };
        if is_in_a_date(&numbers[0], place) {
            return alone;
        }
        let moment = |own: &Vec<(&str, Option<TimeUnit>)>| {
            let (number, unit) = own[place];
            let time = number.parse().map_err(|_| TimeError::SeveralNumbers(number.into()))?;
            Ok(Self::Elapsed { time, unit })
        };
        numbers.iter().map(moment).collect()
    }

    /// The date in a name, or else its one number, in the unit that follows it.
    fn in_name(name: &str) -> Result<Self, TimeError> {
        let (numbers, units): (Vec<_>, Vec<_>) = numbers_in(name).into_iter().unzip();
        let unit = units.last().copied().flatten();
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

/// Whether the number at a place is part of a date such as `05-06-2020`, whose day may be its month.
fn is_in_a_date(numbers: &[(&str, Option<TimeUnit>)], place: usize) -> bool {
    numbers.array_windows().enumerate().any(|(first, [day, month, year])| {
        let is_year = year.0.len() == 4 && ["19", "20"].iter().any(|it| year.0.starts_with(it));
        is_year && day.0.len() <= 2 && month.0.len() <= 2 && (first..first + 3).contains(&place)
    })
}

/// Each number in a name, with any unit that follows it.
fn numbers_in(name: &str) -> Vec<(&str, Option<TimeUnit>)> {
    let mut numbers = Vec::new();
    let mut rest = name;
    while let Some(start) = rest.find(|first: char| first.is_ascii_digit()) {
        let from_number = &rest[start..];
        rest = from_number.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
        let number = from_number[..from_number.len() - rest.len()].trim_end_matches('.');
        let mut words =
            rest.trim_start_matches(['_', '-', ' ']).split(|c: char| !c.is_alphabetic());
        numbers.push((number, words.next().and_then(|word| word.parse().ok())));
    }
    numbers
}
