//! How a slow solution's time grows with its input.

use std::time::Duration;

use sandtide_puzzles::judge::{Judge, Recipe};

use crate::inquiry::Examiner;
use crate::{Ending, Failure, Language, Limits, Origin, Result, Run};

/// No larger input is timed once one has taken this long above the start, on a fast machine.
const LONG_ENOUGH: Duration = Duration::from_millis(700);
/// One that takes this long is given up.
const TOO_LONG: Duration = Duration::from_secs(4);
/// Below this, a time is mostly noise.
const LEAST_TELLING: Duration = Duration::from_millis(10);
/// The exponent is that of so many of the largest inputs. Warming up weighs least there.
const FITTED: usize = 3;
const LEAST_SIDE: usize = 6;
/// Up to this exponent, growth is that of a queue, with some misses of the cache.
const LINEAR: f64 = 1.3;
/// PyPy gains more than this on such loops.
const PYPY_GAIN: u32 = 3;

/// The times of smaller inputs of the kind that was too slow.
#[derive(Debug, Default)]
pub struct Growth {
    /// The smallest first. Each has about twice the cells of the one before.
    pub timings: Vec<(Recipe, Duration)>,
    /// Above the time to start, time grows like the cells to this power. It is left out if the times cannot show it.
    pub exponent: Option<f64>,
}

impl Examiner<'_> {
    pub(crate) fn time_growth(
        &self,
        judge: &Judge,
        failure: &mut Failure,
        start: &Run,
    ) -> Result<()> {
        let Origin::Recipe(slow) = failure.test.origin else { return Ok(()) };
        let mut timings = Vec::new();
        for recipe in smaller_recipes(slow).into_iter().rev() {
            // A short side may be less than the judge allows.
            let Ok(sample) = judge.generate(recipe) else { continue };
            let run = self.run_on(judge, &sample, start.time + self.scaled(TOO_LONG))?;
            if run.ending != Ending::Finished {
                break;
            }
            timings.push((recipe, run.time));
            if run.time > 4 * start.time + self.scaled(LONG_ENOUGH) {
                break;
            }
        }
        let exponent = exponent(&timings, start.time);
        failure.growth = Growth { timings, exponent };

        let is_linear = exponent.is_some_and(|exponent| exponent < LINEAR);
        if is_linear
            && failure.habit.is_none()
            && self.candidate.language() == Some(Language::Python)
        {
            let limits = Limits { time: PYPY_GAIN * self.limits.time, ..self.limits };
            let outcome = self.attempt(failure.number, failure.test.clone(), limits)?;
            failure.time_needed = outcome.ok().map(|run| run.time);
        }
        Ok(())
    }
}

/// Each has about half the cells of the one before.
fn smaller_recipes(slow: Recipe) -> Vec<Recipe> {
    let mut recipes = Vec::new();
    let mut recipe = slow;
    loop {
        let shrinks = |side: usize| side * 5 / 7 >= LEAST_SIDE;
        match (shrinks(recipe.rows), shrinks(recipe.cols)) {
            (true, true) => (recipe.rows, recipe.cols) = (recipe.rows * 5 / 7, recipe.cols * 5 / 7),
            (true, false) => recipe.rows /= 2,
            (false, true) => recipe.cols /= 2,
            (false, false) => return recipes,
        }
        recipes.push(recipe);
    }
}

/// The slope of the line through the logarithms, by least squares.
fn exponent(timings: &[(Recipe, Duration)], start: Duration) -> Option<f64> {
    let mut points = Vec::new();
    for (recipe, time) in timings.iter().rev().take(FITTED) {
        let work = time.saturating_sub(start);
        if work < LEAST_TELLING.max(start) {
            break;
        }
        points.push([((recipe.rows * recipe.cols) as f64).ln(), work.as_secs_f64().ln()]);
    }
    let mean =
        |axis: usize| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64;
    let [cells, time] = [mean(0), mean(1)];
    let together: f64 = points.iter().map(|point| (point[0] - cells) * (point[1] - time)).sum();
    let spread: f64 = points.iter().map(|point| (point[0] - cells).powi(2)).sum();
    (points.len() >= 2).then(|| together / spread)
}

#[cfg(test)]
mod tests {
    use sandtide_puzzles::judge::Kind;

    use super::*;

    fn exponent_of(start: u64, milliseconds: [u64; 4]) -> Option<String> {
        let timing = |(side, time)| {
            let recipe = Recipe { kind: Kind::Slowest, rows: side, cols: side, seed: 0 };
            (recipe, Duration::from_millis(time))
        };
        let timings = Vec::from_iter([8, 16, 32, 64].into_iter().zip(milliseconds).map(timing));
        exponent(&timings, Duration::from_millis(start)).map(|exponent| format!("{exponent:.1}"))
    }

    #[test]
    fn the_exponent_leaves_out_the_start_and_is_stated_only_where_the_times_can_show_it() {
        assert_eq!(exponent_of(1, [1, 1, 2, 40]), None);
        assert_eq!(exponent_of(90, [90, 95, 110, 300]), None);
        assert_eq!(exponent_of(90, [90, 95, 190, 490]).unwrap(), "1.0");
        assert_eq!(exponent_of(1, [1, 3, 31, 481]).unwrap(), "2.0");
    }
}
