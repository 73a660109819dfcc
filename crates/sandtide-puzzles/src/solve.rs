//! Puts a puzzle's question to the engine, and words the answer.

use sandtide::unit::{self, Outside, Strength, Wait, thaw};
use sandtide::{Cell, Engine, Shape};

use crate::board::{Board, Ice, Maze};
use crate::puzzle::{Exit, Puzzle, Question};
use crate::thaw::{Lake, first_split};
use crate::walk::Walk;
use crate::{Result, text};

/// How much to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Only what the judge asks for.
    Answer,
    /// The route too, or the size of each wave.
    Explained,
}

/// The answers to one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// One for each grid, in order.
    pub cases: Vec<Case>,
}

/// The answer for one grid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The grid's size.
    pub shape: Shape,
    /// The judge's wording, without the final newline.
    pub answer: String,
    /// What that wording means.
    pub outcome: Outcome,
    /// With [`Detail::Explained`], in an erosion puzzle: the cells in each wave, from wave 1.
    pub wave_sizes: Option<Vec<u32>>,
    /// With [`Detail::Explained`], if the walker gets out: a quickest route, from the start to the
    /// last cell on the grid. Where the question is how long one can wait, it works after that wait.
    pub route: Option<Vec<Cell>>,
}

/// An answer, whatever its wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The number asked for. Of two numbers, the last.
    Value(u64),
    /// The walker is trapped, some cell is never reached, or the iceberg never splits.
    Impossible,
    /// The walker can wait forever.
    Unlimited,
}

impl Solution {
    /// The judge's exact output.
    pub fn output(&self) -> String {
        self.cases.iter().flat_map(|case| [&case.answer, "\n"]).collect()
    }
}

impl Puzzle {
    /// Solves every case of `input`, which may be UTF-8, UTF-16 or in an older code page.
    ///
    /// Line ends, blank lines and blanks around or between the cells make no difference. Anything
    /// else that is out of place is an [`Error::Input`](crate::Error::Input).
    pub fn solve(&self, input: &[u8], detail: Detail, engine: &Engine) -> Result<Solution> {
        let mut cases = Vec::new();
        text::read_boards(self, input, engine, |board| {
            cases.push(self.solve_board(&board, detail, engine)?);
            Ok(())
        })?;
        Ok(Solution { cases })
    }

    pub(crate) fn solve_board(
        &self,
        board: &Board,
        detail: Detail,
        engine: &Engine,
    ) -> Result<Case> {
        Solver { explain: detail == Detail::Explained, engine }.solve(self.question, board)
    }
}

impl Case {
    fn number(shape: Shape, value: u64) -> Self {
        Self::worded(shape, Outcome::Value(value), &value.to_string())
    }

    fn worded(shape: Shape, outcome: Outcome, answer: &str) -> Self {
        Self { shape, answer: answer.into(), outcome, wave_sizes: None, route: None }
    }
}

struct Solver<'a> {
    explain: bool,
    engine: &'a Engine,
}

impl Solver<'_> {
    fn solve(&self, question: Question, board: &Board) -> Result<Case> {
        match (question, board) {
            (Question::Waves, Board::Sand(strength)) => self.waves(strength),
            (Question::Fallen(outside), Board::Sand(strength)) => self.fallen(strength, outside),
            (Question::Coverage { never }, Board::Maze(maze)) => self.coverage(maze, never),
            (Question::Arrival { exit, trapped }, Board::Maze(maze)) => {
                self.arrival(&Walk::new(maze, exit)?, trapped)
            }
            (Question::Moves { exit }, Board::Maze(maze)) => self.moves(&Walk::new(maze, exit)?),
            (Question::Wait { exit, trapped, unlimited }, Board::Maze(maze)) => {
                self.wait(&Walk::new(maze, exit)?, trapped, unlimited)
            }
            (Question::Melting { sides, counts_last }, Board::Ice(ice)) => {
                self.melting(ice, sides, counts_last)
            }
            (Question::Split, Board::Ice(ice)) => self.split(ice),
            (Question::Meeting, Board::Ice(ice)) => self.meeting(ice),
            _ => unreachable!("the catalog gives each question symbols of its kind"),
        }
    }

    fn waves(&self, strength: &Strength) -> Result<Case> {
        let erode = unit::erode(strength);
        let wave_sizes = self.explain.then(|| erode.wave_sizes(self.engine)).transpose()?;
        let waves = match &wave_sizes {
            Some(sizes) => sizes.len() as u64,
            None => erode.summary(self.engine)?.waves.into(),
        };
        Ok(Case { wave_sizes, ..Case::number(strength.shape(), waves) })
    }

    fn fallen(&self, strength: &Strength, outside: Outside) -> Result<Case> {
        let sizes = unit::erode(strength).outside(outside).wave_sizes(self.engine)?;
        let all = sizes.iter().copied().map(u64::from).sum();
        let answer = format!("{}\n{all}", sizes.first().unwrap_or(&0));
        let case = Case::worded(strength.shape(), Outcome::Value(all), &answer);
        Ok(Case { wave_sizes: self.explain.then_some(sizes), ..case })
    }

    fn melting(&self, ice: &Ice, sides: u8, counts_last: bool) -> Result<Case> {
        let losses = ice.losses(&thaw::melt(&ice.heights, sides)?);
        let (shape, hours) = (ice.heights.shape(), losses.len() as u64);
        let case = match losses.last().copied().unwrap_or(0) {
            last if counts_last => {
                Case::worded(shape, Outcome::Value(last.into()), &format!("{hours}\n{last}"))
            }
            _ => Case::number(shape, hours),
        };
        Ok(Case { wave_sizes: self.explain.then_some(losses), ..case })
    }

    fn split(&self, ice: &Ice) -> Result<Case> {
        let times = thaw::wear(&ice.heights)?;
        let case = match first_split(&thaw::pieces(&times)?) {
            Some(year) => Case::number(times.shape(), year.into()),
            None => Case::worded(times.shape(), Outcome::Impossible, "0"),
        };
        Ok(Case { wave_sizes: self.explain.then(|| ice.losses(&times)), ..case })
    }

    fn meeting(&self, ice: &Ice) -> Result<Case> {
        let lake = Lake::new(ice, self.engine)?;
        Ok(Case {
            wave_sizes: self.explain.then(|| ice.losses(&lake.thawed)),
            route: self.explain.then(|| lake.route(self.engine)).transpose()?,
            ..Case::number(ice.heights.shape(), lake.meeting_day().into())
        })
    }

    fn coverage(&self, maze: &Maze, never: &str) -> Result<Case> {
        let spread = unit::spread(&maze.open, &maze.hazard);
        let summary = spread.summary(self.engine)?;
        let case = if maze.hazard.count() + summary.cells == maze.open.count() {
            Case::number(maze.open.shape(), summary.waves.into())
        } else {
            Case::worded(maze.open.shape(), Outcome::Impossible, never)
        };
        Ok(Case {
            wave_sizes: self.explain.then(|| spread.wave_sizes(self.engine)).transpose()?,
            ..case
        })
    }

    fn arrival(&self, walk: &Walk<'_>, trapped: &str) -> Result<Case> {
        let route = if self.explain { walk.escape().route(self.engine)? } else { None };
        let arrival = match &route {
            Some(route) => Some(route.arrival()),
            None if self.explain => None,
            None => walk.escape().arrival(self.engine)?,
        };
        let case = match arrival {
            Some(tick) => Case::number(walk.shape(), tick + u64::from(walk.exit == Exit::OffGrid)),
            None => Case::worded(walk.shape(), Outcome::Impossible, trapped),
        };
        Ok(Case { route: route.map(|route| route.cells), ..case })
    }

    fn moves(&self, walk: &Walk<'_>) -> Result<Case> {
        let Some(route) = walk.escape().route(self.engine)? else {
            return Ok(Case::worded(walk.shape(), Outcome::Impossible, "NO"));
        };
        let moves: String =
            route.cells.windows(2).map(|step| direction(step[0], step[1])).collect();
        let answer = format!("YES\n{}\n{moves}", moves.len());
        let case = Case::worded(walk.shape(), Outcome::Value(route.arrival()), &answer);
        Ok(Case { route: self.explain.then_some(route.cells), ..case })
    }

    fn wait(&self, walk: &Walk<'_>, trapped: &str, unlimited: &str) -> Result<Case> {
        let (case, minutes) = match walk.deadline().longest_wait(walk.start, self.engine)? {
            Wait::Impossible => {
                return Ok(Case::worded(walk.shape(), Outcome::Impossible, trapped));
            }
            Wait::AtMost(minutes) => (Case::number(walk.shape(), minutes), minutes),
            // By then the hazard has taken all that it ever will.
            Wait::Unlimited => {
                let case = Case::worded(walk.shape(), Outcome::Unlimited, unlimited);
                (case, walk.shape().cell_count() as u64)
            }
        };
        let escape = walk.escape().depart(minutes * u64::from(walk.maze.marks.speed));
        let route = if self.explain { escape.route(self.engine)? } else { None };
        Ok(Case { route: route.map(|route| route.cells), ..case })
    }
}

fn direction(from: Cell, to: Cell) -> char {
    match (to.row as isize - from.row as isize, to.col as isize - from.col as isize) {
        (-1, _) => 'U',
        (1, _) => 'D',
        (_, -1) => 'L',
        _ => 'R',
    }
}
