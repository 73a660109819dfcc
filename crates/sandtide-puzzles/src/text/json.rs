//! A grid written as a JSON list of rows.

use std::borrow::Cow;
use std::fmt;

use memchr::memchr_iter;
use sandtide::{Engine, Shape};
use sandtide_text::{counted, say};
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::blanks::is_blank;
use super::cells::unknown_symbol;
use super::lines::Lines;
use crate::board::{Board, BoardPacker, Marks};
use crate::error::reserve;
use crate::puzzle::{Exit, Puzzle, Role};
use crate::{Error, Result};

pub(super) fn read(puzzle: &Puzzle, text: &str, engine: &Engine) -> Result<Board> {
    let text = to_ascii(text)?;
    let start = label_length(&text);
    let mut table = Table { puzzle, symbols: Vec::new(), rows: 0, cols: 0 };
    // Each cell takes a digit and a comma or a bracket.
    reserve(text.len() / 2 + 1, |cells| table.symbols.try_reserve(cells))?;
    let mut json = serde_json::Deserializer::from_str(&text[start..]);
    let parsed = Part { table: &mut table, depth: Depth::Grid }.deserialize(&mut json);
    parsed.and_then(|()| json.end()).map_err(|error| locate(&text, start, &error))?;

    let lines = Lines::new(&text);
    let shape =
        Shape::new(table.rows, table.cols).map_err(|e| lines.error_at(start, e.to_string()))?;
    if puzzle.question.exit() == Some(Exit::FarCorner) {
        require_open_corners(puzzle, &text, start)?;
    }
    let mut packer = BoardPacker::new(puzzle, shape, engine)?;
    for (row, symbols) in table.symbols.chunks(shape.cols()).enumerate() {
        packer.add_checked_row(row, symbols);
    }
    Ok(packer.finish(Marks::default()))
}

/// One byte for each character, so that columns stay as they were. Unusual blanks become spaces.
fn to_ascii(text: &str) -> Result<Cow<'_, str>> {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r');
    if text.bytes().fold(true, |so_far, byte| so_far & is_plain(byte)) {
        return Ok(text.into());
    }
    let mut ascii = String::new();
    reserve(text.len(), |bytes| ascii.try_reserve(bytes))?;
    ascii.extend(text.chars().map(|character| match u8::try_from(character) {
        Ok(byte) if is_plain(byte) => character,
        _ if is_blank(character) => ' ',
        _ => '?',
    }));
    Ok(ascii.into())
}

/// The length of a label such as `Input: grid =`, which comes along when an example is copied.
fn label_length(text: &str) -> usize {
    let in_label =
        |byte: &u8| byte.is_ascii_alphabetic() || byte.is_ascii_whitespace() || *byte == b':';
    let length = text.bytes().take_while(in_label).count();
    if text[length..].starts_with('=') { length + 1 } else { 0 }
}

fn locate(text: &str, start: usize, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let lines = Lines::new(text);
    if error.is_eof() {
        return lines.error_at_end(say!("the input ends before the JSON list is closed"));
    }
    let line_starts = memchr_iter(b'\n', &text.as_bytes()[start..]).map(|at| at + 1);
    let line_start = line_starts.take(error.line().saturating_sub(1)).last().unwrap_or(0);
    let offset = (start + line_start + error.column().saturating_sub(1)).min(text.len());
    lines.error_at(
        offset,
        if error.is_syntax() { say!("invalid JSON: {message}", message) } else { message.into() },
    )
}

fn require_open_corners(puzzle: &Puzzle, text: &str, start: usize) -> Result<()> {
    let wall = puzzle.symbol_for(Role::Wall).map(|symbol| symbol.byte());
    let cells = (start..text.len()).filter(|&at| text.as_bytes()[at].is_ascii_digit());
    let corners = [
        (say!("the start, at the top left, is a wall"), cells.clone().next()),
        (say!("the exit, at the bottom right, is a wall"), { cells }.next_back()),
    ];
    for (cause, at) in corners {
        if let Some(at) = at.filter(|&at| Some(text.as_bytes()[at]) == wall) {
            return Err(Lines::new(text).error_at(at, cause));
        }
    }
    Ok(())
}

struct Table<'a> {
    puzzle: &'a Puzzle,
    symbols: Vec<u8>,
    rows: usize,
    cols: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Grid,
    Row,
    Cell,
}

/// Reads one JSON value into the table. It never descends below a cell, so depth costs no stack.
struct Part<'a, 'b> {
    table: &'b mut Table<'a>,
    depth: Depth,
}

impl<'de> DeserializeSeed<'de> for Part<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> std::result::Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self.depth {
            Depth::Grid => say!("a list of rows, such as [[0,1],[1,0]]"),
            Depth::Row => say!("a row, such as [0,1]"),
            Depth::Cell => say!("a cell: {legend}", legend = self.table.puzzle.legend()),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        let Self { table, depth } = self;
        let inner = match depth {
            Depth::Grid => Depth::Row,
            Depth::Row => Depth::Cell,
            Depth::Cell => {
                return Err(de::Error::custom(say!(
                    "the JSON is nested too deep: a row holds numbers, not lists"
                )));
            }
        };
        let mut count = 0;
        while items.next_element_seed(Part { table, depth: inner })?.is_some() {
            count += 1;
        }
        if depth == Depth::Row {
            table.rows += 1;
            if table.rows > 1 && count != table.cols {
                let (row, found, cols) = (table.rows, counted(count, "cell"), table.cols);
                return Err(de::Error::custom(say!(
                    "row {row} has {found}, but the first row has {cols}",
                    row,
                    found,
                    cols
                )));
            }
            table.cols = count;
        }
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<(), E> {
        if self.depth != Depth::Cell {
            return Err(E::invalid_type(de::Unexpected::Unsigned(number), &self));
        }
        let Table { puzzle, symbols, .. } = self.table;
        let digit = b'0' + number.min(10) as u8;
        if !puzzle.symbols.iter().fold(false, |known, symbol| known | (symbol.byte() == digit)) {
            return Err(E::custom(unknown_symbol(puzzle, &format!("`{number}`"))));
        }
        symbols.push(digit);
        Ok(())
    }
}
