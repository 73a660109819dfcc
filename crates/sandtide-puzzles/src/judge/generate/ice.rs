//! Cheeses, icebergs and frozen lakes.

use sandtide::unit::{self, Mask, NEVER};
use sandtide::{Cell, Grid};

use super::Drafter;
use super::paths::snake;
use crate::Result;
use crate::judge::Kind;
use crate::judge::guarantees::corners;
use crate::judge::sample::Sketch;
use crate::limits::Guarantee;
use crate::puzzle::Role::{self, Sand, Start};

const EMPTY: Role = Sand(0);
const SOLID: Role = Sand(1);

impl Drafter<'_> {
    pub(super) fn cheese(&mut self) -> Result<Sketch> {
        match self.kind {
            Kind::Slowest => Ok(Sketch::new(Grid::filled(self.shape, SOLID)?)),
            Kind::Largest => self.rings(usize::MAX),
            _ => self.solid_and_gaps(),
        }
    }

    pub(super) fn iceberg(&mut self) -> Result<Sketch> {
        let Guarantee::OnePiece(most) = self.judge.puzzle.limits.guarantee else {
            unreachable!("the catalog limits an iceberg's cells");
        };
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let mut sketch = match self.kind {
            // A square melts more slowly than any other shape.
            Kind::Slowest => {
                let is_ice = |cell: Cell| cell.row.max(cell.col) <= most.isqrt();
                Sketch::new(Grid::from_fn(self.shape, |at| if is_ice(at) { SOLID } else { EMPTY })?)
            }
            Kind::Largest => {
                let mut cells = Grid::filled(self.shape, EMPTY)?;
                let pitch = (rows * cols).div_ceil(most) + 1;
                snake(1..rows - 1, 1..cols - 1, pitch).into_iter().for_each(|at| cells[at] = SOLID);
                Sketch::new(cells)
            }
            _ => self.solid_and_gaps()?,
        };
        self.judge.mend(&mut sketch.cells);
        self.keep_one_piece(&mut sketch, most)?;
        let (lowest, highest) = match self.kind {
            Kind::Slowest => (10, 10),
            _ => self.dice.one_of([(1, 10), (1, 10), (1, 4), (7, 10)]),
        };
        for role in sketch.cells.values_mut().iter_mut().filter(|role| **role == SOLID) {
            *role = Sand(self.dice.between(lowest, highest) as u8);
        }
        Ok(sketch)
    }

    pub(super) fn lake(&mut self) -> Result<Option<Sketch>> {
        let mut sketch = match self.kind {
            Kind::Slowest => Sketch::new(Grid::filled(self.shape, SOLID)?),
            Kind::Largest => Sketch::new(Grid::filled(self.shape, EMPTY)?),
            _ => self.solid_and_gaps()?,
        };
        let swans = match self.kind {
            Kind::Slowest | Kind::Largest => corners(self.shape),
            _ => [self.dice.cell(self.shape), self.dice.cell(self.shape)],
        };
        swans.into_iter().for_each(|cell| sketch.cells[cell] = Start);
        Ok((swans[0] != swans[1]).then_some(sketch))
    }

    fn solid_and_gaps(&mut self) -> Result<Sketch> {
        let gaps_percent = match self.kind {
            Kind::WalledIn => {
                let pitch = self.dice.between(2, 4);
                let mut rings = self.rings(pitch)?;
                let filling = self.dice.one_of([0, 20, 50]);
                self.scatter(&mut rings, EMPTY, SOLID, filling);
                return Ok(rings);
            }
            Kind::Maze => {
                let (maze, is_hollow) = (self.ground()?, self.dice.chance(50));
                let fill =
                    |&role: &Role| if (role == Role::Wall) == is_hollow { SOLID } else { EMPTY };
                return Ok(Sketch::new(maze.cells.view().map(fill)?));
            }
            Kind::ManySources => self.dice.between(25, 45),
            _ => self.dice.one_of([0, 3, 10, 20, 30]),
        };
        let mut sketch = Sketch::new(Grid::filled(self.shape, SOLID)?);
        self.scatter(&mut sketch, SOLID, EMPTY, gaps_percent);
        Ok(sketch)
    }

    /// Rings within rings, one at every `pitch`-th step in from the border.
    fn rings(&self, pitch: usize) -> Result<Sketch> {
        let [_, last] = corners(self.shape);
        let role = |Cell { row, col }| {
            let depth = row.min(col).min(last.row - row).min(last.col - col);
            if depth % pitch == 1 { SOLID } else { EMPTY }
        };
        Ok(Sketch::new(Grid::from_fn(self.shape, role)?))
    }

    /// Empties all but the nearest cells of the piece that a random cell is in.
    fn keep_one_piece(&mut self, sketch: &mut Sketch, most: usize) -> Result<()> {
        let mut solid: Vec<_> = sketch.all(SOLID).collect();
        let from = Mask::from_cells(self.shape, self.dice.pick(&solid))?;
        let steps =
            unit::spread(&sketch.mask(|role| role == SOLID)?, &from).times(&self.judge.engine)?;
        solid.sort_by_key(|&cell| steps[cell]);
        for (rank, cell) in solid.into_iter().enumerate() {
            if rank >= most || steps[cell] == NEVER {
                sketch.cells[cell] = EMPTY;
            }
        }
        Ok(())
    }
}
