use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sandtide::Engine;
use sandtide_draw::advice::Adviser;
use sandtide_draw::{Audience, OrdersTable, finding};
use sandtide_files::study::{Contents, check_folder};
use sandtide_flags::{MapOptions, Shell, Threads};
use sandtide_puzzles::{Case, Detail, Puzzle, Solution};
use sandtide_study::Evacuation;
use serde_json::json;

use super::evacuate::Evacuate;
use super::flood::Flood;
use super::solve::SolutionJson;
use crate::job::{self, Job, Report};
use crate::town;

const CASTLE: &str = include_str!("../../assets/castle.txt");
const FLOOD: &str = include_str!("../../assets/flood.txt");

/// The arguments of the commands that the demo runs, from inside its folder.
const TOWN_FLOOD: &str =
    "elevation.tif --from cell:100,0 --level 0:0,10min:0,30min:8 --speed 4 -o arrival.tif";
const TOWN_STUDY: &str = "--hazard arrival.tif --roads roads.geojson --off-road 0.8 \
    --land-cover land-cover.tif --classes classes.csv --elevation elevation.tif \
    --safe refuges.csv --people residents.csv --delay 8min --add-refuges 1 -o .";
const TOWN_ORDERS: &str = "--hazard arrival.tif --roads roads.geojson --safe refuges.csv \
    --people residents.csv --drive 0.5 --delay 8min --orders -o orders";

/// Solve a sandcastle and a flood, then flood a made-up town and plan its evacuation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide demo -o town")]
pub struct Demo {
    /// The folder for the town's inputs and results
    #[arg(short, long, value_name = "DIR", default_value = "sandtide-demo")]
    output: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        job::run(&MapOptions::plain(self.json, self.threads), |job| show(&self.output, job))
    }
}

fn show(folder: &Path, job: &mut Job) -> Result<Report> {
    let (sandcastle, castle) = solve("sandcastle", CASTLE, &job.engine)?;
    let (hedgehog, flood) = solve("hedgehog", FLOOD, &job.engine)?;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    check_folder(
        folder,
        Contents::Study { has_sites: true, has_orders: false, has_scenarios: false },
        true,
    )?;
    town::write(folder)?;
    parse::<Flood>(TOWN_FLOOD, folder)?.compute::<f64>(job)?;
    let study = parse::<Evacuate>(TOWN_STUDY, folder)?.compute(job)?;
    let (ordered, orders) = parse::<Evacuate>(TOWN_ORDERS, folder)?.save(job)?;

    let pasted = |words: &str| Shell::OWN.join(words.split_whitespace());
    let commands = [
        format!("cd {}", Shell::OWN.quote(&undashed(folder).to_string_lossy())),
        format!("sandtide flood {}", pasted(TOWN_FLOOD)),
        format!("sandtide evacuate {}", pasted(TOWN_STUDY)),
        format!("sandtide evacuate {}", pasted(TOWN_ORDERS)),
    ];
    let text = format!(
        "{}\n{}\nTown: the sea rises 8 m over a made-up town with a river, a hill and a tower.\n\n{}\nThese commands redo that study, and make one in which half go by car:\n\n    {}\n\n{}",
        tell_castle(&castle.cases[0]),
        tell_flood(&flood.cases[0]),
        study.text,
        commands.join("\n    "),
        tell_orders(&ordered, &folder.join("orders")),
    );
    let puzzles = [SolutionJson::new(sandcastle, &castle), SolutionJson::new(hedgehog, &flood)];
    Ok(Report {
        text,
        json: json!({ "puzzles": puzzles, "study": study.json, "orders": orders, "commands": commands }),
    })
}

/// Otherwise a folder's name could be taken for a flag.
fn undashed(folder: &Path) -> PathBuf {
    if folder.to_string_lossy().starts_with('-') {
        Path::new(".").join(folder)
    } else {
        folder.into()
    }
}

/// A command's arguments, with its files looked for in `folder`.
fn parse<Command: clap::Args>(arguments: &str, folder: &Path) -> Result<Command> {
    let folder = &undashed(folder);
    let placed = |word: &str| -> OsString {
        match word.rsplit_once('.') {
            Some((_, "tif" | "csv" | "geojson")) => folder.join(word).into(),
            Some(("", "")) => folder.into(),
            None if word == "orders" => folder.join(word).into(),
            _ => word.into(),
        }
    };
    let parser = Command::augment_args(clap::Command::new("demo").no_binary_name(true));
    Ok(Command::from_arg_matches(
        &parser.try_get_matches_from(arguments.split_whitespace().map(placed))?,
    )?)
}

fn solve(name: &str, input: &str, engine: &Engine) -> Result<(&'static Puzzle, Solution)> {
    let puzzle = Puzzle::named(name)?;
    Ok((puzzle, puzzle.solve(input.as_bytes(), Detail::Explained, engine)?))
}

fn tell_orders(evacuation: &Evacuation, folder: &Path) -> String {
    let mut lines = vec![finding::headline(evacuation)];
    let rows = OrdersTable::new(evacuation).map_or(Vec::new(), |table| table.rows);
    lines.push(format!(
        "{} has a page for each of {} orders, such as:",
        folder.join("handouts.html").display(),
        rows.len()
    ));
    for row in rows.iter().step_by(rows.len().div_ceil(3).max(1)) {
        lines.push(format!("    {}, at minute {}: {}", row.name, row.leave_min, row.route));
    }
    lines.extend(Adviser::new(evacuation, Audience::Planner).orders().map(|advice| advice.text()));
    lines.join("\n") + "\n"
}

fn tell_castle(case: &Case) -> String {
    let grid: String = CASTLE.lines().skip(1).map(|row| format!("    {row}\n")).collect();
    let sizes: Vec<String> = case.wave_sizes.iter().flatten().map(u32::to_string).collect();
    format!(
        "Sandcastle: a cell falls once as many of its 8 neighbors are empty as its digit says.\n\n\
         {grid}\nThe castle stops changing after {} waves. Cells lost in each: {}.\n",
        case.answer,
        sizes.join(", "),
    )
}

fn tell_flood(case: &Case) -> String {
    let on_route = |row, col| case.route.iter().flatten().any(|&cell| cell == (row, col).into());
    let mut grids = String::new();
    for (row, cells) in FLOOD.lines().skip(1).enumerate() {
        let mark = |(col, cell)| if cell == '.' && on_route(row, col) { 'o' } else { cell };
        let marked: String = cells.chars().enumerate().map(mark).collect();
        grids += &format!("    {cells}      {marked}\n");
    }
    format!(
        "Hedgehog: S must reach the den D around the rocks X, while the water * spreads.\n\n\
         {grids}\nThe water cuts the short way, but the route marked o gets there in {} minutes.\n",
        case.answer,
    )
}
