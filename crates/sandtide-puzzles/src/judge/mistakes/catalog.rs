//! The mistakes that people make, what each is called, and which puzzles invite it.

use std::fmt::Display;

use sandtide_text::{fill, say, word};

use crate::judge::Judge;
use crate::puzzle::{Exit, Frame, Puzzle, Question};

/// Declares each mistake with its name, a clause that follows "a solution in which", and its cure.
macro_rules! mistakes {
    ($($mistake:ident $name:literal $clause:literal $cure:literal)*) => {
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

            fn templates(self) -> [&'static str; 2] {
                match self { $(Self::$mistake => [$clause, $cure],)* }
            }
        }
    };
}

mistakes! {
    FirstSourceOnly "first-source-only"
        "only the first {source} spreads"
        "Put every {source} in the queue before the search begins."
    LastSourceOnly "last-source-only"
        "only the last {source} spreads"
        "Put every {source} in the queue before the search begins."
    SourcesInTurn "sources-in-turn"
        "each {source} spreads all the way before the next one starts"
        "Put every {source} in the queue before the search begins."
    NoSpreading "no-spreading"
        "there is no spreading of the {hazard}"
        "Spread the {hazard} by one level before each move of the {walker}."
    SpreadsOnce "spreads-once"
        "the {hazard} can spread only one step from each {source}"
        "Put each cell in the queue as the {hazard} takes it."
    GivesUpEarly "gives-up-early"
        "the search gives up once the {hazard} has caught any one of the {walker}'s ways"
        "Skip a cell that is lost, and give up only when the queue is empty."
    InPlace "in-place"
        "cells change in place, so that a change counts for later cells of the same {tick}"
        "Collect the cells that change in one {tick}, and change them only after you have found them all."
    OnePopPerStep "one-pop-per-step"
        "each cell takes a whole {tick} of its own to spread the {hazard}, as when pops are counted for levels"
        "Note the queue's length as each {tick} begins, and take out just that many cells."
    SpreadsAtEachPop "spreads-at-each-pop"
        "one {tick} passes for the {hazard} each time a cell leaves the {walker}'s queue"
        "Note the queue's length as each {tick} begins, and take out just that many cells."
    CountsCells "counts-cells"
        "the cells that change are counted, and not the {tick}s"
        "Note the queue's length as each {tick} begins, and take out just that many cells."
    ThroughWalls "through-walls"
        "no {wall} stops the {hazard}"
        "Test for a {wall} before you queue a cell."
    WalksThroughWalls "walks-through-walls"
        "no {wall} stops the {walker}"
        "Test for a {wall} before you queue a cell."
    TakesDen "takes-den"
        "the {hazard} can enter the {den}"
        "Treat the {den} as closed to the {hazard}."
    CrossesDen "crosses-den"
        "the {hazard} can pass through the {den} to the cells beyond it"
        "Treat the {den} as closed to the {hazard}."
    SparesStart "spares-start"
        "the {hazard} cannot enter the {walker}'s start"
        "Treat the start as an open cell once you have noted where it is."
    TieWins "tie-wins"
        "a tie wins, as when the {walker} moves before the {hazard}"
        "Let the {hazard} move first, and enter a cell only strictly before it does."
    ReadingOrder "reading-order"
        "the {walker} is queued in reading order, and so moves before any {source} that comes later in the input"
        "Queue every {source} first, and the {walker} last."
    NearMissLoses "near-miss-loses"
        "the {walker} must be two minutes ahead of the {hazard}, where one is enough"
        "Compare the {walker}'s minute in a cell with that of the {hazard} there, and add nothing to either."
    NeverIsZero "never-is-zero"
        "a cell out of reach of the {hazard} counts as lost from the start"
        "Start every cell's time at a large number, not at 0."
    NeverIsSmall "never-is-small"
        "\"never\" is too small a number, so that a cell out of reach of the {hazard} is lost on a long way"
        "For \"never\", use a number larger than the rows times the columns."
    StartIsNoExit "start-is-no-exit"
        "a start on the border is not seen as a way out"
        "Test for the border as a cell leaves the queue, so that the start is tested too."
    StateKept "state-kept"
        "the marks of visited cells are kept from one case to the next"
        "Clear the marks and the queues before each case."
    ExitTieLoses "exit-tie-loses"
        "a tie at the exit loses, as it does elsewhere"
        "At the exit alone, allow the {walker} to arrive together with the {hazard}."
    ExitNeverBurns "exit-never-burns"
        "the {hazard} cannot enter the exit"
        "Let the {hazard} enter the exit as it does any other cell."
    WaysIntoExit "ways-into-exit"
        "the two ways into the exit are misjudged: a tie there wins only if the {walker} comes by a side that the {hazard} has not yet reached"
        "Test each of the two cells beside the exit by itself, or search for the wait and simulate the walk."
    WaitsInHazard "waits-in-hazard"
        "the {walker} may still be waiting when its start is lost to the {hazard}"
        "Refuse a wait that ends once the {hazard} can be at the start."
    SpeedIgnored "speed-ignored"
        "the {walker} takes one step a minute, whatever its speed"
        "After n steps, the minutes that have passed are n divided by the speed, rounded down."
    MinuteRoundedUp "minute-rounded-up"
        "the {hazard} can spread before the {walker}'s steps of a minute, not after them"
        "After n steps, the minutes that have passed are n divided by the speed, rounded down."
    MinuteRoundedDown "minute-rounded-down"
        "the {walker} is safe in the cell where it ends a minute, even as that is lost to the {hazard}"
        "After n steps, the minutes that have passed are n divided by the speed, rounded down."
    ShortSearch "short-search"
        "no wait is tried that is longer than the rows and the columns together"
        "Search among waits up to the rows times the columns, since a winding way can be that long."
    ImpossibleIsZero "impossible-is-zero"
        "the answer is 0 where it should be -1"
        "Start the answer at -1, and change it only when you find one."
    NeverIsPrinted "never-is-printed"
        "the large number that stands for \"never\" is printed where the answer is -1"
        "After the search, look for a cell that it has not reached."
    UnreachedIgnored "unreached-ignored"
        "cells that are never reached are overlooked"
        "After the search, look for a cell that it has not reached."
    WallsUnreached "walls-unreached"
        "a {wall} counts as a cell that is never reached"
        "After the search, count only the cells that could have been reached."
    NeedsSource "needs-source"
        "a grid with no {source} gives -1, even with nothing to reach"
        "Answer 0 when there is nothing to reach, before you look for a {source}."
    FourNeighbors "four-neighbors"
        "a cell has 4 neighbors, not 8"
        "Add the four diagonal directions."
    EightNeighbors "eight-neighbors"
        "a cell has 8 neighbors, not 4"
        "Leave out the four diagonal directions."
    MissingDirection "missing-direction"
        "one of the directions is left out"
        "Check that your table of directions has each one once, and that the loop runs over all of them."
    EdgeSkipped "edge-skipped"
        "a test of the bounds leaves out the first or last row or column"
        "A row is within bounds from 0 up to the number of rows less one, and so is a column."
    WrapsAround "wraps-around"
        "an index of -1 wraps round to the other side of the grid"
        "Test that a row and a column are at least 0 before you use them."
    SwappedSides "swapped-sides"
        "the header's rows and columns are swapped"
        "Read the header's two numbers in the order that the problem gives."
    NeedsOneMore "needs-one-more"
        "a cell needs one empty neighbor too many"
        "A cell goes when its count reaches the threshold, so compare with >=."
    NeedsOneFewer "needs-one-fewer"
        "a cell needs one empty neighbor too few"
        "A cell goes when its count reaches the threshold, so compare with >=."
    CountedAgain "counted-again"
        "an empty neighbor is counted again in every {tick}"
        "Count a cell's empty neighbors afresh in each {tick}, or add each of them only once."
    OutsideSolid "outside-solid"
        "what lies beyond the grid does not count as empty"
        "Count the neighbors that stand, and not those that are empty."
    HolesAreOutside "holes-are-outside"
        "the air in a closed hole melts cheese too"
        "Find the outside air by a search from a corner, and let only that melt cheese."
    HolesStayClosed "holes-stay-closed"
        "a hole never becomes outside air, even once it is open"
        "After each hour, search on from the cells that melted, before anything else melts."
    HolesOpenLate "holes-open-late"
        "an opened hole becomes outside air an hour late"
        "After each hour, search on from the cells that melted, before anything else melts."
    ExactlyTwoSides "exactly-two-sides"
        "cheese melts only with exactly two sides on the air"
        "A cell goes when its count reaches the threshold, so compare with >=."
    CountsWrongHour "counts-wrong-hour"
        "the cheese is counted in another hour than the last"
        "Count the cheese before each hour, and keep the last count that is not 0."
    OneAYear "one-a-year"
        "ice loses one a year, however many of its sides are on the sea"
        "Subtract the number of sides that are on the sea."
    BelowZero "below-zero"
        "a height can go below 0, and then does not count as sea"
        "Never let a height go below 0."
    MeltingIsSplitting "melting-is-splitting"
        "an iceberg that melts in one piece gives that year, not 0"
        "Answer 0 when no piece is left."
    WaitsForSplit "waits-for-split"
        "an iceberg that melts in one piece is not noticed, so that the program loops or crashes"
        "Answer 0 when no piece is left."
    SwansAreNotWater "swans-are-not-water"
        "the water under a swan melts no ice"
        "Queue the swans' cells as water too."
    OnlySwansWater "only-swans-water"
        "only water that a swan can reach melts ice"
        "Queue all water at the start, wherever it is."
    AtLeastOne "at-least-one"
        "a first {tick} is counted even where none is needed"
        "Test whether the work is done before the first {tick}, and not only after it."
    OneTooMany "one-too-many"
        "one {tick} too many is counted"
        "Count each {tick} only if something happens in it, and start the count at 0."
    OneTooFew "one-too-few"
        "one {tick} too few is counted"
        "Count the last step too, and try your count on the smallest input by hand."
    DepthFirst "depth-first"
        "the search goes depth first, so that a cell keeps the time of the first way to it, and not of the shortest"
        "Use a queue, and take cells from its front, in place of a stack or a recursion."

    // Experiments on a program show these. They are not simulated.
    RescansEveryWave "rescans-every-wave"
        "the whole grid is gone over again in every {tick}"
        "Keep a queue of the cells that have just changed, and look only at their neighbors."
    MarksOnPop "marks-on-pop"
        "a cell enters the queue once for every shortest way to it, as when it is marked only as it leaves"
        "Mark a cell as you put it in the queue, and never queue a marked one."
    NeverMarks "never-marks"
        "a search goes back to cells where it has been, so that its queue grows without end"
        "Mark a cell as you put it in the queue, and never queue a marked one."
    TriesEveryWay "tries-every-way"
        "the search goes depth first and tries every way, of which an open grid has far too many"
        "Use a queue: the first time that it reaches a cell is by a shortest way."
    SearchPerSource "search-per-source"
        "the grid is searched once for each {source}"
        "Put every {source} in the queue before the search begins."
    SlowQueue "slow-queue"
        "the queue is a list, so that taking out its first cell moves all the others"
        "Use a real queue, such as a deque, or leave the cells in the list and move an index along it."
    DeepRecursion "deep-recursion"
        "a recursive search goes as deep as the grid has cells, which is past the language's limit"
        "Use a queue in place of the recursion, or in Python raise the limit with sys.setrecursionlimit."
    AssumesSource "assumes-a-source"
        "a {source} is taken for granted, so that the program crashes on a grid with none"
        "Collect every {source} in a list, which may stay empty."
    ExtraOutput "extra-output"
        "more than the answer is printed, such as a prompt or lines for debugging"
        "Print only the answer, and send anything else to standard error."
    MixedSides "mixed-sides"
        "the numbers of rows and of columns are mixed up somewhere, so that only square grids work"
        "Check the order of the header's numbers, and which of them each loop, array and test of bounds uses."
}

impl Mistake {
    /// A clause in the puzzle's own words, to follow "a solution in which".
    pub fn clause(self, puzzle: &Puzzle) -> String {
        if self == Self::OneTooFew && puzzle.question.exit() == Some(Exit::OffGrid) {
            return say!("the step off the grid is not counted");
        }
        in_words_of(puzzle, self.templates()[0])
    }

    /// A sentence on what to do instead.
    pub fn cure(self, puzzle: &Puzzle) -> String {
        in_words_of(puzzle, self.templates()[1])
    }
}

/// A text of the catalog, with the puzzle's nouns in its gaps.
fn in_words_of(puzzle: &Puzzle, text: &str) -> String {
    let nouns = puzzle.nouns();
    fill(word(text), &nouns.each_ref().map(|(gap, noun)| (*gap, noun as &dyn Display)))
}

impl Judge {
    /// The known mistakes that show only where two things happen in the same step, or a step apart.
    pub(in crate::judge) fn mistakes_of_timing(&self) -> Vec<Mistake> {
        use Mistake::*;
        const OF_TIMING: [Mistake; 16] = [
            TieWins,
            ReadingOrder,
            NearMissLoses,
            ExitTieLoses,
            WaysIntoExit,
            MinuteRoundedUp,
            MinuteRoundedDown,
            WaitsInHazard,
            InPlace,
            SourcesInTurn,
            NeedsOneMore,
            NeedsOneFewer,
            HolesOpenLate,
            BelowZero,
            OnlySwansWater,
            SwansAreNotWater,
        ];
        self.mistakes().into_iter().filter(|mistake| OF_TIMING.contains(mistake)).collect()
    }

    /// The known mistakes that give a wrong answer to some input of this judge.
    pub fn mistakes(&self) -> Vec<Mistake> {
        use Mistake::*;
        const SOURCES: [Mistake; 4] = [FirstSourceOnly, LastSourceOnly, SourcesInTurn, SpreadsOnce];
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
                add(
                    true,
                    &[DepthFirst, UnreachedIgnored, WallsUnreached, ImpossibleIsZero, AtLeastOne],
                );
                add(true, &[NeverIsPrinted]);
                add(frame == Frame::Json, &[NeedsSource]);
            }
            Question::Melting { sides, counts_last } => {
                add(true, &HOLES);
                add(sides == 2, &[NeedsOneFewer, ExactlyTwoSides, CountedAgain]);
                add(counts_last, &[CountsWrongHour]);
            }
            Question::Split => {
                add(true, &[OneAYear, BelowZero, MeltingIsSplitting, WaitsForSplit, EdgeSkipped])
            }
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
                add(!is_wait, &[NoSpreading, NearMissLoses, DepthFirst]);
                add(
                    !is_wait,
                    &[NeverIsZero, NeverIsSmall, ReadingOrder, OnePopPerStep, SpreadsAtEachPop],
                );
                add(is_wait, &[ImpossibleIsZero]);
                add(exit == Exit::OffGrid, &[GivesUpEarly]);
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
