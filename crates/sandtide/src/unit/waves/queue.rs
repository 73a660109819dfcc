//! Thin fronts: one wave at a time, over a queue of the words that the last wave changed.

use super::board::Board;
use super::frontier::{Fresh, TileSet};
use super::recorder::Recorder;
use super::rule::{Rows, Rule};
use crate::engine::Tactic;
use crate::unit::layout::{Layout, OWN, SHARED_LEFT, SHARED_RIGHT};
use crate::{Engine, Result, memory};

/// Waves between two looks at whether the front has grown wide.
const PATIENCE: u32 = 32;
/// From this many queued words for each tile, tiles are faster.
const WIDE: usize = 4;
/// A fresh word leads to claims in its own row and the two beside it.
const CLAIMS_PER_WORD: usize = 3;
/// A word's cells stand in its own strip and at most two more.
const COPIES: usize = 3;
/// A strip's own cells and the copies that touch them.
const IN_REACH: u64 = (OWN << 1) | (OWN >> 1);

/// Cells that a front takes in this wave. They are written once all have been found.
#[derive(Clone, Copy)]
struct Claim {
    front: usize,
    word: usize,
    cells: u64,
}

/// A stack in slots that were allocated beforehand.
struct Stack<'a, T> {
    slots: &'a mut [T],
    len: usize,
}

impl<T: Copy> Stack<'_, T> {
    #[inline(always)]
    fn push(&mut self, item: T) {
        self.slots[self.len] = item;
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.slots[self.len])
    }
}

/// Runs waves until it is over, or until the front is wide and `active` holds its tiles.
pub(super) fn advance<R: Rule<F, G>, const F: usize, const G: usize>(
    board: &mut Board<'_, R, F, G>,
    mut fresh: Vec<Fresh>,
    active: &mut TileSet,
    recorder: &mut impl Recorder,
    engine: &Engine,
) -> Result<()> {
    let mut claims = Vec::new();
    let mut queued = fresh.len();
    let patience = if engine.tactic == Tactic::Alternate { 3 } else { PATIENCE };
    while !board.is_over() {
        let room = 2 * queued + 16;
        grow(&mut claims, room * CLAIMS_PER_WORD * F, Claim { front: 0, word: 0, cells: 0 })?;
        grow(&mut fresh, room * CLAIMS_PER_WORD * F * COPIES, Fresh { word: 0, cells: 0 })?;
        let stacks =
            (Stack { slots: &mut fresh, len: queued }, Stack { slots: &mut claims, len: 0 });
        queued = run_waves(board, patience, room, stacks, recorder)?;
        let fresh = &fresh[..queued];
        if queued >= WIDE || board.wave % 1024 < patience {
            board.pulse.beat(|| 0.0)?;
        }
        let least_density = match engine.tactic {
            Tactic::Adaptive => WIDE,
            Tactic::Queue => continue,
            Tactic::Tiles | Tactic::Alternate => 0,
        };
        if fresh.len() >= least_density {
            active.clear();
            for &Fresh { word, cells } in fresh {
                active.add_around(word, word);
                for (word, _) in board.layout.copies(word, cells).into_iter().flatten() {
                    active.add_around(word, word);
                }
            }
            if fresh.len() >= least_density * active.len() {
                break;
            }
        }
    }
    Ok(())
}

fn grow<T: Copy>(slots: &mut Vec<T>, len: usize, blank: T) -> Result<()> {
    let missing = len.saturating_sub(slots.len());
    memory::reserve(slots, missing)?;
    slots.resize(slots.len() + missing, blank);
    Ok(())
}

/// Runs up to `waves` waves, while at most `room` words are fresh. Returns how many then are.
///
/// With one cell a wave, speed depends on keeping the counters and slices in registers. So this
/// works on local copies of them, and never allocates.
#[inline(never)]
fn run_waves<R: Rule<F, G>, const F: usize, const G: usize>(
    board: &mut Board<'_, R, F, G>,
    waves: u32,
    room: usize,
    stacks: (Stack<'_, Fresh>, Stack<'_, Claim>),
    recorder: &mut impl Recorder,
) -> Result<usize> {
    let mut fresh = Stack { slots: &mut *stacks.0.slots, len: stacks.0.len };
    let mut claims = Stack { slots: &mut *stacks.1.slots, len: stacks.1.len };
    let (layout, words) = (board.layout, board.layout.words());
    // One length for all, so that one bounds check serves all.
    let ground = board.ground.map(|layer| &layer[..words]);
    let fronts = board.fronts.each_mut().map(|front| &mut front[..words]);
    let goal = board.goal.map(|goal| &goal[..words]);
    let (mut wave, mut ending) = (board.wave, board.ending);
    for _ in 0..waves {
        debug_assert!(fresh.len <= room, "the stacks have slots for only so many fresh words");
        wave += 1;
        while let Some(word) = fresh.pop() {
            claim_around::<R, F, G>(ground, &fronts, word, &mut claims);
        }
        while let Some(Claim { front, word, cells }) = claims.pop() {
            debug_assert_eq!(
                cells & !(OWN & ground[0][word]),
                0,
                "only own, open cells are claimed"
            );
            // Two neighbors may have made the same claim.
            let untaken = cells & !fronts[front][word];
            if untaken == 0 {
                continue;
            }
            take(layout, fronts[front], Fresh { word, cells }, &mut fresh);
            if front == 0 {
                ending.last_wave = wave;
                recorder.record_wave(wave, word, cells)?;
                if goal.is_some_and(|goal| goal[word] & cells != 0) {
                    std::hint::cold_path();
                    ending.goal_wave = Some(wave);
                }
            }
        }
        if ending.is_final_at(wave) || fresh.len > room {
            break;
        }
    }
    (board.wave, board.ending) = (wave, ending);
    Ok(fresh.len)
}

#[inline(always)]
fn claim_around<R: Rule<F, G>, const F: usize, const G: usize>(
    ground: [&[u64]; G],
    fronts: &[&mut [u64]; F],
    Fresh { word, cells }: Fresh,
    claims: &mut Stack<'_, Claim>,
) {
    let ground = ground.map(|layer| five_rows(layer, word));
    let fronts = fronts.each_ref().map(|front| five_rows(front, word));
    let beside = (cells << 1) | (cells >> 1);
    let vertical = if R::DIAGONAL { cells | beside } else { cells };
    for (row, touched) in [(1, vertical), (2, beside), (3, vertical)] {
        let candidates = touched & OWN & ground[0][row];
        let untaken = || fronts.iter().fold(candidates, |free, front| free & !front[row]);
        if candidates != 0 && untaken() != 0 {
            let rows = fronts.map(|f| Rows { above: f[row - 1], here: f[row], below: f[row + 1] });
            let after = R::advance(ground.map(|layer| layer[row]), rows);
            for (front, (after, before)) in after.into_iter().zip(rows).enumerate() {
                let cells = (after ^ before.here) & OWN;
                if cells != 0 {
                    claims.push(Claim { front, word: word + row - 2, cells });
                }
            }
        }
    }
}

#[inline(always)]
fn five_rows(words: &[u64], middle: usize) -> &[u64; 5] {
    words[middle - 2..middle + 3].try_into().expect("that is five words")
}

/// Adds cells to a front, and queues them wherever they have neighbors.
#[inline(always)]
fn take(layout: Layout, front: &mut [u64], taken: Fresh, fresh: &mut Stack<'_, Fresh>) {
    front[taken.word] |= taken.cells;
    fresh.push(taken);
    if taken.cells & (SHARED_LEFT | SHARED_RIGHT) != 0 {
        let [left, right] = layout.copies(taken.word, taken.cells);
        let mut copy = |copy: Option<(usize, u64)>| {
            let Some((word, cells)) = copy else { return };
            front[word] |= cells;
            if cells & IN_REACH != 0 {
                fresh.push(Fresh { word, cells });
            }
        };
        copy(left);
        copy(right);
    }
}
