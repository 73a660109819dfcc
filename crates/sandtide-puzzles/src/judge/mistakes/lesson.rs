//! A mistake beside the right rule, to learn from.

use sandtide::Grid;
use sandtide::unit::NEVER;

use super::{MOST_CELLS, Mistake, Trace, Variant};
use crate::judge::{Judge, Kind, Recipe, Sample, Trial};
use crate::{Look, Result};

/// So many inputs that show a mistake are shrunk, since shrinking can get stuck.
const SHRUNK_INPUTS: usize = 12;
/// Once there is one, no more than this many inputs are searched for the others.
const SEARCHED_INPUTS: usize = 400;

/// One case by the right rule, and with a mistake.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// How each cell of the input looks, in reading order.
    pub given: Vec<Look>,
    /// By the rule.
    pub right: Course,
    /// With the mistake.
    pub wrong: Course,
}

/// What happens under one rule.
#[derive(Clone, Debug)]
pub struct Course {
    /// To every case of the input.
    pub answers: Vec<String>,
    /// The step in which each cell falls or is taken, or [`NEVER`].
    pub front: Grid<u32>,
    /// The step in which the walker can first be there, if there is a walker.
    pub walker: Option<Grid<u32>>,
}

impl Comparison {
    /// The first step after which the two differ. If there is none, only the answers can.
    pub fn parts_at(&self) -> Option<u32> {
        if self.right.front.shape() != self.wrong.front.shape() {
            return Some(0);
        }
        let pairs = self.right.times().zip(self.wrong.times());
        pairs.filter(|(right, wrong)| right != wrong).map(|(right, wrong)| right.min(wrong)).min()
    }

    /// The last step in which anything happens in either.
    pub fn last_step(&self) -> u32 {
        let times = self.right.times().chain(self.wrong.times());
        times.filter(|&time| time != NEVER).max().unwrap_or(0)
    }
}

impl Course {
    fn times(&self) -> impl Iterator<Item = u32> {
        [&self.front].into_iter().chain(&self.walker).flat_map(Grid::values).copied()
    }
}

impl Judge {
    /// The smallest input found to which the usual form of a mistake gives a wrong answer.
    pub fn smallest_showing(&self, mistake: Mistake) -> Result<Option<Sample>> {
        let usual = &self.variants(mistake)[..1];
        let shows = |sample: &Sample| -> Result<bool> {
            Ok(self.first_wrong(usual, sample, |wrong, _| !wrong.is_endless())?.is_some())
        };
        let dry_ways =
            (6..16).map(|side| Recipe { kind: Kind::Dry, rows: side, cols: side, seed: 0 });
        let dry_ways = dry_ways.filter(|_| mistake == Mistake::NeverIsSmall);
        let mut found = Vec::new();
        for (index, recipe) in dry_ways.chain(self.pool()).enumerate() {
            if found.len() == SHRUNK_INPUTS || index >= SEARCHED_INPUTS && !found.is_empty() {
                break;
            }
            let sample = self.pooled(recipe)?;
            if shows(&sample)? {
                found.push(self.shrink(sample, |smaller| match shows(smaller) {
                    Ok(true) => Trial::Fails,
                    Ok(false) => Trial::Passes,
                    Err(_) => Trial::Stop,
                })?);
            }
        }
        Ok(found.into_iter().min_by_key(Sample::cell_count))
    }

    /// For a case counted from 0. Nothing if the input is large, or outside the judge's guarantees,
    /// which a mistake takes for granted.
    pub fn compare(
        &self,
        mistake: Mistake,
        sample: &Sample,
        case: usize,
    ) -> Result<Option<Comparison>> {
        for sketch in &sample.cases {
            if sketch.shape().cell_count() > MOST_CELLS || !self.admits(sketch)? {
                return Ok(None);
            }
        }
        let Some(sketch) = sample.cases.get(case) else { return Ok(None) };
        let course = |variant: Variant| -> Result<Option<Course>> {
            let Some(mut traces) = self.simulate(variant, sample)? else { return Ok(None) };
            let answers = traces.iter().map(|trace| trace.answer.clone()).collect();
            let Trace { front, walker, wait, .. } = traces.swap_remove(case);
            let speed = if variant.has(Mistake::SpeedIgnored) { 1 } else { sketch.speed };
            let minute =
                |&steps: &u32| if steps == NEVER { NEVER } else { wait + steps.div_ceil(speed) };
            let walker = walker.map(|steps| steps.view().map(minute)).transpose()?;
            Ok(Some(Course { answers, front, walker }))
        };
        let given = sketch.cells.values().iter().map(|&role| self.look_of(role)).collect();
        let courses = course(Variant::RIGHT)?.zip(course(self.variants(mistake)[0])?);
        Ok(courses.map(|(right, wrong)| Comparison { given, right, wrong }))
    }
}
