//! Whether an output is right. Like a judge, this compares words, and ignores the blanks between them.

use std::str::SplitAsciiWhitespace;

use sandtide::Cell;
use sandtide_text::{counted, say};

use super::sample::Sketch;
use super::{Judge, Sample};
use crate::puzzle::{Question, Role};
use crate::{Detail, Outcome, Result};

/// The first thing that is wrong with an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// Counted from 1.
    pub case: usize,
    /// What is wrong, where a look at both answers may not show it.
    pub cause: Option<String>,
}

impl Judge {
    /// Whether an input can have more than one right output.
    pub fn has_many_answers(&self) -> bool {
        matches!(self.puzzle.question, Question::Moves { .. })
    }

    /// Finds the first thing that is wrong with a solution's output, if anything is.
    pub fn grade(&self, sample: &Sample, output: &str) -> Result<Option<Objection>> {
        let mut words = output.split_ascii_whitespace();
        for (case, sketch) in (1..).zip(&sample.cases) {
            let right = self.solve(sketch, Detail::Answer)?;
            let takes_any_path = self.has_many_answers() && right.outcome != Outcome::Impossible;
            let fixed_words = if takes_any_path { "YES" } else { &right.answer };
            for expected in fixed_words.split_ascii_whitespace() {
                let cause = match words.next() {
                    Some(word) if word == expected => continue,
                    Some(_) => None,
                    None => Some(say!("the output ends too early")),
                };
                return Ok(Some(Objection { case, cause }));
            }
            if takes_any_path && let Some(cause) = self.path_fault(sketch, &mut words)? {
                return Ok(Some(Objection { case, cause: Some(cause) }));
            }
        }
        let cause = Some(say!("more output follows the answer"));
        Ok(words.next().map(|_| Objection { case: sample.cases.len(), cause }))
    }

    /// Reads a length and that many moves, and says why they are no way out, if they are none.
    fn path_fault(
        &self,
        sketch: &Sketch,
        words: &mut SplitAsciiWhitespace<'_>,
    ) -> Result<Option<String>> {
        let Some(length) = words.next().and_then(|word| word.parse::<usize>().ok()) else {
            return Ok(Some(say!("the path's length must follow YES")));
        };
        let moves = if length == 0 { "" } else { words.next().unwrap_or("") };
        let (shape, made) = (sketch.shape(), moves.chars().count());
        if made != length {
            return Ok(Some(say!(
                "the length is {length}, but the path has {moves}",
                length,
                moves = counted(made, "move")
            )));
        }
        if length > shape.cell_count() {
            return Ok(Some(say!("the path has more moves than the grid has cells")));
        }
        let hazard = self.hazard_times(sketch)?;
        let mut here = sketch.find(Role::Start).expect("an admitted grid has a start");
        for (minute, letter) in (1..).zip(moves.chars()) {
            let next = step(here, letter);
            let fault = match next {
                None => say!("is none of U, D, L and R"),
                Some(cell) if !shape.contains(cell) => say!("leaves the grid"),
                Some(cell) if sketch.cells[cell] == Role::Wall => say!("runs into a wall"),
                Some(cell) if hazard[cell] <= minute => {
                    say!("enters a cell that a monster can reach by then")
                }
                Some(cell) => {
                    here = cell;
                    continue;
                }
            };
            let letter = format!("{letter:?}");
            return Ok(Some(say!("move {minute} ({letter}) {fault}", minute, letter, fault)));
        }
        let is_out = shape.border().any(|cell| cell == here);
        Ok((!is_out).then(|| say!("the path does not end on the border")))
    }
}

/// A step off the top or the left wraps round, to far outside the grid.
fn step(Cell { row, col }: Cell, letter: char) -> Option<Cell> {
    match letter {
        'U' => Some(Cell::new(row.wrapping_sub(1), col)),
        'D' => Some(Cell::new(row + 1, col)),
        'L' => Some(Cell::new(row, col.wrapping_sub(1))),
        'R' => Some(Cell::new(row, col + 1)),
        _ => None,
    }
}
