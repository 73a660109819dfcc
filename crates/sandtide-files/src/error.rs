use std::path::{Path, PathBuf};

/// The result of reading or writing files.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the work stopped. A message gives the cause, and [`remedy`](Self::remedy) what would help.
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

    #[error(transparent)]
    Study(sandtide_study::Error),

    #[error("line {line}: {cause}")]
    InLine { line: u64, cause: sandtide_study::Error },

    #[error("{place}: {cause}")]
    InScenario { place: String, cause: Box<Error> },

    #[error("{0} is not a raster")]
    NotARaster(String),

    #[error("`{0}` is a place, but a file is needed here")]
    NotALayer(String),

    #[error("{0} is a raster, but shapes are needed here")]
    NotShapes(String),

    #[error("{0} is not a table of classes")]
    NotATable(String),

    #[error("it holds {0}, which these results would be mixed with")]
    HoldsOther(&'static str),

    #[error("it is not the folder of an evacuation study: it has no summary.json of one")]
    NotAStudy,

    #[error("it is no longer as sandtide wrote it: {0}")]
    BadSummary(String),

    #[error(
        "it is no longer as sandtide wrote it: it lists {listed} of the study's {all} people, so it may have been cut short"
    )]
    CutShort { listed: f64, all: f64 },

    #[error("it is no longer as sandtide wrote it: a row lacks its place, count or status")]
    NotAsWritten,

    #[error("{0} has no .dbf file beside it, so its counts of people are missing")]
    NoCounts(String),

    #[error("from 2 to {most} studies can be compared, not {0}", most = crate::study::MOST_COMPARED)]
    StudyCount(usize),

    #[error("a page's name must end in .html")]
    NotAPageName,

    #[error("no file matches this pattern")]
    NoMatch,

    #[error(
        "another program has it open, so no result was replaced; close it there, and run this again"
    )]
    HeldOpen,

    #[error("its folder does not exist")]
    NoFolder,

    #[error("it is a file, but the results need a folder")]
    NotAFolder,

    #[error("it exists, and is not an ordinary file")]
    NotAFile,

    #[error("it is one of the inputs")]
    IsInput,

    #[error("two outputs have this name")]
    NameTaken,

    #[error("an output's name must end in .tif, .asc or .npy")]
    NotARasterName,

    #[error("the results would replace {}, which sandtide did not write", .0.display())]
    NotOurs(PathBuf),

    #[error("its coordinate system would go into {}, which belongs to another file", .0.display())]
    SharedPrj(PathBuf),

    #[error("{cause}, and the earlier {} could not be put back; it is kept as {}", target.display(), kept.display())]
    NotRestored { cause: Box<Error>, target: PathBuf, kept: PathBuf },
}

impl Error {
    /// The cause, without the file that it is in.
    pub fn root(&self) -> &Self {
        match self {
            Self::File { cause, .. } | Self::InScenario { cause, .. } => cause.root(),
            _ => self,
        }
    }

    /// Whether more memory would have helped.
    pub fn is_out_of_memory(&self) -> bool {
        use sandtide_geo::Error::{Engine, TooLarge};
        match self.root() {
            Self::Geo(TooLarge { .. } | Engine(sandtide::Error::OutOfMemory { .. })) => true,
            Self::Study(sandtide_study::Error::GridTooLarge { needed, .. }) => needed.is_some(),
            Self::Format(error) => error.is_out_of_memory(),
            _ => false,
        }
    }
}

impl From<sandtide_study::Error> for Error {
    fn from(error: sandtide_study::Error) -> Self {
        match error {
            sandtide_study::Error::Geo(cause) => Self::Geo(cause),
            other => Self::Study(other),
        }
    }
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
