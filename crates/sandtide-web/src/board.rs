//! A puzzle at one moment: its grid and its queue. Each step has two halves, as a learner's loop has.

use std::collections::HashMap;

use sandtide::unit::NEVER;
use sandtide::{Cell, Connectivity, Grid};
use sandtide_draw::replay::Style;
use sandtide_puzzles::judge::{Comparison, Course};
use sandtide_puzzles::{Look, Replay};
use serde::Serialize;
use serde_json::{Value, json};

use crate::refusal::Result;

/// Larger grids have no room for numbers.
const MOST_NUMBERED: usize = 10_000;
const LEVELS_SHOWN: u32 = 4;
const CELLS_LISTED: usize = 1000;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Start,
    /// The hazard spreads. Without a walker, a level leaves the queue.
    First,
    /// The walker moves. Without one, the next level is taken.
    Second,
    Answer,
}

#[derive(Clone, Copy, Serialize)]
pub struct Beat {
    pub number: u32,
    step: u32,
    phase: Phase,
}

impl Beat {
    pub fn new(number: u32, last_step: u32) -> Self {
        let phase = match number {
            0 => Phase::Start,
            _ if number > 2 * last_step => Phase::Answer,
            _ if number % 2 == 1 => Phase::First,
            _ => Phase::Second,
        };
        Self { number, step: number.div_ceil(2).min(last_step), phase }
    }

    pub fn answer(last_step: u32) -> Self {
        Self::new(2 * last_step + 1, last_step)
    }

    /// At the answer, that is as many as there can be.
    pub fn steps_begun(self) -> u32 {
        if self.phase == Phase::Answer { u32::MAX } else { self.step }
    }
}

/// What happens under one rule.
pub struct Story<'a> {
    replay: &'a Replay,
    front: &'a Grid<u32>,
    walker: Option<Grid<u32>>,
    /// The input's cells, unless this is the replay's own story.
    given: Option<&'a [Look]>,
}

impl<'a> Story<'a> {
    pub fn of_replay(replay: &'a Replay) -> Result<Self> {
        // Where it is caught, it has a time but never joins the queue.
        let time = |cell| {
            replay.walker_time(cell).filter(|_| replay.caught_at() != Some(cell)).unwrap_or(NEVER)
        };
        let walker = replay.walker_label().map(|_| Grid::from_fn(replay.shape(), time));
        Ok(Self { replay, front: replay.times(), walker: walker.transpose()?, given: None })
    }

    pub fn of_comparison(replay: &'a Replay, both: &'a Comparison) -> [Self; 2] {
        let story = |Course { front, walker, .. }: &'a Course| Self {
            replay,
            front,
            walker: walker.clone(),
            given: Some(&both.given),
        };
        [story(&both.right), story(&both.wrong)]
    }

    /// The last steps that the front and the walker have taken.
    fn done(&self, beat: Beat) -> [u32; 2] {
        let earlier = beat.step - u32::from(beat.phase == Phase::First);
        [if self.replay.walker_label().is_some() { beat.step } else { earlier }, earlier]
    }

    /// Their times in a cell, as far as those are known by now.
    fn known(&self, cell: Cell, beat: Beat) -> [Option<u32>; 2] {
        let ([front, walker], walked) = (self.done(beat), self.walker.as_ref());
        [
            Some(self.front[cell]).filter(|&time| time <= front),
            walked.map(|times| times[cell]).filter(|&time| time <= walker),
        ]
    }

    fn look_after(&self, cell: Cell, step: u32) -> Look {
        let Some(given) = self.given else { return self.replay.look(cell, step) };
        let given = given[self.front.shape().index_of(cell)];
        let walked = self.walker.as_ref().map_or(NEVER, |times| times[cell]);
        match self.front[cell] {
            _ if walked == step => Look::Walker,
            _ if given == Look::Walker && self.walker.is_none() => given,
            taken if taken == step && step > 0 => Look::Front,
            taken if taken <= step => Look::Taken,
            _ if walked < step => Look::Reach,
            _ if given == Look::Taken => Look::Floor,
            _ => given,
        }
    }

    /// Nothing is shown as falling before its neighbors have been counted.
    fn look(&self, cell: Cell, beat: Beat) -> Look {
        let [front, walker] = self.done(beat);
        match (self.look_after(cell, walker), beat.phase) {
            (Look::Given { strength, .. }, Phase::Start) => {
                Look::Given { strength, is_falling: false }
            }
            (Look::Falling, Phase::Second) if self.replay.exposure(cell, 0).is_some() => {
                Look::Sand(1)
            }
            (Look::Falling, Phase::Second) => Look::Solid,
            (Look::Walker, _) => Look::Walker,
            (_, Phase::First) if front > walker && self.front[cell] == front => Look::Front,
            (Look::Front, Phase::First) if front > walker => Look::Taken,
            (look, _) => look,
        }
    }

    fn differs_in(&self, other: &Self, cell: Cell, beat: Beat) -> bool {
        self.front.shape() != other.front.shape()
            || self.known(cell, beat) != other.known(cell, beat)
    }

    pub fn differs_from(&self, other: &Self, beat: Beat) -> bool {
        self.front.shape().cells().any(|cell| self.differs_in(other, cell, beat))
    }

    /// The cells that the walker cannot enter in this beat, only because the hazard has just done so.
    pub fn ties(&self, beat: Beat) -> Vec<Cell> {
        let Some(walker) = self.walker.as_ref().filter(|_| beat.phase == Phase::Second) else {
            return Vec::new();
        };
        let shape = self.front.shape();
        let is_tie = |&cell: &Cell| {
            let mut beside = shape.neighbors(cell, Connectivity::Four);
            let is_next = beside.any(|next| walker[next] == beat.step - 1);
            is_next && self.front[cell] == beat.step && walker[cell] == NEVER
        };
        if self.replay.has_ties() { shape.cells().filter(is_tie).collect() } else { Vec::new() }
    }

    /// Cells are marked where some `rivals` differ, or else while they leave the queue.
    pub fn board(&self, beat: Beat, rivals: Option<&[Self]>) -> Value {
        let (shape, mut numbers, mut styles) = (self.front.shape(), HashMap::new(), Vec::new());
        let mut number_of = |look| {
            *numbers.entry(look).or_insert_with(|| {
                let Style { ground, ink, badge } = Style::of(self.replay, look);
                styles.push(json!({ "ground": ground, "ink": ink, "badge": badge }));
                styles.len() - 1
            })
        };
        let looks = Vec::from_iter(shape.cells().map(|cell| number_of(self.look(cell, beat))));
        let detail = |cell| {
            let [front, walker] = self.known(cell, beat);
            let wave = beat.step + u32::from(beat.phase == Phase::Answer);
            let exposure = self.given.is_none().then(|| self.replay.exposure(cell, wave)).flatten();
            let is_marked = match rivals {
                Some(rivals) => rivals.iter().any(|rival| self.differs_in(rival, cell, beat)),
                None if beat.phase == Phase::First => front == Some(beat.step - 1),
                None => beat.phase == Phase::Second && walker == Some(beat.step - 1),
            };
            json!({ "front": front, "walker": walker, "exposure": exposure, "isMarked": is_marked })
        };
        let details = shape.cells().map(detail).take_while(|_| shape.cell_count() <= MOST_NUMBERED);
        json!({
            "rows": shape.rows(), "cols": shape.cols(),
            "styles": styles, "looks": looks, "details": Value::from_iter(details),
        })
    }

    /// The latest levels of the front's queue, and of the walker's if there is one.
    pub fn levels(&self, beat: Beat) -> Value {
        let of = |(times, done): (&Grid<u32>, u32)| -> Value {
            let level = |step| {
                let cells = || times.shape().cells().filter(|&cell| times[cell] == step);
                let listed = cells().take(CELLS_LISTED).map(|cell| vec![cell.row, cell.col]);
                json!({ "step": step, "count": cells().count(), "cells": Value::from_iter(listed) })
            };
            ((done + 1).saturating_sub(LEVELS_SHOWN)..=done).map(level).collect()
        };
        [self.front].into_iter().chain(&self.walker).zip(self.done(beat)).map(of).collect()
    }
}
