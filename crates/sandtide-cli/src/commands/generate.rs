use std::fs;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sandtide_check::JUDGE_FOLDERS;
use sandtide_files::Outputs;
use sandtide_flags::Threads;
use sandtide_puzzles::judge::{Judge, Kind, Recipe, Sample, seed_of};

use crate::output;

const SAMPLES: u64 = 3;
const SAMPLE_SIDE: usize = 6;
const SECRETS: u32 = 60;
const KINDS: &str = "\
What is special about the input. Not every puzzle has every kind, and a grid that is too small for its kind is an open one.

random         Scattered cells, drawn again until the answer is a telling one
tiny, thin     A few cells, or as few rows or columns as can be
tie            A tie or a near miss decides the answer
no-hazard      The front starts from no cell
many-sources   It starts from many
maze           Winding corridors
walled-in      Walls cut off a start, a den or a fruit, or rings lie within rings
chain          Each cell falls because of the one before
two-ways       The walker and the fire come to the far corner close together
pursuit        A monster is so close behind that a detour loses
several-cases  A case count, then up to 100 grids with 2,000,000 cells in all
largest        Wide fronts, at the size limit
slowest        As many waves as can be
dry            As long a way as can be, with no hazard";

/// Print a valid input for a puzzle, or write many with their answers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide generate hedgehog --kind tie --size 5x8 --seed 1")]
pub struct Generate {
    /// A name from `sandtide puzzles`, or the problem's number, title or address
    puzzle: String,
    /// Rows and columns, within the judge's limits [default: one that suits the kind]
    #[arg(long, value_name = "RxC", value_parser = size)]
    size: Option<(usize, usize)>,
    /// What is special about the input
    #[arg(long, default_value = "random", value_parser = kinds(), long_help = KINDS)]
    kind: Kind,
    /// The same seed gives the same input on every machine [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to write, with seeds that count up [default: just one, or with --judge 60 secret ones]
    #[arg(long, value_name = "N", requires = "output")]
    count: Option<NonZeroU32>,
    /// Write .in and .out files into this folder instead
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write a judge's folders `sample` and `secret`, with inputs of every kind and .ans files
    #[arg(long, requires = "output", conflicts_with_all = ["kind", "size"])]
    judge: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let judge = Judge::named(&self.puzzle, self.threads.engine())?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
        let first = self.sample(&judge, seed)?;
        if self.seed.is_none() {
            let what =
                if self.count.is_some() || self.judge { "these inputs" } else { "this input" };
            let _ = writeln!(io::stderr(), "note: --seed {seed} makes {what} again");
        }
        match &self.output {
            Some(folder) if self.judge => self.write_for_judge(&judge, seed, folder),
            Some(folder) => self.write_pairs(&judge, seed, folder),
            None => output::print(&judge.text(&first)),
        }
    }

    fn sample(&self, judge: &Judge, seed: u64) -> Result<Sample> {
        let suggested = judge.recipe(self.kind, seed);
        let (rows, cols) = self.size.unwrap_or((suggested.rows, suggested.cols));
        Ok(judge.generate(Recipe { rows, cols, ..suggested })?)
    }

    /// Each name tells how its input was made, so that several runs can fill one folder.
    fn write_pairs(&self, judge: &Judge, first_seed: u64, folder: &Path) -> Result<()> {
        let mut outputs = Outputs::default();
        let count = self.count.map_or(1, NonZeroU32::get);
        let size = self.size.map(|(rows, cols)| format!("-{rows}x{cols}")).unwrap_or_default();
        for seed in (0..count).map(|index| first_seed.wrapping_add(index.into())) {
            let input = folder.join(format!("{}{size}-{seed}.in", self.kind));
            stage_pair(judge, &self.sample(judge, seed)?, &input, "out", &mut outputs)?;
        }
        outputs.commit()?;
        let pairs = if count == 1 {
            "1 input and its answer".into()
        } else {
            format!("{count} inputs and their answers")
        };
        output::print(&format!("Wrote {pairs} to {}.\n", folder.display()))
    }

    /// The secret inputs are those of a check, and are numbered in its order.
    fn write_for_judge(&self, judge: &Judge, seed: u64, folder: &Path) -> Result<()> {
        let count = self.count.map_or(SECRETS, NonZeroU32::get) as usize;
        let side = SAMPLE_SIDE + judge.margin();
        let sample = |index| {
            judge.recipe_within(side, Kind::Random, seed_of(seed, count).wrapping_add(index))
        };
        let recipes =
            [Vec::from_iter((0..SAMPLES).map(sample)), judge.plan(count, seed)?.collect()];
        let mut outputs = Outputs::default();
        for (name, recipes) in JUDGE_FOLDERS.into_iter().zip(recipes) {
            let digits = recipes.len().to_string().len();
            for (number, recipe) in (1..).zip(recipes) {
                let input = folder.join(name).join(format!("{number:0digits$}-{}.in", recipe.kind));
                stage_pair(judge, &judge.generate(recipe)?, &input, "ans", &mut outputs)?;
            }
        }
        outputs.commit()?;
        let mut text = format!(
            "Wrote {SAMPLES} samples and {count} secret inputs, with their answers, to {}.\n",
            folder.display()
        );
        if judge.has_many_answers() {
            text += "Any safe path is right, so the judge needs a validator of its own, and must not compare the answers.\n";
        }
        output::print(&text)
    }
}

/// An input, and beside it its answer. A file that is there already must hold the same.
fn stage_pair(
    judge: &Judge,
    sample: &Sample,
    input: &Path,
    extension: &str,
    outputs: &mut Outputs,
) -> Result<()> {
    let folder = input.parent().unwrap_or(input);
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let answer = input.with_extension(extension);
    for (path, text) in [(input, judge.text(sample)), (&answer, judge.answer(sample)?)] {
        if !path.exists() {
            outputs.stage_text(path, &text)?;
        } else if fs::read(path).ok() != Some(text.into_bytes()) {
            bail!("{}: it exists, and holds something else; choose another folder", path.display());
        }
    }
    Ok(())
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
