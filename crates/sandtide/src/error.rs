use crate::{Cell, MAX_CELLS, Shape};

/// The result of an engine call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a question has no answer. "There is no route" is an answer, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    #[error("a grid needs at least one row and one column, not {rows} x {cols}")]
    EmptyGrid { rows: usize, cols: usize },

    #[error("{rows} x {cols} is over the limit of {MAX_CELLS} cells")]
    TooLarge { rows: usize, cols: usize },

    #[error("{name} has {found} values where {expected} are needed")]
    WrongLength { name: &'static str, expected: usize, found: usize },

    #[error("{name} is {found}, but the grid is {expected}")]
    ShapeMismatch { name: &'static str, expected: Shape, found: Shape },

    #[error("{name}: cell {cell} is outside the {shape} grid")]
    OutOfBounds { name: &'static str, cell: Cell, shape: Shape },

    #[error("{name}: cell {cell} is a wall")]
    OnWall { name: &'static str, cell: Cell },

    #[error("{name}: all {count} cells are walls, the first at {first}")]
    AllOnWalls { name: &'static str, count: usize, first: Cell },

    #[error("{name}: no cell is given")]
    NoPlaces { name: &'static str },

    #[error("cost: cell {cell} is negative ({cost})")]
    NegativeCost { cell: Cell, cost: f64 },

    #[error("level: time goes back from {from} to {to}")]
    TimeGoesBack { from: f64, to: f64 },

    #[error("cancelled")]
    Cancelled,

    #[error("cell {cell} holds the byte {byte}, which is not in the legend")]
    UnknownSymbol { cell: Cell, byte: u8 },

    #[error("{name} must be {requirement}, not {found}")]
    InvalidOption { name: &'static str, requirement: &'static str, found: f64 },

    #[error("{name} must be {requirement}, but cell {cell} holds {found}")]
    InvalidCell { name: &'static str, cell: Cell, requirement: &'static str, found: f64 },

    #[error("{first} cannot go with {second}: {reason}")]
    Conflict { first: &'static str, second: &'static str, reason: &'static str },

    #[error("out of memory: could not allocate {bytes} bytes")]
    OutOfMemory { bytes: usize },
}

impl Error {
    pub(crate) fn unless(
        valid: bool,
        name: &'static str,
        requirement: &'static str,
        found: f64,
    ) -> Result<()> {
        if valid { Ok(()) } else { Err(Self::InvalidOption { name, requirement, found }) }
    }
}
