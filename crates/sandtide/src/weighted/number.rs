//! One set of arithmetic for single numbers and vectors, so that each formula is written once and
//! rounds the same way everywhere. No formula lets a NaN or a negative zero into a `min` or a `max`
//! that counts, since those are the only values on which processors disagree.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;
use fearless_simd::{SimdFloatElement, prelude::*};

use super::compiled::{self, Compiled};

/// The precision of a computation: `f64`, or `f32` for half the memory.
pub trait Real: Float {
    #[doc(hidden)]
    fn compiled() -> Compiled<Self>;
}

impl Real for f32 {
    fn compiled() -> Compiled<Self> {
        compiled::single()
    }
}

impl Real for f64 {
    fn compiled() -> Compiled<Self> {
        compiled::double()
    }
}

pub trait Float: Number<Scalar = Self> + SimdFloatElement + Pod + Into<f64> + Send + Sync {
    const INFINITY: Self;
    const NEG_INFINITY: Self;
    const MAX: Self;
    /// The stored bits of the significand.
    const FRACTION_BITS: u32;

    fn from_f64(value: f64) -> Self;

    /// The least number above `bound`, or +∞.
    fn first_above(bound: f64) -> Self;

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.abs() < Self::INFINITY
    }
}

pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    type Scalar: Float;

    /// A constant of this type. `self` only vouches for the vector instructions.
    fn splat(self, value: Self::Scalar) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn is_all_below(self, bound: Self) -> bool;
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    /// `then` where `self < other`, and `otherwise` elsewhere, NaN included.
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// Multiplies by 2 to the power held in the lowest bits of `exponent`.
    fn scale(self, exponent: Self) -> Self;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        self.splat(Self::Scalar::from_f64(value))
    }

    #[inline(always)]
    fn infinity(self) -> Self {
        self.splat(Self::Scalar::INFINITY)
    }

    /// `self` where `value < bound`, and +∞ elsewhere.
    #[inline(always)]
    fn never_unless_below(self, value: Self, bound: Self) -> Self {
        value.if_below(bound, self, self.infinity())
    }
}

macro_rules! scalar {
    ($float:ty) => {
        impl Float for $float {
            const INFINITY: Self = <$float>::INFINITY;
            const NEG_INFINITY: Self = <$float>::NEG_INFINITY;
            const MAX: Self = <$float>::MAX;
            const FRACTION_BITS: u32 = <$float>::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            fn first_above(bound: f64) -> Self {
                let nearest = bound as Self;
                if f64::from(nearest) > bound { nearest } else { nearest.next_up() }
            }
        }

        impl Number for $float {
            type Scalar = Self;

            #[inline(always)]
            fn splat(self, value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                <$float>::sqrt(self)
            }

            #[inline(always)]
            fn is_all_below(self, bound: Self) -> bool {
                self < bound
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                if self < other { self } else { other }
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                if self > other { self } else { other }
            }

            #[inline(always)]
            fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
                if self < other { then } else { otherwise }
            }

            #[inline(always)]
            fn scale(self, exponent: Self) -> Self {
                Self::from_bits(
                    self.to_bits().wrapping_add(exponent.to_bits() << Self::FRACTION_BITS),
                )
            }
        }
    };
}

scalar!(f32);
scalar!(f64);

/// As many numbers as one of the processor's vectors holds.
#[derive(Clone, Copy)]
pub struct Lanes<F: Float, S: Simd>(F::Native<S>);

impl<F: Float, S: Simd> Lanes<F, S> {
    pub const LEN: usize = F::Native::<S>::LEN;

    #[inline(always)]
    pub fn new(simd: S, value: F) -> Self {
        Self(F::Native::<S>::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[F], at: usize) -> Self {
        Self(F::Native::<S>::from_slice(simd, &values[at..at + Self::LEN]))
    }

    #[inline(always)]
    pub fn store(self, values: &mut [F], at: usize) {
        self.0.store_slice(&mut values[at..at + Self::LEN]);
    }

    /// Of a line's vectors, the first lane of each that holds any of these `lanes`.
    #[inline(always)]
    pub fn holding(mut lanes: u64) -> u64 {
        for doubling in 0..Self::LEN.ilog2() {
            lanes |= lanes >> (1 << doubling);
        }
        lanes & (u64::MAX / ((1 << Self::LEN) - 1))
    }

    /// A bit for each lane in which `self < other`.
    #[inline(always)]
    pub fn lanes_below(self, other: Self) -> u64 {
        self.0.simd_lt(other.0).to_bitmask()
    }

    #[inline(always)]
    pub fn least(self) -> F {
        self.0.reduce_min()
    }

    /// Each lane's left neighbor, where `before` is the vector to the left.
    #[inline(always)]
    pub fn left_neighbors(self, before: Self) -> Self {
        Self(match Self::LEN {
            2 => before.0.slide::<1>(self.0),
            4 => before.0.slide::<3>(self.0),
            8 => before.0.slide::<7>(self.0),
            _ => before.0.slide::<15>(self.0),
        })
    }

    /// Each lane's right neighbor, where `after` is the vector to the right.
    #[inline(always)]
    pub fn right_neighbors(self, after: Self) -> Self {
        Self(self.0.slide::<1>(after.0))
    }

    #[inline(always)]
    pub fn interleave(self, other: Self) -> (Self, Self) {
        let (low, high) = self.0.interleave(other.0);
        (Self(low), Self(high))
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl<F: Float, S: Simd> $operator for Lanes<F, S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

lanewise!(Add add, Sub sub, Mul mul, Div div);

impl<F: Float, S: Simd> Number for Lanes<F, S> {
    type Scalar = F;

    #[inline(always)]
    fn splat(self, value: F) -> Self {
        Self::new(self.0.token(), value)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn is_all_below(self, bound: Self) -> bool {
        self.0.simd_lt(bound.0).all_true()
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_lt(other.0).select(then.0, otherwise.0))
    }

    #[inline(always)]
    fn scale(self, exponent: Self) -> Self {
        Self(SimdFloat::from_bits(self.0.to_bits() + (exponent.0.to_bits() << F::FRACTION_BITS)))
    }
}

/// Three numbers in lockstep. Their operations alternate, so that a long formula on one need not
/// wait for its own results.
#[derive(Clone, Copy)]
pub struct Three<N>(pub [N; 3]);

macro_rules! threewise {
    ($method:ident($($argument:ident),*)) => {
        #[inline(always)]
        fn $method(self, $($argument: Self),*) -> Self {
            let Self([a, b, c]) = self;
            Self([a.$method($($argument.0[0]),*), b.$method($($argument.0[1]),*), c.$method($($argument.0[2]),*)])
        }
    };
    ($($operator:ident $method:ident),*) => {$(
        impl<N: Number> $operator for Three<N> {
            type Output = Self;

            threewise!($method(other));
        }
    )*};
}

threewise!(Add add, Sub sub, Mul mul, Div div);

impl<N: Number> Number for Three<N> {
    type Scalar = N::Scalar;

    #[inline(always)]
    fn splat(self, value: N::Scalar) -> Self {
        Self([self.0[0].splat(value); 3])
    }

    #[inline(always)]
    fn is_all_below(self, bound: Self) -> bool {
        let Self([a, b, c]) = self;
        a.greater(b).greater(c).is_all_below(bound.0[0].lesser(bound.0[1]).lesser(bound.0[2]))
    }

    threewise!(abs());
    threewise!(sqrt());
    threewise!(lesser(other));
    threewise!(greater(other));
    threewise!(if_below(other, then, otherwise));
    threewise!(scale(exponent));
}
