//! A hazard that is given as polygons, all taken at one time.

use geo::{Coord, Rect};
use sandtide::{Grid, Shape};
use sandtide_geo::{
    Features, Frame, GroundSizes, Part, Pixel, Raster, Size, Transform, bounds, burn,
};

use crate::extent::STREET_CELL;
use crate::{Error, Result, Settings};

/// Meters of spared ground around the zone, so that there is somewhere to flee to on every side.
const SURROUNDINGS: f64 = 100.0;

/// The zone takes every cell of which it covers any part.
pub(super) fn burn(mut zone: Features, minute: f64, settings: &Settings) -> Result<Raster<f64>> {
    zone.retain(|part| matches!(part, Part::Polygon(_)));
    let reach = bounds(zone.parts().iter().flat_map(Part::points))
        .filter(|reach| reach.width() * reach.height() > 0.0);
    let reach = reach.ok_or_else(|| Error::ZoneWithoutArea { layer: zone.name.clone() })?;
    let side = settings.cell_size.map_or(STREET_CELL, |meters| meters.min(STREET_CELL));
    let frame = frame_around(&zone, reach, side, settings)?;
    settings.budget.require_cells(frame.shape, size_of::<f64>())?;
    let mut values = Grid::filled(frame.shape, f64::INFINITY)?;
    for part in zone.parts().iter().map(|part| part.in_pixels(&frame)) {
        if let Part::Polygon(polygon) = &part {
            for (row, cols) in burn::polygon(&frame, polygon) {
                cols.for_each(|col| values[(row, col)] = minute);
            }
        }
        for edge in part.edges() {
            let (from, to) = (Pixel::from(edge.start), Pixel::from(edge.end));
            for cell in burn::line(&frame, from, to) {
                let passage = burn::passage(cell, from, to);
                let middle = from.toward(to, (passage.start + passage.end) / 2.0);
                // An edge along a cell's side covers none of that cell.
                if middle.col.fract() != 0.0 && middle.row.fract() != 0.0 {
                    values[cell] = minute;
                }
            }
        }
    }
    Ok(Raster::new(frame, values))
}

/// A grid in the system of a layer, with cells of `side` meters, that holds what is in `reach` and its surroundings.
pub(super) fn frame_around(
    zone: &Features,
    reach: Rect,
    side: f64,
    settings: &Settings,
) -> Result<Frame> {
    let frame = |origin, cell, shape| -> Result<Frame> {
        let transform = Some(Transform::north_up(origin, cell).checked()?);
        Ok(Frame { name: zone.name.clone(), shape, transform, crs: zone.crs.clone() })
    };
    // A small cell in the middle tells what the system's unit is on the ground. Its side is a power of two.
    let least =
        if zone.crs.as_ref().is_some_and(|crs| crs.full_turn().is_some()) { 1e-3 } else { 100.0 };
    let probe =
        Size::square((reach.width().max(reach.height()).max(least) / 1e3).log2().floor().exp2());
    let probed =
        GroundSizes::of(&frame(reach.center(), probe, Shape::new(1, 1)?)?, &mut ())?.in_row(0);
    let cell = probe.zip(probed, |units, meters| side * units / meters);

    let border = ((SURROUNDINGS + settings.hazard_buffer) / side).ceil();
    let (west, east) = (
        (reach.min().x / cell.width).floor() - border,
        (reach.max().x / cell.width).ceil() + border,
    );
    let (south, north) = (
        (reach.min().y / cell.height).floor() - border,
        (reach.max().y / cell.height).ceil() + border,
    );
    let shape = Shape::new((north - south) as usize, (east - west) as usize)?;
    frame(Coord { x: west * cell.width, y: north * cell.height }, cell, shape)
}
