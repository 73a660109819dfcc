//! How slow this machine is, so that a right solution is not held to a faster one's time.
//!
//! This crate must be fully optimized in every profile, or the measure is one of the build.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SIDE: usize = 256;
/// Each is shorter than a scheduler's turn, so that most run undisturbed on a busy machine.
const ROUNDS: usize = 15;
/// A machine whose rounds take no longer than this gets the limits unscaled.
const FAST_ROUND: Duration = Duration::from_micros(400);
/// Factors are multiples of this, so that one machine mostly gets the same.
const STEP: f64 = 0.5;

/// What the default time limits are multiplied by here. It is at least 1, and takes about 10 ms to measure.
pub fn time_factor() -> f64 {
    let walls = scattered_walls();
    // Fresh memory costs a virtual machine more than the search does, so all rounds share theirs.
    let mut queue = Vec::with_capacity(walls.len());
    let mut is_closed = walls.clone();
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        is_closed.copy_from_slice(&walls);
        let start = Instant::now();
        black_box(flood(black_box(&mut is_closed), &mut queue));
        rounds.push(start.elapsed());
    }
    factor_of(rounds)
}

fn factor_of(mut rounds: Vec<Duration>) -> f64 {
    rounds.sort();
    let slowness = rounds[rounds.len() / 2].div_duration_f64(FAST_ROUND);
    ((slowness / STEP).ceil() * STEP).max(1.0)
}

/// A border, and a quarter of the cells within it, in no order that a processor can predict.
fn scattered_walls() -> Vec<bool> {
    let mut dice = oorandom::Rand32::new(0);
    let is_wall = |cell: usize| {
        let is_border = [cell / SIDE, cell % SIDE].iter().any(|&at| at == 0 || at == SIDE - 1);
        is_border || dice.rand_range(0..4) == 0
    };
    (0..SIDE * SIDE).map(is_wall).collect()
}

/// The work of a plain solution: a breadth-first search from the middle. Gives the cells that it reaches.
fn flood(is_closed: &mut [bool], queue: &mut Vec<usize>) -> usize {
    queue.clear();
    queue.push(SIDE * SIDE / 2 + SIDE / 2);
    let mut done = 0;
    while let Some(&cell) = queue.get(done) {
        done += 1;
        for near in [cell - SIDE, cell - 1, cell + 1, cell + SIDE] {
            if !is_closed[near] {
                is_closed[near] = true;
                queue.push(near);
            }
        }
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factor(slowness: &[f64]) -> f64 {
        factor_of(slowness.iter().map(|&times| FAST_ROUND.mul_f64(times)).collect())
    }

    #[test]
    fn the_factor_follows_the_usual_round_and_never_shortens_a_limit() {
        assert_eq!(factor(&[0.2, 0.3, 0.3]), 1.0);
        assert_eq!(factor(&[2.9, 2.7, 2.8]), 3.0);
        assert_eq!(factor(&[1.1, 40.0, 1.2]), 1.5);
    }

    #[test]
    fn the_search_covers_most_of_its_grid() {
        assert!(flood(&mut scattered_walls(), &mut Vec::new()) > SIDE * SIDE * 2 / 3);
    }
}
