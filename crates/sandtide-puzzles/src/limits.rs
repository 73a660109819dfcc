//! What a puzzle's judge guarantees about its inputs, and allows a solution.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub least_side: usize,
    pub most_side: usize,
    pub cells: usize,
    /// The walker's most steps a minute.
    pub speed: u32,
    pub guarantee: Guarantee,
    /// The time for a compiled solution.
    pub seconds: u32,
    /// Whether the original has a time limit. If not, a solution need not survive the slowest input.
    pub is_timed: bool,
    /// The alias of the judge whose inputs have a case count, if only one of them has.
    pub counted_as: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guarantee {
    Nothing,
    EmptyBorder,
    /// The border is empty, and some cell is not.
    SomethingInside,
    /// The border is empty, and the cells that are not make one piece of at most this many.
    OnePiece(usize),
    NotAllWalls,
    /// Floor joins the start to the den, and to a source of the hazard.
    Connected,
    /// The first and the last cell are floor.
    OpenCorners,
}

impl Guarantee {
    pub fn has_empty_border(self) -> bool {
        matches!(self, Self::EmptyBorder | Self::SomethingInside | Self::OnePiece(_))
    }
}

impl Limits {
    pub const fn sides(least_side: usize, most_side: usize) -> Self {
        Self {
            least_side,
            most_side,
            cells: most_side * most_side,
            speed: 1,
            guarantee: Guarantee::Nothing,
            seconds: 1,
            is_timed: true,
            counted_as: None,
        }
    }
}
