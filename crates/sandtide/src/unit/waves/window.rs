//! Eight waves of one tile, in registers.
//!
//! ```text
//! load the tile with its halo: 64 rows of 64 cells
//! 8 times: apply the rule to every row
//! keep the middle 48 x 48
//! ```
//!
//! The rim of the window lacks neighbors and goes wrong, but the error moves inwards by one cell a
//! wave, so it stops just short of the tile.
#![expect(clippy::needless_range_loop, reason = "counted loops unroll into registers")]

use fearless_simd::{prelude::*, u64x8};

use super::{Rows, Rule};
use crate::unit::layout::{HALO, OWN, SHARED_LEFT, SHARED_RIGHT, SIDE, WINDOW};

/// The rows in one vector.
pub(super) const BAND: usize = 8;
const BANDS: usize = WINDOW / BAND;
const OWN_BANDS: std::ops::Range<usize> = 1..BANDS - 1;

/// A word for each of a tile's own rows.
pub(super) type Plane = [u64; SIDE];

/// What a round did to a tile.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Change<const F: usize> {
    /// The cells that each front took.
    pub taken: [Plane; F],
    pub tile: usize,
    /// A bit for each band in which the last wave took a cell: near the left side, anywhere, and
    /// near the right side.
    pub frontier: [u8; 3],
    /// Whether the first front was still moving in the last wave.
    pub moving: bool,
}

/// The change, if any, and the [`Places`](super::recorder::Places) of the first front's new cells.
#[inline(always)]
pub(super) fn run_round<S: Simd, R: Rule<F, G>, const F: usize, const G: usize>(
    simd: S,
    ground: [&[u64]; G],
    fronts: [&[u64]; F],
    tile: usize,
    places: &mut [Plane; 3],
) -> Option<Change<F>> {
    let zero = u64x8::splat(simd, 0);
    let ground = load(simd, ground, tile);
    let before = load(simd, fronts, tile);

    let mut free = zero;
    for band in OWN_BANDS {
        free |= ground[band][0] & !union(before[band]);
    }
    if !any(free & OWN) {
        return None;
    }

    let mut previous = before;
    let mut now = wave::<S, R, F, G>(simd, &ground, &before);
    let mut started = zero;
    for band in 0..BANDS {
        started |= union(now[band]) ^ union(before[band]);
    }
    if !any(started) {
        return None;
    }

    // A cell is in every state from its own wave on, so parities of the states spell that wave.
    let mut digits = [[zero; BANDS]; 3];
    for waves_run in 1..=HALO {
        if waves_run > 1 {
            previous = now;
            now = wave::<S, R, F, G>(simd, &ground, &previous);
        }
        for digit in 0..3 {
            if waves_run % (1 << digit) == 0 {
                for band in OWN_BANDS {
                    digits[digit][band] ^= now[band][0];
                }
            }
        }
    }

    let mut change = Change { taken: [[0; SIDE]; F], tile, frontier: [0; 3], moving: false };
    let (mut changed, mut moving) = (zero, zero);
    for band in OWN_BANDS {
        let rows = (band - 1) * BAND..band * BAND;
        for front in 0..F {
            let taken = (now[band][front] ^ before[band][front]) & OWN;
            taken.store_slice(&mut change.taken[front][rows.clone()]);
            changed |= taken;
        }
        for digit in 0..3 {
            digits[digit][band].store_slice(&mut places[digit][rows.clone()]);
        }
        let newest = union(now[band]) ^ union(previous[band]);
        for (bands, side) in change.frontier.iter_mut().zip([SHARED_LEFT, OWN, SHARED_RIGHT]) {
            *bands |= u8::from(any(newest & side)) << (band - 1);
        }
        moving |= now[band][0] ^ previous[band][0];
    }
    change.moving = any(moving & OWN);
    any(changed).then_some(change)
}

#[inline(always)]
fn load<S: Simd, const N: usize>(
    simd: S,
    masks: [&[u64]; N],
    tile: usize,
) -> [[u64x8<S>; N]; BANDS] {
    let mut bands = [[u64x8::splat(simd, 0); N]; BANDS];
    for mask in 0..N {
        let window = &masks[mask][tile * SIDE..][..WINDOW];
        for band in 0..BANDS {
            bands[band][mask] = u64x8::from_slice(simd, &window[band * BAND..][..BAND]);
        }
    }
    bands
}

#[inline(always)]
fn wave<S: Simd, R: Rule<F, G>, const F: usize, const G: usize>(
    simd: S,
    ground: &[[u64x8<S>; G]; BANDS],
    fronts: &[[u64x8<S>; F]; BANDS],
) -> [[u64x8<S>; F]; BANDS] {
    let zero = u64x8::splat(simd, 0);
    let mut next = *fronts;
    for band in 0..BANDS {
        let mut rows = [Rows { above: zero, here: zero, below: zero }; F];
        for front in 0..F {
            let here = fronts[band][front];
            let upper = fronts[(band + BANDS - 1) % BANDS][front];
            let lower = fronts[(band + 1) % BANDS][front];
            rows[front] =
                Rows { above: upper.slide::<7>(here), here, below: here.slide::<1>(lower) };
        }
        next[band] = R::advance(ground[band], rows);
    }
    next
}

#[inline(always)]
fn union<S: Simd, const F: usize>(fronts: [u64x8<S>; F]) -> u64x8<S> {
    let mut all = fronts[0];
    for front in 1..F {
        all |= fronts[front];
    }
    all
}

#[inline(always)]
fn any<S: Simd>(words: u64x8<S>) -> bool {
    words.simd_eq(0).any_false()
}
