//! Measures the inputs of `check` by mutation. Each small change to a right solution must be caught
//! with every seed, or be listed in `harmless.txt` with the reason why it changes no answer.
//!
//! Usage: `cargo run -p sandtide-check --example mutation [PUZZLE...]`. It needs `c++`.

mod mutants;
mod server;

use std::cell::OnceCell;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Result, ensure};
use sandtide::Engine;
use sandtide_check::Language;
use sandtide_puzzles::Puzzle;
use sandtide_puzzles::judge::{Judge, Recipe, Sample};

use mutants::Mutant;
use server::Server;

const SEEDS: u64 = 20;
/// In place of a time limit, a mutant may turn its loops this many times as often as the original,
/// and this many times more.
const SLOWNESS: u64 = 20;
const SPARE_TURNS: u64 = 2_000_000;
const MOST_SMALL_CELLS: usize = 1000;

/// An input, which is made when a mutant first gets that far.
struct Input {
    recipe: Recipe,
    made: OnceCell<Made>,
}

struct Made {
    sample: Sample,
    text: String,
    answer: String,
    turns: u64,
}

struct Trials<'a> {
    judge: &'a Judge,
    server: Server,
}

#[derive(Default)]
struct Tally {
    mutants: usize,
    by_fixed_inputs: usize,
    by_every_seed: usize,
    harmless: usize,
    missed: usize,
}

fn main() -> Result<ExitCode> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/mutation");
    let mut names: Vec<_> = env::args().skip(1).collect();
    if names.is_empty() {
        names.extend(Puzzle::all().iter().map(|puzzle| puzzle.name().into()));
    }
    println!(
        "| Puzzle | Mutants | Caught by the fixed inputs | Caught by all {SEEDS} seeds | Harmless | Missed |"
    );
    let mut missed = 0;
    for name in names {
        let judge = Judge::named(&name, Engine::default())?;
        let Tally { mutants, by_fixed_inputs, by_every_seed, harmless, missed: own } =
            measure(&judge, &folder)?;
        println!(
            "| `{name}` | {mutants} | {by_fixed_inputs} | {by_every_seed} | {harmless} | {own} |"
        );
        missed += own;
    }
    Ok(if missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn measure(judge: &Judge, folder: &Path) -> Result<Tally> {
    let name = judge.puzzle().name();
    let source = fs::read_to_string(folder.join(format!("solutions/{name}.cpp")))?;
    let mutants = mutants::of(&source);
    let mut trials = Trials { judge, server: Server::start(folder, &source, &mutants)? };
    let harmless = fs::read_to_string(folder.join("harmless.txt"))?;

    // The languages that are slow to start get the fewest inputs.
    let plan = |seed| -> Result<Vec<Input>> {
        let recipes = judge.plan(Language::Python.cases(), seed)?;
        Ok(recipes.map(|recipe| Input { recipe, made: OnceCell::new() }).collect())
    };
    let plans = (0..SEEDS).map(plan).collect::<Result<Vec<_>>>()?;
    let fixed = judge.counterexamples()?.len();
    let mut tally = Tally { mutants: mutants.len(), ..Tally::default() };
    for (number, Mutant { label, .. }) in (1..).zip(&mutants) {
        if trials.catches(number, &plans[0][..fixed])? {
            tally.by_fixed_inputs += 1;
            continue;
        }
        let seeds = trials.catching_seeds(number, &plans, fixed)?;
        let entry = format!("{name}: {label}");
        let is_listed = harmless.lines().any(|line| line == entry);
        ensure!(seeds == 0 || !is_listed, "listed as harmless, but caught: {entry}");
        match seeds {
            SEEDS => tally.by_every_seed += 1,
            0 if is_listed => tally.harmless += 1,
            _ => {
                eprintln!("caught by {seeds} seeds: {entry}");
                tally.missed += 1;
            }
        }
    }
    Ok(tally)
}

impl Trials<'_> {
    /// Once a seed has missed the mutant, the others try only their small inputs, which is far quicker.
    fn catching_seeds(&mut self, mutant: usize, plans: &[Vec<Input>], fixed: usize) -> Result<u64> {
        let mut caught = 0;
        for (seed, plan) in (0..).zip(plans) {
            let is_small =
                |input: &&Input| input.recipe.rows * input.recipe.cols <= MOST_SMALL_CELLS;
            let inputs = plan[fixed..].iter().filter(|input| caught == seed || is_small(input));
            caught += u64::from(self.catches(mutant, inputs)?);
        }
        Ok(caught)
    }

    fn catches<'a>(
        &mut self,
        mutant: usize,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> Result<bool> {
        for input in inputs {
            let made = match input.made.get() {
                Some(made) => made,
                None => {
                    let made = self.make(input.recipe)?;
                    input.made.get_or_init(|| made)
                }
            };
            if self.turns_if_right(mutant, made, SLOWNESS * made.turns + SPARE_TURNS)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn make(&mut self, recipe: Recipe) -> Result<Made> {
        let sample = self.judge.generate(recipe)?;
        let (text, answer) = (self.judge.text(&sample), self.judge.answer(&sample)?);
        let made = Made { sample, text, answer, turns: 0 };
        let turns = self.turns_if_right(0, &made, u64::from(u32::MAX))?;
        ensure!(turns.is_some(), "the original is wrong on {recipe:?}");
        Ok(Made { turns: turns.unwrap_or(0), ..made })
    }

    fn turns_if_right(
        &mut self,
        mutant: usize,
        made: &Made,
        most_turns: u64,
    ) -> Result<Option<u64>> {
        let Some(reply) = self.server.run(mutant, &made.text, most_turns)? else { return Ok(None) };
        let is_right = reply.output.split_whitespace().eq(made.answer.split_whitespace())
            || self.judge.grade(&made.sample, &reply.output)?.is_none();
        Ok(is_right.then_some(reply.turns))
    }
}
