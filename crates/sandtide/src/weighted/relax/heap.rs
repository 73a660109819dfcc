//! Dijkstra's search, from wherever the tiles left off.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::schedule::{Key, News, Schedule};
use super::tiling::{Tile, WIDTH};
use crate::engine::Pulse;
use crate::weighted::number::Float;
use crate::weighted::step::Rule;
use crate::weighted::terrain::Terrain;
use crate::{Cell, Error, Grid, Result};

/// Cells whose neighbors may not have heard of their time, as (time, row, column).
#[derive(Default)]
struct Heap(BinaryHeap<Reverse<(Key, u32, u32)>>);

impl Heap {
    #[inline(always)]
    fn push(&mut self, cell: Cell, time: f64) -> Result<()> {
        let bytes = size_of::<(Key, u32, u32)>() * self.0.len();
        self.0.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
        self.0.push(Reverse((Key::new(time), cell.row as u32, cell.col as u32)));
        Ok(())
    }
}

/// Takes over the waiting tiles' news, settles up to `turn` cells, and hands back what is left.
pub(super) fn run<F: Float, R: Rule<F>>(
    terrain: &Terrain<'_, F>,
    times: &mut Grid<F>,
    schedule: &mut Schedule,
    turn: usize,
    pulse: &mut Pulse<'_>,
) -> Result<()> {
    let mut heap = Heap::default();
    while let Some((tile, news)) = schedule.take() {
        let [rows, cols] = schedule.tiling.window(tile);
        for (row, down) in rows.cells.zip(rows.offset..) {
            for (col, across) in cols.cells.clone().zip(cols.offset..) {
                let on_sides = [down == 0, down == WIDTH - 1, across == 0, across == WIDTH - 1];
                let is_news = news.has(News::INSIDE)
                    || (0..4).any(|side| on_sides[side] && news.has(News::SIDES[side]));
                if is_news && times[(row, col)] < F::INFINITY {
                    heap.push(Cell::new(row, col), times[(row, col)].into())?;
                }
            }
        }
    }

    let mut arrivals = [(Cell::new(0, 0), F::INFINITY); 8];
    for settled in 0..turn.saturating_add(heap.0.len()) {
        let Some(Reverse((key, row, col))) =
            heap.0.pop().filter(|next| next.0.0 <= schedule.horizon)
        else {
            return Ok(());
        };
        let (cell, time) =
            (Cell::new(row as usize, col as usize), times[(row as usize, col as usize)]);
        if key != Key::new(time.into()) {
            continue;
        }
        if settled % 64 == 0 {
            schedule.note_visit(Tile::of(cell));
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
