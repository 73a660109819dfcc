//! How one gets into each listed refuge.

use std::ops::Range;

use rayon::prelude::*;
use sandtide_geo::{Part, Pixel};

use crate::geometry::runs::{Runs, Span};
use crate::ground::position::{Leg, Position, Snap};
use crate::ground::roads::network::Network;
use crate::ground::terrain::Ground;
use crate::pace::Mode;
use crate::refuges::areas::Areas;
use crate::refuges::listing::{Listed, Listing};
use crate::support::ids::StreetId;
use crate::units::Meters;

#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// Whether walkable ground leads into it.
    pub is_direct: bool,
    /// Whether a barrier covers every place from which a way in was sought.
    pub is_under_barrier: bool,
    pub entrances: Vec<Entrance>,
}

/// Where one leaves walkable ground, to walk straight to a refuge.
#[derive(Clone, Copy)]
pub(crate) struct Entrance {
    pub mode: Mode,
    pub position: Position,
    pub leg: Leg,
    /// The leg's true length.
    distance: Meters,
}

/// A part of a street that lies in a refuge.
pub(crate) struct Inside<Refuge> {
    pub street: StreetId,
    pub along: Range<f64>,
    pub refuge: Refuge,
}

impl Entrance {
    /// The nearest way in to a refuge at a position. One under a barrier has none.
    pub fn to(refuge: Pixel, ground: &Ground) -> Option<Self> {
        Self::nearest(&[refuge], ground, ground.modes[0])
    }

    /// The same for any of some positions. Each search is limited to the best distance so far, so most end at once.
    fn nearest(outline: &[Pixel], ground: &Ground, mode: Mode) -> Option<Self> {
        let mut best: Option<(Pixel, Snap)> = None;
        for &to in outline.iter().filter(|&&to| !ground.barriers.cover(to)) {
            let least = best.map(|(_, snap)| snap.meters);
            if let Some(snap) = ground.snap_within(to, least.unwrap_or(ground.snap_limit), mode)
                && least.is_none_or(|least| snap.meters < least)
            {
                best = Some((to, snap));
            }
        }
        let (to, Snap { position, meters }) = best?;
        let leg = ground.leg(ground.pixel_of(position), to, meters);
        Some(Self { mode, position, leg, distance: meters })
    }
}

impl Entry {
    pub fn exists(&self) -> bool {
        self.is_direct || !self.entrances.is_empty()
    }

    /// How far it lies from walkable ground, unless it lies on it.
    pub fn distance(&self) -> Option<Meters> {
        let legs = self.entrances.iter().map(|entrance| entrance.distance);
        legs.reduce(Meters::min).filter(|&meters| !self.is_direct && meters > Meters::ZERO)
    }

    fn seek(&mut self, outline: &[Pixel], ground: &Ground, mode: Mode) {
        self.entrances.extend(Entrance::nearest(outline, ground, mode));
        self.is_under_barrier = outline.iter().all(|&pixel| ground.barriers.cover(pixel));
    }
}

/// A refuge with a walkable cell is entered there. Any other, but for spared ground, is walked to from the nearest.
pub(crate) fn on_cells(listing: &Listing, ground: &Ground) -> Vec<Entry> {
    let entry = |item: &Listed| {
        let is_direct =
            item.spans.iter().flat_map(Span::cells).any(|cell| ground.is_walkable(cell));
        let mut entry = Entry { is_direct, ..Entry::default() };
        if is_direct || item.is_spared() || item.is_left_out() {
            return entry;
        }
        if let [Part::Point(point)] = item.parts[..] {
            entry.seek(&[point.into()], ground, Mode::Foot);
        } else {
            let own = Runs::new(ground.frame().shape, item.spans.clone(), &[]);
            entry.seek(
                &Vec::from_iter(own.rim(own.spans()).map(Pixel::center_of)),
                ground,
                Mode::Foot,
            );
        }
        entry
    };
    listing.items.par_iter().map(entry).collect()
}

/// An area is entered by the roads that run into it. Each point, and each other refuge but for spared
/// ground, is walked to from the nearest place on a road. The parts of streets come in order.
pub(crate) fn on_roads(
    areas: &Areas,
    ground: &Ground,
    network: &Network,
) -> (Vec<Entry>, Vec<Inside<u32>>) {
    let (mut entries, mut inside) = in_mode(areas, ground, network, ground.modes[0]);
    for &mode in &ground.modes[1..] {
        let (others, mut more) = in_mode(areas, ground, network, mode);
        for (entry, mut other) in entries.iter_mut().zip(others) {
            entry.is_direct |= other.is_direct;
            entry.entrances.append(&mut other.entrances);
        }
        more.retain(|part| !network.admits(part.street, ground.modes[0]));
        inside.append(&mut more);
        inside.sort_by_key(|part| part.street);
    }
    (entries, inside)
}

fn in_mode(
    areas: &Areas,
    ground: &Ground,
    network: &Network,
    mode: Mode,
) -> (Vec<Entry>, Vec<Inside<u32>>) {
    let mut entries = vec![Entry::default(); areas.listing.items.len()];
    let mut inside = Vec::new();
    for street in network.street_ids().filter(|&own| !areas.is_empty() && network.admits(own, mode))
    {
        if network.streets[street].is_deck {
            enter_from_ends(street, mode, areas, ground, network, &mut entries);
            continue;
        }
        for (number, segment) in network.segments_of(street).iter().enumerate() {
            let (from, to) = ground.layout.pixels(segment.line);
            for piece in areas.pieces(from, to) {
                let mut first = None;
                for listed in areas.holding_road(from.toward(to, (piece.start + piece.end) / 2.0)) {
                    entries[listed as usize].is_direct = true;
                    first = Some(first.map_or(listed, |first: u32| first.min(listed)));
                }
                let along = number as f64 + piece.start..number as f64 + piece.end;
                inside.extend(first.map(|refuge| Inside { street, along, refuge }));
            }
        }
    }
    for (number, (item, entry)) in (0..).zip(areas.listing.items.iter().zip(&mut entries)) {
        for part in &item.parts {
            if let &Part::Point(point) = part {
                entry.seek(&[point.into()], ground, mode);
            }
        }
        if !entry.exists() && !item.is_spared() && !item.is_left_out() {
            entry.seek(&areas.listing.outline(item, &ground.layout), ground, mode);
            for entrance in &mut entry.entrances {
                *entrance = up_to_rim(*entrance, areas, number, ground);
            }
        }
    }
    (entries, inside)
}

/// A bridge over a refuge, or a tunnel under it, leads into it only where it ends on the ground.
fn enter_from_ends(
    street: StreetId,
    mode: Mode,
    areas: &Areas,
    ground: &Ground,
    network: &Network,
    entries: &mut [Entry],
) {
    for position in network.grounded_ends(street) {
        let pixel = ground.pixel_of(position);
        let leg = Leg { from: pixel, to: pixel, meters: Meters::ZERO };
        for listed in areas.holding_road(pixel) {
            entries[listed as usize].entrances.push(Entrance {
                mode,
                position,
                leg,
                distance: Meters::ZERO,
            });
        }
    }
}

/// The outline of a raster's refuge runs through the centers of its cells, but the walk ends at their edge.
fn up_to_rim(entrance: Entrance, areas: &Areas, listed: u32, ground: &Ground) -> Entrance {
    let leg = entrance.leg;
    let at = |share| leg.from.toward(leg.to, share);
    let is_inside = |piece: &Range<f64>| {
        areas.holding_road(at((piece.start + piece.end) / 2.0)).any(|own| own == listed)
    };
    let Some(piece) = areas.pieces(leg.from, leg.to).find(is_inside) else { return entrance };
    let distance = entrance.distance * piece.start;
    Entrance { leg: ground.leg(leg.from, at(piece.start), distance), distance, ..entrance }
}
