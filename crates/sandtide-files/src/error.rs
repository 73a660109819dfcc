use std::path::{Path, PathBuf};

/// The result of reading or writing files.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the work stopped.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },

    #[error(transparent)]
    Io(#[from] std::io::Error),

    #[error(transparent)]
    Format(#[from] sandtide_formats::Error),

    #[error(transparent)]
    Geo(#[from] sandtide_geo::Error),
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
