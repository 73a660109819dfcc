//! A study's layers, brought into one system, and the grid that they need.

use geo::{Coord, Rect};
use sandtide_geo::{
    Backdrop, Features, Frame, Layer, Part, Pixel, Place, Raster, Region, Size, bounds,
};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::extent::{self, Needs};
use crate::ground::layout::Layout;
use crate::ground::roads::layer::Roads;
use crate::ground::terrain::GroundLayers;
use crate::layers::given::{Closures, Layers};
use crate::layers::{base, nearby};
use crate::note::Note;
use crate::refuges::listing::Safe;

/// A feature this many meters from the base grid is elsewhere, and no reason for a huge grid.
const TOO_FAR: f64 = 200_000.0;

/// The layers in the base grid's system, each still on its own grid.
pub(crate) struct Regions {
    pub ground: GroundLayers,
    pub safe: Vec<Safe>,
    pub people: Option<Region>,
    pub candidates: Vec<Region>,
    pub closures: Option<Closures>,
    pub zones: Option<Features>,
    /// The hazard's grid, or whatever stands in for it.
    base: Frame,
    /// Whether no layer is a raster, so that the base is a made-up one.
    are_all_shapes: bool,
}

impl Regions {
    /// A `hazard` gives the system and the base grid, and is what the places `cell:` and `nodata` speak of.
    pub fn new(
        mut layers: Layers,
        hazard: Option<&Raster<f64>>,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        if let Some(place @ (Place::Below(_) | Place::Nodata | Place::Spared)) = &layers.people {
            return Err(Error::NotForPeople(place.to_string()));
        }
        if let Some(Layer::Features(roads)) = &mut layers.roads {
            roads.take_short_way_round();
        }
        let (mut base, are_all_shapes) = match hazard {
            Some(hazard) => (hazard.frame.clone(), false),
            None => base::of_layers(&layers)?,
        };
        let mut cover = layers.land_cover;
        let mut elevation = layers.elevation.map(|raster| raster.into_meters(notes)).transpose()?;
        let rasters = elevation.iter_mut().chain(cover.iter_mut().map(|cover| &mut cover.raster));
        share_system(&mut base, rasters.map(|raster| &mut raster.frame).collect(), notes)?;

        let values = hazard.map(|hazard| &hazard.values);
        let backdrop = Backdrop { frame: &base, values, elevation: elevation.as_ref() };
        let mut region = |place: Place| Result::Ok(place.into_region(backdrop, notes)?);
        let roads = layers.roads.map(|roads| region(roads.into())).transpose()?;
        let barriers = layers.barriers.into_iter().map(&mut region).collect::<Result<_>>()?;
        let mut safe = Vec::new();
        for place in layers.safe {
            safe.push(match place {
                Place::Spared => Safe::Spared { is_named: true },
                place => Safe::Region(region(place)?),
            });
        }
        if safe.is_empty() {
            safe.push(Safe::Spared { is_named: false });
        }
        let people = layers.people.map(&mut region).transpose()?;
        let candidates = layers.candidates.into_iter().map(&mut region).collect::<Result<_>>()?;
        let zones = layers.zones.map(region).transpose()?.map(require_polygons).transpose()?;

        let speeds = layers.road_speeds.as_ref();
        let roads = roads.map(|roads| Roads::new(roads, speeds, description, notes)).transpose()?;
        let closures = match layers.closures {
            Some(Closures::Barriers(features)) => {
                Some(Closures::Barriers(features.into_system_of(&base, notes)?.into()))
            }
            other => other,
        };
        let ground = GroundLayers { roads, barriers, cover, elevation, lost_road: None };
        Ok(Self { ground, safe, people, candidates, closures, zones, base, are_all_shapes })
    }

    /// Leaves out what is too far away to matter, and plans a grid for the rest.
    pub fn lay_out(&mut self, description: &Description, notes: &mut Vec<Note>) -> Result<Layout> {
        let is_walked = !self.walks_lines(description, notes);
        let native = extent::native_cell(&self.base, description, notes)?;
        self.drop_far_features(native)?;

        let GroundLayers { roads, barriers, cover, elevation, .. } = &self.ground;
        let roads = roads.as_ref().map(|roads| &roads.region);
        let refuges = self.safe.iter().filter_map(Safe::region);
        let to_cover: Vec<&Region> = roads.into_iter().chain(refuges).chain(&self.people).collect();
        let marks = to_cover.iter().copied().chain(barriers).filter_map(Region::marks);
        let rasters = elevation.iter().chain(cover.iter().map(|cover| &cover.raster));
        let rasters =
            marks.map(|marks| &marks.frame).chain(rasters.map(|raster| &raster.frame)).collect();
        let has_streets = self.are_all_shapes
            || roads.into_iter().chain(barriers).any(|region| region.features().is_some());
        let needs = Needs { base: &self.base, native, rasters, has_streets, is_walked, to_cover };
        extent::plan(&needs, description, notes)
    }

    /// Whether people keep to roads that are lines.
    fn walks_lines(&self, description: &Description, notes: &mut Vec<Note>) -> bool {
        let roads = self.ground.roads.as_ref().and_then(|roads| roads.region.features());
        let Some(roads) = roads.filter(|_| description.ground.off_road.is_none()) else {
            return false;
        };
        if has_polygons(roads) {
            notes.push(Note::RoadsHavePolygons { layer: roads.name.clone() });
            return false;
        }
        roads.parts().iter().any(|part| matches!(part, Part::Line(_)))
    }

    /// `cell` is the base's, in meters.
    fn drop_far_features(&mut self, cell: Size) -> Result<()> {
        let base = &self.base;
        let scaled = |pixel: Pixel| Coord { x: pixel.col * cell.width, y: pixel.row * cell.height };
        let in_meters = |point: Coord| scaled(base.to_pixel(point));
        let whole = Rect::new(Coord::zero(), scaled(base.end()));
        let is_near =
            |part: &Part| part.points().any(|at| nearby::gap(in_meters(at), whole) <= TOO_FAR);

        let mut corners = vec![whole.min(), whole.max()];
        let roads = self.ground.roads.iter_mut().map(|roads| &mut roads.region);
        for region in roads.chain(&mut self.people) {
            if let Region::Features(features) = region {
                features.keep_near(base, is_near)?;
                let reach = bounds(features.parts().iter().flat_map(Part::points).map(in_meters));
                corners.extend(reach.into_iter().flat_map(|reach| [reach.min(), reach.max()]));
            }
        }
        let core = bounds(corners).expect("the base has corners");
        for safe in &mut self.safe {
            if let Safe::Region(Region::Features(features)) = safe {
                features.keep_near(base, is_near)?;
                let reach =
                    |part: &Part| bounds(part.points().map(in_meters)).expect("a part has a point");
                let mut matter =
                    nearby::matter(core, &Vec::from_iter(features.parts().iter().map(reach)))
                        .into_iter();
                features.retain(|_| matter.next() == Some(true));
            }
        }
        Ok(())
    }
}

/// A raster without a system takes that of the others.
fn share_system(base: &mut Frame, others: Vec<&mut Frame>, notes: &mut Vec<Note>) -> Result<()> {
    for frame in &others {
        base.borrow_system_of(frame, notes);
    }
    base.refuse_hidden_degrees()?;
    for frame in others {
        frame.settle_on(base, notes)?;
    }
    Ok(())
}

fn has_polygons(features: &Features) -> bool {
    features.parts().iter().any(|part| matches!(part, Part::Polygon(_)))
}

fn require_polygons(zones: Region) -> Result<Features> {
    match zones {
        Region::Features(zones) if has_polygons(&zones) => Ok(zones),
        other => Err(Error::NoZones { layer: other.name().into() }),
    }
}
