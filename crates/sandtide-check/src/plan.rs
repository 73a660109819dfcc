//! Which inputs to try: small ones first, so that a failure is easy to read, and the worst last.

use sandtide_puzzles::judge::{Judge, Kind, Recipe};

/// The longest side of a small input.
const SMALL_SIDE: usize = 24;

/// The order of the inputs of full size. Those that break the most solutions come first.
const LARGE_KINDS: [Kind; 9] = [
    Kind::Slowest,
    Kind::Largest,
    Kind::ManySources,
    Kind::ManySources,
    Kind::Random,
    Kind::Maze,
    Kind::Tie,
    Kind::Thin,
    Kind::SeveralCases,
];

/// Each input has a seed of its own, so that `generate` can make it alone.
pub(crate) fn seed_of(check_seed: u64, index: usize) -> u64 {
    check_seed.wrapping_mul(1_000_000).wrapping_add(index as u64)
}

pub(crate) fn recipes(judge: &Judge, cases: usize, seed: u64) -> impl Iterator<Item = Recipe> {
    let large: Vec<_> = large_kinds(judge).take(cases / 2).collect();
    let small_count = cases - large.len();
    let kinds: Vec<_> =
        judge.kinds().filter(|kind| !matches!(kind, Kind::Largest | Kind::Slowest)).collect();
    let small = (0..small_count).map(move |index| {
        // Sides grow slowly at first: most mistakes show on a handful of cells.
        let share = index as f64 / small_count as f64;
        let side = 3 + (share * share * (SMALL_SIDE - 2) as f64) as usize;
        judge.recipe_within(side + judge.margin(), kinds[index % kinds.len()], seed_of(seed, index))
    });
    let large = (small_count..)
        .zip(large)
        .map(move |(index, kind)| full_size(judge, kind, seed_of(seed, index)));
    small.chain(large)
}

/// The input that takes the longest, of those that a solution must survive.
pub(crate) fn worst(judge: &Judge, seed: u64) -> Recipe {
    full_size(judge, large_kinds(judge).next().unwrap_or(Kind::Largest), seed)
}

fn large_kinds(judge: &Judge) -> impl Iterator<Item = Kind> {
    let is_set = |kind| judge.kinds().any(|other| other == kind);
    LARGE_KINDS
        .into_iter()
        .filter(move |&kind| is_set(kind) && (kind != Kind::Slowest || judge.is_timed()))
}

fn full_size(judge: &Judge, kind: Kind, seed: u64) -> Recipe {
    let side = judge.largest_square();
    match kind {
        Kind::Thin => {
            let (thin, long) = (judge.recipe(kind, seed), judge.longest_side());
            if thin.rows > thin.cols {
                Recipe { rows: long, ..thin }
            } else {
                Recipe { cols: long, ..thin }
            }
        }
        // A hundred such grids fill an input.
        Kind::SeveralCases => Recipe { kind, rows: 100, cols: 200, seed },
        _ => Recipe { kind, rows: side, cols: side, seed },
    }
}
