//! Generated inputs are valid, varied and fixed by their seed. Grading and shrinking keep the rules.

use std::collections::HashMap;

use sandtide::unit::{self, Mask};
use sandtide::{Engine, Grid};
use sandtide_puzzles::judge::{Judge, Kind, Recipe, Sample, Trial};
use sandtide_puzzles::{Detail, Outcome, Puzzle};

fn judge(name: &str) -> Judge {
    Judge::named(name, Engine::default()).unwrap()
}

fn judges() -> impl Iterator<Item = Judge> {
    Puzzle::all().iter().map(Puzzle::name).chain(["uva-11624"]).map(judge)
}

fn outcome(judge: &Judge, text: &str) -> Outcome {
    judge.puzzle().solve(text.as_bytes(), Detail::Answer, &Engine::default()).unwrap().cases[0]
        .outcome
}

/// The judges' guarantees, read off the text and its answers.
#[track_caller]
fn assert_valid(judge: &Judge, sample: &Sample) {
    let (name, text) = (judge.puzzle().name(), judge.text(sample));
    let solution =
        judge.puzzle().solve(text.as_bytes(), Detail::Answer, &Engine::default()).unwrap();
    assert_eq!(solution.output(), judge.answer(sample).unwrap(), "{text}");
    assert!(
        solution.cases.len() == 1
            || sample.cell_count() <= 2_000_000 && solution.cases.len() <= 100
    );
    let sides = match name {
        "sandcastle" | "tomatoes" => 2..=1000,
        "hedgehog" => 1..=50,
        "oranges" => 1..=10,
        "paper-rolls" => 1..=140,
        "mecho" => 2..=800,
        "spreading-fire" => 2..=300,
        "cheese" => 3..=100,
        "cheese-two-sides" => 5..=100,
        "iceberg" => 3..=300,
        "swan-lake" => 1..=1500,
        _ => 1..=1000,
    };
    assert!(
        sample.shapes().all(|shape| sides.contains(&shape.rows()) && sides.contains(&shape.cols()))
    );
    let rows: Vec<_> = text.lines().skip(1).collect();
    let keeps_promise = match name {
        "sandcastle" => {
            [rows[0], rows[rows.len() - 1]].concat().chars().all(|cell| cell == '.')
                && rows.iter().all(|row| row.starts_with('.') && row.ends_with('.'))
        }
        "cheese" | "cheese-two-sides" | "iceberg" => {
            let numbers = |row: &&str| row.split(' ').map(|cell| cell.parse().unwrap()).collect();
            let grid: Vec<Vec<u8>> = rows.iter().map(numbers).collect();
            let standing = grid.concat().iter().filter(|&&cell| cell > 0).count();
            [&grid[0], &grid[grid.len() - 1]].into_iter().flatten().all(|&cell| cell == 0)
                && grid.iter().all(|row| row[0] == 0 && row[row.len() - 1] == 0)
                && (1..=10_000).contains(&standing)
                && (name != "iceberg" || !sandtide_naive::thaw::is_split(&grid))
        }
        "tomatoes" => rows.join(" ").split(' ').any(|cell| cell != "-1"),
        "spreading-fire" => {
            text.starts_with("[[0") && text.ends_with("0]]\n") && sample.cell_count() <= 20_000
        }
        // With hives as trees the bear gets home; with hives as home, so too.
        "mecho" => {
            let reaches_hive = text.match_indices('H').any(|(at, _)| {
                let mut grid = text.replace(['H', 'D'], "T");
                grid.replace_range(at..=at, "D");
                outcome(judge, &grid) == Outcome::Unlimited
            });
            reaches_hive && outcome(judge, &text.replace('H', "T")) == Outcome::Unlimited
        }
        _ => true,
    };
    assert!(keeps_promise, "{name}:\n{text}");
}

#[test]
fn every_kind_is_valid_at_every_small_size() {
    for judge in judges() {
        let mut made = 0;
        for kind in judge.kinds() {
            for (rows, cols, seed) in (0..7 * 7 * 3).map(|at| (at % 7, at / 7 % 7, at as u64)) {
                if let Ok(sample) = judge.generate(Recipe { kind, rows, cols, seed }) {
                    assert_valid(&judge, &sample);
                    made += 1;
                }
            }
            (0..20).for_each(|seed| {
                assert_valid(&judge, &judge.generate(judge.recipe_within(30, kind, seed)).unwrap());
            });
        }
        assert!(made >= 12 * judge.kinds().count(), "{}", judge.name());
    }
}

#[test]
fn the_slowest_inputs_are_valid_and_take_most_of_the_grid() {
    for (name, least) in [
        ("sandcastle", 998 * 998),
        ("hedgehog", 1200),
        ("tomatoes", 500_000),
        ("maze-fire", 490_000),
        ("monsters", 490_000),
        ("mecho", 160_000),
        ("spreading-fire", 9000),
        ("cheese-two-sides", 90),
        ("swan-lake", 1499),
    ] {
        let judge = judge(name);
        let sample = judge.generate(judge.recipe(Kind::Slowest, 0)).unwrap();
        assert_valid(&judge, &sample);
        let outcome = outcome(&judge, &judge.text(&sample));
        assert!(matches!(outcome, Outcome::Value(value) if value >= least), "{name}: {outcome:?}");
    }
    let judge = judge("building-fire");
    let sample = judge
        .generate(Recipe { kind: Kind::SeveralCases, rows: 1000, cols: 1000, seed: 0 })
        .unwrap();
    assert_valid(&judge, &sample);
    assert_eq!(sample.cell_count(), 2_000_000);
}

#[test]
fn random_answers_are_well_spread() {
    for judge in judges() {
        let mut counts = HashMap::new();
        for seed in 0..200 {
            let text = judge.text(&judge.generate(judge.recipe(Kind::Random, seed)).unwrap());
            *counts.entry(format!("{:?}", outcome(&judge, &text))).or_insert(0) += 1;
        }
        assert!(
            counts.len() >= 8 && counts.values().all(|&count| count <= 75),
            "{}: {counts:?}",
            judge.name()
        );
    }
}

#[test]
fn a_seed_gives_the_same_input_on_every_engine_and_in_every_version() {
    for engine in Engine::every_variant() {
        // What each release added has its own, so that no earlier one ever changes.
        let mut hashes = [0_u64; 3];
        for (index, puzzle) in Puzzle::all().iter().enumerate() {
            let judge = Judge::named(puzzle.name(), engine.clone()).unwrap();
            for (kind, side) in judge.kinds().flat_map(|kind| [(kind, 8), (kind, 90)]) {
                let text = judge.text(&judge.generate(judge.recipe_within(side, kind, 1)).unwrap());
                let hash = match kind {
                    Kind::Pursuit => &mut hashes[2],
                    _ if index >= 10 || !Kind::ALL[..12].contains(&kind) => &mut hashes[1],
                    _ => &mut hashes[0],
                };
                *hash = text
                    .bytes()
                    .fold(*hash, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
            }
        }
        assert_eq!(
            hashes,
            [10897465996798558758, 8988364962810101818, 6924290549442148265],
            "{engine:?}"
        );
    }
}

#[test]
fn a_check_has_a_dry_way_of_full_size_and_only_valid_inputs() {
    for (name, least) in [("hedgehog", 1272), ("maze-fire", 490_000), ("monsters", 490_000)] {
        let judge = judge(name);
        let dry = judge.plan(120, 3).unwrap().find(|recipe| recipe.kind == Kind::Dry).unwrap();
        let text = judge.text(&judge.generate(dry).unwrap());
        assert!(!text.contains(['*', 'F', 'M']));
        assert!(matches!(outcome(&judge, &text), Outcome::Value(value) if value >= least));
    }
    for judge in ["cheese", "cheese-two-sides", "iceberg", "spreading-fire"].map(judge) {
        for recipe in judge.plan(120, 0).unwrap() {
            let sample = judge.generate(recipe).unwrap();
            assert_valid(&judge, &sample);
            assert_eq!(judge.read(judge.text(&sample).as_bytes()).unwrap(), sample);
        }
    }
}

#[test]
fn an_impossible_recipe_names_the_rule() {
    for (name, kind, rows, cols, cause) in [
        ("hedgehog", Kind::Random, 51, 2, "sides from 1 to 50"),
        ("hedgehog", Kind::Random, 1, 1, "the start and the den"),
        ("mecho", Kind::Random, 3, 4, "a square grid"),
        ("spreading-fire", Kind::Random, 300, 300, "at most 20000 cells"),
        ("sandcastle", Kind::Maze, 5, 5, "its kinds are random, tiny"),
    ] {
        let error = judge(name).generate(Recipe { kind, rows, cols, seed: 0 }).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn any_safe_path_is_right_and_any_other_is_told_why() {
    let judge = judge("monsters");
    let sample = judge.generate(Recipe { kind: Kind::Largest, rows: 5, cols: 5, seed: 0 }).unwrap();
    assert_eq!(judge.text(&sample), "5 5\n#####\n#MA.#\n#...#\n#...#\n###.#\n");
    for right in ["YES 4 RDDD", "YES\r\n4\r\nDDRD\r\n\r\n"] {
        assert_eq!(judge.grade(&sample, right).unwrap(), None);
    }
    for (wrong, cause) in [
        ("NO", ""),
        ("", "ends too early"),
        ("YES RDDD", "length must follow"),
        ("YES 5 RDDD", "has 4 moves"),
        ("YES 3 RDD", "does not end on the border"),
        ("YES 1 U", "move 1 ('U') runs into a wall"),
        ("YES 5 RDDDD", "move 5 ('D') leaves the grid"),
        ("YES 6 RLRDDD", "move 2 ('L') enters a cell that a monster"),
        ("YES 4 rddd", "none of U"),
        ("YES 4 RDDD 1", "more output"),
    ] {
        let objection = judge.grade(&sample, wrong).unwrap().expect(wrong);
        assert!(objection.cause.unwrap_or_default().contains(cause), "{wrong}");
    }
}

#[test]
fn shrinking_stays_valid_and_ends_small() {
    for judge in judges() {
        let fails =
            |sample: &Sample| matches!(outcome(&judge, &judge.text(sample)), Outcome::Value(2..));
        let kinds = judge.kinds().flat_map(|kind| (0..3).map(move |seed| (kind, seed)));
        let samples =
            kinds.map(|(kind, seed)| judge.generate(judge.recipe_within(14, kind, seed)).unwrap());
        let sizes: Vec<_> = (samples.filter(fails))
            .map(|sample| {
                let smallest = judge.shrink(sample, |smaller| {
                    assert_valid(&judge, smaller);
                    if fails(smaller) { Trial::Fails } else { Trial::Passes }
                });
                smallest.ok().filter(fails).unwrap().cell_count()
            })
            .collect();
        let small = sizes
            .iter()
            .filter(|&&cells| {
                cells
                    <= if ["cheese-two-sides", "iceberg"].contains(&judge.name()) { 30 } else { 20 }
            })
            .count();
        assert!(small >= 5 && 4 * small >= 3 * sizes.len(), "{}: {sizes:?}", judge.name());
    }
}

#[test]
fn ties_at_the_safehouse_are_common() {
    let judge = judge("spreading-fire");
    // The fire comes through the corner if, with that walled, it never reaches the start.
    let comes_through_corner = |&seed: &u64| {
        let text = judge.text(&judge.generate(judge.recipe(Kind::Tie, seed)).unwrap());
        let rows: Vec<Vec<u8>> = serde_json::from_str(&text).unwrap();
        let grid = Grid::from_rows(&rows).unwrap();
        let (shape, corner) = (grid.shape(), grid.shape().cells().last().unwrap());
        let open = Mask::from_fn(shape, |cell| grid[cell] != 2 && cell != corner).unwrap();
        let fire = Mask::from_fn(shape, |cell| grid[cell] == 1).unwrap();
        unit::spread(&open, &fire).times(&Engine::default()).unwrap()[(0, 0)] == unit::NEVER
            && matches!(outcome(&judge, &text), Outcome::Value(_))
    };
    let count = (0..100).filter(comes_through_corner).count();
    assert!(count >= 25, "{count}");
}
