//! From what a person calls a puzzle to its description.

use crate::{Error, Puzzle, Result, catalog};

/// Other ways to write how an alias begins, as [`plain`] leaves them. Most begin an address.
const JUDGES: [(&str, &str); 14] = [
    ("acmicpcnetproblem", "boj"),
    ("bojkr", "boj"),
    ("baekjoon", "boj"),
    ("백준", "boj"),
    ("leetcodecomproblems", ""),
    ("leetcodecnproblems", ""),
    ("lc", "leetcode"),
    ("csesfiproblemsettask", "cses"),
    ("csesfiproblemsetview", "cses"),
    ("adventofcodecom2025day", "aoc2025"),
    ("onlinejudgeorgexternal116", "uva"),
    ("vjudgenetproblembaekjoon", "boj"),
    ("vjudgenetproblem", ""),
    ("ojuzproblemview", ""),
];

/// A puzzle, and the alias that it was found by, if any.
pub(crate) struct Found {
    pub puzzle: &'static Puzzle,
    pub alias: Option<&'static str>,
}

impl Puzzle {
    /// Every puzzle, the two core ones first.
    pub fn all() -> &'static [Puzzle] {
        &catalog::PUZZLES
    }

    /// The puzzle with this name, alias, number, title or address. Letter case, blanks and hyphens
    /// do not matter.
    ///
    /// ```
    /// use sandtide_puzzles::Puzzle;
    ///
    /// for name in ["boj-3055", "BOJ3055", "3055", "탈출", "https://www.acmicpc.net/problem/3055"] {
    ///     assert_eq!(Puzzle::named(name)?.name(), "hedgehog");
    /// }
    /// # Ok::<(), sandtide_puzzles::Error>(())
    /// ```
    pub fn named(name: &str) -> Result<&'static Puzzle> {
        match Self::all().iter().find(|puzzle| puzzle.name == name) {
            Some(puzzle) => Ok(puzzle),
            None => Ok(find(name)?.puzzle),
        }
    }
}

pub(crate) fn find(name: &str) -> Result<Found> {
    let keys = keys(name);
    let is_key = |known: &str| keys.contains(&plain(known));
    let mut found: Vec<_> = (Puzzle::all().iter())
        .filter_map(|puzzle| {
            let mut aliases = puzzle.aliases.iter().copied();
            let alias = aliases.find(|alias| is_key(alias) || number(alias).is_some_and(is_key));
            let is_called = is_key(puzzle.name) || puzzle.titles.iter().copied().any(is_key);
            (is_called || alias.is_some()).then_some(Found { puzzle, alias })
        })
        .collect();
    if found.len() > 1 {
        let label =
            |Found { puzzle, .. }: &Found| format!("{} ({})", puzzle.name, puzzle.aliases[0]);
        return Err(Error::AmbiguousPuzzle {
            name: name.into(),
            choices: found.iter().map(label).collect(),
        });
    }
    found.pop().ok_or_else(|| Error::UnknownPuzzle(name.into()))
}

/// What a name may stand for. An address may go on past the problem, as in `.../description/?lang=en`.
fn keys(name: &str) -> Vec<String> {
    let name = name.trim().to_lowercase();
    let address = name.split_once("://").map_or(&*name, |(_, rest)| rest);
    let address =
        address.trim_start_matches("www.").trim_end_matches(".pdf").trim_end_matches('번');
    let ends =
        address.match_indices(['/', '?', '#']).map(|(at, _)| at).filter(|_| address.contains('.'));
    let usual = |key: String| {
        let judge = JUDGES.iter().find(|(other, _)| key.starts_with(other));
        judge.map_or_else(|| key.clone(), |(other, usual)| key.replacen(other, usual, 1))
    };
    ends.chain([address.len()]).map(|end| usual(plain(&address[..end]))).collect()
}

/// Two of Baekjoon's titles differ only by their `!`.
fn plain(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|&letter| letter.is_alphanumeric() || letter == '!')
        .collect()
}

/// The problem's number in an alias such as `boj-3055`.
fn number(alias: &str) -> Option<&str> {
    let (_, rest) = alias.split_once('-')?;
    rest.bytes().all(|byte| byte.is_ascii_digit()).then_some(rest)
}
