use geo::Coord;

use super::syntax::{DEEPEST, LONGEST};

/// Why a system cannot be read, or a point cannot be moved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CrsError {
    /// The text is something else.
    #[error("this is not a coordinate system in well-known text")]
    NotWkt,

    /// The text ends before its brackets are closed.
    #[error("this coordinate system's text is cut short")]
    CutShort,

    /// The text's brackets pass the limit on nesting.
    #[error("this coordinate system's text is nested more than {DEEPEST} deep")]
    TooDeep,

    /// The text passes the limit on length.
    #[error("this coordinate system's text is longer than {LONGEST} bytes")]
    TooLong,

    /// This text should have been a code.
    #[error("expected a code such as EPSG:4326, not `{0}`")]
    NotCode(String),

    /// No horizontal system is known by this EPSG code.
    #[error("EPSG:{0} is not a system that sandtide knows")]
    UnknownCode(u32),

    /// The datums differ, and no good shift between them is known.
    #[error("going from {from} to {to} needs a datum shift that sandtide lacks")]
    NoDatumShift {
        /// The system of the data.
        from: String,
        /// The system that was asked for.
        to: String,
    },

    /// Shifts between the datums are known, but only for other places.
    #[error("no datum shift from {from} to {to} is known near ({}, {})", near.x, near.y)]
    NoDatumShiftNear {
        /// The system of the data.
        from: String,
        /// The system that was asked for.
        to: String,
        /// Where the data is, in its own system.
        near: Coord,
    },

    /// One of the systems has a projection without formulas here, or is not tied to the Earth.
    #[error("sandtide cannot compute the projection from {from} to {to}")]
    NoProjection {
        /// The system of the data.
        from: String,
        /// The system that was asked for.
        to: String,
    },

    /// The point has no place in one of the systems.
    #[error("({}, {}) is not a place that the projection covers", .0.x, .0.y)]
    Uncovered(Coord),
}
