use std::io;
use std::path::PathBuf;

/// The result of a check. A solution that fails is a result too.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a solution could not be checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file's name does not tell its language.
    #[error(
        "{0}: the name must end in .c, .cpp, .rs, .java, .py or .js; to check any other program, put `--` before its command"
    )]
    UnknownLanguage(PathBuf),

    /// The source file cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),

    /// The compiler, the interpreter or the command cannot be started.
    #[error("cannot run `{0}`: {cause}", cause = not_started(.1))]
    NotStarted(String, io::Error),

    /// The compiler refused the file, with this message.
    #[error("{0} does not compile:\n{1}")]
    Compile(PathBuf, String),

    /// The caller asked to stop.
    #[error("the check was interrupted")]
    Interrupted,

    /// The temporary folder or the process could not be used.
    #[error("cannot run the solution: {0}")]
    System(io::Error),

    /// An input could not be made or solved.
    #[error(transparent)]
    Puzzle(#[from] sandtide_puzzles::Error),
}

// By hand, since `#[from]` would make the cause a source too, and so print it twice.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

fn not_started(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "it is not installed, or not on the PATH".into(),
        _ => error.to_string(),
    }
}
