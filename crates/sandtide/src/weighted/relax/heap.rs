//! Dijkstra's search, from wherever the tiles left off.
//!
//! Between walls, the first time that a cell gets is usually its last. So such cells skip the heap, and
//! wait in a plain queue. If a better time comes after all, the heap corrects it. A cell has only one
//! first time, so it is settled twice at most.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::schedule::{Changed, Key, Schedule};
use super::tiling::WIDTH;
use crate::bits::set_bits;
use crate::engine::Pulse;
use crate::weighted::number::Float;
use crate::weighted::step::Rule;
use crate::weighted::terrain::Terrain;
use crate::{Cell, Connectivity, Grid, Result, memory};

/// A cell with this many walls among the eight around it is in a corridor.
const CORRIDOR_WALLS: u32 = 4;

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

/// The cells around one, with a bit for each in the order of [`Connectivity::offsets`].
struct Around {
    open: u8,
    later: u8,
}

impl Around {
    /// Without branches, which in a maze would all be guessed wrong.
    #[inline(always)]
    fn of<F: Float>(terrain: &Terrain<'_, F>, times: &Grid<F>, cell: Cell) -> Self {
        let (ground, time) = (eight_around(terrain, terrain.ground, cell), times[cell]);
        let times = eight_around(terrain, times.values(), cell);
        let mut around = Self { open: 0, later: 0 };
        for link in 0..8 {
            around.open |= u8::from(ground[link].is_finite()) << link;
            around.later |= u8::from(times[link] > time) << link;
        }
        around
    }

    fn is_corridor(&self) -> bool {
        self.open.count_zeros() >= CORRIDOR_WALLS
    }
}

/// +∞ beyond the grid.
#[inline(always)]
fn eight_around<F: Float>(terrain: &Terrain<'_, F>, values: &[F], cell: Cell) -> [F; 8] {
    let (shape, cols) = (terrain.shape, terrain.shape.cols());
    if cell.row == 0 || cell.col == 0 || cell.row + 1 == shape.rows() || cell.col + 1 == cols {
        std::hint::cold_path();
        let value = |link: usize| {
            let near = terrain.moved(cell, Connectivity::Eight.offsets()[link]);
            near.map_or(F::INFINITY, |near| values[shape.index_of(near)])
        };
        return std::array::from_fn(value);
    }
    let first = (cell.row - 1) * cols + cell.col - 1;
    let [above, here, below] = [0, 1, 2].map(|row| &values[first + row * cols..][..3]);
    [above[1], here[0], here[2], below[1], above[0], above[2], below[0], below[2]]
}

/// Takes over the waiting tiles' changes, settles up to `turn` cells, and hands back what is left.
pub(super) fn run<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &mut Grid<F>,
    schedule: &mut Schedule,
    turn: usize,
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let mut heap = Heap::of_waiting_tiles(terrain, times, schedule)?;
    let mut corridors = VecDeque::new();
    let offsets = terrain.connectivity.offsets();
    for settled in 0..turn.saturating_add(heap.0.len()) {
        let Some(cell) = corridors.pop_front().or_else(|| heap.pop(times, schedule.horizon)) else {
            return Ok(());
        };
        let time = times[cell];
        if settled % 64 == 0 {
            schedule.note_visit(schedule.tiling.tile_of(cell));
            pulse.beat(|| schedule.progress())?;
        }
        if terrain.stops_when_safe {
            let key = Key::new(time.into());
            if terrain.is_safe(cell) {
                schedule.horizon = schedule.horizon.min(key);
            }
            if key > schedule.horizon {
                continue;
            }
        }
        let around = Around::of(terrain, times, cell);
        let steps = u64::from(around.open & around.later) & ((1 << offsets.len()) - 1);
        for near in set_bits(steps).filter_map(|link| terrain.moved(cell, offsets[link])) {
            let (arrival, before) = (terrain.arrive::<R>(time, cell, near), times[near]);
            debug_assert!(arrival >= time, "a step never goes back in time");
            if arrival < before {
                times[near] = arrival;
                if before == F::INFINITY && around.is_corridor() {
                    memory::push_back(&mut corridors, near)?;
                } else {
                    heap.push(near, arrival.into())?;
                }
            }
        }
    }
    let current = heap.0.into_iter().filter_map(|Reverse(entry)| cell_if_current(entry, times));
    current.chain(corridors).try_for_each(|cell| schedule.wake_cell(cell, times[cell].into()))
}
