//! A grid for a study to be aligned with, where no raster of a hazard gives one.

use geo::{Coord, Rect};
use sandtide::Shape;
use sandtide_geo::{
    Crs, Error as GeoError, Features, Frame, GroundSizes, Layer, Part, Place, Size, Transform,
    bounds,
};

use crate::error::{Error, Result};
use crate::ground::layout::STREET_CELL;
use crate::layers::given::Layers;

/// The meters of ground on every side of some shapes.
pub(crate) const SURROUNDINGS: f64 = 100.0;
/// A grid around shapes only places the study's own, which is finer, so it can be coarse.
const COARSE_CELL: f64 = 32.0 * STREET_CELL;

/// The grid of the first raster, or else one around the first shapes, preferring those in a projected
/// system. One whose system distorts distances is passed over. Also tells whether it is a made-up one.
pub(crate) fn of_layers(layers: &Layers) -> Result<(Frame, bool)> {
    let places = layers.people.iter().chain(&layers.safe).chain(&layers.barriers);
    let in_files = places.filter_map(|place| match place {
        Place::Layer(layer) => Some(&**layer),
        _ => None,
    });
    let mut rasters = Vec::from_iter(layers.ground_rasters());
    let mut shapes = Vec::new();
    for layer in layers.roads.iter().chain(in_files) {
        match layer {
            Layer::Raster(raster) => rasters.push(raster),
            Layer::Features(features) => shapes.push(features),
        }
    }
    shapes.sort_by_key(|features| match &features.crs {
        Some(crs) => u8::from(crs.full_turn().is_some()),
        None => 2,
    });
    let of_rasters = rasters.iter().map(|raster| Ok((raster.frame.clone(), false)));
    let of_shapes = shapes.iter().map(|features| Ok((around(features)?, true)));
    let mut all = of_rasters.chain(of_shapes);
    all.clone().find(|base| !is_distorted(base)).or(all.next()).unwrap_or(Err(Error::NoGround))
}

/// The other layers are covered later, when the grid grows.
fn around(features: &Features) -> Result<Frame> {
    let is_empty = || GeoError::NoShapes { layer: features.name.clone() };
    frame_around(features, reach_of(features).ok_or_else(is_empty)?, COARSE_CELL, SURROUNDINGS)
}

fn is_distorted(base: &Result<(Frame, bool)>) -> bool {
    match base {
        Ok((frame, _)) => {
            matches!(GroundSizes::of(frame, &mut ()), Err(GeoError::Distorted { .. }))
        }
        Err(error) => matches!(error, Error::Geo(GeoError::Distorted { .. })),
    }
}

/// The bounds of some shapes. Those on both sides of the date line lie side by side.
pub(crate) fn reach_of(features: &Features) -> Option<Rect> {
    let points = features.parts().iter().flat_map(Part::points);
    let plain = bounds(points.clone())?;
    let Some(turn) = features.crs.as_ref().and_then(Crs::full_turn) else { return Some(plain) };
    let eastward = bounds(points.map(|point| Coord { x: point.x.rem_euclid(turn), ..point }))?;
    Some(if eastward.width() < plain.width() - turn / 100.0 { eastward } else { plain })
}

/// A grid in the system of a layer, with cells of `side` meters, that holds `reach` and a `border` of meters.
pub(crate) fn frame_around(layer: &Features, reach: Rect, side: f64, border: f64) -> Result<Frame> {
    let frame = |origin, cell, shape| -> Result<Frame> {
        let transform = Some(Transform::north_up(origin, cell).checked()?);
        Ok(Frame { name: layer.name.clone(), shape, transform, crs: layer.crs.clone() })
    };
    // A small cell in the middle tells what the system's unit is on the ground. Its side is a power of two.
    let is_in_degrees = layer.crs.as_ref().is_some_and(|crs| crs.full_turn().is_some());
    let extent = reach.width().max(reach.height()).max(if is_in_degrees { 1e-3 } else { 100.0 });
    let probe = Size::square((extent / 1e3).log2().floor().exp2());
    let probed =
        GroundSizes::of(&frame(reach.center(), probe, Shape::new(1, 1)?)?, &mut ())?.in_row(0);
    let cell = probe.zip(probed, |units, meters| side * units / meters);

    let border = (border / side).ceil();
    let west = (reach.min().x / cell.width).floor() - border;
    let east = (reach.max().x / cell.width).ceil() + border;
    let south = (reach.min().y / cell.height).floor() - border;
    let north = (reach.max().y / cell.height).ceil() + border;
    let shape = Shape::new((north - south) as usize, (east - west) as usize)?;
    frame(Coord { x: west * cell.width, y: north * cell.height }, cell, shape)
}
