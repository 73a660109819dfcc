use sandtide_text::say;

/// The result of reading or solving a puzzle.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a puzzle was not solved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No puzzle has this name or alias.
    #[error("{}", say!("there is no puzzle `{name}`; the puzzles are {names}", name = .0, names = crate::catalog::names()))]
    UnknownPuzzle(String),

    /// Several puzzles have this title.
    #[error("{}", say!("`{name}` may be {choices}; say which", name, choices = choices.join(&say!(" or "))))]
    AmbiguousPuzzle {
        /// As it was given.
        name: String,
        /// Each puzzle's name, with an alias.
        choices: Vec<String>,
    },

    /// The text does not follow the puzzle's format.
    #[error("{}", say!("line {line}, column {column}: {cause}", line, column, cause))]
    Input {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
        /// What is wrong there.
        cause: String,
    },

    /// The input has fewer cases than the one asked for.
    #[error("{}", say!("there is no case {wanted}: the input has {count}", wanted, count))]
    NoSuchCase {
        /// Counted from 1.
        wanted: usize,
        /// How many there are.
        count: usize,
    },

    /// No input can be made as asked, within the judge's limits.
    #[error("{0}")]
    Recipe(String),

    /// The engine could not go on, as when memory runs out.
    #[error(transparent)]
    Engine(#[from] sandtide::Error),
}

/// Runs a buffer's `try_reserve`, and reports its failure as the engine would.
pub(crate) fn reserve<E>(
    bytes: usize,
    try_reserve: impl FnOnce(usize) -> std::result::Result<(), E>,
) -> Result<()> {
    try_reserve(bytes).map_err(|_| sandtide::Error::OutOfMemory { bytes }.into())
}
