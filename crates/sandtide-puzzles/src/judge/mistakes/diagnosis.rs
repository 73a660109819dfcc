//! Names the one or two mistakes that a program's answers match.

use std::collections::{HashMap, HashSet};

use super::counterexamples::POOL;
use super::prediction::Prediction;
use super::{Example, Mistake, Variant};
use crate::Result;
use crate::judge::{Judge, Kind, Recipe, Sample};
use crate::puzzle::Question;

/// A mistake is named only once this many inputs have had the very wrong answer that it predicts.
const TELLING_INPUTS: usize = 5;
/// Some mistakes mostly give one answer, as a program that ignores its input does. So this many
/// different answers are looked for, and two are needed.
const DIFFERENT_ANSWERS: usize = 3;
/// This many inputs of all sizes are run whatever they may tell, since on tiny grids many rules agree.
const PLAIN_INPUTS: usize = 24;
const PLAIN_STRIDE: usize = 37;
/// Pairs are many, so fewer inputs are searched for ones that tell them apart.
const POOL_FOR_PAIRS: usize = 500;

/// The known mistakes that a program's answers match.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// What is wrong: one mistake, or two.
    pub mistakes: Vec<Mistake>,
    /// The forms that gave all the same answers.
    pub variants: Vec<Variant>,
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

/// A program's words for an input, or nothing if it can no longer be asked.
type Ask<'a> = dyn FnMut(&Sample) -> Option<Vec<String>> + 'a;

impl Judge {
    /// The form of a diagnosed mistake that gives this very wrong output for an input, if one does.
    pub fn explain(
        &self,
        diagnosis: &Diagnosis,
        sample: &Sample,
        output: &str,
    ) -> Result<Option<Variant>> {
        let output = self.words(output);
        self.first_wrong(&diagnosis.variants, sample, |prediction, right| {
            prediction.fits(&output, right)
        })
    }

    /// Names the mistake of a program that gave a wrong `output`, if its answers to further inputs all
    /// match one known mistake and no other, or else two. `run` gives its output, or nothing to stop.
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
        let mut known = HashMap::from([(self.text(failing), self.words(output))]);
        let ask: &mut Ask<'_> = &mut |sample| {
            let text = self.text(sample);
            if !known.contains_key(&text) {
                known.insert(text.clone(), self.words(&run(sample)?));
            }
            known.get(&text).cloned()
        };
        let singles = self.every_variant().collect();
        if let Some(diagnosis) = self.narrow(singles, failing, POOL, ask)? {
            return Ok(Some(diagnosis));
        }
        self.narrow(self.every_pair(), failing, POOL_FOR_PAIRS, ask)
    }

    /// Drops each variant that gives another answer than the program, until one explanation is left.
    fn narrow(
        &self,
        variants: Vec<Variant>,
        failing: &Sample,
        pool: usize,
        ask: &mut Ask<'_>,
    ) -> Result<Option<Diagnosis>> {
        let Some(output) = ask(failing) else { return Ok(None) };
        let right = self.right_words(failing)?;
        let mut suspects = Vec::new();
        for variant in variants {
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
        controls.extend(self.pool().step_by(PLAIN_STRIDE).take(PLAIN_INPUTS));
        let mut tried = HashSet::new();
        for (index, recipe) in controls.iter().copied().chain(self.pool().take(pool)).enumerate() {
            let is_control = index < controls.len();
            if suspects.is_empty() || !is_control && self.is_settled(&suspects) {
                break;
            }
            let sample = self.pooled(recipe)?;
            let right = self.right_words(&sample)?;
            let predictions = (suspects.iter())
                .map(|suspect| self.predict(suspect.variant, &sample, &right))
                .collect::<Result<Vec<_>>>()?;
            let is_worth_running = is_control || self.would_tell(&suspects, &predictions);
            if !is_worth_running || !tried.insert(self.text(&sample)) {
                continue;
            }
            let Some(output) = ask(&sample) else { return Ok(None) };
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
        match conclusion(&suspects) {
            Some(diagnosis) if !self.has_another_mistake(&diagnosis, ask)? => Ok(Some(diagnosis)),
            _ => Ok(None),
        }
    }

    /// Whether a program fails on an input that defeats some other mistake, but not its own.
    fn has_another_mistake(&self, diagnosis: &Diagnosis, ask: &mut Ask<'_>) -> Result<bool> {
        let mut others: Vec<_> =
            self.mistakes().into_iter().map(|mistake| self.variants(mistake)[0]).collect();
        for recipe in self.pool().take(POOL / 10) {
            let sample = self.pooled(recipe)?;
            let right = self.right_words(&sample)?;
            if !self.defeats(&sample, &diagnosis.variants)?
                && self.remove_defeated(&mut others, &sample)?
                && ask(&sample).is_none_or(|output| output != right)
            {
                return Ok(true);
            }
        }
        Ok(false)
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

    fn is_settled(&self, suspects: &[Suspect]) -> bool {
        let names_all = |diagnosis: Diagnosis| {
            diagnosis.mistakes.len() == suspects[0].variant.mistakes().count()
        };
        conclusion(suspects).is_some_and(names_all) && suspects.iter().any(|it| self.has_varied(it))
    }

    fn has_varied(&self, suspect: &Suspect) -> bool {
        let is_yes_or_no = matches!(self.puzzle.question, Question::Moves { .. });
        suspect.answers.len() >= if is_yes_or_no { 2 } else { DIFFERENT_ANSWERS }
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
}

/// The mistakes that every suspect has, if there is enough evidence.
fn conclusion(suspects: &[Suspect]) -> Option<Diagnosis> {
    let best = suspects.iter().max_by_key(|suspect| suspect.telling.len())?;
    let is_in_all = |&mistake: &Mistake| suspects.iter().all(|it| it.variant.has(mistake));
    let mistakes = Vec::from_iter(best.variant.mistakes().filter(is_in_all));
    let example = best.telling.iter().min_by_key(|example| example.sample.cell_count())?;
    (!mistakes.is_empty() && best.telling.len() >= TELLING_INPUTS && best.answers.len() > 1).then(
        || {
            let variants = suspects.iter().map(|suspect| suspect.variant).collect();
            Diagnosis { mistakes, variants, example: example.clone() }
        },
    )
}
