//! A front that crosses cells at any angle.
//!
//! Real steps lead to a cell from 8 others, or with wind from 16. Between two steps that lie side by side,
//! the front may also come from any point of the line that joins their starts: that is the [`rule`]. Its
//! error is greatest where the front is most curved, so a [`disc`] around each source is set by straight lines.
//!
//! All of it is computed in `f64`, and each time is then rounded to the field's precision.

mod around;
mod disc;
pub(super) mod fan;
pub(super) mod links;
pub(super) mod rule;
pub(super) mod wind;

use super::ground::Corners;
use super::lengths::CellSize;
use super::number::{Float, Number};
use super::relax::{self, Seed};
use super::terrain::Terrain;
use crate::unit::Mask;
use crate::{Engine, Grid, Result};
use around::Around;
use fan::{Fans, Stride};
use wind::Wind;

/// How many cells away a cell can bear on another's time. A window needs a frame this wide.
pub const ANY_ANGLE_REACH: usize = disc::RADIUS;

/// Which parts of the rule apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Model {
    pub wind: bool,
    pub slope: bool,
    /// Whether the heights are floors instead: times before which the front cannot enter a cell.
    pub floors: bool,
    /// Whether the front's times are those of the way back to the sources.
    pub backward: bool,
    pub corners: Corners,
}

impl Model {
    /// The steps on one side of a fan, from straight ahead outward.
    #[inline(always)]
    pub fn strides(self) -> &'static [Stride] {
        if self.wind {
            &[Stride::Straight, Stride::Knight, Stride::Diagonal]
        } else {
            &[Stride::Straight, Stride::Diagonal]
        }
    }

    /// The most lines that a step crosses.
    #[inline(always)]
    pub fn reach(self) -> usize {
        1 + usize::from(self.wind)
    }
}

/// How a computed time becomes a stored one.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    /// Adding this and taking it away rounds the smallest numbers.
    floor: f64,
    /// Veltkamp's factor, which rounds the others.
    splitter: f64,
    too_late: f64,
}

impl Storage {
    fn new<F: Float>(too_late: F) -> Self {
        let dropped = f64::FRACTION_BITS - F::FRACTION_BITS;
        let least: f64 = F::first_above(0.0).into();
        Self {
            floor: if dropped == 0 { 0.0 } else { least * 1.5 * (1u64 << 52) as f64 },
            splitter: (1u64 << dropped) as f64 + 1.0,
            too_late: too_late.into().min(F::MAX.into()),
        }
    }

    /// +∞ turns into NaN on the way, and back.
    #[inline(always)]
    pub fn keep<N: Number<Scalar = f64>>(self, time: N) -> N {
        if self.floor == 0.0 {
            return time.never_unless_below(time, time.splat(self.too_late));
        }
        let time = time + time.splat(self.floor) - time.splat(self.floor);
        let spread = time * time.splat(self.splitter);
        let rounded = spread - (spread - time);
        rounded.never_unless_below(rounded, time.splat(self.too_late))
    }
}

/// A question's checked inputs.
pub(super) struct Angles<'a, F> {
    pub terrain: &'a Terrain<'a, F>,
    pub wind: Option<Wind<'a, F>>,
    pub model: Model,
    pub fans: Fans,
    pub storage: Storage,
    cell_size: CellSize<'a>,
}

impl<'a, F: Float> Angles<'a, F> {
    pub fn new(
        terrain: &'a Terrain<'a, F>,
        cell_size: CellSize<'a>,
        wind: Option<Wind<'a, F>>,
    ) -> Result<Self> {
        wind.iter().try_for_each(|wind| wind.check(terrain))?;
        let wind = wind.filter(|wind| !wind.is_calm());
        let model = Model {
            wind: wind.is_some(),
            slope: terrain.height.is_some(),
            floors: false,
            backward: terrain.backward,
            corners: terrain.corners,
        };
        // With wind or slope, a time can follow from a later one, so the search must not stop at a limit.
        let too_late = if model.wind || model.slope { F::INFINITY } else { terrain.too_late };
        let fans = Fans::new(cell_size, terrain.shape.rows(), model)?;
        Ok(Self { terrain, wind, model, fans, storage: Storage::new(too_late), cell_size })
    }

    /// Takes the terrain's heights as [floors](Model::floors).
    pub fn over_floors(self) -> Self {
        Self { model: Model { slope: false, floors: true, ..self.model }, ..self }
    }

    /// The field, perhaps with times past the limit. `known` cells have a time, but are no sources.
    pub fn solve<Seeds: Iterator<Item = Seed<F>>>(
        &self,
        sources: impl Fn() -> Seeds,
        known: impl Iterator<Item = Seed<F>>,
        engine: &Engine,
    ) -> Result<Grid<F>> {
        let mut search = relax::Search::new(self.terrain.shape, self.model.reach(), engine)?;
        let all_sources =
            Mask::from_cells(self.terrain.shape, sources().map(|source| source.cell))?;
        let mut pulse = engine.pulse();
        for (count, source) in sources().enumerate() {
            if count % 256 == 0 {
                pulse.beat(|| 0.0)?;
            }
            search.offer(source.cell, source.time)?;
            disc::cast(self, source, &all_sources, |cell, time| {
                search.offer(cell, F::from_f64(self.storage.keep(time)))
            })?;
        }
        for Seed { cell, time, .. } in known {
            search.offer(cell, time)?;
        }
        search.finish_at_any_angle(
            self,
            |times, cell| F::from_f64(Around::earliest(self, times, cell)),
            engine,
        )
    }

    pub fn cut_at_limit(&self, times: &mut Grid<F>, engine: &Engine) {
        let too_late = self.terrain.too_late;
        if too_late < F::INFINITY {
            relax::for_each_time(times, engine, |time| time.never_unless_below(time, too_late));
        }
    }
}
