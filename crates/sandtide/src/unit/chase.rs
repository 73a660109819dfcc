//! What `escape` and `deadline` share: the ground, the exits, and when each cell closes.

use super::{Mask, NEVER, NO_HURRY, spread};
use crate::{Cell, Engine, Error, Grid, GridRef, Result};

/// The most steps that a walker may take in one unit of the hazard's time.
pub const MAX_SPEED: u32 = 1_000_000_000;

/// What the walker flees.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Hazard<'a> {
    /// A front that starts from these cells, if any, and [`spread`]s over the open ones.
    Spreading(&'a Mask),
    /// The time at which each cell is taken for good, or [`NEVER`].
    Field(GridRef<'a, u32>),
}

/// How the hazard treats an exit. Reaching an exit ends the walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExitRule {
    /// The hazard never takes it, and a spreading one cannot cross it: a den.
    #[default]
    Safe,
    /// It is taken like any other cell, and the walker must be there first.
    Exposed,
    /// It is taken like any other cell, but arriving in the same tick is good enough.
    TieWins,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chase<'a> {
    pub open: &'a Mask,
    pub exits: &'a Mask,
    pub hazard: Hazard<'a>,
    pub exit_rule: ExitRule,
    pub speed: u32,
}

impl<'a> Chase<'a> {
    pub fn new(open: &'a Mask, exits: &'a Mask, hazard: Hazard<'a>) -> Self {
        Self { open, exits, hazard, exit_rule: ExitRule::Safe, speed: 1 }
    }

    pub fn validate(&self, start: Option<Cell>) -> Result<()> {
        let speed_is_valid = (1..=MAX_SPEED).contains(&self.speed);
        Error::unless(speed_is_valid, "speed", "from 1 to 1000000000", self.speed.into())?;
        self.exits.require_within("exits", self.open)?;
        match self.hazard {
            Hazard::Spreading(sources) => sources.require_within("hazard", self.open)?,
            Hazard::Field(times) => self.open.shape().require_same("hazard", times.shape())?,
        }
        let Some(cell) = start else { return Ok(()) };
        self.open.shape().require_cell("start", cell)?;
        if self.open.contains(cell) { Ok(()) } else { Err(Error::OnWall { name: "start", cell }) }
    }

    /// The part of `cells` that the hazard can take.
    pub fn unsheltered(&self, cells: &Mask) -> Result<Mask> {
        let shelter = if self.exit_rule == ExitRule::Safe { u64::MAX } else { 0 };
        cells.combine(self.exits, |cells, exits| cells & !(exits & shelter))
    }

    /// Calls `search` with the closing times, spreading the hazard first if need be.
    pub fn with_closing<T>(
        &self,
        engine: &Engine,
        search: impl FnOnce(Closing<'_>) -> Result<T>,
    ) -> Result<T> {
        let spread_times: Grid<u32>;
        let times = match self.hazard {
            Hazard::Field(times) => times,
            Hazard::Spreading(sources) => {
                let (open, sources) = (self.unsheltered(self.open)?, self.unsheltered(sources)?);
                spread_times = spread(&open, &sources).times(engine)?;
                spread_times.view()
            }
        };
        search(Closing { chase: self, times })
    }
}

/// For each cell, the first tick at which the walker may no longer be there.
pub(super) struct Closing<'a> {
    chase: &'a Chase<'a>,
    times: GridRef<'a, u32>,
}

impl Closing<'_> {
    #[inline(always)]
    pub fn tick(&self, cell: Cell) -> i64 {
        let grace = match self.chase.exit_rule {
            ExitRule::Safe if self.chase.exits.contains(cell) => return NO_HURRY,
            ExitRule::TieWins if self.chase.exits.contains(cell) => 1,
            _ => 0,
        };
        match self.times[cell] {
            NEVER => NO_HURRY,
            time => i64::from(time) * i64::from(self.chase.speed) + grace,
        }
    }
}
