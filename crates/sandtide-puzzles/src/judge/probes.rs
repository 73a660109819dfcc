//! Inputs for experiments on a slow solution, which each stress one thing alone.

use sandtide::{Cell, Grid, Shape};

use super::guarantees::corners;
use super::sample::Sketch;
use super::{Judge, Kind, Recipe, Sample};
use crate::Result;
use crate::puzzle::Role::{self, Floor, Hazard, Sand, Start, Wall};
use crate::puzzle::{Exit, Question};

/// The sides of a short corridor and of a long one.
const CORRIDOR_SIDES: [usize; 2] = [3, 12];

impl Judge {
    /// Grids with no obstacle, on which a search has very many shortest ways to a cell: one for each
    /// search that the puzzle takes. Every side gives as many, and they are cut to the judge's limits.
    pub fn open_fields(&self, side: usize) -> Result<Vec<Sample>> {
        let limits = self.puzzle.limits;
        let side = (side + self.margin()).clamp(limits.least_side, self.largest_square());
        let of_kind = |kind| self.sketch(kind, side);
        let filled = |side, role| -> Result<Sketch> {
            let mut cells = Grid::filled(Shape::new(side, side)?, role)?;
            self.mend(&mut cells);
            Ok(Sketch::new(cells))
        };
        let sketches = match self.puzzle.question {
            // Its waves come from all sides, and so are half as many.
            Question::Waves => vec![filled(2 * side, Sand(1))?],
            Question::Fallen(_) => Vec::new(),
            Question::Melting { .. } => {
                let mut air = filled(side, Sand(0))?;
                air.cells[(side - 2, side - 2)] = Sand(1);
                vec![air, of_kind(Kind::Slowest)?]
            }
            Question::Split => vec![of_kind(Kind::Slowest)?],
            Question::Meeting => vec![of_kind(Kind::Largest)?, of_kind(Kind::Slowest)?],
            _ if self.can_make(Kind::Dry) => {
                vec![of_kind(Kind::Largest)?, replaced(of_kind(Kind::Largest)?, Hazard, Floor)]
            }
            _ => vec![of_kind(Kind::Largest)?],
        };
        Ok(sketches.into_iter().map(sample).collect())
    }

    /// A short corridor and a long one, with one way to each cell, for each search that walls can stop.
    pub fn corridors(&self) -> Result<Vec<[Sample; 2]>> {
        let has_walls = self.puzzle.symbol_for(Wall).is_some();
        let mut pairs = Vec::new();
        // With the hazard at its heels, a walker cannot turn back.
        for kind in [Kind::Slowest, Kind::Dry] {
            if has_walls && self.can_make(kind) {
                let [short, long] =
                    CORRIDOR_SIDES.map(|side| self.sketch(kind, side.min(self.largest_square())));
                pairs.push([sample(short?), sample(long?)]);
            }
        }
        Ok(pairs)
    }

    /// A small grid with many waves, and the same in a corner of a large one where nothing else ever
    /// changes. There are none for a puzzle in which a scan for each wave is quick enough.
    pub fn alone_and_padded(&self, busy_side: usize, side: usize) -> Result<Option<[Sample; 2]>> {
        let shape = Shape::new(side, side)?;
        let question = self.puzzle.question;
        let is_cornered = question.exit() == Some(Exit::FarCorner);
        let (alone, mut cells) = match question {
            _ if busy_side + 2 > side || is_cornered => return Ok(None),
            Question::Fallen(_) | Question::Melting { .. } | Question::Split => return Ok(None),
            Question::Meeting => return self.lakes(busy_side, side).map(Some),
            // Half of it is empty, since some scan only the empty cells, and some only the sand that can fall.
            Question::Waves => {
                let idle = |cell: Cell| if cell.row < side / 2 { Sand(0) } else { Sand(8) };
                (self.sketch(Kind::Slowest, busy_side)?, Grid::from_fn(shape, idle)?)
            }
            _ => {
                let is_walled_in = |Cell { row, col }| {
                    (1..side / 2).contains(&row) && (1..side - 1).contains(&col)
                };
                let idle = |cell| if is_walled_in(cell) { Hazard } else { Wall };
                (self.close_chase(busy_side)?, Grid::from_fn(shape, idle)?)
            }
        };
        for cell in alone.shape().cells() {
            cells[(side - busy_side + cell.row, cell.col)] = alone.cells[cell];
        }
        self.mend(&mut cells);
        let padded = Sketch { cells, speed: alone.speed };
        Ok(Some([sample(alone), sample(padded)]))
    }

    /// An open field with one source, and the same with a whole column of them, if the puzzle has sources.
    pub fn one_source_and_many(&self, side: usize) -> Result<Option<[Sample; 2]>> {
        let one = self.sketch(Kind::Largest, side.min(self.largest_square()))?;
        let Some(first) = one.find(Hazard) else { return Ok(None) };
        let mut many = one.clone();
        for row in first.row + 1..one.shape().rows() - 2 {
            if many.cells[(row, first.col)] == Floor {
                many.cells[(row, first.col)] = Hazard;
            }
        }
        Ok(Some([sample(one), sample(many)]))
    }

    /// One corridor, with the hazard at the heels of any walker, so that no wait is long.
    fn close_chase(&self, side: usize) -> Result<Sketch> {
        let mut sketch = self.sketch(Kind::Slowest, side)?;
        if matches!(self.puzzle.question, Question::Wait { .. }) {
            sketch = replaced(sketch, Start, Floor);
            sketch.cells[(0, 1)] = Start;
        }
        Ok(sketch)
    }

    /// A bar of ice between two swans, in a thin lake and in a wide one.
    fn lakes(&self, thickness: usize, side: usize) -> Result<[Sample; 2]> {
        let lake = |rows, cols| -> Result<Sample> {
            let shape = Shape::new(rows, cols)?;
            let is_ice = |cell: Cell| (cols - 1 - thickness..cols - 1).contains(&cell.col);
            let mut cells = Grid::from_fn(shape, |cell| Sand(is_ice(cell).into()))?;
            for swan in corners(shape) {
                cells[swan] = Start;
            }
            Ok(sample(Sketch::new(cells)))
        };
        Ok([lake(thickness, thickness + 2)?, lake(side, side)?])
    }

    fn sketch(&self, kind: Kind, side: usize) -> Result<Sketch> {
        Ok(self.generate(Recipe { kind, rows: side, cols: side, seed: 0 })?.cases.remove(0))
    }
}

fn replaced(mut sketch: Sketch, from: Role, to: Role) -> Sketch {
    for role in sketch.cells.values_mut().iter_mut().filter(|role| **role == from) {
        *role = to;
    }
    sketch
}

fn sample(sketch: Sketch) -> Sample {
    Sample { cases: vec![sketch] }
}
