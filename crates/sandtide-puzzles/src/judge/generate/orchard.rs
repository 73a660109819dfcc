//! Grids of fruit, where the front should take every cell of floor.

use sandtide::Grid;
use sandtide::unit::NEVER;

use super::Drafter;
use super::paths::snake;
use crate::Result;
use crate::judge::Kind;
use crate::judge::sample::Sketch;
use crate::puzzle::Role::{Floor, Hazard, Wall};

impl Drafter<'_> {
    pub(super) fn orchard(&mut self) -> Result<Sketch> {
        let shape = self.shape;
        let mut sketch = match self.kind {
            Kind::Slowest => self.corridor(&snake(0..shape.rows(), 0..shape.cols(), 2))?,
            Kind::Largest => Sketch::new(Grid::filled(shape, Floor)?),
            Kind::Tiny => {
                let any = |_| self.dice.one_of([Floor, Hazard, Wall]);
                return Ok(Sketch::new(Grid::from_fn(shape, any)?));
            }
            _ => self.ground()?,
        };
        match self.kind {
            Kind::NoHazard => return Ok(sketch),
            Kind::Slowest | Kind::Largest => sketch.cells[(0, 0)] = Hazard,
            Kind::ManySources => {
                let percent = self.dice.between(15, 40);
                self.scatter(&mut sketch, Floor, Hazard, percent);
            }
            _ => (0..self.dice.between(1, 3)).for_each(|_| _ = self.place(&mut sketch, Hazard)),
        }
        // Nearly every large grid has some pocket, which alone would decide the answer.
        if self.dice.chance(70) {
            let times = self.judge.hazard_times(&sketch)?;
            shape
                .cells()
                .filter(|&cell| times[cell] == NEVER)
                .for_each(|at| sketch.cells[at] = Wall);
        }
        if self.kind == Kind::WalledIn
            && let Some(cell) = self.place(&mut sketch, Floor)
        {
            self.wall_in(&mut sketch, cell);
        }
        Ok(sketch)
    }
}
