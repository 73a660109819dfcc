//! Variants of cells that fall once enough of their 8 neighbors are empty.

use sandtide::unit::NEVER;
use sandtide::{Cell, Grid};

use super::Mistake::*;
use super::trace::{last_step, taken_in};
use super::variant::Mover;
use super::{Trace, Variant};
use crate::Result;
use crate::judge::sample::Sketch;

pub(super) fn waves(sketch: &Sketch, variant: Variant) -> Result<Trace> {
    let times = times(sketch, variant, false)?;
    let answer = match variant.has(CountsCells) {
        true => taken_in(&times, 1..=NEVER - 1) as i64,
        false => variant.counted(last_step(&times)),
    };
    Ok(Trace::new(answer, times))
}

pub(super) fn rolls(sketch: &Sketch, variant: Variant) -> Result<Trace> {
    let times = times(sketch, variant, !variant.has(OutsideSolid))?;
    let (first, all) = (taken_in(&times, 1..=1), taken_in(&times, 1..=NEVER - 1));
    Ok(Trace::new(format!("{first}\n{all}"), times))
}

/// With `counts_standing`, whatever is not seen to stand is empty, as beyond the edge.
fn times(sketch: &Sketch, variant: Variant, counts_standing: bool) -> Result<Grid<u32>> {
    let moves = variant.moves(sketch.shape(), Mover::Front, 8);
    let extra = i32::from(variant.has(NeedsOneMore)) - i32::from(variant.has(NeedsOneFewer));
    let mut needs = sketch.cells.view().map(|role| i32::from(role.height()) + extra)?;
    let mut times = sketch.cells.view().map(|role| if role.height() == 0 { 0 } else { NEVER })?;
    let mut standing: Vec<Cell> =
        sketch.shape().cells().filter(|&cell| times[cell] == NEVER).collect();
    for wave in 1.. {
        let mut has_changed = false;
        standing.retain(|&cell| {
            let seen_empty =
                moves.around(cell).filter(|&next| variant.sees(times[next], wave)).count();
            let unseen = if counts_standing { 8 - moves.around(cell).count() } else { 0 };
            let empty = (seen_empty + unseen) as i32;
            let falls = empty >= needs[cell];
            if falls {
                times[cell] = wave;
            } else if variant.has(CountedAgain) {
                needs[cell] -= empty;
            }
            has_changed |= falls;
            !falls
        });
        if !has_changed {
            break;
        }
    }
    Ok(times)
}
