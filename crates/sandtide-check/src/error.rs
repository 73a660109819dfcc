use std::path::PathBuf;
use std::{env, io};

const FOLDER_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The result of a check. A solution that fails is a result too.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a solution could not be checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file's name does not tell its language.
    #[error(
        "{0}: the name must end in .c, .cpp, .rs, .go, .java, .kt, .py or .js; to check any other program, put `--` before its command"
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

    /// A compiler or a solution had no room for its files, in this folder.
    #[error(
        "the temporary folder {0} is full; make room there, or set {FOLDER_VARIABLE} to another"
    )]
    FolderFull(PathBuf),

    /// The generator or the reference gave no output to use.
    #[error("the {role} failed on {input}: {cause}")]
    Helper {
        /// Which of the two.
        role: &'static str,
        /// What it was given.
        input: String,
        /// How it ended, with the end of its standard error.
        cause: String,
    },

    /// A saved input cannot be used, for this reason.
    #[error("{0}: {1}")]
    Saved(PathBuf, String),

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
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::FolderFull(env::temp_dir())
            }
            _ => Self::System(error),
        }
    }
}

fn not_started(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "it is not installed, or not on the PATH".into(),
        _ => error.to_string(),
    }
}
