//! A layer's column of dates, such as the times of a fire's perimeters.

use sandtide_geo::excerpt;

use super::dates::{Calendar, Date, SPELLINGS, seconds_of};
use super::minutes_in;
use crate::{Result, TimeError};

/// ArcGIS counts milliseconds from 1970, and others seconds. No event lasts even the lesser of these.
const EPOCH_MILLISECONDS: f64 = 1e11;
const EPOCH_SECONDS: f64 = 1e8;

/// Gives a field's moment in seconds.
type Reading = Box<dyn Fn(&str) -> Option<f64>>;

/// The minutes from the earliest of some dates to each. `None` if the first is no date.
pub fn minutes_of_dates(fields: &[&str]) -> Result<Option<Vec<f64>>> {
    let mut readings: Vec<(Reading, Vec<f64>)> = Vec::new();
    for spelling in SPELLINGS {
        readings.push((Box::new(move |field| seconds_of(field, spelling)), Vec::new()));
    }
    let are_packed = fields.iter().all(|field| packed(field).is_some());
    readings.push((Box::new(if are_packed { packed } else { since_epoch }), Vec::new()));
    for (index, field) in fields.iter().enumerate() {
        readings.retain_mut(|(read, times)| read(field).map(|time| times.push(time)).is_some());
        match index {
            _ if !readings.is_empty() => {}
            0 => return Ok(None),
            _ => {
                let number = index + 1;
                let text = excerpt(field);
                return Err(TimeError::BadDateInFeature { number, text }.into());
            }
        }
    }
    let mut all = readings.into_iter().map(|(_, times)| from_earliest(&times));
    let minutes = all.next();
    if all.any(|other| Some(other) != minutes) {
        return Err(TimeError::AmbiguousDates(excerpt(fields[0])).into());
    }
    Ok(minutes)
}

/// As in `20191031`, which is how a shapefile holds a date, or `201910311937`.
fn packed(field: &str) -> Option<f64> {
    let is_digits = field.bytes().all(|byte| byte.is_ascii_digit());
    Date::in_name(field).filter(|_| is_digits)?.seconds(Calendar::Gregorian)
}

fn since_epoch(field: &str) -> Option<f64> {
    let number = field.parse().ok().filter(|number| (EPOCH_SECONDS..1e14).contains(number))?;
    Some(if number < EPOCH_MILLISECONDS { number } else { number / 1e3 })
}

fn from_earliest(seconds: &[f64]) -> Vec<f64> {
    let earliest = seconds.iter().copied().fold(f64::INFINITY, f64::min);
    seconds.iter().map(|time| minutes_in(time - earliest)).collect()
}
