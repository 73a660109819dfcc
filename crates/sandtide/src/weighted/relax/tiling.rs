//! Where tiles lie.

use std::ops::Range;

use crate::{Cell, Shape};

/// The side of a tile with its rim: the ring of its neighbors' cells around it.
pub(super) const WIDTH: usize = 48;
/// A bit for each of those lines, or lanes.
pub(super) const EVERY_LINE: u64 = u64::MAX >> (64 - WIDTH);

/// A tile's position among the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tile {
    pub row: u32,
    pub col: u32,
}

impl Tile {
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
    rim: usize,
}

impl Span {
    fn new(tile: u32, size: usize, rim: usize) -> Self {
        let first = tile as usize * (WIDTH - 2 * rim);
        Self {
            cells: first.saturating_sub(rim)..(first + WIDTH - rim).min(size),
            offset: if first == 0 { rim } else { 0 },
            rim,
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
        self.rim..(self.offset + self.cells.len()).min(WIDTH - self.rim)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub shape: Shape,
    /// The rim's width.
    pub rim: usize,
    rows: u32,
    cols: u32,
}

impl Tiling {
    pub fn new(shape: Shape, rim: usize) -> Self {
        let [rows, cols] =
            [shape.rows(), shape.cols()].map(|cells| cells.div_ceil(WIDTH - 2 * rim) as u32);
        Self { shape, rim, rows, cols }
    }

    pub fn tile_of(self, cell: Cell) -> Tile {
        let side = (WIDTH - 2 * self.rim) as u32;
        Tile { row: cell.row as u32 / side, col: cell.col as u32 / side }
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
        [
            Span::new(tile.row, self.shape.rows(), self.rim),
            Span::new(tile.col, self.shape.cols(), self.rim),
        ]
    }
}
