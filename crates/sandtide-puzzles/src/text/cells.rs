//! Splits a line into cells, in two ways: one that explains every fault, and a quick one for plain
//! ASCII that only has to notice them.

use sandtide_text::say;

use super::blanks::{is_blank, quote, words};
use super::lines::{Line, Lines};
use crate::Result;
use crate::puzzle::{Puzzle, Spacing, Symbol};

/// Each cell's offset in the text and its [`Symbol::byte`], or the error for an unknown symbol.
pub(super) fn cells<'a>(
    puzzle: &'a Puzzle,
    lines: &'a Lines<'_>,
    line: Line<'a>,
) -> impl Iterator<Item = Result<(usize, u8)>> {
    let spellings: Box<dyn Iterator<Item = (usize, &str)>> = if puzzle.has_spaced_numbers() {
        Box::new(words(line.text))
    } else {
        let visible = line.text.char_indices().filter(|&(_, character)| !is_blank(character));
        Box::new(visible.map(move |(at, character)| (at, &line.text[at..][..character.len_utf8()])))
    };
    spellings.map(move |(at, spelling)| {
        // Web pages print a true minus sign.
        let negative = spelling.strip_prefix('\u{2212}');
        let matches = |symbol: &&Symbol| match negative {
            Some(digits) => symbol.0.strip_prefix('-') == Some(digits),
            None => symbol.0 == spelling,
        };
        let offset = line.offset + at;
        let symbol = puzzle.symbols.iter().find(matches);
        let unknown = || lines.error_at(offset, unknown_symbol(puzzle, &quote(spelling)));
        symbol.map(|symbol| (offset, symbol.byte())).ok_or_else(unknown)
    })
}

pub(super) fn unknown_symbol(puzzle: &Puzzle, quoted: &str) -> String {
    let legend = puzzle.legend();
    say!("unknown symbol {quoted}; {name} has {legend}", quoted, name = puzzle.name, legend)
}

pub(super) fn count_cells(puzzle: &Puzzle, lines: &Lines<'_>, line: Line<'_>) -> Result<usize> {
    cells(puzzle, lines, line).try_fold(0, |count, cell| cell.map(|_| count + 1))
}

/// Copies the cells of `line` to `buffer`, which must be as long.
/// The result is right if it holds only known symbols.
pub(super) fn squeeze<'a>(line: &[u8], spacing: Spacing, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let is_gap = |byte: u8| (byte == b' ') | (byte == b'\t');
    let mut length = 0;
    if spacing == Spacing::UpToTen {
        for word in line.split(|&byte| is_gap(byte)).filter(|word| !word.is_empty()) {
            buffer[length] = match word {
                b"10" => b'0' | Symbol::SECOND,
                [digit] if digit.is_ascii() => *digit,
                _ => return None,
            };
            length += 1;
        }
        return Some(&buffer[..length]);
    }
    if spacing == Spacing::Characters {
        for &byte in line {
            buffer[length] = byte;
            length += usize::from(!is_gap(byte));
        }
        return Some(&buffer[..length]);
    }
    let may_follow = |before: u8, byte: u8| {
        is_gap(before) | ((before == b'-') != is_gap(byte)) & !((before == b'-') & (byte == b'-'))
    };
    let pairs = line.iter().zip(line.get(1..)?);
    let well_spaced =
        pairs.fold(true, |so_far, (&before, &byte)| so_far & may_follow(before, byte));
    if !well_spaced || !line.is_ascii() || line.ends_with(b"-") {
        return None;
    }
    let mut sign = 0;
    for &byte in line {
        buffer[length] = byte | sign;
        length += usize::from(!is_gap(byte) & (byte != b'-'));
        sign = if byte == b'-' { Symbol::SECOND } else { 0 };
    }
    Some(&buffer[..length])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squeezing_agrees_with_careful_reading() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for (name, alphabet) in [
            ("tomatoes", &b"01-  \t\xB1\xA02"[..]),
            ("hedgehog", b".X* \t\xA0-x"),
            ("iceberg", b"0112  \t\xB0-"),
        ] {
            let puzzle = Puzzle::named(name).unwrap();
            let is_known = |byte: &u8| puzzle.symbols.iter().any(|symbol| symbol.byte() == *byte);
            for _ in 0..100_000 {
                let text: String = (0..rng.usize(1..8))
                    .map(|_| char::from(*rng.choice(alphabet).unwrap()))
                    .collect();
                let lines = Lines::new(&text);
                let Some(line) = lines.peek() else { continue };
                let mut buffer = [0; 16];
                let quick = squeeze(line.text.as_bytes(), puzzle.spacing(), &mut buffer);
                if let Some(quick) = quick.filter(|quick| quick.iter().all(is_known)) {
                    let careful =
                        cells(puzzle, &lines, line).map(|cell| cell.map(|(_, byte)| byte));
                    assert_eq!(
                        careful.collect::<Result<Vec<_>>>().as_deref(),
                        Ok(quick),
                        "{text:?}"
                    );
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 10_000);
    }
}
