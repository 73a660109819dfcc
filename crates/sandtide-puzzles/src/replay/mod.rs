//! One case, step by step: how each cell looks, and what there is to say.

mod catch;
mod chase;
mod effort;
mod erosion;
mod lake;
mod melting;
mod ripening;
mod wearing;

use sandtide::unit::NEVER;
use sandtide::{Cell, Engine, Grid, Shape};
use sandtide_text::{numbered, say, word};

use crate::board::Board;
use crate::puzzle::{Puzzle, Question, Role};
use crate::walk::Walk;
use crate::{Case, Detail, Error, Outcome, Result, text};

/// What a cell is, at one step of a [`Replay`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// Open ground that the hazard has not taken.
    Floor,
    /// No one enters it.
    Wall,
    /// Taken before this step, or empty.
    Taken,
    /// Taken in this step.
    Front,
    /// The walker could be here.
    Reach,
    /// The route has passed here.
    Trail,
    /// Where the route is now.
    Walker,
    /// The den, or the far corner.
    Exit,
    /// It falls once this many more of its neighbors are empty. Of ice, the height that is left.
    Sand(u8),
    /// It falls in the next wave.
    Falling,
    /// Sand or ice as the input gives it.
    Given {
        /// Its number there.
        strength: u8,
        /// Whether it falls in the first wave.
        is_falling: bool,
    },
    /// Cheese, or ice that has no height.
    Solid,
    /// Air that cheese shuts off from the outside.
    Hole,
    /// Where the hazard ties with the walker, or cuts its best try off.
    Caught,
}

/// One case of a puzzle, from step 0 to [`last_step`](Self::last_step).
pub struct Replay {
    puzzle: &'static Puzzle,
    case_count: usize,
    answer: String,
    timeline: Box<dyn Timeline>,
}

/// What differs between the kinds of puzzle.
trait Timeline: Send + Sync {
    /// The step in which each cell is taken.
    fn times(&self) -> &Grid<u32>;
    fn last_step(&self) -> u32;
    fn look(&self, cell: Cell, step: u32) -> Look;
    fn legend(&self) -> Vec<(Look, String)>;
    fn event(&self, step: u32) -> String;
    fn reason(&self) -> String;

    fn route(&self) -> &[Cell] {
        &[]
    }

    fn ends(&self) -> [Option<Cell>; 2] {
        [None; 2]
    }

    fn best_try(&self) -> &[Cell] {
        &[]
    }

    fn caught_at(&self) -> Option<Cell> {
        None
    }

    fn has_ties(&self) -> bool {
        false
    }

    fn walker_time(&self, _: Cell) -> Option<u32> {
        None
    }

    fn exposure(&self, _: Cell, _: u32) -> Option<(usize, u8)> {
        None
    }
}

impl Puzzle {
    /// Replays a case of `input`, counted from 1.
    #[doc(hidden)]
    pub fn replay(&'static self, input: &[u8], case: usize, engine: &Engine) -> Result<Replay> {
        let (mut count, mut wanted) = (0, None);
        text::read_boards(self, input, engine, |board| {
            count += 1;
            wanted = if count == case { Some(board) } else { wanted.take() };
            Ok(())
        })?;
        let board = wanted.ok_or(Error::NoSuchCase { wanted: case, count })?;
        let Case { answer, outcome, .. } = self.solve_board(&board, Detail::Answer, engine)?;
        let timeline: Box<dyn Timeline> = match (board, self.question.exit()) {
            (Board::Sand(strength), _) => Box::new(erosion::Erosion::new(self, &strength, engine)?),
            (Board::Ice(ice), _) => match self.question {
                Question::Melting { sides, .. } => Box::new(melting::Melting::new(ice, sides)?),
                Question::Split => Box::new(wearing::Wearing::new(ice)?),
                _ => Box::new(lake::Thawing::new(&ice, engine)?),
            },
            (Board::Maze(maze), None) => Box::new(ripening::Ripening::new(self, maze, engine)?),
            (Board::Maze(maze), Some(exit)) => {
                Box::new(chase::Chase::new(self, &Walk::new(&maze, exit)?, engine)?)
            }
        };
        // A line of moves can be a million letters long, and the picture shows it anyway.
        let answer = match (self.question, self.wording.gloss) {
            (Question::Moves { .. }, _) => answer.lines().take(1).collect(),
            (_, Some(gloss)) if outcome == Outcome::Impossible => {
                format!("{answer} ({})", word(gloss))
            }
            _ => answer.replace('\n', &say!(" and ")),
        };
        Ok(Replay { puzzle: self, case_count: count, answer, timeline })
    }
}

impl Replay {
    /// The puzzle that it is a case of.
    pub fn puzzle(&self) -> &'static Puzzle {
        self.puzzle
    }

    /// How many cases the input had.
    pub fn case_count(&self) -> usize {
        self.case_count
    }

    /// The grid's size.
    pub fn shape(&self) -> Shape {
        self.times().shape()
    }

    /// The step in which each cell falls or is taken, or [`NEVER`].
    pub fn times(&self) -> &Grid<u32> {
        self.timeline.times()
    }

    /// What [`times`](Self::times) holds, in a few words.
    pub fn times_label(&self) -> String {
        let puzzle = self.puzzle;
        let tick = capitalized(word(puzzle.wording.tick));
        match puzzle.question {
            Question::Waves | Question::Fallen(_) => say!("{tick} in which each cell falls", tick),
            Question::Melting { .. } => say!("{tick} from which each cell is outside air", tick),
            Question::Split | Question::Meeting => say!("{tick} in which each cell melts", tick),
            Question::Coverage { .. } => {
                say!(
                    "{tick} from which each cell is {taken}",
                    tick,
                    taken = puzzle.noun(Role::Hazard)
                )
            }
            _ => say!(
                "{tick} in which each cell is lost to the {hazard}",
                tick,
                hazard = puzzle.hazard()
            ),
        }
    }

    /// The step at which the answer is settled.
    pub fn last_step(&self) -> u32 {
        self.timeline.last_step()
    }

    /// The walker's way out, or no cells if there is none.
    pub fn route(&self) -> &[Cell] {
        self.timeline.route()
    }

    /// If there is no way out: the route that comes closest, as far as the cell where it ends.
    pub fn best_try(&self) -> &[Cell] {
        self.timeline.best_try()
    }

    /// Where a tie decides the answer, or the hazard cuts the best try off.
    pub fn caught_at(&self) -> Option<Cell> {
        self.timeline.caught_at()
    }

    /// Whether a walker and a hazard each take one step a minute, so that they can come to a cell together.
    pub fn has_ties(&self) -> bool {
        self.timeline.has_ties()
    }

    /// The step in which the walker can first be in a cell, if it ever can before the end.
    pub fn walker_time(&self, cell: Cell) -> Option<u32> {
        self.timeline.walker_time(cell)
    }

    /// What [`walker_time`](Self::walker_time) gives, in a few words, if the puzzle has a walker.
    pub fn walker_label(&self) -> Option<String> {
        let tick = capitalized(word(self.puzzle.wording.tick));
        match (self.puzzle.walker(), self.puzzle.marks_of(Role::Start)) {
            ("", _) => None,
            (walker, 2) => {
                Some(say!("{tick} in which the first {walker} can be there", tick, walker))
            }
            (walker, _) => Some(say!("{tick} in which the {walker} can be there", tick, walker)),
        }
    }

    /// For a cell of sand: how many of its neighbors are empty as a `wave` begins, and how many make it fall.
    pub fn exposure(&self, cell: Cell, wave: u32) -> Option<(usize, u8)> {
        self.timeline.exposure(cell, wave)
    }

    /// The walker's start, and its exit if the puzzle has only one.
    pub fn ends(&self) -> [Option<Cell>; 2] {
        self.timeline.ends()
    }

    /// How a cell looks once `step` is over.
    pub fn look(&self, cell: Cell, step: u32) -> Look {
        self.timeline.look(cell, step)
    }

    /// Whether nothing ever enters a cell.
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.look(cell, 0) == Look::Wall
    }

    /// The looks of this puzzle, with their meanings.
    pub fn legend(&self) -> Vec<(Look, String)> {
        self.timeline.legend()
    }

    /// A character for a look: the puzzle's own, where it has one.
    pub fn symbol(&self, look: Look) -> char {
        let own = |role, otherwise| {
            let symbol = self.puzzle.symbol_for(role).and_then(|symbol| symbol.0.parse().ok());
            symbol.filter(|symbol: &char| !symbol.is_ascii_digit()).unwrap_or(otherwise)
        };
        match look {
            Look::Floor => '.',
            Look::Wall => own(Role::Wall, '#'),
            Look::Taken if self.puzzle.question.is_thaw() => '.',
            Look::Taken => own(Role::Sand(0), own(Role::Hazard, '*')),
            Look::Front => '~',
            Look::Reach => 'o',
            Look::Trail => '+',
            Look::Walker => own(Role::Start, 'S'),
            Look::Exit => 'D',
            Look::Sand(left) => digit(left),
            Look::Given { strength, .. } => own(Role::Sand(strength), digit(strength)),
            Look::Solid => own(Role::Sand(1), '#'),
            Look::Hole => 'o',
            Look::Falling | Look::Caught => '!',
        }
    }

    /// What happened in a step, as a sentence.
    pub fn caption(&self, step: u32) -> String {
        let when = if step == 0 {
            say!("Start")
        } else {
            capitalized(&numbered(self.puzzle.wording.tick, step))
        };
        format!("{when}: {}.", self.timeline.event(step))
    }

    /// The answer and why it is so, as a sentence.
    pub fn verdict(&self) -> String {
        say!(
            "The answer is {answer}: {reason}.",
            answer = self.answer,
            reason = self.timeline.reason()
        )
    }
}

/// 10 is `A`.
fn digit(number: u8) -> char {
    char::from_digit(number.into(), 36).unwrap_or('?').to_ascii_uppercase()
}

/// A cell as people count it.
fn place(Cell { row, col }: Cell) -> String {
    say!("row {row}, column {column}", row = row + 1, column = col + 1)
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// How many cells have each time, from 0 to the last.
struct Tally(Vec<u32>);

impl Tally {
    fn of(times: impl Iterator<Item = u32>) -> Self {
        let mut counts = vec![0];
        for time in times.filter(|&time| time != NEVER).map(|time| time as usize) {
            counts.resize(counts.len().max(time + 1), 0);
            counts[time] += 1;
        }
        Self(counts)
    }

    fn at(&self, time: u32) -> u32 {
        self.0.get(time as usize).copied().unwrap_or(0)
    }

    fn last(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    fn total(&self) -> usize {
        self.0.iter().map(|&count| count as usize).sum()
    }
}

/// The look of a cell that is taken at `time`, if it has been by `step`.
fn taken(time: u32, step: u32) -> Option<Look> {
    (time <= step).then_some(if time == step && step > 0 { Look::Front } else { Look::Taken })
}

fn legend<const N: usize>(meanings: [(Look, &str); N]) -> Vec<(Look, String)> {
    meanings.map(|(look, meaning)| (look, word(meaning).into())).into()
}
