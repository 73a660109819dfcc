//! A walker ahead of a hazard.

use sandtide::unit::{self, Hazard, Mask, NEVER, NO_HURRY};
use sandtide::{Cell, Engine, Grid};
use sandtide_text::{counted, say};

use super::catch::{self, Catch};
use super::{Look, Tally, Timeline, place, taken};
use crate::Result;
use crate::puzzle::{Exit, Puzzle, Question, Role};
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
            Exit::Den => say!("its {den}", den = self.puzzle.noun(Role::Den)),
            Exit::Border | Exit::OffGrid => say!("the border"),
            Exit::FarCorner => say!("the far corner"),
        }
    }

    fn why_trapped(&self) -> String {
        let way_out = self.way_out();
        let hazard = self.puzzle.hazard();
        match self.catch {
            None => say!("no way leads to {way_out}, even without the {hazard}", way_out, hazard),
            Some(Catch { cell, minute, is_tie: true }) => say!(
                "on its best route to {way_out}, the {walker} would be in {place} in minute {minute}, together with the {hazard}, and a tie loses",
                way_out,
                walker = self.puzzle.walker(),
                place = place(cell),
                minute,
                hazard
            ),
            Some(Catch { cell, minute, .. }) => say!(
                "every route to {way_out} is cut by the {hazard}. The best one is {steps} too late, and ends in {place} in minute {minute}",
                way_out,
                hazard,
                steps = counted(1 - self.deadline, "step"),
                place = place(cell),
                minute
            ),
        }
    }

    fn why_no_longer_wait(&self, exit: Cell) -> String {
        let hazard = self.puzzle.hazard();
        let wait = counted(self.wait, "minute");
        match self.deadline {
            NO_HURRY => say!("the route shown is never cut by the {hazard}", hazard),
            _ if self.hazard[exit] == self.last_step() => say!(
                "after a wait of {wait} the route shown ties with the {hazard} in {place}, in minute {minute}, and a tie there wins",
                wait,
                hazard,
                place = place(exit),
                minute = self.last_step()
            ),
            _ => say!(
                "after a wait of {wait} the route shown still works, and a minute later every route is cut by the {hazard}",
                wait,
                hazard
            ),
        }
    }

    fn why_no_sooner(&self, length: usize) -> String {
        let hazard = self.puzzle.hazard();
        let way_out = self.way_out();
        let steps = counted(length, "step");
        let direct = self.unhindered.filter(|&direct| direct < length as u64);
        match (self.catch, direct) {
            (Some(Catch { cell, minute, .. }), _) => say!(
                "a shorter way ties with the {hazard} in {place}, in minute {minute}, and a tie loses, so the shortest open route to {way_out} takes {steps}",
                hazard,
                place = place(cell),
                minute,
                way_out,
                steps
            ),
            (None, Some(direct)) => say!(
                "the way of {direct} is cut by the {hazard}, so the shortest open route to {way_out} takes {steps}",
                direct = counted(direct, "step"),
                hazard,
                way_out,
                steps
            ),
            (None, None) => say!(
                "the shortest route to {way_out} takes {steps} and stays ahead of the {hazard}",
                way_out,
                steps,
                hazard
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
        let mut legend =
            vec![(Look::Walker, self.puzzle.walker().into()), (Look::Reach, say!("could be here"))];
        if !self.route.is_empty() {
            legend.push((Look::Trail, say!("route")));
        }
        if self.best_try.len() > 1 {
            legend.push((Look::Trail, say!("best try")));
        }
        if let Some(catch) = self.catch {
            legend.push((Look::Caught, if catch.is_tie { say!("tie") } else { say!("cut off") }));
        }
        match self.exit {
            Exit::Den => legend.push((Look::Exit, self.puzzle.noun(Role::Den).into())),
            Exit::FarCorner => legend.push((Look::Exit, say!("exit"))),
            Exit::Border | Exit::OffGrid => {}
        }
        legend.extend([
            (Look::Taken, self.puzzle.hazard().into()),
            (Look::Front, say!("just lost")),
            (Look::Wall, self.puzzle.noun(Role::Wall).into()),
        ]);
        legend
    }

    fn event(&self, step: u32) -> String {
        let is_last = step == self.last_step();
        let deed = match self.gained.at(step) {
            _ if is_last && self.route.is_empty() => say!("has no new cell to go to"),
            _ if is_last && self.exit == Exit::OffGrid => say!("steps off the grid"),
            _ if is_last => say!("is at {way_out}", way_out = self.way_out()),
            _ if step == 0 => say!("has yet to move"),
            _ if step <= self.wait => say!("waits"),
            cells => say!("can reach {cells}", cells = counted(cells, "new cell")),
        };
        say!(
            "{cells} lost to the {hazard}, and the {walker} {deed}",
            cells = counted(self.lost.at(step), "cell"),
            hazard = self.puzzle.hazard(),
            walker = self.puzzle.walker(),
            deed
        )
    }

    fn reason(&self) -> String {
        let Some(length) = self.route.len().checked_sub(1) else { return self.why_trapped() };
        match (self.puzzle.question, self.exit) {
            (Question::Wait { .. }, _) => self.why_no_longer_wait(self.route[length]),
            (_, Exit::OffGrid) => {
                say!("{reason}, and one more leaves the grid", reason = self.why_no_sooner(length))
            }
            _ => self.why_no_sooner(length),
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

    fn has_ties(&self) -> bool {
        self.speed == 1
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
