//! The ground itself: cells or roads, with what bars them.

use std::borrow::Cow;
use std::sync::OnceLock;

use geo::{Coord, Polygon};
use sandtide::Cell;
use sandtide_geo::{Frame, GroundSizes, Part, Pixel, PixelMap, Raster, Region};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::geometry::patch::Patch;
use crate::geometry::runs::{Runs, Span};
use crate::geometry::shapes::HALF_STREET;
use crate::ground::barriers::Barriers;
use crate::ground::cells::surface::Surface;
use crate::ground::cover::LandCover;
use crate::ground::layout::Layout;
use crate::ground::position::{Leg, Position, Snap};
use crate::ground::roads::cars;
use crate::ground::roads::drawing::Drawing;
use crate::ground::roads::index::RoadIndex;
use crate::ground::roads::junctions::Junctions;
use crate::ground::roads::layer::{Road, Roads};
use crate::ground::roads::lines::Lines;
use crate::ground::roads::network::Network;
use crate::ground::roads::survey::Surveyor;
use crate::ground::streets::{self, StreetLine};
use crate::note::Note;
use crate::pace::Mode;
use crate::support::ids::{NodeId, StreetId};
use crate::units::Meters;

/// Over less than this, a difference in height is only rounding.
const SHORTEST_CLIMB: Meters = Meters(0.01);

/// What a ground is made of, in the study's system.
#[derive(Clone)]
pub(crate) struct GroundLayers {
    pub roads: Option<Roads>,
    pub barriers: Vec<Region>,
    pub cover: Option<LandCover>,
    /// In meters.
    pub elevation: Option<Raster<f64>>,
    /// A feature of the roads that is lost. The other lines stay joined as they were.
    pub lost_road: Option<usize>,
}

/// Where one can go, and how fast.
pub struct Ground {
    pub(crate) layout: Layout,
    pub(crate) barriers: Barriers,
    pub(crate) ways: Ways,
    /// How far off walkable ground a person or a refuge may be.
    pub(crate) snap_limit: Meters,
    /// Those in which anyone travels. The rasters are for the first.
    pub(crate) modes: &'static [Mode],
    /// With the way from the study's grid to its own.
    elevation: Option<(Raster<f64>, PixelMap)>,
    drawing: OnceLock<Drawing>,
    /// Where people walk from cell to cell.
    lines: Vec<StreetLine>,
}

pub(crate) enum Ways {
    Cells(Surface),
    Roads(Network, RoadIndex),
}

/// A road in one direction, from one node to the next.
pub struct Link<'a> {
    /// Where it begins and ends.
    pub ends: [NodeId; 2],
    /// Its name and its class.
    pub road: &'a Road,
    /// On the ground.
    pub length: Meters,
    /// In the study's system.
    pub line: Vec<Coord>,
}

impl Ground {
    /// On the grid that is O(cells), and along roads O(n log n) in their segments.
    pub(crate) fn new(
        layers: GroundLayers,
        layout: Layout,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let GroundLayers { mut roads, barriers, cover, mut elevation, lost_road } = layers;
        if layout.is_walked && description.ground.drive.is_some() {
            return Err(Error::NoRoadsToDrive);
        }
        let mut barriers = Barriers::new(barriers, &layout, notes)?;
        let mut snap_limit = description.ground.snap;
        let (ways, closes) = if let Some(roads) = roads.take_if(|_| !layout.is_walked) {
            barriers.water =
                cover.map(|cover| water_of(cover, &layout.frame, notes)).transpose()?;
            snap_limit = snap_limit.max(Meters(HALF_STREET));
            let surveyor = Surveyor::new(&layout, &barriers, elevation.as_ref(), notes)?;
            let features = roads.region.features().expect("only shapes are walked along");
            let lines = Lines::new(features, &layout, notes);
            surveyor.require_memory(&lines, description.budget)?;
            let mut junctions = Junctions::new(&lines, &roads.items);
            drop(lines);
            if let Some(lost) = lost_road {
                junctions.lose(lost as u32);
            }
            let (network, closes) = surveyor.survey(&junctions, roads.items, notes);
            let index = RoadIndex::new(&network);
            (Ways::Roads(network, index), closes)
        } else {
            if let Some((roads, lost)) = roads.as_mut().zip(lost_road) {
                roads.close(lost);
            }
            let frame = &layout.frame;
            let off_road = description.ground.off_road;
            let mut surface =
                Surface::new(frame, cover, roads.as_ref(), off_road, &mut barriers, notes)?;
            let closes = surface.close(&barriers);
            elevation = elevation.map(|raster| surface.lay_on(raster, frame, notes)).transpose()?;
            (Ways::Cells(surface), closes)
        };
        let with_map = |raster: Raster<f64>| {
            PixelMap::reading(&raster.frame, &layout.frame, &mut ()).map(|map| (raster, map))
        };
        let elevation = elevation.map(with_map).transpose()?;
        let modes = description.ground.modes();
        let lines = roads.map_or(Vec::new(), |roads| StreetLine::of_roads(&roads, &layout));
        let drawing = OnceLock::new();
        let ground = Self { layout, barriers, ways, snap_limit, modes, elevation, drawing, lines };
        let meters_to_ground =
            |from, limit| Some(ground.nearest(from, Meters(limit), &|_| true)?.meters.0);
        ground.barriers.note_idle(&closes, meters_to_ground, notes);
        Ok(ground)
    }

    /// The nearest place within a limit that is open in a mode, on this side of the barriers.
    pub(crate) fn snap_within(&self, from: Pixel, limit: Meters, mode: Mode) -> Option<Snap> {
        self.snap_among(from, limit, mode, &|_| true)
    }

    /// The same, on one of the streets that `is_open`.
    fn snap_among(
        &self,
        from: Pixel,
        limit: Meters,
        mode: Mode,
        is_open: &dyn Fn(StreetId) -> bool,
    ) -> Option<Snap> {
        let is_allowed = &|to| self.barriers.allow(from, to);
        let Ways::Roads(network, index) = &self.ways else {
            return self.nearest(from, limit, is_allowed);
        };
        let is_open = &|street| network.admits(street, mode) && is_open(street);
        let snap = index.snap(&self.layout, from, limit, is_open, is_allowed)?;
        Some(if mode == Mode::Car { self.at_junction(snap, from, network) } else { snap })
    }

    /// A car that is within half a street of a junction may take any road from there, though its own is one-way.
    fn at_junction(&self, snap: Snap, from: Pixel, network: &Network) -> Snap {
        let here = self.pixel_of(snap.position);
        let ends =
            network.grounded_ends(snap.position.street()).map(|end| (end, self.pixel_of(end)));
        let gap = |pixel: Pixel| self.layout.distance(here, pixel);
        match ends.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))) {
            Some((position, pixel)) if gap(pixel).0 <= HALF_STREET => {
                Snap { position, meters: self.layout.distance(from, pixel) }
            }
            _ => snap,
        }
    }

    /// Where someone at home gets onto the ways, if the `lost` streets are gone. Walkers go to the nearest that
    /// is left, but a car is cut off with its own road.
    pub(crate) fn snap_home(&self, home: Pixel, mode: Mode, lost: &[StreetId]) -> Option<Snap> {
        let is_left = |street: StreetId| !lost.contains(&street);
        let (Ways::Roads(network, index), Mode::Car) = (&self.ways, mode) else {
            return self.snap_among(home, self.snap_limit, mode, &is_left);
        };
        let nearest = |is_open: &dyn Fn(StreetId) -> bool| {
            let has_drives = |street| !cars::is_motorway(&network.road_of(street).class);
            let beside = |street| has_drives(street) && is_open(street);
            self.snap_among(home, Meters(HALF_STREET), mode, is_open)
                .or_else(|| self.snap_among(home, self.snap_limit, mode, &beside))
        };
        let snap = nearest(&is_left)?;
        let own = if lost.is_empty() { snap } else { nearest(&|_| true)? };
        let to_own = own.meters.min(index.to_closed(&self.layout, home));
        (snap.meters <= to_own + Meters(HALF_STREET)).then_some(snap)
    }

    fn nearest(
        &self,
        from: Pixel,
        limit: Meters,
        is_allowed: &dyn Fn(Pixel) -> bool,
    ) -> Option<Snap> {
        match &self.ways {
            Ways::Cells(surface) => surface.snap(&self.layout, from, limit, is_allowed),
            Ways::Roads(_, index) => index.snap(&self.layout, from, limit, &|_| true, is_allowed),
        }
    }

    /// A straight walk of so many `meters`. The slope between its ends slows it, but never speeds it up.
    pub(crate) fn leg(&self, from: Pixel, to: Pixel, meters: Meters) -> Leg {
        let rise = self.elevation.as_ref().map(|(raster, map)| {
            raster.interpolate(map.apply(to)) - raster.interpolate(map.apply(from))
        });
        let factor = match rise {
            Some(rise) if rise.is_finite() && meters > SHORTEST_CLIMB => {
                sandtide::slope_factors(rise, meters.0)[0].max(1.0)
            }
            _ => 1.0,
        };
        Leg { from, to, meters: meters * factor }
    }

    /// The places in a polygon in pixel space where people of a mode may live, each with its share of them, in any unit.
    pub(crate) fn within(&self, polygon: &Polygon, mode: Mode) -> Vec<(Position, f64)> {
        let (network, index) = match &self.ways {
            Ways::Cells(surface) => return surface.within(&self.layout, polygon),
            Ways::Roads(network, index) => (network, index),
        };
        let has_homes = |street| {
            let is_motorway =
                mode == Mode::Car && cars::is_motorway(&network.road_of(street).class);
            network.admits(street, mode) && !is_motorway
        };
        let mut places = index.within(&self.layout, polygon);
        places.retain(|(position, _)| has_homes(position.street()));
        places
    }

    /// The same on closed roads, where cars are cut off.
    pub(crate) fn closed_within(&self, polygon: &Polygon, mode: Mode) -> Vec<(Pixel, f64)> {
        match (&self.ways, mode) {
            (Ways::Roads(_, index), Mode::Car) => index.closed_within(&self.layout, polygon),
            _ => Vec::new(),
        }
    }

    pub(crate) fn pixel_of(&self, position: Position) -> Pixel {
        match &self.ways {
            Ways::Cells(_) => Pixel::center_of(self.frame().shape.cell_at(position.way as usize)),
            Ways::Roads(network, _) => self.layout.plane.pixel(network.point_of(position)),
        }
    }

    pub(crate) fn network(&self) -> Option<&Network> {
        if let Ways::Roads(network, _) = &self.ways { Some(network) } else { None }
    }

    pub(crate) fn surface(&self) -> Option<&Surface> {
        if let Ways::Cells(surface) = &self.ways { Some(surface) } else { None }
    }

    pub(crate) fn drawing(&self) -> &Drawing {
        self.drawing.get_or_init(|| match self.network() {
            Some(network) => Drawing::of_roads(&self.layout, network, self.modes[0]),
            None => Drawing::of_every_cell(&self.layout),
        })
    }

    /// The study's grid, on which its rasters and positions lie.
    pub fn frame(&self) -> &Frame {
        &self.layout.frame
    }

    /// That grid's cells in meters.
    pub fn sizes(&self) -> &GroundSizes {
        &self.layout.sizes
    }

    /// Whether people walk along the roads' lines, rather than from cell to cell.
    pub fn walks_lines(&self) -> bool {
        !self.layout.is_walked
    }

    /// Every link. There are none where people walk from cell to cell.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        let streets = self
            .network()
            .into_iter()
            .flat_map(|network| network.street_ids().map(move |street| (network, street)));
        streets.flat_map(|(network, street)| self.links_of(network, street))
    }

    fn links_of<'a>(&self, network: &'a Network, street: StreetId) -> [Link<'a>; 2] {
        let segments = network.segments_of(street);
        let points =
            [segments[0].line.start].into_iter().chain(segments.iter().map(|own| own.line.end));
        let pixels = points.map(|point| self.layout.plane.pixel(point));
        let length = Meters(self.sizes().length(pixels.clone()));
        let line: Vec<Coord> = pixels.map(|pixel| self.frame().to_coord(pixel)).collect();
        let [first, second] = network.streets[street].ends;
        let road = network.road_of(street);
        let back = Link {
            ends: [second, first],
            road,
            length,
            line: line.iter().rev().copied().collect(),
        };
        [Link { ends: [first, second], road, length, line }, back]
    }

    /// Heights in meters, on a grid that need not be the study's.
    pub fn elevation(&self) -> Option<&Raster<f64>> {
        self.elevation.as_ref().map(|(raster, _)| raster)
    }

    /// The cells that show roads, if there are any.
    pub fn road_cells(&self) -> Option<Runs> {
        match &self.ways {
            Ways::Cells(surface) => {
                Some(Runs::from_cells(self.frame().shape, surface.roads.as_ref()?.cells()))
            }
            Ways::Roads(..) => Some(self.drawing().cells.clone()),
        }
    }

    /// The roads that are lines.
    pub fn streets(&self) -> Cow<'_, [StreetLine]> {
        let Some(network) = self.network() else { return Cow::Borrowed(&self.lines) };
        network.street_ids().map(|own| StreetLine::of_street(network, own, &self.layout)).collect()
    }

    /// Points that, as barriers, close the nearest street from junction to junction. The nearest comes first.
    /// Of roads that are no lines, it is only the nearest open cell.
    pub fn points_to_close(&self, from: Pixel) -> Vec<Pixel> {
        match &self.ways {
            Ways::Cells(surface) if self.lines.is_empty() => {
                let cells = surface.roads.iter().flat_map(|roads| roads.cells());
                let open = cells.filter(|&cell| surface.is_walkable(cell)).map(Pixel::center_of);
                Vec::from_iter(open.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from))))
            }
            _ => streets::closing(&self.streets(), from, &self.layout),
        }
    }

    /// Whether one can walk in a cell, or along a road through it.
    pub fn is_walkable(&self, cell: Cell) -> bool {
        match &self.ways {
            Ways::Cells(surface) => surface.is_walkable(cell),
            Ways::Roads(..) => self.drawing().cells.get(cell).is_some(),
        }
    }

    /// The cells that barriers touch. They may overlap.
    pub fn barrier_cells(&self) -> &[Span] {
        &self.barriers.cells
    }

    /// The shapes of the barriers that have any, in pixel space.
    pub fn barrier_parts(&self) -> impl Iterator<Item = &Part> {
        self.barriers.items.iter().flat_map(|barrier| barrier.parts())
    }

    /// The cells that show the land cover's water.
    pub fn water_cells(&self) -> Vec<Span> {
        self.barriers.water.iter().flat_map(|water| water.draw(water.runs.spans())).collect()
    }
}

fn water_of(mut cover: LandCover, study: &Frame, notes: &mut Vec<Note>) -> Result<Patch> {
    let own = &cover.raster.frame;
    let map = PixelMap::placing(own, study, notes)?;
    let is_used = |cell| map.cell(Pixel::center_of(cell)).is_some();
    let water = cover.classes.apply(&own.name, &mut cover.raster.values, is_used)?;
    Patch::new(Runs::from_cells(own.shape, water.cells()), own, study, notes)
}
