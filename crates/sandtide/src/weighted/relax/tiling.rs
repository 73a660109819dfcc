//! Where tiles lie.

use std::ops::Range;

use crate::{Cell, Shape};

/// The side of a tile with its rim: the ring of its neighbors' cells around it.
pub(super) const WIDTH: usize = 48;
/// The side of a tile.
pub(super) const SIDE: usize = WIDTH - 2;

/// A tile's position among the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tile {
    pub row: u32,
    pub col: u32,
}

impl Tile {
    pub fn of(cell: Cell) -> Self {
        Self { row: (cell.row / SIDE) as u32, col: (cell.col / SIDE) as u32 }
    }

    /// Whether either tile's window holds a cell of the other.
    pub fn touches(self, other: Self) -> bool {
        self.row.abs_diff(other.row) <= 1 && self.col.abs_diff(other.col) <= 1
    }
}

/// The part of a window that lies on the grid, along one axis.
#[derive(Clone, Debug)]
pub(super) struct Span {
    /// Rows or columns of the grid.
    pub cells: Range<usize>,
    /// The position of the first of them in the window.
    pub offset: usize,
}

impl Span {
    fn new(tile: u32, size: usize) -> Self {
        let first = tile as usize * SIDE;
        Self {
            cells: first.saturating_sub(1)..(first + SIDE + 1).min(size),
            offset: usize::from(first == 0),
        }
    }

    /// The row or column at a position in the window.
    #[inline(always)]
    pub fn cell_at(&self, position: usize) -> usize {
        (self.cells.start + position).wrapping_sub(self.offset)
    }

    /// The positions in the window of the tile's own cells.
    #[inline(always)]
    pub fn own(&self) -> Range<usize> {
        1..(self.offset + self.cells.len()).min(WIDTH - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    shape: Shape,
    rows: u32,
    cols: u32,
}

impl Tiling {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            rows: shape.rows().div_ceil(SIDE) as u32,
            cols: shape.cols().div_ceil(SIDE) as u32,
        }
    }

    pub fn count(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    pub fn index_of(self, tile: Tile) -> usize {
        tile.row as usize * self.cols as usize + tile.col as usize
    }

    pub fn neighbor(self, tile: Tile, down: i32, right: i32) -> Option<Tile> {
        let (row, col) = (tile.row.wrapping_add_signed(down), tile.col.wrapping_add_signed(right));
        (row < self.rows && col < self.cols).then_some(Tile { row, col })
    }

    /// The rows and the columns of a tile's window.
    #[inline(always)]
    pub fn window(self, tile: Tile) -> [Span; 2] {
        [Span::new(tile.row, self.shape.rows()), Span::new(tile.col, self.shape.cols())]
    }
}
