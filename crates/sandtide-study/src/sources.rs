//! A study's layers, brought into one system.

use sandtide_geo::{Backdrop, Features, Frame, GroundSizes, Part, Place, Raster, Region};

use crate::extent::{self, Needs};
use crate::refuges::Safe;
use crate::{Error, LandCover, Layers, Note, Result, RoadSpeeds, Settings, hazard};

/// The layers in the hazard's system, each still on its own grid.
pub(crate) struct Sources {
    pub hazard: Raster<f64>,
    pub elevation: Option<Raster<f64>>,
    pub cover: Option<LandCover>,
    pub roads: Option<Region>,
    pub barriers: Vec<Region>,
    pub safe: Vec<Safe>,
    pub people: Option<Region>,
    pub road_speeds: Option<RoadSpeeds>,
    pub candidates: Vec<Region>,
    pub zones: Option<Features>,
    /// Whether no layer is a raster, so that the hazard's grid is a made-up one.
    are_all_shapes: bool,
}

impl Sources {
    pub fn new(mut layers: Layers, settings: &Settings, notes: &mut Vec<Note>) -> Result<Self> {
        let (mut hazard, are_all_shapes) = match layers.hazard.take() {
            Some(hazard) => (hazard::minutes(hazard, settings, notes)?, false),
            None => hazard::calm(&layers, settings)?,
        };
        let Layers {
            safe,
            roads,
            road_speeds,
            barriers,
            land_cover: mut cover,
            elevation,
            people,
            candidates,
            zones,
            ..
        } = layers;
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
        let people = people.map(&mut region).transpose()?;
        let candidates =
            candidates.into_iter().map(&mut region).collect::<sandtide_geo::Result<_>>()?;
        let zones = match zones.map(region).transpose()? {
            Some(Region::Features(zones))
                if zones.parts().iter().any(|part| matches!(part, Part::Polygon(_))) =>
            {
                Some(zones)
            }
            Some(other) => return Err(Error::NoZones { layer: other.name().into() }),
            None => None,
        };
        Ok(Self {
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
            are_all_shapes,
        })
    }

    /// Whether people keep to roads that are lines.
    pub fn walks_lines(&self, settings: &Settings, notes: &mut Vec<Note>) -> bool {
        let Some(roads) =
            self.roads.as_ref().and_then(Region::features).filter(|_| settings.off_road.is_none())
        else {
            return false;
        };
        let has_polygons = roads.parts().iter().any(|part| matches!(part, Part::Polygon(_)));
        notes.extend(has_polygons.then(|| Note::RoadsHavePolygons { layer: roads.name.clone() }));
        !has_polygons && roads.parts().iter().any(|part| matches!(part, Part::Line(_)))
    }

    pub fn plan(
        &mut self,
        settings: &Settings,
        on_grid: bool,
        notes: &mut Vec<Note>,
    ) -> Result<(Frame, GroundSizes)> {
        let hazard = &self.hazard.frame;
        let native = extent::native_cell(hazard, settings, notes)?;
        let has_streets = self.are_all_shapes
            || self.roads.iter().chain(&self.barriers).any(|region| region.features().is_some());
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
