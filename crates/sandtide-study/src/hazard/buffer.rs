//! A hazard that takes all ground within some distance of it.

use rayon::prelude::*;
use sandtide::{Cell, Grid, Shape};
use sandtide_geo::{Frame, GroundSizes, Raster, Size};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::units::Meters;

/// Cells are split no finer than this many meters.
const FINEST: f64 = 5.0;
/// The work for each cell grows with this.
pub(super) const MOST_CELLS: usize = 2000;

/// Each cell is taken as soon as any cell is from which its gap is less than the buffer. Cells that are
/// larger than the buffer are split first, so that it is not rounded up by much.
pub(super) fn apply(
    raster: Raster<f64>,
    Meters(meters): Meters,
    description: &Description,
) -> Result<Raster<f64>> {
    let bare_side = description.ground.cell_size.map_or(1.0, |side| side.0);
    let sizes = |frame: &Frame| match frame.transform {
        Some(_) => GroundSizes::of(frame, &mut ()),
        None => Ok(GroundSizes::uniform(Size::square(bare_side))),
    };
    let native = sizes(&raster.frame)?.in_row(raster.frame.shape.rows() / 2);
    if meters / native.shorter() > MOST_CELLS as f64 {
        return Err(Error::BufferTooWide { meters, most: MOST_CELLS });
    }
    let raster =
        split(raster, native.map(|side| (side / meters.max(FINEST) - 1e-9).ceil()), description)?;
    description.budget.require_cells(raster.frame.shape, 2 * size_of::<f64>())?;
    let values = widen(&raster.values, &sizes(&raster.frame)?, meters)?;
    Ok(Raster::new(raster.frame, values))
}

fn split(raster: Raster<f64>, pieces: Size, description: &Description) -> Result<Raster<f64>> {
    let Some(transform) = raster.frame.transform.filter(|_| pieces.area() > 1.0) else {
        return Ok(raster);
    };
    let (across, down) = (pieces.width as usize, pieces.height as usize);
    let shape = Shape::new(
        raster.frame.shape.rows().saturating_mul(down),
        raster.frame.shape.cols().saturating_mul(across),
    )?;
    description.budget.require_cells(shape, 2 * size_of::<f64>())?;
    let values =
        Grid::from_fn(shape, |cell| raster.values[Cell::new(cell.row / down, cell.col / across)])?;
    let transform = Some(transform.scaled(pieces.map(f64::recip)));
    Ok(Raster::new(Frame { shape, transform, ..raster.frame }, values))
}

/// A disc is a stack of rows that get shorter away from its middle. So the middle row is taken first,
/// and what has been taken is widened as each further pair of rows joins it. O(cells × radius).
pub(super) fn widen(times: &Grid<f64>, sizes: &GroundSizes, meters: f64) -> Result<Grid<f64>> {
    let (rows, cols) = (times.shape().rows(), times.shape().cols());
    let mut widened = Grid::filled(times.shape(), f64::INFINITY)?;
    widened.values_mut().par_chunks_mut(cols).enumerate().for_each(|(row, earliest)| {
        let cell = sizes.in_row(row);
        // How many columns to each side the disc takes, so many rows from its middle.
        let reach = |down: usize| {
            let gap = down.saturating_sub(1) as f64 * cell.height;
            let across =
                || ((meters * meters - gap * gap).sqrt() / cell.width - 1e-9).ceil() as usize;
            (gap < meters * (1.0 - 1e-9)).then(|| across().min(cols))
        };
        for (down, across) in (0..rows).map_while(|down| Some((down, reach(down)?))) {
            for other in
                [row.wrapping_sub(down), row + down].into_iter().filter(|&other| other < rows)
            {
                for (own, time) in earliest.iter_mut().zip(times.view().row(other)) {
                    *own = own.min(*time);
                }
            }
            let narrower = reach(down + 1).filter(|_| down + 1 < rows).unwrap_or(0);
            for _ in narrower..across {
                widen_by_one(earliest);
            }
        }
        for (own, &given) in earliest.iter_mut().zip(times.view().row(row)) {
            *own = if *own == f64::INFINITY { given } else { *own };
        }
    });
    Ok(widened)
}

fn widen_by_one(row: &mut [f64]) {
    let mut left = f64::INFINITY;
    for col in 0..row.len() {
        let least = left.min(row[col]).min(row.get(col + 1).copied().unwrap_or(f64::INFINITY));
        left = std::mem::replace(&mut row[col], least);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_takes_the_earliest_time_within_the_buffer() {
        let rng = &mut fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let shape = Shape::new(rng.usize(1..12), rng.usize(1..12)).unwrap();
            let mut time = |_| {
                [f64::NAN, f64::INFINITY, rng.f64()]
                    [rng.usize(..12).min(2).wrapping_sub(rng.usize(..2)) % 3]
            };
            let times = Grid::from_fn(shape, &mut time).unwrap();
            let size = Size { width: 1.0 + rng.f64(), height: 1.0 + rng.f64() };
            let meters = rng.f64() * 9.0;
            let widened = widen(&times, &GroundSizes::uniform(size), meters).unwrap();
            for cell in shape.cells() {
                let gap =
                    |a: usize, b: usize, side: f64| a.abs_diff(b).saturating_sub(1) as f64 * side;
                let is_near = |other: &Cell| {
                    gap(cell.col, other.col, size.width).hypot(gap(
                        cell.row,
                        other.row,
                        size.height,
                    )) < meters
                };
                let near = shape.cells().filter(is_near).map(|other| times[other]);
                let expected =
                    near.filter(|time| time.is_finite()).reduce(f64::min).unwrap_or(times[cell]);
                assert_eq!(widened[cell].to_bits(), expected.to_bits());
            }
        }
    }
}
