//! A question's checked inputs, and single steps across them.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::ground::{Corners, Ground};
use super::lengths::{Axis, Length, Lengths};
use super::number::{Float, Number, Real};
use super::places::Places;
use super::slope;
use super::step::{Features, Input, Rule, Spot, Step};
use crate::engine::share_out;
use crate::unit::Mask;
use crate::{Cell, Connectivity, Engine, Error, Grid, GridRef, Result, Shape};

/// Cells in one thread's share of a simple pass over a grid.
pub(super) const CHUNK: usize = 1 << 18;

/// Upwind, a step can take about a quarter of this many times its span's cost.
const MOST_STRETCH: f64 = 2048.0;

pub(super) struct Terrain<'a, F> {
    pub shape: Shape,
    pub connectivity: Connectivity,
    pub corners: Corners,
    pub lengths: Lengths<F>,
    pub ground: &'a [F],
    pub height: Option<&'a [F]>,
    pub hazard: Option<&'a [F]>,
    pub negated_deadlines: Option<&'a [F]>,
    pub margin: F,
    /// Cells that the hazard never takes.
    pub safe: Option<&'a Mask>,
    /// Whether reaching a safe cell settles the question.
    pub stops_when_safe: bool,
    /// Times from here on count as never.
    pub too_late: F,
    pub backward: bool,
    pub wraps: bool,
    /// Whether a sum of its steps could be too large for `F`.
    pub may_overflow: bool,
}

impl<'a, F: Real> Terrain<'a, F> {
    /// Takes the costs as they are. Each span is a step's length over `divisor`.
    pub fn unchecked(ground: &Ground<'a, F>, divisor: f64) -> Result<Self> {
        let shape = ground.shape();
        if let Some(elevation) = ground.elevation {
            shape.require_same("elevation", elevation.shape())?;
        }
        // With fewer, a step could go either way round.
        Error::unless(
            !ground.wraps || shape.cols() >= 5,
            "the columns of a grid that wraps",
            "at least 5",
            shape.cols() as f64,
        )?;
        Ok(Self {
            shape,
            connectivity: ground.connectivity,
            corners: ground.corners,
            lengths: Lengths::new(ground.cell_size, shape.rows(), divisor)?,
            ground: ground.cost.values(),
            height: ground.elevation.map(GridRef::values),
            hazard: None,
            negated_deadlines: None,
            margin: F::default(),
            safe: None,
            stops_when_safe: false,
            too_late: F::INFINITY,
            backward: false,
            wraps: ground.wraps,
            may_overflow: false,
        })
    }

    pub fn for_walking(ground: &Ground<'a, F>, engine: &Engine) -> Result<Self> {
        let terrain = Self::unchecked(ground, 2.0)?;
        let (first, may_overflow) =
            (AtomicUsize::new(usize::MAX), AtomicBool::new(terrain.height.is_some()));
        let longest_walk = terrain.ground.len() as f64 * terrain.lengths.longest_span().max(1.0);
        let huge = F::from_f64(F::MAX.into() / longest_walk / MOST_STRETCH);
        let threads = engine.threads_for(terrain.ground.len().div_ceil(CHUNK), 2);
        share_out(threads, terrain.ground.chunks(CHUNK).enumerate(), |(chunk, costs)| {
            let is_negative = |cost: &F| *cost < F::default();
            let is_huge = |cost: &F| (huge < *cost) & (*cost < F::INFINITY);
            // A fold without an early exit uses vector instructions.
            if costs.iter().fold(false, |any, cost| any | is_negative(cost) | is_huge(cost)) {
                may_overflow.store(true, Relaxed);
                let negative = costs.iter().position(is_negative);
                first.fetch_min(negative.map_or(usize::MAX, |at| chunk * CHUNK + at), Relaxed);
            }
        });
        let index = first.into_inner();
        match terrain.ground.get(index) {
            Some(&cost) => {
                Err(Error::NegativeCost { cell: terrain.shape.cell_at(index), cost: cost.into() })
            }
            None => Ok(Self { may_overflow: may_overflow.into_inner(), ..terrain }),
        }
    }

    pub fn with_hazard(self, hazard: GridRef<'a, F>, margin: f64) -> Result<Self> {
        self.shape.require_same("hazard", hazard.shape())?;
        let is_valid = margin >= 0.0 && F::from_f64(margin).is_finite();
        Error::unless(is_valid, "margin", "finite and at least 0", margin)?;
        Ok(Self { hazard: Some(hazard.values()), margin: F::from_f64(margin), ..self })
    }

    /// See [`Places::on_walls`].
    pub fn on_walls(&self, name: &'static str, places: Places<'_>) -> Result<Vec<Cell>> {
        places.on_walls(name, self.shape, |cell| self.is_wall(cell))
    }
}

impl<F: Float> Terrain<'_, F> {
    #[inline(always)]
    pub fn features(&self) -> Features {
        Features {
            diagonals: self.connectivity == Connectivity::Eight,
            corners: self.corners,
            hazard: self.hazard.is_some(),
            keeps_deadlines: self.negated_deadlines.is_some(),
            slope: self.height.is_some(),
            backward: self.backward,
            limit: self.too_late < F::INFINITY,
        }
    }

    /// The raw values of each [`Input`].
    #[inline(always)]
    pub fn inputs(&self) -> [Option<&[F]>; 4] {
        [Some(self.ground), self.hazard, self.negated_deadlines, self.height]
    }

    #[inline(always)]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.get(Input::Ground, cell) == F::INFINITY
    }

    #[inline(always)]
    pub fn is_safe(&self, cell: Cell) -> bool {
        self.safe.is_some_and(|safe| safe.contains(cell))
    }

    /// The neighbor at this position in [`Connectivity::offsets`], and its index.
    #[inline(always)]
    pub fn neighbor(&self, cell: Cell, link: usize) -> Option<(Cell, usize)> {
        let near = self.moved(cell, Connectivity::Eight.offsets()[link])?;
        (link < self.connectivity.offsets().len())
            .then(|| (near, near.row * self.shape.cols() + near.col))
    }

    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.connectivity.offsets().iter().filter_map(move |&offset| self.moved(cell, offset))
    }

    #[inline(always)]
    pub fn moved(&self, cell: Cell, offset: (isize, isize)) -> Option<Cell> {
        self.shape.step(cell, offset, self.wraps)
    }

    /// Whether walls leave the corner open between two neighbors.
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        self.step(from, to).past_walls(F::default()).is_finite()
    }

    /// The first open cell that a finished spread did not reach, though only the size of its time kept it out.
    pub fn overflow(&self, times: &Grid<F>) -> Option<Cell> {
        let is_free = |cell| self.get(Input::Closes, cell) == F::INFINITY;
        let leads_to = |near: Cell, cell| {
            let step = self.step(near, cell);
            let is_in_time = self.hazard.is_none() || step.gate(Spot::Known) == F::INFINITY;
            times[near].is_finite() && self.can_step(near, cell) && is_in_time
        };
        let cols = self.shape.cols();
        // A fold without an early exit uses vector instructions.
        let has_unreached = |&row: &usize| {
            times.values()[row * cols..][..cols]
                .iter()
                .fold(false, |any, &time| any | (time == F::INFINITY))
        };
        let rows = (0..self.shape.rows()).filter(has_unreached);
        let cells = rows.flat_map(|row| (0..cols).map(move |col| Cell::new(row, col)));
        cells
            .filter(|&cell| times[cell] == F::INFINITY)
            .find(|&cell| is_free(cell) && self.neighbors(cell).any(|near| leads_to(near, cell)))
    }

    /// One cell of an input, as the formulas see it.
    #[inline(always)]
    pub fn get(&self, input: Input, cell: Cell) -> F {
        let index = cell.row * self.shape.cols() + cell.col;
        let raw =
            |values: Option<&[F]>, otherwise| values.map_or(otherwise, |values| values[index]);
        let ground = || clean_ground(self.ground[index], self.height.map(|height| height[index]));
        match input {
            Input::Ground => ground(),
            Input::Closes => {
                let hazard =
                    if self.is_safe(cell) { F::INFINITY } else { raw(self.hazard, F::INFINITY) };
                clean_closes(hazard, self.margin, ground())
            }
            Input::NegatedDeadline => raw(self.negated_deadlines, F::INFINITY),
            Input::Height => clean_height(raw(self.height, F::default())),
        }
    }

    /// The time by which the step from one cell to its neighbor must be half done.
    pub fn gate(&self, from: Cell, to: Cell) -> F {
        self.step(from, to).gate(Spot::Known)
    }

    /// The time to walk from one cell to its neighbor.
    pub fn duration(&self, from: Cell, to: Cell) -> F {
        self.step(from, to).duration()
    }

    /// The time at `new` by way of its neighbor `known`, which has the time `time`.
    #[inline(always)]
    pub fn arrive<R: Rule<F>>(&self, time: F, known: Cell, new: Cell) -> F {
        self.arrive_with::<R>(self.features(), time, known, new)
    }

    /// The same for a caller that has the features at hand, perhaps as constants.
    #[inline(always)]
    pub fn arrive_with<R: Rule<F>>(
        &self,
        features: Features,
        time: F,
        known: Cell,
        new: Cell,
    ) -> F {
        let arrival = R::arrive(time, &OneStep { terrain: self, features, known, new });
        if features.limit { arrival.never_unless_below(arrival, self.too_late) } else { arrival }
    }

    #[inline(always)]
    fn step(&self, known: Cell, new: Cell) -> OneStep<'_, '_, F> {
        OneStep { terrain: self, features: self.features(), known, new }
    }
}

/// Walls become +∞. Adding zero turns −0 into +0.
#[inline(always)]
pub(super) fn clean_ground<N: Number>(cost: N, height: Option<N>) -> N {
    let cost = (cost + cost.constant(0.0)).never_unless_below(cost.abs(), cost.infinity());
    match height {
        Some(height) => cost.never_unless_below(height.abs(), cost.infinity()),
        None => cost,
    }
}

#[inline(always)]
pub(super) fn clean_height<N: Number>(height: N) -> N {
    height.abs().if_below(height.infinity(), height, height.constant(0.0))
}

/// NaN becomes never, and walls were always closed.
#[inline(always)]
pub(super) fn clean_closes<N: Number>(hazard: N, margin: N, ground: N) -> N {
    let closes = (hazard - margin).never_unless_below(hazard, hazard.infinity());
    ground.if_below(ground.infinity(), closes, ground.constant(f64::NEG_INFINITY))
}

struct OneStep<'t, 'a, F> {
    terrain: &'t Terrain<'a, F>,
    features: Features,
    known: Cell,
    new: Cell,
}

impl<F: Float> OneStep<'_, '_, F> {
    #[inline(always)]
    fn length(&self) -> Length<F> {
        let axis = match (self.known.row == self.new.row, self.known.col == self.new.col) {
            (true, _) => Axis::Across,
            (_, true) => Axis::Down,
            _ => Axis::Diagonal,
        };
        self.terrain.lengths.at(self.known.row.min(self.new.row), axis)
    }
}

impl<F: Float> Step for OneStep<'_, '_, F> {
    type Value = F;

    #[inline(always)]
    fn features(&self) -> Features {
        self.features
    }

    #[inline(always)]
    fn is_diagonal(&self) -> bool {
        self.known.row != self.new.row && self.known.col != self.new.col
    }

    #[inline(always)]
    fn get(&self, input: Input, spot: Spot) -> F {
        let cell = match spot {
            Spot::Known => self.known,
            Spot::New => self.new,
            Spot::SideA => Cell::new(self.known.row, self.new.col),
            Spot::SideB => Cell::new(self.new.row, self.known.col),
        };
        if input == Input::Ground && !self.features.slope {
            let Terrain { ground, shape, .. } = self.terrain;
            return clean_ground(ground[cell.row * shape.cols() + cell.col], None);
        }
        self.terrain.get(input, cell)
    }

    #[inline(always)]
    fn span(&self) -> F {
        self.length().span
    }

    #[inline(always)]
    fn slope(&self) -> F {
        let rise = self.get(Input::Height, Spot::New) - self.get(Input::Height, Spot::Known);
        slope::factors(rise, self.length().steepness)[usize::from(self.terrain.backward)]
    }
}
