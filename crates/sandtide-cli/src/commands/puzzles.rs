use anyhow::Result;
use sandtide_puzzles::Puzzle;
use serde_json::json;

use crate::output;

/// List the puzzles, with their aliases and formats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide puzzles")]
pub struct Puzzles {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Puzzles {
    pub fn run(self) -> Result<()> {
        let puzzles = Puzzle::all().iter();
        if self.json {
            output::print_json(&json!({ "puzzles": puzzles.map(as_json).collect::<Vec<_>>() }))
        } else {
            output::print(&puzzles.map(as_text).collect::<Vec<_>>().join("\n"))
        }
    }
}

fn as_json(puzzle: &Puzzle) -> serde_json::Value {
    json!({
        "name": puzzle.name(),
        "aliases": puzzle.aliases(),
        "question": puzzle.question(),
        "input": puzzle.input_format(),
        "output": puzzle.output_format(),
    })
}

fn as_text(puzzle: &Puzzle) -> String {
    format!(
        "{} ({})\n  {}\n  Input:  {}\n  Output: {}\n",
        puzzle.name(),
        puzzle.aliases().join(", "),
        puzzle.question(),
        puzzle.input_format(),
        puzzle.output_format(),
    )
}
