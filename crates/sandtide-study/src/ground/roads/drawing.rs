//! The cells of the study's grid that show the roads.

use geo::Line;
use rayon::prelude::*;
use sandtide_geo::{Pixel, burn};

use crate::geometry::runs::{Runs, Span};
use crate::geometry::shapes::{at_share, length_of, share_along};
use crate::ground::layout::Layout;
use crate::ground::position::Position;
use crate::ground::roads::network::Network;
use crate::pace::Mode;

/// The cells that rasters have values for.
pub(crate) struct Drawing {
    /// Each span holds the position of its first cell among them.
    pub cells: Runs,
    /// The place that each stands for. It is empty where the cells themselves are walked.
    pub positions: Vec<Position>,
}

/// A road on its way through a cell.
struct Passage {
    cell: u32,
    off_center: f32,
    position: Position,
}

impl Drawing {
    pub fn of_every_cell(layout: &Layout) -> Self {
        let shape = layout.frame.shape;
        let whole_row =
            |row| Span { row, cols: 0..shape.cols(), value: (row * shape.cols()) as u32 };
        let spans = (0..shape.rows()).map(whole_row).collect();
        Self { cells: Runs::from_sorted(shape, spans), positions: Vec::new() }
    }

    /// Each cell that a road for this mode passes through stands for the place on it that is nearest to its center.
    pub fn of_roads(layout: &Layout, network: &Network, mode: Mode) -> Self {
        let mut passages = Vec::new();
        for street in network.street_ids().filter(|&street| network.admits(street, mode)) {
            for (number, segment) in network.segments_of(street).iter().enumerate() {
                let start = Position::on_street(street, number as f64);
                add_passages(layout, segment.line, start, &mut passages);
            }
        }
        // Distances are not negative, so their bits keep their order.
        passages
            .par_sort_unstable_by_key(|own| (own.cell, own.off_center.to_bits(), own.position.way));
        passages.dedup_by_key(|own| own.cell);

        let shape = layout.frame.shape;
        let plain =
            Runs::from_cells(shape, passages.iter().map(|own| shape.cell_at(own.cell as usize)));
        let mut spans = plain.spans().to_vec();
        let mut before = 0;
        for span in &mut spans {
            span.value = before;
            before += span.cols.len() as u32;
        }
        let positions = passages.iter().map(|own| own.position).collect();
        Self { cells: Runs::from_sorted(shape, spans), positions }
    }
}

fn add_passages(layout: &Layout, line: Line, start: Position, passages: &mut Vec<Passage>) {
    let (from, to) = layout.pixels(line);
    let length = from.distance(to);
    for cell in burn::line(&layout.frame, from, to) {
        let shares = burn::passage(cell, from, to);
        if (shares.end - shares.start) * length <= 1e-6 {
            continue;
        }
        let center = layout.plane.point(Pixel::center_of(cell));
        let share = share_along(line, center).clamp(shares.start, shares.end);
        passages.push(Passage {
            cell: layout.frame.shape.index_of(cell) as u32,
            off_center: length_of(Line::new(center, at_share(line, share))) as f32,
            position: Position { along: start.along + share, ..start },
        });
    }
}
