//! Tobler's hiking function, scaled to 1 on the flat: exp(3.5 × (|slope + 0.05| − 0.05)).

use std::f64::consts::LOG2_E;

use super::number::{Float, Number};

/// The factor's exponent for each unit of slope.
pub(super) const STEEPNESS: f64 = 3.5;
/// The exponent of the gentle descent on which one walks fastest, negated.
const EASIEST: f64 = 0.175;
/// exp(−2 × EASIEST): how much quicker a steep slope is downhill than uphill.
const DESCENT_BONUS: f64 = 0.704_688_089_718_713_4;

/// The factors for walking up `rise` over `length`, and for coming back, the same on every machine.
#[doc(hidden)]
pub fn slope_factors(rise: f64, length: f64) -> [f64; 2] {
    factors(rise, STEEPNESS / length)
}

/// The factors for walking up `rise` and for coming back, where `steepness` is
/// [`STEEPNESS`] / length. Both come from one exponential.
#[inline(always)]
pub(super) fn factors<N: Number>(rise: N, steepness: N) -> [N; 2] {
    let is_double = N::Scalar::FRACTION_BITS > 23;
    let exponent = rise.abs() * steepness;
    // Gentle slopes need no powers of two taken out, so the series alone gives the same bits.
    let up = if exponent.is_all_below(rise.constant(0.34)) {
        series(exponent, is_double)
    } else {
        // A finite factor keeps zero cost times a cliff from being NaN.
        exp(exponent.lesser(rise.constant(if is_double { 700.0 } else { 80.0 })), is_double)
    };
    let (gentle, steep) = (up.constant(1.0) / up, up * up.constant(DESCENT_BONUS));
    let down = exponent.if_below(up.constant(EASIEST), gentle, steep);
    let level = up.constant(0.0);
    [rise.if_below(level, down, up), rise.if_below(level, up, down)]
}

/// e^x for x ≥ 0, to 14 digits, or to all that `f32` has. The system's own differs between machines.
#[inline(always)]
fn exp<N: Number>(x: N, is_double: bool) -> N {
    // Adding this leaves the nearest whole number in the lowest bits.
    let rounder = x.constant(1.5 * (1u64 << N::Scalar::FRACTION_BITS) as f64);
    let rounded = x * x.constant(LOG2_E) + rounder;
    let doublings = rounded - rounder;
    // ln 2 in two parts, the first short enough to multiply exactly.
    let rest = x
        - doublings * x.constant(0.693_359_375)
        - doublings * x.constant(-2.121_944_400_546_905_8e-4);
    series(rest, is_double).scale(rounded)
}

/// e^x for |x| up to ln 2 / 2.
#[inline(always)]
fn series<N: Number>(x: N, is_double: bool) -> N {
    // Even and odd powers are summed apart, which halves the chain of operations that wait in line.
    let (square, terms) = (x * x, if is_double { 6 } else { 4 });
    let (mut even, mut odd) =
        (x.constant(TAYLOR[2 * terms - 2]), x.constant(TAYLOR[2 * terms - 1]));
    for term in (0..terms - 1).rev() {
        even = even * square + x.constant(TAYLOR[2 * term]);
        odd = odd * square + x.constant(TAYLOR[2 * term + 1]);
    }
    even + odd * x
}

/// 1 / n!
const TAYLOR: [f64; 12] = {
    let (mut terms, mut factorial, mut n) = ([1.0; 12], 1.0, 1);
    while n < terms.len() {
        factorial *= n as f64;
        terms[n] = 1.0 / factorial;
        n += 1;
    }
    terms
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_follow_toblers_formula() {
        let tobler = |slope: f64| (3.5 * ((slope + 0.05).abs() - 0.05)).exp();
        for slope in (-4000..=4000).map(|step| f64::from(step) / 1024.0) {
            let expected = [tobler(slope), tobler(-slope)];
            let (double, single) = (factors(slope, STEEPNESS), factors(slope as f32, 3.5));
            for way in 0..2 {
                assert!((double[way] / expected[way] - 1.0).abs() < 1.5e-14, "{slope}");
                assert!((f64::from(single[way]) / expected[way] - 1.0).abs() < 3e-7, "{slope}");
            }
        }
        assert_eq!(factors(0.0, STEEPNESS), [1.0, 1.0]);
        assert!(factors(f64::INFINITY, STEEPNESS).iter().all(|factor| factor.is_finite()));
        assert!(factors(f32::INFINITY, 3.5).iter().all(|factor| factor.is_finite()));
    }
}
