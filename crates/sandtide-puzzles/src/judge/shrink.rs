//! Makes a failing input smaller and plainer: fewer cases, then rows and columns, then special cells.
//!
//! Each pass tries long runs first and single items last, as in Zeller's delta debugging. Passes
//! repeat until none helps.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::iter;
use std::ops::Range;

use sandtide::{Cell, Grid, Shape};

use super::guarantees::MARKS;
use super::sample::Sketch;
use super::{Judge, Sample};
use crate::Result;
use crate::puzzle::Role;

/// How a smaller input fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It shows the same failure.
    Fails,
    /// It does not.
    Passes,
    /// It was not tried, and no more should be.
    Stop,
}

impl Judge {
    /// Shrinks an input that fails. `attempt` gets only inputs within the judge's guarantees, and the
    /// last one for which it says [`Trial::Fails`] is the result.
    pub fn shrink(
        &self,
        sample: Sample,
        mut attempt: impl FnMut(&Sample) -> Trial,
    ) -> Result<Sample> {
        let mut shrinker = Shrinker {
            judge: self,
            best: sample,
            attempt: &mut attempt,
            tried: HashSet::new(),
            hasher: RandomState::new(),
            is_stopped: false,
        };
        loop {
            let before = shrinker.best.clone();
            shrinker.drop_cases();
            (0..shrinker.best.cases.len()).try_for_each(|case| shrinker.drop_lines(case))?;
            (0..shrinker.best.cases.len()).try_for_each(|case| shrinker.clear_cells(case))?;
            if shrinker.best == before {
                return Ok(before);
            }
        }
    }
}

struct Shrinker<'a> {
    judge: &'a Judge,
    best: Sample,
    attempt: &'a mut dyn FnMut(&Sample) -> Trial,
    tried: HashSet<u64>,
    hasher: RandomState,
    is_stopped: bool,
}

impl Shrinker<'_> {
    fn drop_cases(&mut self) {
        for run in runs(self.best.cases.len()) {
            if !self.is_stopped
                && run.end <= self.best.cases.len()
                && run.len() < self.best.cases.len()
            {
                let mut smaller = self.best.clone();
                smaller.cases.drain(run);
                self.offer(smaller);
            }
        }
    }

    fn drop_lines(&mut self, case: usize) -> Result<()> {
        let shape = |shrinker: &Self| shrinker.best.cases[case].shape();
        if !self.judge.is_square() {
            for rows in runs(shape(self).rows()) {
                self.edit(case, |sketch| without(sketch, rows, 0..0))?;
            }
            for cols in runs(shape(self).cols()) {
                self.edit(case, |sketch| without(sketch, 0..0, cols))?;
            }
        }
        // A row and a column together keep a square square, and a tie a tie.
        for rows in runs(shape(self).rows()) {
            for cols in runs(shape(self).cols()).filter(|cols| cols.len() == rows.len()) {
                if self.judge.is_square() || shape(self).cell_count() <= 64 {
                    self.edit(case, |sketch| without(sketch, rows.clone(), cols))?;
                }
            }
        }
        Ok(())
    }

    fn clear_cells(&mut self, case: usize) -> Result<()> {
        let sketch = &self.best.cases[case];
        let special: Vec<_> = sketch
            .shape()
            .cells()
            .filter(|&cell| plain(sketch.cells[cell]) != sketch.cells[cell])
            .collect();
        for run in runs(special.len()) {
            self.edit(case, |sketch| {
                let mut plainer = sketch.clone();
                special[run]
                    .iter()
                    .for_each(|&cell| plainer.cells[cell] = plain(sketch.cells[cell]));
                Ok(Some(plainer))
            })?;
        }
        let speed = self.best.cases[case].speed;
        for speed in [speed - 1, speed / 2, 2, 1] {
            let slower = |sketch: &Sketch| {
                Ok((1..sketch.speed).contains(&speed).then(|| Sketch { speed, ..sketch.clone() }))
            };
            self.edit(case, slower)?;
        }
        Ok(())
    }

    /// Tries the best input so far with one case changed.
    fn edit(
        &mut self,
        case: usize,
        change: impl FnOnce(&Sketch) -> Result<Option<Sketch>>,
    ) -> Result<()> {
        if !self.is_stopped
            && let Some(mut sketch) = change(&self.best.cases[case])?
        {
            self.judge.mend(&mut sketch.cells);
            if sketch != self.best.cases[case] && self.judge.admits(&sketch)? {
                let mut changed = self.best.clone();
                changed.cases[case] = sketch;
                self.offer(changed);
            }
        }
        Ok(())
    }

    fn offer(&mut self, sample: Sample) {
        if self.tried.insert(self.hasher.hash_one(self.judge.text(&sample))) {
            match (self.attempt)(&sample) {
                Trial::Fails => self.best = sample,
                Trial::Passes => {}
                Trial::Stop => self.is_stopped = true,
            }
        }
    }
}

/// Runs that cover `0..count`: the whole, then halves, and so on. Those of one length come last to
/// first, so that cutting one out does not move the next.
fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths =
        iter::successors(Some(count.max(1)), |&length| (length > 1).then_some(length / 2));
    lengths.flat_map(move |length| {
        (0..count).step_by(length).rev().map(move |start| start..count.min(start + length))
    })
}

fn plain(role: Role) -> Role {
    match role {
        Role::Floor | Role::Wall | Role::Hazard => Role::Floor,
        Role::Sand(_) => Role::Sand(0),
        Role::Start | Role::Den => role,
    }
}

/// A grid with some rows and columns cut out. A start or a den in them moves to the nearest line left.
fn without(sketch: &Sketch, rows: Range<usize>, cols: Range<usize>) -> Result<Option<Sketch>> {
    let old = sketch.shape();
    if rows.end > old.rows() || cols.end > old.cols() {
        return Ok(None);
    }
    let Ok(shape) = Shape::new(old.rows() - rows.len(), old.cols() - cols.len()) else {
        return Ok(None);
    };
    let source = |at: usize, cut: &Range<usize>| if at < cut.start { at } else { at + cut.len() };
    let mut cells =
        Grid::from_fn(shape, |at| sketch.cells[(source(at.row, &rows), source(at.col, &cols))])?;
    let target = |at: usize, cut: &Range<usize>, count: usize| {
        (at - (at.clamp(cut.start, cut.end) - cut.start)).min(count - 1)
    };
    for role in MARKS {
        for Cell { row, col } in sketch.all(role) {
            cells[(target(row, &rows, shape.rows()), target(col, &cols, shape.cols()))] = role;
        }
    }
    Ok(Some(Sketch { cells, speed: sketch.speed }))
}
