//! What a variant would print, beside what is right.

use super::{Trace, Variant};
use crate::Result;
use crate::judge::{Judge, Sample};
use crate::puzzle::Question;

/// What a variant prints for an input.
#[derive(Clone, PartialEq)]
pub(super) struct Prediction {
    pub words: Vec<String>,
    pub is_wrong: bool,
}

impl Judge {
    pub(super) fn first_wrong(
        &self,
        variants: &[Variant],
        sample: &Sample,
        is_wanted: impl Fn(&Prediction, &[String]) -> bool,
    ) -> Result<Option<Variant>> {
        let right = self.right_words(sample)?;
        for &variant in variants {
            if self
                .predict(variant, sample, &right)?
                .is_some_and(|it| it.is_wrong && is_wanted(&it, &right))
            {
                return Ok(Some(variant));
            }
        }
        Ok(None)
    }

    pub(super) fn predict(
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

    pub(super) fn right_words(&self, sample: &Sample) -> Result<Vec<String>> {
        Ok(self.words(&self.answer(sample)?))
    }

    /// The words of an output that a variant can predict. A path is one of many.
    pub(super) fn words(&self, output: &str) -> Vec<String> {
        let count =
            if matches!(self.puzzle.question, Question::Moves { .. }) { 1 } else { usize::MAX };
        output.split_ascii_whitespace().take(count).map(Into::into).collect()
    }
}

impl Prediction {
    pub(super) fn is_endless(&self) -> bool {
        self.words == [Trace::ENDLESS]
    }

    pub(super) fn is_definitely_wrong(&self) -> bool {
        self.is_wrong && !self.is_endless()
    }

    pub(super) fn fits(&self, output: &[String], right: &[String]) -> bool {
        if self.is_endless() { output != right } else { self.words == output }
    }
}
