//! Inputs that defeat the known mistakes, and the naming of the mistake that a program has.

use std::collections::HashSet;

use super::{Mistake, Trace, Variant};
use crate::Result;
use crate::judge::{Judge, Kind, Recipe, Sample};
use crate::puzzle::Question;

/// A mistake is named only once this many inputs have had the very wrong answer that it predicts.
const TELLING_INPUTS: usize = 5;
/// And once it has predicted this many different answers, since some mistakes mostly give the same one.
const DIFFERENT_ANSWERS: usize = 3;
/// This many inputs of the pool are run whatever they may tell.
const PLAIN_INPUTS: usize = 10;
/// How many small inputs are searched for ones that tell variants apart.
const POOL: usize = 4000;

/// An input, and how to make it again.
#[derive(Clone, Debug)]
pub struct Example {
    /// What `generate` needs.
    pub recipe: Recipe,
    /// The input.
    pub sample: Sample,
}

/// The one known mistake that a program's answers match.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// What is wrong.
    pub mistake: Mistake,
    /// A form of it that gave all the same answers.
    pub variant: Variant,
    /// The smallest input tried on which both are wrong.
    pub example: Example,
}

/// A variant that has given all the same answers so far.
struct Suspect {
    variant: Variant,
    /// The inputs on which those were wrong.
    telling: Vec<Example>,
    answers: HashSet<Vec<String>>,
}

/// What a variant prints for an input.
#[derive(Clone, PartialEq)]
struct Prediction {
    words: Vec<String>,
    is_wrong: bool,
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
            let (sample, before) = (self.generate(recipe)?, undefeated.len());
            let right = self.right_words(&sample)?;
            for variant in std::mem::take(&mut undefeated) {
                let is_defeated = self
                    .predict(variant, &sample, &right)?
                    .is_some_and(|it| it.is_definitely_wrong());
                undefeated.extend((!is_defeated).then_some(variant));
            }
            if undefeated.len() < before {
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
    fn pool(&self) -> impl Iterator<Item = Recipe> {
        let kinds = self.small_kinds();
        (0..POOL).map(move |index| {
            let side = 3 + index / (2 * kinds.len()) % 8 + self.margin();
            self.recipe_within(side, kinds[index % kinds.len()], index as u64)
        })
    }

    /// Whether a variant gives a wrong answer to an input. If it is too large to simulate, no.
    pub fn defeats(&self, sample: &Sample, variant: Variant) -> Result<bool> {
        let prediction = self.predict(variant, sample, &self.right_words(sample)?)?;
        Ok(prediction.is_some_and(|prediction| prediction.is_wrong))
    }

    /// Whether an output is the very wrong answer that a variant gives to an input.
    pub fn explains(&self, variant: Variant, sample: &Sample, output: &str) -> Result<bool> {
        let right = self.right_words(sample)?;
        let prediction = self.predict(variant, sample, &right)?;
        Ok(prediction.is_some_and(|it| it.is_wrong && it.fits(&self.words(output), &right)))
    }

    /// Names the mistake of a program that gave a wrong `output`, if its answers to further inputs all
    /// match one known mistake and no other. `run` gives its output, or nothing if it gives none.
    pub fn diagnose(
        &self,
        failing: &Sample,
        output: &str,
        mut run: impl FnMut(&Sample) -> Option<String>,
    ) -> Result<Option<Diagnosis>> {
        // Variants take the judge's guarantees for granted.
        for case in &failing.cases {
            if !self.admits(case)? {
                return Ok(None);
            }
        }
        let (right, output, mut suspects) =
            (self.right_words(failing)?, self.words(output), Vec::new());
        for variant in self.every_variant() {
            if self.predict(variant, failing, &right)?.is_some_and(|it| it.fits(&output, &right)) {
                suspects.push(Suspect { variant, telling: Vec::new(), answers: HashSet::new() });
            }
        }

        // These are run whatever the suspects say, so that a second mistake shows.
        let mut controls: Vec<_> =
            self.counterexamples()?.iter().map(|example| example.recipe).collect();
        if suspects.iter().any(|suspect| suspect.variant.has(Mistake::NeverIsSmall)) {
            controls.extend(self.long_ways(failing));
        }
        let mut tried = HashSet::new();
        for (index, recipe) in controls.iter().copied().chain(self.pool()).enumerate() {
            let is_control = index < controls.len() + PLAIN_INPUTS;
            if suspects.is_empty() || !is_control && self.conclusion(&suspects).is_some() {
                break;
            }
            let sample = self.generate(recipe)?;
            let right = self.right_words(&sample)?;
            let predictions = (suspects.iter())
                .map(|suspect| self.predict(suspect.variant, &sample, &right))
                .collect::<Result<Vec<_>>>()?;
            let is_worth_running = is_control || self.would_tell(&suspects, &predictions);
            if !is_worth_running || !tried.insert(self.text(&sample)) {
                continue;
            }
            let Some(output) = run(&sample).map(|output| self.words(&output)) else {
                return Ok(None);
            };
            let mut predictions = predictions.into_iter();
            suspects.retain_mut(|suspect| {
                let Some(prediction) = predictions.next().flatten() else { return true };
                if prediction.is_definitely_wrong() {
                    suspect.telling.push(Example { recipe, sample: sample.clone() });
                }
                suspect.answers.insert(output.clone());
                prediction.fits(&output, &right)
            });
        }
        Ok(self.conclusion(&suspects))
    }

    /// Whether an input would tell two suspects apart, or add to too little evidence for one.
    fn would_tell(&self, suspects: &[Suspect], predictions: &[Option<Prediction>]) -> bool {
        let definite: Vec<_> = (suspects.iter().zip(predictions))
            .filter_map(|(suspect, it)| Some((suspect, it.as_ref().filter(|it| !it.is_endless())?)))
            .collect();
        definite.iter().any(|&(suspect, prediction)| {
            prediction != definite[0].1
                || prediction.is_wrong && suspect.telling.len() < TELLING_INPUTS
                || !self.has_varied(suspect) && !suspect.answers.contains(&prediction.words)
        })
    }

    fn has_varied(&self, suspect: &Suspect) -> bool {
        let is_yes_or_no = matches!(self.puzzle.question, Question::Moves { .. });
        suspect.answers.len() >= if is_yes_or_no { 2 } else { DIFFERENT_ANSWERS }
    }

    fn conclusion(&self, suspects: &[Suspect]) -> Option<Diagnosis> {
        let best = suspects.iter().max_by_key(|suspect| suspect.telling.len())?;
        let mistake = best.variant.mistake()?;
        let is_only_one = suspects.iter().all(|suspect| suspect.variant.has(mistake));
        let example = best.telling.iter().min_by_key(|example| example.sample.cell_count())?;
        (is_only_one && best.telling.len() >= TELLING_INPUTS && self.has_varied(best))
            .then(|| Diagnosis { mistake, variant: best.variant, example: example.clone() })
    }

    /// Dry ways of about the failing input's size, and shorter ones.
    fn long_ways(&self, failing: &Sample) -> Vec<Recipe> {
        let side = (failing.cell_count().isqrt() + TELLING_INPUTS).min(self.largest_square());
        let is_long = failing.cell_count() > 100;
        let near = (0..=TELLING_INPUTS).map(|less| (side, side - less));
        let sizes =
            near.chain([(side / 2, side / 2), (side / 4 + 1, side / 4 + 1)]).filter(|_| is_long);
        sizes.map(|(rows, cols)| Recipe { kind: Kind::Dry, rows, cols, seed: 0 }).collect()
    }

    fn predict(
        &self,
        variant: Variant,
        sample: &Sample,
        right: &[String],
    ) -> Result<Option<Prediction>> {
        Ok(self.simulate(variant, sample)?.map(|traces| {
            let words: Vec<_> = traces.iter().flat_map(|trace| self.words(&trace.answer)).collect();
            Prediction { is_wrong: words != right, words }
        }))
    }

    fn right_words(&self, sample: &Sample) -> Result<Vec<String>> {
        Ok(self.words(&self.answer(sample)?))
    }

    /// The words of an output that a variant can predict. A path is one of many.
    fn words(&self, output: &str) -> Vec<String> {
        let count =
            if matches!(self.puzzle.question, Question::Moves { .. }) { 1 } else { usize::MAX };
        output.split_ascii_whitespace().take(count).map(Into::into).collect()
    }
}

impl Prediction {
    fn is_endless(&self) -> bool {
        self.words == [Trace::ENDLESS]
    }

    fn is_definitely_wrong(&self) -> bool {
        self.is_wrong && !self.is_endless()
    }

    fn fits(&self, output: &[String], right: &[String]) -> bool {
        if self.is_endless() { output != right } else { self.words == output }
    }
}
