use std::path::{Path, PathBuf};
use std::{env, io};

use sandtide_text::say;

const FOLDER_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The result of a check. A solution that fails is a result too.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a solution could not be checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file's name does not tell its language.
    #[error("{}", say!(
        "{file}: the name must end in .c, .cpp, .rs, .go, .java, .kt, .py or .js; to check any other program, put `--` before its command",
        file = .0.display()
    ))]
    UnknownLanguage(PathBuf),

    /// The source file cannot be read.
    #[error("{}: {}", say!("cannot read {name}", name = .0.display()), .1)]
    Unreadable(PathBuf, io::Error),

    /// The compiler, the interpreter or the command cannot be started.
    #[error("{}", say!("cannot run `{program}`: {cause}", program = .0, cause = not_started(.1)))]
    NotStarted(String, io::Error),

    /// The compiler refused the file, with this message.
    #[error("{}\n{}", say!("{file} does not compile:", file = .0.display()), .1)]
    Compile(PathBuf, String),

    /// A compiler or a solution had no room for its files, in this folder.
    #[error("{}", say!(
        "the temporary folder {folder} is full; make room there, or set {variable} to another",
        folder = .0.display(), variable = FOLDER_VARIABLE
    ))]
    FolderFull(PathBuf),

    /// The generator or the reference gave no output to use.
    #[error("{}", say!("the {role} failed on {input}: {cause}", role, input, cause))]
    Helper {
        /// Which of the two.
        role: &'static str,
        /// What it was given.
        input: String,
        /// How it ended, with the end of its standard error.
        cause: String,
    },

    /// A saved input or a class cannot be used, for this reason.
    #[error("{0}: {1}")]
    Unusable(PathBuf, String),

    /// The caller asked to stop.
    #[error("{}", say!("the check was interrupted"))]
    Interrupted,

    /// The temporary folder or the process could not be used.
    #[error("{}", say!("cannot run the solution: {cause}", cause = .0))]
    System(io::Error),

    /// An input could not be made or solved.
    #[error(transparent)]
    Puzzle(#[from] sandtide_puzzles::Error),
}

impl Error {
    /// Whether the other solutions of a class can still be checked.
    pub fn is_of_one_solution(&self) -> bool {
        matches!(
            self,
            Self::UnknownLanguage(_)
                | Self::Unreadable(..)
                | Self::NotStarted(..)
                | Self::Compile(..)
        )
    }

    /// The same about a file that its user knows by another name.
    pub(crate) fn about(self, name: &Path) -> Self {
        match self {
            Self::Unreadable(_, cause) => Self::Unreadable(name.into(), cause),
            Self::Unusable(_, cause) => Self::Unusable(name.into(), cause),
            other => other,
        }
    }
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
        io::ErrorKind::NotFound => say!("it is not installed, or not on the PATH"),
        _ => error.to_string(),
    }
}
