//! How late one can leave.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::Mask;
use super::chase::{Chase, Closing, ExitRule, Hazard};
use super::radix_queue::RadixQueue;
use crate::{Cell, Connectivity, Engine, Grid, Result, memory};

/// The deadline of a cell from which one may leave at any time.
pub const NO_HURRY: i64 = i64::MAX;
/// The deadline of a wall, or of a cell that walls cut off from every exit.
pub const NO_ROUTE: i64 = i64::MIN;

/// Finds the tick D such that [`escape`](super::escape) succeeds when it departs before D, and only
/// then. D ≤ 0 means that it is too late from the start.
///
/// One pass runs backwards from the exits, latest cell first, in O(n) time:
///
/// ```text
/// D(exit) = the tick at which it closes
/// D(cell) = min(the tick at which it closes, the latest D of a neighbor − 1)
/// ```
///
/// ```
/// use sandtide::unit::{self, Hazard, Mask, NO_HURRY, Wait};
/// use sandtide::{Cell, Engine, Grid};
///
/// let engine = Engine::default();
/// let hazard = Grid::from_rows(&[[9, 9, 4, 0]])?;
/// let open = Mask::from_fn(hazard.shape(), |_| true)?;
/// let den = Mask::from_cells(hazard.shape(), [Cell::new(0, 3)])?;
/// let deadline = unit::deadline(&open, &den, Hazard::Field(hazard.view()));
/// assert_eq!(deadline.times(&engine)?.values(), [2, 3, 4, NO_HURRY]);
/// assert_eq!(deadline.longest_wait(Cell::new(0, 0), &engine)?, Wait::AtMost(1));
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn deadline<'a>(open: &'a Mask, exits: &'a Mask, hazard: Hazard<'a>) -> Deadline<'a> {
    Deadline { chase: Chase::new(open, exits, hazard) }
}

/// The question that [`deadline`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Deadline<'a> {
    chase: Chase<'a>,
}

/// How long a walker can stay, in whole units of the hazard's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// Even leaving at once fails.
    Impossible,
    /// This long, and no longer.
    AtMost(u64),
    /// The hazard never cuts the way out.
    Unlimited,
}

impl Deadline<'_> {
    /// Sets the walker's ticks, and so steps, in one unit of the hazard's time. The default is 1.
    pub fn speed(self, speed: u32) -> Self {
        Self { chase: Chase { speed, ..self.chase } }
    }

    /// Sets how the hazard treats the exits. By default they are safe.
    pub fn exit_rule(self, exit_rule: ExitRule) -> Self {
        Self { chase: Chase { exit_rule, ..self.chase } }
    }

    /// Every cell's deadline: a tick, [`NO_HURRY`] or [`NO_ROUTE`].
    ///
    /// It takes 8 bytes a cell, 4 more for a spreading hazard, and a queue of the cells that wait.
    pub fn times(&self, engine: &Engine) -> Result<Grid<i64>> {
        self.chase.validate(None)?;
        let mut field = Grid::filled(self.chase.open.shape(), NO_ROUTE)?;
        self.chase.with_closing(engine, |closing| {
            self.settle(&closing, engine, |cell, deadline| {
                field[cell] = deadline;
                ControlFlow::Continue(())
            })
        })?;
        Ok(field)
    }

    /// The longest wait at `start`. The pass stops there, and keeps no field of deadlines.
    pub fn longest_wait(&self, start: Cell, engine: &Engine) -> Result<Wait> {
        self.chase.validate(Some(start))?;
        let mut found = NO_ROUTE;
        self.chase.with_closing(engine, |closing| {
            self.settle(&closing, engine, |cell, deadline| {
                if cell != start {
                    return ControlFlow::Continue(());
                }
                found = deadline;
                ControlFlow::Break(())
            })
        })?;
        Ok(match found {
            NO_HURRY => Wait::Unlimited,
            ..=0 => Wait::Impossible,
            tick => Wait::AtMost((tick as u64 - 1) / u64::from(self.chase.speed)),
        })
    }

    /// Reports each cell that has a route. Neighbors are expanded latest first, so the first one to
    /// touch a cell gives it its final deadline.
    fn settle(
        &self,
        closing: &Closing<'_>,
        engine: &Engine,
        mut report: impl FnMut(Cell, i64) -> ControlFlow<()>,
    ) -> Result<()> {
        let Chase { open, exits, .. } = self.chase;
        let shape = open.shape();
        let mut seen = exits.combine(exits, |exits, _| exits)?;
        let mut waiting = LatestFirst::default();
        for exit in exits.cells() {
            if report(exit, closing.tick(exit)).is_break() {
                return Ok(());
            }
            waiting.capped.push(closing.tick(exit), exit)?;
        }
        let mut pulse = engine.pulse();
        for settled in 0usize.. {
            let Some((later, from)) = waiting.pop()? else { break };
            if settled % 4096 == 0 {
                pulse.beat(|| 0.0)?;
            }
            let by_route = if later == NO_HURRY { NO_HURRY } else { later - 1 };
            for cell in shape.neighbors(from, Connectivity::Four) {
                if !open.contains(cell) || seen.contains(cell) {
                    continue;
                }
                seen.insert(cell);
                let closes = closing.tick(cell);
                if report(cell, by_route.min(closes)).is_break() {
                    return Ok(());
                }
                if closes < by_route {
                    waiting.capped.push(closes, cell)?;
                } else {
                    memory::push_back(&mut waiting.following, (by_route, cell))?;
                }
            }
        }
        Ok(())
    }
}

/// Cells that still have to pass their deadline on.
#[derive(Default)]
struct LatestFirst {
    /// Those one step behind a neighbor. They arrive in order, so a plain queue holds them.
    following: VecDeque<(i64, Cell)>,
    /// Those whose deadline is their own closing.
    capped: RadixQueue<Cell>,
}

impl LatestFirst {
    fn pop(&mut self) -> Result<Option<(i64, Cell)>> {
        let floor = self.following.front().map_or(NO_ROUTE, |&(deadline, _)| deadline);
        Ok(self.capped.pop_above(floor)?.or_else(|| self.following.pop_front()))
    }
}
