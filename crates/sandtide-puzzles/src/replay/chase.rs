//! A walker ahead of a hazard.

use sandtide::unit::{self, Hazard, Mask, NEVER, NO_HURRY};
use sandtide::{Cell, Engine, Grid};

use super::catch::{self, Catch};
use super::{Look, Tally, Timeline, place, taken};
use crate::Result;
use crate::puzzle::{Exit, Puzzle, Question, Role};
use crate::text::counted;
use crate::walk::Walk;

pub(super) struct Chase {
    puzzle: &'static Puzzle,
    exit: Exit,
    ends: [Option<Cell>; 2],
    open: Mask,
    hazard: Grid<u32>,
    lost: Tally,
    /// The walker's fewest steps to each cell, after it has waited.
    steps: Grid<u32>,
    /// New cells within its reach, by the minute.
    gained: Tally,
    wait: u32,
    speed: u32,
    route: Vec<Cell>,
    best_try: Vec<Cell>,
    /// The cells of whichever of the two there is.
    on_route: Mask,
    catch: Option<Catch>,
    /// At the start, in ticks.
    deadline: i64,
    /// The steps to an exit if there were no hazard.
    unhindered: Option<u64>,
}

impl Chase {
    pub fn new(puzzle: &'static Puzzle, walk: &Walk<'_>, engine: &Engine) -> Result<Self> {
        let (maze, shape, speed) = (walk.maze, walk.shape(), walk.maze.marks.speed);
        let exposed =
            Mask::from_fn(shape, |cell| maze.open.contains(cell) && Some(cell) != maze.marks.den)?;
        let hazard = unit::spread(&exposed, &maze.hazard).times(engine)?;
        let lost = Tally::of(hazard.values().iter().copied());
        let deadlines = walk.deadline().times(engine)?;
        let deadline = deadlines[walk.start];
        let wait = match (puzzle.question, deadline) {
            (Question::Wait { .. }, NO_HURRY) => lost.last(),
            (Question::Wait { .. }, 1..) => ((deadline - 1) / i64::from(speed)) as u32,
            _ => 0,
        };
        let escape = walk.escape().depart(u64::from(wait) * u64::from(speed));
        let steps = escape.steps(engine)?;
        let route = escape.route(engine)?.map_or(Vec::new(), |route| route.cells);
        let minutes = steps
            .values()
            .iter()
            .filter(|&&steps| steps != NEVER)
            .map(|steps| wait + steps.div_ceil(speed));
        let (best_try, catch) = match (route.len().checked_sub(1), puzzle.question) {
            (None, _) => catch::best_try(walk, &hazard, &deadlines).unzip(),
            (Some(_), Question::Wait { .. }) => (None, None),
            (Some(length), _) => (None, catch::tie_on_shorter_way(walk, &hazard, length, engine)?),
        };
        let best_try = best_try.unwrap_or_default();
        let nothing = Mask::new(shape)?;
        let is_single = matches!(walk.exit, Exit::Den | Exit::FarCorner);
        Ok(Self {
            puzzle,
            exit: walk.exit,
            ends: [Some(walk.start), walk.exits.cells().next().filter(|_| is_single)],
            open: Mask::from_cells(shape, maze.open.cells())?,
            gained: Tally::of(minutes),
            on_route: Mask::from_cells(shape, route.iter().chain(&best_try).copied())?,
            unhindered: unit::escape(
                &maze.open,
                walk.start,
                &walk.exits,
                Hazard::Spreading(&nothing),
            )
            .arrival(engine)?,
            hazard,
            lost,
            steps,
            wait,
            speed,
            route,
            best_try,
            catch,
            deadline,
        })
    }

    /// How many steps the walker has had by the end of a minute.
    fn steps_by(&self, minute: u32) -> u64 {
        u64::from(minute.saturating_sub(self.wait)) * u64::from(self.speed)
    }

    fn way_out(&self) -> String {
        match self.exit {
            Exit::Den => format!("its {}", self.puzzle.noun(Role::Den)),
            Exit::Border | Exit::OffGrid => "the border".into(),
            Exit::FarCorner => "the far corner".into(),
        }
    }

    fn why_trapped(&self) -> String {
        let (wording, way_out) = (self.puzzle.wording, self.way_out());
        let (walker, hazard) = (wording.walker, wording.hazard);
        match self.catch {
            None => format!("no way leads to {way_out}, even without the {hazard}"),
            Some(Catch { cell, minute, is_tie: true }) => format!(
                "on its best route to {way_out}, the {walker} would be in {} in minute {minute}, together with the {hazard}, and a tie loses",
                place(cell)
            ),
            Some(Catch { cell, minute, .. }) => format!(
                "every route to {way_out} is cut by the {hazard}. The best one is {} too late, and ends in {} in minute {minute}",
                counted(1 - self.deadline, "step"),
                place(cell)
            ),
        }
    }
}

impl Timeline for Chase {
    fn times(&self) -> &Grid<u32> {
        &self.hazard
    }

    fn last_step(&self) -> u32 {
        self.gained.last() + u32::from(self.route.is_empty() || self.exit == Exit::OffGrid)
    }

    fn look(&self, cell: Cell, step: u32) -> Look {
        let (steps, walked) = (u64::from(self.steps[cell]), self.steps_by(step));
        let is_reached = self.steps[cell] != NEVER && steps <= walked;
        let is_on_route = is_reached && self.on_route.contains(cell);
        let has_arrived = self.exit != Exit::OffGrid && self.route.last() == Some(&cell);
        if self.catch.is_some_and(|catch| catch.cell == cell && catch.minute <= step) {
            return Look::Caught;
        }
        if is_on_route && (steps == walked || has_arrived) {
            return Look::Walker;
        }
        taken(self.hazard[cell], step).unwrap_or(match cell {
            _ if is_on_route => Look::Trail,
            _ if !self.open.contains(cell) => Look::Wall,
            _ if Some(cell) == self.ends[1] => Look::Exit,
            _ if is_reached && walked == 0 => Look::Walker,
            _ if is_reached => Look::Reach,
            _ => Look::Floor,
        })
    }

    fn legend(&self) -> Vec<(Look, String)> {
        let wording = self.puzzle.wording;
        let mut legend =
            vec![(Look::Walker, wording.walker.into()), (Look::Reach, "could be here".into())];
        legend.extend((!self.route.is_empty()).then(|| (Look::Trail, "route".into())));
        legend.extend((self.best_try.len() > 1).then(|| (Look::Trail, "best try".into())));
        legend.extend(
            self.catch
                .map(|catch| (Look::Caught, if catch.is_tie { "tie" } else { "cut off" }.into())),
        );
        legend.extend(self.ends[1].map(|_| {
            (Look::Exit, self.puzzle.symbol_for(Role::Den).map_or("exit", |den| den.2).into())
        }));
        legend.extend([
            (Look::Taken, wording.hazard.into()),
            (Look::Front, "just lost".into()),
            (Look::Wall, self.puzzle.noun(Role::Wall).into()),
        ]);
        legend
    }

    fn event(&self, step: u32) -> String {
        let wording = self.puzzle.wording;
        let lost =
            format!("{} lost to the {}", counted(self.lost.at(step), "cell"), wording.hazard);
        let is_last = step == self.last_step();
        let deed = match self.gained.at(step) {
            _ if is_last && self.route.is_empty() => "has no new cell to go to".into(),
            _ if is_last && self.exit == Exit::OffGrid => "steps off the grid".into(),
            _ if is_last => format!("is at {}", self.way_out()),
            _ if step == 0 => "has yet to move".into(),
            _ if step <= self.wait => "waits".into(),
            cells => format!("can reach {}", counted(cells, "new cell")),
        };
        format!("{lost}, and the {} {deed}", wording.walker)
    }

    fn reason(&self) -> String {
        let Some(length) = self.route.len().checked_sub(1) else { return self.why_trapped() };
        let (hazard, way_out, steps) =
            (self.puzzle.wording.hazard, self.way_out(), counted(length, "step"));
        if let Question::Wait { .. } = self.puzzle.question {
            let exit = self.route[length];
            return match self.deadline {
                NO_HURRY => format!("the route shown is never cut by the {hazard}"),
                _ if self.hazard[exit] == self.last_step() => format!(
                    "after a wait of {} the route shown ties with the {hazard} in {}, in minute {}, and a tie there wins",
                    counted(self.wait, "minute"),
                    place(exit),
                    self.last_step()
                ),
                _ => format!(
                    "after a wait of {} the route shown still works, and a minute later every route is cut by the {hazard}",
                    counted(self.wait, "minute")
                ),
            };
        }
        let off = if self.exit == Exit::OffGrid { ", and one more leaves the grid" } else { "" };
        if let Some(Catch { cell, minute, .. }) = self.catch {
            return format!(
                "a shorter way ties with the {hazard} in {}, in minute {minute}, and a tie loses, so the shortest open route to {way_out} takes {steps}{off}",
                place(cell)
            );
        }
        match self.unhindered.filter(|&direct| direct < length as u64) {
            Some(direct) => format!(
                "the way of {} is cut by the {hazard}, so the shortest open route to {way_out} takes {steps}{off}",
                counted(direct, "step")
            ),
            None => format!(
                "the shortest route to {way_out} takes {steps} and stays ahead of the {hazard}{off}"
            ),
        }
    }

    fn route(&self) -> &[Cell] {
        &self.route
    }

    fn best_try(&self) -> &[Cell] {
        &self.best_try
    }

    fn caught_at(&self) -> Option<Cell> {
        self.catch.map(|catch| catch.cell)
    }

    fn walker_time(&self, cell: Cell) -> Option<u32> {
        let steps = Some(self.steps[cell]).filter(|&steps| steps != NEVER);
        let caught = self.catch.filter(|catch| catch.cell == cell).map(|catch| catch.minute);
        steps.map(|steps| self.wait + steps.div_ceil(self.speed)).or(caught)
    }

    fn ends(&self) -> [Option<Cell>; 2] {
        self.ends
    }
}
