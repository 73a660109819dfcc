//! The `sandtide` command, as a function. Arguments come in, and calls to the other crates go out.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.

mod commands;
mod exhaustion;
mod help;
mod input;
mod job;
mod lang;
mod output;
mod picture;
mod player;
mod progress;
mod signals;
mod study;
mod town;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;
use sandtide_files::{Error, printable};
use sandtide_flags::advice::with_advice;
use sandtide_text::say;

use commands::Command;
pub use exhaustion::Refusing;

const BAD_INPUT: u8 = 2;

/// When does each cell of a grid fall to an advancing front, and can you get out ahead of it?
#[derive(Parser)]
#[command(name = "sandtide", bin_name = "sandtide", version, max_term_width = 100)]
#[command(after_help = "Example:\n  sandtide demo")]
#[command(mut_subcommand("evacuate", commands::evacuate_help::grouped))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

/// Runs a command line, whose first item is the program's name, and gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let result = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => {
            sandtide_files::Outputs::before_staging(signals::tidy_outputs_on_stop);
            #[cfg(unix)]
            signals::survive_file_size_limit();
            exhaustion::refusing(|| arguments.command.run())
        }
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    match result {
        Ok(status) => status,
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{}", say!("error: {cause}", cause = explain(error)));
            BAD_INPUT
        }
    }
}

/// The cause of an error, and what would get past it.
fn explain(error: anyhow::Error) -> String {
    let error = error
        .downcast::<sandtide_geo::Error>()
        .map_or_else(|other| other, |geo| Error::from(geo).into());
    let error = error
        .downcast::<sandtide_study::Error>()
        .map_or_else(|other| other, |study| Error::from(study).into());
    match error.downcast_ref::<Error>() {
        Some(known) => printable(&with_advice(&format!("{error:#}"), known.remedy())),
        None => format!("{error:#}"),
    }
}
