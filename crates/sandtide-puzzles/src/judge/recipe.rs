//! The kinds of input, and the sizes that suit them.

use std::fmt;

use super::Judge;
use super::generate::Dice;
use crate::limits::Guarantee;
use crate::puzzle::{Cases, Exit, Question};

/// What is special about an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Scattered cells, chosen for a telling answer.
    Random,
    /// A few cells.
    Tiny,
    /// As few rows or columns as can be.
    Thin,
    /// A tie or a near miss decides the answer.
    Tie,
    /// The front has no source.
    NoHazard,
    /// The front has many sources.
    ManySources,
    /// Winding corridors.
    Maze,
    /// Walls cut off the start, or a cell that the front should take.
    WalledIn,
    /// Each cell falls because of the one before.
    Chain,
    /// Several grids in one input.
    SeveralCases,
    /// A large open grid, so that fronts are wide.
    Largest,
    /// As many waves or minutes as can be.
    Slowest,
    /// As long a way as can be, and no hazard.
    Dry,
    /// The walker and the fire come to the far corner close together, each by either of its sides.
    TwoWays,
    /// A room with one door, and the hazard so close behind that a detour loses.
    Pursuit,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 15] = [
        Self::Random,
        Self::Tiny,
        Self::Thin,
        Self::Tie,
        Self::NoHazard,
        Self::ManySources,
        Self::Maze,
        Self::WalledIn,
        Self::Chain,
        Self::SeveralCases,
        Self::Largest,
        Self::Slowest,
        Self::Dry,
        Self::TwoWays,
        Self::Pursuit,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Tiny => "tiny",
            Self::Thin => "thin",
            Self::Tie => "tie",
            Self::NoHazard => "no-hazard",
            Self::ManySources => "many-sources",
            Self::Maze => "maze",
            Self::WalledIn => "walled-in",
            Self::Chain => "chain",
            Self::SeveralCases => "several-cases",
            Self::Largest => "largest",
            Self::Slowest => "slowest",
            Self::Dry => "dry",
            Self::TwoWays => "two-ways",
            Self::Pursuit => "pursuit",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// All that decides an input, on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// What is special about it.
    pub kind: Kind,
    /// The rows of its grid. Of several grids, the first.
    pub rows: usize,
    /// The columns.
    pub cols: usize,
    /// The seed of its random choices.
    pub seed: u64,
}

impl Judge {
    /// The kinds of input that this judge sets.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let is_set = |kind| kind != Kind::SeveralCases || self.is_counted;
        Kind::ALL.into_iter().filter(move |&kind| self.can_make(kind) && is_set(kind))
    }

    pub(super) fn can_make(&self, kind: Kind) -> bool {
        let guarantee = self.puzzle.limits.guarantee;
        let question = self.puzzle.question;
        let is_sand = matches!(question, Question::Waves | Question::Fallen(_));
        match kind {
            Kind::Random | Kind::Tiny | Kind::ManySources | Kind::Largest | Kind::Slowest => true,
            Kind::Thin => !self.is_square(),
            Kind::Tie => question.exit().is_some() || matches!(question, Question::Waves),
            Kind::NoHazard => {
                !question.is_thaw()
                    && !matches!(guarantee, Guarantee::EmptyBorder | Guarantee::Connected)
            }
            Kind::Dry => question.exit().is_some() && guarantee != Guarantee::Connected,
            Kind::TwoWays => question.exit() == Some(Exit::FarCorner),
            Kind::Pursuit => question.exit() == Some(Exit::Border),
            Kind::Maze => !is_sand,
            Kind::WalledIn => !is_sand && guarantee != Guarantee::Connected,
            Kind::Chain => is_sand,
            Kind::SeveralCases => self.puzzle.cases != Cases::One,
        }
    }

    /// A recipe whose size suits its kind: the largest for `largest`, `slowest` and `dry`, and
    /// otherwise small enough to read.
    pub fn recipe(&self, kind: Kind, seed: u64) -> Recipe {
        let side = self.largest_square();
        match kind {
            Kind::Largest | Kind::Slowest | Kind::Dry => {
                Recipe { kind, rows: side, cols: side, seed }
            }
            _ => self.recipe_within(12, kind, seed),
        }
    }

    /// A recipe whose sides are at most `side` and, if its kind allows, at least half of that.
    pub fn recipe_within(&self, side: usize, kind: Kind, seed: u64) -> Recipe {
        let mut dice = Dice::for_sizes(seed);
        let least = self.puzzle.limits.least_side;
        let border = self.margin();
        let most = match kind {
            Kind::Tiny => side.min(3 + border),
            Kind::Thin => side.min(self.longest_side()),
            _ => side.min(self.largest_square()),
        };
        let most = most.max(2).max(least);
        let shortest = if kind == Kind::Tiny { least } else { least.max(most / 2) };
        loop {
            let long = dice.between(shortest, most);
            let other = match kind {
                _ if self.is_square() => long,
                Kind::Thin => dice.between(least, self.thin_side()).min(most),
                _ => dice.between(shortest, most),
            };
            let (rows, cols) = if dice.chance(50) { (long, other) } else { (other, long) };
            if self.size_fault(rows, cols).is_none() {
                return Recipe { kind, rows, cols, seed };
            }
        }
    }
}
