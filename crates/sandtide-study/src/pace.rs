//! How someone travels.

use crate::units::Speed;

/// A higher speed is no walker's or cyclist's.
pub(crate) const FASTEST_WALK: Speed = Speed(7.0);

/// The means of travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// At one's own speed, on any way that is open to walkers.
    #[default]
    Foot,
    /// At each road's speed.
    Car,
}

/// A mode, with the speed of whatever is walked. Those who drive walk to their road, and from one to a refuge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    pub mode: Mode,
    pub speed: Speed,
}

impl Mode {
    /// As the outputs spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Foot => "foot",
            Self::Car => "car",
        }
    }
}

impl Pace {
    /// Something to sort or to group by.
    pub fn key(self) -> (Mode, u64) {
        (self.mode, self.speed.0.to_bits())
    }

    pub fn of_key((mode, bits): (Mode, u64)) -> Self {
        Self { mode, speed: Speed(f64::from_bits(bits)) }
    }
}
