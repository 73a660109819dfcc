//! The three ways to ask about one advancing front, shared by `erode` and `spread`.

use super::Mask;
use super::waves::{Recorder, Sizes, Times, Unrecorded};
use crate::{Engine, Grid, Result};

/// How far a front got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The last wave that took a cell, or 0 if none did.
    pub waves: u32,
    /// The cells taken in wave 1 or later.
    pub cells: usize,
}

pub(super) trait Front {
    /// The cells of wave 0.
    fn origin(&self) -> Result<Mask>;

    /// Grows `taken` until it stops, and gives the last wave.
    fn advance(
        &self,
        taken: &mut Mask,
        recorder: &mut impl Recorder,
        engine: &Engine,
    ) -> Result<u32>;
}

pub(super) fn summary(front: &impl Front, engine: &Engine) -> Result<Summary> {
    let mut taken = front.origin()?;
    let at_first = taken.count();
    let waves = front.advance(&mut taken, &mut Unrecorded, engine)?;
    Ok(Summary { waves, cells: taken.count() - at_first })
}

pub(super) fn wave_sizes(front: &impl Front, engine: &Engine) -> Result<Vec<u32>> {
    let mut sizes = Sizes::default();
    front.advance(&mut front.origin()?, &mut sizes, engine)?;
    Ok(sizes.0)
}

pub(super) fn times(front: &impl Front, engine: &Engine) -> Result<Grid<u32>> {
    let mut taken = front.origin()?;
    let mut times = Times::starting_from(&taken)?;
    front.advance(&mut taken, &mut times, engine)?;
    Ok(times.finish())
}
