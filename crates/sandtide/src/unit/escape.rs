//! The earliest arrival at an exit, ahead of a hazard.

use super::chase::{Chase, Closing, ExitRule, Hazard};
use super::waves::{self, Bits, Recorder, Rows, Rule, Times, Unrecorded};
use super::{Mask, NEVER};
use crate::{Cell, Connectivity, Engine, Error, Grid, Result, memory};

/// Walks from `start` over the `open` cells to the nearest of the `exits` that can be reached ahead
/// of the hazard.
///
/// The walker has 4 neighbors and takes one step a tick. It may be in a cell only before the hazard
/// takes it: a tie loses, in the start cell too. A start, exit or hazard source on a wall is an error.
///
/// Every answer takes O(n) time. A time field, where one is made, takes 4 bytes a cell.
///
/// ```
/// use sandtide::unit::{self, Hazard, Mask};
/// use sandtide::{Cell, Engine, Shape};
///
/// let shape = Shape::new(1, 4)?;
/// let open = Mask::from_fn(shape, |_| true)?;
/// let water = Mask::from_cells(shape, [Cell::new(0, 0)])?;
/// let den = Mask::from_cells(shape, [Cell::new(0, 3)])?;
/// let escape = unit::escape(&open, Cell::new(0, 1), &den, Hazard::Spreading(&water));
/// assert_eq!(escape.arrival(&Engine::default())?, Some(2));
/// assert_eq!(escape.depart(1).arrival(&Engine::default())?, None);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn escape<'a>(open: &'a Mask, start: Cell, exits: &'a Mask, hazard: Hazard<'a>) -> Escape<'a> {
    Escape { chase: Chase::new(open, exits, hazard), start, depart: 0 }
}

/// The question that [`escape`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Escape<'a> {
    chase: Chase<'a>,
    start: Cell,
    depart: u64,
}

/// A way out. The walker is in `cells[k]` at tick `depart + k`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// From the start to the exit, both included.
    pub cells: Vec<Cell>,
    /// The tick at which the walker is last in the start cell.
    pub depart: u64,
}

impl Route {
    /// The tick at which the walker reaches the exit.
    pub fn arrival(&self) -> u64 {
        self.depart + self.cells.len() as u64 - 1
    }
}

impl Escape<'_> {
    /// Sets the tick at which the walker leaves, up to 2^62. The default is 0.
    pub fn depart(self, tick: u64) -> Self {
        Self { depart: tick, ..self }
    }

    /// Sets the walker's ticks, and so steps, in one unit of the hazard's time. The default is 1.
    pub fn speed(self, speed: u32) -> Self {
        Self { chase: Chase { speed, ..self.chase }, ..self }
    }

    /// Sets how the hazard treats the exits. By default they are safe.
    pub fn exit_rule(self, exit_rule: ExitRule) -> Self {
        Self { chase: Chase { exit_rule, ..self.chase }, ..self }
    }

    /// The earliest tick at an exit, or `None` if there is no way out.
    ///
    /// No time field is made, unless a spreading hazard has a head start, another speed than the
    /// walker, or exits where a tie wins.
    pub fn arrival(&self, engine: &Engine) -> Result<Option<u64>> {
        self.validate()?;
        let steps = self.search(&mut Unrecorded, engine)?;
        Ok(steps.map(|steps| self.depart + u64::from(steps)))
    }

    /// A quickest route, or `None` if there is no way out. It takes 4 more bytes a cell.
    ///
    /// Of equally quick routes, this one ends at the first exit in reading order. Traced back from
    /// there, it prefers up, then left, right and down.
    pub fn route(&self, engine: &Engine) -> Result<Option<Route>> {
        self.validate()?;
        let mut times = Times::starting_from(&self.start_mask()?)?;
        let Some(steps) = self.search(&mut times, engine)? else { return Ok(None) };
        let cells = self.trace(&times.finish(), steps)?;
        Ok(Some(Route { cells, depart: self.depart }))
    }

    /// For each cell, the fewest steps in which the walker can be there, or [`NEVER`]. The walk ends
    /// at the first exit, so no cell has more steps than the quickest route.
    pub fn steps(&self, engine: &Engine) -> Result<Grid<u32>> {
        self.validate()?;
        let mut times = Times::starting_from(&self.start_mask()?)?;
        let last = self.search(&mut times, engine)?.unwrap_or(NEVER);
        let mut steps = times.finish();
        steps
            .values_mut()
            .iter_mut()
            .filter(|steps| **steps > last)
            .for_each(|steps| *steps = NEVER);
        let is_lost = |closing: Closing<'_>| Ok(self.depart as i64 >= closing.tick(self.start));
        if last == NEVER && self.chase.with_closing(engine, is_lost)? {
            steps[self.start] = NEVER;
        }
        Ok(steps)
    }

    fn validate(&self) -> Result<()> {
        Error::unless(self.depart <= 1 << 62, "depart", "at most 2^62", self.depart as f64)?;
        self.chase.validate(Some(self.start))
    }

    fn start_mask(&self) -> Result<Mask> {
        Mask::from_cells(self.chase.open.shape(), [self.start])
    }

    /// The number of steps to the nearest exit.
    fn search(&self, recorder: &mut impl Recorder, engine: &Engine) -> Result<Option<u32>> {
        let Chase { hazard, exit_rule, speed, .. } = self.chase;
        let even = speed == 1 && self.depart == 0 && exit_rule != ExitRule::TieWins;
        match hazard {
            Hazard::Spreading(sources) if even => self.race(sources, recorder, engine),
            _ => self.chase.with_closing(engine, |closing| self.walk(&closing, recorder, engine)),
        }
    }

    /// Advances the hazard and the walker together, with no time field for either.
    fn race(
        &self,
        sources: &Mask,
        recorder: &mut impl Recorder,
        engine: &Engine,
    ) -> Result<Option<u32>> {
        let Chase { open, exits, exit_rule, .. } = self.chase;
        let mut hazard = self.chase.unsheltered(sources)?;
        if hazard.contains(self.start) {
            return Ok(None);
        }
        if exits.contains(self.start) {
            return Ok(Some(0));
        }
        let (ground, fronts) = ([open, exits], [&mut self.start_mask()?, &mut hazard]);
        let ending = match exit_rule {
            ExitRule::Safe => {
                waves::run(Race::<true>, ground, fronts, Some(exits), recorder, engine)
            }
            _ => waves::run(Race::<false>, ground, fronts, Some(exits), recorder, engine),
        };
        Ok(ending?.goal_wave)
    }

    /// A breadth-first search through the cells that are still open on arrival.
    fn walk(
        &self,
        closing: &Closing<'_>,
        recorder: &mut impl Recorder,
        engine: &Engine,
    ) -> Result<Option<u32>> {
        let Chase { open, exits, .. } = self.chase;
        let in_time = |cell, steps| self.depart as i64 + i64::from(steps) < closing.tick(cell);
        let mut seen = self.start_mask()?;
        let mut front = Vec::from_iter(in_time(self.start, 0).then_some(self.start));
        let mut next = Vec::new();
        let mut steps = 0;
        let mut pulse = engine.pulse();
        while !front.is_empty() {
            if steps % 64 == 0 {
                pulse.beat(|| 0.0)?;
            }
            if front.iter().any(|&cell| exits.contains(cell)) {
                return Ok(Some(steps));
            }
            steps += 1;
            for from in front.drain(..) {
                for cell in open.shape().neighbors(from, Connectivity::Four) {
                    if open.contains(cell) && !seen.contains(cell) && in_time(cell, steps) {
                        seen.insert(cell);
                        let (word, bit) = open.layout.locate(cell);
                        recorder.record_wave(steps, word, bit)?;
                        memory::push(&mut next, cell)?;
                    }
                }
            }
            std::mem::swap(&mut front, &mut next);
        }
        Ok(None)
    }

    fn trace(&self, times: &Grid<u32>, steps: u32) -> Result<Vec<Cell>> {
        let mut cells = memory::with_capacity(steps as usize + 1)?;
        let mut at = self.chase.exits.cells().find(|&exit| times[exit] == steps);
        while let Some(cell) = at {
            cells.push(cell);
            let mut neighbors = times.shape().neighbors(cell, Connectivity::Four);
            at = neighbors.find(|&before| Some(times[before]) == times[cell].checked_sub(1));
        }
        cells.reverse();
        Ok(cells)
    }
}

/// The hazard moves first, then the walker. They are equally fast, so the hazard gains nothing by
/// following the walker: each cell goes to whoever is there first, and is visited once.
struct Race<const SAFE_EXITS: bool>;

impl<const SAFE_EXITS: bool> Rule<2, 2> for Race<SAFE_EXITS> {
    const DIAGONAL: bool = false;

    #[inline(always)]
    fn advance<B: Bits>([open, exits]: [B; 2], [walker, hazard]: [Rows<B>; 2]) -> [B; 2] {
        let exposed = if SAFE_EXITS { open & !exits } else { open };
        let newly_taken = exposed & !walker.here & hazard.touching(false);
        let taken = hazard.here | newly_taken;
        let walked = open & !taken & walker.touching(false);
        [walker.here | walked, taken]
    }
}
