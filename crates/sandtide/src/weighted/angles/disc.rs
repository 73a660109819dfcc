//! The times near a source, along straight lines from it.
//!
//! Ring by ring, a ray takes over the sums of the two rays beside it, and adds its own last piece. So it is
//! the ground that is interpolated, and not the front, and on even ground the times are exact.

use std::ops::{Add, Mul};

use super::Angles;
use super::rule::sloped;
use crate::unit::Mask;
use crate::weighted::number::Float;
use crate::weighted::relax::Seed;
use crate::weighted::step::Input;
use crate::{Cell, Result};

/// In cells. The worst error is about inversely proportional to it.
pub(super) const RADIUS: usize = 32;

/// A move v takes `even` × |v| − `drift` · v.
#[derive(Clone, Copy, Default)]
struct Pace {
    even: f64,
    drift: [f64; 2],
}

/// Where a ray ends.
#[derive(Clone, Copy, Default)]
struct Tip {
    own: Pace,
    height: f64,
    /// Over the ray's pieces, one for each ring.
    sum: Pace,
}

impl Add for Pace {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            even: self.even + other.even,
            drift: [0, 1].map(|axis| self.drift[axis] + other.drift[axis]),
        }
    }
}

impl Mul<f64> for Pace {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { even: self.even * factor, drift: self.drift.map(|part| part * factor) }
    }
}

impl Tip {
    fn toward(self, other: Self, share: f64) -> Self {
        let mix = |ours: Pace, theirs: Pace| ours * (1.0 - share) + theirs * share;
        Self {
            own: mix(self.own, other.own),
            height: self.height + (other.height - self.height) * share,
            sum: mix(self.sum, other.sum),
        }
    }
}

/// Calls `offer` with each cell that a ray reaches, and its time. Walls cast shadows, and so do the other
/// `sources`, which keeps the work small where they are many.
pub(super) fn cast<F: Float>(
    angles: &Angles<'_, F>,
    source: Seed<F>,
    sources: &Mask,
    mut offer: impl FnMut(Cell, f64) -> Result<()>,
) -> Result<()> {
    let terrain = angles.terrain;
    let open = |offset| {
        terrain
            .moved(source.cell, offset)
            .filter(|&cell| !sources.contains(cell) && !terrain.is_wall(cell))
    };
    for (outward, aside) in [(1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .flat_map(|(a, b)| [((a, b), (b, a)), ((a, b), (-b, -a))])
    {
        let offset = |ring: usize, lane: usize| {
            let (ring, lane) = (ring as isize, lane as isize);
            (outward.0 * ring + aside.0 * lane, outward.1 * ring + aside.1 * lane)
        };
        if open(offset(1, 0)).or(open(offset(1, 1))).is_none() {
            continue;
        }
        let mut tips = [None; RADIUS + 1];
        tips[0] = Some(tip_at(angles, source.cell));
        for ring in 1..=RADIUS {
            // From the outside in, so that the last ring's tips are still there.
            for lane in (0..=ring).rev() {
                let behind = match lane {
                    0 => tips[0],
                    _ if lane == ring => tips[lane - 1].filter(|_| {
                        let ends = [ring - 1, ring]
                            .map(|ring| terrain.moved(source.cell, offset(ring, ring)));
                        matches!(ends, [Some(from), Some(to)] if terrain.can_step(from, to))
                    }),
                    _ => tips[lane]
                        .zip(tips[lane - 1])
                        .map(|(ours, inner)| ours.toward(inner, lane as f64 / ring as f64)),
                };
                tips[lane] = None;
                if let Some(behind) = behind
                    && let Some(cell) = open(offset(ring, lane))
                {
                    let (tip, duration) =
                        extend(angles, behind, source.cell, cell, offset(ring, lane));
                    let time = source.time.into() + duration;
                    // A ray that would have to wait for a floor ends there.
                    if !angles.model.floors || tip.height <= time {
                        tips[lane] = Some(tip);
                        offer(cell, time)?;
                    }
                }
            }
            if tips[..=ring].iter().all(Option::is_none) {
                break;
            }
        }
    }
    Ok(())
}

fn tip_at<F: Float>(angles: &Angles<'_, F>, cell: Cell) -> Tip {
    let [cost, height]: [f64; 2] =
        [Input::Ground, Input::Height].map(|input| angles.terrain.get(input, cell).into());
    let drift = angles.wind.map(|wind| wind.at(cell, angles.model.backward));
    let own = drift.map_or(Pace { even: 1.0, drift: [0.0; 2] }, |drift| Pace {
        even: drift.stretch,
        drift: drift.along,
    });
    Tip { own: own * cost, height, sum: Pace::default() }
}

/// The ray's tip one ring further out, at `cell`, and the time that the whole ray takes.
fn extend<F: Float>(
    angles: &Angles<'_, F>,
    behind: Tip,
    source: Cell,
    cell: Cell,
    (rows, cols): (isize, isize),
) -> (Tip, f64) {
    let ([height, width], rings) =
        (angles.cell_size.mean_over(source.row, rows), rows.abs().max(cols.abs()) as f64);
    let piece = [rows as f64 * height / rings, cols as f64 * width / rings];
    let length = (piece[0] * piece[0] + piece[1] * piece[1]).sqrt();
    let tip = tip_at(angles, cell);
    let slope = if angles.model.slope {
        sloped(length, tip.height - behind.height, angles.model) / length
    } else {
        1.0
    };
    let sum = behind.sum + (behind.own + tip.own) * (slope / 2.0);
    (Tip { sum, ..tip }, sum.even * length - sum.drift[0] * piece[0] - sum.drift[1] * piece[1])
}
