//! The mistakes that people make, what each is called, and which puzzles invite it.

use std::fmt::Display;

use sandtide_text::{fill, say, word};

use crate::judge::Judge;
use crate::puzzle::{Exit, Frame, Puzzle, Question};

/// Declares each mistake with its name, and with a clause that follows "a solution in which".
macro_rules! mistakes {
    ($($mistake:ident $name:literal $clause:literal)*) => {
        /// A way to get a puzzle's rule wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mistake {
            $(#[doc = $clause] $mistake,)*
        }

        impl Mistake {
            /// What JSON calls it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$mistake => $name,)* }
            }

            fn template(self) -> &'static str {
                match self { $(Self::$mistake => $clause,)* }
            }
        }
    };
}

mistakes! {
    FirstSourceOnly "first-source-only" "only the first {source} spreads"
    LastSourceOnly "last-source-only" "only the last {source} spreads"
    SourcesInTurn "sources-in-turn" "each {source} spreads all the way before the next one starts"
    NoSpreading "no-spreading" "there is no spreading of the {hazard}"
    InPlace "in-place"
        "cells change in place, so that a change counts for later cells of the same {tick}"
    OnePopPerStep "one-pop-per-step"
        "each cell takes a whole {tick} of its own to spread the {hazard}, as when pops are counted for levels"
    SpreadsAtEachPop "spreads-at-each-pop"
        "a {tick} passes for the {hazard} each time a cell leaves the {walker}'s queue"
    CountsCells "counts-cells" "the cells that change are counted, and not the {tick}s"
    ThroughWalls "through-walls" "no {wall} stops the {hazard}"
    WalksThroughWalls "walks-through-walls" "no {wall} stops the {walker}"
    TakesDen "takes-den" "the {hazard} can enter the {den}"
    CrossesDen "crosses-den" "the {hazard} can pass through the {den} to the cells beyond it"
    SparesStart "spares-start" "the {hazard} cannot enter the {walker}'s start"
    TieWins "tie-wins" "a tie wins, as when the {walker} moves before the {hazard}"
    ReadingOrder "reading-order"
        "the {walker} is queued in reading order, and so moves before any {source} that comes later in the input"
    NearMissLoses "near-miss-loses"
        "the {walker} must be two minutes ahead of the {hazard}, where one is enough"
    NeverIsZero "never-is-zero" "a cell out of reach of the {hazard} counts as lost from the start"
    NeverIsSmall "never-is-small"
        "\"never\" is too small a number, so that a cell out of reach of the {hazard} is lost on a long way"
    StartIsNoExit "start-is-no-exit" "a start on the border is not seen as a way out"
    StateKept "state-kept" "the marks of visited cells are kept from one case to the next"
    ExitTieLoses "exit-tie-loses" "a tie at the exit loses, as it does elsewhere"
    ExitNeverBurns "exit-never-burns" "the {hazard} cannot enter the exit"
    WaysIntoExit "ways-into-exit"
        "the two ways into the exit are misjudged: a tie there wins only if the {walker} comes by a side that the {hazard} has not yet reached"
    WaitsInHazard "waits-in-hazard"
        "the {walker} may still be waiting when its start is lost to the {hazard}"
    SpeedIgnored "speed-ignored" "the {walker} takes one step a minute, whatever its speed"
    MinuteRoundedUp "minute-rounded-up"
        "the {hazard} can spread before the {walker}'s steps of a minute, not after them"
    MinuteRoundedDown "minute-rounded-down"
        "the {walker} is safe in the cell where it ends a minute, even as that is lost to the {hazard}"
    ShortSearch "short-search"
        "no wait is tried that is longer than the rows and the columns together"
    ImpossibleIsZero "impossible-is-zero" "the answer is 0 where it should be -1"
    UnreachedIgnored "unreached-ignored" "cells that are never reached are overlooked"
    WallsUnreached "walls-unreached" "a {wall} counts as a cell that is never reached"
    NeedsSource "needs-source" "a grid with no {source} gives -1, even with nothing to reach"
    FourNeighbors "four-neighbors" "a cell has 4 neighbors, not 8"
    EightNeighbors "eight-neighbors" "a cell has 8 neighbors, not 4"
    MissingDirection "missing-direction" "one of the directions is left out"
    EdgeSkipped "edge-skipped" "a test of the bounds leaves out the first or last row or column"
    WrapsAround "wraps-around" "an index of -1 wraps round to the other side of the grid"
    SwappedSides "swapped-sides" "the header's rows and columns are swapped"
    NeedsOneMore "needs-one-more" "a cell needs one empty neighbor too many"
    NeedsOneFewer "needs-one-fewer" "a cell needs one empty neighbor too few"
    CountedAgain "counted-again" "an empty neighbor is counted again in every {tick}"
    OutsideSolid "outside-solid" "what lies beyond the grid does not count as empty"
    HolesAreOutside "holes-are-outside" "the air in a closed hole melts cheese too"
    HolesStayClosed "holes-stay-closed" "a hole never becomes outside air, even once it is open"
    HolesOpenLate "holes-open-late" "an opened hole becomes outside air an hour late"
    ExactlyTwoSides "exactly-two-sides" "cheese melts only with exactly two sides on the air"
    CountsWrongHour "counts-wrong-hour" "the cheese is counted in another hour than the last"
    OneAYear "one-a-year" "ice loses one a year, however many of its sides are on the sea"
    BelowZero "below-zero" "a height can go below 0, and then does not count as sea"
    MeltingIsSplitting "melting-is-splitting"
        "an iceberg that melts in one piece gives that year, not 0"
    SwansAreNotWater "swans-are-not-water" "the water under a swan melts no ice"
    OnlySwansWater "only-swans-water" "only water that a swan can reach melts ice"
    AtLeastOne "at-least-one" "a first {tick} is counted even where none is needed"
    OneTooMany "one-too-many" "one {tick} too many is counted"
    OneTooFew "one-too-few" "one {tick} too few is counted"
}

impl Mistake {
    /// A clause in the puzzle's own words, to follow "a solution in which".
    pub fn clause(self, puzzle: &Puzzle) -> String {
        if self == Self::OneTooFew && puzzle.question.exit() == Some(Exit::OffGrid) {
            return say!("the step off the grid is not counted");
        }
        in_words_of(puzzle, self.template())
    }
}

/// A text of the catalog, with the puzzle's nouns in its gaps.
fn in_words_of(puzzle: &Puzzle, text: &str) -> String {
    let nouns = puzzle.nouns();
    fill(word(text), &nouns.each_ref().map(|(gap, noun)| (*gap, noun as &dyn Display)))
}

impl Judge {
    /// The known mistakes that give a wrong answer to some input of this judge.
    pub fn mistakes(&self) -> Vec<Mistake> {
        use Mistake::*;
        const SOURCES: [Mistake; 3] = [FirstSourceOnly, LastSourceOnly, SourcesInTurn];
        const BOUNDS: [Mistake; 2] = [EdgeSkipped, WrapsAround];
        const HOLES: [Mistake; 3] = [HolesAreOutside, HolesStayClosed, HolesOpenLate];
        let (question, frame) = (self.puzzle.question, self.puzzle.frame);
        let mut mistakes = vec![InPlace, MissingDirection];
        let mut add =
            |applies: bool, more: &[Mistake]| mistakes.extend(more.iter().filter(|_| applies));
        let is_sand = matches!(question, Question::Waves | Question::Fallen(_));
        add(is_sand, &[FourNeighbors, NeedsOneMore, NeedsOneFewer, EdgeSkipped]);
        add(!is_sand, &[EightNeighbors]);
        add(matches!(frame, Frame::RowsCols | Frame::ColsRows), &[SwappedSides]);
        add(
            !matches!(question, Question::Fallen(_) | Question::Moves { .. }),
            &[OneTooMany, OneTooFew],
        );
        match question {
            Question::Waves => add(true, &[CountsCells, CountedAgain, AtLeastOne]),
            Question::Fallen(_) => add(true, &[OutsideSolid, WrapsAround]),
            Question::Coverage { .. } => {
                add(
                    true,
                    &[&SOURCES[..], &BOUNDS, &[OnePopPerStep, CountsCells, ThroughWalls]].concat(),
                );
                add(true, &[UnreachedIgnored, WallsUnreached, ImpossibleIsZero, AtLeastOne]);
                add(frame == Frame::Json, &[NeedsSource]);
            }
            Question::Melting { sides, counts_last } => {
                add(true, &HOLES);
                add(sides == 2, &[NeedsOneFewer, ExactlyTwoSides, CountedAgain]);
                add(counts_last, &[CountsWrongHour]);
            }
            Question::Split => add(true, &[OneAYear, BelowZero, MeltingIsSplitting, EdgeSkipped]),
            Question::Meeting => {
                add(true, &[SwansAreNotWater, OnlySwansWater, AtLeastOne]);
                add(true, &BOUNDS);
            }
            Question::Arrival { exit, .. }
            | Question::Moves { exit }
            | Question::Wait { exit, .. } => {
                let is_wait = matches!(question, Question::Wait { .. });
                add(true, &[&SOURCES[..], &[TieWins, EdgeSkipped]].concat());
                add(true, &[ThroughWalls, WalksThroughWalls]);
                add(!is_wait, &[NoSpreading, NearMissLoses]);
                add(
                    !is_wait,
                    &[NeverIsZero, NeverIsSmall, ReadingOrder, OnePopPerStep, SpreadsAtEachPop],
                );
                add(is_wait, &[ImpossibleIsZero]);
                add(self.is_counted, &[StateKept]);
                match exit {
                    Exit::Den => add(true, &[TakesDen, CrossesDen, WrapsAround]),
                    Exit::Border | Exit::OffGrid => add(true, &[StartIsNoExit]),
                    Exit::FarCorner => {
                        add(true, &[ExitTieLoses, ExitNeverBurns, WaysIntoExit, WrapsAround])
                    }
                }
                let has_speed = frame == Frame::SideSpeed;
                add(
                    has_speed,
                    &[
                        SpeedIgnored,
                        MinuteRoundedUp,
                        MinuteRoundedDown,
                        WaitsInHazard,
                        SparesStart,
                        ShortSearch,
                    ],
                );
            }
        }
        mistakes
    }
}
