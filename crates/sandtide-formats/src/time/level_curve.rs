//! Curves over time, as users write them and as tide gauges hand them out: of a level, or of the share that has left.

use std::path::Path;

use sandtide::LevelCurve;
use sandtide_geo::{
    DecimalMarks, TimeUnit, column_key, excerpt, meters_in, parse_duration, parse_number,
};

use super::dates::{SPELLINGS, seconds_of as date};
use super::{Scale, minutes_in};
use crate::table::{Row, Table};
use crate::{Decoder, Note, Result, TimeError};

const TIME_WORDS: [&str; 6] = ["time", "date", "minute", "second", "hour", "day"];
/// The later ones count only if no heading has an earlier one.
const LEVEL_WORDS: [&str; 8] =
    ["level", "height", "stage", "elevation", "verified", "observed", "predict", "tide"];
const SHARE_WORDS: [&str; 5] = ["share", "fraction", "percent", "cumulative", "left"];
/// Departures that go on for more minutes than this are as likely in seconds.
const LONGEST_BARE: f64 = 300.0;

/// The curve that a text such as `0:0,30min:6` spells out, or a constant level such as `2`. `None` means
/// that it can only name a file.
pub fn parse_level_curve(text: &str) -> Result<Option<LevelCurve>> {
    if let Ok(level) = text.trim().parse::<f64>() {
        if !level.is_finite() {
            return Err(TimeError::BadPoint(excerpt(text)).into());
        }
        return Ok(Some(LevelCurve::new(vec![(0.0, level)])?));
    }
    if !text.contains(':') || text.contains(['/', '\\']) {
        return Ok(None);
    }
    let point = |point: &str| {
        let parts = point.split_once(':').and_then(|(time, level)| {
            Some((time, level.trim().parse().ok().filter(|level: &f64| level.is_finite())?))
        });
        let (time, level) = parts.ok_or_else(|| TimeError::BadPoint(excerpt(point)))?;
        Ok((parse_duration(time)?, level))
    };
    Ok(Some(LevelCurve::new(text.split(',').map(point).collect::<Result<_>>()?)?))
}

impl Decoder<'_> {
    /// The curve in a table of time and level. Dates count from the first, and levels become meters.
    pub fn level_curve(&mut self, path: &Path) -> Result<LevelCurve> {
        self.table(path, |decoder, table| {
            let curve = Curve::find(table, &LEVEL_WORDS)?;
            let file = path.display().to_string();
            let minutes = if curve.is_dated {
                decoder.notes.push(Note::CountsFromFirst { file: file.clone() });
                curve.minutes_by_date()?
            } else {
                curve.minutes_by_number()?
            };
            let (unit, meters) =
                level_unit(&curve.heading(curve.level)).unwrap_or((String::new(), 1.0));
            if meters != 1.0 {
                decoder.notes.push(Note::LevelsConverted { file, unit });
            }
            let point = |(row, minute): (Result<Row>, f64)| {
                let row = row?;
                let level = curve.number(&row, curve.level)?;
                if !level.is_finite() {
                    return Err(TimeError::NoLevel { line: row.line, level }.into());
                }
                Ok((minute, meters * level))
            };
            Ok(LevelCurve::new(curve.rows().zip(minutes).map(point).collect::<Result<_>>()?)?)
        })
    }

    /// The minutes and the shares in a table of departures. `unit` is that of times which name none.
    pub fn departures(&mut self, path: &Path, unit: Option<TimeUnit>) -> Result<Vec<(f64, f64)>> {
        self.table(path, |decoder, table| {
            let curve = Curve::find(table, &SHARE_WORDS)?;
            let file = path.display().to_string();
            let mut minutes = if curve.is_dated {
                decoder.notes.push(Note::CountsFromFirst { file: file.clone() });
                curve.minutes_by_date()?
            } else {
                curve.minutes_by_number()?
            };
            let last = minutes.last().copied().unwrap_or(0.0);
            match (curve.has_unit(), unit) {
                (true, None) => {}
                (true, Some(_)) => return Err(TimeError::UnitTwice.into()),
                (false, Some(unit)) => {
                    minutes.iter_mut().for_each(|time| *time = unit.to_minutes(*time))
                }
                (false, None) if last > LONGEST_BARE => {
                    return Err(TimeError::MayBeSeconds(last).into());
                }
                (false, None) => decoder.notes.push(Note::TakenAsMinutes { file }),
            }
            let point = |(row, minute): (Result<Row>, f64)| {
                let row = row?;
                let share = curve.marks.read(row.get(curve.level).trim_end_matches(['%', ' ']));
                Ok((minute, share.ok().flatten().ok_or(TimeError::NoShare(row.line))?))
            };
            curve.rows().zip(minutes).map(point).collect()
        })
    }
}

/// Where a table has its times and levels.
struct Curve<'a> {
    table: &'a Table<'a>,
    header: Option<Row>,
    first_row: usize,
    width: usize,
    time: usize,
    /// The time of day, if that is apart from the date.
    clock: Option<usize>,
    level: usize,
    is_dated: bool,
    marks: DecimalMarks,
}

impl<'a> Curve<'a> {
    /// `words` are those that may head its levels.
    fn find(table: &'a Table, words: &[&'static str]) -> Result<Self> {
        let is_date =
            |field: &str| SPELLINGS.iter().any(|spelling| date(field, spelling).is_some());
        let is_value = |field: &str| parse_number(field).is_some() || parse_duration(field).is_ok();
        // A title may hold a date or a number too, but not beside another.
        let count = |row: &Row| {
            row.fields().filter(|field| is_value(field) || is_date(field)).take(2).count()
        };
        let is_data = |row: &Row| {
            count(row) == 2 || count(row) == 1 && is_value(row.get(0)) && row.width() > 1
        };
        let found = table.rows().enumerate().find(|(_, row)| is_data(row));
        let (index, first) = found.ok_or(TimeError::NoPoints(words[0]))?;
        let headings = table
            .rows()
            .enumerate()
            .take(index)
            .filter(|(_, row)| !row.is_blank() && count(row) == 0);
        let (first_row, header) =
            headings.last().map_or((0, None), |(index, row)| (index + 1, Some(row)));
        let keys: Vec<String> = header.iter().flat_map(Row::fields).map(column_key).collect();
        let named = |words: &[&str], other: Option<usize>| {
            words.iter().find_map(|word| {
                (0..keys.len()).find(|&column| keys[column].contains(word) && Some(column) != other)
            })
        };

        // So that neither `real-time level` nor `tide time` is taken for the other.
        let by_name = named(&TIME_WORDS, named(&words[..3], None));
        let level = named(words, by_name);
        // A column of elapsed time beside one of dates says when the event starts.
        let time = by_name
            .filter(|&column| is_value(first.get(column)))
            .or(first.fields().position(is_date))
            .or(by_name);
        let is_dated = time.is_some_and(|time| is_date(first.get(time)));
        let clock =
            first.fields().position(|field| is_dated && field.contains(':') && !is_date(field));
        let filled = first.fields().filter(|field| !field.is_empty()).count();
        let (time, level) = match (time, level) {
            (Some(time), Some(level)) => (time, level),
            (Some(0), None) if clock == Some(1) && filled == 3 => (0, 2),
            (Some(1), None) | (None, Some(0)) if filled == 2 => (1, 0),
            _ if first.fields().skip(2).all(str::is_empty) => (0, 1),
            _ => return Err(TimeError::UnnamedColumns(words[0]).into()),
        };
        let marks = table.marks(first_row, |column| column == time || column == level);
        let width = keys.len().max(time.max(level) + 1);
        Ok(Self { table, header, first_row, width, time, clock, level, is_dated, marks })
    }

    fn heading(&self, column: usize) -> String {
        self.header.as_ref().map_or("", |header| header.get(column)).into()
    }

    /// Whether it says what its times are in.
    fn has_unit(&self) -> bool {
        let is_named = |row: Row| row.get(self.time).ends_with(char::is_alphabetic);
        let heading = self.heading(self.time);
        let mut words = heading.split(|character: char| !character.is_alphabetic());
        self.is_dated
            || words.any(|word| Scale::named(word).is_some())
            || self.rows().flatten().any(is_named)
    }

    fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        self.table.body(self.first_row, self.width).map(|row| Ok(row?))
    }

    fn number(&self, row: &Row, column: usize) -> Result<f64> {
        Ok(row.number(column, self.marks)?.ok_or(TimeError::Incomplete(row.line))?)
    }

    /// A heading such as `time (s)` or `time_h` gives the unit of bare numbers.
    fn minutes_by_number(&self) -> Result<Vec<f64>> {
        let heading = self.heading(self.time);
        let words = || heading.split(|character: char| !character.is_alphabetic());
        // The last, as in `time of day (h)`.
        let scale = words().rev().find_map(Scale::named);
        let is_irregular =
            |word: &&str| ["month", "months", "date"].contains(&&*word.to_lowercase());
        if let (None, Some(word)) = (scale, words().find(is_irregular)) {
            return Err(TimeError::UnknownUnit(word.into()).into());
        }
        let minute = |row: Result<Row>| {
            let row = row?;
            match row.get(self.time) {
                field if field.ends_with(char::is_alphabetic) => Ok(parse_duration(field)
                    .map_err(|cause| TimeError::BadDuration {
                        line: row.line,
                        cause: cause.into(),
                    })?),
                _ => self
                    .number(&row, self.time)
                    .map(|time| scale.map_or(time, |scale| scale.to_minutes(time))),
            }
        };
        self.rows().map(minute).collect()
    }

    /// Every spelling that fits all the rows, with time running forward, must give the same minutes.
    fn minutes_by_date(&self) -> Result<Vec<f64>> {
        let mut readings: Vec<(&str, Vec<f64>)> =
            SPELLINGS.map(|spelling| (spelling, Vec::new())).into();
        let mut example = None;
        for row in self.rows() {
            let row = row?;
            let text =
                format!("{} {}", row.get(self.time), self.clock.map_or("", |clock| row.get(clock)));
            readings.retain_mut(|(spelling, times)| {
                date(&text, spelling).map(|time| times.push(time)).is_some()
            });
            if readings.is_empty() {
                return Err(TimeError::BadDateInLine {
                    line: row.line,
                    text: excerpt(text.trim()),
                }
                .into());
            }
            example.get_or_insert_with(|| excerpt(row.get(self.time)));
        }
        let minutes = |(_, times): (&str, Vec<f64>)| {
            times.iter().map(|time| minutes_in(time - times[0])).collect()
        };
        let mut readings: Vec<Vec<f64>> = readings.into_iter().map(minutes).collect();
        readings.sort_by_key(|minutes| !minutes.is_sorted());
        if readings.iter().any(|other| other.is_sorted() && *other != readings[0]) {
            return Err(TimeError::AmbiguousDates(example.unwrap_or_default()).into());
        }
        Ok(readings.swap_remove(0))
    }
}

/// The unit in a heading such as `level (ft)` or `stage_cm`, and its meters.
fn level_unit(heading: &str) -> Option<(String, f64)> {
    let mut words =
        heading.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    let named = words.clone().find_map(|word| Some((word.into(), meters_in(word)?)));
    // Elsewhere than at the end, it is the preposition.
    named.or_else(|| {
        words.next_back().filter(|&word| word == "in").map(|word| (word.into(), 0.0254))
    })
}
