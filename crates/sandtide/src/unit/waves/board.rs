//! The state of a run, which tiles and the queue take turns to advance.

use std::marker::PhantomData;

use crate::engine::Pulse;
use crate::unit::layout::Layout;

/// How the first front fared.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::unit) struct Ending {
    /// The last wave in which it took a cell.
    pub last_wave: u32,
    /// The wave in which it reached the goal.
    pub goal_wave: Option<u32>,
}

impl Ending {
    #[inline(always)]
    pub fn is_final_at(self, wave: u32) -> bool {
        self.last_wave < wave || self.goal_wave.is_some()
    }
}

/// `F` fronts on `G` layers of ground, after some number of waves.
pub(super) struct Board<'a, R, const F: usize, const G: usize> {
    pub rule: PhantomData<R>,
    pub layout: Layout,
    pub ground: [&'a [u64]; G],
    pub fronts: [&'a mut [u64]; F],
    pub goal: Option<&'a [u64]>,
    /// The waves run so far.
    pub wave: u32,
    pub ending: Ending,
    pub pulse: Pulse<'a>,
}

impl<R, const F: usize, const G: usize> Board<'_, R, F, G> {
    pub fn is_over(&self) -> bool {
        self.ending.is_final_at(self.wave)
    }
}
