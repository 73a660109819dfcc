//! Thin fronts: one wave at a time, over a queue of the words that the last wave changed.

use super::tiles::TileSet;
use super::{Board, Recorder, Rows, Rule};
use crate::engine::Tactic;
use crate::unit::layout::{HALO, OWN, SHARED_LEFT, SHARED_RIGHT};
use crate::{Engine, Result, memory};

/// Waves between two looks at whether the front has grown wide.
const PATIENCE: u32 = 32;
/// From this many queued words for each tile, tiles are faster.
const WIDE: usize = 4;
/// A strip's own cells and the copies that touch them.
const IN_REACH: u64 = OWN << 1 | OWN >> 1;

/// Cells that the last wave took.
#[derive(Clone, Copy)]
pub(super) struct Fresh {
    pub word: usize,
    pub cells: u64,
}

/// Cells that each front takes in this wave. They are written once all have been found.
struct Claim<const F: usize> {
    word: usize,
    cells: [u64; F],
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
    let patience = if engine.tactic == Tactic::Alternate { 3 } else { PATIENCE };
    while !board.is_over() {
        for _ in 0..patience {
            find_claims(board, &fresh, &mut claims)?;
            fresh.clear();
            grant(board, &claims, &mut fresh, recorder)?;
            claims.clear();
            if board.is_over() {
                return Ok(());
            }
        }
        let least_density = match engine.tactic {
            Tactic::Adaptive => WIDE,
            Tactic::Queue => continue,
            Tactic::Tiles | Tactic::Alternate => 0,
        };
        if fresh.len() >= least_density {
            active.clear();
            for &Fresh { word, cells } in &fresh {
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

#[inline(always)]
fn find_claims<R: Rule<F, G>, const F: usize, const G: usize>(
    board: &Board<'_, R, F, G>,
    fresh: &[Fresh],
    claims: &mut Vec<Claim<F>>,
) -> Result<()> {
    for &Fresh { word, cells } in fresh {
        debug_assert!(word >= HALO);
        let ground = board.ground.map(|layer| five_rows(layer, word));
        let fronts = board.fronts.each_ref().map(|front| five_rows(front, word));
        let beside = cells << 1 | cells >> 1;
        let vertical = if R::DIAGONAL { cells | beside } else { cells };
        for (row, touched) in [(1, vertical), (2, beside), (3, vertical)] {
            let held = fronts.iter().fold(0, |held, front| held | front[row]);
            if touched & OWN & ground[0][row] & !held != 0 {
                let rows =
                    fronts.map(|f| Rows { above: f[row - 1], here: f[row], below: f[row + 1] });
                let cells = R::advance(ground.map(|layer| layer[row]), rows);
                memory::push(claims, Claim { word: word + row - 2, cells })?;
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn five_rows(words: &[u64], middle: usize) -> &[u64; 5] {
    words[middle - 2..].first_chunk().expect("masks are padded")
}

#[inline(always)]
fn grant<R: Rule<F, G>, const F: usize, const G: usize>(
    board: &mut Board<'_, R, F, G>,
    claims: &[Claim<F>],
    fresh: &mut Vec<Fresh>,
    recorder: &mut impl Recorder,
) -> Result<()> {
    board.wave += 1;
    for &Claim { word, cells } in claims {
        for (index, front) in board.fronts.iter_mut().enumerate() {
            // Two neighbors may have claimed the same word.
            let cells = cells[index] & OWN & !front[word];
            if cells == 0 {
                continue;
            }
            front[word] |= cells;
            memory::push(fresh, Fresh { word, cells })?;
            if cells & (SHARED_LEFT | SHARED_RIGHT) != 0 {
                for (word, cells) in board.layout.copies(word, cells).into_iter().flatten() {
                    front[word] |= cells;
                    if cells & IN_REACH != 0 {
                        memory::push(fresh, Fresh { word, cells })?;
                    }
                }
            }
            if index == 0 {
                board.ending.last_wave = board.wave;
                recorder.record_wave(board.wave, word, cells)?;
                if board.goal.is_some_and(|goal| goal[word] & cells != 0) {
                    board.ending.goal_wave = Some(board.wave);
                }
            }
        }
    }
    Ok(())
}
