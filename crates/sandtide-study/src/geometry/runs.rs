//! Sets of cells whose size follows their outline, not their area.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtide::{Cell, Connectivity, Shape};

use crate::support::sets::Sets;

/// Cells that lie side by side in one row, and share a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// Their row.
    pub row: usize,
    /// Their columns.
    pub cols: Range<usize>,
    /// What the number means is the owner's matter.
    pub value: u32,
}

/// Numbered cells, as spans that do not overlap, in reading order.
#[derive(Clone, Debug)]
pub struct Runs {
    shape: Shape,
    spans: Vec<Span>,
    /// Where each row's spans start, and last where they all end.
    starts: Vec<usize>,
}

impl Span {
    pub(crate) fn of_cell(cell: Cell, value: u32) -> Self {
        Self { row: cell.row, cols: cell.col..cell.col + 1, value }
    }

    /// From left to right.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let row = self.row;
        self.cols.clone().map(move |col| Cell::new(row, col))
    }
}

impl Runs {
    /// From spans in reading order that do not overlap.
    pub(crate) fn from_sorted(shape: Shape, spans: Vec<Span>) -> Self {
        debug_assert!(
            spans.array_windows().all(|[a, b]| (a.row, a.cols.end) <= (b.row, b.cols.start))
        );
        let starts =
            (0..=shape.rows()).map(|row| spans.partition_point(|span| span.row < row)).collect();
        Self { shape, spans, starts }
    }

    /// From cells in reading order, all numbered 0.
    pub(crate) fn from_cells(shape: Shape, cells: impl Iterator<Item = Cell>) -> Self {
        let mut spans = Vec::new();
        for cell in cells {
            append(&mut spans, Span::of_cell(cell, 0));
        }
        Self::from_sorted(shape, spans)
    }

    /// From spans in any order, without the cells of the `holes`. Where several overlap, the least number
    /// wins. O(n log n).
    pub(crate) fn new(shape: Shape, spans: impl IntoIterator<Item = Span>, holes: &[Span]) -> Self {
        // A hole's `None` is less than any number.
        let ends = |span: &Span, value| {
            [(span.row, span.cols.start, value, 1), (span.row, span.cols.end, value, -1)]
        };
        let mut changes: Vec<_> =
            spans.into_iter().flat_map(|span| ends(&span, Some(span.value))).collect();
        changes.extend(holes.iter().flat_map(|hole| ends(hole, None)));
        changes.sort_unstable();
        let mut covering = BTreeMap::new();
        let mut merged = Vec::new();
        for &[(row, start, value, change), (next_row, end, ..)] in changes.array_windows() {
            let count = covering.entry(value).or_insert(0);
            *count += change;
            if *count == 0 {
                covering.remove(&value);
            }
            if let Some((&Some(value), _)) =
                covering.first_key_value().filter(|_| next_row == row && start < end)
            {
                append(&mut merged, Span { row, cols: start..end, value });
            }
        }
        Self::from_sorted(shape, merged)
    }

    /// In reading order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Those in a row that end after a column.
    pub fn from(&self, first: Cell) -> &[Span] {
        let row = &self.spans[self.starts[first.row]..self.starts[first.row + 1]];
        &row[row.partition_point(|span| span.cols.end <= first.col)..]
    }

    /// The span that holds a cell, in O(log n) for n spans in its row.
    pub fn span_at(&self, cell: Cell) -> Option<&Span> {
        self.from(cell).first().filter(|span| span.cols.start <= cell.col)
    }

    /// Where each span's number is that of its first cell, and its other cells count on.
    pub(crate) fn number_of(&self, cell: Cell) -> Option<usize> {
        self.span_at(cell).map(|span| span.value as usize + cell.col - span.cols.start)
    }

    /// A cell's number.
    pub fn get(&self, cell: Cell) -> Option<u32> {
        self.span_at(cell).map(|span| span.value)
    }

    /// The stretches whose cells share sides, in the order of their first cells.
    pub(crate) fn connected(&self) -> Vec<Vec<Span>> {
        let mut sets = Sets::new(self.spans.len());
        for (index, span) in self.spans.iter().enumerate().filter(|(_, span)| span.row > 0) {
            let above = self.from(Cell::new(span.row - 1, span.cols.start));
            let first = self.starts[span.row] - above.len();
            let touching =
                above.iter().take_while(|other| other.cols.start < span.cols.end).count();
            for other in first..first + touching {
                sets.join(index, other);
            }
        }
        let mut stretches = BTreeMap::<usize, Vec<Span>>::new();
        for (index, span) in self.spans.iter().enumerate() {
            stretches.entry(sets.least_of(index)).or_default().push(span.clone());
        }
        stretches.into_values().collect()
    }

    /// The cells of some of its `spans` that have a side on a cell with another number, or with none.
    pub(crate) fn rim<'a>(&'a self, spans: &'a [Span]) -> impl Iterator<Item = Cell> + 'a {
        spans.iter().flat_map(Span::cells).filter(|&cell| {
            let own = self.get(cell);
            let mut sides = self.shape.neighbors(cell, Connectivity::Four);
            (0..4).any(|_| sides.next().is_none_or(|near| self.get(near) != own))
        })
    }
}

fn append(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last)
            if (last.row, last.cols.end, last.value) == (span.row, span.cols.start, span.value) =>
        {
            last.cols.end = span.cols.end;
        }
        _ => spans.push(span),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_spans(rng: &mut fastrand::Rng, count: usize) -> Vec<Span> {
        let span = |_| {
            let start = rng.usize(0..12);
            Span { row: rng.usize(0..6), cols: start..rng.usize(start..=12), value: rng.u32(0..4) }
        };
        (0..count).map(span).collect()
    }

    #[test]
    fn each_cell_has_the_least_number_outside_the_holes() {
        let shape = Shape::new(6, 12).unwrap();
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let spans = random_spans(rng, 14);
            let holes = random_spans(rng, 3);
            let runs = Runs::new(shape, spans.clone(), &holes);
            for cell in shape.cells() {
                let holds = |span: &&Span| span.row == cell.row && span.cols.contains(&cell.col);
                let least = spans.iter().filter(holds).map(|span| span.value).min();
                assert_eq!(
                    runs.get(cell),
                    least.filter(|_| !holes.iter().any(|hole| holds(&hole)))
                );
            }
        }
    }

    #[test]
    fn stretches_are_those_of_a_flood_fill() {
        let shape = Shape::new(7, 9).unwrap();
        let rng = &mut fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let mut left: Vec<Cell> = shape.cells().filter(|_| rng.bool()).collect();
            for stretch in Runs::from_cells(shape, left.clone().into_iter()).connected() {
                let mut filled = vec![left.remove(0)];
                let touches = |filled: &[Cell], cell| {
                    shape.neighbors(cell, Connectivity::Four).any(|near| filled.contains(&near))
                };
                while let Some(index) = left.iter().position(|&cell| touches(&filled, cell)) {
                    filled.push(left.remove(index));
                }
                filled.sort();
                assert!(stretch.iter().flat_map(Span::cells).eq(filled));
            }
            assert!(left.is_empty());
        }
    }
}
