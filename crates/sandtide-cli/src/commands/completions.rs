use anyhow::Result;
use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use sandtide_puzzles::Puzzle;

use crate::{Arguments, help, output};

/// Print a script that makes your shell complete commands, flags and puzzles
#[derive(clap::Args)]
#[command(after_help = help::example_by_system("source <(sandtide completions bash)", "sandtide completions powershell | Out-String | Invoke-Expression"))]
pub struct Completions {
    /// The shell that will read it
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The real parser takes any word as a puzzle, so that its error can be a better one.
        let name_puzzles = |argument: clap::Arg| match argument.get_id().as_str() {
            "puzzle" => argument
                .value_parser(PossibleValuesParser::new(Puzzle::all().iter().map(Puzzle::name))),
            _ => argument,
        };
        let mut command =
            Arguments::command().mut_subcommands(|command| command.mut_args(name_puzzles));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "sandtide", &mut script);
        output::print(&String::from_utf8(script)?)
    }
}
