//! Dijkstra's search, from wherever the tiles left off.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::schedule::{Changed, Key, Schedule};
use super::tiling::WIDTH;
use crate::engine::Pulse;
use crate::weighted::number::Float;
use crate::weighted::step::Rule;
use crate::weighted::terrain::Terrain;
use crate::{Cell, Grid, Result, memory};

/// Cells whose neighbors may not have heard of their time, as (time, row, column).
#[derive(Default)]
struct Heap(BinaryHeap<Reverse<(Key, u32, u32)>>);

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
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let mut heap = Heap::of_waiting_tiles(terrain, times, schedule)?;
    let mut arrivals = [(Cell::new(0, 0), F::INFINITY); 8];
    for settled in 0..turn.saturating_add(heap.0.len()) {
        let Some(Reverse((key, row, col))) =
            heap.0.pop().filter(|&Reverse((key, ..))| key <= schedule.horizon)
        else {
            return Ok(());
        };
        let (cell, time) =
            (Cell::new(row as usize, col as usize), times[(row as usize, col as usize)]);
        if key != Key::new(time.into()) {
            continue;
        }
        if settled % 64 == 0 {
            schedule.note_visit(schedule.tiling.tile_of(cell));
            pulse.beat(|| schedule.progress())?;
        }
        if terrain.stops_when_safe && terrain.is_safe(cell) {
            schedule.horizon = key;
        }
        let (values, mut better) = (times.values(), 0u8);
        // Spelled out for each direction, so that what depends on it is settled at compile time.
        macro_rules! look {
            ($($link:literal)*) => {$(
                if let Some((near, index)) = terrain.neighbor(cell, $link)
                    && values[index] > time
                    && terrain.ground[index].is_finite()
                {
                    arrivals[$link] = (near, terrain.arrive::<R>(time, cell, near));
                    better |= u8::from(arrivals[$link].1 < values[index]) << $link;
                }
            )*};
        }
        look!(0 1 2 3 4 5 6 7);
        while better != 0 {
            let (near, arrival) = arrivals[better.trailing_zeros() as usize];
            better &= better - 1;
            debug_assert!(arrival >= time, "a step never goes back in time");
            times[near] = arrival;
            heap.push(near, arrival.into())?;
        }
    }
    for Reverse((key, row, col)) in heap.0 {
        let cell = Cell::new(row as usize, col as usize);
        if key == Key::new(times[cell].into()) {
            schedule.wake_cell(cell, times[cell].into())?;
        }
    }
    Ok(())
}
