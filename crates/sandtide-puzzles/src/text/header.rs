//! The numbers that come before a grid.

use sandtide::Shape;
use sandtide::unit::MAX_SPEED;
use sandtide_text::{say, word};

use super::blanks::{quote, words};
use super::cells::count_cells;
use super::lines::{Line, Lines};
use crate::Result;
use crate::puzzle::{Cases, Frame, Puzzle};

#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub offset: usize,
    pub shape: Shape,
    pub speed: u32,
}

pub(super) fn case_count(puzzle: &Puzzle, lines: &mut Lines<'_>) -> Result<usize> {
    let is_counted = |line: &Line<'_>| match puzzle.cases {
        Cases::One => false,
        Cases::Counted => true,
        Cases::MaybeCounted => words(line.text).nth(1).is_none() && is_numeric(*line),
    };
    let Some(line) = lines.peek().filter(is_counted) else { return Ok(1) };
    lines.next();
    let name = word("the number of cases");
    let [(_, count)] = numbers(lines, line, name, [name])?;
    Ok(count)
}

/// Reads the header, or measures a grid that has none. There must be a line left.
pub(super) fn read(puzzle: &Puzzle, lines: &mut Lines<'_>) -> Result<Header> {
    let line = lines.peek().expect("the caller has seen a line");
    let expected =
        say!("the header `{header}`", header = puzzle.frame.header().unwrap_or_default());
    let (rows, cols) = (word("the number of rows"), word("the number of columns"));
    let mut speed = 1;
    let [rows, cols] = match puzzle.frame {
        Frame::Bare | Frame::Json => [lines.clone().count(), count_cells(puzzle, lines, line)?],
        Frame::RowsCols => numbers(lines, line, &expected, [rows, cols])?.map(|(_, size)| size),
        Frame::ColsRows => {
            let [(_, cols), (_, rows)] = numbers(lines, line, &expected, [cols, rows])?;
            [rows, cols]
        }
        Frame::SideSpeed => {
            let [(_, side), (at, steps)] =
                numbers(lines, line, &expected, [word("the side"), word("the speed")])?;
            let too_fast = || {
                lines.error_at(at, say!("the speed is over the limit of {most}", most = MAX_SPEED))
            };
            speed = u32::try_from(steps)
                .ok()
                .filter(|&steps| steps <= MAX_SPEED)
                .ok_or_else(too_fast)?;
            [side, side]
        }
    };
    let shape =
        Shape::new(rows, cols).map_err(|error| lines.error_at(line.offset, error.to_string()))?;
    if puzzle.frame.header().is_some() {
        lines.next();
    }
    Ok(Header { offset: line.offset, shape, speed })
}

/// Whether a line starts like a header rather than like a row of a maze.
pub(super) fn is_numeric(line: Line<'_>) -> bool {
    words(line.text)
        .next()
        .is_some_and(|(_, word)| word.starts_with(|first| matches!(first, '0'..='9' | '-')))
}

/// Exactly `N` positive numbers, each with its offset.
fn numbers<const N: usize>(
    lines: &Lines<'_>,
    line: Line<'_>,
    expected: &str,
    names: [&str; N],
) -> Result<[(usize, usize); N]> {
    let unexpected = |at| {
        lines.error_at(
            at,
            say!("expected {expected}, found {found}", expected, found = quote(line.text)),
        )
    };
    let mut words = words(line.text).map(|(at, word)| (line.offset + at, word));
    let found: Vec<_> = words.by_ref().take(N).collect();
    if found.len() < N {
        return Err(unexpected(line.offset));
    }
    if let Some((at, _)) = words.next() {
        return Err(unexpected(at));
    }
    let mut numbers = [(0, 0); N];
    for ((number, name), (at, word)) in numbers.iter_mut().zip(names).zip(found) {
        let digits = word.strip_prefix('-').unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(unexpected(at));
        }
        *number = match word.parse() {
            Ok(value @ 1..) => (at, value),
            Err(_) if digits == word => {
                return Err(lines.error_at(
                    at,
                    say!("{name}, {found}, is too large", name, found = quote(word)),
                ));
            }
            _ => {
                return Err(lines.error_at(
                    at,
                    say!("{name} must be at least 1, not {found}", name, found = quote(word)),
                ));
            }
        };
    }
    Ok(numbers)
}
