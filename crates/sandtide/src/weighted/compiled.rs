//! The searches of each precision, compiled once.
//!
//! Generic code is compiled again in every crate that calls it, and these searches hold the vector
//! kernels for each kind of processor. A function that is never inlined is compiled where it stands, with all
//! that it points to.

use super::flood::Flood;
use super::known::Known;
use super::number::Real;
use super::places::Field;
use super::routes::Routes;
use super::spread::Spread;
use crate::{Engine, Result};

#[inline(never)]
pub(super) fn single() -> Compiled<f32> {
    Compiled::new()
}

#[inline(never)]
pub(super) fn double() -> Compiled<f64> {
    Compiled::new()
}

type Solve<F> = fn(&Spread<'_, F>, Known<'_, F>, &Engine) -> Result<Field<F>>;
type Rise<F> = fn(&Flood<'_, F>, Known<'_, F>, &Engine) -> Result<Field<F>>;

pub struct Compiled<F: 'static> {
    pub(super) spread: Solve<F>,
    pub(super) routes: fn(&Spread<'_, F>, &Engine) -> Result<Routes<F>>,
    pub(super) flood: Rise<F>,
}

impl<F: Real> Compiled<F> {
    fn new() -> Self {
        Self {
            spread: |question, known, engine| question.solve(known, engine),
            routes: |question, engine| question.trace(engine),
            flood: |question, known, engine| question.solve(known, engine),
        }
    }
}
