//! What an online judge does, short of running programs: it makes inputs within its limits, and
//! grades answers. This one also shrinks an input on which a program fails, and knows the
//! common mistakes.
//!
//! ```
//! use sandtide::Engine;
//! use sandtide_puzzles::judge::{Judge, Kind};
//!
//! let judge = Judge::named("hedgehog", Engine::default())?;
//! let sample = judge.generate(judge.recipe(Kind::Tie, 7))?;
//! assert_eq!(judge.grade(&sample, &judge.answer(&sample)?)?, None);
//! assert!(judge.grade(&sample, "0")?.is_some());
//! # Ok::<(), sandtide_puzzles::Error>(())
//! ```

mod drawing;
mod generate;
mod grade;
mod guarantees;
mod mistakes;
mod plan;
mod probes;
mod recipe;
mod sample;
mod shrink;

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

use sandtide::Engine;

pub use drawing::Brush;
pub use grade::Objection;
pub use mistakes::{Comparison, Course, Diagnosis, Example, Mistake, Trace, Variant, Waste};
pub use plan::seed_of;
pub use recipe::{Kind, Recipe};
pub use sample::Sample;
pub use shrink::Trial;

use crate::lookup::{self, Found};
use crate::puzzle::{Cases, Role, Symbol};
use crate::{Puzzle, Result};

/// A puzzle as one of its judges sets it.
#[derive(Debug)]
pub struct Judge {
    puzzle: &'static Puzzle,
    /// Whether inputs begin with a case count.
    is_counted: bool,
    engine: Engine,
    /// By the role's number, since a large input looks one up for each cell.
    symbols: [Option<&'static Symbol>; Role::COUNT],
    /// Found when they are first asked for.
    counterexamples: OnceLock<Result<Vec<Example>>>,
    /// The small inputs that every diagnosis goes through, since each takes many drafts.
    pooled: Mutex<HashMap<Recipe, Sample>>,
}

impl Judge {
    /// The judge of a puzzle. Where a puzzle's judges differ in format, the alias picks one.
    pub fn named(name: &str, engine: Engine) -> Result<Self> {
        let Found { puzzle, alias } = lookup::find(name)?;
        let is_counted =
            puzzle.cases == Cases::Counted || alias.is_some() && alias == puzzle.limits.counted_as;
        let mut symbols = [None; Role::COUNT];
        puzzle.symbols.iter().for_each(|symbol| symbols[symbol.1.number()] = Some(symbol));
        let (counterexamples, pooled) = Default::default();
        Ok(Self { puzzle, is_counted, engine, symbols, counterexamples, pooled })
    }

    /// The puzzle that it sets.
    pub fn puzzle(&self) -> &'static Puzzle {
        self.puzzle
    }

    /// A name that gives this judge.
    pub fn name(&self) -> &'static str {
        self.puzzle.limits.counted_as.filter(|_| self.is_counted).unwrap_or(self.puzzle.name)
    }

    /// The name of the puzzle's other judge, if that one has a case count and this one has none.
    pub fn counted_twin(&self) -> Option<&'static str> {
        self.puzzle.limits.counted_as.filter(|_| !self.is_counted)
    }

    /// The function that a solution defines, on a judge that calls one.
    pub fn function(&self) -> Option<&'static str> {
        self.puzzle.function
    }

    /// The seconds that a compiled solution gets for an input.
    pub fn seconds(&self) -> u32 {
        self.puzzle.limits.seconds
    }
}
