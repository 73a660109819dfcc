//! A report, with all that explains it.

use std::path::Path;

use anyhow::Result;
use sandtide::Engine;
use sandtide_check::{Failure, Language, Limits, Origin, Report};
use sandtide_flags::Shell;
use sandtide_puzzles::Replay;
use sandtide_puzzles::judge::{Judge, Mistake, Trace, Variant, Waste};
use sandtide_text::say;

use super::setup::{Checked, Setup};
use crate::commands::generate;

/// An input of up to this many bytes is printed, and fits in a command.
pub const SHORT_INPUT: usize = 1200;

pub struct Findings<'a> {
    pub setup: &'a Setup<'a>,
    pub report: &'a Report,
    pub limits: Limits,
    pub cases: usize,
    pub language: Option<Language>,
    /// One for each failure.
    pub evidence: Vec<Evidence<'a>>,
}

pub struct Evidence<'a> {
    pub failure: &'a Failure,
    /// Where the input was written, if it was.
    pub saved: Option<&'a Path>,
    /// Of the case that went wrong, if it is a puzzle's.
    pub replay: Option<Replay>,
    /// The command that makes the input as it was found.
    pub generate: Option<String>,
    /// The command that replays it, unless it is shrunk, not saved, and cannot be spelled out.
    pub play: Option<String>,
    /// At most two.
    pub mistakes: Vec<NamedMistake>,
    /// The case by the rule and with those mistakes, if the answers gave their names.
    pub traces: Option<[Trace; 2]>,
    /// The work that is wasted, if the mistake is a slow one.
    pub waste: Option<Waste>,
}

pub struct NamedMistake {
    pub mistake: Mistake,
    /// What follows "a solution in which".
    pub clause: String,
    /// A sentence.
    pub cure: String,
}

impl<'a> Findings<'a> {
    pub fn new(
        setup: &'a Setup<'a>,
        Checked { report, limits, cases, language }: &'a Checked,
    ) -> Result<Self> {
        let mut saved = setup.flags.save.as_deref();
        let evidence = report
            .failures
            .iter()
            .map(|failure| Evidence::new(setup.judge.as_ref(), failure, saved.take()));
        Ok(Self {
            setup,
            report,
            limits: *limits,
            cases: *cases,
            language: *language,
            evidence: evidence.collect::<Result<_>>()?,
        })
    }
}

impl<'a> Evidence<'a> {
    fn new(judge: Option<&Judge>, failure: &'a Failure, saved: Option<&'a Path>) -> Result<Self> {
        let test = &failure.test;
        let bare = Self {
            failure,
            saved,
            replay: None,
            generate: None,
            play: None,
            mistakes: Vec::new(),
            traces: None,
            waste: None,
        };
        let Some((judge, sample)) = judge.zip(test.sample.as_ref()) else { return Ok(bare) };
        let case = failure.objection.as_ref().map_or(1, |objection| objection.case);
        let (generate, file) = match &test.origin {
            Origin::Recipe(recipe) => (Some(generate::command_for(judge, *recipe)), saved),
            Origin::File(path) => (None, Some(path.as_path())),
            Origin::Seed(_) => (None, saved),
        };
        let mut play = format!("sandtide play {}", judge.name());
        if sample.shapes().len() > 1 {
            play += &format!(" --case {case}");
        }
        let play = match file {
            Some(path) => Some(format!("{play} {}", Shell::OWN.quote(&path.to_string_lossy()))),
            // The two shells of Windows have no way in common to spell out lines.
            None if test.input.len() <= SHORT_INPUT && Shell::OWN == Shell::Posix => {
                Some(format!("printf '{}' | {play}", test.input.replace('\n', "\\n")))
            }
            None => generate
                .as_ref()
                .filter(|_| !failure.is_shrunk)
                .map(|generate| format!("{generate} | {play}")),
        };
        let (mut mistakes, mut traces, mut waste) = (Vec::new(), None, None);
        if let Some(diagnosis) = &failure.diagnosis
            && let Some(variant) = judge.explain(diagnosis, sample, failure.run.answer())?
        {
            let right = judge.simulate(Variant::RIGHT, sample)?;
            let both = right.zip(judge.simulate(variant, sample)?);
            traces = both.map(|both| <[_; 2]>::from(both).map(|mut all| all.remove(case - 1)));
            mistakes.clone_from(&diagnosis.mistakes);
        } else if let Some(habit) = failure.habit {
            waste = judge.waste(habit)?;
            mistakes.push(habit);
        }
        let named = |mistake: Mistake| NamedMistake {
            mistake,
            clause: mistake.clause(judge.puzzle()),
            cure: mistake.cure(judge.puzzle()),
        };
        let mistakes = mistakes.into_iter().map(named).collect();
        let replay =
            Some(judge.puzzle().replay(test.input.as_bytes(), case, &Engine::default())?);
        Ok(Self { replay, generate, play, mistakes, traces, waste, ..bare })
    }

    pub fn has(&self, mistake: Mistake) -> bool {
        self.mistakes.iter().any(|named| named.mistake == mistake)
    }

    /// What follows "a solution in which", if any mistake is named.
    pub fn clause(&self) -> Option<String> {
        let clauses = self.mistakes.iter().map(|named| named.clause.clone());
        clauses.reduce(|first, second| say!("{first}, and {second}", first, second))
    }
}
