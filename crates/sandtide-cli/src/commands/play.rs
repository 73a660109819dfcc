use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sandtide_draw::replay;
use sandtide_files::Outputs;
use sandtide_flags::Threads;
use sandtide_puzzles::{Puzzle, Replay};
use sandtide_text::{Locale, say};

use crate::input::Input;
use crate::lang::Lang;
use crate::signals::Signals;
use crate::{help, output, picture, player};

/// Watch a puzzle being solved, wave by wave
#[derive(clap::Args)]
#[command(after_help = help::example_by_system("printf '2 4\\nS..D\\n*.X.\\n' | sandtide play hedgehog", "sandtide generate hedgehog | sandtide play hedgehog"))]
pub struct Play {
    /// A name from `sandtide puzzles`, or the problem's number, title or address
    puzzle: String,
    /// The puzzle's input [default: standard input]
    file: Option<PathBuf>,
    /// Write a .png, a .gif or an .html page instead
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The case to show, of an input that has several [default: 1]
    #[arg(long, value_name = "N")]
    case: Option<NonZeroUsize>,
    #[command(flatten)]
    lang: Lang,
    #[command(flatten)]
    threads: Threads,
}

impl Play {
    pub fn run(self) -> Result<()> {
        self.lang.adopt();
        // The pictures' font has no Korean letters.
        if self
            .output
            .as_deref()
            .is_some_and(|path| matches!(&*picture::extension(path), "png" | "gif"))
        {
            Locale::English.adopt();
        }
        let puzzle = Puzzle::named(&self.puzzle)?;
        let input = Input::read(self.file.as_deref())?;
        let replay = puzzle
            .replay(input.bytes(), self.case.map_or(1, usize::from), &self.threads.engine())
            .context(input.name)?;
        if self.case.is_none() && replay.case_count() > 1 {
            let count = replay.case_count();
            let note = say!("note: this is case 1 of {count}; --case picks another", count);
            let _ = writeln!(io::stderr(), "{note}");
        }
        if let Some(path) = &self.output {
            self.save(&replay, path)?;
        } else if io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
        {
            #[cfg(unix)]
            crate::signals::exit_on_hangup();
            let signals = Signals::hold()?;
            player::play(&replay, || signals.has_come()).context("cannot use the terminal")?;
        } else {
            return output::write(|out| replay::write_frames(&replay, out));
        }
        output::print(&format!("{}\n", replay.verdict()))
    }

    fn save(&self, replay: &Replay, path: &Path) -> Result<()> {
        let write = match &*picture::extension(path) {
            "png" => |replay, file: &mut dyn Write| replay::write_png(replay, file),
            "gif" => |replay, file: &mut dyn Write| replay::write_gif(replay, file),
            "html" | "htm" => |replay, file: &mut dyn Write| replay::write_html(replay, file),
            _ => bail!(say!(
                "{path}: the output's name must end in .png, .gif or .html",
                path = path.display()
            )),
        };
        let mut outputs = Outputs::default();
        self.file.iter().for_each(|input| outputs.protect(input));
        outputs.stage(path, |file| write(replay, file))?;
        Ok(outputs.commit()?)
    }
}
