//! Sandcastles.

use sandtide::{Cell, Connectivity, Grid};

use super::Drafter;
use super::paths::{snake, wander};
use crate::Result;
use crate::judge::Kind;
use crate::judge::sample::Sketch;
use crate::puzzle::Role::Sand;

impl Drafter<'_> {
    pub(super) fn castle(&mut self) -> Result<Sketch> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        match self.kind {
            Kind::Slowest => self.falling_in_order(&snake(1..rows - 1, 1..cols - 1, 1)),
            Kind::Chain => self.chain(),
            Kind::Tie => self.stalled_chain(),
            Kind::Largest => self.digits(1, 3, 0),
            Kind::ManySources => {
                let holes = self.dice.between(10, 40);
                self.digits(1, 9, holes)
            }
            _ => {
                let (weakest, strongest) =
                    self.dice.one_of([(1, 9), (1, 6), (3, 6), (4, 5), (5, 9)]);
                let holes = self.dice.one_of([0, 0, 5, 15]);
                self.digits(weakest, strongest, holes)
            }
        }
    }

    fn digits(&mut self, weakest: usize, strongest: usize, holes_percent: usize) -> Result<Sketch> {
        let digit = |_| match self.dice.chance(holes_percent) {
            true => Sand(0),
            false => Sand(self.dice.between(weakest, strongest) as u8),
        };
        Ok(Sketch::new(Grid::from_fn(self.shape, digit)?))
    }

    fn chain(&mut self) -> Result<Sketch> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let is_inside =
            |cell: Cell| (1..rows - 1).contains(&cell.row) && (1..cols - 1).contains(&cell.col);
        let mut order = wander(self.shape, Cell::new(1, 1), self.dice, |cell, _| is_inside(cell))?;
        order.retain(|&cell| is_inside(cell));
        self.falling_in_order(&order)
    }

    /// A chain in which one cell is stronger by one, so that it holds or falls late.
    fn stalled_chain(&mut self) -> Result<Sketch> {
        let mut sketch = self.chain()?;
        let sand: Vec<_> =
            self.shape.cells().filter(|&cell| sketch.cells[cell] != Sand(0)).collect();
        if let Some(cell) = self.dice.pick(&sand)
            && let Sand(strength) = &mut sketch.cells[cell]
        {
            *strength += 1;
        }
        Ok(sketch)
    }

    /// Each cell needs exactly those neighbors gone that come before it, or are not in `order`.
    fn falling_in_order(&self, order: &[Cell]) -> Result<Sketch> {
        let mut cells = Grid::filled(self.shape, Sand(0))?;
        for &cell in order.iter().rev() {
            let gone =
                self.shape.neighbors(cell, Connectivity::Eight).filter(|&at| cells[at] == Sand(0));
            cells[cell] = Sand(gone.count() as u8);
        }
        Ok(Sketch::new(cells))
    }
}
