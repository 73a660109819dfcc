//! Input as people have it, and the messages for input that is wrong.

mod common;

use common::{cells, input, solve};
use sandtide_puzzles::Error;

/// A grid for each puzzle, with its answer.
const SAMPLES: [(&str, &str, &str); 10] = [
    ("sandcastle", "...../.349./.949./.....", "2\n"),
    ("hedgehog", "S..X/X..D/*X..", "4\n"),
    ("tomatoes", "10#/#00", "3\n"),
    ("oranges", "210/011", "3\n"),
    ("paper-rolls", "@@@./@@@./@@@@", "4\n10\n"),
    ("maze-fire", "####/FJ../####", "3\n"),
    ("building-fire", "####/*@../####", "3\n"),
    ("monsters", "####/MA../####", "YES\n2\nRR\n"),
    ("mecho", "HGG/TTG/DMG", "4\n"),
    ("spreading-fire", "02000/02020/02120/02220/00000", "0\n"),
];

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// Puts `gap` between the cells of every row.
fn spaced(text: &str, gap: &str) -> String {
    let line = |line: &str| match line.contains(' ') {
        true => line.replace(' ', gap),
        false => line.chars().map(String::from).collect::<Vec<_>>().join(gap),
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn everyday_variations_give_the_same_answer() {
    for (puzzle, grid, answer) in SAMPLES {
        let clean = input(puzzle, &cells(grid), 1);
        let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        let variants: [(&str, Vec<u8>); 15] = [
            ("clean", clean.clone().into()),
            ("CRLF and a byte-order mark", windows.clone().into()),
            ("CR", clean.replace('\n', "\r").into()),
            ("UTF-16 LE", utf16(&windows, u16::to_le_bytes)),
            ("UTF-16 BE", utf16(&windows, u16::to_be_bytes)),
            ("no final newline", clean.trim_end().into()),
            ("blank lines", format!("\n \n{}\n", clean.replace('\n', "\n\n\t\n")).into()),
            ("padding", format!("  {}", clean.replace('\n', " \t\n  ")).into()),
            ("no-break padding", clean.replace('\n', "\u{A0}\n\u{A0}\n\u{A0}").into()),
            ("spaces", spaced(&clean, " ").into()),
            ("tabs", spaced(&clean, "\t").into()),
            ("no-break spaces", spaced(&clean, "\u{A0}").into()),
            ("Latin-1", spaced(&clean, "\u{A0}").chars().map(|c| c as u8).collect()),
            ("a true minus sign", clean.replace('-', "\u{2212}").into()),
            ("a DOS end mark", format!("{clean}\u{1A}").into()),
        ];
        for (name, text) in variants {
            assert_eq!(solve(puzzle, text).as_deref(), Ok(answer), "{puzzle}: {name}");
        }
    }
    assert_eq!(solve("oranges", "Input: grid = [[2,1,1]]").unwrap(), "2\n");
}

#[test]
fn faults_are_named_and_located() {
    let deep = "[".repeat(100_000);
    for (puzzle, text, place, cause) in [
        ("hedgehog", "", (1, 1), "the input is empty"),
        ("hedgehog", "S.D", (1, 1), "expected the header `ROWS COLUMNS`, found `S.D`"),
        ("hedgehog", "1 3 7\nS.D", (1, 5), "expected the header"),
        ("hedgehog", "2 3\nS.D\n..\n", (3, 3), "row 2 has 2 cells, but the header says 3"),
        ("hedgehog", "2 3\r\nS.D\r\n. . . .", (3, 7), "row 2 has 4 cells"),
        (
            "hedgehog",
            "3 3\nS.D\n...\n\n",
            (3, 4),
            "the grid ends after 2 rows, but the header says 3",
        ),
        ("hedgehog", "1 3\nS.D\n\n...\n", (4, 1), "extra row: the header says 1 row"),
        ("hedgehog", "1 3\nS.D\nOutput: 2", (3, 1), "unexpected `Output: 2` after the last row"),
        (
            "hedgehog",
            "1 3\n\u{A0}S\u{2026}D",
            (2, 3),
            "unknown symbol `\u{2026}`; hedgehog has `.` floor",
        ),
        ("hedgehog", "1 3\nS..", (1, 1), "the grid has no den `D`"),
        ("hedgehog", "1 3\n..D", (1, 1), "the grid has no start `S`"),
        (
            "hedgehog",
            "2 3\nS.D\n . S .",
            (3, 4),
            "a second start `S`; the first is in row 1, cell 1",
        ),
        ("hedgehog", "1 3\nSDD", (2, 3), "a second den"),
        ("hedgehog", "3 2\nS.D\n...", (2, 3), "the rows fit the header with its numbers swapped"),
        ("hedgehog", "1 0\n", (1, 3), "the number of columns must be at least 1"),
        ("hedgehog", "-1 3\nS.D", (1, 1), "the number of rows must be at least 1"),
        ("hedgehog", "1 99999999999999999999\n", (1, 3), "is too large"),
        ("hedgehog", "9999999999 9999999999\n", (1, 1), "over the limit of 4000000000 cells"),
        ("hedgehog", "4000000000 1\nS\nD\n", (3, 2), "the grid ends after 2 rows"),
        (
            "sandcastle",
            "1 3\n.0.",
            (2, 2),
            "unknown symbol `0`; sandcastle has `.` empty, `1`-`9` sand",
        ),
        ("tomatoes", "2 3\n1 0 0\n0 0 0", (2, 5), "swapped (it is `COLUMNS ROWS`)"),
        ("tomatoes", "3 1\n1 00", (2, 3), "unknown symbol `00`"),
        ("tomatoes", "2 1\n1 - 1", (2, 3), "unknown symbol `-`"),
        ("tomatoes", "2 1\n1 -0", (2, 3), "unknown symbol `-0`"),
        ("paper-rolls", "@@\n@\n", (2, 2), "row 2 has 1 cell, but the first row has 2"),
        ("building-fire", "1 1\n@", (1, 3), "expected the number of cases"),
        ("building-fire", "0\n", (1, 1), "the number of cases must be at least 1"),
        ("building-fire", "2\n1 1\n@\n", (3, 2), "the input ends before case 2 of 2"),
        ("building-fire", "2\n1 2\n@\n1 1\n@", (4, 1), "the grid ends after 1 row"),
        ("building-fire", "2\n1 1\n@\n.\n1 1\n@", (4, 1), "extra row"),
        ("maze-fire", "1 1\nJ\n1 1\nJ", (3, 1), "another case starts here"),
        ("mecho", "2 0\nMD\nGG", (1, 3), "the speed must be at least 1"),
        ("mecho", "2 1000000001\nMD\nGG", (1, 3), "the speed is over the limit"),
        ("oranges", "[[1,2],\n [1]]", (2, 4), "row 2 has 1 cell, but the first row has 2"),
        ("oranges", "[[1,3]]", (1, 5), "unknown symbol `3`"),
        ("oranges", "[[1,12]]", (1, 6), "unknown symbol `12`"),
        ("oranges", "[[1,\"2\"]]", (1, 7), "expected a cell"),
        ("oranges", "[1,2]", (1, 2), "expected a row"),
        ("oranges", "[[]]", (1, 1), "at least one row and one column"),
        ("oranges", "[[1,2]", (1, 7), "ends before the JSON list is closed"),
        ("oranges", "[[1]] [[1]]", (1, 7), "invalid JSON: trailing characters"),
        ("oranges", &deep, (1, 3), "nested too deep"),
        ("spreading-fire", "[[0,0],[0,2]]", (1, 11), "the exit, at the bottom right, is a wall"),
    ] {
        let Err(Error::Input { line, column, cause: found }) = solve(puzzle, text) else {
            panic!("{puzzle} accepted {text:?}");
        };
        assert!(found.contains(cause), "{found}");
        assert_eq!((line, column), place, "{found}");
    }
}

#[test]
fn damaged_input_is_answered_or_located() {
    let rng = &mut fastrand::Rng::with_seed(7);
    let junk = b"0123456789 -\r\n[],=.#*SDJ\x00\xA0\xC2\xE2\xFE\xFF";
    for (puzzle, grid, _) in SAMPLES {
        for _ in 0..5000 {
            let mut text = input(puzzle, &cells(grid), 1).into_bytes();
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..text.len());
                match rng.u8(..4) {
                    0 => text.truncate(at + 1),
                    1 => text.insert(at, *rng.choice(junk).unwrap()),
                    _ => text[at] = *rng.choice(junk).unwrap(),
                }
            }
            let result = solve(puzzle, &text);
            assert!(matches!(result, Ok(_) | Err(Error::Input { .. })), "{text:?}: {result:?}");
        }
    }
}

/// A detector of encodings sees little to go by in a grid, and must not take these for letters.
#[test]
fn no_break_spaces_of_latin_1_are_blanks_wherever_they_stand() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for (puzzle, grid, answer) in SAMPLES {
        let clean = input(puzzle, &cells(grid), 1);
        for _ in 0..2000 {
            let (mut text, rarity) = (Vec::new(), rng.u8(1..20));
            for byte in clean.bytes() {
                text.push(byte);
                if byte != b'-' && rng.u8(..rarity) == 0 {
                    text.extend(std::iter::repeat_n(0xA0, rng.usize(1..4)));
                }
            }
            assert_eq!(solve(puzzle, &text).as_deref(), Ok(answer), "{}", text.escape_ascii());
        }
    }
}
