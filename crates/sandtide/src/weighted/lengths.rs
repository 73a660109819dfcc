//! Cell sizes, and the distances between cell centers that follow from them.

use super::number::Float;
use super::slope::STEEPNESS;
use crate::grid::require_length;
use crate::{Error, Result, memory};

/// A cell's height or width on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Extent<'a> {
    /// The same in every row.
    Uniform(f64),
    /// One for each row, as on a grid in degrees.
    ByRow(&'a [f64]),
}

/// The size of the cells. A number converts to a square, and a pair to (height, width).
///
/// A step between two rows uses the mean of their heights, and a diagonal one the mean of their
/// widths too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize<'a> {
    /// From north edge to south edge.
    pub height: Extent<'a>,
    /// From west edge to east edge.
    pub width: Extent<'a>,
}

impl From<f64> for CellSize<'_> {
    fn from(side: f64) -> Self {
        (side, side).into()
    }
}

impl From<(f64, f64)> for CellSize<'_> {
    fn from((height, width): (f64, f64)) -> Self {
        Self { height: Extent::Uniform(height), width: Extent::Uniform(width) }
    }
}

impl CellSize<'_> {
    pub(super) fn is_uniform(self) -> bool {
        matches!((self.height, self.width), (Extent::Uniform(_), Extent::Uniform(_)))
    }

    /// The mean height and width on the way from a row to one that lies so many `rows` below it.
    pub(super) fn mean_over(self, row: usize, rows: isize) -> [f64; 2] {
        [self.height, self.width].map(|extent| {
            if rows == 0 || matches!(extent, Extent::Uniform(_)) {
                return extent.at(row);
            }
            let at = |count: isize| extent.at(row.saturating_add_signed(count * rows.signum()));
            (0..rows.abs()).map(|count| (at(count) + at(count + 1)) / 2.0).sum::<f64>()
                / rows.abs() as f64
        })
    }
}

impl Extent<'_> {
    /// The extent in a row. Past the last row, it is the last row's.
    pub fn at(self, row: usize) -> f64 {
        match self {
            Self::Uniform(extent) => extent,
            Self::ByRow(extents) => extents[row.min(extents.len() - 1)],
        }
    }

    fn validate(self, rows: usize) -> Result<()> {
        let extents = match &self {
            Self::Uniform(extent) => std::slice::from_ref(extent),
            Self::ByRow(extents) => {
                require_length("cell_size", rows, extents.len()).map(|()| *extents)?
            }
        };
        // Within these bounds, lengths and their inverses are ordinary numbers even in `f32`.
        let in_range = |extent: f64| (1e-30..=1e30).contains(&extent);
        extents
            .iter()
            .try_for_each(|&e| Error::unless(in_range(e), "cell_size", "from 1e-30 to 1e30", e))
    }
}

/// The direction of a step, whichever way it is walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Axis {
    Across,
    Down,
    Diagonal,
}

/// What the formulas need of one step's length.
#[derive(Clone, Copy)]
pub(super) struct Length<F> {
    /// The length over the question's divisor.
    pub span: F,
    /// [`STEEPNESS`] over the length.
    pub steepness: F,
}

/// For each row, the steps along it and to the row below, by [`Axis`].
pub(super) struct Lengths<F>(Vec<[Length<F>; 3]>);

impl<F: Float> Lengths<F> {
    pub fn new(size: CellSize<'_>, rows: usize, divisor: f64) -> Result<Self> {
        size.height.validate(rows)?;
        size.width.validate(rows)?;
        let rows = if size.is_uniform() { 1 } else { rows };
        let mut lengths = memory::with_capacity(rows)?;
        lengths.extend((0..rows).map(|row| {
            let [down, wide] = [size.height, size.width].map(|e| (e.at(row) + e.at(row + 1)) / 2.0);
            [size.width.at(row), down, (down * down + wide * wide).sqrt()].map(|length| Length {
                span: F::from_f64(length / divisor),
                steepness: F::from_f64(STEEPNESS / length),
            })
        }));
        Ok(Self(lengths))
    }

    pub fn is_uniform(&self) -> bool {
        self.0.len() == 1
    }

    pub fn longest_span(&self) -> f64 {
        self.0.as_flattened().iter().map(|length| length.span.into()).fold(0.0, f64::max)
    }

    /// A step whose upper cell is in `row`.
    #[inline(always)]
    pub fn at(&self, row: usize, axis: Axis) -> Length<F> {
        self.0[row.min(self.0.len() - 1)][axis as usize]
    }
}
