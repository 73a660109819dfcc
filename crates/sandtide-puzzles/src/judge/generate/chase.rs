//! Grids with a walker, a way out and a hazard.

use sandtide::unit::{Mask, NEVER};
use sandtide::{Cell, Grid};

use super::Drafter;
use super::paths::snake;
use crate::judge::Kind;
use crate::judge::guarantees::corners;
use crate::judge::sample::Sketch;
use crate::puzzle::Role::{Den, Floor, Hazard, Start, Wall};
use crate::puzzle::{Exit, Question};
use crate::{Detail, Result};

/// The cell of a quickest route at which a hazard can last catch the walker.
struct LastChance {
    /// The walker's minute there.
    minute: u32,
    /// The hazard's minutes to there, from each cell.
    distance: Grid<u32>,
    route: Mask,
}

impl Drafter<'_> {
    pub(super) fn chase(&mut self, exit: Exit) -> Result<Option<Sketch>> {
        let mut sketch = match self.kind {
            Kind::Largest => return self.open_field(exit).map(Some),
            Kind::Slowest => return self.long_way(exit),
            Kind::Dry => return self.dry_way(exit),
            Kind::TwoWays => return self.two_ways(),
            Kind::Pursuit => return self.pursuit(exit),
            _ => self.ground()?,
        };
        let start = self.place_walker(&mut sketch, exit);
        if self.kind == Kind::Tie && exit == Exit::FarCorner && self.dice.chance(90) {
            self.part_the_ways(&mut sketch);
        }
        match self.kind {
            Kind::NoHazard => {}
            Kind::Tie => return self.with_close_call(sketch, exit),
            Kind::ManySources => self.crowd_with_hazards(&mut sketch, exit)?,
            _ => (0..self.dice.one_of([1, 1, 2, 3]))
                .for_each(|_| _ = self.place(&mut sketch, Hazard)),
        }
        if self.kind == Kind::WalledIn {
            let den = sketch.find(Den).filter(|_| self.dice.chance(30));
            self.wall_in(&mut sketch, den.unwrap_or(start));
        }
        Ok(Some(sketch))
    }

    fn asks_for_wait(&self) -> bool {
        matches!(self.judge.puzzle.question, Question::Wait { .. })
    }

    /// Sets the start, the way out and the speed, and gives the start.
    fn place_walker(&mut self, sketch: &mut Sketch, exit: Exit) -> Cell {
        let fastest = self.judge.puzzle.limits.speed as usize;
        let any_speed = self.dice.between(1, fastest);
        sketch.speed = self.dice.one_of([1, 1, 2, 2, 3, 4, 7, any_speed]).min(fastest) as u32;
        match exit {
            Exit::Den => _ = self.place(sketch, Den),
            Exit::Border | Exit::OffGrid => self.fence(sketch),
            Exit::FarCorner => self.judge.mend(&mut sketch.cells),
        }
        let start = if exit == Exit::FarCorner { None } else { self.place(sketch, Start) };
        start.unwrap_or(Cell::new(0, 0))
    }

    /// Mostly walls off the border but for a few gaps, since an open one is reached too easily.
    fn fence(&mut self, sketch: &mut Sketch) {
        if self.shape.rows().min(self.shape.cols()) < 3 || self.dice.chance(25) {
            return;
        }
        let open: Vec<_> =
            self.shape.border().filter(|&cell| sketch.cells[cell] == Floor).collect();
        open.iter().for_each(|&cell| sketch.cells[cell] = Wall);
        for _ in 0..self.dice.between(1, 4) {
            self.dice.pick(&open).into_iter().for_each(|gap| sketch.cells[gap] = Floor);
        }
    }

    /// Gives the walker a lane along two sides, so that a fire can meet them only at the far corner.
    fn part_the_ways(&mut self, sketch: &mut Sketch) {
        let [_, last] = corners(self.shape);
        let is_mirrored = self.dice.chance(50);
        for cell in self.shape.cells() {
            // How far the cell is from the lane's first and second side, and from the fire's way in.
            let (first, second, way_in) = match is_mirrored {
                true => (cell.row, last.col - cell.col, last.row - cell.row),
                false => (cell.col, last.row - cell.row, last.col - cell.col),
            };
            match first.min(second) {
                0 => sketch.cells[cell] = Floor,
                1 | 2 if way_in == 0 && first > 1 && second <= 2 => sketch.cells[cell] = Floor,
                1 => sketch.cells[cell] = Wall,
                _ => {}
            }
        }
    }

    fn last_chance(&self, sketch: &Sketch, exit: Exit) -> Result<Option<LastChance>> {
        let Some(route) = self.judge.solve(sketch, Detail::Explained)?.route else {
            return Ok(None);
        };
        let step = route.len() - 1 - usize::from(exit == Exit::Den);
        let distance =
            self.judge.steps_from(sketch, &Mask::from_cells(self.shape, [route[step]])?)?;
        let route = Mask::from_cells(self.shape, route)?;
        Ok(Some(LastChance { minute: step as u32 / sketch.speed, distance, route }))
    }

    /// Adds a source from which the hazard meets the walker, or is a minute off.
    fn with_close_call(&mut self, mut sketch: Sketch, exit: Exit) -> Result<Option<Sketch>> {
        let Some(LastChance { minute, distance, route }) = self.last_chance(&sketch, exit)? else {
            return Ok(None);
        };
        let lead = self.dice.between(0, if self.asks_for_wait() { 3 } else { 1 }) as u32;
        let wanted = minute + lead - u32::from(exit == Exit::FarCorner);
        let fits = |&cell: &Cell| distance[cell] == wanted && !route.contains(cell);
        let sources: Vec<_> = sketch.all(Floor).filter(fits).collect();
        Ok(self.dice.pick(&sources).map(|source| {
            sketch.cells[source] = Hazard;
            sketch
        }))
    }

    /// Adds many sources: if there is room, only where they are too late.
    fn crowd_with_hazards(&mut self, sketch: &mut Sketch, exit: Exit) -> Result<()> {
        let mut too_far = Vec::new();
        if let Some(LastChance { minute, distance, .. }) = self.last_chance(sketch, exit)? {
            too_far.extend(
                sketch.all(Floor).filter(|&at| (minute + 1..NEVER).contains(&distance[at])),
            );
        }
        if too_far.len() <= self.shape.cell_count() / 8 || self.dice.chance(25) {
            let percent = self.dice.between(10, 30);
            self.scatter(sketch, Floor, Hazard, percent);
        } else {
            too_far.retain(|_| self.dice.chance(50));
            too_far.into_iter().for_each(|cell| sketch.cells[cell] = Hazard);
        }
        Ok(())
    }

    /// A run from corner to corner, with the hazard at the walker's heels where it can be.
    fn open_field(&mut self, exit: Exit) -> Result<Sketch> {
        let (shape, [first, last]) = (self.shape, corners(self.shape));
        let mut cells = Grid::filled(shape, Floor)?;
        match exit {
            Exit::FarCorner => cells[(0, last.col)] = Hazard,
            Exit::Den => {
                cells[first] = Hazard;
                cells[shape.cell_at(usize::from(shape.cell_count() > 2))] = Start;
                cells[last] = Den;
            }
            Exit::Border | Exit::OffGrid if last.row.min(last.col) < 3 => cells[first] = Start,
            Exit::Border | Exit::OffGrid => {
                shape.border().for_each(|cell| cells[cell] = Wall);
                cells[(1, 1)] = Hazard;
                cells[(1, 2)] = Start;
                cells[(last.row, last.col - 1)] = Floor;
            }
        }
        Ok(Sketch::new(cells))
    }

    /// One corridor that fills the grid, from the start to the way out.
    fn dry_way(&mut self, exit: Exit) -> Result<Option<Sketch>> {
        if exit == Exit::FarCorner {
            return self.corridor(&snake(0..self.shape.rows(), 0..self.shape.cols(), 2)).map(Some);
        }
        let Some(mut sketch) = self.long_way(exit)? else { return Ok(None) };
        for role in sketch.cells.values_mut() {
            *role = match *role {
                Hazard => Start,
                Start => Floor,
                other => other,
            };
        }
        Ok(Some(sketch))
    }

    /// A fire that comes to the far corner just after the walker. Mostly it does so by one side, while
    /// the walker can also use the other.
    fn two_ways(&mut self) -> Result<Option<Sketch>> {
        let [first, last] = corners(self.shape);
        let ways = [Cell::new(last.row - 1, last.col), Cell::new(last.row, last.col - 1)];
        let mut sketch = self.ground()?;
        [first, last, ways[0], ways[1]].into_iter().for_each(|cell| sketch.cells[cell] = Floor);
        let steps_from =
            |cell| self.judge.steps_from(&sketch, &Mask::from_cells(self.shape, [cell])?);
        let [walker, above, left] =
            [steps_from(first)?, steps_from(ways[0])?, steps_from(ways[1])?];
        if walker[last] == NEVER {
            return Ok(None);
        }
        let is_one_sided = self.dice.chance(85);
        let fits = |&cell: &Cell| {
            let minute = above[cell].min(left[cell]).saturating_add(1);
            let is_close = (walker[last]..walker[last] + 4).contains(&minute);
            let is_clear = |way: Cell, fire: u32| walker[way] + minute < walker[last] + fire;
            is_close
                && cell != first
                && (!is_one_sided
                    || is_clear(ways[0], above[cell]) != is_clear(ways[1], left[cell]))
        };
        let sources: Vec<_> = sketch.all(Floor).filter(fits).collect();
        Ok(self.dice.pick(&sources).map(|source| {
            sketch.cells[source] = Hazard;
            sketch
        }))
    }

    /// A room with one door and a few pillars, and the hazard beside the walker.
    fn pursuit(&mut self, exit: Exit) -> Result<Option<Sketch>> {
        let mut sketch = Sketch::new(Grid::filled(self.shape, Floor)?);
        self.scatter(&mut sketch, Floor, Wall, 10);
        let border = Vec::from_iter(self.shape.border());
        border.iter().for_each(|&cell| sketch.cells[cell] = Wall);
        self.dice.pick(&border).into_iter().for_each(|door| sketch.cells[door] = Floor);
        self.place(&mut sketch, Start);
        let Some(LastChance { minute, distance, .. }) = self.last_chance(&sketch, exit)? else {
            return Ok(None);
        };
        let behind = Vec::from_iter(sketch.all(Floor).filter(|&at| distance[at] == minute + 1));
        Ok(self.dice.pick(&behind).map(|source| {
            sketch.cells[source] = Hazard;
            sketch
        }))
    }

    /// One corridor that fills the grid, with the hazard at its far end.
    fn long_way(&mut self, exit: Exit) -> Result<Option<Sketch>> {
        let [_, Cell { row: bottom, col: right }] = corners(self.shape);
        let path = match exit {
            Exit::Den => snake(0..bottom + 1, 0..right + 1, 2),
            Exit::Border | Exit::OffGrid => snake(1..bottom, 1..right, 2),
            // The walker has a short way round the top and the right, and the fire has the rest.
            Exit::FarCorner => snake(2..bottom + 1, 0..right - 1, 2),
        };
        let &[head, second, .., tail] = &path[..] else { return Ok(None) };
        let mut sketch = self.corridor(&path)?;
        let cells = &mut sketch.cells;
        if exit == Exit::FarCorner {
            let way = self.shape.border().filter(|cell| cell.row == 0 || cell.col == right);
            way.chain([Cell::new(1, 0)]).for_each(|cell| cells[cell] = Floor);
            cells[tail] = Hazard;
            return Ok(Some(sketch));
        }
        cells[head] = Hazard;
        cells[if self.asks_for_wait() { path[(path.len() - 1) / 2] } else { second }] = Start;
        match exit {
            Exit::Den => cells[tail] = Den,
            _ => (tail.row + 1..=bottom).for_each(|row| cells[(row, tail.col)] = Floor),
        }
        Ok(Some(sketch))
    }
}
