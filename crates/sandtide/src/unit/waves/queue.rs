//! Thin fronts: one wave at a time, over a queue of the words that the last wave changed.

use super::board::{Board, Ending};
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
/// The first and the last of its own cells.
const EDGES: u64 = OWN & !((OWN << 1) & (OWN >> 1));
/// A front of one word is followed for this many waves at a time.
const LONE_WAVES: u32 = 256;

/// Cells that a front takes in this wave. They are written once all have been found.
#[derive(Clone, Copy, Default)]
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
    let mut turns = 0usize;
    while !board.is_over() {
        let room = 2 * queued + 16;
        grow(&mut claims, room * CLAIMS_PER_WORD * F, Claim::default())?;
        grow(&mut fresh, room * CLAIMS_PER_WORD * F * COPIES, Fresh { word: 0, cells: 0 })?;
        let stacks =
            (Stack { slots: &mut fresh, len: queued }, Stack { slots: &mut claims, len: 0 });
        queued = run_waves(board, patience, room, stacks, recorder)?;
        let fresh = &fresh[..queued];
        turns += 1;
        if queued >= WIDE || turns.is_multiple_of(32) {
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
    let mut masks = Masks::of(board);
    for _ in 0..waves {
        debug_assert!(fresh.len <= room, "the stacks have slots for only so many fresh words");
        if fresh.len == 1 {
            fresh.slots[0] = masks.follow::<R>(fresh.slots[0], recorder)?;
        }
        masks.wave += 1;
        while let Some(word) = fresh.pop() {
            masks.claim_around::<R>(
                word,
                #[inline(always)]
                |claim| claims.push(claim),
            );
        }
        while let Some(claim @ Claim { front, word, cells }) = claims.pop() {
            // Two neighbors may have made the same claim.
            if cells & !masks.fronts[front][word] != 0 {
                fresh.push(Fresh { word, cells });
                masks.take(
                    claim,
                    recorder,
                    #[inline(always)]
                    |copy| fresh.push(copy),
                )?;
            }
        }
        if masks.ending.is_final_at(masks.wave) || fresh.len > room {
            break;
        }
    }
    (board.wave, board.ending) = (masks.wave, masks.ending);
    Ok(fresh.len)
}

/// A [`Board`] as a local variable.
struct Masks<'a, const F: usize, const G: usize> {
    layout: Layout,
    ground: [&'a [u64]; G],
    fronts: [&'a mut [u64]; F],
    goal: Option<&'a [u64]>,
    wave: u32,
    ending: Ending,
}

impl<'a, const F: usize, const G: usize> Masks<'a, F, G> {
    #[inline(always)]
    fn of<R>(board: &'a mut Board<'_, R, F, G>) -> Self {
        // One length for all, so that one bounds check serves all.
        let words = board.layout.words();
        Self {
            layout: board.layout,
            ground: board.ground.map(|layer| &layer[..words]),
            fronts: board.fronts.each_mut().map(|front| &mut front[..words]),
            goal: board.goal.map(|goal| &goal[..words]),
            wave: board.wave,
            ending: board.ending,
        }
    }

    /// Runs the waves in which one fresh word leads to one other, without the stacks, and returns the
    /// last. It leaves the wave that reaches the goal or a strip's edge to them.
    #[inline(always)]
    fn follow<R: Rule<F, G>>(
        &mut self,
        mut fresh: Fresh,
        recorder: &mut impl Recorder,
    ) -> Result<Fresh> {
        let mut last_word = fresh.word;
        for _ in 0..LONE_WAVES {
            // A front that runs down a column would only lose by trying.
            if std::mem::replace(&mut last_word, fresh.word) == fresh.word {
                fresh = self.run_along_row::<R>(fresh, recorder)?;
            }
            let (mut count, mut claim) = (0, Claim::default());
            self.claim_around::<R>(
                fresh,
                #[inline(always)]
                |found| (count, claim) = (count + 1, found),
            );
            let Claim { front, word, cells } = claim;
            if count != 1 || front != 0 || cells & EDGES != 0 || self.is_goal(claim) {
                break;
            }
            self.wave += 1;
            self.take(claim, recorder, |_| {
                debug_assert!(false, "only edges have copies in reach")
            })?;
            fresh = Fresh { word, cells };
        }
        Ok(fresh)
    }

    /// The same while the first front moves within the fresh word. All that the rule reads then stays in registers.
    #[inline(always)]
    fn run_along_row<R: Rule<F, G>>(
        &mut self,
        Fresh { word, mut cells }: Fresh,
        recorder: &mut impl Recorder,
    ) -> Result<Fresh> {
        let ground = self.ground.map(|layer| five_rows(layer, word));
        let fronts = self.fronts.each_ref().map(|front| five_rows(front, word));
        let free =
            |row: usize| fronts.iter().fold(ground[0][row], |free, front| free & !front[row]);
        let turnings = (free(1) | free(3)) & OWN;
        let turnings =
            if R::DIAGONAL { turnings | turnings << 1 | turnings >> 1 } else { turnings };
        if cells & turnings != 0 {
            return Ok(Fresh { word, cells });
        }
        let stops = EDGES | self.goal.map_or(0, |goal| goal[word]);
        let ground = ground.map(|layer| layer[2]);
        let mut rows = fronts.map(|own| Rows { above: own[1], here: own[2], below: own[3] });
        while cells & turnings == 0 {
            let after = R::advance(ground, rows);
            let taken: [u64; F] = std::array::from_fn(|own| (after[own] ^ rows[own].here) & OWN);
            let all = taken.iter().fold(0, |all, own| all | own);
            if taken[0] == 0 || all & stops != 0 {
                break;
            }
            self.wave += 1;
            self.ending.last_wave = self.wave;
            recorder.record_wave(self.wave, word, taken[0])?;
            for (row, taken) in rows.iter_mut().zip(taken) {
                row.here |= taken;
            }
            cells = all;
        }
        for (front, row) in rows.into_iter().enumerate() {
            let cells = row.here ^ self.fronts[front][word];
            self.write(Claim { front, word, cells }, |_| {});
        }
        Ok(Fresh { word, cells })
    }

    #[inline(always)]
    fn claim_around<R: Rule<F, G>>(
        &self,
        Fresh { word, cells }: Fresh,
        mut claim: impl FnMut(Claim),
    ) {
        let ground = self.ground.map(|layer| five_rows(layer, word));
        let fronts = self.fronts.each_ref().map(|front| five_rows(front, word));
        let beside = (cells << 1) | (cells >> 1);
        let vertical = if R::DIAGONAL { cells | beside } else { cells };
        for (row, touched) in [(1, vertical), (2, beside), (3, vertical)] {
            let candidates = touched & OWN & ground[0][row];
            if fronts.iter().fold(candidates, |free, front| free & !front[row]) != 0 {
                let rows =
                    fronts.map(|f| Rows { above: f[row - 1], here: f[row], below: f[row + 1] });
                let after = R::advance(ground.map(|layer| layer[row]), rows);
                for (front, (after, before)) in after.into_iter().zip(rows).enumerate() {
                    let cells = (after ^ before.here) & OWN;
                    debug_assert_eq!(cells & !ground[0][row], 0, "only open cells are claimed");
                    if cells != 0 {
                        claim(Claim { front, word: word + row - 2, cells });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, claim: Claim) -> bool {
        self.goal.is_some_and(|goal| goal[claim.word] & claim.cells != 0)
    }

    /// Adds cells to a front, and tells of the copies of them that have neighbors in their own strips.
    #[inline(always)]
    fn take(
        &mut self,
        claim @ Claim { front, word, cells }: Claim,
        recorder: &mut impl Recorder,
        in_reach: impl FnMut(Fresh),
    ) -> Result<()> {
        if front == 0 {
            self.ending.last_wave = self.wave;
            recorder.record_wave(self.wave, word, cells)?;
            if self.is_goal(claim) {
                std::hint::cold_path();
                self.ending.goal_wave = Some(self.wave);
            }
        }
        self.write(claim, in_reach);
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, Claim { front, word, cells }: Claim, mut in_reach: impl FnMut(Fresh)) {
        let front = &mut *self.fronts[front];
        front[word] |= cells;
        if cells & (SHARED_LEFT | SHARED_RIGHT) != 0 {
            let [left, right] = self.layout.copies(word, cells);
            let mut copy = |copy: Option<(usize, u64)>| {
                let Some((word, cells)) = copy else { return };
                front[word] |= cells;
                if cells & IN_REACH != 0 {
                    in_reach(Fresh { word, cells });
                }
            };
            copy(left);
            copy(right);
        }
    }
}

#[inline(always)]
fn five_rows(words: &[u64], middle: usize) -> &[u64; 5] {
    words[middle - 2..middle + 3].try_into().expect("that is five words")
}
