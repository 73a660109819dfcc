//! A mistake made precise enough to run. Programs make one mistake in several forms.

use sandtide::{Cell, Shape};

use super::Mistake;
use crate::judge::Judge;
use crate::puzzle::Question;

/// A step down and a step to the right.
pub(super) type Offset = (isize, isize);

const SIDES: [Offset; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const CORNERS: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

/// A puzzle's rule, with up to two mistakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    slips: [Option<(Mistake, Form)>; 2],
    /// The order in which a queue takes a cell's neighbors.
    pub(super) order: [Offset; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Usual,
    /// The sources that do not spread are taken for floor.
    OthersAreFloor,
    /// Only this one has the mistake.
    Only(Mover),
    /// The direction or the edge that is left out, and for whom if not for all.
    Without(Offset, Option<Mover>),
    /// The minute that stands for never. As a cap, it stands for every later one too, the den's included.
    Never {
        minute: u32,
        is_cap: bool,
    },
    /// The den is entered only along a row or only along a column, and left only along the other.
    TurnsInDen {
        enters_sideways: bool,
    },
    Kept(KeptMarks),
    Ways(WaysTest),
    /// The cheese is counted before the first hour, and not after the last.
    FirstHour,
    /// Only the cheese beside the air is tested, in the order in which a search finds it.
    AroundRim {
        counts_holes: bool,
    },
    /// The step is counted only if anything melts in it.
    IfAnyIce,
    /// The swan goes on from the ice that stopped it the day before, without a look at whether it melted.
    TrustsShore,
    /// This one does not take its cells in the order in which it found them.
    Takes(Mover, Discipline),
}

/// Which of the cells that a search has found it goes on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Discipline {
    Queue,
    /// The last one found. A cell's neighbors are all found together.
    Stack,
    /// Each one as soon as it is found.
    Recursion,
}

/// Who goes from cell to cell. Where nobody walks, the search for pieces or for a swan stands for the walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mover {
    Front,
    Walker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeptMarks {
    /// One table serves the fire and the walker.
    Shared,
    Of(Mover),
}

/// What is asked of the two cells beside the far corner, in place of "is either clear of the fire?"
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WaysTest {
    /// 0 is the one above, and 1 the one to the left.
    IsClear(usize),
    /// Of two that the walker reaches together, this one counts as the first.
    FirstReachedIsClear(usize),
    EitherIsClearOrWall,
    FireComesByOne,
    WalkerComesByBoth,
    /// The wait that the better of them allows, whenever the corner itself burns.
    BetterDecides,
}

impl Variant {
    /// The rule as it should be.
    pub const RIGHT: Self = Self { slips: [None; 2], order: SIDES };

    /// What it gets wrong.
    pub fn mistakes(self) -> impl Iterator<Item = Mistake> {
        self.slips.into_iter().flatten().map(|(mistake, _)| mistake)
    }

    /// Whether it makes this mistake.
    pub fn has(self, mistake: Mistake) -> bool {
        self.form_of(mistake).is_some()
    }

    pub(super) fn form_of(self, mistake: Mistake) -> Option<Form> {
        self.slips.into_iter().flatten().find(|slip| slip.0 == mistake).map(|(_, form)| form)
    }

    pub(super) fn has_form(self, form: Form) -> bool {
        self.slips.into_iter().flatten().any(|slip| slip.1 == form)
    }

    /// How one mover gets from cell to cell, if it should have `count` neighbors.
    pub(super) fn moves(self, shape: Shape, mover: Mover, count: usize) -> Moves {
        let left_out = |mistake| match self.form_of(mistake)? {
            Form::Without(offset, whom) if whom.is_none_or(|whom| whom == mover) => Some(offset),
            _ => None,
        };
        let eight = self.form_of(Mistake::EightNeighbors);
        let has_eight = eight == Some(Form::Usual) || eight == Some(Form::Only(mover));
        let mut offsets = self.order.to_vec();
        if has_eight || count == 8 && !self.has(Mistake::FourNeighbors) {
            offsets.extend(CORNERS);
        }
        offsets.retain(|&offset| Some(offset) != left_out(Mistake::MissingDirection));
        let discipline = match self.form_of(Mistake::DepthFirst) {
            Some(Form::Takes(whom, discipline)) if whom == mover => discipline,
            _ => Discipline::Queue,
        };
        let skipped_edge = left_out(Mistake::EdgeSkipped);
        Moves { shape, offsets, skipped_edge, wraps: self.has(Mistake::WrapsAround), discipline }
    }
}

pub(super) struct Moves {
    shape: Shape,
    offsets: Vec<Offset>,
    skipped_edge: Option<Offset>,
    wraps: bool,
    pub discipline: Discipline,
}

impl Moves {
    pub fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let is_in_bounds = |&next: &Cell| {
            self.skipped_edge.is_none_or(|edge| self.shape.contains(moved(next, edge)))
        };
        let step = move |&offset: &Offset| {
            let Cell { row, col } = moved(cell, offset);
            let wrapped =
                |at, count: usize| if self.wraps && at == usize::MAX { count - 1 } else { at };
            Cell::new(wrapped(row, self.shape.rows()), wrapped(col, self.shape.cols()))
        };
        self.offsets.iter().map(step).filter(|&next| self.shape.contains(next)).filter(is_in_bounds)
    }
}

/// A step off the top or the left gives a cell far outside the grid.
pub(super) fn moved(cell: Cell, (down, right): Offset) -> Cell {
    Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right))
}

impl Judge {
    /// The forms of a mistake, the most usual first.
    pub fn variants(&self, mistake: Mistake) -> Vec<Variant> {
        use Mistake::*;
        let orders = match mistake {
            OnePopPerStep | SpreadsAtEachPop | StateKept | DepthFirst | GivesUpEarly => {
                every_order()
            }
            _ => vec![SIDES],
        };
        let forms = self.forms(mistake);
        let variant = move |form, order| Variant { slips: [Some((mistake, form)), None], order };
        let in_order = |order| forms.iter().map(move |&form| variant(form, order));
        orders.into_iter().flat_map(in_order).collect()
    }

    /// Every form of every known mistake.
    pub fn every_variant(&self) -> impl Iterator<Item = Variant> {
        self.mistakes().into_iter().flat_map(|mistake| self.variants(mistake))
    }

    /// Every form of every two known mistakes that one program can have together.
    pub fn every_pair(&self) -> Vec<Variant> {
        use Mistake::*;
        // These have too many forms, need a large input, or are simulated by a method of their own.
        const ALONE: [Mistake; 7] = [
            OnePopPerStep,
            SpreadsAtEachPop,
            StateKept,
            DepthFirst,
            GivesUpEarly,
            NeverIsSmall,
            WaysIntoExit,
        ];
        const EXCLUSIVE: [&[Mistake]; 8] = [
            &[FirstSourceOnly, LastSourceOnly, SourcesInTurn, NoSpreading, SpreadsOnce],
            &[OneTooMany, OneTooFew, CountsCells],
            &[NeedsOneMore, NeedsOneFewer, ExactlyTwoSides],
            &[HolesAreOutside, HolesStayClosed, HolesOpenLate],
            &[TakesDen, CrossesDen],
            &[ImpossibleIsZero, NeverIsPrinted, UnreachedIgnored],
            &[MeltingIsSplitting, WaitsForSplit],
            &[TieWins, NearMissLoses, SpeedIgnored, MinuteRoundedUp, MinuteRoundedDown],
        ];
        let slips = self.every_variant().filter_map(|variant| variant.slips[0]);
        let slips = Vec::from_iter(slips.filter(|(mistake, _)| !ALONE.contains(mistake)));
        let mut pairs = Vec::new();
        for (index, &first) in slips.iter().enumerate() {
            for &second in &slips[index + 1..] {
                let has_both =
                    |group: &&[Mistake]| group.contains(&first.0) && group.contains(&second.0);
                if first.0 != second.0 && !EXCLUSIVE.iter().any(has_both) {
                    pairs.push(Variant { slips: [Some(first), Some(second)], order: SIDES });
                }
            }
        }
        pairs
    }

    fn forms(&self, mistake: Mistake) -> Vec<Form> {
        use Mistake::*;
        let question = self.puzzle.question;
        let has_walker =
            question.exit().is_some() || matches!(question, Question::Split | Question::Meeting);
        let movers = match question {
            // The search for pieces never comes to the border.
            Question::Split if mistake == EdgeSkipped => vec![None],
            _ if has_walker => vec![None, Some(Mover::Front), Some(Mover::Walker)],
            _ => vec![None],
        };
        let without = |offsets: &[Offset]| {
            let for_mover =
                |&mover| offsets.iter().map(move |&offset| Form::Without(offset, mover));
            movers.iter().flat_map(for_mover).collect()
        };
        match mistake {
            FirstSourceOnly | LastSourceOnly if has_walker => {
                vec![Form::OthersAreFloor, Form::Usual]
            }
            EightNeighbors => {
                movers.iter().map(|mover| mover.map_or(Form::Usual, Form::Only)).collect()
            }
            MissingDirection if matches!(question, Question::Waves | Question::Fallen(_)) => {
                without(&[SIDES, CORNERS].concat())
            }
            MissingDirection | EdgeSkipped => without(&SIDES),
            NeverIsSmall => {
                // No way is longer than about half the cells.
                let powers = (5..).map(|power| 1 << power);
                let minutes =
                    powers.take_while(|&minute| (minute as usize) < self.puzzle.limits.cells / 2);
                minutes
                    .flat_map(|minute| [false, true].map(|is_cap| Form::Never { minute, is_cap }))
                    .collect()
            }
            StateKept => {
                [KeptMarks::Shared, KeptMarks::Of(Mover::Walker), KeptMarks::Of(Mover::Front)]
                    .map(Form::Kept)
                    .into()
            }
            WaysIntoExit => {
                use WaysTest::*;
                let tests =
                    [IsClear(0), IsClear(1), FirstReachedIsClear(0), FirstReachedIsClear(1)];
                let more = [EitherIsClearOrWall, FireComesByOne, WalkerComesByBoth, BetterDecides];
                tests.into_iter().chain(more).map(Form::Ways).collect()
            }
            CrossesDen => vec![
                Form::Usual,
                Form::TurnsInDen { enters_sideways: true },
                Form::TurnsInDen { enters_sideways: false },
            ],
            DepthFirst => {
                let movers =
                    [Mover::Walker, Mover::Front].into_iter().skip(usize::from(!has_walker));
                let disciplines = [Discipline::Stack, Discipline::Recursion];
                movers.flat_map(|mover| disciplines.map(|how| Form::Takes(mover, how))).collect()
            }
            InPlace if matches!(question, Question::Melting { sides: 2, .. }) => {
                let around_rim = |counts_holes| Form::AroundRim { counts_holes };
                vec![Form::Usual, around_rim(false), around_rim(true)]
            }
            AtLeastOne if matches!(question, Question::Meeting) => {
                vec![Form::Usual, Form::IfAnyIce]
            }
            NeverIsPrinted => {
                let never = |minute| Form::Never { minute, is_cap: false };
                [i32::MAX as u32, 1_000_000_000, 987_654_321].map(never).into()
            }
            SwansAreNotWater => vec![Form::TrustsShore, Form::Usual],
            CountsWrongHour => vec![Form::Usual, Form::FirstHour],
            _ => vec![Form::Usual],
        }
    }
}

fn every_order() -> Vec<[Offset; 4]> {
    let nth = |mut code: usize| {
        let mut left = SIDES.to_vec();
        [4, 3, 2, 1].map(|choices| {
            let side = left.remove(code % choices);
            code /= choices;
            side
        })
    };
    (0..24).map(nth).collect()
}
