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
    let large: Vec<_> = large_recipes(judge).into_iter().take(cases / 2).collect();
    let small_count = cases - large.len();
    let kinds: Vec<_> =
        judge.kinds().filter(|kind| !matches!(kind, Kind::Largest | Kind::Slowest)).collect();
    let small = (0..small_count).map(move |index| {
        // Sides grow slowly at first: most mistakes show on a handful of cells.
        let share = index as f64 / small_count as f64;
        let side = 3 + (share * share * (SMALL_SIDE - 2) as f64) as usize;
        judge.recipe_within(side + judge.margin(), kinds[index % kinds.len()], seed_of(seed, index))
    });
    let seeded = move |(index, recipe)| Recipe { seed: seed_of(seed, index), ..recipe };
    small.chain((small_count..).zip(large).map(seeded))
}

/// The input that takes the longest, of those that a solution must survive.
pub(crate) fn worst(judge: &Judge, seed: u64) -> Recipe {
    Recipe { seed, ..large_recipes(judge)[0] }
}

/// Their seeds are still to be set.
fn large_recipes(judge: &Judge) -> Vec<Recipe> {
    let (side, long) = (judge.largest_square(), judge.longest_side());
    let both_ways = |short| vec![(long, short), (short, long)];
    let sizes = |kind| match kind {
        _ if !judge.kinds().any(|set| set == kind) => vec![],
        Kind::Slowest if !judge.is_timed() => vec![],
        // Where the cells are limited too, the longest sides are not those of the largest square.
        Kind::Slowest if side < long => {
            [vec![(side, side)], both_ways(side * side / long)].concat()
        }
        Kind::Thin => both_ways(2 + judge.margin() / 2),
        // A hundred such grids fill an input.
        Kind::SeveralCases => vec![(100, 200)],
        _ => vec![(side, side)],
    };
    let recipes = |kind| {
        sizes(kind).into_iter().map(move |(rows, cols)| Recipe { kind, rows, cols, seed: 0 })
    };
    LARGE_KINDS.into_iter().flat_map(recipes).collect()
}
