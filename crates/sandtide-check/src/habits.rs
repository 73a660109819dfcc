//! Mistakes that the answers do not show, found by experiments that tell each from its look-alikes.

use std::time::Duration;

use sandtide_puzzles::judge::{Judge, Kind, Mistake, Recipe, Sample};

use crate::inquiry::Examiner;
use crate::{Ending, Failure, Language, Result, Run, Verdict};

/// On a few hundred cells, only work that multiplies with each step takes this long.
const EXPLOSION: Duration = Duration::from_secs(1);
/// The ways across a field multiply by nearly 4 with each row, so this many rows fewer are quick.
const ROWS_BACK: usize = 5;
const LEAST_FIELD: usize = 3;
const MOST_FIELD: usize = 24;
/// The sides of the corridors or chains that are set in a large, idle grid.
const BUSY_SIDES: [usize; 9] = [6, 8, 12, 16, 24, 32, 48, 64, 96];
/// The sides of fields with a column of sources. So few leave any queue short.
const SOURCE_SIDES: [usize; 3] = [50, 120, 300];
const IDLE_SIDE: usize = 400;
/// A few scans of that grid may take this long, even where the time limit is shorter.
const IDLE_TIME: Duration = Duration::from_secs(5);
/// Times that differ by less than this prove nothing.
const NOISE: Duration = Duration::from_millis(40);
/// A busy machine can double one run's time, so an experiment must come out alike this often.
const REPEATS: usize = 3;
/// What runtimes say of a recursion that is too deep.
const TOO_DEEP: [&str; 4] =
    ["RecursionError", "StackOverflowError", "Maximum call stack size", "stack-overflow"];
/// On fewer cells, such a recursion is not deep but endless.
const DEEP_CELLS: usize = 500;
/// A run that ends at once is not seen to hold even this.
const LEAST_MEMORY: u64 = 4 << 20;
const OUTPUTS_READ: u64 = 6;
/// `YES`, a length and the moves.
const PATH_WORDS: usize = 3;
const SQUARES_TRIED: u64 = 30;
const OBLONGS_FAILED: usize = 5;

/// What a solution's memory did while it ran out of time.
#[derive(PartialEq)]
enum Memory {
    Flat,
    Unclear,
    Swollen,
}

/// What an experiment of one size says of a mistake.
#[derive(PartialEq)]
enum Finding {
    Shown,
    NotShown,
    TooSlowToTell,
}

impl Examiner<'_> {
    /// `start` is the solution's run on a tiny input.
    pub(crate) fn habit(
        &self,
        judge: &Judge,
        failure: &Failure,
        start: &Run,
    ) -> Result<Option<Mistake>> {
        let Some(sample) = &failure.test.sample else { return Ok(None) };
        let is_too_deep = TOO_DEEP.iter().any(|sign| failure.run.errors.contains(sign));
        match failure.verdict() {
            Verdict::Crash if is_too_deep => {
                Ok((sample.cell_count() >= DEEP_CELLS).then_some(Mistake::DeepRecursion))
            }
            Verdict::Crash if self.assumes_source(judge)? => Ok(Some(Mistake::AssumesSource)),
            Verdict::WrongAnswer | Verdict::TooMuchOutput if self.prints_more(judge)? => {
                Ok(Some(Mistake::ExtraOutput))
            }
            Verdict::WrongAnswer | Verdict::Crash if self.mixes_sides(judge, sample)? => {
                Ok(Some(Mistake::MixedSides))
            }
            _ => match self.explosion(judge, start)? {
                None if failure.verdict() == Verdict::TimeLimit => self.drag(judge, sample, start),
                found => Ok(found),
            },
        }
    }

    /// Work that grows like a power of the cells.
    fn drag(&self, judge: &Judge, failing: &Sample, start: &Run) -> Result<Option<Mistake>> {
        // On a small input, a time limit has some other cause.
        Ok(if failing.cell_count() <= DEEP_CELLS {
            None
        } else if self.searches_per_source(judge, start)? {
            Some(Mistake::SearchPerSource)
        } else if self.rescans(judge)? {
            Some(Mistake::RescansEveryWave)
        } else if self.has_slow_queue(judge, failing)? {
            Some(Mistake::SlowQueue)
        } else {
            None
        })
    }

    /// Whether more sources cost far more time, though they leave fewer waves.
    fn searches_per_source(&self, judge: &Judge, start: &Run) -> Result<bool> {
        for side in SOURCE_SIDES {
            let Some([one, many]) = judge.one_source_and_many(side)? else { break };
            let finding = repeated(|| {
                let one = self.run_on(judge, &one, start.time + self.scaled(EXPLOSION))?;
                if one.ending != Ending::Finished {
                    return Ok(Finding::TooSlowToTell);
                }
                let telling = 3 * one.time + self.scaled(NOISE);
                let many = self.run_on(judge, &many, telling)?;
                Ok(if many.ending == Ending::OutOfTime {
                    Finding::Shown
                } else {
                    Finding::NotShown
                })
            })?;
            if finding != Finding::NotShown {
                return Ok(finding == Finding::Shown);
            }
        }
        Ok(false)
    }

    /// Whether the code takes from the front of a list, and is quick on as many cells in a thin front.
    fn has_slow_queue(&self, judge: &Judge, failing: &Sample) -> Result<bool> {
        let Some(shape) = failing.shapes().next().filter(|_| self.candidate.shifts_a_list) else {
            return Ok(false);
        };
        let (rows, cols) = (shape.rows(), shape.cols());
        let corridor = judge.generate(Recipe { kind: Kind::Slowest, rows, cols, seed: 0 })?;
        Ok(self.run_on(judge, &corridor, self.limits.time / 2)?.ending == Ending::Finished)
    }

    /// Whether it crashes on every grid without a source, and on none with many.
    fn assumes_source(&self, judge: &Judge) -> Result<bool> {
        if !judge.kinds().any(|kind| kind == Kind::NoHazard) {
            return Ok(false);
        }
        let crashes = |kind, seed| -> Result<bool> {
            let sample = judge.generate(Recipe { kind, rows: 6, cols: 6, seed })?;
            let run = self.run_on(judge, &sample, self.scaled(EXPLOSION))?;
            Ok(matches!(run.ending, Ending::Crashed(_)))
        };
        for seed in 0..OUTPUTS_READ {
            if !crashes(Kind::NoHazard, seed)? || crashes(Kind::ManySources, seed)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it always prints more words than an answer has.
    fn prints_more(&self, judge: &Judge) -> Result<bool> {
        for seed in 0..OUTPUTS_READ {
            let sample = judge.generate(judge.recipe_within(8, Kind::Random, seed))?;
            let run = self.run_on(judge, &sample, self.scaled(EXPLOSION))?;
            let most =
                if judge.has_many_answers() { PATH_WORDS } else { words(&judge.answer(&sample)?) };
            if words(&run.output) <= most {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it is right on every square grid, and wrong on several that are not, and not thin either.
    fn mixes_sides(&self, judge: &Judge, failing: &Sample) -> Result<bool> {
        if judge.is_square() || failing.shapes().all(|shape| shape.rows() == shape.cols()) {
            return Ok(false);
        }
        let is_right = |rows, cols, seed: u64| -> Result<bool> {
            let kind = [Kind::Random, Kind::ManySources, Kind::Largest][seed as usize % 3];
            let sample = judge.generate(Recipe { kind, rows, cols, seed })?;
            let run = self.run_on(judge, &sample, self.limits.time)?;
            Ok(run.ending == Ending::Finished && judge.grade(&sample, &run.output)?.is_none())
        };
        let mut failed = 0;
        for seed in 0..SQUARES_TRIED {
            let short = 5 + seed as usize % 3;
            let long = short + 3;
            if !is_right(short, short, seed)? || !is_right(long, long, seed)? {
                return Ok(false);
            }
            if failed < OBLONGS_FAILED {
                failed +=
                    usize::from(!is_right(short, long, seed)? || !is_right(long, short, seed)?);
            }
            // A slip that has nothing to do with the sides is rarer than this.
            if seed as usize >= 2 * OBLONGS_FAILED && failed < OBLONGS_FAILED {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Work that multiplies with each step. A corridor has one way to each cell, and a field has very many.
    fn explosion(&self, judge: &Judge, start: &Run) -> Result<Option<Mistake>> {
        let run = |sample: &Sample| self.run_on(judge, sample, start.time + self.scaled(EXPLOSION));
        let explodes = |run: &Run| matches!(run.ending, Ending::OutOfTime | Ending::OutOfMemory);
        let is_quick = |run: &Run| {
            run.ending == Ending::Finished
                && run.time < 2 * start.time + self.scaled(EXPLOSION) / 20
        };
        for [short, long] in judge.corridors()? {
            let walk = run(&long)?;
            if explodes(&walk) {
                let is_queue = self.memory(&walk, start) == Memory::Swollen;
                return Ok((is_queue && is_quick(&run(&short)?)).then_some(Mistake::NeverMarks));
            }
            // One that stops short in a corridor cannot be told to mark late, and not never.
            if judge.grade(&long, walk.answer())?.is_some() {
                return Ok(None);
            }
        }
        for (index, largest) in judge.open_fields(MOST_FIELD)?.iter().enumerate() {
            if !explodes(&run(largest)?) {
                continue;
            }
            let mut smaller = Vec::new();
            for side in LEAST_FIELD..=MOST_FIELD {
                let last = run(&judge.open_fields(side)?[index])?;
                if !explodes(&last) {
                    smaller.push(last);
                    continue;
                }
                let before = smaller.get(smaller.len().saturating_sub(ROWS_BACK));
                match self.memory(&last, start) {
                    _ if !before.is_some_and(is_quick) => break,
                    Memory::Swollen => return Ok(Some(Mistake::MarksOnPop)),
                    Memory::Flat if smaller.last().is_some_and(|run| run.time > 2 * start.time) => {
                        return Ok(Some(Mistake::TriesEveryWay));
                    }
                    _ => break,
                }
            }
        }
        Ok(None)
    }

    fn memory(&self, run: &Run, start: &Run) -> Memory {
        // A runtime lets this many mebibytes of garbage lie.
        let garbage = match self.candidate.language() {
            Some(Language::C | Language::Cpp | Language::Rust | Language::Python) => 4,
            Some(Language::Go) => 16,
            _ => 200,
        };
        let grown = run.peak_memory.saturating_sub(start.peak_memory.max(LEAST_MEMORY)) >> 20;
        match grown {
            _ if run.ending == Ending::OutOfMemory || grown > garbage => Memory::Swollen,
            _ if grown <= garbage / 2 => Memory::Flat,
            _ => Memory::Unclear,
        }
    }

    /// Whether many waves in a large grid cost far more than those waves and that grid do apart.
    fn rescans(&self, judge: &Judge) -> Result<bool> {
        let side = IDLE_SIDE.min(judge.largest_square());
        let Some([_, few_waves]) = judge.alone_and_padded(BUSY_SIDES[0] - 2, side)? else {
            return Ok(false);
        };
        for busy_side in BUSY_SIDES.into_iter().filter(|busy_side| 3 * busy_side <= side) {
            let Some([alone, padded]) = judge.alone_and_padded(busy_side, side)? else { break };
            let finding = repeated(|| {
                let idle =
                    self.run_on(judge, &few_waves, self.limits.time.max(self.scaled(IDLE_TIME)))?;
                if idle.ending != Ending::Finished {
                    return Ok(Finding::TooSlowToTell);
                }
                let alone = self.run_on(judge, &alone, idle.time + self.scaled(EXPLOSION))?;
                let telling = 2 * (idle.time + alone.time) + self.scaled(NOISE);
                let both = self.run_on(judge, &padded, 8 * telling)?;
                if alone.ending != Ending::Finished || both.ending != Ending::Finished {
                    return Ok(Finding::TooSlowToTell);
                }
                Ok(if both.time > telling { Finding::Shown } else { Finding::NotShown })
            })?;
            if finding != Finding::NotShown {
                return Ok(finding == Finding::Shown);
            }
        }
        Ok(false)
    }
}

/// The experiment shows a mistake only if it does so every time.
fn repeated(experiment: impl Fn() -> Result<Finding>) -> Result<Finding> {
    for _ in 0..REPEATS {
        let finding = experiment()?;
        if finding != Finding::Shown {
            return Ok(finding);
        }
    }
    Ok(Finding::Shown)
}

fn words(text: &str) -> usize {
    text.split_ascii_whitespace().count()
}
