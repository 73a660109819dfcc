//! Numbers in text, with a decimal point or a decimal comma.

use crate::excerpt;

const BLANKS: [&str; 7] = ["", "na", "n/a", "#n/a", "null", "none", "nodata"];

/// A number with a decimal point or comma. `nan` and `inf` count.
pub fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| text.replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok())
}

/// A number whose marks can only group thousands, as in `427,900.5` or `1 234`, with any decimal mark.
fn grouped(text: &str) -> Option<(f64, Option<char>)> {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let separator = unsigned.chars().find(|character| !character.is_ascii_digit())?;
    let mark = ['.', ','].into_iter().find(|&mark| mark != separator && unsigned.contains(mark));
    let (whole, part) = mark.and_then(|mark| unsigned.split_once(mark)).unwrap_or((unsigned, ""));
    let mut groups = whole.split(separator);
    let first = groups.next()?;
    let is_grouped = ",.' \u{A0}\u{202F}".contains(separator)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && is_digits(part);
    let sign = &text[..text.len() - unsigned.len()];
    let number = format!("{sign}{}.{part}", whole.replace(separator, "")).parse().ok()?;
    (is_grouped && (mark.is_some() || parse_number(text).is_none())).then_some((number, mark))
}

/// Why a field gives no number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum NumberError {
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error(
        "the mark in `{0}` could be decimal or group thousands; use one decimal mark, and no grouping"
    )]
    AmbiguousMark(String),
}

/// What is known of the decimal mark in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DecimalMarks {
    /// Some field shows that it is a point.
    pub point_seen: bool,
    /// Some field shows that it is a comma.
    pub comma_seen: bool,
    /// Semicolons part the fields, as they do where the comma is usual.
    pub comma_expected: bool,
}

impl DecimalMarks {
    /// Learns from one more field. A number such as 1,234 shows nothing: its mark could group thousands.
    pub fn observe(&mut self, field: &str) {
        let shows = |mark: char| {
            let is_decimal = |(whole, part): (&str, &str)| {
                part.len() != 3 || !(1..=3).contains(&whole.trim_start_matches(['-', '0']).len())
            };
            field.split_once(mark).is_some_and(is_decimal) && parse_number(field).is_some()
                || grouped(field).is_some_and(|(_, own)| own == Some(mark))
        };
        self.point_seen = self.point_seen || shows('.');
        self.comma_seen = self.comma_seen || shows(',');
    }

    /// The number in a field. `None` if it is empty, or says that there is no value.
    pub fn read(self, field: &str) -> Result<Option<f64>, NumberError> {
        if BLANKS.iter().any(|blank| field.eq_ignore_ascii_case(blank)) {
            return Ok(None);
        }
        let Some(number) = parse_number(field) else {
            let number = grouped(field).map(|(number, _)| number);
            return number.map(Some).ok_or_else(|| NumberError::NotANumber(excerpt(field)));
        };
        let comma_is_decimal = !self.point_seen && (self.comma_seen || self.comma_expected);
        if field.contains(',') && !comma_is_decimal || field.contains('.') && self.comma_seen {
            return Err(NumberError::AmbiguousMark(excerpt(field)));
        }
        Ok(Some(number))
    }
}
