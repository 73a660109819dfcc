use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of reading, aligning or writing.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the work stopped. Each message is complete, and meant for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input or a setting is wrong.
    #[error("{0}")]
    Invalid(String),

    /// Something is wrong with this file.
    #[error("{}: {cause}", path.display())]
    File {
        /// As the user gave it.
        path: PathBuf,
        /// What is wrong.
        cause: Box<Error>,
    },

    /// The system refused to read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// The engine refused its arguments, or ran out of memory.
    #[error(transparent)]
    Engine(#[from] sandtide::Error),
}

macro_rules! invalid {
    ($($message:tt)*) => {
        $crate::Error::Invalid(format!($($message)*))
    };
}

macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Invalid(format!($($message)*)))
    };
}

pub(crate) use {invalid, refuse};

/// A library's complaint about a file's contents.
pub(crate) fn damaged<E: Display>(format: &'static str) -> impl Fn(E) -> Error {
    move |cause| invalid!("this {format} is damaged or cut short: {cause}")
}

pub(crate) trait InFile<T> {
    /// Names the file, unless the error already names one.
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| match error.into() {
            named @ Error::File { .. } => named,
            cause => Error::File { path: path.into(), cause: Box::new(cause) },
        })
    }
}
