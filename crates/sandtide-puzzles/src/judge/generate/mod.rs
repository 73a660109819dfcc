//! Inputs from recipes.
//!
//! Plain random grids mostly have dull answers. So each input first draws the outcome that it should
//! have, and then takes the first of several drafts that the engine finds to have it.

mod castle;
mod chase;
mod dice;
mod ice;
mod orchard;
mod paths;
mod rolls;

use sandtide::Shape;

pub(super) use dice::Dice;

use super::guarantees::{MOST_CASES, MOST_CELLS};
use super::sample::Sketch;
use super::{Judge, Kind, Recipe, Sample};
use crate::puzzle::Question;
use crate::{Detail, Error, Outcome, Result};

/// What every kind of draft is made from.
struct Drafter<'a> {
    judge: &'a Judge,
    kind: Kind,
    shape: Shape,
    dice: &'a mut Dice,
}

impl Judge {
    /// Makes an input, or fails if the kind or the size is not one that the puzzle can have.
    pub fn generate(&self, recipe: Recipe) -> Result<Sample> {
        let Recipe { kind, rows, cols, seed } = recipe;
        let name = self.puzzle.name;
        if !self.can_make(kind) {
            let kinds = Kind::ALL.into_iter().filter(|&kind| self.can_make(kind));
            let kinds = kinds.map(Kind::name).collect::<Vec<_>>().join(", ");
            return Err(Error::Recipe(format!(
                "{name} has no `{kind}` inputs; its kinds are {kinds}"
            )));
        }
        if let Some(rule) = self.size_fault(rows, cols) {
            return Err(Error::Recipe(format!("{name} cannot be {rows}x{cols}: it needs {rule}")));
        }
        let (shape, dice) = (Shape::new(rows, cols)?, &mut Dice::for_cells(seed));
        let cases = match kind {
            Kind::SeveralCases => self.several_cases(shape, dice)?,
            _ => vec![Drafter { judge: self, kind, shape, dice }.best()?],
        };
        Ok(Sample { cases })
    }

    /// Later grids are no larger than the first, so that they lie where earlier ones left traces.
    fn several_cases(&self, first: Shape, dice: &mut Dice) -> Result<Vec<Sketch>> {
        let is_small = first.cell_count() <= 1000;
        let count = if is_small { dice.between(2, 6) } else { MOST_CELLS / first.cell_count() };
        let case = |index| {
            let mut side =
                |most| if is_small && index > 0 { dice.between(most / 2, most) } else { most };
            let shape = Shape::new(side(first.rows()).max(1), side(first.cols()).max(1))?;
            let kind = dice.one_of([Kind::Random, Kind::Tie, Kind::Maze, Kind::NoHazard]);
            Drafter { judge: self, kind, shape, dice }.best()
        };
        (0..count.min(MOST_CASES)).map(case).collect()
    }
}

impl Drafter<'_> {
    fn best(&mut self) -> Result<Sketch> {
        let wanted = self.wanted_outcome();
        let mut runner_up = None;
        for _ in 0..(2 * MOST_CELLS / self.shape.cell_count()).min(150) {
            let Some(sketch) = self.draft()? else { continue };
            if !self.judge.admits(&sketch)? {
                continue;
            }
            let Some(wanted) = wanted else { return Ok(sketch) };
            match (wanted, self.judge.solve(&sketch, Detail::Answer)?.outcome) {
                (Outcome::Value(least), Outcome::Value(value)) if value >= least => {
                    return Ok(sketch);
                }
                (Outcome::Value(_), Outcome::Value(_)) => runner_up = Some(sketch),
                (wanted, outcome) if wanted == outcome => return Ok(sketch),
                _ => runner_up = runner_up.or(Some(sketch)),
            }
        }
        if let Some(sketch) = runner_up {
            return Ok(sketch);
        }
        // The grid is too small for its kind. An open one keeps the guarantees at any size.
        self.kind = Kind::Largest;
        Ok(self.draft()?.expect("an open grid can always be drafted"))
    }

    /// A value is the least that will do. There is no wish where the kind decides the outcome.
    fn wanted_outcome(&mut self) -> Option<Outcome> {
        let question = self.judge.puzzle.question;
        if !matches!(self.kind, Kind::Random | Kind::Thin | Kind::Maze | Kind::ManySources) {
            return None;
        }
        let span = self.shape.rows() + self.shape.cols();
        let roll = self.dice.between(1, 100);
        Some(match question {
            Question::Split if roll <= 20 => Outcome::Impossible,
            _ if question.is_thaw() => Outcome::Value(self.dice.between(1, 3) as u64),
            Question::Waves | Question::Fallen(_) => Outcome::Value(self.dice.between(1, 5) as u64),
            _ if roll <= 25 => Outcome::Impossible,
            Question::Wait { .. } if roll <= 35 => Outcome::Unlimited,
            Question::Wait { .. } => Outcome::Value(self.dice.between(0, 3) as u64),
            _ if self.kind == Kind::ManySources => Outcome::Value(2),
            _ => Outcome::Value(self.dice.between(1, span / 3 + 1) as u64),
        })
    }

    /// Nothing, if this draft cannot be of its kind.
    fn draft(&mut self) -> Result<Option<Sketch>> {
        let mut draft = match self.judge.puzzle.question {
            Question::Waves => Some(self.castle()?),
            Question::Fallen(_) => Some(self.rolls()?),
            Question::Coverage { .. } => Some(self.orchard()?),
            Question::Melting { .. } => Some(self.cheese()?),
            Question::Split => Some(self.iceberg()?),
            Question::Meeting => self.lake()?,
            Question::Arrival { exit, .. }
            | Question::Moves { exit }
            | Question::Wait { exit, .. } => self.chase(exit)?,
        };
        draft.iter_mut().for_each(|sketch| self.judge.mend(&mut sketch.cells));
        Ok(draft)
    }
}
