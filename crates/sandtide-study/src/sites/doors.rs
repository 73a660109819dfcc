//! The places where a new refuge could stand, each with the foothold from which it would be entered.

use std::collections::BTreeMap;

use geo::Coord;
use rayon::prelude::*;
use sandtide::Cell;
use sandtide_geo::{Outline, Part, Pixel};

use crate::lists::Lists;
use crate::shapes::HALF_STREET;
use crate::ways::{Foothold, Spot};
use crate::{Error, Group, Note, Result, Scene, Span};

/// With the searches' scratch space and the sums.
const BYTES_PER_DOOR: f64 = 128.0;

/// They are numbered: first the center of each drawn cell, and then the candidates that are points.
pub(super) struct Doors<'a> {
    pub scene: &'a Scene,
    /// How many are cells.
    pub drawn: usize,
    /// Whether each may be chosen.
    pub allowed: Vec<bool>,
    positions: Vec<Pixel>,
    footholds: Vec<Option<Foothold>>,
    /// For each spot, those that are entered from it.
    by_spot: Lists<u32>,
    /// The points in each cell, by its row and column.
    points: BTreeMap<(usize, usize), Vec<u32>>,
}

impl<'a> Doors<'a> {
    pub fn new(scene: &'a Scene, notes: &mut Vec<Note>) -> Result<Self> {
        let (site, ways, cells) = (&scene.site, scene.ways(), scene.ways().drawn_cells());
        let drawn: usize = cells.spans().iter().map(|span| span.cols.len()).sum();
        site.settings
            .budget
            .require(drawn as f64 * BYTES_PER_DOOR, || format!("{drawn} sites for a refuge"))?;
        let mut positions: Vec<Pixel> =
            cells.spans().iter().flat_map(Span::cells).map(Pixel::center_of).collect();
        let (mut allowed, mut points) =
            (vec![scene.candidates.is_empty(); drawn], BTreeMap::<_, Vec<u32>>::new());
        for region in &scene.candidates {
            let parts = |label: f64| {
                region.features().map_or(&[][..], |features| features.parts_of(label as usize - 1))
            };
            region.cells(&site.frame, Outline::IfNeeded, notes, |row, cols, label| {
                if !matches!(parts(label), [Part::Point(_)]) {
                    cols.filter_map(|col| cells.number_of(Cell::new(row, col)))
                        .for_each(|door| allowed[door] = true);
                }
            })?;
            for parts in region.features().iter().flat_map(|features| features.iter()) {
                if let &[Part::Point(point)] = parts
                    && let Some(cell) = site.frame.cell_at(point)
                {
                    points.entry((cell.row, cell.col)).or_default().push(positions.len() as u32);
                    positions.push(site.frame.to_pixel(point));
                    allowed.push(true);
                }
            }
        }
        let foothold = |(door, &pixel): (usize, &Pixel)| {
            let is_open = door >= drawn
                || site.frame.cell_at_pixel(pixel).is_some_and(|cell| scene.is_walkable(cell));
            Some(is_open.then(|| ways.approach(site, pixel))??.foothold)
        };
        let footholds: Vec<_> = positions.par_iter().enumerate().map(foothold).collect();
        allowed
            .iter_mut()
            .zip(&footholds)
            .for_each(|(allowed, foothold)| *allowed &= foothold.is_some());
        allowed.contains(&true).then_some(()).ok_or(Error::NoCandidates)?;
        let entered = (0..)
            .zip(&footholds)
            .filter_map(|(door, foothold)| Some((door, ways.entrances((*foothold)?))));
        let by_spot = entered.flat_map(|(door, [back, on])| {
            [(back.spot, door), (on.spot, door)].into_iter().skip(usize::from(back.spot == on.spot))
        });
        Ok(Self {
            scene,
            drawn,
            allowed,
            by_spot: Lists::new(ways.spot_count(), by_spot),
            positions,
            footholds,
            points,
        })
    }

    pub fn position(&self, door: u32) -> Coord {
        self.scene.frame().to_coord(self.positions[door as usize])
    }

    pub fn beside(&self, spot: Spot) -> impl Iterator<Item = (u32, Foothold)> {
        self.by_spot[spot].iter().filter_map(|&door| Some((door, self.footholds[door as usize]?)))
    }

    /// The minute before which one must be there.
    pub fn deadline(&self, door: u32) -> f64 {
        let (site, ways) = (&self.scene.site, self.scene.ways());
        site.deadline_at_foot(|| {
            self.footholds[door as usize]
                .map_or(f64::NEG_INFINITY, |foot| site.hazard.gate_at(ways.position_of(foot)))
        })
    }

    /// Those that a group would already be in, and in time.
    pub fn sheltering(&self, group: &Group, delay: f64) -> impl Iterator<Item = u32> {
        let (site, ways, home) =
            (&self.scene.site, self.scene.ways(), self.scene.frame().to_pixel(group.position));
        let around = |at: f64, side: f64, count: usize| {
            (at - HALF_STREET / side) as usize..((at + HALF_STREET / side) as usize + 1).min(count)
        };
        let cols = around(home.col, site.plane.cell.width, site.frame.shape.cols());
        let is_in_time = delay < site.deadline_at_foot(|| site.hazard.gate_at(home));
        let rows = around(home.row, site.plane.cell.height, site.frame.shape.rows())
            .filter(move |_| is_in_time);
        let near = rows.flat_map(move |row| cols.clone().map(move |col| (row, col))).flat_map(
            move |cell| {
                let own = ways.drawn_cells().number_of(cell.into()).map(|door| door as u32);
                own.into_iter().chain(self.points.get(&cell).into_iter().flatten().copied())
            },
        );
        near.filter(move |&door| {
            self.footholds[door as usize].is_some()
                && ways.shelters(site, self.positions[door as usize], home)
        })
    }
}
