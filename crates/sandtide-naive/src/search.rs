//! Dijkstra's search with real costs, one step at a time.
//!
//! Single precision is imitated by rounding after every operation, which gives the same bits.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::waves::{At, Table, map};

const INF: f64 = f64::INFINITY;

/// Everything that decides a step.
#[derive(Clone, Debug)]
pub struct World {
    /// For a flood, each cell's floor instead.
    pub cost: Table<f64>,
    /// Heights, if there is slope.
    pub elevation: Option<Table<f64>>,
    /// When each cell is taken.
    pub hazard: Option<Table<f64>>,
    /// Cells that the hazard never takes.
    pub safe: Vec<At>,
    /// How much sooner the hazard comes.
    pub margin: f64,
    /// The cells' height in each row.
    pub heights: Vec<f64>,
    /// The cells' width in each row.
    pub widths: Vec<f64>,
    /// Whether there are 8 neighbors.
    pub diagonal: bool,
    /// How many of a diagonal step's side cells must be open.
    pub open_sides: usize,
    /// Whether to round to `f32`.
    pub single: bool,
    /// Whether the last column lies beside the first.
    pub wraps: bool,
}

struct Earliest(f64, At);

impl Ord for Earliest {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Earliest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Earliest {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Earliest {}

impl World {
    /// Rounds to the working precision.
    pub fn round(&self, value: f64) -> f64 {
        if self.single { f64::from(value as f32) } else { value }
    }

    /// Whether a cell cannot be entered.
    pub fn is_wall(&self, (row, col): At) -> bool {
        !self.cost[row][col].is_finite()
            || self.elevation.as_ref().is_some_and(|z| !z[row][col].is_finite())
    }

    /// The time from which a walker may not be in a cell.
    pub fn closes(&self, at: At) -> f64 {
        match &self.hazard {
            _ if self.is_wall(at) => -INF,
            Some(hazard) if !self.safe.contains(&at) && !hazard[at.0][at.1].is_nan() => {
                self.round(hazard[at.0][at.1] - self.margin)
            }
            _ => INF,
        }
    }

    /// The cell so many rows and columns away, if there is one.
    pub fn moved(&self, (row, col): At, (down, right): (isize, isize)) -> Option<At> {
        let (rows, cols) = (self.cost.len() as isize, self.cost[0].len() as isize);
        let (row, col) = (row as isize + down, col as isize + right);
        let is_inside = (0..rows).contains(&row) && (self.wraps || (0..cols).contains(&col));
        is_inside.then(|| (row as usize, col.rem_euclid(cols) as usize))
    }

    /// Whether one step leads from `a` to `b`.
    pub fn are_neighbors(&self, a: At, b: At) -> bool {
        let (down, across) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
        let across = if self.wraps { across.min(self.cost[0].len() - across) } else { across };
        down.max(across) == 1 && (self.diagonal || down + across == 1)
    }

    fn length(&self, a: At, b: At) -> f64 {
        let down = (self.heights[a.0] + self.heights[b.0]) / 2.0;
        let across = (self.widths[a.0] + self.widths[b.0]) / 2.0;
        match (a.0 == b.0, a.1 == b.1) {
            (true, _) => across,
            (_, true) => down,
            _ => (down * down + across * across).sqrt(),
        }
    }

    /// The time to walk from `a` to `b`.
    pub fn duration(&self, a: At, b: At) -> f64 {
        let r = |value| self.round(value);
        let flat = r(r(self.cost[a.0][a.1] + self.cost[b.0][b.1]) * r(self.length(a, b) / 2.0));
        let Some(z) = &self.elevation else { return flat };
        let rise = r(z[b.0][b.1] - z[a.0][a.1]);
        let exponent =
            r(rise.abs() * r(3.5 / self.length(a, b))).min(if self.single { 80.0 } else { 700.0 });
        let uphill = self.exp(exponent);
        r(flat
            * match () {
                _ if rise >= 0.0 => uphill,
                _ if exponent < r(0.175) => r(1.0 / uphill),
                _ => r(uphill * r(0.704_688_089_718_713_4)),
            })
    }

    /// The model fixes one exponential: the even and odd terms of a Taylor series, after taking out powers of two.
    fn exp(&self, x: f64) -> f64 {
        let r = |value| self.round(value);
        let doublings = r(x * r(std::f64::consts::LOG2_E)).round_ties_even();
        let rest =
            r(r(x - r(doublings * 0.693_359_375)) - r(doublings * r(-2.121_944_400_546_905_8e-4)));
        let term = |n: u64| r(1.0 / (1..=n).product::<u64>() as f64);
        let series = |parity: u64| {
            let powers = (0..if self.single { 4u64 } else { 6 }).rev().map(|n| 2 * n + parity);
            powers.fold(0.0, |sum, n| r(r(sum * r(rest * rest)) + term(n)))
        };
        r(series(0) + r(series(1) * rest)) * f64::from_bits((1023 + doublings as u64) << 52)
    }

    /// The time by which the step from `a` to `b` must be half done.
    pub fn gate(&self, a: At, b: At) -> f64 {
        let mut sides = [self.closes((a.0, b.1)), self.closes((b.0, a.1))];
        sides.sort_by(|x, y| y.total_cmp(x));
        let has_corner = a.0 != b.0 && a.1 != b.1 && self.open_sides > 0;
        self.closes(a).min(if has_corner { sides[self.open_sides - 1] } else { INF })
    }

    /// When a walker who leaves `a` at `time` is in `b`, or +∞ if that step is not allowed.
    pub fn walk(&self, time: f64, a: At, b: At) -> f64 {
        let duration = self.duration(a, b);
        let (halfway, arrival) =
            (self.round(time + self.round(duration / 2.0)), self.round(time + duration));
        if halfway < self.gate(a, b) && arrival < self.closes(b) { arrival } else { INF }
    }

    fn search(
        &self,
        seeds: impl Iterator<Item = (At, f64)>,
        arrive: impl Fn(f64, At, At) -> f64,
    ) -> Table<f64> {
        let mut times = map(&self.cost, |_| INF);
        let mut heap: BinaryHeap<_> = seeds.map(|(at, time)| Earliest(time, at)).collect();
        while let Some(Earliest(time, (row, col))) = heap.pop() {
            if time >= times[row][col] || self.is_wall((row, col)) {
                continue;
            }
            times[row][col] = time + 0.0;
            for (r, c) in (0..9).filter_map(|at| self.moved((row, col), (at / 3 - 1, at % 3 - 1))) {
                if times[r][c] == INF
                    && self.are_neighbors((row, col), (r, c))
                    && !self.is_wall((r, c))
                {
                    heap.push(Earliest(arrive(time, (row, col), (r, c)), (r, c)));
                }
            }
        }
        times
    }

    /// The earliest time at each cell. If `inward`, each step is charged in the other direction.
    pub fn spread(&self, sources: &[(At, f64)], inward: bool) -> Table<f64> {
        let seeds = sources.iter().copied().filter(|&(at, time)| time < self.closes(at));
        self.search(
            seeds,
            |time, a, b| if inward { self.walk(time, b, a) } else { self.walk(time, a, b) },
        )
    }

    /// The time before which one must leave each cell.
    pub fn deadline(&self) -> Table<f64> {
        let negated = self.search(self.safe.iter().map(|&at| (at, -INF)), |later, next, cell| {
            let duration = self.duration(cell, next);
            -(-later - duration).min(self.gate(cell, next) - duration / 2.0)
        });
        map(&negated, |negated| 0.0 - negated)
    }

    /// When water that moves at `speed` covers each cell.
    pub fn flood(&self, sources: &[At], speed: f64) -> Table<f64> {
        let seeds = sources.iter().map(|&(row, col)| ((row, col), self.cost[row][col]));
        self.search(seeds, |time, a, b| {
            self.round(time + self.round(self.length(a, b) / speed)).max(self.cost[b.0][b.1])
        })
    }
}
