//! Variants of the puzzles of cheese and ice.

use sandtide::unit::NEVER;
use sandtide::{Cell, Grid};

use super::Mistake::*;
use super::front::{scan_in_place, search};
use super::trace::{last_step, taken_in};
use super::variant::{Form, Mover, Moves};
use super::{Trace, Variant};
use crate::Result;
use crate::judge::sample::Sketch;
use crate::puzzle::Role;

/// 0 for the empty cells, and never for the rest.
fn first_times(sketch: &Sketch) -> Result<Grid<u32>> {
    Ok(sketch.cells.view().map(|role| if role.height() == 0 { 0 } else { NEVER })?)
}

/// Marks in `found` the cells that can be reached from `from`.
fn fill(found: &mut Grid<u32>, from: Cell, moves: &Moves, is_open: impl Fn(Cell) -> bool) {
    found[from] = 0;
    search(found, [from], moves, |at| is_open(at.cell).then_some(at.step));
}

pub(super) fn cheese(
    sketch: &Sketch,
    variant: Variant,
    sides: u8,
    counts_last: bool,
) -> Result<Trace> {
    let (shape, mut times) = (sketch.shape(), first_times(sketch)?);
    let moves = variant.moves(shape, Mover::Front, 4);
    let sides = usize::from(sides) - usize::from(variant.has(NeedsOneFewer));
    let mut counted_before = Grid::filled(shape, 0)?;
    for hour in 1.. {
        let air_of_hour = if variant.has(HolesStayClosed) {
            1
        } else {
            (hour - u32::from(variant.has(HolesOpenLate))).max(1)
        };
        let mut outside = Grid::filled(shape, NEVER)?;
        fill(&mut outside, Cell::new(0, 0), &moves, |cell| times[cell] < air_of_hour);
        let (tested, counts_holes) = match variant.form_of(InPlace) {
            Some(Form::AroundRim { counts_holes }) => (rim(&outside, &moves)?, counts_holes),
            _ => (shape.cells().collect(), false),
        };
        for cell in tested {
            let is_outside = |&next: &Cell| match times[next] {
                0 => outside[next] != NEVER || counts_holes || variant.has(HolesAreOutside),
                melted => variant.sees(melted, hour),
            };
            let exposed = moves.around(cell).filter(is_outside).count() + counted_before[cell];
            if variant.has(CountedAgain) {
                counted_before[cell] = exposed;
            }
            let melts =
                if variant.has(ExactlyTwoSides) { exposed == sides } else { exposed >= sides };
            if melts && times[cell] == NEVER {
                times[cell] = hour;
            }
        }
        if last_step(&times) < hour {
            break;
        }
    }
    let hours = last_step(&times);
    let counted = match variant.form_of(CountsWrongHour) {
        Some(Form::FirstHour) => taken_in(&times, 1..=NEVER),
        Some(_) => taken_in(&times, hours + 1..=NEVER),
        None => taken_in(&times, hours.max(1)..=hours),
    };
    let hours = variant.counted(hours);
    Ok(Trace::new(
        if counts_last { format!("{hours}\n{counted}") } else { hours.to_string() },
        times,
    ))
}

/// The cells beside the outside air, in the order in which a search from the corner finds them.
fn rim(outside: &Grid<u32>, moves: &Moves) -> Result<Vec<Cell>> {
    let mut found = Grid::filled(outside.shape(), NEVER)?;
    let mut rim = Vec::new();
    found[(0, 0)] = 0;
    search(&mut found, [Cell::new(0, 0)], moves, |at| {
        let is_air = outside[at.cell] != NEVER;
        if !is_air && !rim.contains(&at.cell) {
            rim.push(at.cell);
        }
        is_air.then_some(at.step)
    });
    Ok(rim)
}

pub(super) fn iceberg(sketch: &Sketch, variant: Variant) -> Result<Trace> {
    let (shape, mut times) = (sketch.shape(), first_times(sketch)?);
    let [sea, ice] = [Mover::Front, Mover::Walker].map(|mover| variant.moves(shape, mover, 4));
    let mut heights = sketch.cells.view().map(|role| i32::from(role.height()))?;
    let mut answer = None;
    for year in 1.. {
        let (mut found, mut pieces) = (Grid::filled(shape, NEVER)?, 0);
        for cell in shape.cells().filter(|&cell| times[cell] == NEVER) {
            if found[cell] == NEVER {
                fill(&mut found, cell, &ice, |next| times[next] == NEVER);
                pieces += 1;
            }
        }
        if pieces > 1 || pieces == 0 && variant.has(MeltingIsSplitting) {
            answer = answer.or(Some(variant.counted(year - 1)));
        }
        let mut has_changed = false;
        for cell in shape.cells() {
            let is_sea = |&next: &Cell| {
                variant.sees(times[next], year) && (heights[next] == 0 || !variant.has(BelowZero))
            };
            let loss = sea.around(cell).filter(is_sea).count() as i32;
            if times[cell] == NEVER && loss > 0 {
                heights[cell] -= if variant.has(OneAYear) { 1 } else { loss };
                times[cell] = if heights[cell] <= 0 { year } else { NEVER };
                has_changed = true;
            }
        }
        if !has_changed {
            break;
        }
    }
    if answer.is_none() && variant.has(WaitsForSplit) {
        return Ok(Trace::new(Trace::NO_ANSWER, times));
    }
    Ok(Trace::new(answer.unwrap_or(0), times))
}

pub(super) fn lake(sketch: &Sketch, variant: Variant) -> Result<Trace> {
    let (shape, mut times) = (sketch.shape(), first_times(sketch)?);
    let [thaw, swim] = [Mover::Front, Mover::Walker].map(|mover| variant.moves(shape, mover, 4));
    let swans: Vec<_> = sketch.all(Role::Start).collect();
    let reach = |times: &Grid<u32>, swans: &[Cell], day| -> Result<Grid<u32>> {
        let mut found = Grid::filled(shape, NEVER)?;
        swans.iter().for_each(|&swan| fill(&mut found, swan, &swim, |cell| times[cell] <= day));
        Ok(found)
    };
    if variant.has(InPlace) {
        scan_in_place(&mut times, &thaw, |_| true);
    } else if variant.has(OnlySwansWater) {
        for day in 1..(shape.rows() + shape.cols()) as u32 {
            let water = reach(&times, &swans, day - 1)?;
            for shore in
                shape.cells().filter(|&at| water[at] != NEVER).flat_map(|at| thaw.around(at))
            {
                times[shore] = times[shore].min(day);
            }
        }
    } else {
        let melts = |&cell: &Cell| {
            times[cell] == 0 && !(variant.has(SwansAreNotWater) && swans.contains(&cell))
        };
        let water: Vec<_> = shape.cells().filter(melts).collect();
        search(&mut times, water, &thaw, |at| Some(at.step));
    }
    let mut from = vec![swans[0]];
    for day in 0..(shape.rows() + shape.cols()) as u32 {
        let water = reach(&times, &from, day)?;
        if water[swans[1]] != NEVER {
            let is_spared = variant.has_form(Form::IfAnyIce) && last_step(&times) == 0;
            return Ok(Trace::new(if is_spared { 0 } else { variant.counted(day) }, times));
        }
        if variant.has_form(Form::TrustsShore) {
            from = shape
                .cells()
                .filter(|&cell| swim.around(cell).any(|next| water[next] != NEVER))
                .collect();
            from.push(swans[0]);
        }
    }
    Ok(Trace::new(Trace::ENDLESS, times))
}
