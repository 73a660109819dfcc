//! Every puzzle against the naive simulator, the classic traps, and the judges' own answers.

mod common;

use std::fs;
use std::io::Write;
use std::path::Path;

use common::{Cells, cells, input, solve};
use fastrand::Rng;
use sandtide::Engine;
use sandtide_naive::waves::{self as naive, At, Chase, Exit, Table, Time, map, positions};
use sandtide_puzzles::{Case, Detail, Look, Puzzle};

/// Each puzzle's common symbols (floor, wall and hazard, in a maze), and those that occur once.
const ALPHABETS: [(&str, &[u8], &[u8]); 10] = [
    ("sandcastle", b"1.3245679", b""),
    ("hedgehog", b".X*", b"SD"),
    ("tomatoes", b"0#1", b""),
    ("oranges", b"102", b""),
    ("paper-rolls", b"@.", b""),
    ("maze-fire", b".#F", b"J"),
    ("building-fire", b".#*", b"@"),
    ("monsters", b".#M", b"A"),
    ("mecho", b"GTH", b"MD"),
    ("spreading-fire", b"021", b""),
];

fn alphabet(puzzle: &str) -> (&'static [u8], &'static [u8]) {
    ALPHABETS.iter().find(|entry| entry.0 == puzzle).map(|entry| (entry.1, entry.2)).unwrap()
}

fn erosion_times(puzzle: &str, grid: &Cells) -> Option<Table<Time>> {
    let symbols = alphabet(puzzle).0;
    Some(match puzzle {
        "sandcastle" => naive::erode(&map(grid, |&c| c.saturating_sub(b'0')), true, false),
        "paper-rolls" => naive::erode(&map(grid, |&c| if c == b'@' { 5 } else { 0 }), true, true),
        "tomatoes" | "oranges" => {
            naive::spread(&map(grid, |&c| c != symbols[1]), &map(grid, |&c| c == symbols[2]), false)
        }
        _ => return None,
    })
}

fn chase(puzzle: &str, grid: &Cells, speed: u64) -> (Chase, At) {
    let (symbols, singles) = alphabet(puzzle);
    let last = (grid.len() - 1, grid[0].len() - 1);
    let start = positions(grid).find(|&(row, col)| singles.first() == Some(&grid[row][col]));
    let mut exits = map(grid, |_| false);
    for (row, col) in positions(grid) {
        exits[row][col] = match singles.len() {
            2 => grid[row][col] == b'D',
            1 => row == 0 || col == 0 || row == last.0 || col == last.1,
            _ => (row, col) == last,
        };
    }
    let exit = [Exit::TieWins, Exit::Exposed, Exit::Safe][singles.len()];
    let chase =
        Chase { open: map(grid, |&c| c != symbols[1]), exits, exit, hazard: Vec::new(), speed };
    (chase.with_spreading_hazard(&map(grid, |&c| c == symbols[2])), start.unwrap_or((0, 0)))
}

fn follow(start: At, moves: &str) -> Vec<At> {
    let step = |(row, col): &mut At, direction| {
        match direction {
            'U' => *row -= 1,
            'D' => *row += 1,
            'L' => *col -= 1,
            'R' => *col += 1,
            other => panic!("unknown move {other}"),
        }
        Some((*row, *col))
    };
    [start].into_iter().chain(moves.chars().scan(start, step)).collect()
}

fn check_erosion(puzzle: &str, grid: &Cells, times: &Table<Time>, case: &Case) {
    let sizes = naive::wave_sizes(times);
    let is_left =
        |(row, col): At| grid[row][col] == alphabet(puzzle).0[0] && times[row][col].is_none();
    let expected = match puzzle {
        "paper-rolls" => format!("{}\n{}", sizes.first().unwrap_or(&0), sizes.iter().sum::<u32>()),
        "tomatoes" | "oranges" if positions(grid).any(is_left) => "-1".into(),
        _ => sizes.len().to_string(),
    };
    assert_eq!((&case.answer, &case.wave_sizes), (&expected, &Some(sizes)), "{puzzle} {grid:?}");
}

fn check_escape(puzzle: &str, grid: &Cells, speed: u64, case: &Case) {
    let (chase, start) = chase(puzzle, grid, speed);
    let waits = matches!(puzzle, "mecho" | "spreading-fire");
    let value = if waits { chase.longest_wait(start) } else { chase.arrival(start, 0) };
    let expected = match (puzzle, value) {
        ("hedgehog", None) => "KAKTUS".into(),
        ("maze-fire" | "building-fire", None) => "IMPOSSIBLE".into(),
        ("maze-fire" | "building-fire", Some(steps)) => (steps + 1).to_string(),
        ("monsters", None) => "NO".into(),
        ("monsters", Some(steps)) => {
            let moves = case.answer.rsplit('\n').next().unwrap();
            assert!(moves.len() as u64 == steps && chase.is_legal(&follow(start, moves), 0));
            format!("YES\n{steps}\n{moves}")
        }
        ("mecho", Some(u64::MAX)) => "inf".into(),
        (_, Some(u64::MAX)) => "1000000000".into(),
        (_, None) => "-1".into(),
        (_, Some(value)) => value.to_string(),
    };
    assert_eq!(case.answer, expected, "{}", input(puzzle, grid, speed));
    assert_eq!(case.route.is_some(), value.is_some());
    if let (Some(route), Some(value)) = (&case.route, value) {
        let route: Vec<At> = route.iter().map(|cell| (cell.row, cell.col)).collect();
        let depart = if waits { value.min(1 << 40) * speed } else { 0 };
        assert!(route[0] == start && chase.is_legal(&route, depart));
        assert_eq!(chase.arrival(start, depart), Some(depart + route.len() as u64 - 1));
    }
}

/// The replay shows the simulator's hazard, a walker that is never in it, and the same answer.
fn check_replay(puzzle: &str, grid: &Cells, speed: u64, case: &Case) {
    let text = input(puzzle, grid, speed);
    let replay =
        Puzzle::named(puzzle).unwrap().replay(text.as_bytes(), 1, &Engine::default()).unwrap();
    let times = erosion_times(puzzle, grid).unwrap_or_else(|| chase(puzzle, grid, speed).0.hazard);
    let last = replay.last_step();
    for step in [0, last / 2, last] {
        assert!(replay.caption(step).contains(&if step == 0 {
            "Start:".into()
        } else {
            format!(" {step}:")
        }));
        for (row, col) in positions(grid) {
            let (time, look) = (times[row][col], replay.look((row, col).into(), step));
            let is_right = match look {
                Look::Taken => time.is_some_and(|time| time == 0 || time < step),
                Look::Front => time == Some(step),
                Look::Falling => time == Some(step + 1),
                Look::Sand(_) => time.is_none_or(|time| time > step + 1),
                Look::Walker if puzzle == "spreading-fire" => time.is_none_or(|time| time >= step),
                Look::Given { is_falling, .. } => step == 0 && is_falling == (time == Some(1)),
                Look::Caught => time.is_some_and(|time| time <= step),
                Look::Trail => {
                    [replay.route(), replay.best_try()].concat().contains(&(row, col).into())
                        && time.is_none_or(|time| time > step)
                }
                _ => time.is_none_or(|time| time > step),
            };
            assert!(is_right, "{look:?} at {row},{col} in step {step} of {puzzle}\n{text}");
        }
    }
    if let Some(&end) = replay.best_try().last() {
        assert_eq!(replay.look(end, last), Look::Caught, "{text}");
        let (chase, start) = chase(puzzle, grid, speed);
        let cells: Vec<At> = replay.best_try().iter().map(|cell| (cell.row, cell.col)).collect();
        let is_allowed: Vec<_> =
            (0..).zip(&cells).map(|(tick, &at)| chase.allows(at, tick)).collect();
        assert!(cells[0] == start && case.route.is_none());
        assert_eq!(
            is_allowed.iter().position(|&allowed| !allowed),
            Some(cells.len() - 1),
            "{text}"
        );
    }
    assert_eq!(replay.route().len(), case.route.as_ref().map_or(0, Vec::len), "{text}");
    assert!(
        replay
            .verdict()
            .starts_with(&format!("The answer is {}", case.answer.lines().next().unwrap()))
    );
}

/// Compares with the simulator, and returns the answer.
fn check(puzzle: &str, grid: &Cells, speed: u64, engines: &[Engine]) -> String {
    let text = input(puzzle, grid, speed);
    let solve =
        |detail, engine| Puzzle::named(puzzle).unwrap().solve(text.as_bytes(), detail, engine);
    let solution = solve(Detail::Explained, &engines[0]).unwrap();
    match erosion_times(puzzle, grid) {
        Some(times) => check_erosion(puzzle, grid, &times, &solution.cases[0]),
        None => check_escape(puzzle, grid, speed, &solution.cases[0]),
    }
    check_replay(puzzle, grid, speed, &solution.cases[0]);
    for engine in engines {
        assert_eq!(
            solve(Detail::Answer, engine).unwrap().output(),
            solution.output(),
            "{engine:?}"
        );
    }
    solution.output()
}

fn is_valid(puzzle: &str, grid: &Cells) -> bool {
    let flat = grid.concat();
    let once = |symbol: &u8| flat.iter().filter(|&cell| cell == symbol).count() == 1;
    let open_corners = flat[0] != b'2' && flat[flat.len() - 1] != b'2';
    alphabet(puzzle).1.iter().all(once) && (puzzle != "spreading-fire" || open_corners)
}

#[test]
fn every_tiny_grid_matches_the_simulator() {
    let engines = Engine::every_variant();
    for (puzzle, common, singles) in ALPHABETS {
        let symbols = [&common[..common.len().min(3)], singles].concat();
        let sizes = [(1, 1), (1, 4), (4, 1), (2, 2), (2, 3), (3, 3)];
        for (rows, cols) in
            sizes.into_iter().filter(|(rows, cols)| puzzle != "mecho" || rows == cols)
        {
            let base = symbols.len();
            for code in 0..base.pow(rows * cols) {
                let cell = |row, col| symbols[code / base.pow(row * cols + col) % base];
                let grid = (0..rows).map(|r| (0..cols).map(|c| cell(r, c)).collect()).collect();
                if is_valid(puzzle, &grid) {
                    let speed = if puzzle == "mecho" { 1 + code as u64 % 3 } else { 1 };
                    check(puzzle, &grid, speed, &engines[code % engines.len()..][..1]);
                }
            }
        }
    }
}

#[test]
fn seeded_grids_across_tile_edges_match_the_simulator() {
    let engines = Engine::every_variant();
    for (puzzle, common, singles) in ALPHABETS {
        let mut answers = std::collections::HashSet::new();
        for seed in 0..60 {
            let rng = &mut Rng::with_seed(seed);
            let mut side = || [3, 9, 20, 47, 48, 49, 56, 65, 97][rng.usize(..9)];
            let rows = side();
            let cols = if puzzle == "mecho" { rows } else { side() };
            let (walls, hazard) =
                (rng.f64().powi(3) * 0.35, rng.f64() * 3.0 / (rows * cols) as f64);
            let mut cell = || match rng.f64() {
                _ if puzzle == "sandcastle" => common[rng.usize(..3 + seed as usize % 7)],
                chance if common.len() == 3 && chance < hazard => common[2],
                chance if chance < walls => common[1],
                _ => common[0],
            };
            let mut grid: Cells = (0..rows).map(|_| (0..cols).map(|_| cell()).collect()).collect();
            for &single in singles {
                grid[rng.usize(..rows)][rng.usize(..cols)] = single;
            }
            if is_valid(puzzle, &grid) {
                let speed = if puzzle == "mecho" { [1, 2, 7, 1000][rng.usize(..4)] } else { 1 };
                answers.insert(check(puzzle, &grid, speed, &engines));
            }
        }
        assert!(answers.len() >= 2, "{puzzle} only ever answered {answers:?}");
    }
}

#[test]
fn classic_traps() {
    for (puzzle, grid, answer) in [
        ("hedgehog", "S.D", "2"),
        ("hedgehog", "*SD", "1"),
        ("hedgehog", "S.D/.*.", "KAKTUS"),
        ("hedgehog", "S.D*", "2"),
        ("building-fire", "@", "1"),
        ("monsters", "A", "YES\n0\n"),
        ("tomatoes", "1#/#1", "0"),
        ("sandcastle", "99/99", "0"),
        ("paper-rolls", "@@@/@@@/@@@", "4\n9"),
        ("spreading-fire", "000/220/120", "1000000000"),
        // The fire and the walker reach the exit together, which wins. A minute sooner, it loses.
        ("spreading-fire", "02000/02020/02120/02220/00000", "0"),
        ("spreading-fire", "02000/02120/02220/02220/00000", "-1"),
        ("mecho", "MD/TH", "inf"),
    ] {
        assert_eq!(
            solve(puzzle, input(puzzle, &cells(grid), 1)),
            Ok(format!("{answer}\n")),
            "{grid}"
        );
    }
}

#[test]
fn cases_are_independent_and_aliases_work() {
    let cases = "3\n1 3\nFJ#\n3 3\n###\n#J#\n###\n3 3\n#.#\n#J#\n###\n";
    for name in ["maze-fire", "uva-11624", "BOJ-4179"] {
        assert_eq!(solve(name, cases).unwrap(), "1\nIMPOSSIBLE\n2\n");
    }
}

#[test]
fn official_answers() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/puzzles");
    let Ok(folders) = fs::read_dir(&data) else {
        // Written directly, because the test harness hides `eprintln!`.
        return writeln!(std::io::stderr(), "SKIPPED official_answers: no ../shared/data").unwrap();
    };
    let mut checked = 0;
    for folder in folders.map(|entry| entry.unwrap().path()) {
        let puzzle = folder.file_name().unwrap().to_str().unwrap();
        let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "in")) {
            let text = fs::read_to_string(&path).unwrap();
            let official = fs::read_to_string(path.with_extension("out")).unwrap();
            let ours = solve(puzzle, &text).unwrap();
            let compared = if puzzle == "monsters" { 2 } else { usize::MAX };
            let tokens = |output| str::split_whitespace(output).take(compared).collect::<Vec<_>>();
            assert_eq!(tokens(&ours), tokens(&official), "{path:?}");
            if let ("monsters", [_, length, moves]) =
                (puzzle, &ours.lines().collect::<Vec<_>>()[..])
            {
                assert_eq!(moves.len().to_string(), *length);
                assert_outruns_monsters(&text.lines().skip(1).map(Vec::from).collect(), moves);
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
}

/// Simulating every wave of a million cells is too slow, so this keeps a list of the newest.
fn assert_outruns_monsters(grid: &Cells, moves: &str) {
    let mut grid = grid.clone();
    let route = follow(positions(&grid).find(|&(row, col)| grid[row][col] == b'A').unwrap(), moves);
    let mut newest: Vec<At> =
        positions(&grid).filter(|&(row, col)| grid[row][col] == b'M').collect();
    for &(row, col) in &route {
        assert!(b".A".contains(&grid[row][col]));
        for (r, c) in std::mem::take(&mut newest) {
            for (r, c) in [(r.wrapping_sub(1), c), (r + 1, c), (r, c.wrapping_sub(1)), (r, c + 1)] {
                if let Some(cell @ (b'.' | b'A')) = grid.get_mut(r).and_then(|row| row.get_mut(c)) {
                    *cell = b'M';
                    newest.push((r, c));
                }
            }
        }
    }
    let &(row, col) = route.last().unwrap();
    assert!(row == 0 || col == 0 || row == grid.len() - 1 || col == grid[0].len() - 1);
}
