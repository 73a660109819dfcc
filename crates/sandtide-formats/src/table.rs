//! Delimited tables as spreadsheets save them, a row at a time.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use sandtide_geo::{DecimalMarks, column_key, parse_number};

use crate::TableError;

/// A header is looked for in this many rows.
pub(crate) const HEADER_ROWS: usize = 20;
const FENCE: &str = "```";

/// Lines at the top that start with `# ` are comments. Only the text is held, and each pass parses it anew.
pub(crate) struct Table<'a> {
    /// What follows the comments.
    text: Cow<'a, str>,
    first_line: u64,
    delimiter: u8,
}

pub(crate) struct Row {
    pub line: u64,
    record: StringRecord,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Result<Self, TableError> {
        if let Some((before, _)) = text.split_once('\0') {
            return Err(TableError::Nul(1 + line_breaks(before)));
        }
        // A table that is copied from a page or a chat may still be between Markdown's fences.
        let text = text.trim_end().strip_suffix(FENCE).unwrap_or(text);
        // Further down, or before a letter as in `#N/A`, a `#` is data.
        let is_preamble = |line: &&str| {
            ["", "#"].contains(&line.trim())
                || ["# ", "sep=", FENCE].iter().any(|start| line.starts_with(start))
        };
        let preamble =
            text.split_inclusive(['\n', '\r']).take_while(is_preamble).map(str::len).sum();
        let (preamble, text) = text.split_at(preamble);
        let mut is_quoted = false;
        let ends_row = |character| {
            is_quoted ^= character == '"';
            !is_quoted && ['\n', '\r'].contains(&character)
        };
        let lines = text.split(ends_row).filter(|line| !line.trim().is_empty());
        let delimiter = delimiter(&lines.take(50).collect::<Vec<_>>());
        let text = if delimiter == b' ' { single_spaced(text).into() } else { text.into() };
        Ok(Self { text, first_line: 1 + line_breaks(preamble), delimiter })
    }

    /// From text whose delimiter is known to be the comma.
    pub fn of_sheet(text: &'a str) -> Self {
        Self { text: text.into(), first_line: 1, delimiter: b',' }
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// The rows that hold something.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(self.delimiter).has_headers(false).flexible(true);
        let mut reader = builder.from_reader(self.text.as_bytes());
        let mut record = StringRecord::new();
        let mut line = self.first_line;
        let mut counted = 0;
        std::iter::from_fn(move || {
            loop {
                let start = reader.position().byte() as usize;
                if !reader.read_record(&mut record).expect("any text is a flexible table") {
                    return None;
                }
                let end = reader.position().byte() as usize;
                let written = self.text[start..end].trim_start();
                if !["", "#"].contains(&written.trim_end()) {
                    line += line_breaks(&self.text[counted..end - written.len()]);
                    counted = end - written.len();
                    return Some(Row { line, record: record.clone() });
                }
            }
        })
    }

    /// The rows from this index on that are not blank. One with more fields than `width` is an error.
    pub fn body(
        &self,
        first: usize,
        width: usize,
    ) -> impl Iterator<Item = Result<Row, TableError>> {
        self.rows().skip(first).filter(|row| !row.is_blank()).map(move |row| {
            if row.fields().skip(width).all(str::is_empty) {
                return Ok(row);
            }
            Err(TableError::ExtraFields { line: row.line, found: row.width(), expected: width })
        })
    }

    /// What the columns that are used show of the decimal mark, from this row on.
    pub fn marks(&self, first: usize, is_used: impl Fn(usize) -> bool) -> DecimalMarks {
        let mut marks =
            DecimalMarks { comma_expected: self.delimiter == b';', ..DecimalMarks::default() };
        for row in self.rows().skip(first) {
            let used = row.fields().enumerate().filter(|&(column, _)| is_used(column));
            for (_, field) in used {
                marks.observe(field);
            }
        }
        marks
    }

    /// The first row that names a column for each list of keys.
    pub fn find_header<const N: usize>(&self, keys: [&[&str]; N]) -> Option<Header<N>> {
        self.rows().take(HEADER_ROWS).enumerate().find_map(|(index, names)| {
            let column = |keys: &&[&str]| {
                keys.iter().find_map(|key| names.fields().position(|name| column_key(name) == *key))
            };
            let columns = keys.iter().map(column).collect::<Option<Vec<_>>>()?.try_into().ok()?;
            Some(Header { first_row: index + 1, names, columns })
        })
    }
}

pub(crate) struct Header<const N: usize> {
    /// The index of the row after it.
    pub first_row: usize,
    pub names: Row,
    /// Those that were looked for.
    pub columns: [usize; N],
}

impl Row {
    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// A field without the spaces around it. Past the row's end, it is empty.
    pub fn get(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or_default().trim()
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(str::trim)
    }

    pub fn is_blank(&self) -> bool {
        self.fields().all(str::is_empty)
    }

    /// `None` if the field is empty, or says that there is no value.
    pub fn number(&self, column: usize, marks: DecimalMarks) -> Result<Option<f64>, TableError> {
        let number = marks.read(self.get(column));
        number.map_err(|cause| TableError::Number { line: self.line, field: column + 1, cause })
    }
}

fn line_breaks(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let ends_line = |&(at, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')
    };
    bytes.iter().enumerate().filter(ends_line).count() as u64
}

/// With one space between the words of each line, and none around them.
fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for line in text.lines().flat_map(|line| line.split('\r')) {
        let mut words = line.split_whitespace();
        spaced.extend(words.next());
        spaced.extend(words.flat_map(|word| [" ", word]));
        spaced.push('\n');
    }
    spaced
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
