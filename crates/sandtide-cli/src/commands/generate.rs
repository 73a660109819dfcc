use std::io::{self, Write};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sandtide_puzzles::judge::{Judge, Kind, Recipe};

use crate::options::Threads;
use crate::output;

/// Print a valid input for a puzzle
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide generate hedgehog --kind tie --size 5x8 --seed 1")]
pub struct Generate {
    /// A name or an alias from `sandtide puzzles`
    puzzle: String,
    /// Rows and columns, within the judge's limits [default: one that suits the kind]
    #[arg(long, value_name = "RxC", value_parser = size)]
    size: Option<(usize, usize)>,
    /// What is special about the input
    #[arg(long, default_value = "random", value_parser = kinds())]
    kind: Kind,
    /// The same seed gives the same input on every machine [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let judge = Judge::named(&self.puzzle, self.threads.engine())?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
        let suggested = judge.recipe(self.kind, seed);
        let (rows, cols) = self.size.unwrap_or((suggested.rows, suggested.cols));
        let sample = judge.generate(Recipe { rows, cols, ..suggested })?;
        if self.seed.is_none() {
            let _ = writeln!(io::stderr(), "note: --seed {seed} makes this input again");
        }
        output::print(&judge.text(&sample))
    }
}

/// The command that prints a recipe's input.
pub fn command_for(judge: &Judge, Recipe { kind, rows, cols, seed }: Recipe) -> String {
    format!("sandtide generate {} --kind {kind} --size {rows}x{cols} --seed {seed}", judge.name())
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let sides =
        sides.and_then(|(rows, cols)| rows.trim().parse().ok().zip(cols.trim().parse().ok()));
    sides.ok_or("expected rows and columns, such as 5x8")
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let named =
        |name: String| Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or("no such kind");
    PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(named)
}
