//! The rows that follow a header.

use memchr::memchr_iter;
use sandtide::{Cell, Engine};
use sandtide_text::{counted, say, word};

use super::blanks::quote;
use super::cells::{cells, count_cells, squeeze};
use super::header::{self, Header};
use super::lines::{Line, Lines};
use crate::board::{Board, BoardPacker, Marks};
use crate::error::reserve;
use crate::puzzle::{Cases, Frame, Puzzle, Role, Spacing};
use crate::{Error, Result};

pub(super) fn read<'a>(
    puzzle: &'a Puzzle,
    header: Header,
    is_last: bool,
    lines: &mut Lines<'a>,
    engine: &Engine,
) -> Result<Board> {
    let body = Body { puzzle, header, first: lines.clone() };
    let shape = header.shape;
    if lines.bytes_left() < shape.cell_count() {
        // There cannot be enough cells, so find the fault without taking the memory.
        for row in 0..shape.rows() {
            body.check_row(row, body.next_row(row, lines)?)?;
        }
    }

    let mut packer = BoardPacker::new(puzzle, shape, engine)?;
    let (mut starts, mut dens) = (Vec::new(), Vec::new());
    let mut buffer = Vec::new();
    for row in 0..shape.rows() {
        let line = body.next_row(row, lines)?;
        let symbols = body.pack_row(row, line, &mut packer, &mut buffer)?;
        body.find_marks(Role::Start, &mut starts, row, line, symbols)?;
        body.find_marks(Role::Den, &mut dens, row, line, symbols)?;
    }
    body.check_what_follows(lines.peek(), is_last)?;
    body.require(Role::Start, &starts)?;
    body.require(Role::Den, &dens)?;
    Ok(packer.finish(Marks {
        start: starts.first().copied(),
        second_start: starts.get(1).copied(),
        den: dens.first().copied(),
        speed: header.speed,
    }))
}

struct Body<'a> {
    puzzle: &'a Puzzle,
    header: Header,
    /// Positioned at the first row.
    first: Lines<'a>,
}

impl<'a> Body<'a> {
    fn next_row(&self, row: usize, lines: &mut Lines<'a>) -> Result<Line<'a>> {
        let next_case =
            |line: &Line<'_>| self.puzzle.cases != Cases::One && header::is_numeric(*line);
        match lines.next() {
            Some(line) if !next_case(&line) => Ok(line),
            instead => {
                let (found, rows) = (counted(row, "row"), self.header.shape.rows());
                let cause =
                    say!("the grid ends after {found}, but the header says {rows}", found, rows);
                Err(match instead {
                    Some(line) => lines.error_at(line.offset, cause),
                    None => lines.error_at_end(cause),
                })
            }
        }
    }

    /// Adds a row by the quickest means that works, and returns its symbols.
    fn pack_row<'b>(
        &self,
        row: usize,
        line: Line<'b>,
        packer: &mut BoardPacker,
        buffer: &'b mut Vec<u8>,
    ) -> Result<&'b [u8]> {
        let spacing = self.puzzle.spacing();
        if spacing == Spacing::Characters && packer.add_row(row, line.text.as_bytes()) {
            return Ok(line.text.as_bytes());
        }
        buffer.clear();
        reserve(line.text.len(), |bytes| buffer.try_reserve(bytes))?;
        buffer.resize(line.text.len(), 0);
        let squeezed = squeeze(line.text.as_bytes(), spacing, buffer);
        if squeezed.is_none_or(|symbols| !packer.add_row(row, symbols)) {
            self.check_row(row, line)?;
            for (symbol, cell) in buffer.iter_mut().zip(cells(self.puzzle, &self.first, line)) {
                *symbol = cell?.1;
            }
            packer.add_checked_row(row, &buffer[..self.header.shape.cols()]);
        }
        Ok(&buffer[..self.header.shape.cols()])
    }

    fn check_row(&self, row: usize, line: Line<'_>) -> Result<()> {
        let (found, cols) =
            (count_cells(self.puzzle, &self.first, line)?, self.header.shape.cols());
        if found == cols {
            return Ok(());
        }
        let row = row + 1;
        let found = counted(found, "cell");
        let mut cause = if self.puzzle.frame == Frame::Bare {
            say!("row {row} has {found}, but the first row has {cols}", row, found, cols)
        } else {
            say!("row {row} has {found}, but the header says {cols}", row, found, cols)
        };
        if let Some(order) = self.puzzle.frame.header().filter(|_| self.fits_transposed()) {
            cause += &say!(
                "; the rows fit the header with its numbers swapped (it is `{order}`)",
                order
            );
        }
        Err(self.error_at_cell(line, cols, cause))
    }

    fn fits_transposed(&self) -> bool {
        let (rows, cols) = (self.header.shape.cols(), self.header.shape.rows());
        let fits = |&line: &Line<'_>| {
            count_cells(self.puzzle, &Lines::new(line.text), Line { offset: 0, ..line }) == Ok(cols)
        };
        self.first.clone().take_while(fits).count() == rows
    }

    fn check_what_follows(&self, next: Option<Line<'_>>, is_last: bool) -> Result<()> {
        let Some(line) = next else { return Ok(()) };
        let is_header = self.puzzle.cases != Cases::One && header::is_numeric(line);
        let cause = if is_header && is_last {
            say!("another case starts here, but the input does not announce it")
        } else if is_header {
            return Ok(());
        } else if count_cells(self.puzzle, &self.first, line).is_ok() {
            say!(
                "extra row: the header says {rows}",
                rows = counted(self.header.shape.rows(), "row")
            )
        } else {
            say!("unexpected {found} after the last row", found = quote(line.text))
        };
        Err(self.first.error_at(line.offset, cause))
    }

    /// Notes where the symbol for `role` is in this row, and refuses one too many.
    fn find_marks(
        &self,
        role: Role,
        found: &mut Vec<Cell>,
        row: usize,
        line: Line<'_>,
        symbols: &[u8],
    ) -> Result<()> {
        let Some(symbol) = self.puzzle.symbol_for(role) else { return Ok(()) };
        for col in memchr_iter(symbol.byte(), symbols) {
            if found.len() == self.puzzle.marks_of(role) {
                let mark = format!("{} `{}`", word(symbol.2), symbol.0);
                let first = found[0];
                let place =
                    say!("row {row}, cell {cell}", row = first.row + 1, cell = first.col + 1);
                let cause = match found.len() {
                    1 => say!("a second {mark}; the first is in {place}", mark, place),
                    _ => say!("a third {mark}; the first is in {place}", mark, place),
                };
                return Err(self.error_at_cell(line, col, cause));
            }
            found.push(Cell::new(row, col));
        }
        Ok(())
    }

    fn require(&self, role: Role, found: &[Cell]) -> Result<()> {
        let is_short = found.len() < self.puzzle.marks_of(role);
        let Some(symbol) = self.puzzle.symbol_for(role).filter(|_| is_short) else {
            return Ok(());
        };
        let mark = format!("{} `{}`", word(symbol.2), symbol.0);
        let cause = match found {
            [] => say!("the grid has no {mark}", mark),
            _ => say!("the grid has no second {mark}", mark),
        };
        Err(self.first.error_at(self.header.offset, cause))
    }

    /// An error at a cell of the line, or at its end if it is shorter.
    fn error_at_cell(&self, line: Line<'_>, col: usize, cause: String) -> Error {
        let cell = cells(self.puzzle, &self.first, line).flatten().nth(col);
        self.first.error_at(cell.map_or(line.end(), |(offset, _)| offset), cause)
    }
}
