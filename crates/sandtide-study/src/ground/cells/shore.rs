//! Finding the nearest walkable cell.

use std::sync::OnceLock;

use sandtide::{Cell, Connectivity, Grid};
use sandtide_geo::Pixel;

use crate::geometry::runs::Runs;
use crate::ground::layout::Layout;
use crate::support::rank::Rank;

/// An index of the walkable cells that lie beside a wall. From a wall, the nearest is always one of them.
/// It is made when it is first needed.
#[derive(Default)]
pub(super) struct Shore(OnceLock<Runs>);

impl Shore {
    /// The nearest walkable cell within `limit` meters whose center `is_allowed`, and the meters to that
    /// center, or 0 for the position's own cell. Of equally near cells, the first in reading order.
    ///
    /// It costs a binary search for each row within the distance found, and a test for each nearer cell.
    pub fn nearest(
        &self,
        layout: &Layout,
        factors: &Grid<f64>,
        from: Pixel,
        limit: f64,
        is_allowed: &dyn Fn(Pixel) -> bool,
    ) -> Option<(Cell, f64)> {
        let own = layout.frame.cell_at_pixel(from)?;
        if factors[own] > 0.0 {
            return Some((own, 0.0));
        }
        let shore = self.cells(factors);
        let size = layout.sizes.in_row(own.row);
        let shape = factors.shape();
        let mut searched = -1.0;
        let mut radius = limit.min(2.0 * size.longer());
        loop {
            let span = |at: f64, side: f64, cells: usize| {
                (at - radius / side) as usize..((at + radius / side + 1.0) as usize).min(cells)
            };
            let (rows, cols) = (
                span(from.row, size.height, shape.rows()),
                span(from.col, size.width, shape.cols()),
            );
            let is_whole_grid = rows.len() * cols.len() == shape.cell_count();
            radius = if is_whole_grid { limit } else { radius };
            let spans = rows.flat_map(|row| {
                shore
                    .from(Cell::new(row, cols.start))
                    .iter()
                    .take_while(|span| span.cols.start < cols.end)
            });
            let cells = spans.flat_map(|span| {
                (span.cols.start.max(cols.start)..span.cols.end.min(cols.end))
                    .map(|col| Cell::new(span.row, col))
            });
            let measured = cells.map(|cell| (cell, size.distance(from, Pixel::center_of(cell))));
            let mut ring: Vec<_> =
                measured.filter(|&(_, meters)| meters > searched && meters <= radius).collect();
            ring.least_first(|cell| cell.1);
            let found = ring.into_iter().find(|&(cell, _)| is_allowed(Pixel::center_of(cell)));
            if found.is_some() || radius >= limit {
                return found;
            }
            searched = radius;
            radius = limit.min(2.0 * radius);
        }
    }

    fn cells(&self, factors: &Grid<f64>) -> &Runs {
        let shape = factors.shape();
        let is_beside_a_wall =
            |cell| shape.neighbors(cell, Connectivity::Eight).any(|near| factors[near] == 0.0);
        self.0.get_or_init(|| {
            Runs::from_cells(
                shape,
                shape.cells().filter(|&cell| factors[cell] > 0.0 && is_beside_a_wall(cell)),
            )
        })
    }
}
