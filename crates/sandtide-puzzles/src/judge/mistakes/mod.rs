//! Common mistakes, as variants of each puzzle's rule. They are used twice: to find inputs that defeat
//! them, and to name the one that a program's answers match.
//!
//! A variant is simulated as a learner would write it, without the engine.

mod catalog;
mod chase;
mod counterexamples;
mod diagnosis;
mod erosion;
mod front;
mod lesson;
mod prediction;
mod thaw;
mod trace;
mod variant;
mod waste;

pub use catalog::Mistake;
pub use counterexamples::Example;
pub use diagnosis::Diagnosis;
pub use lesson::{Comparison, Course};
pub use trace::Trace;
pub use variant::Variant;
pub use waste::Waste;

use sandtide::{Grid, Shape};

use super::sample::Sketch;
use super::{Judge, Sample};
use crate::Result;
use crate::puzzle::Question;
use variant::Form;

/// Some variants look at every cell in every step, so larger grids are not simulated.
const MOST_CELLS: usize = 2500;

impl Judge {
    /// What a variant makes of each case of an input, or nothing if the input is too large for it.
    pub fn simulate(&self, variant: Variant, sample: &Sample) -> Result<Option<Vec<Trace>>> {
        let is_small = sample.shapes().all(|shape| shape.cell_count() <= MOST_CELLS);
        if !is_small && !variant.has(Mistake::NeverIsSmall) {
            return Ok(None);
        }
        let mut traces = (sample.cases.iter())
            .map(|sketch| self.simulate_case(variant, sketch))
            .collect::<Result<Vec<_>>>()?;
        if let (Some(Form::Kept(kept)), Question::Arrival { trapped, .. }) =
            (variant.form_of(Mistake::StateKept), self.puzzle.question)
        {
            let minutes = chase::with_marks_kept(&sample.cases, kept, variant);
            for (trace, minutes) in traces.iter_mut().zip(minutes) {
                trace.answer = minutes.map_or(trapped.into(), |minutes| minutes.to_string());
            }
        }
        Ok(Some(traces))
    }

    fn simulate_case(&self, variant: Variant, sketch: &Sketch) -> Result<Trace> {
        let misread;
        let sketch = if variant.has(Mistake::SwappedSides) {
            let shape = Shape::new(sketch.shape().cols(), sketch.shape().rows())?;
            misread = Sketch::new(Grid::new(shape, sketch.cells.values().to_vec())?);
            &misread
        } else {
            sketch
        };
        let question = self.puzzle.question;
        let mut trace = match question {
            Question::Waves => erosion::waves(sketch, variant),
            Question::Fallen(_) => erosion::rolls(sketch, variant),
            Question::Coverage { never } => front::coverage(sketch, variant, never),
            Question::Melting { sides, counts_last } => {
                thaw::cheese(sketch, variant, sides, counts_last)
            }
            Question::Split => thaw::iceberg(sketch, variant),
            Question::Meeting => thaw::lake(sketch, variant),
            Question::Arrival { exit, .. }
            | Question::Moves { exit }
            | Question::Wait { exit, .. } => chase::escape(sketch, variant, question, exit),
        }?;
        if variant.has(Mistake::ImpossibleIsZero) && trace.answer == "-1" {
            trace.answer = "0".into();
        }
        Ok(trace)
    }
}
