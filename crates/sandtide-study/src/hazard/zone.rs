//! A hazard that takes all of a zone at one time.

use geo::Line;
use sandtide::Grid;
use sandtide_geo::{Features, Frame, Part, Pixel, Raster, bounds, burn};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::layout::STREET_CELL;
use crate::layers::base::{SURROUNDINGS, frame_around};
use crate::units::Minutes;

/// The zone is the cells that are neither 0 nor nodata.
pub(super) fn of_cells(mut raster: Raster<f64>, time: Minutes) -> Raster<f64> {
    for value in raster.values.values_mut() {
        *value = if value.abs() > 0.0 && value.is_finite() { time.0 } else { f64::INFINITY };
    }
    raster
}

/// The zone takes every cell of which it covers any part. There is spared ground on every side of it.
pub(super) fn of_polygons(
    mut zone: Features,
    time: Minutes,
    description: &Description,
) -> Result<Raster<f64>> {
    zone.retain(|part| matches!(part, Part::Polygon(_)));
    let reach = bounds(zone.parts().iter().flat_map(Part::points));
    let Some(reach) = reach.filter(|reach| reach.width() * reach.height() > 0.0) else {
        return Err(Error::ZoneWithoutArea { layer: zone.name });
    };
    let side = description.ground.cell_size.map_or(STREET_CELL, |side| side.0.min(STREET_CELL));
    let buffer = description.hazard.hazard_buffer.unwrap_or_default();
    let frame = frame_around(&zone, reach, side, SURROUNDINGS + buffer.0)?;
    description.budget.require_cells(frame.shape, size_of::<f64>())?;
    let mut values = Grid::filled(frame.shape, f64::INFINITY)?;
    for part in zone.parts().iter().map(|part| part.in_pixels(&frame)) {
        if let Part::Polygon(polygon) = &part {
            for (row, cols) in burn::polygon(&frame, polygon) {
                cols.for_each(|col| values[(row, col)] = time.0);
            }
        }
        for edge in part.edges() {
            burn_edge(edge, &frame, time, &mut values);
        }
    }
    Ok(Raster::new(frame, values))
}

fn burn_edge(edge: Line, frame: &Frame, time: Minutes, values: &mut Grid<f64>) {
    let (from, to) = (Pixel::from(edge.start), Pixel::from(edge.end));
    for cell in burn::line(frame, from, to) {
        let passage = burn::passage(cell, from, to);
        let middle = from.toward(to, (passage.start + passage.end) / 2.0);
        // An edge along a cell's side covers none of that cell.
        if middle.col.fract() != 0.0 && middle.row.fract() != 0.0 {
            values[cell] = time.0;
        }
    }
}
