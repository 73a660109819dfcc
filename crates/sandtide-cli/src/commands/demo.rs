use anyhow::Result;
use sandtide::Engine;
use sandtide_puzzles::{Case, Detail, Puzzle, Solution};
use serde_json::json;

use super::solve::SolutionJson;
use crate::options::Threads;
use crate::output;

const CASTLE: &str = include_str!("../../assets/castle.txt");
const FLOOD: &str = include_str!("../../assets/flood.txt");

/// Solve a built-in sandcastle and a built-in flood
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide demo")]
pub struct Demo {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let engine = self.threads.engine();
        let (sandcastle, castle) = solve("sandcastle", CASTLE, &engine)?;
        let (hedgehog, flood) = solve("hedgehog", FLOOD, &engine)?;
        if self.json {
            let puzzles =
                [SolutionJson::new(sandcastle, &castle), SolutionJson::new(hedgehog, &flood)];
            return output::print_json(&json!({ "puzzles": puzzles }));
        }
        output::print(&format!(
            "{}\n{}\nSolve your own with `sandtide solve PUZZLE FILE`. `sandtide puzzles` lists all ten.\n",
            tell_castle(&castle.cases[0]),
            tell_flood(&flood.cases[0]),
        ))
    }
}

fn solve(name: &str, input: &str, engine: &Engine) -> Result<(&'static Puzzle, Solution)> {
    let puzzle = Puzzle::named(name)?;
    Ok((puzzle, puzzle.solve(input.as_bytes(), Detail::Explained, engine)?))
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
