//! A study's files, each still on its own grid.

use super::Study;
use super::grid::{self, Needs};
use crate::place::Layer;
use crate::{Frame, GroundSizes, Inputs, Place, Raster, Result};

pub(super) struct Sources {
    /// In minutes.
    pub hazard: Raster<f64>,
    pub elevation: Option<Raster<f64>>,
    pub cover: Option<Raster<f64>>,
    pub roads: Vec<Layer>,
    pub barriers: Vec<Layer>,
    pub refuges: Vec<Layer>,
    pub people: Vec<Layer>,
}

impl Sources {
    pub fn read(study: &Study, people: Option<&Place>, inputs: &mut Inputs) -> Result<Self> {
        let mut hazard = inputs.raster::<f64>(&study.hazard)?;
        hazard
            .values
            .values_mut()
            .iter_mut()
            .for_each(|time| *time = study.hazard_unit.to_minutes(*time));
        let elevation =
            study.elevation.as_ref().map(|path| inputs.raster::<f64>(path)).transpose()?;
        let cover =
            study.land_cover.as_ref().map(|(path, _)| inputs.raster::<f64>(path)).transpose()?;
        elevation
            .iter()
            .chain(&cover)
            .for_each(|raster| hazard.frame.borrow_system_of(&raster.frame, inputs));
        hazard.frame.refuse_unlabeled_degrees()?;

        inputs.elevation.clone_from(&study.elevation);
        let mut load = |places: &[Place]| {
            places.iter().map(|place| place.load(&hazard.frame, inputs)).collect::<Result<Vec<_>>>()
        };
        let roads = load(study.roads.clone().map(Place::File).as_slice())?;
        let (barriers, refuges, people) =
            (load(&study.barriers)?, load(&study.safe)?, load(people.cloned().as_slice())?);
        Ok(Self { hazard, elevation, cover, roads, barriers, refuges, people })
    }

    /// The one grid that all of them go on.
    pub fn grid(
        &self,
        cell_size: Option<f64>,
        inputs: &mut Inputs,
    ) -> Result<(Frame, GroundSizes)> {
        let Self { hazard, elevation, cover, roads, barriers, refuges, people } = self;
        let layers = [roads, refuges, people, barriers].into_iter().flatten();
        let rasters =
            layers.filter_map(
                |layer| if let Layer::Raster(raster) = layer { Some(raster) } else { None },
            );
        let needs = Needs {
            cell_size,
            rasters: rasters.chain(elevation).chain(cover).map(|raster| &raster.frame).collect(),
            has_streets: roads
                .iter()
                .chain(barriers)
                .any(|layer| matches!(layer, Layer::Features(_))),
            to_cover: [roads, refuges, people].into_iter().flatten().collect(),
        };
        needs
            .rasters
            .iter()
            .try_for_each(|frame| frame.require_system_of(&hazard.frame, inputs))?;
        grid::plan(&hazard.frame, &needs, inputs)
    }
}
