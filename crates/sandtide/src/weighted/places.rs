//! Sets of cells that a field grows from, and the field that results.

use crate::unit::Mask;
use crate::{Cell, Error, Grid, Result, Shape, memory};

/// Sources, or safe cells. They are numbered from 0: in a list by position, in a mask in reading
/// order.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Places<'a> {
    /// Any cells, in any order. Repeats are allowed.
    List(&'a [Cell]),
    /// The cells of a mask.
    Mask(&'a Mask),
}

impl<'a> From<&'a [Cell]> for Places<'a> {
    fn from(cells: &'a [Cell]) -> Self {
        Self::List(cells)
    }
}

impl<'a, const N: usize> From<&'a [Cell; N]> for Places<'a> {
    fn from(cells: &'a [Cell; N]) -> Self {
        Self::List(cells)
    }
}

impl<'a> From<&'a Mask> for Places<'a> {
    fn from(mask: &'a Mask) -> Self {
        Self::Mask(mask)
    }
}

impl<'a> Places<'a> {
    /// The cells, in the order of their numbers.
    pub fn cells(self) -> Box<dyn Iterator<Item = Cell> + 'a> {
        match self {
            Self::List(cells) => Box::new(cells.iter().copied()),
            Self::Mask(mask) => Box::new(mask.cells()),
        }
    }

    /// The places as a mask. A list's is built in `storage`.
    pub(super) fn as_mask(self, shape: Shape, storage: &'a mut Option<Mask>) -> Result<&'a Mask> {
        match self {
            Self::List(cells) => {
                Ok(storage.insert(Mask::from_cells(shape, cells.iter().copied())?))
            }
            Self::Mask(mask) => Ok(mask),
        }
    }

    /// Those on walls. Fails if one is off the grid, or none is left; the error calls them `name`.
    #[doc(hidden)]
    pub fn on_walls(
        self,
        name: &'static str,
        shape: Shape,
        is_wall: impl Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>> {
        if let Self::Mask(mask) = self {
            shape.require_same(name, mask.shape())?;
        }
        let (mut on_walls, mut any_left) = (Vec::new(), false);
        for cell in self.cells() {
            shape.require_cell(name, cell)?;
            if is_wall(cell) {
                memory::push(&mut on_walls, cell)?;
            } else {
                any_left = true;
            }
        }
        match on_walls[..] {
            _ if any_left => Ok(on_walls),
            [] => Err(Error::NoPlaces { name }),
            [cell] => Err(Error::OnWall { name, cell }),
            [first, ..] => Err(Error::AllOnWalls { name, count: on_walls.len(), first }),
        }
    }
}

/// A time for each cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field<F> {
    /// The question that made them says what ±∞ mean. None is NaN.
    pub times: Grid<F>,
    /// The sources or safe cells that were left out because they are walls. Tell the user.
    pub on_walls: Vec<Cell>,
    /// A cell that a [`spread`](crate::spread) left at +∞ only because its time is too large for `F`. Tell the user.
    pub overflow: Option<Cell>,
}

impl<F> Field<F> {
    pub(super) fn new(times: Grid<F>, on_walls: Vec<Cell>) -> Self {
        Self { times, on_walls, overflow: None }
    }
}
