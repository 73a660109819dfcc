//! Why a file cannot be read or written. A message leaves advice about settings to the caller.

#![expect(missing_docs, reason = "the messages explain the variants")]

mod causes;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use sandtide_geo::{CrsError, excerpt};

pub use self::causes::{
    ArchiveError, NetCdfError, RasterError, TableError, TimeError, VectorError,
};

/// The result of decoding or encoding.
pub type Result<T> = std::result::Result<T, Error>;

/// A choice of the user's that would get past an error, or change what a note says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Band,
    Variable,
    Crs,
    TimeUnit,
}

/// Any failure of this crate.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// In a companion, or in one file of several.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },

    #[error(transparent)]
    Io(#[from] io::Error),

    #[error(transparent)]
    Geo(#[from] sandtide_geo::Error),

    #[error(transparent)]
    System(#[from] CrsError),

    #[error(transparent)]
    Raster(#[from] RasterError),

    #[error(transparent)]
    NetCdf(#[from] NetCdfError),

    #[error(transparent)]
    Archive(#[from] ArchiveError),

    #[error(transparent)]
    Vector(#[from] VectorError),

    #[error(transparent)]
    Table(#[from] TableError),

    #[error(transparent)]
    Time(#[from] TimeError),

    #[error("the file is empty")]
    Empty,

    #[error("it is a pipe or a device with over {} MB, and such input is held whole; save it as a file", most / 1_000_000)]
    LongPipe { most: u64 },

    #[error("this {format} is damaged or cut short: {cause}")]
    Damaged { format: &'static str, cause: String },

    #[error("{what} is not supported; convert it with `{command}`")]
    Unsupported { what: String, command: String },

    #[error(
        "this format is not supported; convert a raster with `{if_raster}`, or shapes with `{if_vector}`"
    )]
    UnknownFormat { if_raster: String, if_vector: String },

    #[error("a {0} archive is not supported; unpack it first")]
    Packed(&'static str),

    #[error("{0} is left out of this build")]
    LeftOut(&'static str),

    #[error("this format has no layers, so `:{0}` names none")]
    NoParts(String),

    #[error("it is nested more than {most} deep")]
    TooDeep { most: usize },

    #[error("cannot write it: {0}")]
    Unwritable(String),

    #[error("this format cannot hold a rotated grid; write a .tif")]
    RotatedAscii,
}

impl Error {
    /// Whether the file needs more memory than there is.
    pub fn is_out_of_memory(&self) -> bool {
        use sandtide_geo::Error::{Engine, TooLarge};
        match self {
            Self::File { cause, .. } => cause.is_out_of_memory(),
            Self::Io(cause) => cause.kind() == io::ErrorKind::OutOfMemory,
            other => matches!(
                other,
                Self::Geo(TooLarge { .. } | Engine(sandtide::Error::OutOfMemory { .. }))
            ),
        }
    }

    /// The setting that would get past it.
    pub fn setting(&self) -> Option<Setting> {
        match self {
            Self::File { cause, .. } => cause.setting(),
            Self::System(_)
            | Self::NetCdf(NetCdfError::UnknownMapping(_))
            | Self::Vector(VectorError::UnknownSystem(_)) => Some(Setting::Crs),
            Self::NetCdf(NetCdfError::SeveralVariables(_) | NetCdfError::NoSuchVariable { .. }) => {
                Some(Setting::Variable)
            }
            Self::Raster(RasterError::NoSuchBand { .. }) => Some(Setting::Band),
            Self::Time(TimeError::OtherUnit { .. } | TimeError::NoUnit) => Some(Setting::TimeUnit),
            _ => None,
        }
    }

    /// Names the file, unless it already names one.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::File { .. } => self,
            cause => Self::File { path: path.into(), cause: cause.into() },
        }
    }
}

impl From<sandtide::Error> for Error {
    fn from(cause: sandtide::Error) -> Self {
        Self::Geo(cause.into())
    }
}

/// A library's complaint about a file's contents.
pub(crate) fn damaged<E: Display>(format: &'static str) -> impl Fn(E) -> Error {
    // It may quote the file.
    move |cause| Error::Damaged {
        format,
        cause: cause.to_string().chars().filter(|c| !c.is_control()).take(200).collect(),
    }
}

/// Names from a file, for a message.
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown = names.by_ref().take(30).map(excerpt).collect::<Vec<_>>().join(", ");
    match names.count() {
        _ if shown.is_empty() => "nothing".into(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
