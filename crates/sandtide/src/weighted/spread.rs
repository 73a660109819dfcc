//! When a front reaches each cell.

use super::ground::Ground;
use super::known::Known;
use super::number::{Float, Number, Real};
use super::places::{Field, Places};
use super::relax::{self, Seed};
use super::routes::{Heading, Routes};
use super::step::{Features, Input, Rule, Spot, Step};
use super::terrain::Terrain;
use crate::grid::require_length;
use crate::{Cell, Engine, Error, Grid, GridRef, Result};

/// The least travel time from any of the `sources` to each cell: cost distance.
///
/// Cells that are never reached, and walls, get +∞. Sources on walls are left out and reported; if
/// none is left, that is an error.
///
/// With s sources, time is O(s + n log n) at worst, and about linear on open ground. Memory is the
/// result's, 16 bytes for each source on a wall, and little else. Only ground that makes the front
/// wind, such as a spiral, or very many sources can add a heap, of O(n) entries of 16 bytes.
///
/// ```
/// use sandtide::{Cell, Engine, Grid, Ground};
///
/// let cost = Grid::from_rows(&[[1.0, 3.0, f64::INFINITY, 1.0]])?;
/// let ground = Ground::new(&cost).cell_size(10.0);
/// let field = sandtide::spread(ground, &[Cell::new(0, 0)]).field(&Engine::default())?;
/// assert_eq!(field.times.values(), [0.0, 20.0, f64::INFINITY, f64::INFINITY]);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn spread<'a, F: Real>(ground: Ground<'a, F>, sources: impl Into<Places<'a>>) -> Spread<'a, F> {
    let (start_times, course) = (StartTimes::Same(F::default()), Course::Outward);
    Spread { ground, sources: sources.into(), start_times, course, limit: f64::INFINITY }
}

/// When each source starts. +∞ means that it never does; NaN and −∞ are errors.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum StartTimes<'a, F> {
    /// All at once.
    Same(F),
    /// One for each source, in order.
    Each(&'a [F]),
    /// Each at the time that this grid holds for its cell.
    Grid(GridRef<'a, F>),
}

/// The question that [`spread`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Spread<'a, F> {
    ground: Ground<'a, F>,
    sources: Places<'a>,
    start_times: StartTimes<'a, F>,
    course: Course<'a, F>,
    limit: f64,
}

#[derive(Clone, Copy, Debug)]
enum Course<'a, F> {
    Outward,
    Fleeing(GridRef<'a, F>),
    Inward,
}

impl<'a, F: Real> Spread<'a, F> {
    /// Sets when the sources start. The default is 0.
    pub fn start_times(self, start_times: StartTimes<'a, F>) -> Self {
        Self { start_times, ..self }
    }

    /// Keeps the front ahead of a hazard, as [`escape`](crate::escape) does a walker. NaN in the
    /// hazard means never. This undoes [`inward`](Self::inward).
    pub fn hazard(self, hazard: impl Into<GridRef<'a, F>>) -> Self {
        Self { course: Course::Fleeing(hazard.into()), ..self }
    }

    /// Measures the way from each cell to the sources instead, which differs only on slopes. This
    /// undoes [`hazard`](Self::hazard): the inward question about a hazard is
    /// [`deadline`](crate::deadline).
    pub fn inward(self) -> Self {
        Self { course: Course::Inward, ..self }
    }

    /// Stops at this time. Later cells count as never reached.
    pub fn limit(self, limit: f64) -> Self {
        Self { limit, ..self }
    }

    /// The time at each cell.
    pub fn field(&self, engine: &Engine) -> Result<Field<F>> {
        self.solve(Known(None), engine)
    }

    /// The times in a window on a larger grid, where those of some cells are `known` to be at most
    /// as given. The window need not hold a source.
    ///
    /// To solve a grid in parts, give each part a frame one cell wide, and solve it again whenever a
    /// neighbor finds a better time for a cell of that frame. That ends at [`field`](Self::field)'s
    /// result, to the bit.
    pub fn window(&self, known: &[(Cell, F)], engine: &Engine) -> Result<Grid<F>> {
        Ok(self.solve(Known(Some(known)), engine)?.times)
    }

    fn solve(&self, known: Known<'_, F>, engine: &Engine) -> Result<Field<F>> {
        let (terrain, on_walls) = self.prepare(known, engine)?;
        let known = known.seeds().filter(|seed| is_in_time(seed, &terrain));
        let seeds = &mut self.seeds(&terrain).chain(known);
        Ok(Field { times: relax::solve::<F, Travel>(&terrain, seeds, engine)?, on_walls })
    }

    /// The times, with a quickest route to each cell and so its nearest source.
    ///
    /// That adds one byte a cell, up to 12 for each source, and O(n) time: O(n log n) where steps
    /// take no time.
    pub fn routes(&self, engine: &Engine) -> Result<Routes<F>> {
        let (terrain, on_walls) = self.prepare(Known(None), engine)?;
        let times = relax::solve::<F, Travel>(&terrain, &mut self.seeds(&terrain), engine)?;
        let heading = if terrain.backward { Heading::Inward } else { Heading::Outward };
        Routes::trace::<Travel>(
            &terrain,
            Field { times, on_walls },
            &mut self.seeds(&terrain),
            heading,
            engine,
        )
    }

    fn prepare(&self, known: Known<'_, F>, engine: &Engine) -> Result<(Terrain<'a, F>, Vec<Cell>)> {
        let mut terrain = Terrain::for_walking(&self.ground, engine)?;
        match self.course {
            Course::Outward => {}
            Course::Fleeing(hazard) => terrain = terrain.with_hazard(hazard, 0.0)?,
            Course::Inward => terrain.backward = true,
        }
        Error::unless(!self.limit.is_nan(), "limit", "a number", self.limit)?;
        terrain.too_late = F::first_above(self.limit);
        let on_walls = known.on_walls("sources", self.sources, &terrain)?;
        match self.start_times {
            StartTimes::Same(_) => {}
            StartTimes::Each(times) => {
                require_length("start_times", self.sources.cells().count(), times.len())?
            }
            StartTimes::Grid(times) => terrain.shape.require_same("start_times", times.shape())?,
        }
        for seed in self.all_seeds().filter(|seed| !terrain.is_wall(seed.cell)) {
            Error::unless(
                seed.time > -F::INFINITY,
                "start_times",
                "a number or +inf",
                seed.time.into(),
            )?;
        }
        Ok((terrain, on_walls))
    }

    fn all_seeds(&self) -> impl Iterator<Item = Seed<F>> {
        self.sources.cells().enumerate().map(|(place, cell)| {
            let time = match self.start_times {
                StartTimes::Same(time) => time,
                StartTimes::Each(times) => times[place],
                StartTimes::Grid(times) => times[cell],
            };
            Seed { cell, time: time + F::default(), place }
        })
    }

    fn seeds(&self, terrain: &Terrain<'_, F>) -> impl Iterator<Item = Seed<F>> {
        self.all_seeds().filter(|seed| is_in_time(seed, terrain))
    }
}

fn is_in_time<F: Float>(seed: &Seed<F>, terrain: &Terrain<'_, F>) -> bool {
    seed.time < terrain.get(Input::Closes, seed.cell).lesser(terrain.too_late)
}

/// A step counts if it is half done before its gate, and ends before the new cell closes.
#[derive(Clone, Copy)]
pub(super) struct Travel;

impl<F: Float> Rule<F> for Travel {
    const USUAL: Features = Features::PLAIN;

    #[inline(always)]
    fn arrive<N: Number<Scalar = F>>(known: N, step: &impl Step<Value = N>) -> N {
        let duration = step.duration();
        let arrival = known + duration;
        if !step.features().hazard {
            return step.past_walls(arrival);
        }
        let halfway = known + duration * known.constant(0.5);
        arrival
            .never_unless_below(halfway, step.gate(Spot::Known))
            .never_unless_below(arrival, step.get(Input::Closes, Spot::New))
    }
}
