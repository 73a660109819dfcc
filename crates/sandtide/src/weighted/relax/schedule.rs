//! Which tile to relax next.
//!
//! Whenever a step could still improve a cell, a waiting tile has that step in its window, and its
//! [`Changed`] parts cover the step's known end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tiling::{Tile, Tiling};
use crate::{Cell, Result, memory};

/// The parts of a tile's window that have changed since it was last relaxed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Changed(u8);

impl Changed {
    pub const NONE: Self = Self(0);
    /// The top, bottom, left and right of the rim.
    pub const SIDES: [Self; 4] = [Self(1), Self(2), Self(4), Self(8)];
    /// The tile's own cells.
    pub const INSIDE: Self = Self(16);

    pub fn has(self, part: Self) -> bool {
        self.0 & part.0 != 0
    }

    /// What a tile's neighbor in this direction sees of it.
    fn seen_from(down: i32, right: i32) -> Self {
        Self::SIDES[match (down, right) {
            (1, _) => 0,
            (-1, _) => 1,
            (_, 1) => 2,
            _ => 3,
        }]
    }
}

/// A time as a whole number with the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::weighted) struct Key(i64);

impl Key {
    const NEVER: Self = Self::new(f64::INFINITY);

    #[inline(always)]
    pub const fn new(time: f64) -> Self {
        debug_assert!(!time.is_nan());
        let bits = time.to_bits() as i64;
        // Negative numbers have their bits in reverse order.
        let flipped = (bits >> 63) & i64::MAX;
        Self(bits ^ flipped)
    }
}

/// What relaxing a tile came to.
pub(super) struct Visit {
    /// For the tile above left, above, and so on in reading order: the earliest time that this tile
    /// can improve there, or +∞.
    pub offers: [[f64; 3]; 3],
    /// The earliest time at a safe cell, if the search stops there.
    pub safe_at: f64,
    /// The cells that got their first time.
    pub reached: usize,
    /// In units of relaxing one line.
    pub work: usize,
}

#[derive(Clone, Copy)]
struct Status {
    /// The earliest time that those changes can give a cell.
    key: Key,
    changed: Changed,
    visited: bool,
}

pub(super) struct Schedule {
    pub tiling: Tiling,
    statuses: Vec<Status>,
    /// Entries whose key is no longer their tile's are stale.
    queue: BinaryHeap<Reverse<(Key, Tile)>>,
    waiting: usize,
    running: Vec<Tile>,
    passed_over: Vec<Reverse<(Key, Tile)>>,
    visited: usize,
    /// No later time matters.
    pub horizon: Key,
    /// The work that tiles may still do before the heap takes a turn.
    balance: isize,
    earns: bool,
}

impl Schedule {
    pub fn new(tiling: Tiling) -> Result<Self> {
        let asleep = Status { key: Key::NEVER, changed: Changed::NONE, visited: false };
        Ok(Self {
            tiling,
            statuses: memory::filled(tiling.count(), asleep)?,
            queue: BinaryHeap::new(),
            waiting: 0,
            running: Vec::new(),
            passed_over: Vec::new(),
            visited: 0,
            horizon: Key::NEVER,
            balance: 0,
            earns: true,
        })
    }

    /// Lets the tiles do this much work, and if `earns`, as much more as the heap would need for the
    /// cells that they reach.
    pub fn open_account(&mut self, allowance: usize, earns: bool) {
        (self.balance, self.earns) = (allowance.min(isize::MAX as usize / 2) as isize, earns);
    }

    pub fn is_overdrawn(&self) -> bool {
        self.balance < 0
    }

    /// Whether no tile is running, and none that matters is waiting.
    pub fn is_finished(&self) -> bool {
        self.running.is_empty() && (self.waiting == 0 || !self.has_entry_in_time())
    }

    fn has_entry_in_time(&self) -> bool {
        self.queue.peek().is_some_and(|&Reverse((key, _))| key <= self.horizon)
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// The share of the tiles that the front has come to.
    pub fn progress(&self) -> f64 {
        self.visited as f64 / self.statuses.len() as f64
    }

    #[inline(always)]
    pub fn note_visit(&mut self, tile: Tile) {
        let status = &mut self.statuses[self.tiling.index_of(tile)];
        self.visited += usize::from(!std::mem::replace(&mut status.visited, true));
    }

    /// Notes that a cell's time has changed.
    pub fn wake_cell(&mut self, cell: Cell, time: f64) -> Result<()> {
        self.wake(self.tiling.tile_of(cell), Key::new(time), Changed::INSIDE)
    }

    fn wake(&mut self, tile: Tile, key: Key, changed: Changed) -> Result<()> {
        let status = &mut self.statuses[self.tiling.index_of(tile)];
        self.waiting += usize::from(status.changed == Changed::NONE);
        status.changed.0 |= changed.0;
        if key < status.key {
            status.key = key;
            memory::push_on_heap(&mut self.queue, Reverse((key, tile)))?;
        }
        Ok(())
    }

    /// Takes the earliest waiting tile that touches no running one.
    pub fn take(&mut self) -> Option<(Tile, Changed)> {
        let mut taken = None;
        while taken.is_none() && self.has_entry_in_time() {
            let entry @ Reverse((key, tile)) = self.queue.pop()?;
            let status = &mut self.statuses[self.tiling.index_of(tile)];
            if status.key != key {
                continue;
            }
            if self.running.iter().any(|running| running.touches(tile)) {
                self.passed_over.push(entry);
                continue;
            }
            status.key = Key::NEVER;
            self.waiting -= 1;
            taken = Some((tile, std::mem::take(&mut status.changed)));
        }
        // They came out of the queue, so it has room for them.
        self.queue.extend(self.passed_over.drain(..));
        taken
    }

    /// Takes a tile, and keeps its neighbors from starting until it is [finished](Self::finish).
    pub fn start(&mut self) -> Option<(Tile, Changed)> {
        let (tile, changed) = self.take()?;
        self.running.push(tile);
        self.note_visit(tile);
        Some((tile, changed))
    }

    pub fn finish(&mut self, tile: Tile, visit: &Visit) -> Result<()> {
        debug_assert_eq!(self.running.iter().filter(|running| running.touches(tile)).count(), 1);
        self.running.retain(|&running| running != tile);
        self.horizon = self.horizon.min(Key::new(visit.safe_at));
        // A heap's work for each cell grows with the logarithm of the front's length.
        let heap_work = 1 + (self.waiting + 1).ilog2() as usize;
        let earned = if self.earns { visit.reached * heap_work } else { 0 };
        self.balance += earned as isize - visit.work as isize;
        for (down, offers) in (-1..).zip(visit.offers) {
            for (right, offer) in (-1..).zip(offers) {
                if offer < f64::INFINITY
                    && let Some(neighbor) = self.tiling.neighbor(tile, down, right)
                {
                    self.wake(neighbor, Key::new(offer), Changed::seen_from(down, right))?;
                }
            }
        }
        Ok(())
    }
}
