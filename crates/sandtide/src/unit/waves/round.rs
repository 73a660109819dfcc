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

use super::rule::{Rows, Rule};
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
}

/// A tile's own rows, in vectors.
pub(super) type Bands<S> = [u64x8<S>; SIDE / BAND];

#[inline(always)]
pub(super) fn to_bands<S: Simd>(simd: S, plane: &Plane) -> Bands<S> {
    let mut bands = [u64x8::splat(simd, 0); SIDE / BAND];
    for band in 0..bands.len() {
        bands[band] = u64x8::from_slice(simd, &plane[band * BAND..][..BAND]);
    }
    bands
}

/// The first front's cells in a tile after each wave of a round.
pub(super) struct History<S: Simd>([Bands<S>; HALO]);

impl<S: Simd> History<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([[u64x8::splat(simd, 0); SIDE / BAND]; HALO])
    }

    /// The place in the round at which the first of the `taken` cells in `goal` was taken.
    #[inline(always)]
    pub fn first_place(&self, taken: &Bands<S>, goal: &Bands<S>) -> Option<usize> {
        let mut first = None;
        for place in (0..HALO).rev() {
            let mut reached = u64x8::splat(taken[0].simd, 0);
            for band in 0..taken.len() {
                reached |= taken[band] & goal[band] & self.0[place][band];
            }
            if !any(reached) {
                break;
            }
            first = Some(place);
        }
        first
    }

    /// The place in the round at which the last of the `taken` cells was taken.
    #[inline(always)]
    pub fn last_place(&self, taken: &Bands<S>) -> Option<usize> {
        for place in (0..HALO).rev() {
            let mut missing = u64x8::splat(taken[0].simd, 0);
            for band in 0..taken.len() {
                missing |=
                    if place == 0 { taken[band] } else { taken[band] & !self.0[place - 1][band] };
            }
            if any(missing) {
                return Some(place);
            }
        }
        None
    }

    /// A cell is in every state from its own wave on, so parities of the states spell its place.
    #[inline(always)]
    pub fn places(&self) -> [Plane; 3] {
        let mut digits = [[0; SIDE]; 3];
        for band in 0..SIDE / BAND {
            let state = &self.0;
            let four = state[7][band] ^ state[3][band];
            let two = four ^ state[5][band] ^ state[1][band];
            let one = two ^ state[6][band] ^ state[4][band] ^ state[2][band] ^ state[0][band];
            for (plane, digit) in digits.iter_mut().zip([one, two, four]) {
                digit.store_slice(&mut plane[band * BAND..][..BAND]);
            }
        }
        digits
    }
}

/// What the round changes in a tile, if anything.
#[inline(always)]
pub(super) fn run<S: Simd, R: Rule<F, G>, const F: usize, const G: usize>(
    simd: S,
    ground: [&[u64]; G],
    fronts: [&[u64]; F],
    tile: usize,
    history: &mut History<S>,
) -> Option<Change<F>> {
    let zero = u64x8::splat(simd, 0);
    let ground = ground.map(|layer| window(layer, tile));
    let before = load(simd, fronts.map(|front| window(front, tile)));

    let mut free = zero;
    for band in OWN_BANDS {
        free |= band_of(simd, ground[0], band) & !union(before[band]);
    }
    if !any(free & OWN) {
        return None;
    }

    // Most tiles see only one of two fronts, and a front that is absent stays so.
    let (now, newest) = if F == 2 && is_absent(&before, 1) {
        waves::<S, R, F, G>(simd, ground, before, Some(1), history)
    } else if F == 2 && is_absent(&before, 0) {
        waves::<S, R, F, G>(simd, ground, before, Some(0), history)
    } else {
        waves::<S, R, F, G>(simd, ground, before, None, history)
    }?;

    let mut change = Change { taken: [[0; SIDE]; F], tile, frontier: [0; 3] };
    let mut changed = zero;
    for band in OWN_BANDS {
        let rows = (band - 1) * BAND..band * BAND;
        for front in 0..F {
            let taken = (now[band][front] ^ before[band][front]) & OWN;
            debug_assert!(!any(taken & before[band][front]), "a front only grows");
            debug_assert!(!any(taken & !band_of(simd, ground[0], band)), "and only on open ground");
            taken.store_slice(&mut change.taken[front][rows.clone()]);
            changed |= taken;
        }

        for (bands, side) in change.frontier.iter_mut().zip([SHARED_LEFT, OWN, SHARED_RIGHT]) {
            let is_advancing = any(newest[band] & side);
            *bands |= u8::from(is_advancing) << (band - 1);
        }
    }

    any(changed).then_some(change)
}

/// Each front in each band of a window.
type Fronts<S, const F: usize> = [[u64x8<S>; F]; BANDS];

#[inline(always)]
fn is_absent<S: Simd, const F: usize>(fronts: &Fronts<S, F>, front: usize) -> bool {
    let mut held = fronts[0][front];
    for band in 1..BANDS {
        held |= fronts[band][front];
    }
    !any(held)
}

/// The fronts after the round, and the cells that its last wave took. Nothing if none can move.
#[inline(always)]
fn waves<S: Simd, R: Rule<F, G>, const F: usize, const G: usize>(
    simd: S,
    ground: [&[u64; WINDOW]; G],
    mut now: Fronts<S, F>,
    absent: Option<usize>,
    history: &mut History<S>,
) -> Option<(Fronts<S, F>, [u64x8<S>; BANDS])> {
    let zero = u64x8::splat(simd, 0);
    let mut newest = [zero; BANDS];
    for (place, held) in history.0.iter_mut().enumerate() {
        if let Some(front) = absent {
            // Once the compiler sees the zeros, it drops that front's part of the rule.
            for band in 0..BANDS {
                now[band][front] = zero;
            }
        }
        let next = wave::<S, R, F, G>(simd, ground, &now);
        for band in OWN_BANDS {
            held[band - 1] = next[band][0];
        }
        if place == 0 || place == HALO - 1 {
            let mut anything = zero;
            for band in 0..BANDS {
                newest[band] = union(next[band]) ^ union(now[band]);
                anything |= newest[band];
            }
            if place == 0 && !any(anything) {
                return None;
            }
        }
        now = next;
    }
    Some((now, newest))
}

#[inline(always)]
fn window(words: &[u64], tile: usize) -> &[u64; WINDOW] {
    words[tile * SIDE..].first_chunk().expect("masks are padded to whole windows")
}

#[inline(always)]
fn band_of<S: Simd>(simd: S, window: &[u64; WINDOW], band: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &window[band * BAND..][..BAND])
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, windows: [&[u64; WINDOW]; N]) -> Fronts<S, N> {
    let mut bands = [[u64x8::splat(simd, 0); N]; BANDS];
    for mask in 0..N {
        for band in 0..BANDS {
            bands[band][mask] = band_of(simd, windows[mask], band);
        }
    }
    bands
}

#[inline(always)]
fn wave<S: Simd, R: Rule<F, G>, const F: usize, const G: usize>(
    simd: S,
    ground: [&[u64; WINDOW]; G],
    fronts: &Fronts<S, F>,
) -> Fronts<S, F> {
    // Spelled out, because the compiler would leave a loop, and with it the fronts in memory.
    [
        wave_in_band::<S, R, F, G, 0>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 1>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 2>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 3>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 4>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 5>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 6>(simd, ground, fronts),
        wave_in_band::<S, R, F, G, 7>(simd, ground, fronts),
    ]
}

#[inline(always)]
fn wave_in_band<S: Simd, R: Rule<F, G>, const F: usize, const G: usize, const AT: usize>(
    simd: S,
    ground: [&[u64; WINDOW]; G],
    fronts: &Fronts<S, F>,
) -> [u64x8<S>; F] {
    let zero = u64x8::splat(simd, 0);
    let mut rows = [Rows { above: zero, here: zero, below: zero }; F];
    for front in 0..F {
        let here = fronts[AT][front];
        let upper = fronts[AT.saturating_sub(1)][front];
        let lower = fronts[(AT + 1).min(BANDS - 1)][front];
        rows[front] = Rows { above: upper.slide::<7>(here), here, below: here.slide::<1>(lower) };
    }
    let mut layers = [zero; G];
    for layer in 0..G {
        layers[layer] = band_of(simd, ground[layer], AT);
    }
    R::advance(layers, rows)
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
pub(super) fn any<S: Simd>(words: u64x8<S>) -> bool {
    words.simd_eq(0).any_false()
}
