//! Inputs that defeat the known mistakes.

use super::{Mistake, Variant};
use crate::Result;
use crate::judge::{Judge, Recipe, Sample};

/// How many small inputs are searched for ones that tell variants apart.
pub(super) const POOL: usize = 4000;

/// An input, and how to make it again.
#[derive(Clone, Debug)]
pub struct Example {
    /// What `generate` needs.
    pub recipe: Recipe,
    /// The input.
    pub sample: Sample,
}

impl Judge {
    /// Small inputs among which each form of each known mistake gets a wrong answer. They are always
    /// the same. Only a "never" that is too small needs a large input, of the kind `dry`.
    pub fn counterexamples(&self) -> Result<&[Example]> {
        let found = self.counterexamples.get_or_init(|| self.find_counterexamples());
        found.as_deref().map_err(Clone::clone)
    }

    fn find_counterexamples(&self) -> Result<Vec<Example>> {
        let mut undefeated: Vec<_> =
            self.every_variant().filter(|variant| !variant.has(Mistake::NeverIsSmall)).collect();
        let mut examples = Vec::new();
        for recipe in self.pool() {
            let sample = self.pooled(recipe)?;
            if self.remove_defeated(&mut undefeated, &sample)? {
                examples.push(Example { recipe, sample });
            }
            if undefeated.is_empty() {
                break;
            }
        }
        examples.sort_by_key(|example| example.sample.cell_count());
        Ok(examples)
    }

    /// Small inputs of every kind. Their sides grow, and start again.
    pub(super) fn pool(&self) -> impl Iterator<Item = Recipe> {
        let kinds = self.small_kinds();
        (0..POOL).map(move |index| {
            let side = 3 + index / (2 * kinds.len()) % 8 + self.margin();
            self.recipe_within(side, kinds[index % kinds.len()], index as u64)
        })
    }

    /// Makes an input once, and keeps it.
    pub(super) fn pooled(&self, recipe: Recipe) -> Result<Sample> {
        if let Some(sample) = self.pooled.lock().unwrap().get(&recipe) {
            return Ok(sample.clone());
        }
        let sample = self.generate(recipe)?;
        self.pooled.lock().unwrap().insert(recipe, sample.clone());
        Ok(sample)
    }

    /// Whether any of some variants gets an input wrong. If it is too large to simulate, no.
    pub fn defeats(&self, sample: &Sample, variants: &[Variant]) -> Result<bool> {
        Ok(self.first_wrong(variants, sample, |_, _| true)?.is_some())
    }

    /// Removes the variants that get an input wrong, and says whether there were any.
    pub(super) fn remove_defeated(
        &self,
        variants: &mut Vec<Variant>,
        sample: &Sample,
    ) -> Result<bool> {
        let (right, before) = (self.right_words(sample)?, variants.len());
        for variant in std::mem::take(variants) {
            let prediction = self.predict(variant, sample, &right)?;
            variants
                .extend(prediction.is_none_or(|it| !it.is_definitely_wrong()).then_some(variant));
        }
        Ok(variants.len() < before)
    }
}
