//! The steps that lead to a cell from one side, and their measures.
//!
//! ```text
//!      K . K      2 lines back       S: straight, D: diagonal, and K: a knight's move.
//!      D S D      1 line back        A wedge is the triangle between the cell and two steps that
//!        x        the cell           lie side by side. Four fans go all the way round.
//! ```

use super::Model;
use crate::weighted::lengths::CellSize;
use crate::{Result, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::weighted) enum Stride {
    Straight,
    Knight,
    Diagonal,
}

/// A cell of a fan: so many lines back from its own, and so many lanes further along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::weighted) struct Offset {
    pub back: usize,
    pub aside: isize,
}

impl Offset {
    pub const HERE: Self = Self { back: 0, aside: 0 };
}

impl Stride {
    /// Where the step starts, on the side −1 or +1.
    #[inline(always)]
    pub fn start(self, side: isize) -> Offset {
        match self {
            Self::Straight => Offset { back: 1, aside: 0 },
            Self::Knight => Offset { back: 2, aside: side },
            Self::Diagonal => Offset { back: 1, aside: side },
        }
    }
}

/// Of a step, and of the wedge between it and the step inside it. The wedge's *edge* joins their starts.
#[derive(Clone, Copy)]
pub(in crate::weighted) enum Measure {
    Length,
    /// The step's extent across the lines, and along them.
    Ahead,
    Aside,
    /// One over the edge's length.
    PerEdge,
    /// How far the cell is from the edge's line.
    Altitude,
    /// Half of that, and a little less to allow for rounding.
    LeastSpan,
    /// How far the inner step starts from the foot of that altitude, toward the outer.
    Foot,
    /// The sines of the angles between the altitude and the two steps.
    InnerSine,
    OuterSine,
    /// How far the cell is from the middle of the edge.
    Median,
}

pub(in crate::weighted) const MEASURES: usize = Measure::Median as usize + 1;

/// One side of a fan, by [`Stride`] and [`Measure`].
pub(in crate::weighted) type HalfFan<T> = [[T; MEASURES]; 3];

/// For each row: the halves whose lines are rows and those whose lines are columns, each with its steps
/// coming from above, and from below.
pub(in crate::weighted) struct Fans(Vec<[[HalfFan<f64>; 2]; 2]>);

impl Fans {
    pub fn new(size: CellSize<'_>, rows: usize, model: Model) -> Result<Self> {
        let rows = if size.is_uniform() { 1 } else { rows };
        let mut fans = memory::with_capacity(rows)?;
        let halves = |row| {
            [false, true].map(|turned| [-1, 1].map(|down| half_fan(size, row, down, turned, model)))
        };
        fans.extend((0..rows).map(halves));
        Ok(Self(fans))
    }

    pub fn is_uniform(&self) -> bool {
        self.0.len() == 1
    }

    #[inline(always)]
    pub fn at(&self, row: usize, turned: bool, from_below: bool) -> &HalfFan<f64> {
        &self.0[row.min(self.0.len() - 1)][usize::from(turned)][usize::from(from_below)]
    }
}

fn half_fan(
    size: CellSize<'_>,
    row: usize,
    down: isize,
    turned: bool,
    model: Model,
) -> HalfFan<f64> {
    let vector = |stride: Stride| {
        let Offset { back, aside } = stride.start(1);
        let (rows, cols) = if turned { (aside, back as isize) } else { (back as isize, aside) };
        let [height, width] = size.mean_over(row, rows * down);
        let (tall, wide) = (rows as f64 * height, cols as f64 * width);
        if turned { [wide, tall] } else { [tall, wide] }
    };
    let length = |[ahead, aside]: [f64; 2]| (ahead * ahead + aside * aside).sqrt();
    let mut half = [[0.0; MEASURES]; 3];
    let mut inner = None;
    for &stride in model.strides() {
        let (outer, measures) = (vector(stride), &mut half[stride as usize]);
        let mut set = |measure: Measure, value| measures[measure as usize] = value;
        set(Measure::Length, length(outer));
        set(Measure::Ahead, outer[0]);
        set(Measure::Aside, outer[1]);
        let Some(inner) = inner.replace(outer) else { continue };
        let edge = [outer[0] - inner[0], outer[1] - inner[1]];
        let along_edge =
            |[ahead, aside]: [f64; 2]| (ahead * edge[0] + aside * edge[1]) / length(edge);
        set(Measure::PerEdge, 1.0 / length(edge));
        let altitude = (inner[0] * edge[1] - inner[1] * edge[0]).abs() / length(edge);
        set(Measure::Altitude, altitude);
        set(Measure::LeastSpan, 0.4999 * altitude);
        set(Measure::Foot, along_edge(inner));
        set(Measure::InnerSine, along_edge(inner) / length(inner));
        set(Measure::OuterSine, along_edge(outer) / length(outer));
        set(Measure::Median, length([outer[0] + inner[0], outer[1] + inner[1]]) / 2.0);
    }
    half
}
