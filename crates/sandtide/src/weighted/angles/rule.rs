//! The time at a cell, from one fan of its neighbors.
//!
//! Two steps u and v that lie side by side arrive at the times A and B. Coming from the share θ of the way
//! between their starts, the front arrives at
//!
//! ```text
//! (1 − θ) A + θ B − rate × ((1 − θ) |u| + θ |v| − |(1 − θ) u + θ v|)
//! ```
//!
//! That is their blend, less the time for the length that the straight line saves. Wind is linear in the
//! direction, so it is all in A and B, and in the rate. The best θ follows from Snell's law.
//!
//! A later neighbor never gives an earlier time, but for rounding. So any order of relaxing ends at the same
//! field, but for rounding.

use super::Model;
use super::fan::{Measure, Offset, Stride};
use super::wind::Drift;
use crate::weighted::ground::Corners;
use crate::weighted::number::Number;
use crate::weighted::slope::{self, STEEPNESS};

/// One cell's fan, or a vector of parallel ones. Beyond the grid, times are +∞.
pub(in crate::weighted) trait Fan {
    type Value: Number<Scalar = f64>;

    fn time(&self, at: Offset) -> Self::Value;
    /// +∞ on walls.
    fn cost(&self, at: Offset) -> Self::Value;
    fn height(&self, at: Offset) -> Self::Value;
    /// At the cell, toward it across the lines and then toward later lanes.
    fn drift(&self) -> Drift<Self::Value>;
    fn measure(&self, side: isize, stride: Stride, measure: Measure) -> Self::Value;
}

/// A real step to the cell.
#[derive(Clone, Copy)]
pub(super) struct Arm<N> {
    pub arrival: N,
    start_time: N,
    /// The mean along it.
    cost: N,
    length: N,
    /// The duration, for each unit of cost.
    effort: N,
    rise: N,
}

/// The best way through a wedge.
#[derive(Clone, Copy)]
pub(super) struct Blend<N> {
    /// +∞ if one of the two steps is better.
    pub arrival: N,
    /// Over the rate, this is the sine of its angle to the wedge's altitude.
    pub gradient: N,
    pub rate: N,
}

#[inline(always)]
pub(in crate::weighted) fn earliest<F: Fan>(fan: &F, model: Model) -> F::Value {
    earliest_on(fan, model, [true; 2])
}

/// The same by the straight step, and only some of the two `sides`.
#[inline(always)]
pub(in crate::weighted) fn earliest_on<F: Fan>(
    fan: &F,
    model: Model,
    sides: [bool; 2],
) -> F::Value {
    let straight = arm(fan, model, 1, Stride::Straight);
    let mut arrival = straight.arrival;
    if sides[0] {
        arrival = arrival.lesser(on_side(fan, model, -1, straight));
    }
    if sides[1] {
        arrival = arrival.lesser(on_side(fan, model, 1, straight));
    }
    if model.floors { arrival.greater(fan.height(Offset::HERE)) } else { arrival }
}

/// No way on one side arrives before this, which is far quicker to find.
#[inline(always)]
pub(in crate::weighted) fn not_before<F: Fan>(fan: &F, model: Model, side: isize) -> F::Value {
    let (straight, diagonal) = (Stride::Straight.start(side), Stride::Diagonal.start(side));
    let start = fan.time(straight).lesser(fan.time(diagonal));
    if model.wind {
        return start.lesser(fan.time(Stride::Knight.start(side)));
    }
    if model.slope {
        return start;
    }
    let ends = fan.cost(Offset::HERE) + fan.cost(straight).lesser(fan.cost(diagonal));
    start + ends * fan.measure(side, Stride::Diagonal, Measure::LeastSpan)
}

#[inline(always)]
fn on_side<F: Fan>(fan: &F, model: Model, side: isize, straight: Arm<F::Value>) -> F::Value {
    let diagonal = arm(fan, model, side, Stride::Diagonal);
    if !model.wind {
        return diagonal
            .arrival
            .lesser(blend(fan, model, side, Stride::Diagonal, [straight, diagonal]).arrival);
    }
    let knight = arm(fan, model, side, Stride::Knight);
    let inner = blend(fan, model, side, Stride::Knight, [straight, knight]).arrival;
    let outer = blend(fan, model, side, Stride::Diagonal, [knight, diagonal]).arrival;
    diagonal.arrival.lesser(knight.arrival).lesser(inner.lesser(outer))
}

#[inline(always)]
pub(super) fn arm<F: Fan>(fan: &F, model: Model, side: isize, stride: Stride) -> Arm<F::Value> {
    let (start, length) = (stride.start(side), fan.measure(side, stride, Measure::Length));
    let (ends, behind) =
        (fan.cost(Offset::HERE) + fan.cost(start), fan.cost(Stride::Straight.start(side)));
    let mean = ends * length.splat(0.5);
    let cost = match (stride, model.corners) {
        // A quarter of a knight's move lies in each of four cells, so it jumps no wall.
        (Stride::Knight, _) => {
            (ends + (behind + fan.cost(Stride::Diagonal.start(side)))) * length.splat(0.25)
        }
        (Stride::Straight, _) | (_, Corners::Any) => mean,
        (_, corners) => {
            let beside = fan.cost(Offset { back: 0, aside: side });
            let needed = if corners == Corners::OneOpen {
                behind.lesser(beside)
            } else {
                behind.greater(beside)
            };
            mean.never_unless_below(needed, mean.infinity())
        }
    };
    let (mut effort, mut rise) = (length, length.splat(0.0));
    if model.wind {
        let Drift { stretch, along: [ahead, aside] } = fan.drift();
        effort = stretch * length - ahead * fan.measure(side, stride, Measure::Ahead);
        if stride != Stride::Straight {
            let crosswind = aside * fan.measure(side, stride, Measure::Aside);
            effort = if side > 0 { effort + crosswind } else { effort - crosswind };
        }
    } else if model.slope {
        rise = fan.height(Offset::HERE) - fan.height(start);
        effort = sloped(length, rise, model);
    }
    let start_time = fan.time(start);
    Arm { arrival: start_time + cost * effort, start_time, cost, length, effort, rise }
}

/// The flat length that takes as long as this one does with its rise.
#[inline(always)]
pub(super) fn sloped<N: Number<Scalar = f64>>(length: N, rise: N, model: Model) -> N {
    let [forth, back] = slope::factors(rise, length.splat(STEEPNESS) / length);
    (length * if model.backward { back } else { forth }).lesser(length.splat(f64::MAX))
}

/// For the wedge whose outer step is `stride`.
#[inline(always)]
pub(super) fn blend<F: Fan>(
    fan: &F,
    model: Model,
    side: isize,
    stride: Stride,
    [inner, outer]: [Arm<F::Value>; 2],
) -> Blend<F::Value> {
    let mut rate = inner.cost.lesser(outer.cost);
    if model.wind {
        rate = rate * fan.drift().stretch;
    } else if model.slope {
        rate = rate
            * saving_on_slope([inner, outer], fan.measure(side, stride, Measure::Median), model);
    }
    let near = inner.arrival - rate * inner.length;
    let gradient = (near - (outer.arrival - rate * outer.length))
        * fan.measure(side, stride, Measure::PerEdge);
    let across = ((rate - gradient) * (rate + gradient)).sqrt();
    let arrival = near
        + (gradient * fan.measure(side, stride, Measure::Foot)
            + across * fan.measure(side, stride, Measure::Altitude));
    // This is above 0 where the best θ lies between 0 and 1. Any wall, overflow or underflow fails too.
    let inside = (gradient - rate * fan.measure(side, stride, Measure::InnerSine))
        * (rate * fan.measure(side, stride, Measure::OuterSine) - gradient);
    let arrival = arrival
        .never_unless_below(rate.splat(f64::MIN_POSITIVE), inside)
        .never_unless_below(across, rate.infinity());
    // Rounding must not let two cells lower each other for ever.
    Blend { arrival: arrival.greater(inner.start_time.lesser(outer.start_time)), gradient, rate }
}

/// The effort that each saved unit of length saves, such that a blend is right halfway between the steps.
#[inline(always)]
fn saving_on_slope<N: Number<Scalar = f64>>(
    [inner, outer]: [Arm<N>; 2],
    median: N,
    model: Model,
) -> N {
    let half = median.splat(0.5);
    let saved = (inner.effort + outer.effort) * half
        - sloped(median, (inner.rise + outer.rise) * half, model);
    // With more, some way through the wedge could take less than no time.
    let most = inner.effort.lesser(outer.effort) * half;
    saved.lesser(most).greater(half.splat(0.0)) / ((inner.length + outer.length) * half - median)
}
