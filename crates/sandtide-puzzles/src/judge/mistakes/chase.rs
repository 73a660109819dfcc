//! Variants of a walker ahead of a hazard.

use std::collections::{HashSet, VecDeque};

use sandtide::unit::NEVER;
use sandtide::{Cell, Grid};

use super::Mistake::*;
use super::front::{self, Arrival, search};
use super::variant::{Form, KeptMarks, Mover, WaysTest, moved};
use super::{Trace, Variant};
use crate::Result;
use crate::judge::guarantees::corners;
use crate::judge::sample::Sketch;
use crate::puzzle::{Exit, Question, Role};

struct Chase<'a> {
    sketch: &'a Sketch,
    variant: Variant,
    exit: Exit,
    start: Cell,
    hazard: Grid<u32>,
}

pub(super) fn escape(
    sketch: &Sketch,
    variant: Variant,
    question: Question,
    exit: Exit,
) -> Result<Trace> {
    let start = sketch.find(Role::Start).unwrap_or(Cell::new(0, 0));
    let chase = Chase { sketch, variant, exit, start, hazard: hazard(sketch, variant)? };
    let (mut steps, mut waited) = (chase.steps(Some(0))?, 0);
    let has_given_up = variant.has(GivesUpEarly) && chase.is_caught_before_exit()?;
    let answer = match (question, chase.arrival(&steps).filter(|_| !has_given_up)) {
        (Question::Wait { trapped, unlimited, .. }, _) => match chase.longest_wait()? {
            None => trapped.into(),
            Some(NEVER) => unlimited.into(),
            Some(wait) => {
                (steps, waited) = (chase.steps(Some(wait))?, wait);
                variant.counted(wait).to_string()
            }
        },
        (Question::Arrival { trapped, .. }, None) => trapped.into(),
        (Question::Arrival { .. }, Some(minute)) => {
            variant.counted(minute + u32::from(exit == Exit::OffGrid)).to_string()
        }
        (_, None) => "NO".into(),
        (_, Some(_)) => "YES".into(),
    };
    // The search is over once the walker is out. One that goes depth first has been elsewhere before.
    if let Some(arrival) = chase.arrival(&steps).filter(|_| !variant.has(DepthFirst)) {
        for step in steps.values_mut().iter_mut().filter(|step| **step > arrival) {
            *step = NEVER;
        }
    }
    Ok(Trace { answer, front: chase.hazard, walker: Some(steps), wait: waited })
}

fn hazard(sketch: &Sketch, variant: Variant) -> Result<Grid<u32>> {
    let mut times = front::times(sketch, variant)?;
    for (time, &role) in times.values_mut().iter_mut().zip(sketch.cells.values()) {
        let is_dry = *time == NEVER && matches!(role, Role::Floor | Role::Start);
        *time = match variant.form_of(NeverIsSmall) {
            Some(Form::Never { minute, is_cap }) if is_dry || is_cap && role != Role::Wall => {
                minute.min(*time)
            }
            _ if is_dry && role == Role::Floor && variant.has(NeverIsZero) => 0,
            _ if role == Role::Den && variant.has(CrossesDen) => NEVER,
            _ => *time,
        };
    }
    Ok(times)
}

impl Chase<'_> {
    /// The walker's steps to each cell after a wait. Without one, it pays the hazard no heed.
    fn steps(&self, wait: Option<u32>) -> Result<Grid<u32>> {
        let (variant, shape) = (self.variant, self.sketch.shape());
        let mut steps = Grid::filled(shape, NEVER)?;
        let is_safe = |cell, step| wait.is_none_or(|wait| self.is_safe(cell, wait, step));
        if is_safe(self.start, 0) || variant.has(WaitsInHazard) {
            steps[self.start] = 0;
            let enter = |Arrival { from, cell, step, pops }| {
                // A walk ends where it gets out. Only a formula looks at the ways beyond.
                if wait.is_some() && self.is_way_out(from) {
                    return None;
                }
                let is_open =
                    self.sketch.cells[cell] != Role::Wall || variant.has(WalksThroughWalls);
                let clock = if variant.has(SpreadsAtEachPop) { pops } else { step };
                (is_open && is_safe(cell, clock)).then_some(step)
            };
            search(&mut steps, [self.start], &variant.moves(shape, Mover::Walker, 4), enter);
        }
        Ok(steps)
    }

    /// Whether a cell where the hazard has caught up leaves the queue before a way out does.
    fn is_caught_before_exit(&self) -> Result<bool> {
        let shape = self.sketch.shape();
        let mut steps = Grid::filled(shape, NEVER)?;
        let mut queued = vec![self.start];
        steps[self.start] = 0;
        search(&mut steps, [self.start], &self.variant.moves(shape, Mover::Walker, 4), |at| {
            let is_open =
                self.sketch.cells[at.cell] != Role::Wall && at.step <= self.hazard[at.cell];
            queued.extend(is_open.then_some(at.cell));
            is_open.then_some(at.step)
        });
        let is_caught = |cell: Cell| steps[cell] == self.hazard[cell];
        let first = queued.into_iter().find(|&cell| is_caught(cell) || self.is_way_out(cell));
        Ok(first.is_some_and(is_caught))
    }

    fn is_safe(&self, cell: Cell, wait: u32, step: u32) -> bool {
        let speed = self.sketch.speed;
        let misjudged = self.variant.mistakes().find_map(|mistake| match mistake {
            SpeedIgnored => Some(step),
            MinuteRoundedUp => Some(step.div_ceil(speed)),
            MinuteRoundedDown => Some(step.saturating_sub(1) / speed),
            NearMissLoses if step > 0 => Some(step / speed + 1),
            _ => None,
        });
        let minute = wait + misjudged.unwrap_or(step / speed);
        let is_far_corner = self.exit == Exit::FarCorner && cell == corners(self.sketch.shape())[1];
        let tie_wins =
            self.variant.has(TieWins) || is_far_corner && !self.variant.has(ExitTieLoses);
        minute < self.hazard[cell] || minute == self.hazard[cell] && tie_wins
    }

    fn is_way_out(&self, cell: Cell) -> bool {
        let [_, last] = corners(self.sketch.shape());
        match self.exit {
            Exit::Den => self.sketch.cells[cell] == Role::Den,
            Exit::FarCorner => cell == last,
            _ if cell == self.start && self.variant.has(StartIsNoExit) => false,
            Exit::Border | Exit::OffGrid => {
                [0, last.row].contains(&cell.row) || [0, last.col].contains(&cell.col)
            }
        }
    }

    fn arrival(&self, steps: &Grid<u32>) -> Option<u32> {
        let reached = self.sketch.shape().cells().filter(|&cell| steps[cell] != NEVER);
        reached.filter(|&cell| self.is_way_out(cell)).map(|cell| steps[cell]).min()
    }

    /// [`NEVER`] if any will do.
    fn longest_wait(&self) -> Result<Option<u32>> {
        if let Some(Form::Ways(test)) = self.variant.form_of(WaysIntoExit) {
            return self.wait_by_formula(test);
        }
        let works = |wait| -> Result<bool> { Ok(self.arrival(&self.steps(Some(wait))?).is_some()) };
        let shape = self.sketch.shape();
        // By then the hazard has taken all that it ever will.
        let (mut longest, mut too_long) = (0, shape.cell_count() as u32 + 1);
        if !works(longest)? {
            return Ok(None);
        }
        if works(too_long)? {
            return Ok(Some(NEVER));
        }
        while too_long - longest > 1 {
            let wait = longest.midpoint(too_long);
            *if works(wait)? { &mut longest } else { &mut too_long } = wait;
        }
        let most =
            if self.variant.has(ShortSearch) { shape.rows() + shape.cols() } else { usize::MAX };
        Ok(Some((longest as usize).min(most) as u32))
    }

    /// The walker's lead at the far corner, less one unless it comes by a side that is still clear.
    fn wait_by_formula(&self, test: WaysTest) -> Result<Option<u32>> {
        let (steps, [_, exit]) = (self.steps(None)?, corners(self.sketch.shape()));
        if steps[exit] == NEVER || self.hazard[exit] == NEVER {
            return Ok((steps[exit] != NEVER).then_some(NEVER));
        }
        let ways = [Cell::new(exit.row - 1, exit.col), Cell::new(exit.row, exit.col - 1)];
        let [walker, fire] =
            [&steps, &self.hazard].map(|times| ways.map(|way| i64::from(times[way])));
        let lead = i64::from(self.hazard[exit]) - i64::from(steps[exit]);
        let is_wall = |way: usize| steps[ways[way]] == NEVER;
        let is_clear = |way: usize| !is_wall(way) && walker[way] + lead < fire[way];
        let may_tie = match test {
            WaysTest::IsClear(way) => is_clear(way),
            WaysTest::FirstReachedIsClear(way) => {
                is_clear(if walker[way] <= walker[1 - way] { way } else { 1 - way })
            }
            WaysTest::EitherIsClearOrWall => (0..2).any(|way| is_wall(way) || is_clear(way)),
            WaysTest::FireComesByOne => !is_wall(0) && !is_wall(1) && fire[0] != fire[1],
            WaysTest::WalkerComesByBoth => walker[0] == walker[1] && fire[0] != fire[1],
            WaysTest::BetterDecides => {
                let waits =
                    (0..2).filter(|&way| !is_wall(way)).map(|way| fire[way] - walker[way] - 1);
                return Ok(waits.max().and_then(|wait| wait.try_into().ok()));
            }
        };
        Ok((lead - i64::from(!may_tie)).try_into().ok())
    }
}

/// Each case's minutes to step off the grid, by one queue for the fire and the walker whose marks
/// are not all cleared in between.
pub(super) fn with_marks_kept(
    cases: &[Sketch],
    kept: KeptMarks,
    variant: Variant,
) -> Vec<Option<u32>> {
    let (mut burnt, mut walked) = (HashSet::new(), HashSet::new());
    let minutes = |sketch: &Sketch| {
        match kept {
            KeptMarks::Shared => {}
            KeptMarks::Of(Mover::Walker) => burnt.clear(),
            KeptMarks::Of(Mover::Front) => walked.clear(),
        }
        let fires = sketch.all(Role::Hazard).map(|cell| (Mover::Front, cell, 0));
        let walker = sketch.all(Role::Start).map(|cell| (Mover::Walker, cell, 0));
        let mut queue: VecDeque<_> = fires.chain(walker).collect();
        while let Some((mover, from, minute)) = queue.pop_front() {
            for cell in variant.order.map(|offset| moved(from, offset)) {
                if !sketch.shape().contains(cell) {
                    if mover == Mover::Walker {
                        return Some(minute + 1);
                    }
                    continue;
                }
                let is_fire = mover == Mover::Front || kept == KeptMarks::Shared;
                let is_free = sketch.cells[cell] == Role::Floor && !burnt.contains(&cell);
                if is_free && if is_fire { burnt.insert(cell) } else { walked.insert(cell) } {
                    queue.push_back((mover, cell, minute + 1));
                }
            }
        }
        None
    };
    cases.iter().map(minutes).collect()
}
