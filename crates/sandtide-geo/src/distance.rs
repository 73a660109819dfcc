//! The size of a grid's cells in meters on the ground.

use geographiclib_rs::{Geodesic, InverseGeodesic};
use sandtide::{Cell, CellSize, Extent};

use crate::{Crs, Error, Frame, Note, Notes, Pixel, Reprojection, Result, Size, Unit};

/// No distance is further than this from the one on the ground.
const TOLERATED_ERROR: f64 = 0.01;
/// No map of a place has cells of fewer meters, while 0.02 degrees is a coarse one.
const FINEST_METERS: f64 = 0.02;

/// Cell sizes in meters, or 1 for a bare matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundSizes {
    /// One for all rows, or one for each.
    heights: Vec<f64>,
    widths: Vec<f64>,
    /// The number of columns, if the grid [wraps](Frame::wraps).
    round: Option<f64>,
}

/// Measures between two positions on a frame.
struct Surveyor<'a> {
    frame: &'a Frame,
    /// `None` if the coordinates are angles already.
    unproject: Option<Reprojection>,
    degrees: f64,
    ellipsoid: Geodesic,
}

impl<'a> Surveyor<'a> {
    fn new(frame: &'a Frame) -> Option<Self> {
        let crs = frame.crs.as_ref()?;
        let known = Reprojection::unproject(crs);
        let ellipsoid = match &known {
            // Web Mercator's sphere is a fiction: its latitudes are those of WGS 84.
            Some((_, own)) if !crs.is_web_mercator() => {
                Geodesic::new(own.semi_major, 1.0 - own.semi_minor / own.semi_major)
            }
            _ => Geodesic::wgs84(),
        };
        Some(match crs.unit() {
            Unit::Degrees(degrees) => Self { frame, unproject: None, degrees, ellipsoid },
            _ => Self { frame, unproject: Some(known?.0), degrees: 1.0, ellipsoid },
        })
    }

    fn distance(&self, from: Pixel, to: Pixel) -> Option<f64> {
        let angles = |pixel| {
            let point = self.frame.to_coord(pixel);
            let point = self.unproject.as_ref().map_or(Ok(point), |way| way.apply(point)).ok()?;
            Some((point.x * self.degrees, (point.y * self.degrees).clamp(-90.0, 90.0)))
        };
        let (lon1, lat1) = angles(from)?;
        let (lon2, lat2) = angles(to)?;
        Some(self.ellipsoid.inverse(lat1, lon1, lat2, lon2))
    }

    fn cell(&self, center: Pixel) -> Option<Size> {
        let Pixel { col, row } = center;
        Some(Size {
            width: self.distance(Pixel { col: col - 0.5, row }, Pixel { col: col + 0.5, row })?,
            height: self.distance(Pixel { col, row: row - 0.5 }, Pixel { col, row: row + 0.5 })?,
        })
    }

    /// The largest relative error of a step in any of four directions, among nine cells spread over the grid.
    fn worst_error(&self, sizes: &GroundSizes) -> f64 {
        let spots = |cells: f64| [0.5, cells / 2.0, cells - 0.5];
        let end = self.frame.end();
        let centers =
            spots(end.col).into_iter().flat_map(|col| spots(end.row).map(|row| Pixel { col, row }));
        let error = |center: Pixel, (across, down): (f64, f64)| {
            let from = Pixel { col: center.col - across, row: center.row - down };
            let to = from.toward(center, 2.0);
            let on_grid = sizes.in_row(center.row as usize).distance(from, to);
            Some((on_grid / self.distance(from, to)? - 1.0).abs())
        };
        let half_steps = [(0.5, 0.0), (0.0, 0.5), (0.5, 0.5), (0.5, -0.5)];
        let errors = centers.flat_map(|center| half_steps.map(|step| error(center, step)));
        errors.flatten().fold(0.0, f64::max)
    }

    /// The grid's `own` sizes if they are true enough, or else those measured for each row.
    fn true_sizes(&self, own: GroundSizes) -> Result<GroundSizes> {
        let error = self.worst_error(&own);
        if error <= TOLERATED_ERROR {
            return Ok(own);
        }
        let measured = self.each_row().filter(|sizes| self.worst_error(sizes) <= TOLERATED_ERROR);
        let layer = self.frame.name.clone();
        measured.ok_or(Error::Distorted { layer, percent: 100.0 * error })
    }

    fn each_row(&self) -> Option<GroundSizes> {
        let rows = self.frame.shape.rows();
        let latitude = |row| (self.frame.center(Cell::new(row, 0)).y * self.degrees).abs();
        if self.unproject.is_none() && latitude(0).max(latitude(rows - 1)) > 90.0 + 1e-6 {
            return None;
        }
        // A row on a pole has no width.
        let sides = |cell: Size| (cell.width.max(1e-6), cell.height);
        let middle = self.frame.shape.cols() / 2;
        let in_row = |row| self.cell(Pixel::center_of(Cell::new(row, middle))).map(sides);
        let (widths, heights) = (0..rows).map(in_row).collect::<Option<_>>()?;
        Some(GroundSizes {
            heights,
            widths,
            round: self.frame.wraps().then(|| self.frame.end().col),
        })
    }
}

impl GroundSizes {
    /// Degrees and Web Mercator get geodesic sizes for each row. Other projections get their grid's
    /// size in meters, or if that is over 1% off, sizes for each row too. It is an error if those are still
    /// that far off. Degrees are never taken as a distance.
    pub fn of(frame: &Frame, notes: &mut dyn Notes) -> Result<Self> {
        let Some(transform) = frame.transform else { return Ok(Self::uniform(Size::square(1.0))) };
        frame.refuse_hidden_degrees()?;
        let layer = frame.name.clone();
        let size = transform.cell_size();
        let skew = transform.across.x * transform.down.x + transform.across.y * transform.down.y;
        let varies_by_row =
            frame.full_turn().is_some() || frame.crs.as_ref().is_some_and(Crs::is_web_mercator);
        if skew.abs() > 1e-6 * size.area() || varies_by_row && !transform.is_upright() {
            return Err(Error::NotRectangles { layer });
        }
        if frame.full_turn().is_some_and(|turn| frame.bounds().width() > turn + size.width / 2.0) {
            notes.add(Note::NoWrap { layer: layer.clone() });
        }
        match Surveyor::new(frame) {
            Some(surveyor) if varies_by_row => {
                surveyor.each_row().ok_or_else(|| Error::NotLatitudes(frame.clone().into()))
            }
            surveyor => {
                let meters = frame.meters_in_unit(notes);
                let own = Self::uniform(size.map(|side| side * meters));
                match surveyor {
                    Some(surveyor) => surveyor.true_sizes(own),
                    None => Ok(own),
                }
            }
        }
    }

    /// The same in every row.
    pub fn uniform(size: Size) -> Self {
        Self { heights: vec![size.height], widths: vec![size.width], round: None }
    }

    /// In the engine's terms.
    pub fn cell_size(&self) -> CellSize<'_> {
        let [height, width] = [&self.heights, &self.widths].map(|rows| match rows[..] {
            [all] => Extent::Uniform(all),
            _ => Extent::ByRow(rows),
        });
        CellSize { height, width }
    }

    /// See [`Frame::wraps`].
    pub fn wraps(&self) -> bool {
        self.round.is_some()
    }

    /// The same position as `to`, on the turn of the globe that is nearest to `from`.
    pub fn nearest_turn(&self, from: Pixel, to: Pixel) -> Pixel {
        let turns = self.round.map_or(0.0, |cols| ((to.col - from.col) / cols).round() * cols);
        Pixel { col: to.col - turns, ..to }
    }

    /// The size of the cells in a row. Past the last row, it is that row's.
    pub fn in_row(&self, row: usize) -> Size {
        let row = row.min(self.widths.len() - 1);
        Size { width: self.widths[row], height: self.heights[row] }
    }

    /// The meters between two positions that are near each other.
    pub fn distance(&self, from: Pixel, to: Pixel) -> f64 {
        let (first, last) = (self.in_row(from.row as usize), self.in_row(to.row as usize));
        first.zip(last, |a, b| (a + b) / 2.0).distance(from, self.nearest_turn(from, to))
    }

    /// The meters of a walk through the positions.
    pub fn length(&self, walk: impl IntoIterator<Item = Pixel, IntoIter: Clone>) -> f64 {
        let walk = walk.into_iter();
        walk.clone().zip(walk.skip(1)).fold(0.0, |sum, (from, to)| sum + self.distance(from, to))
    }
}

impl Frame {
    /// Whether it goes once round the globe, so that its last column lies beside its first.
    pub fn wraps(&self) -> bool {
        const MERCATOR_TURN: f64 = std::f64::consts::TAU * 6_378_137.0;
        let turn = self.full_turn().or(self
            .crs
            .as_ref()
            .filter(|crs| crs.is_web_mercator())
            .map(|_| MERCATOR_TURN));
        let grid = self.transform.filter(|grid| grid.is_upright() && self.shape.cols() >= 5);
        turn.zip(grid)
            .is_some_and(|(turn, grid)| (turn / grid.across.x.abs() - self.end().col).abs() <= 0.5)
    }

    /// Fails if the coordinates look like degrees, and no system says that they are.
    pub fn refuse_hidden_degrees(&self) -> Result<()> {
        let Some(cell) = self.cell_if_on_globe() else { return Ok(()) };
        let layer = self.name.clone();
        let width = cell.width;
        let bounds = self.bounds();
        let is_global = bounds.width() == 360.0 && bounds.min().y < 0.0;
        match &self.crs {
            None if cell.longer() < 1.0 || is_global => {
                Err(Error::UnlabeledDegrees { layer, width })
            }
            Some(crs) if cell.longer() < FINEST_METERS && is_in_small_units(crs) => {
                Err(Error::MislabeledDegrees { layer, crs: crs.clone(), width })
            }
            _ => Ok(()),
        }
    }

    /// A cell's size in meters, near the middle. `None` if that is not known.
    pub(crate) fn typical_cell(&self) -> Option<Size> {
        Surveyor::new(self)?.cell(Pixel::default().toward(self.end(), 0.5))
    }

    /// The cell size, if all its coordinates could be longitudes and latitudes.
    fn cell_if_on_globe(&self) -> Option<Size> {
        let (low, high) = (self.bounds().min(), self.bounds().max());
        let is_on_globe = low.x >= -181.0 && high.x <= 361.0 && low.y >= -91.0 && high.y <= 91.0;
        self.transform.filter(|_| is_on_globe).map(|transform| transform.cell_size())
    }

    fn meters_in_unit(&self, notes: &mut dyn Notes) -> f64 {
        let layer = self.name.clone();
        let Some(crs) = self.crs.clone() else {
            notes.add(Note::MetersAssumed { layer });
            return 1.0;
        };
        let Unit::Meters(meters) = crs.unit() else {
            notes.add(Note::UnknownUnit { layer, crs });
            return 1.0;
        };
        if is_in_small_units(&crs)
            && self.cell_if_on_globe().is_some_and(|cell| cell.longer() < 1.0)
        {
            notes.add(Note::MayBeDegrees { layer, crs });
        }
        meters
    }
}

/// Meters or feet. Kilometers, and a flume's own local system, may well have small coordinates.
fn is_in_small_units(crs: &Crs) -> bool {
    matches!(crs.unit(), Unit::Meters(..=1.0)) && Reprojection::unproject(crs).is_some()
}
