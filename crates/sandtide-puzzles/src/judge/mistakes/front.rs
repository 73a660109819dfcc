//! Variants of a front that spreads from sources.

use std::collections::VecDeque;

use sandtide::unit::NEVER;
use sandtide::{Cell, Grid};

use super::Mistake::*;
use super::trace::{last_step, taken_in};
use super::variant::{Discipline, Form, Mover, Moves};
use super::{Trace, Variant};
use crate::Result;
use crate::judge::guarantees::corners;
use crate::judge::sample::Sketch;
use crate::puzzle::Role;

/// A search over the cells that have no time yet. Its starts have theirs.
pub(super) fn search(
    times: &mut Grid<u32>,
    starts: impl IntoIterator<Item = Cell>,
    moves: &Moves,
    mut time_of: impl FnMut(Arrival) -> Option<u32>,
) {
    let mut queue = VecDeque::from_iter(starts);
    let mut pops = 0;
    loop {
        let next = if moves.discipline == Discipline::Stack {
            queue.pop_back()
        } else {
            queue.pop_front()
        };
        let Some(from) = next else { return };
        pops += 1;
        for cell in moves.around(from) {
            if times[cell] == NEVER
                && let Some(time) = time_of(Arrival { from, cell, step: times[from] + 1, pops })
            {
                times[cell] = time;
                if moves.discipline == Discipline::Recursion {
                    // It comes back to this cell once all beyond the new one is done.
                    queue.push_front(from);
                    queue.push_front(cell);
                    break;
                }
                queue.push_back(cell);
            }
        }
    }
}

/// A search at a new cell.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub from: Cell,
    pub cell: Cell,
    pub step: u32,
    /// How many cells have left the queue.
    pub pops: u32,
}

/// The step in which the front takes each cell.
pub(super) fn times(sketch: &Sketch, variant: Variant) -> Result<Grid<u32>> {
    let (shape, start) = (sketch.shape(), sketch.find(Role::Start));
    let may_enter = |cell| match sketch.cells[cell] {
        Role::Wall => variant.has(ThroughWalls),
        Role::Den => variant.has(TakesDen) || variant.has(CrossesDen),
        Role::Start => !variant.has(SparesStart),
        _ => !variant.has(ExitNeverBurns) || cell != corners(shape)[1],
    };
    let all: Vec<_> = sketch.all(Role::Hazard).collect();
    let only = variant.mistakes().find_map(|mistake| match mistake {
        FirstSourceOnly => Some(&all[..all.len().min(1)]),
        LastSourceOnly => Some(&all[all.len().saturating_sub(1)..]),
        NoSpreading => Some(&[]),
        _ => None,
    });
    let spreading = only.unwrap_or(&all);
    let mut times = Grid::filled(shape, NEVER)?;
    for &source in if variant.has_form(Form::OthersAreFloor) { spreading } else { &all } {
        // To move after the walker in every minute is to be a minute late.
        times[source] = u32::from(variant.has(ReadingOrder) && Some(source) > start);
    }
    let moves = variant.moves(shape, Mover::Front, 4);
    if variant.has(InPlace) {
        scan_in_place(&mut times, &moves, may_enter);
        return Ok(times);
    }
    let time_of = |Arrival { from, cell, step, pops }| {
        let is_sideways = from.row == cell.row;
        let is_barred = matches!(variant.form_of(CrossesDen), Some(Form::TurnsInDen { enters_sideways })
            if sketch.cells[if is_sideways == enters_sideways { from } else { cell }] == Role::Den);
        let is_too_far = step > 1 && variant.has(SpreadsOnce);
        (may_enter(cell) && !is_barred && !is_too_far).then_some(if variant.has(OnePopPerStep) {
            pops
        } else {
            step
        })
    };
    for sources in spreading.chunks(if variant.has(SourcesInTurn) { 1 } else { usize::MAX }) {
        search(&mut times, sources.iter().copied(), &moves, time_of);
    }
    Ok(times)
}

/// Each step is one scan in reading order, in which a cell that was just taken spreads at once.
pub(super) fn scan_in_place(
    times: &mut Grid<u32>,
    moves: &Moves,
    may_enter: impl Fn(Cell) -> bool,
) {
    for step in 1.. {
        for cell in times.shape().cells() {
            for next in moves.around(cell) {
                if times[cell] != NEVER && times[next] == NEVER && may_enter(next) {
                    times[next] = step;
                }
            }
        }
        if last_step(times) < step {
            return;
        }
    }
}

pub(super) fn coverage(sketch: &Sketch, variant: Variant, never: &str) -> Result<Trace> {
    let times = times(sketch, variant)?;
    let is_left = |cell| match sketch.cells[cell] {
        Role::Wall => variant.has(WallsUnreached),
        _ => times[cell] == NEVER && !variant.has(UnreachedIgnored),
    };
    let lacks_source = variant.has(NeedsSource) && sketch.count(Role::Hazard) == 0;
    let last_floor =
        sketch.all(Role::Floor).map(|cell| times[cell]).filter(|&time| time != NEVER).max();
    let answer = if lacks_source || sketch.shape().cells().any(is_left) {
        match variant.form_of(NeverIsPrinted) {
            Some(Form::Never { minute, .. }) => minute.to_string(),
            _ => never.into(),
        }
    } else if variant.has(CountsCells) {
        taken_in(&times, 1..=NEVER - 1).to_string()
    } else {
        // The loop that counts one too many does not run without a source.
        let steps = last_floor.unwrap_or(0);
        if sketch.count(Role::Hazard) == 0 { 0 } else { variant.counted(steps) }.to_string()
    };
    Ok(Trace::new(answer, times))
}
