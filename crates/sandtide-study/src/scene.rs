//! A study's layers, put together and ready for questions.

use std::sync::Arc;

use sandtide::Cell;
use sandtide_geo::{Features, Frame, GroundSizes, Layer, Part, Pixel, PixelMap, Raster, Region};

use crate::barriers::Barriers;
use crate::extent::BYTES_PER_CELL;
use crate::grid::GridWays;
use crate::hazard::Hazard;
use crate::network::Network;
use crate::patch::Patch;
use crate::plane::Plane;
use crate::refuges::Refuges;
use crate::roads::Roads;
use crate::site::Site;
use crate::sources::Sources;
use crate::ways::Ways;
use crate::{LandCover, LayerNames, Layers, Note, People, Result, Runs, Settings, Span};

/// The ground, the hazard, the refuges and the people of a study, in the hazard's system.
pub struct Scene {
    /// What its layers were called.
    pub names: LayerNames,
    /// `None` if no people were given.
    pub people: Option<People>,
    pub(crate) site: Site,
    pub(crate) candidates: Vec<Region>,
    pub(crate) zones: Option<Features>,
    ground: Ground,
}

#[expect(clippy::large_enum_variant, reason = "a scene has only one")]
enum Ground {
    Grid(GridWays),
    Roads { network: Network, elevation: Option<Raster<f64>> },
}

impl Scene {
    /// Puts the layers together. On the grid that is O(cells), and along roads O(n log n) in their length.
    pub fn new(layers: Layers, settings: Settings, notes: &mut Vec<Note>) -> Result<Arc<Self>> {
        let (settings, names) = (settings.checked()?, layers.names());
        let is_open_zone = matches!(layers.hazard, Some(Layer::Features(_)))
            && layers.safe.is_empty()
            && layers.barriers.is_empty();
        if is_open_zone
            && layers.land_cover.is_none()
            && (layers.roads.is_none() || settings.off_road.is_some())
        {
            notes.push(Note::OutsideZoneIsSafe { layer: names.hazard.clone().unwrap_or_default() });
        }
        if layers.roads.is_some() && layers.land_cover.is_some() && settings.off_road.is_none() {
            notes.push(Note::CoverUnused);
        }
        let mut sources = Sources::new(layers, &settings, notes)?;
        let on_grid = !sources.walks_lines(&settings, notes);
        let (frame, sizes) = sources.plan(&settings, on_grid, notes)?;
        let Sources {
            hazard,
            elevation,
            cover,
            roads,
            barriers,
            safe,
            people,
            road_speeds,
            candidates,
            zones,
            ..
        } = sources;
        let roads = roads.map(|roads| Roads::new(roads, road_speeds.as_ref())).transpose()?;

        let plane = Plane { cell: sizes.in_row(frame.shape.rows() / 2) };
        let barriers = Barriers::new(&{ barriers }, &frame, plane, on_grid, notes)?;
        let hazard = Hazard::new(hazard, &frame, &settings, on_grid, notes)?;
        let goal = if names.hazard.is_some() { "refuge" } else { "place" };
        let mut site = Site { settings, frame, sizes, plane, hazard, barriers, goal };
        let ground = match roads {
            Some(ref roads @ Roads { region: Region::Features(ref lines), .. }) if !on_grid => {
                site.barriers.water =
                    cover.map(|cover| water_of(cover, &site.frame, notes)).transpose()?;
                Ground::Roads {
                    network: Network::new(&site, (lines, roads), elevation.as_ref(), &safe, notes)?,
                    elevation,
                }
            }
            roads => Ground::Grid(GridWays::new(&mut site, roads, cover, elevation, &safe, notes)?),
        };
        drop(safe);
        let mut scene = Self { names, people: None, site, candidates, zones, ground };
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

    pub(crate) fn network(&self) -> Option<&Network> {
        if let Ground::Roads { network, .. } = &self.ground { Some(network) } else { None }
    }

    /// What a place where walks end is called: a refuge, or without a hazard a place.
    pub fn goal(&self) -> &'static str {
        self.site.goal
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
        self.network().is_some()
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

    /// The nearest position on an open road, where a point among the barriers would close it.
    pub fn nearest_road(&self, from: Pixel) -> Option<Pixel> {
        match &self.ground {
            Ground::Grid(grid) => {
                let open = grid.surface.roads.as_ref()?.cells().filter(|&at| self.is_walkable(at));
                let by_distance =
                    |a: &Pixel, b: &Pixel| a.distance(from).total_cmp(&b.distance(from));
                open.map(Pixel::center_of).min_by(by_distance)
            }
            Ground::Roads { network, .. } => network.nearest_road(&self.site, from),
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

    /// The people that each refuge holds, if it has a limit.
    pub fn capacities(&self) -> &[Option<f64>] {
        &self.refuges().capacities
    }

    /// For each refuge, the cell of it that is nearest to its middle, and how many cells it has.
    pub fn refuge_markers(&self) -> Vec<(Pixel, usize)> {
        let mut spans = vec![Vec::new(); self.refuge_names().len()];
        self.refuges()
            .spans
            .iter()
            .filter(|span| !span.cols.is_empty())
            .for_each(|span| spans[span.value as usize].push(span));
        spans.iter().map(|own| middle_of(own)).collect()
    }

    /// The cells that show each refuge.
    pub fn refuge_cells(&self) -> &Runs {
        &self.refuges().cells
    }
}

fn middle_of(spans: &[&Span]) -> (Pixel, usize) {
    let size: usize = spans.iter().map(|span| span.cols.len()).sum();
    let mean = |of: fn(&Span) -> f64| {
        spans.iter().map(|span| of(span) * span.cols.len() as f64).sum::<f64>() / size as f64
    };
    let middle = Pixel {
        col: mean(|span| (span.cols.start + span.cols.end) as f64 / 2.0),
        row: mean(|span| span.row as f64 + 0.5),
    };
    let nearest = |span: &&Span| {
        Pixel::center_of(Cell::new(
            span.row,
            (middle.col as usize).clamp(span.cols.start, span.cols.end - 1),
        ))
    };
    let marker =
        spans.iter().map(nearest).min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    (marker.unwrap_or_default(), size)
}

fn water_of(mut cover: LandCover, study: &Frame, notes: &mut Vec<Note>) -> Result<Patch> {
    let own = &cover.raster.frame;
    let map = PixelMap::placing(own, study, notes)?;
    let water = cover.classes.apply(&own.name, &mut cover.raster.values, |cell| {
        map.cell(Pixel::center_of(cell)).is_some()
    })?;
    Patch::new(Runs::from_cells(own.shape, water.cells()), own, study, notes)
}
