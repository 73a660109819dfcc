//! Dijkstra's search, from wherever the tiles left off.
//!
//! Between walls, the first time that a cell gets is usually its last. So such cells skip the heap, and
//! wait in a plain queue. If a better time comes after all, the heap corrects it. A cell has only one
//! first time, so it is settled twice at most.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fearless_simd::{Level, Simd};

use super::schedule::{Changed, Key, Schedule};
use super::tiling::WIDTH;
use super::walk::Walk;
use crate::engine::Pulse;
use crate::vectors::dispatch;
use crate::weighted::number::Float;
use crate::weighted::step::{Features, Rule};
use crate::weighted::terrain::Terrain;
use crate::{Cell, Grid, Result, memory};

/// A cell's time, row and column.
type Entry = (Key, u32, u32);

/// Cells whose neighbors may not have heard of their time.
#[derive(Default)]
struct Heap(BinaryHeap<Reverse<Entry>>);

impl Heap {
    /// Empties the schedule of the tiles that matter.
    fn of_waiting_tiles<F: Float>(
        terrain: &Terrain<'_, F>,
        times: &Grid<F>,
        schedule: &mut Schedule,
    ) -> Result<Self> {
        let mut heap = Self::default();
        while let Some((tile, changed)) = schedule.take() {
            let [rows, cols] = schedule.tiling.window(tile);
            for (row, down) in rows.cells.zip(rows.offset..) {
                for (col, across) in cols.cells.clone().zip(cols.offset..) {
                    let cell = Cell::new(row, col);
                    let on_sides = [down == 0, down == WIDTH - 1, across == 0, across == WIDTH - 1];
                    let has_changed = changed.has(Changed::INSIDE)
                        || (0..4).any(|side| on_sides[side] && changed.has(Changed::SIDES[side]));
                    if has_changed && times[cell] < F::INFINITY && matters(terrain, times, cell) {
                        heap.push(cell, times[cell].into())?;
                    }
                }
            }
        }
        Ok(heap)
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell, time: f64) -> Result<()> {
        memory::push_on_heap(
            &mut self.0,
            Reverse((Key::new(time), cell.row as u32, cell.col as u32)),
        )
    }

    /// The earliest cell, unless it is past the horizon.
    #[inline(always)]
    fn pop<F: Float>(&mut self, times: &Grid<F>, horizon: Key) -> Option<Cell> {
        let entries = std::iter::from_fn(|| self.0.pop()).map(|Reverse(entry)| entry);
        entries
            .take_while(|&(key, ..)| key <= horizon)
            .find_map(|entry| cell_if_current(entry, times))
    }
}

/// Nothing if the cell has got a better time since.
#[inline(always)]
fn cell_if_current<F: Float>((key, row, col): Entry, times: &Grid<F>) -> Option<Cell> {
    let cell = Cell::new(row as usize, col as usize);
    (key == Key::new(times[cell].into())).then_some(cell)
}

/// Whether settling a cell can do anything. It cannot inside a wide source, which so needs no entries.
fn matters<F: Float>(terrain: &Terrain<'_, F>, times: &Grid<F>, cell: Cell) -> bool {
    let ends_search = terrain.stops_when_safe && terrain.is_safe(cell);
    let mut neighbors = terrain.neighbors(cell);
    ends_search || neighbors.any(|near| times[near] > times[cell] && !terrain.is_wall(near))
}

/// Takes over the waiting tiles' changes, settles up to `turn` cells, and hands back what is left.
pub(super) fn run<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &mut Grid<F>,
    schedule: &mut Schedule,
    turn: usize,
    level: Level,
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let mut heap = Heap::of_waiting_tiles(terrain, times, schedule)?;
    let turn = turn.saturating_add(heap.0.len());
    let mut search =
        Search { terrain, times, schedule, heap: &mut heap, corridors: VecDeque::new() };
    let features = terrain.features();
    let usual = Features { corners: features.corners, ..R::USUAL };
    if features == usual {
        dispatch!(level, simd => search.settle::<_, R>(simd, Features { corners: features.corners, ..R::USUAL }, turn, pulse))?;
    } else {
        dispatch!(level, simd => search.settle::<_, R>(simd, features, turn, pulse))?;
    }
    let corridors = search.corridors;
    let current = heap.0.into_iter().filter_map(|Reverse(entry)| cell_if_current(entry, times));
    current.chain(corridors).try_for_each(|cell| schedule.wake_cell(cell, times[cell].into()))
}

struct Search<'s, 'a, F> {
    terrain: &'s Terrain<'a, F>,
    times: &'s mut Grid<F>,
    schedule: &'s mut Schedule,
    heap: &'s mut Heap,
    corridors: VecDeque<Cell>,
}

impl<F: Float> Search<'_, '_, F> {
    #[inline(always)]
    fn settle<S: Simd, R: Rule<F>>(
        &mut self,
        simd: S,
        features: Features,
        turn: usize,
        pulse: &mut Pulse<'_>,
    ) -> Result<()> {
        let Self { terrain, times, schedule, heap, corridors } = self;
        for settled in 0..turn {
            let Some(cell) = corridors.pop_front().or_else(|| heap.pop(times, schedule.horizon))
            else {
                heap.0.clear();
                return Ok(());
            };
            if settled % 64 == 0 {
                schedule.note_visit(schedule.tiling.tile_of(cell));
                pulse.beat(|| schedule.progress())?;
            }
            let mut walk = Walk { simd, terrain, features, times: times.values_mut() };
            let mut here = walk.look_around(cell);
            if terrain.stops_when_safe {
                let key = Key::new(here.time.into());
                if terrain.is_safe(cell) {
                    schedule.horizon = schedule.horizon.min(key);
                }
                if key > schedule.horizon {
                    continue;
                }
            } else {
                here = walk.go_straight::<R>(here);
            }
            for link in here.links() {
                let Some(step) = walk.step::<R>(here, link) else { continue };
                if step.is_first && here.is_corridor {
                    memory::push_back(corridors, step.cell)?;
                } else {
                    heap.push(step.cell, step.time.into())?;
                }
            }
        }
        Ok(())
    }
}
