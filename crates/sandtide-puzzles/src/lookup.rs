//! From what a person calls a puzzle to its description.

use crate::{Error, Puzzle, Result, catalog};

impl Puzzle {
    /// Every puzzle, the two core ones first.
    pub fn all() -> &'static [Puzzle] {
        &catalog::PUZZLES
    }

    /// The puzzle with this name or alias, in any letter case.
    pub fn named(name: &str) -> Result<&'static Puzzle> {
        let is_called = |puzzle: &&Puzzle| {
            puzzle
                .aliases
                .iter()
                .chain([&puzzle.name])
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        Self::all().iter().find(is_called).ok_or_else(|| Error::UnknownPuzzle(name.into()))
    }
}
