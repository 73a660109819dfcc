//! A study's layers, put together and ready for questions.

use std::sync::Arc;

use sandtide::Cell;
use sandtide_geo::{
    Backdrop, Frame, GroundSizes, Layer, Part, Pixel, PixelMap, Place, Raster, Region,
};

use crate::barriers::Barriers;
use crate::extent::{self, BYTES_PER_CELL, Needs};
use crate::grid::GridWays;
use crate::hazard::{self, Hazard};
use crate::network::Network;
use crate::patch::Patch;
use crate::plane::Plane;
use crate::refuges::{Refuges, Safe};
use crate::site::Site;
use crate::ways::Ways;
use crate::{Error, LandCover, LayerNames, Layers, Note, People, Result, Runs, Settings, Span};

/// The ground, the hazard, the refuges and the people of a study, in the hazard's system.
pub struct Scene {
    /// What its layers were called.
    pub names: LayerNames,
    /// `None` if no people were given.
    pub people: Option<People>,
    pub(crate) site: Site,
    ground: Ground,
}

enum Ground {
    Grid(GridWays),
    Roads { network: Network, elevation: Option<Raster<f64>> },
}

/// The layers in the hazard's system, each still on its own grid.
struct Sources {
    hazard: Raster<f64>,
    elevation: Option<Raster<f64>>,
    cover: Option<LandCover>,
    roads: Option<Region>,
    barriers: Vec<Region>,
    safe: Vec<Safe>,
    people: Option<Region>,
}

impl Sources {
    fn new(layers: Layers, settings: &Settings, notes: &mut Vec<Note>) -> Result<Self> {
        let Layers { hazard, safe, roads, barriers, land_cover: mut cover, elevation, people } =
            layers;
        let mut hazard = hazard::minutes(hazard, settings, notes)?;
        let mut elevation = elevation.map(|raster| raster.into_meters(notes)).transpose()?;
        let mut others: Vec<&mut Frame> = elevation
            .iter_mut()
            .chain(cover.iter_mut().map(|cover| &mut cover.raster))
            .map(|raster| &mut raster.frame)
            .collect();
        others.iter().for_each(|frame| hazard.frame.borrow_system_of(frame, notes));
        hazard.frame.refuse_hidden_degrees()?;
        others.iter_mut().try_for_each(|frame| frame.settle_on(&hazard.frame, notes))?;
        if let Some(place @ (Place::Below(_) | Place::Nodata | Place::Spared)) = &people {
            return Err(Error::NotForPeople(place.to_string()));
        }

        let backdrop = Backdrop { base: &hazard, elevation: elevation.as_ref() };
        let mut region = |place: Place| place.into_region(backdrop, notes);
        let roads = roads.map(|roads| region(roads.into())).transpose()?;
        let barriers =
            barriers.into_iter().map(&mut region).collect::<sandtide_geo::Result<_>>()?;
        let safe = if safe.is_empty() { vec![Place::Spared] } else { safe };
        let as_safe = |place| {
            if matches!(place, Place::Spared) {
                Ok(Safe::Spared)
            } else {
                region(place).map(Safe::Region)
            }
        };
        let safe = safe.into_iter().map(as_safe).collect::<sandtide_geo::Result<_>>()?;
        let people = people.map(region).transpose()?;
        Ok(Self { hazard, elevation, cover, roads, barriers, safe, people })
    }

    /// Whether people keep to roads that are lines.
    fn walks_lines(&self, settings: &Settings, notes: &mut Vec<Note>) -> bool {
        let Some(roads) =
            self.roads.as_ref().and_then(Region::features).filter(|_| settings.off_road.is_none())
        else {
            return false;
        };
        let has_polygons = roads.parts().iter().any(|part| matches!(part, Part::Polygon(_)));
        notes.extend(has_polygons.then(|| Note::RoadsHavePolygons { layer: roads.name.clone() }));
        !has_polygons && roads.parts().iter().any(|part| matches!(part, Part::Line(_)))
    }

    fn plan(
        &mut self,
        settings: &Settings,
        on_grid: bool,
        notes: &mut Vec<Note>,
    ) -> Result<(Frame, GroundSizes)> {
        let hazard = &self.hazard.frame;
        let native = extent::native_cell(hazard, settings, notes)?;
        let has_streets =
            self.roads.iter().chain(&self.barriers).any(|region| region.features().is_some());
        let refuges = self
            .safe
            .iter_mut()
            .filter_map(|safe| if let Safe::Region(region) = safe { Some(region) } else { None });
        let mut to_cover = Vec::new();
        for region in self.roads.iter_mut().chain(refuges).chain(&mut self.people) {
            if let Region::Features(features) = region {
                extent::drop_strays(features, hazard, native)?;
            }
            to_cover.push(&*region);
        }
        let marks = to_cover
            .iter()
            .copied()
            .chain(&self.barriers)
            .filter_map(Region::marks)
            .map(|marks| &marks.frame);
        let layers = self.elevation.iter().chain(self.cover.iter().map(|cover| &cover.raster));
        let rasters = marks.chain(layers.map(|raster| &raster.frame)).collect();
        extent::plan(
            hazard,
            native,
            &Needs { rasters, has_streets, is_walked: on_grid, to_cover },
            settings,
            notes,
        )
    }
}

impl Scene {
    /// Puts the layers together. On the grid that is O(cells), and along roads O(n log n) in their length.
    pub fn new(layers: Layers, settings: Settings, notes: &mut Vec<Note>) -> Result<Arc<Self>> {
        let (settings, names) = (settings.checked()?, layers.names());
        let is_open_zone = matches!(layers.hazard, Layer::Features(_))
            && layers.safe.is_empty()
            && layers.barriers.is_empty();
        if is_open_zone
            && layers.land_cover.is_none()
            && (layers.roads.is_none() || settings.off_road.is_some())
        {
            notes.push(Note::OutsideZoneIsSafe { layer: names.hazard.clone() });
        }
        if layers.roads.is_some() && layers.land_cover.is_some() && settings.off_road.is_none() {
            notes.push(Note::CoverUnused);
        }
        let mut sources = Sources::new(layers, &settings, notes)?;
        let on_grid = !sources.walks_lines(&settings, notes);
        let (frame, sizes) = sources.plan(&settings, on_grid, notes)?;
        let Sources { hazard, elevation, cover, roads, barriers, safe, people } = sources;

        let plane = Plane { cell: sizes.in_row(frame.shape.rows() / 2) };
        let barriers = Barriers::new(&{ barriers }, &frame, plane, on_grid, notes)?;
        let hazard = Hazard::new(hazard, &frame, &settings, on_grid, notes)?;
        let mut site = Site { settings, frame, sizes, plane, hazard, barriers };
        let ground = match roads {
            Some(Region::Features(roads)) if !on_grid => {
                site.barriers.water =
                    cover.map(|cover| water_of(cover, &site.frame, notes)).transpose()?;
                Ground::Roads {
                    network: Network::new(&site, &roads, elevation.as_ref(), &safe, notes)?,
                    elevation,
                }
            }
            roads => Ground::Grid(GridWays::new(&mut site, roads, cover, elevation, &safe, notes)?),
        };
        drop(safe);
        let mut scene = Self { names, people: None, site, ground };
        let reserved = if on_grid {
            scene.frame().shape.cell_count() as f64 * BYTES_PER_CELL as f64
        } else {
            0.0
        };
        scene.people = people
            .map(|people| People::new(people, &scene.site, scene.ways(), on_grid, reserved, notes))
            .transpose()?;
        Ok(Arc::new(scene))
    }

    pub(crate) fn ways(&self) -> &(dyn Ways + 'static) {
        match &self.ground {
            Ground::Grid(grid) => grid,
            Ground::Roads { network, .. } => network,
        }
    }

    pub(crate) fn refuges(&self) -> &Refuges {
        match &self.ground {
            Ground::Grid(grid) => &grid.refuges,
            Ground::Roads { network, .. } => &network.refuges,
        }
    }

    /// As they were given, with an off-road factor of 0 as none.
    pub fn settings(&self) -> &Settings {
        &self.site.settings
    }

    /// The study's grid, on which its rasters and positions lie.
    pub fn frame(&self) -> &Frame {
        &self.site.frame
    }

    /// That grid's cells in meters.
    pub fn sizes(&self) -> &GroundSizes {
        &self.site.sizes
    }

    /// Whether people walk along the roads' lines, rather than from cell to cell.
    pub fn walks_lines(&self) -> bool {
        matches!(self.ground, Ground::Roads { .. })
    }

    /// The minute at which each cell is taken, without the margin, on a grid that need not be the study's.
    /// +∞ and nodata mean never.
    pub fn hazard(&self) -> &Raster<f64> {
        &self.site.hazard.raster
    }

    /// The minute at which the hazard takes a position, without the margin, or +∞.
    pub fn hazard_at(&self, pixel: Pixel) -> f64 {
        self.site.hazard.arrival_at(pixel)
    }

    /// The hazard's first and last time as given, in minutes.
    pub fn hazard_range(&self) -> Option<[f64; 2]> {
        self.site.hazard.range
    }

    /// Heights in meters, on a grid that need not be the study's.
    pub fn elevation(&self) -> Option<&Raster<f64>> {
        match &self.ground {
            Ground::Grid(grid) => grid.surface.heights.as_ref(),
            Ground::Roads { elevation, .. } => elevation.as_ref(),
        }
    }

    /// The cells that show roads, if there are any.
    pub fn road_cells(&self) -> Option<Runs> {
        match &self.ground {
            Ground::Grid(grid) => {
                Some(Runs::from_cells(self.frame().shape, grid.surface.roads.as_ref()?.cells()))
            }
            Ground::Roads { network, .. } => Some(network.drawn_cells().clone()),
        }
    }

    /// Whether one can walk in a cell, or along a road through it.
    pub fn is_walkable(&self, cell: Cell) -> bool {
        match &self.ground {
            Ground::Grid(grid) => grid.surface.factors[cell] > 0.0,
            Ground::Roads { network, .. } => network.drawn_cells().get(cell).is_some(),
        }
    }

    /// The cells that barriers touch. They may overlap.
    pub fn barrier_cells(&self) -> &[Span] {
        &self.site.barriers.cells
    }

    /// The shapes of the barriers that have any, in pixel space.
    pub fn barrier_parts(&self) -> impl Iterator<Item = &Part> {
        self.site.barriers.items.iter().flat_map(|barrier| barrier.parts())
    }

    /// The cells that show the land cover's water.
    pub fn water_cells(&self) -> Vec<Span> {
        self.site.barriers.water.iter().flat_map(|water| water.draw(water.runs.spans())).collect()
    }

    /// The refuges' names. Elsewhere a refuge is its position here.
    pub fn refuge_names(&self) -> &[String] {
        &self.refuges().names
    }

    /// The cells that show each refuge.
    pub fn refuge_cells(&self) -> &Runs {
        &self.refuges().cells
    }
}

fn water_of(mut cover: LandCover, study: &Frame, notes: &mut Vec<Note>) -> Result<Patch> {
    let own = &cover.raster.frame;
    let map = PixelMap::placing(own, study, notes)?;
    let water = cover.classes.apply(&own.name, &mut cover.raster.values, |cell| {
        map.cell(Pixel::center_of(cell)).is_some()
    })?;
    Patch::new(Runs::from_cells(own.shape, water.cells()), own, study, notes)
}
