//! Floors of paper rolls.

use sandtide::{Cell, Grid};

use super::Drafter;
use super::paths::snake;
use crate::Result;
use crate::judge::Kind;
use crate::judge::sample::Sketch;
use crate::puzzle::Role;

const ROLL: Role = Role::Sand(5);
const EMPTY: Role = Role::Sand(0);

impl Drafter<'_> {
    pub(super) fn rolls(&mut self) -> Result<Sketch> {
        let empty_percent = match self.kind {
            Kind::Chain | Kind::Slowest => return self.band(),
            Kind::NoHazard => 0,
            Kind::ManySources => self.dice.between(40, 60),
            Kind::Largest => 35,
            _ => self.dice.between(15, 45),
        };
        let mut sketch = Sketch::new(Grid::filled(self.shape, ROLL)?);
        self.scatter(&mut sketch, ROLL, EMPTY, empty_percent);
        Ok(sketch)
    }

    /// A winding band, two rolls thick, which comes apart only from its ends.
    fn band(&mut self) -> Result<Sketch> {
        let mut cells = Grid::filled(self.shape, EMPTY)?;
        let (rows, cols) = (self.shape.rows().max(2), self.shape.cols().max(2));
        let mut path = snake(0..rows - 1, 0..cols - 1, 3);
        if self.kind == Kind::Chain {
            path.truncate(self.dice.between(path.len().div_ceil(2), path.len()));
        }
        for Cell { row, col } in path {
            let block = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)];
            let block = block.map(Cell::from).into_iter().filter(|&cell| self.shape.contains(cell));
            block.for_each(|cell| cells[cell] = ROLL);
        }
        Ok(Sketch::new(cells))
    }
}
