//! Which inputs a check tries: those that defeat the known mistakes, then small ones of growing
//! size, so that a failure is easy to read, and the worst last.

use super::generate::Dice;
use super::{Judge, Kind, Recipe};
use crate::Result;

/// The longest side of a small input.
const SMALL_SIDE: usize = 24;

/// A close call is the first of this many inputs that is one, or else the last of them.
const CLOSE_CALL_TRIES: usize = 12;
/// Their seeds begin here, beyond those of any usual check.
const CLOSE_CALL_SEEDS: usize = 500_000;

/// The order of the inputs of full size. Those that break the most solutions come first.
const LARGE_KINDS: [Kind; 10] = [
    Kind::Slowest,
    Kind::Dry,
    Kind::Largest,
    Kind::ManySources,
    Kind::ManySources,
    Kind::Random,
    Kind::Maze,
    Kind::Tie,
    Kind::Thin,
    Kind::SeveralCases,
];

/// Each input has a seed of its own, so that `generate` can make it alone.
pub fn seed_of(check_seed: u64, index: usize) -> u64 {
    check_seed.wrapping_mul(1_000_000).wrapping_add(index as u64)
}

impl Judge {
    /// The recipes of a check of `count` inputs, in order.
    pub fn plan(&self, count: usize, seed: u64) -> Result<impl Iterator<Item = Recipe>> {
        let large: Vec<_> = self.large_recipes().into_iter().take(count / 2).collect();
        let small_count = count - large.len();
        let fixed: Vec<_> = self
            .counterexamples()?
            .iter()
            .map(|example| example.recipe)
            .take(small_count)
            .collect();
        let (kinds, drawn_count) = (self.small_kinds(), small_count - fixed.len());
        let drawn = (0..drawn_count).map(move |index| {
            // Sides grow slowly at first: most mistakes show on a handful of cells.
            let share = index as f64 / drawn_count as f64;
            let side = 3 + (share * share * (SMALL_SIDE - 2) as f64) as usize;
            self.recipe_within(
                side + self.margin(),
                kinds[index % kinds.len()],
                seed_of(seed, index),
            )
        });
        let seeded = move |(index, recipe)| Recipe { seed: seed_of(seed, index), ..recipe };
        Ok(fixed.into_iter().chain(drawn).chain((small_count..).zip(large).map(seeded)))
    }

    /// One of an endless series of small inputs. In three of four, a tie or a near miss decides the
    /// answer, so that a rule that is a step off somewhere gets it wrong.
    pub fn close_call(&self, index: usize, seed: u64) -> Result<Recipe> {
        let mut kinds = self.small_kinds();
        let mut dice = Dice::for_sizes(seed_of(seed, CLOSE_CALL_SEEDS + index));
        let mut draw = |kinds: &[Kind], attempt| {
            let side = dice.between(3, 9) + self.margin();
            let seed = seed_of(seed, CLOSE_CALL_SEEDS + index * CLOSE_CALL_TRIES + attempt);
            self.recipe_within(side, kinds[dice.between(0, kinds.len() - 1)], seed)
        };
        if index % 4 == 3 {
            return Ok(draw(&kinds, 0));
        }
        let is_close = |kind: &Kind| matches!(kind, Kind::Tie | Kind::TwoWays);
        if self.puzzle.question.exit().is_some() {
            kinds.retain(is_close);
        }
        let mistakes = self.mistakes_of_timing();
        let forms = self.variants(mistakes[index / 4 % mistakes.len()]);
        let mut fallback = None;
        for attempt in 0..CLOSE_CALL_TRIES {
            let recipe = draw(&kinds, attempt);
            if self.defeats(&self.generate(recipe)?, &forms)? {
                return Ok(recipe);
            }
            fallback = Some(recipe);
        }
        Ok(fallback.expect("there is at least one try"))
    }

    /// The input that takes the longest, of those that a solution must survive.
    pub fn worst(&self, seed: u64) -> Recipe {
        Recipe { seed, ..self.large_recipes()[0] }
    }

    /// The kinds whose small inputs differ from seed to seed.
    pub(super) fn small_kinds(&self) -> Vec<Kind> {
        self.kinds()
            .filter(|kind| !matches!(kind, Kind::Largest | Kind::Slowest | Kind::Dry))
            .collect()
    }

    /// Their seeds are still to be set.
    fn large_recipes(&self) -> Vec<Recipe> {
        let (side, long) = (self.largest_square(), self.longest_side());
        let both_ways = |short| vec![(long, short), (short, long)];
        let sizes = |kind| match kind {
            _ if !self.kinds().any(|set| set == kind) => vec![],
            Kind::Slowest if !self.puzzle.limits.is_timed => vec![],
            // Where the cells are limited too, the longest sides are not those of the largest square.
            Kind::Slowest if side < long => {
                [vec![(side, side)], both_ways(side * side / long)].concat()
            }
            Kind::Thin => both_ways(self.thin_side()),
            // A hundred such grids fill an input.
            Kind::SeveralCases => vec![(100, 200)],
            _ => vec![(side, side)],
        };
        let recipes = |kind| {
            sizes(kind).into_iter().map(move |(rows, cols)| Recipe { kind, rows, cols, seed: 0 })
        };
        LARGE_KINDS.into_iter().flat_map(recipes).collect()
    }
}
