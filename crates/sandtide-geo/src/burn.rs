//! The cells that lines and polygons cover. All positions are in pixel space.

use sandtide::Cell;

use crate::frame::bounds;
use crate::{Frame, Point};

/// Marks every cell that the line touches. Those cells share sides, so no diagonal step slips through.
pub(crate) fn line(frame: &Frame, points: &[Point], mark: &mut impl FnMut(Cell)) {
    let on_grid = |first: f64, last: f64, size: usize| {
        first.max(0.0) as usize..((last + 1.0) as usize).min(size)
    };
    let lone_point = points.first().filter(|_| points.len() == 1).map(|&point| [point; 2]);
    for [from, to] in points.array_windows().copied().chain(lone_point) {
        let [low, high] = bounds([from, to]);
        let [first, last] = [low, high].map(|corner| frame.floor(corner)[1]);
        for row in on_grid(first, last, frame.shape.rows()) {
            let x_at = |y: f64| match y.clamp(low[1], high[1]) {
                y if y == to[1] => to[0],
                y => from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]),
            };
            let ends = if low[1] == high[1] {
                [from[0], to[0]]
            } else {
                [x_at(row as f64), x_at(row as f64 + 1.0)]
            };
            let [a, b] = ends.map(|x| frame.floor([x, 0.0])[0]);
            on_grid(a.min(b), a.max(b), frame.shape.cols())
                .for_each(|col| mark(Cell::new(row, col)));
        }
    }
}

/// Marks the cells whose centers lie inside an odd number of the rings, so that holes stay open.
pub(crate) fn polygon(frame: &Frame, rings: &[Vec<Point>], mark: &mut impl FnMut(Cell)) {
    // The cells whose centers lie from `first` to `last`. A center on an edge goes east or south.
    let centered = |axis: usize, first: f64, last: f64, size: usize| {
        let after = |at: f64| {
            let mut pixel = [0.0; 2];
            pixel[axis] = 0.5 - at;
            (-frame.floor(pixel)[axis] as usize).min(size)
        };
        after(first)..after(last)
    };
    let mut crossings: Vec<(usize, f64)> = Vec::new();
    for ring in rings {
        for (&[x0, y0], &[x1, y1]) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let crossing = |row: usize| (row, x0 + (x1 - x0) * (row as f64 + 0.5 - y0) / (y1 - y0));
            crossings.extend(centered(1, y0.min(y1), y0.max(y1), frame.shape.rows()).map(crossing));
        }
    }
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for &[(row, first), (_, last)] in crossings.as_chunks().0 {
        centered(0, first, last, frame.shape.cols()).for_each(|col| mark(Cell::new(row, col)));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use sandtide::Shape;

    use super::*;

    fn random_points(seed: u64) -> (Frame, Vec<Point>) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let points =
            (0..rng.usize(2..7)).map(|_| [(); 2].map(|()| rng.f64() * 16.0 - 3.0)).collect();
        (Frame::bare(Shape::new(9, 11).unwrap()), points)
    }

    #[test]
    fn a_line_marks_the_cells_that_it_cuts() {
        for (frame, points) in (0..2000).map(random_points) {
            let cuts = |cell: &Cell, [from, to]: [Point; 2]| {
                let (mut enters, mut leaves) = (0f64, 1f64);
                for (axis, low) in [cell.col as f64, cell.row as f64].into_iter().enumerate() {
                    let [a, b] =
                        [low, low + 1.0].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
                    (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
                }
                enters <= leaves
            };
            let mut marked = BTreeSet::new();
            line(&frame, &points, &mut |cell| _ = marked.insert(cell));
            assert!(
                frame
                    .shape
                    .cells()
                    .filter(|cell| points.array_windows().any(|&ends| cuts(cell, ends)))
                    .eq(marked)
            );
        }
    }

    #[test]
    fn a_polygon_marks_the_centers_inside_it() {
        for (frame, ring) in (0..2000).map(random_points) {
            let is_inside = |cell: &Cell| {
                let [x, y] = frame.center(*cell);
                let edges = ring.iter().zip(ring.iter().cycle().skip(1));
                let crossed = edges.filter(|(a, b)| {
                    (a[1] > y) != (b[1] > y)
                        && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
                });
                crossed.count() % 2 == 1
            };
            let mut marked = Vec::new();
            polygon(&frame, std::slice::from_ref(&ring), &mut |cell| marked.push(cell));
            assert!(frame.shape.cells().filter(is_inside).eq(marked));
        }
    }
}
