//! A finished evacuation, and the ways to read it.

use std::sync::Arc;

use sandtide::Cell;
use sandtide_geo::{Coord, Pixel, Rows, Statistics};

use crate::evacuation::cells::{CellOutcome, CellValues, Measure, Reader, paint};
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::loads::Load;
use crate::evacuation::outcome::{Outcome, Part, Share};
use crate::evacuation::paths::PathStop;
use crate::evacuation::status::Status;
use crate::exposure::exposed::Walk;
use crate::geometry::runs::Runs;
use crate::ground::roads::layer::Road;
use crate::orders::issue::Orders;
use crate::people::groups::Group;
use crate::scene::Scene;
use crate::search::answers::RouteTree;
use crate::summary::plan::OnlyWay;
use crate::summary::study::Summary;
use crate::support::ids::{RefugeId, Waypoint};
use crate::traffic::flows::Flow;
use crate::units::Minutes;

/// What becomes of the people and of every place in a scene.
pub struct Evacuation {
    /// What was asked.
    pub scene: Arc<Scene>,
    /// One for each group, as if streets were empty and refuges had room for all. See [`shares`](Self::shares).
    pub outcomes: Vec<Outcome>,
    /// The totals, and the answers of a plan.
    pub summary: Summary,
    /// Of the ways that anyone walks on the way out, the busiest first.
    pub loads: Vec<Load>,
    /// On each link that anyone enters.
    pub flows: Vec<Flow>,
    /// If they were asked for.
    pub orders: Option<Orders>,
    /// The links that some cannot do without. The summary counts their people.
    pub only_ways: Vec<OnlyWay>,
    /// For each group, the position of its own among those. It is empty on open ground.
    pub(crate) only_way_of: Vec<Option<u32>>,
    /// For each zone.
    pub(crate) leave_by: Vec<Option<Minutes>>,
    pub(crate) itinerary: Itinerary,
    pub(crate) delay: Minutes,
    pub(crate) cells: CellValues,
    /// At the usual speed, to any refuge.
    pub(crate) routes: RouteTree,
}

impl Evacuation {
    /// The delay of everyone who has none of their own. Of a curve, it is the median.
    pub fn delay(&self) -> Minutes {
        self.delay
    }

    /// Of the people's routes.
    pub fn stops(&self) -> &[PathStop] {
        &self.itinerary.stops
    }

    /// Each group with its outcome.
    pub fn people(&self) -> impl Iterator<Item = (&Group, &Outcome)> + Clone {
        self.scene.groups().iter().zip(&self.outcomes)
    }

    /// The same with the queues, and under the refuges' capacities, which may split a group.
    pub fn shares(&self) -> impl Iterator<Item = Share<'_>> + Clone {
        self.numbered_shares().map(|(_, share)| share)
    }

    /// The same in the order of the input.
    pub fn shares_as_given(&self) -> impl Iterator<Item = Share<'_>> {
        let parts = &self.itinerary.parts;
        let groups = self.scene.groups();
        let mut order =
            Vec::from_iter(parts.iter().map(|part| groups[part.group].feature).zip(0u32..));
        order.sort_unstable();
        order.into_iter().map(|(_, part)| self.share_of(&parts[part as usize]))
    }

    /// Each with its group's position.
    pub(crate) fn numbered_shares(&self) -> impl Iterator<Item = (usize, Share<'_>)> + Clone {
        self.itinerary.parts.iter().map(|part| (part.group, self.share_of(part)))
    }

    fn share_of<'a>(&'a self, part: &'a Part) -> Share<'a> {
        Share {
            group: &self.scene.groups()[part.group],
            count: part.count,
            outcome: &part.outcome,
            latest: self.outcomes[part.group].deadline,
            only_way: self.only_way_of.get(part.group).copied().flatten().map(|way| way as usize),
        }
    }

    /// For each group, the sum of some amount over its shares.
    pub(crate) fn by_group(&self, amount: impl Fn(&Share) -> f64) -> Vec<f64> {
        let mut amounts = vec![0.0; self.outcomes.len()];
        for (group, share) in self.numbered_shares() {
            amounts[group] += amount(&share);
        }
        amounts
    }

    /// The way with the most people in one minute.
    pub fn most_crowded(&self) -> Option<&Load> {
        self.loads.iter().rev().max_by(|a, b| a.peak.total_cmp(&b.peak))
    }

    /// The road on which a load ends, if people walk along lines.
    pub fn road_of(&self, load: &Load) -> Option<&Road> {
        let (network, stretches) = self.scene.exposure.roads()?;
        let step = stretches.between(*load.waypoints.last_chunk()?, network);
        Some(network.road_of(step.stretch.street))
    }

    fn drawn_cells(&self) -> &Runs {
        &self.scene.ground().drawing().cells
    }

    /// The walkable cells in reading order. Along roads, that takes time for the roads alone.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, CellOutcome)> {
        self.cells.iter(self.drawn_cells())
    }

    /// One of the rasters' values, for each of the [`cells`](Self::cells).
    pub fn measures(&self, measure: Measure) -> impl Iterator<Item = f64> {
        let walkable =
            (0..self.cells.deadlines.len()).filter(|&index| self.cells.get(index).is_some());
        walkable.map(move |index| self.cells.measure(measure, index))
    }

    /// At the usual delay, for one of the [`cells`](Self::cells).
    pub fn status_of(&self, cell: Cell, own: CellOutcome) -> Status {
        let is_safe =
            own.deadline == Minutes::INFINITY && self.scene.refuge_cells().get(cell).is_some();
        Status::of(is_safe, own.deadline, self.delay())
    }

    /// One of the rasters, on the scene's frame.
    pub fn raster(&self, measure: Measure) -> impl Rows<f64> {
        self.drawn(move |index| self.cells.measure(measure, index))
    }

    /// A raster with a value for each drawn cell, by its position among them.
    pub(crate) fn drawn(&self, value: impl Fn(usize) -> f64 + Sync) -> impl Rows<f64> {
        let read = move |first, slots: &mut [f64]| {
            slots.fill(f64::NAN);
            paint(self.drawn_cells(), first, slots, |start, offset| value(start + offset));
        };
        Reader { shape: self.scene.frame().shape, read }
    }

    /// Of that raster's values.
    pub fn statistics(&self, measure: Measure) -> Statistics {
        Statistics::of_each(self.cells.deadlines.len(), |index| self.cells.measure(measure, index))
    }

    /// Each cell's [`Status`], or 0 where it is neither walkable nor in a refuge.
    pub fn statuses(&self) -> impl Rows<u8> {
        let status = |cell: CellOutcome| Status::of(false, cell.deadline, self.delay()) as u8;
        let read = move |first, slots: &mut [u8]| {
            slots.fill(0);
            paint(self.drawn_cells(), first, slots, |start, offset| {
                self.cells.get(start + offset).map_or(0, status)
            });
            paint(self.scene.refuge_cells(), first, slots, |_, _| Status::Safe as u8);
        };
        Reader { shape: self.scene.frame().shape, read }
    }

    /// On the grid, the waypoints are its cells in reading order.
    pub fn waypoint_count(&self) -> usize {
        self.routes.next.len()
    }

    /// The next on the route that stays open longest. There is none at its end, or without a route.
    pub fn next(&self, waypoint: Waypoint) -> Option<Waypoint> {
        self.routes.next[waypoint]
    }

    /// On the study's grid.
    pub fn pixel_of(&self, waypoint: Waypoint) -> Pixel {
        self.scene.exposure.pixel_of(waypoint)
    }

    /// In the study's system.
    pub fn point_of(&self, waypoint: Waypoint) -> Coord {
        self.scene.frame().to_coord(self.pixel_of(waypoint))
    }

    /// The refuge that is entered from a waypoint, if a route ends there.
    pub fn refuge_at(&self, waypoint: Waypoint) -> Option<RefugeId> {
        self.routes.refuge_at(waypoint, Walk::at(self.scene.usual_pace()), &self.scene.exposure)
    }

    /// Where a group's straight walk meets walkable ground.
    pub fn snap_of(&self, group: &Group) -> Option<Pixel> {
        group.snap.map(|snap| self.scene.ground().pixel_of(snap.position))
    }
}
