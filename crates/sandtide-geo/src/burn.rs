//! The cells that lines and polygons cover. All shapes here are in pixel space.

use std::ops::Range;

use geo::{LinesIter, Polygon};
use sandtide::Cell;

use crate::{Frame, Pixel};

/// Every cell that a straight line touches, from its start to its end. Those cells share sides, so no
/// diagonal step slips through. Each costs O(1).
pub fn line(frame: &Frame, from: Pixel, to: Pixel) -> impl Iterator<Item = Cell> {
    let (low, high) = (from.row.min(to.row), from.row.max(to.row));
    let col_at = move |row: f64| match row.clamp(low, high) {
        row if row == to.row => to.col,
        row => from.col + (to.col - from.col) * (row - from.row) / (to.row - from.row),
    };
    let in_row = move |row: usize| {
        let top = row as f64;
        let bottom = row as f64 + 1.0;
        let ends = match to.row - from.row {
            0.0 => [from.col, to.col],
            ..0.0 => [col_at(bottom), col_at(top)],
            _ => [col_at(top), col_at(bottom)],
        };
        let [first, last] = ends.map(|col| frame.floor(Pixel { col, row: 0.0 }).col);
        counting(first, last, frame.shape.cols()).map(move |col| Cell::new(row, col))
    };
    counting(frame.floor(from).row, frame.floor(to).row, frame.shape.rows()).flat_map(in_row)
}

/// The whole numbers from `first` up or down to `last` that are from 0 and under `size`.
fn counting(first: f64, last: f64, size: usize) -> impl Iterator<Item = usize> {
    let (start, end) =
        (first.min(last).max(0.0) as usize, ((first.max(last) + 1.0) as usize).min(size));
    (start..end).map(move |at| if first <= last { at } else { start + end - 1 - at })
}

/// The shares of the way from `from` to `to` between which a straight line is in a cell that it touches.
pub fn passage(cell: Cell, from: Pixel, to: Pixel) -> Range<f64> {
    let between = |edge: usize, from: f64, to: f64| {
        let [a, b] = [edge, edge + 1].map(|edge| (edge as f64 - from) / (to - from));
        if from == to { 0.0..1.0 } else { a.min(b).max(0.0)..a.max(b).min(1.0) }
    };
    let (across, down) = (between(cell.col, from.col, to.col), between(cell.row, from.row, to.row));
    across.start.max(down.start)..across.end.min(down.end)
}

/// The rows and columns of the cells whose centers lie inside an odd number of the rings, so that holes
/// stay open. They come in reading order, in O(k log k) for k crossings of a ring with a row.
pub fn polygon(frame: &Frame, polygon: &Polygon) -> Vec<(usize, Range<usize>)> {
    // The first cell whose center is not before a position. A center on an edge goes east or south.
    let after = |col: f64, row: f64| {
        let mirrored = frame.floor(Pixel { col: 0.5 - col, row: 0.5 - row });
        let (row, col) = (-mirrored.row as usize, -mirrored.col as usize);
        Cell::new(row.min(frame.shape.rows()), col.min(frame.shape.cols()))
    };
    let mut crossings: Vec<(usize, f64)> = Vec::new();
    for edge in polygon.lines_iter() {
        let (start, end) = (edge.start, edge.end);
        let crossing =
            |row: usize| (row, start.x + edge.dx() * (row as f64 + 0.5 - start.y) / edge.dy());
        let rows = after(0.0, start.y.min(end.y)).row..after(0.0, start.y.max(end.y)).row;
        crossings.extend(rows.map(crossing));
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let span = |&[(row, first), (_, last)]: &[(usize, f64); 2]| {
        (row, after(first, 0.0).col..after(last, 0.0).col)
    };
    crossings.as_chunks().0.iter().map(span).filter(|(_, cols)| !cols.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use geo::{Contains, Intersects, Line, LineString, Rect};
    use sandtide::Shape;

    use super::*;

    fn random_points(seed: u64) -> (Frame, Vec<Pixel>) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let count = rng.usize(3..7);
        let mut at = || rng.f64() * 16.0 - 3.0;
        let points = (0..count).map(|_| Pixel { col: at(), row: at() }).collect();
        (Frame::bare(Shape::new(9, 11).unwrap()), points)
    }

    #[test]
    fn a_line_gives_the_cells_that_it_cuts_in_order() {
        for (frame, points) in (0..2000).map(random_points) {
            let (from, to) = (points[0], points[1]);
            let is_cut = |cell: &Cell| {
                let (x, y) = (cell.col as f64, cell.row as f64);
                Rect::new((x, y), (x + 1.0, y + 1.0)).intersects(&Line::new(from, to))
            };
            let mut expected: Vec<_> = frame.shape.cells().filter(is_cut).collect();
            expected.sort_by(|a, b| {
                passage(*a, from, to).start.total_cmp(&passage(*b, from, to).start)
            });
            assert_eq!(line(&frame, from, to).collect::<Vec<_>>(), expected);
            for cell in expected {
                let Range { start, end } = passage(cell, from, to);
                assert_eq!(frame.cell_at_pixel(from.toward(to, (start + end) / 2.0)), Some(cell));
            }
        }
    }

    #[test]
    fn a_polygon_gives_the_centers_inside_it() {
        for (frame, points) in (0..2000).map(random_points) {
            let ring = Polygon::new(LineString::from(points[..3].to_vec()), Vec::new());
            let inside = frame.shape.cells().filter(|&cell| ring.contains(&frame.center(cell)));
            let spans = polygon(&frame, &ring).into_iter();
            assert!(
                inside.eq(spans.flat_map(|(row, cols)| cols.map(move |col| Cell::new(row, col))))
            );
        }
    }
}
