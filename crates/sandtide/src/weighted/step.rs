//! The terms in which a question states its recurrence:
//!
//! ```text
//! T(cell) = min over neighbors n of Rule::arrive(T(n), the step from n to the cell)
//! ```
//!
//! `arrive` never gives less than T(n), and never less for a later T(n). Relaxing downward from
//! "never" therefore ends at the same field in any order, to the bit.

use super::ground::Corners;
use super::number::{Float, Number};

/// The grids that a step may consult.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    /// The cost, or a flood's floor. +∞ on walls.
    Ground,
    /// When the hazard takes the cell: −∞ on walls, and +∞ where it never comes.
    Closes,
    /// The finished deadlines that a route must keep, negated.
    NegatedDeadline,
    Height,
}

/// The cells of a step. The search runs from `Known` to `New`, whichever way the walker goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    Known,
    New,
    /// The two that a diagonal step passes between.
    SideA,
    SideB,
}

/// Which parts of the formulas apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Features {
    pub diagonals: bool,
    pub corners: Corners,
    pub hazard: bool,
    pub keeps_deadlines: bool,
    pub slope: bool,
    /// Whether the walker goes from `New` to `Known`.
    pub backward: bool,
    pub limit: bool,
}

/// One step, or a vector of parallel ones.
pub(super) trait Step {
    type Value: Number;

    fn features(&self) -> Features;
    fn is_diagonal(&self) -> bool;
    fn get(&self, input: Input, spot: Spot) -> Self::Value;
    /// See [`Length::span`](super::lengths::Length::span).
    fn span(&self) -> Self::Value;
    /// The slope's factor, in the direction that the walker goes.
    fn slope(&self) -> Self::Value;

    /// The time to walk it, when `span` is half its length. +∞ if an end is a wall.
    #[inline(always)]
    fn duration(&self) -> Self::Value {
        let on_the_flat = (self.get(Input::Ground, Spot::Known)
            + self.get(Input::Ground, Spot::New))
            * self.span();
        if self.features().slope { on_the_flat * self.slope() } else { on_the_flat }
    }

    /// The time by which it must be half done: when the cell being left closes, or the corner.
    #[inline(always)]
    fn gate(&self, leaving: Spot) -> Self::Value {
        let own = self.get(Input::Closes, leaving);
        if !self.has_corner_rule() {
            return own;
        }
        let (a, b) = (self.get(Input::Closes, Spot::SideA), self.get(Input::Closes, Spot::SideB));
        own.lesser(if self.features().corners == Corners::OneOpen {
            a.greater(b)
        } else {
            a.lesser(b)
        })
    }

    /// `time`, or never if walls close the corner.
    #[inline(always)]
    fn past_walls(&self, time: Self::Value) -> Self::Value {
        if !self.has_corner_rule() {
            return time;
        }
        let (a, b) = (self.get(Input::Ground, Spot::SideA), self.get(Input::Ground, Spot::SideB));
        let side =
            if self.features().corners == Corners::OneOpen { a.lesser(b) } else { a.greater(b) };
        time.never_unless_below(side, time.infinity())
    }

    #[inline(always)]
    fn has_corner_rule(&self) -> bool {
        self.is_diagonal() && self.features().corners != Corners::Any
    }
}

pub(super) trait Rule<F: Float>: Copy + Sync {
    /// The features that the vector kernel is compiled for on their own, being the most used.
    const USUAL: Features;
    /// Whether slope can apply, so that it is compiled for those features with slope too.
    const WALKS: bool = true;

    /// The time at the step's new cell, given the time at its known one.
    fn arrive<N: Number<Scalar = F>>(known: N, step: &impl Step<Value = N>) -> N;
}

impl Features {
    /// Eight neighbors, and nothing else.
    pub const PLAIN: Self = Self {
        diagonals: true,
        corners: Corners::Any,
        hazard: false,
        keeps_deadlines: false,
        slope: false,
        backward: false,
        limit: false,
    };
}
