//! No hazard at all, on a grid that the other layers give.

use sandtide::Grid;
use sandtide_geo::{Features, Layer, Part, Place, Raster, bounds};

use super::zone::frame_around;
use crate::extent::STREET_CELL;
use crate::{Error, Layers, Result, Settings};

/// It only places the study's own grid, which is finer, so it can be coarse.
const SIDE: f64 = 32.0 * STREET_CELL;

/// On the grid of the first raster, or else around the first shapes, preferring those in a projected system. Also tells whether that is so.
pub(crate) fn calm(layers: &Layers, settings: &Settings) -> Result<(Raster<f64>, bool)> {
    let places = layers.people.iter().chain(&layers.safe).chain(&layers.barriers);
    let in_files = places
        .filter_map(|place| if let Place::Layer(layer) = place { Some(&**layer) } else { None });
    let (mut rasters, mut shapes) = (
        Vec::from_iter(
            layers.land_cover.iter().map(|cover| &cover.raster).chain(&layers.elevation),
        ),
        Vec::<&Features>::new(),
    );
    for layer in layers.roads.iter().chain(in_files) {
        match layer {
            Layer::Raster(raster) => rasters.push(raster),
            Layer::Features(features) => shapes.push(features),
        }
    }
    let frame = match (
        rasters.first(),
        shapes
            .iter()
            .min_by_key(|own| own.crs.as_ref().map_or(2, |crs| crs.full_turn().is_some().into())),
    ) {
        (Some(raster), _) => raster.frame.clone(),
        (None, Some(first)) => {
            // Those in other systems are covered later, when the grid grows.
            let alike = shapes.iter().filter(|own| {
                own.crs.as_ref().map(ToString::to_string)
                    == first.crs.as_ref().map(ToString::to_string)
            });
            let reach = bounds(alike.flat_map(|own| own.parts()).flat_map(Part::points))
                .ok_or(Error::NoGround)?;
            frame_around(first, reach, SIDE, settings)?
        }
        (None, None) => return Err(Error::NoGround),
    };
    settings.budget.require_cells(frame.shape, size_of::<f64>())?;
    let never = Grid::filled(frame.shape, f64::INFINITY)?;
    Ok((Raster::new(frame, never), rasters.is_empty()))
}
