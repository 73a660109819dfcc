//! What a failure teaches: why the right answer is right, or where the time goes.

use std::time::Duration;

use sandtide::unit::NEVER;
use sandtide::{Cell, Grid};
use sandtide_check::{Ending, Failure, Growth, Limits, Origin};
use sandtide_draw::replay;
use sandtide_puzzles::Replay;
use sandtide_puzzles::judge::{Mistake, Recipe, Trace, Waste};
use sandtide_text::say;

use super::findings::Evidence;
use super::layout::{WIDTH, columns, indented};
use super::quantity;

const MOST_ROWS: usize = 16;
/// A program that is slow on this many cells is not slow, but stuck.
const FEW_CELLS: usize = 100;
/// The times of so many of the largest inputs are listed.
const TIMINGS_SHOWN: usize = 6;

/// Why the right answer is right. Where a named mistake moves the front, that says more.
pub fn explanation(replay: &Replay, evidence: &Evidence<'_>) -> String {
    if let Some(comparison) = comparison(replay, evidence) {
        return comparison;
    }
    let strip = replay::strip(replay, WIDTH - 2).map(|strip| indented(&strip));
    format!("{}{}\n", strip.unwrap_or_default(), replay.verdict())
}

/// The times by the rule beside those with a mistake, if they differ.
fn comparison(replay: &Replay, evidence: &Evidence<'_>) -> Option<String> {
    let [right, wrong]: &[Trace; 2] = evidence.traces.as_ref()?;
    // A place in the queue shows in no cell's time.
    if evidence.has(Mistake::ReadingOrder) || right.front.shape() != wrong.front.shape() {
        return None;
    }
    let (label, times) = if right.front != wrong.front {
        (replay.times_label(), [&right.front, &wrong.front])
    } else if evidence.has(Mistake::DepthFirst) {
        (replay.walker_label()?, [right.walker.as_ref()?, wrong.walker.as_ref()?])
    } else {
        return None;
    };
    let mistaken =
        if evidence.mistakes.len() == 1 { say!("With that mistake") } else { say!("With both") };
    let headings = [say!("By the rule"), mistaken];
    let grids = side_by_side(headings, times, &|cell| replay.is_wall(cell));
    Some(grids.map_or_else(String::new, |grids| {
        format!("{}\n{grids}", say!("{label} (- is never):", label))
    }))
}

/// A small grid on which the work of a queue stands beside that of a slow mistake.
pub fn waste(Waste { label, by_queue, by_mistake, totals }: &Waste) -> String {
    let headings = [say!("With a queue"), say!("With that mistake")];
    let grids = side_by_side(headings, [by_queue, by_mistake], &|_| true);
    format!("{label}:\n{}{totals}\n", grids.unwrap_or_default())
}

/// Nothing if they do not fit.
fn side_by_side(
    headings: [String; 2],
    grids: [&Grid<u32>; 2],
    is_wall: &dyn Fn(Cell) -> bool,
) -> Option<String> {
    let shape = grids[0].shape();
    let numbers = grids.into_iter().flat_map(Grid::values).filter(|&&number| number != NEVER);
    let digits = numbers.max().map_or(1, |number| number.to_string().len());
    if 2 * shape.cols() * (digits + 1) + 5 > WIDTH || shape.rows() > MOST_ROWS {
        return None;
    }
    let row_of = |grid: &Grid<u32>, row| {
        let shown = |cell| match grid[cell] {
            NEVER if is_wall(cell) => format!("{:>digits$} ", '#'),
            NEVER => format!("{:>digits$} ", '-'),
            number => format!("{number:>digits$} "),
        };
        (0..shape.cols()).map(|col| shown(Cell::new(row, col))).collect::<String>()
    };
    let mut lines = vec![headings];
    lines.extend((0..shape.rows()).map(|row| grids.map(|grid| row_of(grid, row))));
    Some(indented(&columns(&lines)))
}

pub fn growth(failure: &Failure, limits: Limits) -> Option<String> {
    let (Origin::Recipe(slow), Ending::OutOfTime) = (&failure.test.origin, &failure.run.ending)
    else {
        return None;
    };
    let Growth { timings, exponent } = &failure.growth;
    if timings.is_empty() {
        let is_stuck = slow.rows * slow.cols <= FEW_CELLS
            && failure.habit.is_none()
            && failure.diagnosis.is_none();
        return is_stuck.then(|| say!("On so small an input, look for a loop that never ends.\n"));
    }
    let row = |recipe: &Recipe, time: String| {
        format!("  {:>4} x {:<4} {time:>12}\n", recipe.rows, recipe.cols)
    };
    let timed = |(recipe, time): &(Recipe, Duration)| row(recipe, quantity::time(*time));
    let mut text = say!("Processor time by size:\n");
    let skipped = timings.len().saturating_sub(TIMINGS_SHOWN).max(1);
    text.extend(timings[..1].iter().chain(&timings[skipped..]).map(timed));
    text += &row(slow, say!("over {limit}", limit = quantity::time(limits.time)));
    if let Some(exponent) = exponent {
        text += &say!(
            "Above the time to start, its time grows like cells^{exponent}; a queue's grows like cells^1.\n",
            exponent = format!("{exponent:.1}")
        );
    }
    Some(text)
}
