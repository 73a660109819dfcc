//! A report, with all that explains it.

use std::path::Path;

use anyhow::Result;
use sandtide::Engine;
use sandtide_check::{Failure, Limits, Report};
use sandtide_puzzles::Replay;
use sandtide_puzzles::judge::Judge;

use crate::commands::generate;

/// An input of up to this many bytes is printed, and fits in a command.
pub const SHORT_INPUT: usize = 1200;

pub struct Findings<'a> {
    pub judge: &'a Judge,
    pub report: &'a Report,
    pub limits: Limits,
    pub seed: u64,
    pub saved: Option<&'a Path>,
    pub evidence: Option<Evidence<'a>>,
}

pub struct Evidence<'a> {
    pub failure: &'a Failure,
    pub input: String,
    pub expected: String,
    /// Of the case that went wrong.
    pub replay: Replay,
    /// The command that makes the input as it was found.
    pub generate: String,
    /// The command that replays it, unless it is long, shrunk and not saved.
    pub play: Option<String>,
}

impl<'a> Findings<'a> {
    pub fn new(
        judge: &'a Judge,
        report: &'a Report,
        limits: Limits,
        seed: u64,
        saved: Option<&'a Path>,
    ) -> Result<Self> {
        let evidence = report.failure.as_ref().map(|failure| Evidence::new(judge, failure, saved));
        Ok(Self { judge, report, limits, seed, saved, evidence: evidence.transpose()? })
    }
}

impl<'a> Evidence<'a> {
    fn new(judge: &Judge, failure: &'a Failure, saved: Option<&Path>) -> Result<Self> {
        let input = judge.text(&failure.sample);
        let case = failure.mistake.as_ref().map_or(1, |mistake| mistake.case);
        let generate = generate::command_for(judge, failure.recipe);
        let mut play = format!("sandtide play {}", judge.name());
        if failure.sample.shapes().len() > 1 {
            play += &format!(" --case {case}");
        }
        let play = match saved {
            Some(path) => Some(format!("{play} {}", quoted(path))),
            None if input.len() <= SHORT_INPUT => {
                Some(format!("printf '{}' | {play}", input.replace('\n', "\\n")))
            }
            None => (!failure.is_shrunk).then(|| format!("{generate} | {play}")),
        };
        let replay = judge.puzzle().replay(input.as_bytes(), case, &Engine::default())?;
        Ok(Self {
            failure,
            expected: judge.answer(&failure.sample)?,
            input,
            replay,
            generate,
            play,
        })
    }
}

fn quoted(path: &Path) -> String {
    let name = path.to_string_lossy();
    shlex::try_quote(&name).map_or_else(|_| name.to_string(), Into::into)
}
