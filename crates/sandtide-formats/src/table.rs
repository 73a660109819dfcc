//! Text, and delimited tables as spreadsheets save them.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};

use crate::Result;
use crate::error::{damaged, invalid, refuse};

/// UTF-8 or UTF-16, and failing those, what Windows saves in the West.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match (Encoding::for_bom(bytes), str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => encoding.decode(bytes).0,
        _ if matches!(bytes, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE.decode(bytes).0,
        (_, Ok(text)) => text.into(),
        _ => WINDOWS_1252.decode(bytes).0,
    }
}

/// A number with a decimal point or comma. `nan` and `inf` count.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| text.replacen(',', ".", 1).replace('\u{2212}', "-").parse().ok())
}

pub(crate) struct Row {
    pub line: u64,
    pub fields: StringRecord,
}

/// The rows that hold something. Lines at the top that start with `# ` are comments.
pub(crate) struct Table {
    pub rows: Vec<Row>,
    /// A field that shows that the decimal mark is a point, and one that shows it is a comma.
    decimal_marks: [bool; 2],
    delimiter: u8,
}

impl Table {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Further down, or before a letter as in `#N/A`, a `#` is data.
        let is_preamble = |line: &&str| {
            ["", "#"].contains(&line.trim()) || line.starts_with("# ") || line.starts_with("sep=")
        };
        let preamble = text.lines().take_while(is_preamble).count();
        let lines =
            text.lines().enumerate().map(|(index, line)| if index < preamble { "" } else { line });
        let is_content = |line: &&str| !line.trim().is_empty();
        let delimiter = delimiter(&lines.clone().filter(is_content).take(50).collect::<Vec<_>>());
        let tidy = |line: &str| match delimiter {
            // Marked rather than left blank, so that line numbers stay right.
            _ if !is_content(&line) => "#\n".to_string(),
            b' ' => line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n",
            _ => format!("{line}\n"),
        };
        let text: String = lines.map(tidy).collect();
        let mut reader = ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let mut rows = Vec::new();
        for fields in reader.from_reader(text.as_bytes()).into_records() {
            let fields = fields.map_err(damaged("table"))?;
            if fields.as_slice() != "#" {
                rows.push(Row { line: fields.position().map_or(0, csv::Position::line), fields });
            }
        }
        // A number such as 1,234 shows nothing: its mark could group thousands.
        let shows = |mark| {
            let is_decimal = |field: &str| {
                field.split_once(mark).is_some_and(|(whole, part)| {
                    part.len() != 3
                        || !(1..=3).contains(&whole.trim_start_matches(['-', '0']).len())
                })
            };
            rows.iter()
                .flat_map(|row| &row.fields)
                .any(|field| is_decimal(field) && parse_number(field).is_some())
        };
        Ok(Self { decimal_marks: ['.', ','].map(shows), rows, delimiter })
    }

    /// The number in a column. `None` if the field is empty, or says that there is no value.
    pub fn number(&self, row: &Row, column: usize) -> Result<Option<f64>> {
        let (field, line) = (row.fields.get(column).unwrap_or_default(), row.line);
        if ["", "na", "n/a", "#n/a", "null", "none", "nodata"]
            .iter()
            .any(|blank| field.eq_ignore_ascii_case(blank))
        {
            return Ok(None);
        }
        let number = parse_number(field).ok_or_else(|| {
            let start: String = field.chars().take(30).flat_map(char::escape_debug).collect();
            invalid!("line {line}, field {}: `{start}` is not a number", column + 1)
        })?;
        let [points, commas] = self.decimal_marks;
        let comma_is_decimal = !points && (commas || self.delimiter == b';');
        if field.contains(',') && !comma_is_decimal || field.contains('.') && commas {
            refuse!(
                "line {line}: the mark in `{field}` could be decimal or group thousands; use one decimal mark, and no grouping"
            );
        }
        Ok(Some(number))
    }

    /// The first row that names a column for each list of names, and those columns.
    pub fn find_header<const N: usize>(&self, names: [&[&str]; N]) -> Option<(usize, [usize; N])> {
        self.rows.iter().take(20).enumerate().find_map(|(index, row)| {
            let column = |names: &&[&str]| {
                names
                    .iter()
                    .find_map(|name| row.fields.iter().position(|field| key(field) == *name))
            };
            Some((index, names.iter().map(column).collect::<Option<Vec<_>>>()?.try_into().ok()?))
        })
    }

    /// The rows from this index on that are not blank. One with more fields than `width` is an error.
    pub fn body(&self, first: usize, width: usize) -> impl Iterator<Item = Result<&Row>> {
        let rows = self.rows[first..].iter().filter(|row| !row.fields.as_slice().is_empty());
        rows.map(move |row| match row.fields.iter().skip(width).all(str::is_empty) {
            true => Ok(row),
            false => Err(invalid!(
                "line {} has {} fields, not {width}; is there a stray separator?",
                row.line,
                row.fields.len()
            )),
        })
    }
}

/// A column's name in lower case, without spaces, punctuation or a unit in brackets.
pub(crate) fn key(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn delimiter(lines: &[&str]) -> u8 {
    let mostly = |holds: &dyn Fn(&str) -> bool| {
        2 * lines.iter().filter(|line| holds(line)).count() > lines.len()
    };
    let is_spaced_numbers = |line: &str| {
        let mut words = line.split_whitespace();
        words.clone().count() > 1
            && words.all(|word| {
                !word.ends_with(',') && !word.starts_with(',') && parse_number(word).is_some()
            })
    };
    let unquoted = |line: &str, mark: u8| {
        line.split('"').step_by(2).any(|part| part.trim_matches(' ').contains(char::from(mark)))
    };
    match [b';', b'\t', b'|', b','].into_iter().find(|&mark| mostly(&|line| unquoted(line, mark))) {
        Some(b',') if mostly(&is_spaced_numbers) => b' ',
        Some(b'\t')
            if lines.iter().all(|line| !line.trim().contains('\t'))
                && mostly(&|line| line.contains(',')) =>
        {
            b','
        }
        mark => mark.unwrap_or(b' '),
    }
}
