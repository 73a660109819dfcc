//! A grid seen in square blocks of cells, with north at the top.

use rayon::prelude::*;
use sandtide::{Cell, Shape};
use sandtide_geo::{Frame, GroundSizes, Pixel, Size};

#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    grid: Shape,
    /// Cells along each side of a block.
    pub size: usize,
    pub rows: usize,
    pub cols: usize,
    /// Whether the grid's columns run west, and its rows north.
    reversed: [bool; 2],
}

impl Blocks {
    pub fn new(grid: Shape, size: usize) -> Self {
        let size = size.max(1);
        Self {
            grid,
            size,
            rows: grid.rows().div_ceil(size),
            cols: grid.cols().div_ceil(size),
            reversed: [false; 2],
        }
    }

    /// The smallest blocks of which so many columns and rows hold the grid.
    pub fn within(grid: Shape, [cols, rows]: [usize; 2]) -> Self {
        Self::new(grid, grid.cols().div_ceil(cols.max(1)).max(grid.rows().div_ceil(rows.max(1))))
    }

    pub fn north_up(self, frame: &Frame) -> Self {
        let upright = frame.transform.filter(|transform| transform.is_upright());
        Self {
            reversed: upright.map_or([false; 2], |grid| [grid.across.x < 0.0, grid.down.y > 0.0]),
            ..self
        }
    }

    /// A position in the grid's pixel space, in blocks across and down.
    pub fn place(&self, pixel: Pixel) -> [f64; 2] {
        let sides = [self.grid.cols(), self.grid.rows()];
        let pixel = [pixel.col, pixel.row];
        [0, 1]
            .map(
                |axis| {
                    if self.reversed[axis] { sides[axis] as f64 - pixel[axis] } else { pixel[axis] }
                },
            )
            .map(|at| at / self.size as f64)
    }

    /// The grid of `frame` turned as these blocks are, with so many of its cells to a side of a new one.
    pub fn turn(&self, frame: &Frame, side: f64) -> sandtide::Result<Frame> {
        let end = frame.end();
        let [runs_west, runs_north] = self.reversed;
        let corner = Pixel {
            col: if runs_west { end.col } else { 0.0 },
            row: if runs_north { end.row } else { 0.0 },
        };
        let [width, height] =
            self.reversed.map(|is_reversed| if is_reversed { -side } else { side });
        Ok(Frame {
            shape: Shape::new((end.row / side).ceil() as usize, (end.col / side).ceil() as usize)?,
            transform: Some(frame.placement().starting_at(corner).scaled(Size { width, height })),
            ..frame.clone()
        })
    }

    pub fn center_of(&self, cell: Cell) -> [f64; 2] {
        self.place(Pixel::center_of(cell))
    }

    /// The position in reading order of the block that holds a cell.
    pub fn index_of(&self, cell: Cell) -> usize {
        let [col, row] = self.center_of(cell);
        row as usize * self.cols + col as usize
    }

    /// The cell in the middle of a block.
    pub fn middle(&self, row: usize, col: usize) -> Cell {
        let middle =
            |block: usize, cells: usize| (block * self.size + self.size / 2).min(cells - 1);
        self.cell(middle(row, self.grid.rows()), middle(col, self.grid.cols()))
    }

    fn cell(&self, row: usize, col: usize) -> Cell {
        Cell::new(
            if self.reversed[1] { self.grid.rows() - 1 - row } else { row },
            if self.reversed[0] { self.grid.cols() - 1 - col } else { col },
        )
    }

    /// A value for each block in reading order, from its row and column.
    pub fn map<T: Send>(&self, value: impl Fn(usize, usize) -> T + Sync) -> Vec<T> {
        (0..self.rows * self.cols)
            .into_par_iter()
            .map(|index| value(index / self.cols, index % self.cols))
            .collect()
    }

    /// Merges the values of each block's cells.
    pub fn reduce<T: Send>(
        &self,
        value: impl Fn(Cell) -> T + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        let span =
            |block: usize, cells: usize| block * self.size..cells.min((block + 1) * self.size);
        self.map(|row, col| {
            let cells = span(row, self.grid.rows())
                .flat_map(|row| span(col, self.grid.cols()).map(move |col| self.cell(row, col)));
            cells.map(&value).reduce(&merge).expect("a block has a cell")
        })
    }

    /// A block's width and height in meters.
    pub fn meters(&self, sizes: &GroundSizes) -> [f64; 2] {
        let cell = sizes.in_row(self.grid.rows() / 2);
        [cell.width, cell.height].map(|side| side * self.size as f64)
    }

    /// How much light from the north-west each block gets, from 0 to 255.
    pub fn hillshade(
        &self,
        elevation: impl Fn(Cell) -> f64 + Sync,
        [width, height]: [f64; 2],
    ) -> Vec<u8> {
        const EXAGGERATION: f64 = 2.0;
        // Few levels keep the files small.
        const LEVELS: f64 = 31.0;
        let at = |row: usize, col: usize| {
            elevation(self.middle(row.min(self.rows - 1), col.min(self.cols - 1)))
        };
        self.map(|row, col| {
            let east = (at(row, col + 1) - at(row, col.saturating_sub(1))) / (2.0 * width);
            let south = (at(row + 1, col) - at(row.saturating_sub(1), col)) / (2.0 * height);
            let [east, south] =
                [east, south].map(|rise| if rise.is_finite() { rise * EXAGGERATION } else { 0.0 });
            let light = (0.707 + 0.5 * (east + south)) / (1.0 + east * east + south * south).sqrt();
            (((light / 0.85).clamp(0.0, 1.0) * LEVELS).round() * 255.0 / LEVELS) as u8
        })
    }
}
