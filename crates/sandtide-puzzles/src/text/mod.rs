//! From the bytes of an input to boards.

mod blanks;
mod cells;
mod grid;
mod header;
mod json;
mod lines;

use sandtide::Engine;
use sandtide_text::say;

use crate::Result;
use crate::board::Board;
use crate::puzzle::{Frame, Puzzle};
use lines::Lines;

/// Hands each case's board to `accept`, so that only one is held at a time.
pub(crate) fn read_boards(
    puzzle: &Puzzle,
    input: &[u8],
    engine: &Engine,
    mut accept: impl FnMut(Board) -> Result<()>,
) -> Result<()> {
    let text = blanks::as_text(input)?;
    let mut lines = Lines::new(&text);
    if lines.peek().is_none() {
        let cause = say!("the input is empty; expected {format}", format = puzzle.input_format());
        return Err(lines.error_at(0, cause));
    }
    if puzzle.frame == Frame::Json {
        return accept(json::read(puzzle, &text, engine)?);
    }
    let cases = header::case_count(puzzle, &mut lines)?;
    for case in 1..=cases {
        if lines.peek().is_none() {
            let cause = say!("the input ends before case {case} of {cases}", case, cases);
            return Err(lines.error_at_end(cause));
        }
        let header = header::read(puzzle, &mut lines)?;
        accept(grid::read(puzzle, header, case == cases, &mut lines, engine)?)?;
    }
    Ok(())
}
