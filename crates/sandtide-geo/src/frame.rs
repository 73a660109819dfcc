//! Where a grid lies.

use std::fmt;

use geo::{Coord, Rect};
use sandtide::{Cell, Shape};

use crate::{Crs, Error, Note, Notes, Pixel, Reprojection, Result, Transform};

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

/// A frame's bounds with their system, as a message shows them.
#[derive(Clone, Debug)]
pub struct Extent {
    /// The least and the greatest coordinates.
    pub bounds: Rect,
    /// Their system.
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

    /// Fails for a bare matrix, on which a speed would mean nothing.
    pub fn require_place(&self) -> Result<()> {
        self.transform.map(drop).ok_or_else(|| Error::NoCellSize { layer: self.name.clone() })
    }

    /// The coordinates of a position.
    pub fn to_coord(&self, pixel: Pixel) -> Coord {
        self.placement().apply(pixel)
    }

    /// The position of some coordinates. A longitude is first brought to the turn of the globe that the
    /// grid is on.
    pub fn to_pixel(&self, point: Coord) -> Pixel {
        self.placement().invert(point + self.turns_toward(point))
    }

    /// The whole turns of the globe that bring a point nearest to the grid.
    pub(crate) fn turns_toward(&self, point: Coord) -> Coord {
        let Some(turn) = self.full_turn() else { return Coord::zero() };
        let turns = (point.x - self.middle().x) / turn;
        Coord { x: if turns.abs() > 0.5 { -turns.round() * turn } else { 0.0 }, y: 0.0 }
    }

    /// 360 degrees in its unit, if that is an angle.
    pub fn full_turn(&self) -> Option<f64> {
        self.crs.as_ref().and_then(Crs::full_turn)
    }

    /// The coordinates of a cell's center.
    pub fn center(&self, cell: Cell) -> Coord {
        self.to_coord(Pixel::center_of(cell))
    }

    /// The far corner of the last cell.
    pub fn end(&self) -> Pixel {
        Pixel { col: self.shape.cols() as f64, row: self.shape.rows() as f64 }
    }

    /// The coordinates of the middle of the grid.
    pub fn middle(&self) -> Coord {
        self.to_coord(Pixel::default().toward(self.end(), 0.5))
    }

    /// The coordinates of the four outer corners, clockwise from the first cell's.
    pub fn corners(&self) -> [Coord; 4] {
        let (start, end) = (Pixel::default(), self.end());
        [start, Pixel { row: 0.0, ..end }, end, Pixel { col: 0.0, ..end }]
            .map(|corner| self.to_coord(corner))
    }

    /// The least and the greatest coordinates.
    pub fn bounds(&self) -> Rect {
        bounds(self.corners()).expect("there are corners")
    }

    /// The bounds, with the system.
    pub fn extent(&self) -> Extent {
        Extent { bounds: self.bounds(), crs: self.crs.clone() }
    }

    /// The whole column and row that hold a position, on the grid or not. An edge belongs to the cell
    /// east or south of it.
    pub fn floor(&self, pixel: Pixel) -> Pixel {
        let floor = |at: f64, is_reversed| if is_reversed { at.ceil() - 1.0 } else { at.floor() };
        Pixel {
            col: floor(pixel.col, self.transform.is_some_and(|grid| grid.across.x < 0.0)),
            row: floor(pixel.row, self.transform.is_some_and(|grid| grid.down.y > 0.0)),
        }
    }

    /// The cell that holds a position.
    pub fn cell_at_pixel(&self, pixel: Pixel) -> Option<Cell> {
        let Pixel { col, row } = self.floor(pixel);
        Some(Cell::new(row as usize, col as usize))
            .filter(|&cell| row >= 0.0 && col >= 0.0 && self.shape.contains(cell))
    }

    /// The cell that holds some coordinates.
    pub fn cell_at(&self, point: Coord) -> Option<Cell> {
        self.cell_at_pixel(self.to_pixel(point))
    }

    /// The direction of true north in the middle of the grid, or of its Y axis if the system cannot say:
    /// how much further north a step of one column leads, and a step of one row. A bare matrix has none.
    pub fn northward(&self) -> Option<Pixel> {
        self.transform?;
        let to_degrees = self.crs.as_ref().and_then(Reprojection::unproject);
        let middle = Pixel::default().toward(self.end(), 0.5);
        let north_of = |col: f64, row: f64| {
            let point = self.to_coord(Pixel { col: middle.col + col, row: middle.row + row });
            to_degrees.as_ref().map_or(Some(point), |(way, _)| way.apply(point).ok()).map(|at| at.y)
        };
        let here = north_of(0.0, 0.0)?;
        Some(Pixel { col: north_of(1.0, 0.0)? - here, row: north_of(0.0, 1.0)? - here })
    }

    /// Whether both have the same cells, to a thousandth of one. Systems are not compared.
    pub fn has_grid_of(&self, other: &Self) -> bool {
        let agree = |(ours, theirs): (Coord, Coord)| {
            self.placement().invert(ours).distance(self.placement().invert(theirs)) < 1e-3
        };
        let either_is_bare = self.transform.is_none() || other.transform.is_none();
        self.shape == other.shape
            && (either_is_bare || self.corners().into_iter().zip(other.corners()).all(agree))
    }

    /// Whether the coordinates of this frame mean the same in `other`. A missing system is the other's.
    pub fn has_system_of(&self, other: &Self) -> bool {
        let probes = [self.middle(), self.center(Cell::new(0, 0))];
        let both = self.crs.as_ref().zip(other.crs.as_ref());
        both.is_none_or(|(ours, theirs)| ours.agrees_with(theirs, &probes))
    }

    /// Takes on the system of `other`, if this frame has a place and no system.
    pub fn borrow_system_of(&mut self, other: &Self, notes: &mut dyn Notes) {
        if let (Some(_), None, Some(crs)) = (self.transform, &self.crs, &other.crs) {
            notes.add(Note::SystemBorrowed { layer: self.name.clone(), crs: crs.clone() });
            self.crs = Some(crs.clone());
        }
    }

    /// Fills in what this frame does not say from `other`. Where either is bare, it lies cell on cell.
    pub fn settle_on(&mut self, other: &Self, notes: &mut dyn Notes) -> Result<()> {
        self.borrow_system_of(other, notes);
        if self.transform.is_some() && other.transform.is_some() {
            return Ok(());
        }
        if self.shape != other.shape {
            return Err(Error::Unalignable {
                layer: self.clone().into(),
                base: other.clone().into(),
            });
        }
        self.transform = other.transform;
        self.crs = other.crs.clone();
        Ok(())
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (low, high) = (self.bounds.min(), self.bounds.max());
        let [west, east, south, north] = [low.x, high.x, low.y, high.y].map(tidy);
        write!(f, "x {west} to {east}, y {south} to {north}")?;
        self.crs.iter().try_for_each(|crs| write!(f, " in {crs}"))
    }
}

/// The least rectangle around the points, if there are any.
pub fn bounds(points: impl IntoIterator<Item = Coord>) -> Option<Rect> {
    let widen = |(low, high): (Coord, Coord), (point, _): (Coord, Coord)| {
        let low = Coord { x: low.x.min(point.x), y: low.y.min(point.y) };
        (low, Coord { x: high.x.max(point.x), y: high.y.max(point.y) })
    };
    let (low, high) = points.into_iter().map(|point| (point, point)).reduce(widen)?;
    Some(Rect::new(low, high))
}

/// A coordinate to about a centimeter, whether it is in degrees or meters.
pub fn tidy(coordinate: f64) -> f64 {
    let scale = if coordinate.abs() > 360.0 { 1e2 } else { 1e7 };
    (coordinate * scale).round() / scale
}
