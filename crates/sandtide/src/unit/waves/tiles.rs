//! Wide fronts: rounds of 8 waves over the tiles that the front can reach in that time.
//!
//! Within a round, tiles only read the masks, so threads share them out freely. Their changes are
//! written afterwards.

use fearless_simd::{Level, prelude::*, u64x8};

use super::board::Board;
use super::frontier::{Fresh, TileSet};
use super::recorder::Recorder;
use super::round::{self, BAND, Bands, Change, History, Plane, any, to_bands};
use super::rule::Rule;
use crate::engine::{Tactic, share_out};
use crate::unit::layout::{HALO, Layout, OWN, SHARED_LEFT, SHARED_RIGHT, SIDE};
use crate::vectors::dispatch;
use crate::{Engine, Result, memory};

/// A round's work for one thread must outweigh starting it.
const TILES_PER_THREAD: usize = 1024;
/// Below this many new cells for each tile and wave, the queue is faster.
const THIN: usize = 2;

/// One thread's share of a round.
#[derive(Default)]
struct Batch<const F: usize> {
    changes: Vec<Change<F>>,
    /// For each change, if a recorder listens.
    places: Vec<[Plane; 3]>,
    /// The places in the round of the first front's last wave, and of its first on the goal.
    last_place: Option<usize>,
    goal_place: Option<usize>,
    cells: usize,
}

/// Runs rounds until it is over or the front is thin. Returns the words that then hold the front.
pub(super) fn advance<R: Rule<F, G>, Log: Recorder, const F: usize, const G: usize>(
    board: &mut Board<'_, R, F, G>,
    active: &mut TileSet,
    recorder: &mut Log,
    engine: &Engine,
) -> Result<Vec<Fresh>> {
    let mut batches: Vec<Batch<F>> = Vec::new();
    loop {
        board.pulse.beat(|| 0.0)?;
        let threads = engine.threads_for(active.len(), TILES_PER_THREAD);
        let share = active.len().div_ceil(threads).max(1);
        batches.resize_with(active.len().div_ceil(share), Batch::default);
        for batch in &mut batches {
            batch.reset(share, Log::LISTENS)?;
        }
        share_out(
            threads,
            batches.iter_mut().zip(active.tiles().chunks(share)),
            |(batch, tiles)| {
                batch.fill(engine.level, board, tiles, Log::LISTENS);
            },
        );

        active.clear();
        let first_wave = board.wave + 1;
        board.wave += HALO as u32;
        for batch in &batches {
            batch.commit(engine.level, board.layout, &mut board.fronts, active);
            if Log::LISTENS {
                dispatch!(engine.level, _simd => batch.report(first_wave, recorder))?;
            }
        }
        if let Some(place) = batches.iter().filter_map(|batch| batch.last_place).max() {
            board.ending.last_wave = first_wave + place as u32;
        }
        let goal_place = batches.iter().filter_map(|batch| batch.goal_place).min();
        board.ending.goal_wave = goal_place.map(|place| first_wave + place as u32);
        if board.is_over() {
            return Ok(Vec::new());
        }

        let cells: usize = batches.iter().map(|batch| batch.cells).sum();
        let thin = match engine.tactic {
            Tactic::Adaptive => cells < THIN * HALO * active.len(),
            Tactic::Tiles => false,
            Tactic::Queue | Tactic::Alternate => true,
        };
        if thin {
            return fresh_words(board.layout, &batches);
        }
    }
}

impl<const F: usize> Batch<F> {
    fn reset(&mut self, tiles: usize, keep_places: bool) -> Result<()> {
        self.changes.clear();
        self.places.clear();
        (self.last_place, self.goal_place, self.cells) = (None, None, 0);
        memory::reserve(&mut self.changes, tiles)?;
        memory::reserve(&mut self.places, if keep_places { tiles } else { 0 })
    }

    /// Not generic over the recorder, so that each rule's kernel is compiled once a level.
    fn fill<R: Rule<F, G>, const G: usize>(
        &mut self,
        level: Level,
        board: &Board<'_, R, F, G>,
        tiles: &[usize],
        keep_places: bool,
    ) {
        dispatch!(level, simd => self.visit(simd, board, tiles, keep_places));
    }

    #[inline(always)]
    fn visit<S: Simd, R: Rule<F, G>, const G: usize>(
        &mut self,
        simd: S,
        board: &Board<'_, R, F, G>,
        tiles: &[usize],
        keep_places: bool,
    ) {
        let fronts = board.fronts.each_ref().map(|front| &**front);
        let mut history = History::new(simd);
        for &tile in tiles {
            let change = round::run::<S, R, F, G>(simd, board.ground, fronts, tile, &mut history);
            let Some(change) = change else { continue };
            let taken = &to_bands(simd, &change.taken[0]);
            if self.last_place != Some(HALO - 1) {
                self.last_place = self.last_place.max(history.last_place(taken));
            }
            let goal = board.goal.and_then(|goal| goal[tile * SIDE + HALO..].first_chunk());
            if let Some(goal) = goal {
                let first = history.first_place(taken, &to_bands(simd, goal));
                self.goal_place = first.into_iter().chain(self.goal_place).min();
            }
            let words = change.taken.as_flattened().iter();
            self.cells += words.map(|cells| cells.count_ones() as usize).sum::<usize>();
            debug_assert!(self.changes.len() < self.changes.capacity(), "`reset` made room");
            self.changes.push(change);
            if keep_places {
                self.places.push(history.places());
            }
        }
    }

    /// Compiled once for each number of fronts.
    #[inline(never)]
    fn commit(
        &self,
        level: Level,
        layout: Layout,
        fronts: &mut [&mut [u64]; F],
        active: &mut TileSet,
    ) {
        dispatch!(level, simd => self.write(simd, layout, fronts, active));
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        layout: Layout,
        fronts: &mut [&mut [u64]; F],
        active: &mut TileSet,
    ) {
        for change in &self.changes {
            let top = (change.tile * SIDE + HALO) as isize;
            let height = layout.height as isize;
            for (front, taken) in fronts.iter_mut().zip(&change.taken) {
                let taken = to_bands(simd, taken);
                merge(simd, front, top, &taken, OWN, 0);
                merge(simd, front, top - height, &taken, SHARED_LEFT, SIDE as i32);
                merge(simd, front, top + height, &taken, SHARED_RIGHT, -(SIDE as i32));
            }
            active.add_frontier(change);
        }
    }

    #[inline(always)]
    fn report(&self, first_wave: u32, recorder: &mut impl Recorder) -> Result<()> {
        for (change, places) in self.changes.iter().zip(&self.places) {
            for (row, &cells) in change.taken[0].iter().enumerate() {
                if cells != 0 {
                    let word = change.tile * SIDE + HALO + row;
                    recorder.record(first_wave, word, cells, places.each_ref().map(|p| p[row]))?;
                }
            }
        }
        Ok(())
    }
}

/// Adds a `part` of each row, moved up by `shift` bits, to the words from `top` on. Copies for a strip
/// before the first or after the last fall off the mask, or into padding that no cell touches.
#[inline(always)]
fn merge<S: Simd>(simd: S, words: &mut [u64], top: isize, taken: &Bands<S>, part: u64, shift: i32) {
    let (up, down) = (shift.max(0) as u32, (-shift).max(0) as u32);
    let mut placed = *taken;
    let mut anything = u64x8::splat(simd, 0);
    for band in &mut placed {
        *band = ((*band & part) << up) >> down;
        anything |= *band;
    }
    if !any(anything) {
        return;
    }
    if let Some(rows) =
        words.get_mut(top as usize..).and_then(|rest| rest.first_chunk_mut::<SIDE>())
    {
        for (rows, band) in rows.chunks_exact_mut(BAND).zip(placed) {
            (u64x8::from_slice(simd, rows) | band).store_slice(rows);
        }
    } else {
        for (index, cells) in (top..).zip(placed.iter().flat_map(|band| band.to_array())) {
            if let Some(word) = words.get_mut(index as usize) {
                *word |= cells;
            }
        }
    }
}

/// Everything that the round took. That is more than its last wave, which does no harm.
fn fresh_words<const F: usize>(layout: Layout, batches: &[Batch<F>]) -> Result<Vec<Fresh>> {
    let mut fresh = Vec::new();
    let changes = batches.iter().flat_map(|batch| &batch.changes);
    for change in changes.filter(|change| change.frontier != [0; 3]) {
        for row in 0..SIDE {
            let cells = change.taken.iter().fold(0, |all, taken| all | taken[row]);
            if cells != 0 {
                let word = change.tile * SIDE + HALO + row;
                memory::push(&mut fresh, Fresh { word, cells })?;
                for (word, cells) in layout.copies(word, cells).into_iter().flatten() {
                    memory::push(&mut fresh, Fresh { word, cells })?;
                }
            }
        }
    }
    Ok(fresh)
}
