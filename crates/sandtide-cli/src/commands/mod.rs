//! One file for each command.

mod arrival;
mod demo;
mod erode;
mod escape;
mod evacuate;
mod flood;
mod info;
mod play;
mod puzzles;
mod solve;
mod spread;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Puzzles(puzzles::Puzzles),
    Solve(solve::Solve),
    Play(play::Play),
    Info(info::Info),
    Erode(erode::Erode),
    Spread(spread::Spread),
    Flood(flood::Flood),
    Arrival(arrival::Arrival),
    Escape(escape::Escape),
    Evacuate(evacuate::Evacuate),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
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
        }
    }
}
