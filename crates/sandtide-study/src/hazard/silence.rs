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
    if buffer.is_none() {
        description.budget.require_cells(raster.frame.shape, 2 * size_of::<f64>())?;
        close_nodata_beside(raster)?;
    }
    Ok(close_by(range[1], &ahead, &mut raster.values).or(stopped))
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
    let is_ahead = |spans: &Vec<Span>| {
        let cells = spans.iter().flat_map(Span::cells);
        let front =
            Vec::from_iter(cells.filter(|&cell| taken_around(times, cell).next().is_some()));
        let moving =
            front.iter().filter(|&&cell| taken_around(times, cell).any(was_moving)).count();
        moving >= MOVING_CELLS && moving as f64 >= MOVING_SHARE * front.len() as f64
    };
    let mut ahead = stretches(times, f64::is_nan);
    ahead.retain(is_ahead);
    ahead.concat()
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
