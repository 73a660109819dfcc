//! Runs a [`Rule`] wave by wave, touching only the neighborhood of the front.
//!
//! A wide front advances by [`tiles`], 8 waves at a time in vector registers. A thin one would leave
//! most of those lanes idle, so it goes through a [`queue`] of single words. Both apply the same
//! rule to the same masks, and hand over to each other as the front changes. Either way the work
//! for a wave is bounded by the cells that the wave before it took.

mod queue;
mod recorder;
mod rule;
mod tiles;
mod window;

use std::marker::PhantomData;

pub(super) use recorder::{Recorder, Sizes, Times, Unrecorded};
pub(super) use rule::{Bits, Rows, Rule};

use super::Mask;
use super::layout::Layout;
use crate::engine::Pulse;
use crate::{Engine, Result};
use tiles::TileSet;

/// How the first front fared.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ending {
    /// The last wave in which it took a cell.
    pub last_wave: u32,
    /// The wave in which it reached the goal.
    pub goal_wave: Option<u32>,
}

impl Ending {
    #[inline(always)]
    fn is_final_at(self, wave: u32) -> bool {
        self.last_wave < wave || self.goal_wave.is_some()
    }
}

/// `F` fronts on `G` layers of ground, after some number of waves.
struct Board<'a, R, const F: usize, const G: usize> {
    rule: PhantomData<R>,
    layout: Layout,
    ground: [&'a [u64]; G],
    fronts: [&'a mut [u64]; F],
    goal: Option<&'a [u64]>,
    /// The waves run so far.
    wave: u32,
    ending: Ending,
    pulse: Pulse<'a>,
}

impl<R, const F: usize, const G: usize> Board<'_, R, F, G> {
    fn is_over(&self) -> bool {
        self.ending.is_final_at(self.wave)
    }
}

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
