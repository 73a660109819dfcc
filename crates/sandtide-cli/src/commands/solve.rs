use std::path::PathBuf;

use anyhow::{Context, Result};
use sandtide::Cell;
use sandtide_flags::Threads;
use sandtide_puzzles::{Case, Detail, Outcome, Puzzle, Solution};
use serde::{Serialize, Serializer};

use crate::input::Input;
use crate::lang::Lang;
use crate::{help, output};

/// Solve a puzzle, and print exactly what its judge expects
#[derive(clap::Args)]
#[command(after_help = help::example_by_system("printf '1 4\\nS.D*\\n' | sandtide solve hedgehog", "sandtide generate hedgehog | sandtide solve hedgehog"))]
pub struct Solve {
    /// A name from `sandtide puzzles`, or the problem's number, title or address
    puzzle: String,
    /// The puzzle's input [default: standard input]
    file: Option<PathBuf>,
    /// Print JSON, with the route or the size of each wave
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lang: Lang,
    #[command(flatten)]
    threads: Threads,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        self.lang.adopt();
        let puzzle = Puzzle::named(&self.puzzle)?;
        let input = Input::read(self.file.as_deref())?;
        let detail = if self.json { Detail::Explained } else { Detail::Answer };
        let solution =
            puzzle.solve(input.bytes(), detail, &self.threads.engine()).context(input.name)?;
        if self.json {
            output::print_json(&SolutionJson::new(puzzle, &solution))
        } else {
            output::print(&solution.output())
        }
    }
}

#[derive(Serialize)]
pub struct SolutionJson<'a> {
    puzzle: &'a str,
    cases: Vec<CaseJson<'a>>,
}

impl<'a> SolutionJson<'a> {
    pub fn new(puzzle: &'a Puzzle, solution: &'a Solution) -> Self {
        Self { puzzle: puzzle.name(), cases: solution.cases.iter().map(CaseJson::new).collect() }
    }
}

#[derive(Serialize)]
struct CaseJson<'a> {
    rows: usize,
    cols: usize,
    answer: &'a str,
    status: &'static str,
    value: Option<u64>,
    wave_sizes: Option<&'a [u32]>,
    route: Option<Pairs<'a>>,
}

impl<'a> CaseJson<'a> {
    fn new(case: &'a Case) -> Self {
        let (status, value) = match case.outcome {
            Outcome::Value(value) => ("solved", Some(value)),
            Outcome::Impossible => ("impossible", None),
            Outcome::Unlimited => ("unlimited", None),
        };
        Self {
            rows: case.shape.rows(),
            cols: case.shape.cols(),
            answer: &case.answer,
            status,
            value,
            wave_sizes: case.wave_sizes.as_deref(),
            route: case.route.as_deref().map(Pairs),
        }
    }
}

/// Cells as `[row, col]`, written without a copy: a route can have millions.
struct Pairs<'a>(&'a [Cell]);

impl Serialize for Pairs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cell| [cell.row, cell.col]))
    }
}
