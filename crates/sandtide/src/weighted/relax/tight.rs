//! Finds each cell's first tight step from an earlier neighbor, with the sweeps' own vectors.

use std::sync::{Mutex, OnceLock, PoisonError};

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::lookahead::Lookahead;
use super::sheet::{Plane, Sheet};
use super::sweep::{Pass, Steps};
use super::tiling::{Span, Tile, Tiling, WIDTH};
use super::workspace::Workspace;
use crate::engine::share_out;
use crate::vectors::dispatch;
use crate::weighted::links::{ON_PLATEAU, UNREACHED};
use crate::weighted::number::{Float, Lanes, Number};
use crate::weighted::step::Rule;
use crate::weighted::terrain::{CHUNK, Terrain};
use crate::{Engine, Grid, Result};

const SIDE: usize = WIDTH - 2;
/// About this many cells are linked between two chances to cancel.
const BATCH: usize = 64 * CHUNK;

/// Sets the link of each reached cell, or [`ON_PLATEAU`]. Steps across the seam of a grid that wraps are
/// not seen.
pub(in crate::weighted) fn link_to_earlier<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    engine: &Engine,
) -> Result<Grid<u8>> {
    let mut links = Grid::filled(terrain.shape, UNREACHED)?;
    let cells_in_band = SIDE * terrain.shape.cols();
    let bands_in_batch = BATCH.div_ceil(cells_in_band);
    let mut bands = (0..).zip(links.values_mut().chunks_mut(cells_in_band));
    let (mut pulse, failure) = (engine.pulse(), OnceLock::new());
    let threads = engine.threads_for(terrain.shape.cell_count().div_ceil(CHUNK / 8), 1);
    for _ in (0..terrain.shape.rows()).step_by(SIDE * bands_in_batch) {
        pulse.beat(|| 1.0)?;
        let batch = Mutex::new(bands.by_ref().take(bands_in_batch));
        let next = || batch.lock().unwrap_or_else(PoisonError::into_inner).next();
        share_out(threads, 0..threads, |_| match Workspace::new(terrain.features()) {
            Ok(mut workspace) => std::iter::from_fn(next).for_each(|(band, links)| {
                link_band::<F, R>(terrain, times, band, links, &mut workspace, engine)
            }),
            Err(error) => _ = failure.set(error),
        });
    }
    failure.into_inner().map_or(Ok(links), Err)
}

/// One row of tiles, whose own cells are `links`.
fn link_band<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &Grid<F>,
    band: u32,
    links: &mut [u8],
    workspace: &mut Workspace<F>,
    engine: &Engine,
) {
    let (tiling, cols) = (Tiling::new(terrain.shape, 1), terrain.shape.cols());
    let mut planes = [Plane::zeroed(); 2];
    for col in 0..cols.div_ceil(SIDE) {
        let tile = Tile { row: band, col: col as u32 };
        let window = tiling.window(tile);
        let times_in = |row| &times.values()[row * cols..][window[1].cells.clone()];
        let is_reached = |row| times_in(row).iter().any(|&time| time < F::INFINITY);
        if !window[0].cells.clone().any(is_reached) {
            continue;
        }
        let next = tiling.neighbor(tile, 0, 1).map(|next| tiling.window(next));
        let mut lookahead = Lookahead::new(times.values().as_ptr(), terrain.inputs(), cols, next);
        dispatch!(engine.level, simd => {
            let (features, _) = workspace.copy_in(simd, terrain, &window, times_in);
            let pass = Pass { simd, features, too_late: terrain.too_late, turned: false };
            if features == R::USUAL {
                let pass = Pass { features: R::USUAL, ..pass };
                link_window::<F, _, R>(pass, &mut workspace.sheets, &mut planes, &mut lookahead);
            } else {
                link_window::<F, _, R>(pass, &mut workspace.sheets, &mut planes, &mut lookahead);
            }
            copy_out(&planes[0], &window, &mut links[col * SIDE..], cols);
        });
    }
}

/// Leaves the links in the first plane, as real numbers. The least is the first.
#[inline(always)]
fn link_window<F: Float, S: Simd, R: Rule<F>>(
    pass: Pass<F, S>,
    [upright, turned]: &mut [Sheet<F>; 2],
    [links, sideways]: &mut [Plane<F>; 2],
    lookahead: &mut Lookahead<F>,
) {
    let (simd, len) = (pass.simd, Lanes::<F, S>::LEN);
    let across = Pass { turned: true, ..pass };
    for line in 0..WIDTH - 1 {
        across.prepare(turned, line, false);
    }
    for new in 1..WIDTH - 1 {
        for lane in (0..WIDTH / len).map(|vector| vector * len) {
            let left = Steps { pass: across, sheet: turned, known: new - 1, new, lane, shift: 0 };
            let right = Steps { known: new + 1, ..left };
            sideways.set(new, lane, left.link::<R>(1).lesser(right.link::<R>(2)));
        }
    }
    sideways.turn(simd, links);
    for line in 0..WIDTH - 1 {
        lookahead.advance();
        pass.prepare(upright, line, true);
        for lane in (0..WIDTH / len).map(|vector| vector * len) {
            let up = Steps { pass, sheet: upright, known: line, new: line + 1, lane, shift: 0 };
            let from_above = up.first_link::<R>([0, 4, 5]);
            links.set(line + 1, lane, from_above.lesser(links.get(simd, line + 1, lane, 0)));

            let new = line;
            let from_below = Steps { known: line + 1, new, ..up }.first_link::<R>([3, 6, 7]);
            let first = from_below.lesser(links.get(simd, new, lane, 0));
            let (time, unreached) =
                (upright.times.get(simd, new, lane, 0), first.constant(UNREACHED.into()));
            links.set(new, lane, time.if_below(time.infinity(), first, unreached));
        }
    }
}

impl<F: Float, S: Simd> Steps<'_, F, S> {
    /// Of the straight step, and of the diagonal ones on its left and its right.
    #[inline(always)]
    fn first_link<R: Rule<F>>(self, [straight, left, right]: [u8; 3]) -> Lanes<F, S> {
        let first = self.link::<R>(straight);
        if !self.pass.features.diagonals {
            return first;
        }
        let from_left = Steps { shift: -1, ..self }.link::<R>(left);
        let from_right = Steps { shift: 1, ..self }.link::<R>(right);
        first.lesser(from_left).lesser(from_right)
    }

    /// `link` where the step is tight and starts earlier, and [`ON_PLATEAU`] elsewhere.
    #[inline(always)]
    fn link<R: Rule<F>>(&self, link: u8) -> Lanes<F, S> {
        let (simd, times) = (self.pass.simd, &self.sheet.times);
        let known = times.get(simd, self.known, self.lane, self.shift);
        let time = times.get(simd, self.new, self.lane, 0);
        let none = time.constant(ON_PLATEAU.into());
        let if_earlier = known.if_below(time, time.constant(link.into()), none);
        // In a finished field no step is better than tight.
        time.if_below(R::arrive(known, self), none, if_earlier)
    }
}

/// `links` starts at the tile's first cell.
#[inline(always)]
fn copy_out<F: Float>(plane: &Plane<F>, [rows, cols]: &[Span; 2], links: &mut [u8], stride: usize) {
    // Adding this leaves a whole number in the lowest bits, which is quicker than a cast.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    for (line, row) in rows.own().zip(links.chunks_mut(stride)) {
        let mut bytes = [0; WIDTH];
        for (byte, &link) in bytes.iter_mut().zip(plane.line(line)) {
            *byte = (link.into() + ROUNDER).to_bits() as u8;
        }
        row[..cols.own().len()].copy_from_slice(&bytes[cols.own()]);
    }
}
