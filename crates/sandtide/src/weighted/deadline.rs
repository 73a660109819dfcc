//! How late one can leave each cell.

use super::ground::{Corners, Ground};
use super::known::Known;
use super::number::{Float, Number};
use super::places::{Field, Places};
use super::relax::{self, Seed};
use super::routes::{Heading, Routes};
use super::step::{Features, Input, Rule, Spot, Step};
use super::terrain::Terrain;
use crate::{Cell, Engine, Error, Grid, GridRef, Result};

/// For every cell, the time D such that [`escape`](crate::escape) succeeds when it departs before D,
/// and only then. The two agree up to rounding.
///
/// ```text
/// D(safe) = +∞
/// D(cell) = max over neighbors n of min(D(n) − w, gate − w / 2)
/// ```
///
/// Here w is the time to walk from the cell to n, and the gate is when the hazard takes the cell, or
/// the corner on the way if that is earlier. +∞ means no hurry, −∞ no route at any time (walls too),
/// and D ≤ 0 too late from the start.
///
/// Time and memory are as for [`spread`](crate::spread).
///
/// ```
/// use sandtide::{Cell, Engine, Grid, Ground};
///
/// let cost = Grid::from_rows(&[[2.0, 2.0, 2.0]])?;
/// let hazard = Grid::from_rows(&[[9.0, 5.0, 0.0]])?;
/// let safe = [Cell::new(0, 2)];
/// let field = sandtide::deadline(Ground::new(&cost), &safe, &hazard).field(&Engine::default())?;
/// assert_eq!(field.times.values(), [2.0, 4.0, f64::INFINITY]);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn deadline<'a>(
    ground: Ground<'a, f64>,
    safe: impl Into<Places<'a>>,
    hazard: impl Into<GridRef<'a, f64>>,
) -> Deadline<'a> {
    Deadline {
        ground,
        safe: safe.into(),
        hazard: hazard.into(),
        margin: 0.0,
        climb: 0.0,
        doors: &[],
    }
}

/// The question that [`deadline`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Deadline<'a> {
    ground: Ground<'a, f64>,
    safe: Places<'a>,
    hazard: GridRef<'a, f64>,
    margin: f64,
    climb: f64,
    doors: &'a [SideDoor],
}

/// A cell from which one can leave the grid for safety, though it is not safe itself.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct SideDoor {
    /// It must lie on the grid.
    pub cell: Cell,
    /// One must be there before this time.
    pub deadline: f64,
    /// The time from there to safety.
    pub walk: f64,
}

/// The steps that a [`Deadline`] is about, for a search of the caller's own.
#[doc(hidden)]
pub struct Steps<'a>(Terrain<'a, f64>);

impl Steps<'_> {
    /// Each step out of a cell: where it leads, its duration, and the time before which it must begin.
    pub fn from(&self, cell: Cell) -> impl Iterator<Item = (Cell, f64, f64)> {
        self.0.neighbors(cell).filter(|&near| !self.0.is_wall(near)).map(move |near| {
            let duration = self.0.duration(cell, near).min(f64::MAX);
            (near, duration, self.0.gate(cell, near) - duration * 0.5)
        })
    }
}

impl<'a> Deadline<'a> {
    /// Makes the hazard come this much sooner everywhere.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Above 0, the hazard takes the safe cells too, and one must be in one this long before it does.
    #[doc(hidden)]
    pub fn climb(self, climb: f64) -> Self {
        Self { climb, ..self }
    }

    /// With any of these, there need be no safe cell.
    #[doc(hidden)]
    pub fn side_doors(self, doors: &'a [SideDoor]) -> Self {
        Self { doors, ..self }
    }

    /// Safe cells count only if they were given as a mask.
    #[doc(hidden)]
    pub fn steps(&self, engine: &Engine) -> Result<Steps<'_>> {
        let terrain =
            Terrain::for_walking(&self.ground, engine)?.with_hazard(self.hazard, self.margin)?;
        let safe = if let Places::Mask(mask) = self.safe { Some(mask) } else { None };
        Ok(Steps(Terrain { safe: safe.filter(|_| self.climb == 0.0), ..terrain }))
    }

    /// The deadline of each cell.
    pub fn field(&self, engine: &Engine) -> Result<Field<f64>> {
        Ok(self.solve(Known(None), engine, |_, _| Ok(()))?.0)
    }

    /// The deadlines in a window on a larger grid, where those of some cells are `known` to be at
    /// least as given. See [`Spread::window`](crate::Spread::window).
    pub fn window(&self, known: &[(Cell, f64)], engine: &Engine) -> Result<Grid<f64>> {
        Ok(self.solve(Known(Some(known)), engine, |_, _| Ok(()))?.0.times)
    }

    /// The deadlines, and from each cell the route that stays open longest. Where several steps keep
    /// the deadline, the route takes the one with the shortest walk. Its times count from leaving.
    ///
    /// That is a second search, and 9 more bytes a cell.
    pub fn routes(&self, engine: &Engine) -> Result<(Field<f64>, Routes<f64>)> {
        self.solve(Known(None), engine, |terrain, negated| {
            let terrain = Terrain { negated_deadlines: Some(negated.values()), ..terrain };
            let ends = || {
                let kept = self.seeds(&terrain).filter(|(seed, _)| seed.time == negated[seed.cell]);
                kept.map(|(seed, walk)| Seed { time: walk, ..seed })
            };
            let walks = Field::new(
                relax::solve::<f64, Retreat>(&terrain, &mut ends(), engine)?,
                Vec::new(),
            );
            Routes::trace::<Retreat>(&terrain, walks, &mut ends(), Heading::Inward, engine)
        })
    }

    /// Finds −D, which falls as it is relaxed like any other field, and lets `then` use it.
    fn solve<T>(
        &self,
        known: Known<'_, f64>,
        engine: &Engine,
        then: impl FnOnce(Terrain<'_, f64>, &Grid<f64>) -> Result<T>,
    ) -> Result<(Field<f64>, T)> {
        let terrain =
            Terrain::for_walking(&self.ground, engine)?.with_hazard(self.hazard, self.margin)?;
        let on_walls = match known.on_walls("safe", self.safe, &terrain) {
            Err(Error::NoPlaces { .. }) if !self.doors.is_empty() => Vec::new(),
            found => found?,
        };
        let mut built = None;
        let terrain = Terrain {
            safe: Some(self.safe.as_mask(terrain.shape, &mut built)?).filter(|_| self.climb == 0.0),
            backward: true,
            ..terrain
        };
        let known = known.seeds().filter(|seed| !terrain.is_wall(seed.cell));
        let known = known.map(|seed| Seed { time: 0.0 - seed.time, ..seed });
        let mut seeds = self.seeds(&terrain).map(|(seed, _)| seed).chain(known);
        let mut times = relax::solve::<f64, Retreat>(&terrain, &mut seeds, engine)?;
        drop(seeds);
        let more = then(terrain, &times)?;
        relax::for_each_time(&mut times, engine, |negated| 0.0 - negated);
        Ok((Field::new(times, on_walls), more))
    }

    /// Each with the time that is still to be walked from it.
    fn seeds(&self, terrain: &Terrain<'_, f64>) -> impl Iterator<Item = (Seed<f64>, f64)> {
        let of_safe = |cell| (cell, self.climb - terrain.get(Input::Closes, cell), 0.0);
        let doors = self.doors.iter().map(|door| (door.cell, 0.0 - door.deadline, door.walk));
        let all = self.safe.cells().map(of_safe).chain(doors).enumerate();
        let seeds = all.map(|(place, (cell, time, walk))| (Seed { cell, time, place }, walk));
        seeds.filter(|(seed, _)| !terrain.is_wall(seed.cell))
    }
}

/// The negated deadline. Given that field, it gives instead the time to walk to safety
/// by steps that keep the deadline.
#[derive(Clone, Copy)]
struct Retreat;

impl<F: Float> Rule<F> for Retreat {
    const USUAL: Features =
        Features { corners: Corners::OneOpen, hazard: true, backward: true, ..Features::PLAIN };

    #[inline(always)]
    fn arrive<N: Number<Scalar = F>>(known: N, step: &impl Step<Value = N>) -> N {
        // A wall's gate is what stops the step. An infinite duration would meet −∞ and give NaN.
        let duration = step.duration().lesser(known.splat(F::MAX));
        let by_gate = duration * known.constant(0.5) - step.gate(Spot::New);
        if !step.features().keeps_deadlines {
            return (known + duration).greater(by_gate);
        }
        let by_this_step =
            (step.get(Input::NegatedDeadline, Spot::Known) + duration).greater(by_gate);
        let walk = (known + duration).lesser(known.splat(F::MAX)).greater(known);
        let walk = walk.never_unless_below(by_this_step, known.infinity());
        step.get(Input::NegatedDeadline, Spot::New).if_below(by_this_step, known.infinity(), walk)
    }
}
