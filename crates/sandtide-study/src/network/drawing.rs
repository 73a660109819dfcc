//! The cells of the study's grid that show a road network.

use geo::Line;
use rayon::prelude::*;
use sandtide_geo::{Pixel, burn};

use super::graph::Edge;
use super::streets::Streets;
use crate::shapes::{at_share, length_of, share_along};
use crate::site::Site;
use crate::ways::Foothold;
use crate::{Runs, Span};

/// Each cell that an open road passes through stands for the place on it that is nearest to its center.
pub(super) struct Drawing {
    pub cells: Runs,
    pub footholds: Vec<Foothold>,
}

impl Drawing {
    pub fn new(site: &Site, streets: &Streets, edges: &[Edge]) -> Self {
        let shape = site.frame.shape;
        let passages = |(way, edge): (usize, &Edge)| {
            let line = streets.line(edge);
            let (from, to) = (site.plane.pixel(line.start), site.plane.pixel(line.end));
            burn::line(&site.frame, from, to).filter_map(move |cell| {
                let (passage, center) =
                    (burn::passage(cell, from, to), site.plane.point(Pixel::center_of(cell)));
                ((passage.end - passage.start) * from.distance(to) > 1e-6).then(|| {
                    let along = share_along(line, center).clamp(passage.start, passage.end);
                    let off_center = length_of(Line::new(center, at_share(line, along))) as f32;
                    (shape.index_of(cell) as u32, off_center, Foothold { way: way as u32, along })
                })
            })
        };
        let mut passed: Vec<_> = edges.iter().enumerate().flat_map(passages).collect();
        passed.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.way.cmp(&b.2.way))
        });
        passed.dedup_by_key(|&mut (cell, ..)| cell);

        let plain =
            Runs::from_cells(shape, passed.iter().map(|&(cell, ..)| shape.cell_at(cell as usize)));
        let numbered = plain.spans().iter().scan(0, |next, span| {
            let value = std::mem::replace(next, *next + span.cols.len() as u32);
            Some(Span { value, ..span.clone() })
        });
        Self {
            cells: Runs::from_sorted(shape, numbered.collect()),
            footholds: passed.into_iter().map(|(.., foothold)| foothold).collect(),
        }
    }
}
