//! When a front reaches each cell.

use super::angles::Angles;
use super::angles::wind::{PerCell, Wind};
use super::ground::Ground;
use super::known::Known;
use super::number::{Float, Number, Real};
use super::places::{Field, Places};
use super::relax::{self, Seed};
use super::routes::{Heading, Routes};
use super::step::{Features, Input, Rule, Spot, Step};
use super::terrain::Terrain;
use crate::grid::require_length;
use crate::{Cell, Connectivity, Engine, Error, Grid, GridRef, Result};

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
    Spread {
        ground,
        sources: sources.into(),
        start_times,
        course,
        limit: f64::INFINITY,
        any_angle: false,
        wind: None,
    }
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
    any_angle: bool,
    wind: Option<Wind<'a, F>>,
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

    /// Measures the way from each cell to the sources instead, which differs only on slopes and in
    /// wind. This undoes [`hazard`](Self::hazard): the inward question about a hazard is
    /// [`deadline`](crate::deadline).
    pub fn inward(self) -> Self {
        Self { course: Course::Inward, ..self }
    }

    /// Stops at this time. Later cells count as never reached.
    pub fn limit(self, limit: f64) -> Self {
        Self { limit, ..self }
    }

    /// Lets the front cross cells in any direction, so that from a point it grows into a circle and not an
    /// octagon. On even ground its times are then at most 0.15% late. It needs 8 neighbors, and no
    /// [`hazard`](Self::hazard).
    ///
    /// Results agree between engines and windows to 1e-9, and not always to the bit. Time is about linear
    /// in cells, but has no bound of O(n log n). Routes take 4 more bytes a cell.
    ///
    /// ```
    /// use sandtide::{Cell, Engine, Grid, Ground, Shape};
    ///
    /// let cost = Grid::filled(Shape::new(4, 5)?, 1.0f32)?;
    /// let source = [Cell::new(0, 0)];
    /// let spread = sandtide::spread(Ground::new(&cost), &source).any_angle();
    /// assert_eq!(spread.field(&Engine::default())?.times[(3, 4)], 5.0);
    /// # Ok::<(), sandtide::Error>(())
    /// ```
    pub fn any_angle(self) -> Self {
        Self { any_angle: true, ..self }
    }

    /// Drives the front toward a `heading`, in degrees clockwise from row 0's side of the grid. From a point it
    /// then grows into an ellipse that is `elongation` times as long as it is broad, from 1 to 8. The cost is
    /// that of its head.
    ///
    /// This implies [`any_angle`](Self::any_angle), and cannot go with an elevation. A
    /// [`limit`](Self::limit) then saves no time, and nor does it on slopes at any angle.
    pub fn wind(
        self,
        heading: impl Into<PerCell<'a, F>>,
        elongation: impl Into<PerCell<'a, F>>,
    ) -> Self {
        Self {
            wind: Some(Wind { heading: heading.into(), elongation: elongation.into() }),
            ..self.any_angle()
        }
    }

    /// The time at each cell.
    pub fn field(&self, engine: &Engine) -> Result<Field<F>> {
        (F::compiled().spread)(self, Known(None), engine)
    }

    /// The times in a window on a larger grid, where those of some cells are `known` to be at most
    /// as given. The window need not hold a source.
    ///
    /// To solve a grid in parts, give each part a frame one cell wide, and solve it again whenever a
    /// neighbor finds a better time for a cell of that frame. That ends at [`field`](Self::field)'s
    /// result, to the bit.
    ///
    /// At any angle the frame must be [`ANY_ANGLE_REACH`](crate::ANY_ANGLE_REACH) cells wide, and the result
    /// may have times past the limit, which neighbors still need.
    pub fn window(&self, known: &[(Cell, F)], engine: &Engine) -> Result<Grid<F>> {
        Ok(self.window_field(known, engine)?.times)
    }

    #[doc(hidden)]
    pub fn window_field(&self, known: &[(Cell, F)], engine: &Engine) -> Result<Field<F>> {
        (F::compiled().spread)(self, Known(Some(known)), engine)
    }

    pub(super) fn solve(&self, known: Known<'_, F>, engine: &Engine) -> Result<Field<F>> {
        let (terrain, on_walls) = self.prepare(known, engine)?;
        let angles = self.angles(&terrain)?;
        let mut field = self.search(&terrain, angles.as_ref(), known, on_walls, engine)?;
        if let Some(angles) = angles.filter(|_| known.0.is_none()) {
            angles.cut_at_limit(&mut field.times, engine);
        }
        Ok(field)
    }

    fn angles<'t>(&'t self, terrain: &'t Terrain<'t, F>) -> Result<Option<Angles<'t, F>>> {
        self.any_angle.then(|| Angles::new(terrain, self.ground.cell_size, self.wind)).transpose()
    }

    fn search(
        &self,
        terrain: &Terrain<'_, F>,
        angles: Option<&Angles<'_, F>>,
        known: Known<'_, F>,
        on_walls: Vec<Cell>,
        engine: &Engine,
    ) -> Result<Field<F>> {
        let times = match angles {
            Some(angles) => angles.solve(
                || self.open_seeds(terrain),
                known.seeds().filter(|seed| !terrain.is_wall(seed.cell)),
                engine,
            )?,
            None => {
                let known = known.seeds().filter(|seed| is_in_time(seed, terrain));
                relax::solve::<F, Travel>(terrain, &mut self.seeds(terrain).chain(known), engine)?
            }
        };
        let could_overflow = terrain.may_overflow && terrain.too_late == F::INFINITY;
        let overflow = could_overflow.then(|| terrain.overflow(&times)).flatten();
        Ok(Field { times, on_walls, overflow })
    }

    /// The times, with a quickest route to each cell and so its nearest source.
    ///
    /// That adds one byte a cell, up to 12 for each source, and O(n) time: O(n log n) where steps
    /// take no time.
    pub fn routes(&self, engine: &Engine) -> Result<Routes<F>> {
        (F::compiled().routes)(self, engine)
    }

    pub(super) fn trace(&self, engine: &Engine) -> Result<Routes<F>> {
        let (terrain, on_walls) = self.prepare(Known(None), engine)?;
        let angles = self.angles(&terrain)?;
        let field = self.search(&terrain, angles.as_ref(), Known(None), on_walls, engine)?;
        let heading = if terrain.backward { Heading::Inward } else { Heading::Outward };
        match angles {
            Some(angles) => Routes::trace_at_any_angle(
                &angles,
                field,
                &mut self.open_seeds(&terrain),
                heading,
                engine,
            ),
            None => {
                Routes::trace::<Travel>(&terrain, field, &mut self.seeds(&terrain), heading, engine)
            }
        }
    }

    fn refuse_conflicts(&self) -> Result<()> {
        let first = if self.wind.is_some() { "wind" } else { "any angle" };
        let (second, reason) = match self.course {
            _ if !self.any_angle => return Ok(()),
            Course::Fleeing(_) => (
                "a hazard",
                "staying ahead of one is decided on real steps, where a route is its own proof",
            ),
            _ if self.ground.connectivity == Connectivity::Four => {
                ("4 neighbors", "they allow no diagonal")
            }
            _ if self.wind.is_some() && self.ground.elevation.is_some() => (
                "an elevation",
                "its slope is a walker's, who is slower uphill where a fire is faster",
            ),
            _ => return Ok(()),
        };
        Err(Error::Conflict { first, second, reason })
    }

    fn prepare(&self, known: Known<'_, F>, engine: &Engine) -> Result<(Terrain<'a, F>, Vec<Cell>)> {
        self.refuse_conflicts()?;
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
        let mut starts_late = false;
        for seed in self.all_seeds().filter(|seed| !terrain.is_wall(seed.cell)) {
            starts_late |= seed.time.is_finite() && seed.time.into() > F::MAX.into() / 4.0;
            Error::unless(
                seed.time > -F::INFINITY,
                "start_times",
                "a number or +inf",
                seed.time.into(),
            )?;
        }
        terrain.may_overflow |= starts_late;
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

    /// At any angle, one that starts past the limit still bears on the others.
    fn open_seeds(&self, terrain: &Terrain<'_, F>) -> impl Iterator<Item = Seed<F>> {
        self.all_seeds().filter(|seed| seed.time < F::INFINITY && !terrain.is_wall(seed.cell))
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
