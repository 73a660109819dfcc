//! Orders in which to visit cells, and the walls that go with them.

use std::ops::Range;

use sandtide::{Cell, Connectivity, Grid, Shape};

use super::{Dice, Drafter};
use crate::Result;
use crate::judge::Kind;
use crate::judge::sample::Sketch;
use crate::puzzle::{Exit, Role};

/// One path that runs to and fro along every `pitch`-th row.
pub(super) fn snake(rows: Range<usize>, cols: Range<usize>, pitch: usize) -> Vec<Cell> {
    let mut path: Vec<Cell> = Vec::new();
    for (lane, row) in rows.step_by(pitch).enumerate() {
        if let Some(&end) = path.last() {
            path.extend((end.row + 1..row).map(|row| Cell::new(row, end.col)));
        }
        let first = path.len();
        path.extend(cols.clone().map(|col| Cell::new(row, col)));
        if lane % 2 == 1 {
            path[first..].reverse();
        }
    }
    path
}

/// The cells of a random depth-first walk. `may_enter` is told which cells were entered before.
pub(super) fn wander(
    shape: Shape,
    from: Cell,
    dice: &mut Dice,
    may_enter: impl Fn(Cell, &Grid<bool>) -> bool,
) -> Result<Vec<Cell>> {
    let mut entered = Grid::filled(shape, false)?;
    let (mut order, mut trail, mut choices) = (vec![from], vec![from], Vec::new());
    entered[from] = true;
    while let Some(&here) = trail.last() {
        let beside = shape.neighbors(here, Connectivity::Four);
        choices.clear();
        choices.extend(beside.filter(|&cell| !entered[cell] && may_enter(cell, &entered)));
        if let Some(next) = dice.pick(&choices) {
            entered[next] = true;
            order.push(next);
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    Ok(order)
}

impl Drafter<'_> {
    /// Walls everywhere but on `floor`.
    pub(super) fn corridor(&self, floor: &[Cell]) -> Result<Sketch> {
        let mut cells = Grid::filled(self.shape, Role::Wall)?;
        floor.iter().for_each(|&cell| cells[cell] = Role::Floor);
        Ok(Sketch::new(cells))
    }

    /// Floor and walls: a maze, or a field with rocks.
    pub(super) fn ground(&mut self) -> Result<Sketch> {
        let shape = self.shape;
        // In the open, any fire beats the walker to the far corner.
        let is_long_way = self.judge.puzzle.question.exit() == Some(Exit::FarCorner);
        if self.kind == Kind::Maze || self.dice.chance(if is_long_way { 60 } else { 20 }) {
            let makes_no_loop = |cell, entered: &Grid<bool>| {
                shape.neighbors(cell, Connectivity::Four).filter(|&at| entered[at]).count() == 1
            };
            let from = self.dice.cell(shape);
            let floor = wander(shape, from, self.dice, makes_no_loop)?;
            let (mut maze, shortcuts) = (self.corridor(&floor)?, self.dice.one_of([0, 0, 2, 10]));
            self.scatter(&mut maze, Role::Wall, Role::Floor, shortcuts);
            return Ok(maze);
        }
        let mut field = Sketch::new(Grid::filled(shape, Role::Floor)?);
        let rocks = self.dice.one_of([0, 10, 20, 30]);
        self.scatter(&mut field, Role::Floor, Role::Wall, rocks);
        Ok(field)
    }

    /// Gives about `percent` of the cells of one role another.
    pub(super) fn scatter(&mut self, sketch: &mut Sketch, from: Role, to: Role, percent: usize) {
        for role in sketch.cells.values_mut().iter_mut().filter(|role| **role == from) {
            if self.dice.chance(percent) {
                *role = to;
            }
        }
    }

    /// Puts a role on a random cell of floor, or of wall if there is no floor.
    pub(super) fn place(&mut self, sketch: &mut Sketch, role: Role) -> Option<Cell> {
        let mut any = |free| self.dice.pick(&sketch.all(free).collect::<Vec<_>>());
        let cell = any(Role::Floor).or_else(|| any(Role::Wall))?;
        sketch.cells[cell] = role;
        Some(cell)
    }

    /// Builds walls on the four sides of a cell. A start or a den there stays.
    pub(super) fn wall_in(&self, sketch: &mut Sketch, cell: Cell) {
        for beside in self.shape.neighbors(cell, Connectivity::Four) {
            if matches!(sketch.cells[beside], Role::Floor | Role::Hazard) {
                sketch.cells[beside] = Role::Wall;
            }
        }
    }
}
