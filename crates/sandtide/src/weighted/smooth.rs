//! Straightens a chain of links into a few lines.

use crate::Grid;

/// A row and a column. Where the grid wraps, columns count on past its edge.
pub(super) type Point = [i64; 2];

/// A line may pass this many cells from the chain, and this share of its own length more.
const LEEWAY: f64 = 3.0;
const LEEWAY_SHARE: f64 = 0.01;
/// Its mean cost may be this many times the chain's, which is longer.
const DEARER: f64 = 1.01;

/// The positions in a chain of the points to keep, its ends included. The lines between them touch no wall,
/// and keep to ground that is as cheap as the chain's. None spans more columns than `widest`. This takes O(n log n).
pub(super) fn corners(chain: &[Point], costs: &Grid<f32>, widest: i64) -> Vec<usize> {
    let mut kept = vec![0];
    while let Some(&from) = kept.last().filter(|&&from| from + 1 < chain.len()) {
        let can_reach = |to: usize| {
            (chain[to][1] - chain[from][1]).abs() <= widest && is_shortcut(&chain[from..=to], costs)
        };
        let (mut good, mut bad) = (from + 1, chain.len());
        while good + 1 < bad {
            // Twice as far until that fails, and then by halves.
            let to = if bad == chain.len() {
                (2 * good - from).min(bad - 1)
            } else {
                good.midpoint(bad)
            };
            *if can_reach(to) { &mut good } else { &mut bad } = to;
        }
        kept.push(good);
    }
    kept
}

fn is_shortcut(chain: &[Point], costs: &Grid<f32>) -> bool {
    let (from, to) = (chain[0], chain[chain.len() - 1]);
    let (span, [down, right]) =
        (length(from, to), [0, 1].map(|axis| (to[axis] - from[axis]) as f64));
    let off_line = |at: &Point| {
        ((at[0] - from[0]) as f64 * right - (at[1] - from[1]) as f64 * down).abs() / span
    };
    if !chain.iter().all(|at| off_line(at) <= LEEWAY + LEEWAY_SHARE * span) {
        return false;
    }
    let (cost, total) = chain.array_windows().fold((0.0, 0.0), |(cost, total), &[from, to]| {
        (cost + length(from, to) * mean_cost(from, to, costs).0, total + length(from, to))
    });
    let (mean, grazes_a_wall) = mean_cost(from, to, costs);
    !grazes_a_wall && mean.is_finite() && mean <= DEARER * cost / total
}

fn length(from: Point, to: Point) -> f64 {
    (((to[0] - from[0]) as f64).powi(2) + ((to[1] - from[1]) as f64).powi(2)).sqrt()
}

/// Along the line between two centers. Also tells whether it passes through a corner of a wall.
fn mean_cost(from: Point, to: Point, costs: &Grid<f32>) -> (f64, bool) {
    let cols = costs.shape().cols() as i64;
    let cost = |[row, col]: Point| f64::from(costs[(row as usize, col.rem_euclid(cols) as usize)]);
    let [extent, sign] =
        [i64::abs, i64::signum].map(|part| [0, 1].map(|axis| part(to[axis] - from[axis])));
    // The way is counted in units so small that it meets every edge at a whole number of them.
    let whole = 2 * extent[0].max(1) * extent[1].max(1);
    let per_cell = extent.map(|cells| if cells == 0 { 4 * whole } else { whole / cells });
    let (mut at, mut edges, mut done) = (from, per_cell.map(|units| units / 2), 0);
    let (mut sum, mut grazes_a_wall) = (0.0, false);
    loop {
        let next = edges[0].min(edges[1]).min(whole);
        (sum, done) = (sum + cost(at) * (next - done) as f64, next);
        if done == whole {
            return (sum / whole as f64, grazes_a_wall);
        }
        if edges[0] == edges[1] {
            grazes_a_wall |=
                (cost([at[0] + sign[0], at[1]]) + cost([at[0], at[1] + sign[1]])).is_infinite();
        }
        for axis in [0, 1] {
            if edges[axis] == next {
                (at[axis], edges[axis]) = (at[axis] + sign[axis], next + per_cell[axis]);
            }
        }
    }
}
