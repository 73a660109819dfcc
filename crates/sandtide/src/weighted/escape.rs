//! The earliest arrival at safety, ahead of a hazard.

use super::ground::Ground;
use super::places::{Field, Places};
use super::relax::{self, Seed};
use super::routes::{Heading, Route, Routes};
use super::spread::Travel;
use super::step::Input;
use super::terrain::Terrain;
use crate::{Cell, Engine, Error, GridRef, Result};

/// The quickest way from `start` to one of the `safe` cells.
///
/// `hazard` holds the time at which each cell is taken for good; +∞ and NaN mean never. The walker
/// may be in a cell only before that time, and stays in a cell until half of the step out of it is
/// done. A tie loses. The hazard never takes a safe cell. The search stops once the answer is
/// settled. A start on a wall is an error.
///
/// Time and memory are as for [`Spread::routes`](crate::Spread::routes). However near safety is, both
/// are at least linear in cells.
///
/// ```
/// use sandtide::{Cell, Engine, Grid, Ground};
///
/// let cost = Grid::from_rows(&[[2.0, 2.0, 2.0]])?;
/// let hazard = Grid::from_rows(&[[9.0, 5.0, 0.0]])?;
/// let safe = [Cell::new(0, 2)];
/// let escape = sandtide::escape(Ground::new(&cost), Cell::new(0, 0), &safe, &hazard);
/// let route = escape.depart(1.0).run(&Engine::default())?.route;
/// assert_eq!(route.map(|route| route.times), Some(vec![1.0, 3.0, 5.0]));
/// // A minute later, the step out of the middle cell would be half done just as the hazard comes.
/// assert_eq!(escape.depart(2.0).run(&Engine::default())?.route, None);
/// # Ok::<(), sandtide::Error>(())
/// ```
pub fn escape<'a>(
    ground: Ground<'a, f64>,
    start: Cell,
    safe: impl Into<Places<'a>>,
    hazard: impl Into<GridRef<'a, f64>>,
) -> Escape<'a> {
    Escape { ground, start, safe: safe.into(), hazard: hazard.into(), depart: 0.0, margin: 0.0 }
}

/// The question that [`escape`] asks.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Escape<'a> {
    ground: Ground<'a, f64>,
    start: Cell,
    safe: Places<'a>,
    hazard: GridRef<'a, f64>,
    depart: f64,
    margin: f64,
}

/// The answer to [`escape`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Escaped {
    /// A quickest route, or `None` if there is no way out. Of the safe cells that are reached at the
    /// same time, it leads to the one listed first, unless another lies on the way.
    pub route: Option<Route>,
    /// Where the route is least ahead of the hazard: a position in its cells, and the time to spare on
    /// the step out of that cell. `None` if the hazard never comes to the route.
    pub tightest: Option<(usize, f64)>,
    /// The safe cells that were left out because they are walls. Tell the user.
    pub on_walls: Vec<Cell>,
}

impl Escape<'_> {
    /// Sets when the walker leaves. The default is 0.
    pub fn depart(self, depart: f64) -> Self {
        Self { depart, ..self }
    }

    /// Makes the hazard come this much sooner everywhere.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Searches for the route.
    pub fn run(&self, engine: &Engine) -> Result<Escaped> {
        Error::unless(self.depart.is_finite(), "depart", "finite", self.depart)?;
        let terrain =
            Terrain::for_walking(&self.ground, engine)?.with_hazard(self.hazard, self.margin)?;
        terrain.on_walls("start", Places::List(&[self.start]))?;
        let on_walls = terrain.on_walls("safe", self.safe)?;
        let mut built = None;
        let safe = self.safe.as_mask(terrain.shape, &mut built)?;
        let terrain = Terrain { safe: Some(safe), stops_when_safe: true, ..terrain };

        let seed = Seed { cell: self.start, time: self.depart + 0.0, place: 0 };
        let seeds = || {
            Some(seed).filter(|seed| seed.time < terrain.get(Input::Closes, seed.cell)).into_iter()
        };
        let mut times = relax::solve::<f64, Travel>(&terrain, &mut seeds(), engine)?;
        let first = self.safe.cells().min_by(|&a, &b| times[a].total_cmp(&times[b]));
        let Some(end) = first.filter(|&end| times[end].is_finite()) else {
            return Ok(Escaped { route: None, tightest: None, on_walls });
        };

        // Later times were left unfinished.
        let arrival = times[end];
        times
            .values_mut()
            .iter_mut()
            .for_each(|time| *time = if *time > arrival { f64::INFINITY } else { *time });
        let field = Field::new(times, Vec::new());
        let mut route =
            Routes::trace::<Travel>(&terrain, field, &mut seeds(), Heading::Outward, engine)?
                .route(end)?;
        if let Some(route) = &mut route {
            // Where steps take no time, the route may pass another safe cell first.
            let length = 1 + route.cells.iter().take_while(|&&cell| !safe.contains(cell)).count();
            route.cells.truncate(length);
            route.times.truncate(length);
        }
        let tightest = route.as_ref().and_then(|route| tightest(&terrain, route));
        Ok(Escaped { route, tightest, on_walls })
    }
}

fn tightest(terrain: &Terrain<'_, f64>, route: &Route) -> Option<(usize, f64)> {
    let steps = route.cells.array_windows().zip(route.times.array_windows());
    let spare =
        steps.map(|(&[from, to], [start, end])| terrain.gate(from, to) - (start + end) / 2.0);
    spare.enumerate().filter(|(_, spare)| spare.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))
}
