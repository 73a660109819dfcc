//! Cells, shapes and row-major grids.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::{Error, Result, memory};

/// The most cells that a grid may have. Every whole-tick time then fits in 32 bits.
pub const MAX_CELLS: usize = 4_000_000_000;

/// A position in a grid. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Counted from 0 at the top.
    pub row: usize,
    /// Counted from 0 at the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row`, `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// A move off the top or the left wraps round, to a cell that no grid contains.
    #[inline(always)]
    pub(crate) fn moved(self, (down, right): (isize, isize)) -> Self {
        Self::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

/// Which cells count as neighbors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    Eight,
}

impl Connectivity {
    /// Row and column offsets, in the order that breaks ties between routes.
    #[inline(always)]
    pub(crate) fn offsets(self) -> &'static [(isize, isize)] {
        const SIDES_THEN_CORNERS: [(isize, isize); 8] =
            [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        match self {
            Self::Four => &SIDES_THEN_CORNERS[..4],
            Self::Eight => &SIDES_THEN_CORNERS,
        }
    }
}

/// The size of a grid: at least one cell, and at most [`MAX_CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    rows: usize,
    cols: usize,
}

impl Shape {
    /// Fails if the grid would be empty or too large.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        match rows.checked_mul(cols) {
            Some(0) => Err(Error::EmptyGrid { rows, cols }),
            Some(1..=MAX_CELLS) => Ok(Self { rows, cols }),
            _ => Err(Error::TooLarge { rows, cols }),
        }
    }

    /// The height in cells.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The width in cells.
    pub fn cols(self) -> usize {
        self.cols
    }

    /// Rows times columns.
    pub fn cell_count(self) -> usize {
        self.rows * self.cols
    }

    /// Whether `cell` lies on the grid.
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Cell { row, col }))
    }

    /// The cells of the first and last row and column, each once, in reading order.
    pub fn border(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| {
            let whole = row == 0 || row == self.rows - 1;
            let step = if whole { 1 } else { (self.cols - 1).max(1) };
            (0..self.cols).step_by(step).map(move |col| Cell { row, col })
        })
    }

    /// The neighbors of `cell` that lie on the grid: up, left, right, down, then the corners.
    #[inline]
    pub fn neighbors(self, cell: Cell, connectivity: Connectivity) -> impl Iterator<Item = Cell> {
        connectivity
            .offsets()
            .iter()
            .map(move |&offset| cell.moved(offset))
            .filter(move |&next| self.contains(next))
    }

    /// The position of `cell` in row-major order. Panics if it is off the grid.
    #[inline]
    pub fn index_of(self, cell: Cell) -> usize {
        assert!(self.contains(cell), "cell {cell} is outside the {self} grid");
        cell.row * self.cols + cell.col
    }

    /// The cell at a position in row-major order.
    #[inline]
    pub fn cell_at(self, index: usize) -> Cell {
        Cell { row: index / self.cols, col: index % self.cols }
    }

    /// The cell so many rows and columns away, if there is one. If the grid `wraps`, its columns form a ring.
    #[inline(always)]
    pub(crate) fn step(self, cell: Cell, offset: (isize, isize), wraps: bool) -> Option<Cell> {
        let near = cell.moved(offset);
        if self.contains(near) {
            return Some(near);
        }
        let round =
            || Cell::new(near.row, (near.col as isize).rem_euclid(self.cols as isize) as usize);
        (wraps && near.row < self.rows).then(round)
    }

    pub(crate) fn require_cell(self, name: &'static str, cell: Cell) -> Result<()> {
        if self.contains(cell) {
            Ok(())
        } else {
            Err(Error::OutOfBounds { name, cell, shape: self })
        }
    }

    pub(crate) fn require_same(self, name: &'static str, found: Shape) -> Result<()> {
        if self == found {
            Ok(())
        } else {
            Err(Error::ShapeMismatch { name, expected: self, found })
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.cols)
    }
}

pub(crate) fn require_length(name: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::WrongLength { name, expected, found }) }
}

/// One value for each cell, row by row. Index it with a [`Cell`] or a `(row, col)` pair.
///
/// Filling, copying or mapping a grid takes O(n), and everything else O(1).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    shape: Shape,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// Takes `values` in row-major order. Fails unless there is one for each cell.
    pub fn new(shape: Shape, values: Vec<T>) -> Result<Self> {
        require_length("the grid", shape.cell_count(), values.len())?;
        Ok(Self { shape, values })
    }

    /// Calls `value` for each cell, in reading order.
    pub fn from_fn(shape: Shape, mut value: impl FnMut(Cell) -> T) -> Result<Self> {
        let mut values = memory::with_capacity(shape.cell_count())?;
        for row in 0..shape.rows {
            values.extend((0..shape.cols).map(|col| value(Cell { row, col })));
        }
        Ok(Self { shape, values })
    }

    /// The same value everywhere.
    pub fn filled(shape: Shape, value: T) -> Result<Self>
    where
        T: Clone,
    {
        Ok(Self { shape, values: memory::filled(shape.cell_count(), value)? })
    }

    /// Copies rows of equal length.
    pub fn from_rows<Row: AsRef<[T]>>(rows: &[Row]) -> Result<Self>
    where
        T: Clone,
    {
        let shape = Shape::new(rows.len(), rows.first().map_or(0, |row| row.as_ref().len()))?;
        for row in rows {
            require_length("a row", shape.cols, row.as_ref().len())?;
        }
        Self::from_fn(shape, |cell| rows[cell.row].as_ref()[cell.col].clone())
    }

    /// The grid's size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The values in row-major order.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The values in row-major order, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Gives up the values without copying them.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// Borrows the grid.
    pub fn view(&self) -> GridRef<'_, T> {
        GridRef { shape: self.shape, values: &self.values }
    }
}

impl<T, At: Into<Cell>> Index<At> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: At) -> &T {
        &self.values[self.shape.index_of(cell.into())]
    }
}

impl<T, At: Into<Cell>> IndexMut<At> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: At) -> &mut T {
        &mut self.values[self.shape.index_of(cell.into())]
    }
}

/// A borrowed [`Grid`], or someone else's row-major buffer seen as one.
#[derive(Debug)]
pub struct GridRef<'a, T> {
    shape: Shape,
    values: &'a [T],
}

impl<'a, T> GridRef<'a, T> {
    /// Borrows `values` in row-major order. Fails unless there is one for each cell.
    pub fn new(shape: Shape, values: &'a [T]) -> Result<Self> {
        require_length("the grid", shape.cell_count(), values.len())?;
        Ok(Self { shape, values })
    }

    /// The grid's size.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The values in row-major order.
    pub fn values(self) -> &'a [T] {
        self.values
    }

    /// One row's values. Panics if there is no such row.
    #[inline]
    pub fn row(self, row: usize) -> &'a [T] {
        &self.values[row * self.shape.cols..][..self.shape.cols]
    }

    /// A new grid of `convert` applied to each value.
    pub fn map<U>(self, convert: impl FnMut(&T) -> U) -> Result<Grid<U>> {
        let mut values = memory::with_capacity(self.values.len())?;
        values.extend(self.values.iter().map(convert));
        Ok(Grid { shape: self.shape, values })
    }
}

impl<T> Clone for GridRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for GridRef<'_, T> {}

impl<'a, T> From<&'a Grid<T>> for GridRef<'a, T> {
    fn from(grid: &'a Grid<T>) -> Self {
        grid.view()
    }
}

impl<T, At: Into<Cell>> Index<At> for GridRef<'_, T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: At) -> &T {
        &self.values[self.shape.index_of(cell.into())]
    }
}
