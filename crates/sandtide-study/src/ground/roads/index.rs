//! Finding the places where one can step onto a road.

use geo::{BoundingRect, Coord, Line, Polygon};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use sandtide_geo::{Part, Pixel};

use crate::geometry::shapes::{
    HALF_STREET, Shapes, around, at_share, length_of, nearest_on, share_along,
};
use crate::ground::layout::{Layout, STREET_CELL};
use crate::ground::position::{Position, Snap};
use crate::ground::roads::network::Network;
use crate::support::ids::StreetId;
use crate::units::Meters;

/// Someone this near a road's line is on it.
const ON_THE_LINE: Meters = Meters(1e-3);
/// Someone whose straight walk to a road is barred tries places this many meters apart along it.
const NEXT_TRY: f64 = 25.0;
/// Distances that differ by less are equal.
const TIE: Meters = Meters(1e-9);

/// A segment with the position at which it begins. The end of a bridge or a tunnel is one of no length.
type Entry = GeomWithData<Line, Position>;

pub(crate) struct RoadIndex {
    open: RTree<Entry>,
    /// The pieces of roads for cars that are closed.
    closed: RTree<Line>,
}

/// A place on a road, as seen from somewhere off it.
#[derive(Clone, Copy)]
struct Sighting {
    snap: Snap,
    pixel: Pixel,
}

impl RoadIndex {
    pub fn new(network: &Network) -> Self {
        let mut entries = Vec::with_capacity(network.segments.len());
        for street in network.street_ids() {
            if network.streets[street].is_deck {
                for end in network.grounded_ends(street) {
                    let point = network.point_of(end);
                    entries.push(Entry::new(Line::new(point, point), end));
                }
                continue;
            }
            for (number, segment) in network.segments_of(street).iter().enumerate() {
                entries.push(Entry::new(segment.line, Position::on_street(street, number as f64)));
            }
        }
        Self { open: RTree::bulk_load(entries), closed: RTree::bulk_load(network.closed.clone()) }
    }

    /// How far the nearest closed road for cars is, or +∞.
    pub fn to_closed(&self, layout: &Layout, from: Pixel) -> Meters {
        let point = layout.plane.point(from);
        let nearest = self.closed.nearest_neighbor(point.into());
        nearest.map_or(Meters::INFINITY, |&line| {
            layout.distance(from, layout.plane.pixel(nearest_on(line, point)))
        })
    }

    /// The nearest place within a limit, on a street that `is_open`, whose straight walk `is_allowed`.
    /// It costs O(log n), and a test for each nearer segment.
    pub fn snap(
        &self,
        layout: &Layout,
        from: Pixel,
        limit: Meters,
        is_open: &dyn Fn(StreetId) -> bool,
        is_allowed: &dyn Fn(Pixel) -> bool,
    ) -> Option<Snap> {
        let point = layout.plane.point(from);
        let sight = |entry: &Entry, share: f64| {
            let pixel = layout.plane.pixel(at_share(*entry.geom(), share));
            let position = Position { along: entry.data.along + share, ..entry.data };
            Sighting { snap: Snap { position, meters: layout.distance(from, pixel) }, pixel }
        };
        // A road may end on a barrier's very rim, so the walk stops just short of it.
        let is_reachable = |Sighting { snap, pixel }: &Sighting| {
            let share = 1.0 - ON_THE_LINE.0 / 2.0 / snap.meters.0;
            snap.meters < ON_THE_LINE || is_allowed(from.toward(*pixel, share))
        };
        let mut best: Option<Sighting> = None;
        for entry in self.open.nearest_neighbor_iter(point.into()) {
            let nearest = sight(entry, share_along(*entry.geom(), point).clamp(0.0, 1.0));
            if nearest.snap.meters > best.map_or(limit, |best| best.snap.meters + TIE) {
                break;
            }
            if !is_open(entry.data.street()) {
                continue;
            }
            if is_reachable(&nearest) {
                best = Some(best.map_or(nearest, |best| best.or_better(nearest)));
                continue;
            }
            let tries = (length_of(*entry.geom()) / NEXT_TRY).ceil() as u32;
            for step in (0..=tries).filter(|_| tries > 0) {
                let other = sight(entry, f64::from(step) / f64::from(tries));
                if other.snap.meters < best.map_or(limit, |best| best.snap.meters)
                    && is_reachable(&other)
                {
                    best = Some(other);
                }
            }
        }
        let snap = best?.snap;
        Some(if snap.meters < ON_THE_LINE { Snap { meters: Meters::ZERO, ..snap } } else { snap })
    }

    /// Places all along the roads in a polygon in pixel space, each with the meters that it stands for.
    /// The streets around a block count as its own, as far as its outline runs along them.
    pub fn within(&self, layout: &Layout, polygon: &Polygon) -> Vec<(Position, f64)> {
        let Some(block) = Block::new(layout, polygon) else { return Vec::new() };
        let mut found = Vec::new();
        for entry in self.open.locate_in_envelope_intersecting(around(block.span, HALF_STREET)) {
            for (share, meters) in block.places_on(*entry.geom()) {
                found.push((Position { along: entry.data.along + share, ..entry.data }, meters));
            }
        }
        found.sort_by(|(a, _), (b, _)| a.way.cmp(&b.way).then(a.along.total_cmp(&b.along)));
        found
    }

    /// The same on the closed roads for cars.
    pub fn closed_within(&self, layout: &Layout, polygon: &Polygon) -> Vec<(Pixel, f64)> {
        let Some(block) = Block::new(layout, polygon) else { return Vec::new() };
        let mut found = Vec::new();
        for &line in self.closed.locate_in_envelope_intersecting(around(block.span, HALF_STREET)) {
            for (share, meters) in block.places_on(line) {
                found.push((layout.plane.pixel(at_share(line, share)), meters));
            }
        }
        found
    }
}

/// A polygon with people, in the plane.
struct Block {
    shape: Shapes,
    /// From one corner of its bounds to the opposite one.
    span: Line,
}

impl Block {
    fn new(layout: &Layout, polygon: &Polygon) -> Option<Self> {
        let bounds = polygon.bounding_rect()?;
        let [least, most] =
            [bounds.min(), bounds.max()].map(|corner| layout.plane.point(corner.into()));
        let shape = Shapes::new([(layout.plane.part(&Part::Polygon(polygon.clone())), 0)]);
        Some(Self { shape, span: Line::new(least, most) })
    }

    /// Its places on a line, as shares of that, each with the meters that it stands for.
    fn places_on(&self, line: Line) -> impl Iterator<Item = (f64, f64)> {
        let pieces = (length_of(line) / STREET_CELL - 1e-9).ceil();
        let shares = (0..pieces as u32).map(move |piece| (f64::from(piece) + 0.5) / pieces);
        let own = shares.filter(move |&at| self.shape.is_within_half_a_street(at_share(line, at)));
        own.map(move |share| (share, length_of(line) / pieces))
    }
}

impl Sighting {
    /// The nearer. A tie goes by where they lie, so that the order of the roads does not matter.
    fn or_better(self, other: Self) -> Self {
        let place = |sighting: Self| Coord::from(sighting.pixel).x_y();
        let is_nearer = other.snap.meters < self.snap.meters - TIE;
        if is_nearer || place(other) < place(self) { other } else { self }
    }
}
