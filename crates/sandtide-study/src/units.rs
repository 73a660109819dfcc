//! Times, lengths and speeds, each with a type of its own.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A moment after time 0, or a span of time. It parses from `90s`, `20min` or `2h`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, PartialOrd, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Minutes(pub f64);

/// A length on the ground, or the flat length that takes as long as some other ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Meters(pub f64);

/// In meters a second.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Speed(pub f64);

macro_rules! arithmetic {
    ($unit:ident) => {
        impl $unit {
            /// None at all.
            pub const ZERO: Self = Self(0.0);
            /// More than any other.
            pub const INFINITY: Self = Self(f64::INFINITY);

            /// The lesser.
            pub fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            /// The greater.
            pub fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }

            /// An order for sorting.
            pub fn total_cmp(&self, other: &Self) -> Ordering {
                self.0.total_cmp(&other.0)
            }
        }

        impl Add for $unit {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $unit {
            type Output = Self;

            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Mul<f64> for $unit {
            type Output = Self;

            fn mul(self, factor: f64) -> Self {
                Self(self.0 * factor)
            }
        }
    };
}

arithmetic!(Minutes);
arithmetic!(Meters);

macro_rules! shown_as_number {
    ($($unit:ident),*) => {$(
        impl fmt::Display for $unit {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(out)
            }
        }
    )*};
}

shown_as_number!(Minutes, Meters, Speed);

impl Minutes {
    /// As a deadline: there is no route at any time.
    pub const NEG_INFINITY: Self = Self(f64::NEG_INFINITY);

    /// Whether it is a time, and not never or always.
    pub fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    /// A whole number that sorts as it does, for a heap.
    pub(crate) fn ordered(self) -> i64 {
        crate::support::rank::ordered(self.0)
    }

    pub(crate) fn of_ordered(bits: i64) -> Self {
        Self(f64::from_bits((bits ^ ((bits >> 63) & i64::MAX)) as u64))
    }

    /// When to begin something that must be over by this deadline. There is no such time if it never ends.
    pub fn before(self, duration: Self) -> Self {
        if duration == Self::INFINITY { Self::NEG_INFINITY } else { self - duration }
    }

    /// The same with the other sign. Zero stays without one.
    pub fn negated(self) -> Self {
        Self(0.0 - self.0)
    }
}

impl Div<Speed> for Meters {
    type Output = Minutes;

    fn div(self, speed: Speed) -> Minutes {
        Minutes(self.0 / (60.0 * speed.0))
    }
}

impl FromStr for Minutes {
    type Err = sandtide_geo::Error;

    fn from_str(text: &str) -> sandtide_geo::Result<Self> {
        sandtide_geo::parse_duration(text).map(Self)
    }
}

impl FromStr for Meters {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}
