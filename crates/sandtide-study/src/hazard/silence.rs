//! The safe side of what a hazard's model does not say.

use sandtide::{Cell, Connectivity, Grid};
use sandtide_geo::{GroundSizes, Raster, Size};

use crate::description::study::Description;
use crate::error::Result;
use crate::geometry::runs::{Runs, Span};
use crate::hazard::buffer::{MOST_CELLS, widen};
use crate::units::{Meters, Minutes};

/// Nodata this near to the hazard closes with it, and so does all that touches it.
const BESIDE: Meters = Meters(10.0);
/// A front was still moving if so many cells, and this share of those along it, were about to be taken.
const MOVING_CELLS: usize = 3;
const MOVING_SHARE: f64 = 0.02;
/// The share for a series of depths, whose water still creeps into a few cells long after it has turned.
const ADVANCING_SHARE: f64 = 0.05;

/// Gives times to the cells that the hazard may take, though its raster has none for them. `range` is the
/// first and the last time that it has. Returns the minute at which its model stopped, if that was too soon.
pub(super) fn close(
    raster: &mut Raster<f64>,
    range: [Minutes; 2],
    description: &Description,
) -> Result<Option<Minutes>> {
    let mut stopped = None;
    if let Some(limit) = raster.metadata.limit.map(Minutes) {
        let ahead = past_limit(&raster.values);
        stopped = close_by(limit, &ahead, &mut raster.values);
    }
    let buffer = description.hazard.hazard_buffer;
    let values = raster.values.values();
    if buffer == Some(Meters::ZERO) || !values.iter().any(|time| time.is_nan()) {
        return Ok(stopped);
    }
    let says_never = raster.metadata.limit.is_some() || values.contains(&f64::INFINITY);
    let ahead = if says_never { Vec::new() } else { ahead_of_moving_front(&raster.values, range) };
    if says_never {
        close_margins(&mut raster.values);
    }
    if buffer.is_none() {
        description.budget.require_cells(raster.frame.shape, 2 * size_of::<f64>())?;
        close_nodata_beside(raster)?;
    }
    Ok(close_by(range[1], &ahead, &mut raster.values).or(stopped))
}

/// The same for perimeters, beyond the last of which the ground closes if that had still grown.
pub(super) fn close_beyond_perimeters(
    raster: &mut Raster<f64>,
    [first, last]: [Minutes; 2],
    description: &Description,
) -> Option<Minutes> {
    let has_grown = first < last && advances_after(Minutes(last.0.next_down()), &raster.values);
    if !has_grown || description.hazard.hazard_buffer == Some(Meters::ZERO) {
        return None;
    }
    close_by(last, &past_limit(&raster.values), &mut raster.values)
}

/// Returns the minute if there are any cells.
fn close_by(minute: Minutes, cells: &[Span], times: &mut Grid<f64>) -> Option<Minutes> {
    for cell in cells.iter().flat_map(Span::cells) {
        times[cell] = times[cell].min(minute.0);
    }
    (!cells.is_empty()).then_some(minute)
}

/// The stretches of unreached ground that the hazard touches. It would have gone on into them.
fn past_limit(times: &Grid<f64>) -> Vec<Span> {
    let is_touched = |cell| taken_around(times, cell).next().is_some();
    let mut ahead = stretches(times, |time| time == f64::INFINITY);
    ahead.retain(|spans| spans.iter().flat_map(Span::cells).any(is_touched));
    ahead.concat()
}

/// The stretches of nodata into which the front was about to step, at its own pace, when its times end.
fn ahead_of_moving_front(times: &Grid<f64>, [first, last]: [Minutes; 2]) -> Vec<Span> {
    let was_moving = |cell: Cell| {
        let before = taken_around(times, cell).map(|near| times[near]).fold(times[cell], f64::min);
        let pace = times[cell] - before;
        first < last && times[cell] + pace >= last.0
    };
    ahead_of(times, f64::is_nan, was_moving, MOVING_SHARE)
}

/// Whether the front was still advancing into unreached ground after a minute.
pub(super) fn advances_after(minute: Minutes, times: &Grid<f64>) -> bool {
    let is_unreached = |time| time == f64::INFINITY;
    let was_moving = |cell: Cell| times[cell] > minute.0;
    !ahead_of(times, is_unreached, was_moving, ADVANCING_SHARE).is_empty()
}

/// The stretches of open ground that at least this `share` of the front beside them was moving into.
fn ahead_of(
    times: &Grid<f64>,
    is_open: impl Fn(f64) -> bool,
    was_moving: impl Fn(Cell) -> bool,
    share: f64,
) -> Vec<Span> {
    let is_ahead = |spans: &Vec<Span>| {
        let mut front = 0;
        let mut moving = 0;
        let is_on_front = |&cell: &Cell| taken_around(times, cell).next().is_some();
        for cell in spans.iter().flat_map(Span::cells).filter(is_on_front) {
            front += 1;
            moving += usize::from(taken_around(times, cell).any(&was_moving));
        }
        moving >= MOVING_CELLS && moving as f64 >= share * front as f64
    };
    let mut ahead = stretches(times, is_open);
    ahead.retain(is_ahead);
    ahead.concat()
}

/// Nodata around a model, as a warp leaves it, lies beyond the model. So the time at its edge holds there,
/// along each row and each column.
fn close_margins(times: &mut Grid<f64>) {
    let (rows, cols) = (times.shape().rows(), times.shape().cols());
    for row in 0..rows {
        let cells = (0..cols).map(|col| Cell::new(row, col));
        close_margin(cells.clone(), times);
        close_margin(cells.rev(), times);
    }
    for col in 0..cols {
        let cells = (0..rows).map(|row| Cell::new(row, col));
        close_margin(cells.clone(), times);
        close_margin(cells.rev(), times);
    }
}

/// `inward` leads from the raster's border across it.
fn close_margin(inward: impl Iterator<Item = Cell> + Clone, times: &mut Grid<f64>) {
    let edge = inward.clone().find(|&cell| !times[cell].is_nan());
    if let Some(edge) = edge.filter(|&edge| times[edge].is_finite()) {
        for cell in inward.take_while(|&cell| cell != edge) {
            times[cell] = times[edge];
        }
    }
}

fn close_nodata_beside(raster: &mut Raster<f64>) -> Result<()> {
    let sizes = match raster.frame.transform {
        Some(_) => GroundSizes::of(&raster.frame, &mut ())?,
        None => GroundSizes::uniform(Size::square(BESIDE.0)),
    };
    let cell = sizes.in_row(raster.frame.shape.rows() / 2).shorter();
    let nearby = widen(&raster.values, &sizes, BESIDE.0.min(cell * MOST_CELLS as f64))?;
    for (time, &near) in raster.values.values_mut().iter_mut().zip(nearby.values()) {
        if time.is_nan() {
            *time = near;
        }
    }
    Ok(())
}

fn stretches(times: &Grid<f64>, is_in: impl Fn(f64) -> bool) -> Vec<Vec<Span>> {
    let shape = times.shape();
    Runs::from_cells(shape, shape.cells().filter(|&cell| is_in(times[cell]))).connected()
}

fn taken_around(times: &Grid<f64>, cell: Cell) -> impl Iterator<Item = Cell> {
    times.shape().neighbors(cell, Connectivity::Eight).filter(|&near| times[near].is_finite())
}
