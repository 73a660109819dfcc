//! What becomes of someone.

use crate::units::Minutes;

/// What becomes of someone who leaves at the study's delay. The numbers are those of `status.tif`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Status {
    /// In a refuge already.
    Safe = 1,
    /// The hazard never cuts the way out.
    NoHurry = 2,
    /// In time.
    GetsOut = 3,
    /// There is a way out, but it is too late for it.
    Trapped = 4,
    /// There is no way out at any time.
    #[default]
    NoRoute = 5,
}

impl Status {
    /// From best to worst.
    pub const ALL: [Self; 5] =
        [Self::Safe, Self::NoHurry, Self::GetsOut, Self::Trapped, Self::NoRoute];

    /// Its position in [`ALL`](Self::ALL).
    pub fn index(self) -> usize {
        self as usize - 1
    }

    /// As the outputs spell it.
    pub fn name(self) -> &'static str {
        ["safe", "no hurry", "gets out", "trapped", "no route"][self.index()]
    }

    /// Whether they end up safe.
    pub fn survives(self) -> bool {
        !matches!(self, Self::Trapped | Self::NoRoute)
    }

    pub(crate) fn of(is_safe: bool, deadline: Minutes, delay: Minutes) -> Self {
        match deadline {
            _ if is_safe => Self::Safe,
            Minutes::INFINITY => Self::NoHurry,
            Minutes::NEG_INFINITY => Self::NoRoute,
            _ if delay < deadline => Self::GetsOut,
            _ => Self::Trapped,
        }
    }
}
