//! The unit-step engine against the naive simulator, on every vector level, thread count and tactic.

use std::sync::LazyLock;

use fastrand::Rng;
use sandtide::unit::{self, ExitRule, Hazard, Mask, Outside, Packer, Strength, Summary, Wait};
use sandtide::unit::{NEVER, NO_HURRY, NO_ROUTE};
use sandtide::{Cell, Connectivity, Engine, Error, Grid, Shape};
use sandtide_naive::waves::{self as naive, Chase, Exit, Table, Time, map, positions};

static EVERY_ENGINE: LazyLock<Vec<Engine>> = LazyLock::new(Engine::every_variant);

/// Around the edges of halos (8), tiles (48) and windows (64).
const SIDES: [usize; 16] = [1, 2, 7, 8, 9, 40, 41, 47, 48, 49, 56, 57, 64, 65, 96, 97];
const EXIT_RULES: [(ExitRule, Exit); 3] = [
    (ExitRule::Safe, Exit::Safe),
    (ExitRule::Exposed, Exit::Exposed),
    (ExitRule::TieWins, Exit::TieWins),
];

fn mask(table: &Table<bool>) -> Mask {
    Mask::from_grid(&Grid::from_rows(table).unwrap(), &Engine::default()).unwrap()
}

fn field(times: &Table<Time>) -> Grid<u32> {
    Grid::from_rows(&map(times, |time| time.unwrap_or(NEVER))).unwrap()
}

fn connectivity(diagonal: bool) -> Connectivity {
    if diagonal { Connectivity::Eight } else { Connectivity::Four }
}

fn table<T>(rows: usize, cols: usize, mut value: impl FnMut(usize, usize) -> T) -> Table<T> {
    (0..rows).map(|row| (0..cols).map(|col| value(row, col)).collect()).collect()
}

/// Every table of this size over these values.
fn every_table<T: Copy>(rows: usize, cols: usize, values: &[T]) -> impl Iterator<Item = Table<T>> {
    let base = values.len();
    (0..base.pow((rows * cols) as u32)).map(move |code| {
        table(rows, cols, |row, col| values[code / base.pow((row * cols + col) as u32) % base])
    })
}

fn random_size(rng: &mut Rng) -> (usize, usize) {
    let mut side = || SIDES[rng.usize(..SIDES.len())];
    let (rows, cols) = (side(), side());
    match rng.u8(..16) {
        // Tall enough for strips to be padded to whole tiles.
        0 => (rng.usize(380..440), cols.min(57)),
        1 => (rows.min(9), rng.usize(140..400)),
        _ => (rows, cols),
    }
}

/// Open ground, rubble, or one long corridor: wide fronts, ragged ones and thin ones.
fn random_ground(rng: &mut Rng) -> Table<bool> {
    let (rows, cols) = random_size(rng);
    let walls = [0.0, 0.1, 0.3, 0.4][rng.usize(..4)];
    let winding = rng.u8(..4) == 0;
    table(rows, cols, |row, col| match row % 16 {
        _ if !winding => rng.f64() >= walls,
        0 | 8 => true,
        1..8 => col == cols - 1,
        _ => col == 0,
    })
}

/// Up to `most` open cells.
fn scatter(rng: &mut Rng, open: &Table<bool>, most: usize) -> Table<bool> {
    let mut chosen = map(open, |_| false);
    for _ in 0..rng.usize(..=most) {
        let (row, col) = (rng.usize(..open.len()), rng.usize(..open[0].len()));
        chosen[row][col] = open[row][col];
    }
    chosen
}

/// A few engines at a time, so that exhaustive tests rotate through all of them.
fn some_engines(case: usize) -> impl Iterator<Item = &'static Engine> {
    std::iter::once(&EVERY_ENGINE[case % EVERY_ENGINE.len()])
}

fn assert_front(expected: &Table<Time>, found: (Grid<u32>, Vec<u32>, Summary), context: &str) {
    let (times, sizes, summary) = found;
    assert!(times == field(expected), "times differ: {context}");
    assert_eq!(sizes, naive::wave_sizes(expected), "{context}");
    assert_eq!(summary.waves as usize, sizes.len(), "{context}");
    assert_eq!(summary.cells, sizes.iter().sum::<u32>() as usize, "{context}");
}

fn check_erode<'a>(
    strength: &Table<u8>,
    (diagonal, outside_empty): (bool, bool),
    engines: impl Iterator<Item = &'a Engine>,
    case: usize,
) {
    let expected = naive::erode(strength, diagonal, outside_empty);
    for engine in engines {
        let packed = Strength::new(&Grid::from_rows(strength).unwrap(), engine).unwrap();
        assert!(
            positions(strength)
                .all(|(row, col)| packed.at(Cell::new(row, col)) == strength[row][col].min(9))
        );
        let outside = if outside_empty { Outside::Empty } else { Outside::Solid };
        let erode = unit::erode(&packed).connectivity(connectivity(diagonal)).outside(outside);
        let (times, sizes) = (erode.times(engine).unwrap(), erode.wave_sizes(engine).unwrap());
        let found = (times, sizes, erode.summary(engine).unwrap());
        assert_front(&expected, found, &format!("case {case}, {engine:?}"));
    }
}

fn check_spread<'a>(
    (open, sources): (&Table<bool>, &Table<bool>),
    diagonal: bool,
    engines: impl Iterator<Item = &'a Engine>,
    case: usize,
) {
    let expected = naive::spread(open, sources, diagonal);
    let (open, sources) = (mask(open), mask(sources));
    let spread = unit::spread(&open, &sources).connectivity(connectivity(diagonal));
    for engine in engines {
        let (times, sizes) = (spread.times(engine).unwrap(), spread.wave_sizes(engine).unwrap());
        let found = (times, sizes, spread.summary(engine).unwrap());
        assert_front(&expected, found, &format!("case {case}, {engine:?}"));
    }
}

/// A chase with its inputs in the engine's form.
struct Scene {
    chase: Chase,
    exit_rule: ExitRule,
    open: Mask,
    exits: Mask,
    sources: Option<Mask>,
    times: Grid<u32>,
}

impl Scene {
    fn new(mut chase: Chase, sources: Option<&Table<bool>>) -> Self {
        if let Some(sources) = sources {
            chase = chase.with_spreading_hazard(sources);
        }
        Self {
            exit_rule: EXIT_RULES.iter().find(|rule| rule.1 == chase.exit).unwrap().0,
            open: mask(&chase.open),
            exits: mask(&chase.exits),
            sources: sources.map(mask),
            times: field(&chase.hazard),
            chase,
        }
    }

    fn hazard(&self) -> Hazard<'_> {
        self.sources.as_ref().map_or(Hazard::Field(self.times.view()), Hazard::Spreading)
    }

    fn deadline(&self) -> unit::Deadline<'_> {
        let deadline = unit::deadline(&self.open, &self.exits, self.hazard());
        deadline.exit_rule(self.exit_rule).speed(self.chase.speed as u32)
    }

    /// Returns whether the walker gets out.
    fn check_escape<'a>(
        &self,
        start: (usize, usize),
        depart: u64,
        engines: impl Iterator<Item = &'a Engine>,
        case: usize,
    ) -> bool {
        let expected = self.chase.arrival(start, depart);
        let escape = unit::escape(&self.open, start.into(), &self.exits, self.hazard());
        let escape = escape.exit_rule(self.exit_rule).speed(self.chase.speed as u32).depart(depart);
        let route = escape.route(&Engine::default()).unwrap();
        assert_eq!(route.as_ref().map(unit::Route::arrival), expected, "case {case}");
        if let Some(route) = &route {
            let cells: Vec<_> = route.cells.iter().map(|cell| (cell.row, cell.col)).collect();
            assert!(cells[0] == start && self.chase.is_legal(&cells, depart), "case {case}");
        }
        let steps = field(&self.chase.steps(start, depart));
        for engine in engines {
            assert!(escape.steps(engine).unwrap() == steps, "case {case}, {engine:?}");
            assert_eq!(escape.arrival(engine).unwrap(), expected, "case {case}, {engine:?}");
            assert_eq!(escape.route(engine).unwrap(), route, "case {case}, {engine:?}");
        }
        expected.is_some()
    }

    /// Leaving just before the deadline works, and leaving at it does not.
    fn check_deadline(&self, start: (usize, usize), engine: &Engine, case: usize) {
        let works = |tick: i64| self.chase.arrival(start, tick as u64).is_some();
        let wait = self.deadline().longest_wait(start.into(), engine).unwrap();
        match self.deadline().times(engine).unwrap()[start] {
            NO_HURRY => assert!(works(1 << 40) && wait == Wait::Unlimited, "case {case}"),
            tick @ 1.. => {
                assert!(works(tick - 1) && !works(tick), "case {case}");
                assert_eq!(wait, Wait::AtMost((tick as u64 - 1) / self.chase.speed), "case {case}");
            }
            tick => {
                assert!(!works(0) && wait == Wait::Impossible, "case {case}");
                let calm = Chase { hazard: map(&self.chase.open, |_| None), ..self.chase.clone() };
                assert_eq!(tick == NO_ROUTE, calm.arrival(start, 0).is_none(), "case {case}");
            }
        }
    }
}

fn random_scene(rng: &mut Rng, speed: u64) -> Option<(Scene, (usize, usize))> {
    let open = random_ground(rng);
    let start = rng.choice(positions(&open).filter(|&(r, c)| open[r][c]).collect::<Vec<_>>())?;
    let (exits, sources) = (scatter(rng, &open, 6), scatter(rng, &open, 3));
    let latest = rng.u32(1..2000);
    let hazard =
        table(open.len(), open[0].len(), |_, _| (rng.u8(..4) > 0).then(|| rng.u32(..latest)));
    let chase = Chase { open, exits, exit: EXIT_RULES[rng.usize(..3)].1, hazard, speed };
    Some((Scene::new(chase, (rng.u8(..4) > 0).then_some(&sources)), start))
}

#[test]
fn erode_matches_on_every_tiny_grid() {
    let small = every_table(2, 3, &[0, 1, 2, 3, 5, 9]).chain(every_table(3, 3, &[0, 2, 4]));
    for (case, strength) in small.enumerate() {
        for options in [(false, false), (false, true), (true, false), (true, true)] {
            check_erode(&strength, options, some_engines(case), case);
        }
    }
}

#[test]
fn erode_counts_every_neighborhood_against_every_strength() {
    for (case, mut strength) in every_table(3, 3, &[0, 9]).enumerate() {
        for middle in 1..=10 {
            strength[1][1] = middle;
            check_erode(&strength, (case % 32 < 16, false), some_engines(case), case);
        }
    }
}

#[test]
fn erode_matches_across_tile_edges() {
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed as u64);
        let ground = random_ground(rng);
        let (weakest, empty) = (rng.u8(1..=4), [0.0, 0.001, 0.05][rng.usize(..3)]);
        let strongest = weakest + rng.u8(..5);
        let mut strength =
            table(ground.len(), ground[0].len(), |row, col| match ground[row][col] {
                _ if rng.f64() < empty => 0,
                true => rng.u8(weakest..=strongest),
                false => rng.u8(7..),
            });
        strength[0][0] = 0;
        check_erode(&strength, (rng.bool(), rng.bool()), EVERY_ENGINE.iter(), seed);
    }
}

#[test]
fn spread_matches_on_every_tiny_grid() {
    for (case, cells) in every_table(3, 3, b"#.*").enumerate() {
        let (open, sources) = (map(&cells, |&c| c != b'#'), map(&cells, |&c| c == b'*'));
        for diagonal in [false, true] {
            check_spread((&open, &sources), diagonal, some_engines(case), case);
        }
    }
}

#[test]
fn spread_matches_across_tile_edges() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed as u64);
        let open = random_ground(rng);
        check_spread((&open, &scatter(rng, &open, 4)), rng.bool(), EVERY_ENGINE.iter(), seed);
    }
}

#[test]
fn escape_and_deadline_match_on_every_tiny_grid() {
    for (case, cells) in every_table(2, 3, b"#.*D").enumerate() {
        for (_, exit) in EXIT_RULES {
            let (open, exits) = (map(&cells, |&c| c != b'#'), map(&cells, |&c| c == b'D'));
            let starts: Vec<_> = positions(&open).filter(|&(row, col)| open[row][col]).collect();
            let chase =
                Chase { open, exits, exit, hazard: Vec::new(), speed: 1 + case as u64 % 7 / 5 };
            let scene = Scene::new(chase, Some(&map(&cells, |&c| c == b'*')));
            for start in starts {
                scene.check_escape(start, 0, some_engines(case), case);
                scene.check_deadline(start, &EVERY_ENGINE[0], case);
            }
        }
    }
}

#[test]
fn escape_matches_across_tile_edges() {
    let mut outcomes = [0; 2];
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed as u64);
        let (speed, depart) = if seed % 4 == 0 { (rng.u64(1..4), rng.u64(..9)) } else { (1, 0) };
        let Some((scene, start)) = random_scene(rng, speed) else { continue };
        outcomes[usize::from(scene.check_escape(start, depart, EVERY_ENGINE.iter(), seed))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "one-sided cases: {outcomes:?}");
}

#[test]
fn deadline_matches_across_tile_edges() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed as u64);
        let speed = [1, 1, 2, 3, 1000][seed % 5];
        let Some((scene, start)) = random_scene(rng, speed) else { continue };
        scene.check_deadline(start, &EVERY_ENGINE[seed % EVERY_ENGINE.len()], seed);
    }
}

#[test]
fn a_grid_large_enough_for_threads_by_default_has_taxicab_times() {
    let shape = Shape::new(2500, 2300).unwrap();
    let open = Mask::from_grid(&Grid::filled(shape, true).unwrap(), &Engine::default()).unwrap();
    let sources = Mask::from_fn(shape, |cell| cell.row % 50 == 0 && cell.col % 50 == 0).unwrap();
    let engine = Engine::default().threads(2.try_into().ok());
    let distance = |at: usize, side: usize| {
        if at + 50 >= side { at % 50 } else { (at % 50).min(50 - at % 50) }
    };
    let expected = Grid::from_fn(shape, |c| (distance(c.row, 2500) + distance(c.col, 2300)) as u32);
    assert!(unit::spread(&open, &sources).times(&engine) == expected);
}

#[test]
fn packing_matches_inserting_cell_by_cell() {
    for (seed, engine) in EVERY_ENGINE.iter().cycle().take(240).enumerate() {
        let rng = &mut Rng::with_seed(seed as u64);
        let (rows, cols) = random_size(rng);
        let mut symbols = Grid::from_rows(&table(rows, cols, |_, _| rng.u8(b'a'..=b'c'))).unwrap();
        let legend = [(b'a', [true, false]), (b'b', [true, true]), (b'c', [false, false])];
        let mut packer = Packer::new(symbols.shape(), legend, engine).unwrap();
        (0..rows).for_each(|row| packer.add_row(row, symbols.view().row(row)).unwrap());
        let expected = [&b"ab"[..], b"b"].map(|members| {
            Mask::from_fn(symbols.shape(), |c| members.contains(&symbols[c])).unwrap()
        });
        let b_cells: Vec<Cell> = symbols.shape().cells().filter(|&c| symbols[c] == b'b').collect();

        let cell = Cell::new(0, rng.usize(..cols));
        symbols[cell] = 200;
        let refusal = packer.add_row(0, symbols.view().row(0));
        assert_eq!(refusal, Err(Error::UnknownSymbol { cell, byte: 200 }));

        let packed = packer.finish();
        assert_eq!(packed, expected, "seed {seed}");
        assert_eq!(packed[1].count(), b_cells.len());
        assert!(packed[1].cells().eq(b_cells));
    }
}

#[test]
fn bad_arguments_are_typed_errors() {
    let engine = Engine::default();
    let (open, wall) = (mask(&vec![vec![true, false]]), mask(&vec![vec![false, true]]));
    let (none, other) = (Mask::new(open.shape()).unwrap(), mask(&vec![vec![true]]));
    let (on_wall, off_grid) = (Cell::new(0, 1), Cell::new(1, 0));
    let escape =
        |start, exits, hazard| unit::escape(&open, start, exits, Hazard::Spreading(hazard));
    let message = |escape: unit::Escape| escape.arrival(&engine).unwrap_err().to_string();

    let spread = unit::spread(&open, &wall).summary(&engine);
    assert_eq!(spread, Err(Error::OnWall { name: "sources", cell: on_wall }));
    assert_eq!(message(escape(on_wall, &none, &none)), "start: cell (0, 1) is a wall");
    assert_eq!(
        message(escape(off_grid, &none, &none)),
        "start: cell (1, 0) is outside the 1 x 2 grid"
    );
    let start = Cell::new(0, 0);
    assert_eq!(message(escape(start, &wall, &none)), "exits: cell (0, 1) is a wall");
    assert_eq!(message(escape(start, &none, &other)), "hazard is 1 x 1, but the grid is 1 x 2");
    assert!(message(escape(start, &none, &none).speed(0)).starts_with("speed must be"));
    assert!(message(escape(start, &none, &none).depart(u64::MAX)).starts_with("depart must be"));
    assert_eq!(Shape::new(0, 3), Err(Error::EmptyGrid { rows: 0, cols: 3 }));
    assert!(matches!(Shape::new(usize::MAX, 2), Err(Error::TooLarge { .. })));
    assert!(matches!(Shape::new(70_000, 70_000), Err(Error::TooLarge { .. })));
    assert!(matches!(Grid::from_rows(&[&[1, 2][..], &[3]]), Err(Error::WrongLength { .. })));
}
