//! The puzzles of cheese and ice against the naive simulator.

use std::collections::HashSet;

use fastrand::Rng;
use sandtide::Engine;
use sandtide_naive::thaw as naive;
use sandtide_naive::waves::{At, Table, positions};
use sandtide_puzzles::{Detail, Look, Puzzle};

const PUZZLES: [&str; 4] = ["cheese", "cheese-two-sides", "iceberg", "swan-lake"];

fn text(puzzle: &str, grid: &Table<u8>, swans: [At; 2]) -> String {
    let mut text = format!("{} {}", grid.len(), grid[0].len());
    for (row, col) in positions(grid) {
        text += if col == 0 { "\n" } else { "" };
        text += &match (puzzle, grid[row][col]) {
            ("swan-lake", _) if swans.contains(&(row, col)) => "L".into(),
            ("swan-lake", height) => [".", "X"][usize::from(height)].into(),
            (_, height) => format!("{height} "),
        };
    }
    text
}

/// Compares the answer, the waves and every frame with the simulator's, and returns the answer.
fn check(puzzle: &str, mut grid: Table<u8>, swans: [At; 2], engine: &Engine) -> String {
    if puzzle == "swan-lake" {
        swans.iter().for_each(|&(row, col)| grid[row][col] = 0);
    }
    let history = match puzzle {
        "cheese" => naive::cheese(&grid, 1),
        "cheese-two-sides" => naive::cheese(&grid, 2),
        _ => naive::ice(&grid),
    };
    let standing: Vec<_> = history
        .iter()
        .map(|grid| grid.concat().iter().filter(|&&h| h > 0).count() as u32)
        .collect();
    let losses: Vec<_> = standing.windows(2).map(|pair| pair[0] - pair[1]).collect();
    let expected = match puzzle {
        "cheese" => format!("{}\n{}", losses.len(), losses.last().unwrap_or(&0)),
        "cheese-two-sides" => losses.len().to_string(),
        "iceberg" => history.iter().position(naive::is_split).unwrap_or(0).to_string(),
        _ => history
            .iter()
            .position(|grid| naive::are_joined(grid, swans[0], swans[1]))
            .unwrap()
            .to_string(),
    };
    let (text, puzzle) = (text(puzzle, &grid, swans), Puzzle::named(puzzle).unwrap());
    let case = puzzle.solve(text.as_bytes(), Detail::Explained, engine).unwrap().cases.remove(0);
    assert_eq!(
        (&case.answer, case.wave_sizes),
        (&expected, Some(losses)),
        "{}\n{text}",
        puzzle.name()
    );

    let replay = puzzle.replay(text.as_bytes(), 1, engine).unwrap();
    assert!(
        replay
            .verdict()
            .starts_with(&format!("The answer is {}:", expected.replace('\n', " and ")))
    );
    for (step, grid) in (0..=replay.last_step()).zip(&history) {
        for (row, col) in positions(grid) {
            let height = match replay.look((row, col).into(), step) {
                Look::Sand(height) => height,
                Look::Solid | Look::Falling => 1,
                _ => 0,
            };
            assert_eq!(height, grid[row][col], "{row},{col} in step {step} of\n{text}");
        }
    }
    expected
}

#[test]
fn every_tiny_grid_matches_the_simulator() {
    let engine = Engine::default();
    for puzzle in PUZZLES {
        for (rows, cols) in [(1, 2), (5, 1), (2, 3), (3, 4)] {
            for code in 0..1_usize << (rows * cols) {
                let height = |at: usize| {
                    (code >> at & 1) as u8 * if puzzle == "iceberg" { 1 + at as u8 % 3 } else { 1 }
                };
                let grid = (0..rows)
                    .map(|row| (0..cols).map(|col| height(row * cols + col)).collect())
                    .collect();
                check(puzzle, grid, [(0, 0), (rows - 1, cols - 1)], &engine);
            }
        }
    }
}

#[test]
fn seeded_grids_match_the_simulator() {
    let engines = Engine::every_variant();
    for puzzle in PUZZLES {
        let mut answers = HashSet::new();
        for seed in 0..150 {
            let rng = &mut Rng::with_seed(seed);
            let [rows, cols] = [(); 2].map(|()| [2, 5, 9, 14, 20, 49, 70][rng.usize(..7)]);
            let (gaps, has_border) = (rng.f64().powi(2) * 0.5, rng.bool());
            let highest = if puzzle == "iceberg" { rng.u8(1..=10) } else { 1 };
            let mut cell = |row, col| {
                let is_border = row == 0 || col == 0 || row == rows - 1 || col == cols - 1;
                if is_border && has_border || rng.f64() < gaps { 0 } else { rng.u8(1..=highest) }
            };
            let grid = (0..rows).map(|row| (0..cols).map(|col| cell(row, col)).collect()).collect();
            let swans = [
                (rng.usize(..rows / 2), rng.usize(..cols)),
                (rng.usize(rows / 2..rows), rng.usize(..cols)),
            ];
            answers.insert(check(puzzle, grid, swans, &engines[seed as usize % engines.len()]));
        }
        assert!(answers.len() >= 8, "{puzzle} only ever answered {answers:?}");
    }
}

#[test]
fn classic_traps_and_faults() {
    let solve = |puzzle, rows: &str| {
        let text = rows.replace('/', "\n");
        let solution = Puzzle::named(puzzle).unwrap().solve(
            text.as_bytes(),
            Detail::Answer,
            &Engine::default(),
        );
        solution.map_or_else(|error| error.to_string(), |solution| solution.output())
    };
    // The hole melts nothing until the ring's corners and sides are gone.
    let ring = "5 5/0 0 0 0 0/0 1 1 1 0/0 1 0 1 0/0 1 1 1 0/0 0 0 0 0";
    assert_eq!(
        (solve("cheese", ring), solve("cheese-two-sides", ring)),
        ("1\n8\n".into(), "2\n".into())
    );
    assert_eq!(solve("iceberg", "3 5/0 0 0 0 0/0 10 3 10 0/0 0 0 0 0"), "2\n");
    assert_eq!(solve("iceberg", "3 3/0 0 0/0 10 0/0 0 0"), "0\n");
    assert_eq!(solve("swan-lake", "1 5/LXXXL"), "2\n");
    assert_eq!(solve("swan-lake", "1 2/LL"), "0\n");
    for (puzzle, text, cause) in [
        ("swan-lake", "1 3/L..", "no second swan `L`"),
        ("swan-lake", "1 3/LLL", "line 2, column 3: a third swan"),
        ("iceberg", "1 2/0 11", "line 2, column 3: unknown symbol `11`"),
        ("iceberg", "1 2/0 -0", "unknown symbol `-0`"),
        ("cheese", "1 2/0 10", "unknown symbol `10`"),
        ("cheese", "2 2/0 1/0", "row 2 has 1 cell"),
    ] {
        assert!(solve(puzzle, text).contains(cause), "{}", solve(puzzle, text));
    }
}
