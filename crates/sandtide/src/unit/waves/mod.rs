//! Runs a [`Rule`] wave by wave, touching only the neighborhood of the front.
//!
//! A wide front advances by [`tiles`], 8 waves at a time in vector registers. A thin one would leave
//! most of those lanes idle, so it goes through a [`queue`] of single words. Both apply the same
//! rule to the same masks, and hand over to each other as the front changes. Either way the work
//! for a wave is bounded by the cells that the wave before it took.

mod board;
mod frontier;
mod queue;
mod recorder;
mod round;
mod rule;
mod tiles;

use std::marker::PhantomData;

pub(super) use recorder::{Recorder, Sizes, Times, Unrecorded};
pub(super) use rule::{Bits, Rows, Rule};

use super::Mask;
use crate::{Engine, Result};
use board::{Board, Ending};
use frontier::TileSet;

/// Grows the `fronts` until the first of them stops or takes a cell of the `goal`. Only the first is
/// recorded. It may run up to 7 waves past the goal.
pub(super) fn run<R: Rule<F, G>, const F: usize, const G: usize>(
    _rule: R,
    ground: [&Mask; G],
    fronts: [&mut Mask; F],
    goal: Option<&Mask>,
    recorder: &mut impl Recorder,
    engine: &Engine,
) -> Result<Ending> {
    let layout = ground[0].layout;
    debug_assert!(ground.iter().all(|layer| layer.layout == layout));
    debug_assert!(fronts.iter().all(|front| front.layout == layout));
    let mut board = Board::<R, F, G> {
        rule: PhantomData,
        layout,
        ground: ground.map(Mask::words),
        fronts: fronts.map(Mask::words_mut),
        goal: goal.map(Mask::words),
        wave: 0,
        ending: Ending::default(),
        pulse: engine.pulse(),
    };
    let mut active = TileSet::all(layout)?;
    while !board.is_over() {
        let thin_front = tiles::advance(&mut board, &mut active, recorder, engine)?;
        queue::advance(&mut board, thin_front, &mut active, recorder, engine)?;
    }
    Ok(board.ending)
}
