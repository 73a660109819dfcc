//! When rising water reaches each cell.

use super::angles::Angles;
use super::ground::{Corners, Ground};
use super::known::Known;
use super::lengths::CellSize;
use super::level_curve::LevelCurve;
use super::number::{Float, Number, Real};
use super::places::{Field, Places};
use super::relax::{self, Seed};
use super::step::{Features, Input, Rule, Spot, Step};
use super::terrain::Terrain;
use crate::{Cell, Connectivity, Engine, Error, Grid, GridRef, Result};

/// Each cell's connected flood level: over all paths from a source, the least highest elevation,
/// both ends included. Low ground behind a dike stays dry until the dike is overtopped.
///
/// With a [`level`](Flood::level) curve, the result is the time at which each cell floods. Cells that
/// never do get +∞. A cell without a finite elevation is a wall. There are 8 neighbors by default,
/// and no corner rule.
///
/// Time and memory are as for [`spread`](crate::spread). A curve of p points adds O(n log p) time.
///
/// ```
/// use sandtide::{Cell, Engine, Grid, LevelCurve};
///
/// let elevation = Grid::from_rows(&[[0.0, 3.0, 1.0, 7.0]])?;
/// let sea = [Cell::new(0, 0)];
/// let flood = sandtide::flood(&elevation, &sea);
/// assert_eq!(flood.field(&Engine::default())?.times.values(), [0.0, 3.0, 3.0, 7.0]);
///
/// let tide = LevelCurve::new(vec![(0.0, 0.0), (30.0, 6.0)])?;
/// let times = flood.level(&tide).speed(0.5).field(&Engine::default())?.times;
/// assert_eq!(times.values(), [0.0, 15.0, 17.0, f64::INFINITY]);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn flood<'a, F: Real>(
    elevation: impl Into<GridRef<'a, F>>,
    sources: impl Into<Places<'a>>,
) -> Flood<'a, F> {
    let ground = Ground::new(elevation).corners(Corners::Any);
    Flood { ground, sources: sources.into(), level: None, speed: f64::INFINITY, any_angle: false }
}

/// The question that [`flood`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Flood<'a, F> {
    /// With elevation in place of cost.
    ground: Ground<'a, F>,
    sources: Places<'a>,
    level: Option<&'a LevelCurve>,
    speed: f64,
    any_angle: bool,
}

impl<'a, F: Real> Flood<'a, F> {
    /// Raises the water along a curve. No cell floods before the level has reached its elevation.
    pub fn level(self, level: impl Into<Option<&'a LevelCurve>>) -> Self {
        Self { level: level.into(), ..self }
    }

    /// Limits how far the water's front moves in a unit of time. That needs a level curve, and a
    /// second grid's worth of memory.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Lets a front that has a [`speed`](Self::speed) cross cells in any direction, as in
    /// [`Spread::any_angle`](crate::Spread::any_angle). That needs 8 neighbors, and a third grid.
    pub fn any_angle(self) -> Self {
        Self { any_angle: true, ..self }
    }

    /// Sets the size of the cells, which matters only with a speed.
    pub fn cell_size(self, cell_size: impl Into<CellSize<'a>>) -> Self {
        Self { ground: self.ground.cell_size(cell_size), ..self }
    }

    /// Sets which cells are neighbors.
    pub fn connectivity(self, connectivity: Connectivity) -> Self {
        Self { ground: self.ground.connectivity(connectivity), ..self }
    }

    /// See [`Ground::wraps`].
    pub fn wraps(self, wraps: bool) -> Self {
        Self { ground: self.ground.wraps(wraps), ..self }
    }

    /// The level, or the time, at which each cell floods.
    pub fn field(&self, engine: &Engine) -> Result<Field<F>> {
        (F::compiled().flood)(self, Known(None), engine)
    }

    /// The same in a window on a larger grid, where some cells are `known` to flood by the given level
    /// or time. See [`Spread::window`](crate::Spread::window).
    pub fn window(&self, known: &[(Cell, F)], engine: &Engine) -> Result<Grid<F>> {
        Ok((F::compiled().flood)(self, Known(Some(known)), engine)?.times)
    }

    pub(super) fn solve(&self, known: Known<'_, F>, engine: &Engine) -> Result<Field<F>> {
        Error::unless(self.speed > 0.0, "speed", "above 0", self.speed)?;
        let is_instant = self.speed == f64::INFINITY;
        Error::unless(
            is_instant || self.level.is_some(),
            "speed",
            "infinite without a level curve",
            self.speed,
        )?;
        let terrain = Terrain::unchecked(&self.ground, self.speed)?;
        let on_walls = known.on_walls("sources", self.sources, &terrain)?;
        let Some(curve) = self.level else {
            return Ok(Field::new(self.rise(&terrain, known, engine)?, on_walls));
        };

        let time_at = |elevation: F| F::from_f64(curve.time_at(elevation.into()));
        let times = if is_instant && known.0.is_none() {
            // A higher level is never reached sooner, so the curve can be applied afterwards.
            let mut levels = self.rise(&terrain, known, engine)?;
            relax::for_each_time(&mut levels, engine, time_at);
            levels
        } else {
            let mut floors = self.ground.cost.map(|&elevation| elevation)?;
            relax::for_each_time(&mut floors, engine, time_at);
            if self.any_angle && !is_instant {
                self.rise_at_any_angle(&floors, known, engine)?
            } else {
                self.rise(&Terrain { ground: floors.values(), ..terrain }, known, engine)?
            }
        };
        Ok(Field::new(times, on_walls))
    }

    fn rise_at_any_angle(
        &self,
        floors: &Grid<F>,
        known: Known<'_, F>,
        engine: &Engine,
    ) -> Result<Grid<F>> {
        if self.ground.connectivity == Connectivity::Four {
            let reason = "without diagonals, the water would come up to 41% late";
            return Err(Error::Conflict { first: "a speed", second: "4 neighbors", reason });
        }
        let pace = Grid::filled(floors.shape(), F::from_f64(self.speed.recip()))?;
        let ground = Ground { cost: pace.view(), elevation: Some(floors.view()), ..self.ground };
        let terrain = Terrain::for_walking(&ground, engine)?;
        let is_open = |seed: &Seed<F>| !terrain.is_wall(seed.cell);
        let seed = |(place, cell)| Seed { cell, time: floors[cell], place };
        let sources = || self.sources.cells().enumerate().map(seed).filter(is_open);
        let angles = Angles::new(&terrain, ground.cell_size, None)?.over_floors();
        angles.solve(sources, known.seeds().filter(is_open), engine)
    }

    fn rise(
        &self,
        terrain: &Terrain<'_, F>,
        known: Known<'_, F>,
        engine: &Engine,
    ) -> Result<Grid<F>> {
        let seed = |(place, cell)| Seed { cell, time: terrain.get(Input::Ground, cell), place };
        let known = known.seeds().filter(|seed| !terrain.is_wall(seed.cell));
        relax::solve::<F, Rise>(
            terrain,
            &mut self.sources.cells().enumerate().map(seed).chain(known),
            engine,
        )
    }
}

/// Water arrives once it has crossed the step, and has risen to the new cell's floor.
#[derive(Clone, Copy)]
struct Rise;

impl<F: Float> Rule<F> for Rise {
    const USUAL: Features = Features::PLAIN;
    const WALKS: bool = false;

    #[inline(always)]
    fn arrive<N: Number<Scalar = F>>(known: N, step: &impl Step<Value = N>) -> N {
        (known + step.span()).greater(step.get(Input::Ground, Spot::New))
    }
}
