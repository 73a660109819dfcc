//! Why a file cannot be read or written. A message leaves advice about settings to the caller.

#![expect(missing_docs, reason = "the messages explain the variants")]

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use sandtide::Shape;
use sandtide_geo::{CrsError, NumberError, TimeUnit};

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

    #[error("cannot write it: {0}")]
    Unwritable(String),

    #[error("this format cannot hold a rotated grid; write a .tif")]
    RotatedAscii,
}

/// What is wrong with a raster.
#[derive(Debug, thiserror::Error)]
pub enum RasterError {
    #[error("it has {count} bands, so there is no band {band}")]
    NoSuchBand { count: usize, band: usize },

    #[error("the value {0:e} is too large for single precision")]
    TooLargeForSingle(f64),

    #[error("the header promises {rows} x {cols} cells, but the file is cut short")]
    CutShort { rows: u64, cols: u64 },

    #[error("its {what} `{text}` is not a number")]
    BadNumber { what: &'static str, text: String },

    #[error("its mask has another size than its image")]
    MaskSize,

    #[error("a world file must hold six numbers")]
    WorldFile,

    #[error("it must hold a 2-D array of numbers, not one of shape {shape:?} and type {kind}")]
    NotAMatrix { shape: Vec<u64>, kind: String },

    #[error("the type {0} is not supported; save the array with `.astype(float)`")]
    ArrayType(String),

    #[error("line {line}: `{word}` is not a number")]
    BadWord { line: usize, word: String },

    #[error("the file ends in its header")]
    EndsInHeader,

    #[error("the header gives {0} twice")]
    RepeatedKey(&'static str),

    #[error("the header lacks {0}")]
    MissingKey(&'static str),

    #[error("{key} must be a whole number above 0, not {count}")]
    BadCount { key: &'static str, count: f64 },

    #[error("the cell size must be above 0")]
    BadCellSize,

    #[error("the header promises {shape} values, but there are {found}")]
    Miscounted { shape: Shape, found: usize },

    #[error("the file holds no numbers")]
    NoNumbers,

    #[error(
        "its first row and column are labels; save it without them, as pandas does with header=False, index=False"
    )]
    Labeled,

    #[error("line {0} has only separators; remove it, or write nan in it for a row of nodata")]
    OnlySeparators(u64),

    #[error("{0}; a matrix holds only numbers, with no header")]
    NotOnlyNumbers(TableError),

    #[error("line {line} has {found} values, but line {first} has {expected}")]
    Ragged { line: u64, found: usize, first: u64, expected: usize },

    #[error("row {row} has {found} cells, but the header says {expected}")]
    RowLength { row: usize, found: usize, expected: usize },

    #[error("it has {found} rows, but the header says {expected}")]
    RowCount { found: usize, expected: usize },

    #[error("row {row} has the unknown symbol {symbol:?}")]
    UnknownSymbol { row: usize, symbol: char },
}

/// What is wrong with a vector layer.
#[derive(Debug, thiserror::Error)]
pub enum VectorError {
    #[error("invalid JSON: {0}")]
    Json(String),

    #[error("invalid GeoJSON: {0}")]
    GeoJson(String),

    #[error("a position has fewer than two numbers")]
    ShortPosition,

    #[error(
        "this shapefile is damaged or cut short, or holds something other than points, lines and polygons"
    )]
    Shapefile,

    #[error("it has {records} records for {shapes} shapes; `ogr2ogr` writes a clean copy")]
    RecordCount { records: usize, shapes: usize },

    #[error("a CSV of points needs a header that names its columns x and y, or lon and lat")]
    NoHeader,
}

/// What is wrong with a delimited table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("line {line}, field {field}: {cause}")]
    Number { line: u64, field: usize, cause: NumberError },

    #[error("line {line} has {found} fields, not {expected}; is there a stray separator?")]
    ExtraFields { line: u64, found: usize, expected: usize },

    #[error("line {line} has no {column}")]
    Missing { line: u64, column: String },

    #[error("it has no rows of {0}")]
    NoRows(&'static str),

    #[error("line {0}: the class must be a whole number")]
    BadClass(u64),
}

/// What is wrong with the times of a series or a level curve.
#[derive(Debug, thiserror::Error)]
pub enum TimeError {
    #[error("`{0}` is not TIME:LEVEL, as in 0:0,30min:6")]
    BadPoint(String),

    #[error("it has more than two columns, so two of them must be headed `time` and `level`")]
    UnnamedColumns,

    #[error("line {0} lacks a time or a level")]
    Incomplete(u64),

    #[error("line {line}: {cause}")]
    BadDuration { line: u64, cause: Box<sandtide_geo::Error> },

    #[error("its name has no number to give its time")]
    NoNumber,

    #[error("its name has more than one number ({0}), so its time is ambiguous")]
    SeveralNumbers(String),

    #[error("it gives a time in {}, but the unit of time is set to {}", stated.symbol(), set.symbol())]
    OtherUnit { stated: TimeUnit, set: TimeUnit },

    #[error("it does not say what unit its time is in")]
    NoUnit,

    #[error("its time is the same as that of {}", .0.display())]
    Repeated(PathBuf),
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
            Self::System(_) => Some(Setting::Crs),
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
    move |cause| Error::Damaged { format, cause: cause.to_string() }
}
