use geo::Coord;
use sandtide::Cell;

use crate::{Crs, CrsError, Frame, Transform, tidy};

/// The result of placing or aligning.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a layer cannot be placed. A message gives the cause, and leaves advice to the caller.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] sandtide::Error),

    #[error("{what} need {:.2} GB of memory, but this process can have {:.2} GB", needed / 1e9, available / 1e9)]
    TooLarge { what: String, needed: f64, available: f64 },

    #[error(
        "its georeferencing is broken: cells of {} by {} at ({}, {})",
        .0.cell_size().width, .0.cell_size().height, .0.origin.x, .0.origin.y
    )]
    BrokenTransform(Transform),

    #[error("{layer} has no georeferencing, so the size of its cells is unknown")]
    NoCellSize { layer: String },

    #[error("{layer}: its cells are not rectangles in level rows on the ground")]
    NotRectangles { layer: String },

    #[error("{}: it spans {}, which are not latitudes; is that the right system?", .0.name, .0.extent())]
    NotLatitudes(Box<Frame>),

    #[error("{layer} has no coordinate system, and its cells of {width:.3e} look like degrees")]
    UnlabeledDegrees { layer: String, width: f64 },

    #[error(
        "{layer} says that it is in {crs}, but its place and its cells of {width:.3e} look like degrees"
    )]
    MislabeledDegrees { layer: String, crs: Crs, width: f64 },

    #[error(
        "{} is {} and {} is {}, and without georeferencing in both they cannot be aligned",
        layer.name, layer.shape, base.name, base.shape
    )]
    Unalignable { layer: Box<Frame>, base: Box<Frame> },

    #[error("{} ({}) does not overlap {} ({})", layer.name, layer.extent(), base.name, base.extent())]
    NoOverlap { layer: Box<Frame>, base: Box<Frame> },

    #[error("{layer}: {cause}")]
    RasterUnprojectable { layer: String, target: Crs, cause: CrsError },

    #[error("{layer}: {cause}")]
    ShapesUnprojectable { layer: String, target: Crs, cause: CrsError },

    #[error("{layer} is in {crs}, but {base} has no coordinate system")]
    BaseLacksSystem { layer: String, crs: Crs, base: String },

    #[error(
        "{layer}: {} in ({}, {}) is not a latitude; the longitude comes first, so are they swapped?",
        point.y, point.x, point.y
    )]
    NotALatitude { layer: String, point: Coord },

    #[error(
        "{what}{} is off {}, which spans {}{}",
        at.map_or(String::new(), |at| format!(" at ({}, {})", tidy(at.x), tidy(at.y))),
        base.name, base.extent(),
        if *fits_swapped { "; it fits with its coordinates swapped: X or longitude comes first" } else { "" }
    )]
    OffTheGrid { what: String, at: Option<Coord>, base: Box<Frame>, fits_swapped: bool },

    #[error("cell:{},{} is off {}, which has {} cells, counted from 0", cell.row, cell.col, base.name, base.shape)]
    NoSuchCell { cell: Cell, base: Box<Frame> },

    #[error("{layer} has no points, lines or polygons")]
    NoShapes { layer: String },

    #[error("{layer} has a coordinate that is not a finite number")]
    NotFinite { layer: String },

    #[error("{layer} marks no cell of {base}: all are 0 or nodata")]
    MarksNothing { layer: String, base: String },

    #[error("below:{height} needs an elevation")]
    NoElevation { height: f64 },

    #[error("no cell of {layer} lies below {height}")]
    NothingBelow { layer: String, height: f64 },

    #[error("every cell of {layer} has a value, so `nodata` names none")]
    NoNodata { layer: String },

    #[error("`spared` names only a study's safe ground")]
    SparedIsOnlySafe,

    #[error("expected {0}")]
    BadPlace(&'static str),

    #[error("`{0}` is not a unit of time; use s, min or h")]
    BadTimeUnit(String),

    #[error("`{0}` is not a unit of speed, such as m/s, m/min, km/h, ft/min or ch/h")]
    BadSpeedUnit(String),

    #[error("`{0}` is not a duration such as 90s, 20min or 2h")]
    BadDuration(String),

    #[error("{layer} has a grid in feet, and does not say whether its heights are feet or meters")]
    HeightsMayBeFeet { layer: String },

    #[error("{layer}: its projection makes distances up to {percent:.1}% off those on the ground")]
    Distorted { layer: String, percent: f64 },

    #[error("{layer} says that it is in {stated}, and that is not the unit that is given")]
    OtherSpeedUnit { layer: String, stated: String },

    #[error(
        "no heading in {layer} is over 2π, and it does not say whether they are degrees or radians"
    )]
    MayBeRadians { layer: String },

    #[error("{layer} has heights in `{unit}`, which is not a unit of length that sandtide knows")]
    BadHeightUnit { layer: String, unit: String },
}
