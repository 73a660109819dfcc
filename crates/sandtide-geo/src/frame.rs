//! Where a grid lies.

use sandtide::{Cell, Shape};

use crate::error::refuse;
use crate::{Crs, Result};

/// X and Y: east and north, or longitude and latitude. In pixel space, column and row.
pub type Point = [f64; 2];

/// Positions this near to a cell's edge, in cells, are on it. Decimal degrees are never exact.
const ON_EDGE: f64 = 1e-7;

/// From pixel space, where cell (0, 0) spans 0 to 1, to a system's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The outer corner of the first cell.
    pub origin: Point,
    /// The move from one column to the next.
    pub across: Point,
    /// The move from one row to the next.
    pub down: Point,
}

impl Transform {
    /// Pixel space itself.
    pub const IDENTITY: Self = Self { origin: [0.0; 2], across: [1.0, 0.0], down: [0.0, 1.0] };

    /// A grid with north at the top, from its top left corner.
    pub fn north_up(origin: Point, width: f64, height: f64) -> Self {
        Self { origin, across: [width, 0.0], down: [0.0, -height] }
    }

    /// The coordinates of a position in pixel space.
    pub fn apply(&self, [col, row]: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + col * self.across[axis] + row * self.down[axis])
    }

    /// The position in pixel space of some coordinates.
    pub fn invert(&self, [x, y]: Point) -> Point {
        let (x, y, area) = (x - self.origin[0], y - self.origin[1], self.signed_area());
        let snap = |at: f64| if (at - at.round()).abs() < ON_EDGE { at.round() } else { at };
        [x * self.down[1] - y * self.down[0], y * self.across[0] - x * self.across[1]]
            .map(|at| snap(at / area))
    }

    /// A cell's width and height, in the system's unit.
    pub fn cell_size(&self) -> [f64; 2] {
        [self.across, self.down].map(|[x, y]| x.hypot(y))
    }

    /// Whether rows run along X and columns along Y.
    pub fn is_upright(&self) -> bool {
        self.across[1] == 0.0 && self.down[0] == 0.0
    }

    fn signed_area(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if !self.signed_area().is_normal() || !self.origin.iter().all(|at| at.is_finite()) {
            refuse!(
                "its georeferencing is broken: cells of {:?} at {:?}",
                self.cell_size(),
                self.origin
            );
        }
        Ok(self)
    }
}

/// A grid's size and its place on Earth, as far as that is known.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What messages call it: its file, as a rule.
    pub name: String,
    /// Its rows and columns.
    pub shape: Shape,
    /// `None` for a bare matrix.
    pub transform: Option<Transform>,
    /// The system that the transform leads to.
    pub crs: Option<Crs>,
}

impl Frame {
    /// A matrix that lies nowhere.
    pub fn bare(shape: Shape) -> Self {
        Self { name: String::new(), shape, transform: None, crs: None }
    }

    /// The transform. A bare matrix's coordinates are its columns and rows.
    pub fn placement(&self) -> Transform {
        self.transform.unwrap_or(Transform::IDENTITY)
    }

    /// The coordinates of a cell's center.
    pub fn center(&self, cell: Cell) -> Point {
        self.placement().apply([cell.col as f64 + 0.5, cell.row as f64 + 0.5])
    }

    /// The coordinates of the middle of the grid.
    pub fn middle(&self) -> Point {
        self.placement().apply([self.shape.cols() as f64 / 2.0, self.shape.rows() as f64 / 2.0])
    }

    /// The coordinates of the four outer corners.
    pub fn corners(&self) -> [Point; 4] {
        let (cols, rows) = (self.shape.cols() as f64, self.shape.rows() as f64);
        [[0.0, 0.0], [cols, 0.0], [cols, rows], [0.0, rows]]
            .map(|corner| self.placement().apply(corner))
    }

    /// The least and the greatest coordinates.
    pub fn bounds(&self) -> [Point; 2] {
        bounds(self.corners())
    }

    /// The position in pixel space of some coordinates. A longitude is first brought to the turn of the
    /// globe that the grid is on.
    pub fn to_pixel(&self, [mut x, y]: Point) -> Point {
        if let Some(turn) = self.crs.as_ref().and_then(Crs::full_turn) {
            let turns = (x - self.middle()[0]) / turn;
            x -= if turns.abs() > 0.5 { turns.round() * turn } else { 0.0 };
        }
        self.placement().invert([x, y])
    }

    /// The column and row that hold a position in pixel space, on the grid or not. An edge belongs to
    /// the cell east or south of it.
    pub(crate) fn floor(&self, [col, row]: Point) -> [f64; 2] {
        let reversed = self.transform.map_or([false; 2], |t| [t.across[0] < 0.0, t.down[1] > 0.0]);
        [(col, reversed[0]), (row, reversed[1])]
            .map(|(at, reversed)| if reversed { at.ceil() - 1.0 } else { at.floor() })
    }

    /// The cell that holds a position in pixel space.
    pub fn cell_at_pixel(&self, pixel: Point) -> Option<Cell> {
        let [col, row] = self.floor(pixel);
        Some(Cell::new(row as usize, col as usize))
            .filter(|&cell| row >= 0.0 && col >= 0.0 && self.shape.contains(cell))
    }

    /// The cell that holds some coordinates.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        self.cell_at_pixel(self.to_pixel(point))
    }

    /// Whether both have the same cells, to a thousandth of one. Systems are not compared.
    pub fn has_grid_of(&self, other: &Self) -> bool {
        let agree = |(ours, theirs): (Point, Point)| {
            let (ours, theirs) = (self.placement().invert(ours), self.placement().invert(theirs));
            (ours[0] - theirs[0]).hypot(ours[1] - theirs[1]) < 1e-3
        };
        let either_is_bare = self.transform.is_none() || other.transform.is_none();
        self.shape == other.shape
            && (either_is_bare || self.corners().into_iter().zip(other.corners()).all(agree))
    }

    /// The bounds, for a message.
    pub fn extent(&self) -> String {
        let [[west, south], [east, north]] = self.bounds().map(|corner| corner.map(tidy));
        let system = self.crs.as_ref().map_or(String::new(), |crs| format!(" in {crs}"));
        format!("x {west} to {east}, y {south} to {north}{system}")
    }
}

/// The least and the greatest X and Y.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let nothing = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
    points.into_iter().fold(nothing, |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// A coordinate to about a centimeter, whether it is in degrees or meters.
pub(crate) fn tidy(coordinate: f64) -> f64 {
    let scale = if coordinate.abs() > 360.0 { 1e2 } else { 1e7 };
    (coordinate * scale).round() / scale
}
