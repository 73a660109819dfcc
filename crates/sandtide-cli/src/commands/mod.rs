//! One file for each command.

mod arrival;
mod check;
mod compare;
mod completions;
mod demo;
mod erode;
mod escape;
mod evacuate;
pub mod evacuate_help;
mod flood;
mod generate;
mod info;
mod play;
mod puzzles;
mod solve;
mod spread;
mod travel;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Puzzles(puzzles::Puzzles),
    Solve(solve::Solve),
    Play(play::Play),
    Generate(generate::Generate),
    Check(check::Check),
    Info(info::Info),
    Erode(erode::Erode),
    Spread(spread::Spread),
    Flood(flood::Flood),
    Arrival(arrival::Arrival),
    Escape(escape::Escape),
    Evacuate(Box<evacuate::Evacuate>),
    Compare(compare::Compare),
    Travel(travel::Travel),
    Completions(completions::Completions),
}

impl Command {
    /// Gives the exit status.
    pub fn run(self) -> Result<u8> {
        let result = match self {
            Self::Check(command) => return command.run(),
            Self::Generate(command) => command.run(),
            Self::Demo(command) => command.run(),
            Self::Puzzles(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Erode(command) => command.run(),
            Self::Spread(command) => command.run(),
            Self::Flood(command) => command.run(),
            Self::Arrival(command) => command.run(),
            Self::Escape(command) => command.run(),
            Self::Evacuate(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Travel(command) => command.run(),
            Self::Completions(command) => command.run(),
        };
        result.map(|()| 0)
    }
}
