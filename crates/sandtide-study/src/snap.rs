//! Moving a person or a refuge to the nearest walkable cell.

use sandtide::unit::Mask;
use sandtide::{Cell, Grid};

use crate::vector::Part;
use crate::{Frame, GroundSizes, Point, burn};

pub(super) struct Snapper<'a> {
    pub frame: &'a Frame,
    pub sizes: &'a GroundSizes,
    pub factors: &'a Grid<f64>,
    pub barriers: &'a Barriers,
    /// In meters.
    pub limit: f64,
}

pub(super) struct Barriers {
    pub cells: Mask,
    /// The exact shapes, in pixel space. They say on which side of a barrier a point in its cell is.
    pub parts: Vec<Part>,
}

impl Snapper<'_> {
    /// The cell to use for a position in pixel space, and the meters to its center if that is another
    /// cell. Of equally near cells, the first in reading order.
    pub fn snap(&self, from: Point) -> Option<(Cell, f64)> {
        let own = self.frame.cell_at_pixel(from)?;
        if self.factors[own] > 0.0 {
            return Some((own, 0.0));
        }
        let (size, shape) = (self.sizes.in_row(own.row), self.frame.shape);
        let (mut searched, mut radius) = (-1.0, self.limit.min(2.0 * size[0].max(size[1])));
        loop {
            let span = |axis: usize, cells: usize| {
                (from[axis] - radius / size[axis]) as usize
                    ..((from[axis] + radius / size[axis] + 1.0) as usize).min(cells)
            };
            let (rows, cols) = (span(1, shape.rows()), span(0, shape.cols()));
            let cells = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
            let meters = |cell: Cell| {
                ((center(cell)[0] - from[0]) * size[0]).hypot((center(cell)[1] - from[1]) * size[1])
            };
            let walkable =
                cells.filter(|&cell| self.factors[cell] > 0.0).map(|cell| (cell, meters(cell)));
            let mut ring: Vec<_> =
                walkable.filter(|&(_, meters)| meters > searched && meters <= radius).collect();
            ring.sort_by(|a, b| a.1.total_cmp(&b.1));
            let found =
                ring.into_iter().find(|&(cell, _)| self.is_clear(own, [from, center(cell)]));
            if found.is_some() || radius >= self.limit {
                return found;
            }
            (searched, radius) = (radius, self.limit.min(2.0 * radius));
        }
    }

    /// Someone who starts in a barrier's cells may step out of them, but not through the barrier.
    fn is_clear(&self, own: Cell, walk: [Point; 2]) -> bool {
        let mut passed = Vec::new();
        burn::line(self.frame, &walk, &mut |cell| passed.push(cell));
        passed.sort_by_key(|cell| cell.row.abs_diff(own.row) + cell.col.abs_diff(own.col));
        let is_barrier = |cell: &&Cell| self.barriers.cells.contains(**cell);
        if passed.iter().skip_while(is_barrier).any(|cell| is_barrier(&cell)) {
            return false;
        }
        let crossings =
            |path: &Vec<Point>| path.array_windows().filter(|&&edge| intersect(walk, edge)).count();
        let blocks = |part: &Part| match part {
            Part::Point(_) => false,
            Part::Line(path) => crossings(path) > 0,
            Part::Polygon(rings) => rings.iter().map(crossings).sum::<usize>() > 1,
        };
        !self.barriers.cells.contains(own) || !self.barriers.parts.iter().any(blocks)
    }
}

pub(super) fn center(cell: Cell) -> Point {
    [cell.col as f64 + 0.5, cell.row as f64 + 0.5]
}

/// A walk that starts on the edge does not cross it. An edge's end counts for one of the edges there.
fn intersect(walk: [Point; 2], edge: [Point; 2]) -> bool {
    let side = |[a, b]: [Point; 2], p: Point| {
        (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
    };
    side(edge, walk[0]) * side(edge, walk[1]) < 0.0
        && (side(walk, edge[0]) > 0.0) != (side(walk, edge[1]) > 0.0)
}
