//! The causes that are particular to one kind of file.

use std::path::PathBuf;

use sandtide::Shape;
use sandtide_geo::{Crs, NumberError, TimeStep, TimeUnit};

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

    #[error(
        "it is a mesh from {0}, and no raster; export depths or arrival times as GeoTIFF from the model's own tools, or with \"Rasterize mesh dataset\" in QGIS"
    )]
    Mesh(&'static str),

    #[error("it is a workbook, but a raster is needed; save a matrix as CSV")]
    InWorkbook,

    #[error("it holds points, lines or polygons, but a raster is needed")]
    HoldsShapes,

    #[error(
        "it looks like a list of x y z, not a matrix; convert it with `{command}`, or save a true matrix as .npy"
    )]
    PointList { command: String },

    #[error(
        "its header is longer than {bytes} bytes or has more than {brackets} brackets, so it holds no plain matrix"
    )]
    NpyHeader { bytes: usize, brackets: usize },

    #[error("its GeoTransform must hold six numbers")]
    GeoTransform,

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

/// What is wrong with a NetCDF file.
#[derive(Debug, thiserror::Error)]
pub enum NetCdfError {
    #[error("it has no variable on a grid")]
    NoGrid,

    #[error("it has several variables: {0}")]
    SeveralVariables(String),

    #[error("it has no variable `{name}` on a grid, only {names}")]
    NoSuchVariable { name: String, names: String },

    #[error(
        "its values are at stations or on a mesh, not on a grid; export a raster from the model"
    )]
    Mesh,

    #[error(
        "its coordinate `{0}` is not evenly spaced; interpolate it to a regular grid, as xarray's `interp` does"
    )]
    Uneven(String),

    #[error(
        "its coordinates `{0}` and `{1}` are those of a curvilinear grid, or have gaps; have the model write a regular one"
    )]
    Curved(String, String),

    #[error("it has only one cell, whose size is unknown")]
    OneCell,

    #[error("its coordinates are in degrees, but its grid mapping is the projection {0}")]
    DegreesInProjection(Crs),

    #[error("its grid mapping `{0}` is incomplete, or not one that sandtide knows")]
    UnknownMapping(String),

    #[error("the variable has {count} steps, but it may have from 1 to {most}")]
    BandCount { count: u64, most: u64 },

    #[error("the variable changes with `{0}` besides time, so it is not one series")]
    ExtraDimension(String),
}

/// What is wrong with a zip archive.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error(
        "it holds several files that could be meant: {0}; pick one by adding `:NAME` to its path"
    )]
    Several(String),

    #[error("it holds no `{name}`, but it has {files}")]
    NoSuchFile { name: String, files: String },

    #[error("it holds no file of the kind that is needed, only {0}")]
    NothingToRead(String),

    #[error("it is an older or another kind of Office document; save a table as .xlsx or as CSV")]
    OtherWorkbook,

    #[error("it unpacks to more than the limit of {} GB for a workbook; save the sheet as CSV", most / 1_000_000_000)]
    LargeWorkbook { most: u64 },

    #[error("it unpacks to more than the limit of {} GB; unpack it first", most / 1_000_000_000)]
    TooLarge { most: u64 },

    #[error("{0}; unpack it first")]
    Unsupported(String),
}

/// What is wrong with a vector layer.
#[derive(Debug, thiserror::Error)]
pub enum VectorError {
    #[error("invalid JSON: {0}")]
    Json(String),

    #[error("invalid GeoJSON in feature {feature}: {cause}")]
    GeoJson { feature: usize, cause: String },

    #[error("placemark {feature}: `{text}` is not a list of longitude,latitude")]
    Coordinates { feature: usize, text: String },

    #[error("it has several layers: {0}; pick one by adding `:LAYER` to its path")]
    SeveralLayers(String),

    #[error("it has no layer `{name}`, only {names}")]
    NoSuchLayer { name: String, names: String },

    #[error("it has no layer of points, lines or polygons")]
    NoLayers,

    #[error("it is over the limit of {} GB for a GeoPackage; export only the layer and the area that are needed", most / 1_000_000_000)]
    LargeGeoPackage { most: u64 },

    #[error("its layer is a view that takes too long to compute; export it as a table")]
    EndlessView,

    #[error("OpenStreetMap files are read only as roads")]
    OnlyRoads,

    #[error("it has no way that can be walked in the study's area")]
    NoRoads,

    #[error(
        "it gives no place of any node; download the ways' nodes too, or ask Overpass for `out geom`"
    )]
    UnplacedWays,

    #[error("it is a graph with no edges, so it has no streets")]
    NoEdges,

    #[error("it needs {0}, which is not supported; use a plain extract")]
    OsmFeature(String),

    #[error("it ends with the server's error, so the download is incomplete")]
    IncompleteDownload,

    #[error(
        "it says `exceededTransferLimit`, so its server left features out; download the whole layer, as `ogr2ogr OUT.gpkg URL` does page by page"
    )]
    TransferLimit,

    #[error(
        "it has links to files outside itself, {0} in all, whose features would be missing; save the layer itself, and not a link to it"
    )]
    Links(usize),

    #[error("a position has fewer than two numbers")]
    ShortPosition,

    #[error(
        "this shapefile is damaged or cut short, or holds something other than points, lines and polygons"
    )]
    Shapefile,

    #[error("it has {records} records for {shapes} shapes; `ogr2ogr` writes a clean copy")]
    RecordCount { records: usize, shapes: usize },

    #[error(
        "a table of points needs a header that names its columns x and y, or lon and lat; name others by adding `:X,Y` to its path"
    )]
    NoHeader,

    #[error("it has several pairs of coordinates; pick one by adding {0} to its path")]
    SeveralPairs(String),

    #[error("it has no header with the columns `{0}` and `{1}`")]
    NoSuchColumns(String, String),

    #[error("its `crs` is {0}, which names no system that sandtide knows")]
    UnknownSystem(String),
}

/// What is wrong with a delimited table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("line {line}, field {field}: {cause}")]
    Number { line: u64, field: usize, cause: NumberError },

    #[error("line {line} has {found} fields, not {expected}; is there a stray separator?")]
    ExtraFields { line: u64, found: usize, expected: usize },

    #[error("a table of scenarios needs the column `hazard`, and either `weight` or `rate`")]
    NoScenarios,

    #[error("line {0} needs a weight or a rate that is a number from 0")]
    BadWeight(u64),

    #[error("line {line}: an earlier scenario is called `{name}` too")]
    NameTwice { line: u64, name: String },

    #[error("line {line} has no {column}")]
    Missing { line: u64, column: String },

    #[error(
        "line {0} has a NUL character, so the file is damaged, or is UTF-16 without its mark; save it again as UTF-8"
    )]
    Nul(u64),

    #[error("line {line}: `{text}` is no {what}")]
    BadPlace { line: u64, text: String, what: &'static str },

    #[error("it has several sheets: {0}; pick one by adding `:SHEET` to its path")]
    SeveralSheets(String),

    #[error("it has no sheet `{name}`, only {names}")]
    NoSuchSheet { name: String, names: String },

    #[error("it has no rows of {0}")]
    NoRows(&'static str),

    #[error("line {0}: the class must be a whole number")]
    BadClass(u64),

    #[error("line {0}: the speed must be a number from 0, with a unit such as km/h or without")]
    BadSpeed(u64),

    #[error(
        "line {line}: {speed} may not be meters a second; name the unit in the heading, as in `speed (km/h)` or `speed (m/s)`"
    )]
    SpeedWithoutUnit { line: u64, speed: f64 },

    #[error("the heading `{0}` names no known unit of speed; write it as in `speed (km/h)`")]
    UnknownSpeedUnit(String),

    #[error("the heading `{0}` names no known unit of time; write it as in `delay (min)`")]
    UnknownTimeUnit(String),

    #[error("the heading `{0}` names a scale; give each rate as times a year, such as 0.01")]
    NotTimesAYear(String),
}

/// What is wrong with the times of a series or a level curve.
#[derive(Debug, thiserror::Error)]
pub enum TimeError {
    #[error("`{0}` is not TIME:LEVEL, as in 0:0,30min:6")]
    BadPoint(String),

    #[error("it has more than two columns, so two of them must be headed `time` and `{0}`")]
    UnnamedColumns(&'static str),

    #[error(
        "it has no rows of time and {0}; write each time as a number or as in `90s`, and not as on a clock"
    )]
    NoPoints(&'static str),

    #[error("line {0} lacks the share that has left by its time")]
    NoShare(u64),

    #[error(
        "its times run to {0} and name no unit, so they may be seconds; put `:s`, `:min` or `:h` after the file's name"
    )]
    MayBeSeconds(f64),

    #[error("it names the unit of its times, so none goes after the file's name")]
    UnitTwice,

    #[error("line {0} lacks a time or a level")]
    Incomplete(u64),

    #[error("line {line}: {cause}")]
    BadDuration { line: u64, cause: Box<sandtide_geo::Error> },

    #[error("line {line}: the level is {level}; give the level, or remove the row")]
    NoLevel { line: u64, level: f64 },

    #[error("feature {number} has `{text}` for its time, which is not a date like those before it")]
    BadDateInFeature { number: usize, text: String },

    #[error("its name has no number to give its time")]
    NoNumber,

    #[error(
        "its name has more than one number ({0}), and not just one of them changes from name to name, so its time is ambiguous"
    )]
    SeveralNumbers(String),

    #[error("it gives a time in {}, but the unit of time is set to {set}", stated.symbol())]
    OtherUnit { stated: TimeUnit, set: TimeStep },

    #[error("it does not say what unit its time is in")]
    NoUnit,

    #[error("its time is the same as that of {}", .0.display())]
    Repeated(PathBuf),

    #[error("two of its steps are both at minute {0}")]
    RepeatedStep(f64),

    #[error("its step {0} has no time")]
    MissingTime(usize),

    #[error("its time is a number, but others in the series are dates")]
    Undated,

    #[error(
        "its times are numbers in `{0}`, which is not a fixed length of time; give dates, or seconds to years"
    )]
    UnknownUnit(String),

    #[error("`{0}` is not a calendar that sandtide knows")]
    UnknownCalendar(String),

    #[error("its times count from `{0}`, which is not a date")]
    BadDate(String),

    #[error("line {line}: `{text}` is not a date like those before it")]
    BadDateInLine { line: u64, text: String },

    #[error("dates such as `{0}` could have the day or the month first; write them as 2020-05-31")]
    AmbiguousDates(String),
}
