//! A hazard that takes all of a zone at one time, or each of some perimeters at its own.

use geo::{Line, LineString, Polygon};
use sandtide::Grid;
use sandtide_geo::{
    Column, Features, Frame, Part, Pixel, Raster, TimeUnit, bounds, burn, column_key,
};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::layout::STREET_CELL;
use crate::layers::base::{SURROUNDINGS, frame_around};
use crate::layers::columns::{bad_amount, durations_in, require_column, unit_of};
use crate::note::Note;
use crate::units::Minutes;

/// The zone is the cells that are neither 0 nor nodata.
pub(super) fn of_cells(mut raster: Raster<f64>, time: Minutes) -> Raster<f64> {
    for value in raster.values.values_mut() {
        *value = if value.abs() > 0.0 && value.is_finite() { time.0 } else { f64::INFINITY };
    }
    raster
}

/// Each feature's time in a column, and the unit of the numbers there. `given` is the user's.
pub(super) fn times_in(
    perimeters: &Features,
    name: &str,
    given: Option<TimeUnit>,
    notes: &mut Vec<Note>,
) -> Result<(Vec<Minutes>, TimeUnit)> {
    let layer = perimeters.name.clone();
    let column = require_column(perimeters, name)?;
    refuse_part_of_a_date(perimeters, column)?;
    let unit = match (unit_of::<TimeUnit>(perimeters, column, "s, min or h")?, given) {
        (Some(stated), Some(given)) if stated != given => {
            return Err(Error::OtherTimeUnit {
                layer,
                stated: stated.symbol(),
                given: given.symbol(),
            });
        }
        (stated, given) => stated.or(given).unwrap_or_default(),
    };
    let time_of = durations_in(perimeters, column, unit, "time");
    let mut times = Vec::new();
    for index in 0..perimeters.count() {
        times.push(Minutes(
            time_of(index)?.ok_or_else(|| bad_amount(perimeters, column, index, "time"))?,
        ));
    }
    let mut sorted = times.clone();
    sorted.sort_by(Minutes::total_cmp);
    let gaps = sorted.array_windows().map(|[earlier, later]| later.0 - earlier.0);
    if let Some(minutes) = gaps.filter(|&gap| gap > 0.0).reduce(f64::max) {
        notes.push(Note::BetweenPerimeters { layer, minutes });
    }
    Ok((times, unit))
}

/// An `Hour` of 900 beside a `Day` is nine o'clock.
fn refuse_part_of_a_date(perimeters: &Features, column: &Column) -> Result<()> {
    let is_part =
        |own: &Column| ["month", "day", "hour", "minute"].contains(&&*column_key(&own.name));
    let mut others = perimeters.attributes.columns.iter().filter(|other| other.name != column.name);
    match others.find(|other| is_part(column) && is_part(other)) {
        Some(other) => Err(Error::PartOfADate {
            layer: perimeters.name.clone(),
            column: column.name.clone(),
            other: other.name.clone(),
        }),
        None => Ok(()),
    }
}

/// Each polygon takes every cell of which it covers any part, and the earliest time holds. There is
/// spared ground on every side.
pub(super) fn of_polygons(
    zone: &Features,
    times: &[Minutes],
    description: &Description,
    notes: &mut Vec<Note>,
) -> Result<Raster<f64>> {
    let mut areas = Vec::new();
    let mut open_lines = 0;
    for (parts, &time) in zone.iter().zip(times) {
        for part in parts {
            match part {
                Part::Polygon(_) => areas.push((part.clone(), time)),
                Part::Line(line) if is_ring(line) => {
                    areas.push((Part::Polygon(Polygon::new(line.clone(), Vec::new())), time));
                }
                Part::Line(_) => open_lines += 1,
                Part::Point(_) => {}
            }
        }
    }
    if open_lines > 0 {
        notes.push(Note::OpenLines { layer: zone.name.clone(), count: open_lines });
    }
    let reach = bounds(areas.iter().flat_map(|(area, _)| area.points()));
    let Some(reach) = reach.filter(|reach| reach.width() * reach.height() > 0.0) else {
        return Err(Error::ZoneWithoutArea { layer: zone.name.clone() });
    };
    let side = description.ground.cell_size.map_or(STREET_CELL, |side| side.0.min(STREET_CELL));
    let buffer = description.hazard.hazard_buffer.unwrap_or_default();
    let frame = frame_around(zone, reach, side, SURROUNDINGS + buffer.0)?;
    description.budget.require_cells(frame.shape, size_of::<f64>())?;
    let mut values = Grid::filled(frame.shape, f64::INFINITY)?;
    for (area, time) in areas {
        let part = area.in_pixels(&frame);
        if let Part::Polygon(polygon) = &part {
            for (row, cols) in burn::polygon(&frame, polygon) {
                for col in cols {
                    values[(row, col)] = values[(row, col)].min(time.0);
                }
            }
        }
        for edge in part.edges() {
            burn_edge(edge, &frame, time, &mut values);
        }
    }
    Ok(Raster::new(frame, values))
}

/// FARSITE writes its perimeters as lines, whose ends are a step apart at most.
fn is_ring(line: &LineString) -> bool {
    let length = |edge: Line| edge.dx().hypot(edge.dy());
    let [first, _, _, .., last] = line.0[..] else { return false };
    let longest = line.lines().map(length).fold(0.0, f64::max);
    length(Line::new(first, last)) <= longest
}

fn burn_edge(edge: Line, frame: &Frame, time: Minutes, values: &mut Grid<f64>) {
    let (from, to) = (Pixel::from(edge.start), Pixel::from(edge.end));
    for cell in burn::line(frame, from, to) {
        let passage = burn::passage(cell, from, to);
        let middle = from.toward(to, (passage.start + passage.end) / 2.0);
        // An edge along a cell's side covers none of that cell.
        if middle.col.fract() != 0.0 && middle.row.fract() != 0.0 {
            values[cell] = values[cell].min(time.0);
        }
    }
}
