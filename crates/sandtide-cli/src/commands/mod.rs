//! One file for each command.

mod demo;
mod puzzles;
mod solve;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Puzzles(puzzles::Puzzles),
    Solve(solve::Solve),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(),
            Self::Puzzles(command) => command.run(),
            Self::Solve(command) => command.run(),
        }
    }
}
