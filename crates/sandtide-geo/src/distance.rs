//! The size of a grid's cells in meters on the ground.

use geographiclib_rs::{Geodesic, InverseGeodesic};
use sandtide::{Cell, CellSize, Extent};

use crate::crs::{Reprojection, Unit};
use crate::error::refuse;
use crate::{Crs, Frame, Inputs, Point, Result};

/// Grid meters may be this far from ground meters without a warning.
const TOLERATED_ERROR: f64 = 0.01;

/// Cell sizes in meters, or 1 for a bare matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundSizes {
    /// One for all rows, or one for each.
    heights: Vec<f64>,
    widths: Vec<f64>,
}

/// Measures between two positions in a frame's pixel space.
struct Surveyor<'a> {
    frame: &'a Frame,
    /// `None` if the coordinates are angles already.
    unproject: Option<Reprojection>,
    degrees: f64,
    ellipsoid: Geodesic,
}

impl<'a> Surveyor<'a> {
    fn new(frame: &'a Frame, crs: &Crs) -> Option<Self> {
        let known = Reprojection::unproject(crs);
        let ellipsoid = match &known {
            // Web Mercator's sphere is a fiction: its latitudes are those of WGS 84.
            Some((_, [a, b])) if !crs.is_web_mercator() => Geodesic::new(*a, 1.0 - b / a),
            _ => Geodesic::wgs84(),
        };
        Some(match crs.unit() {
            Unit::Degrees(degrees) => Self { frame, unproject: None, degrees, ellipsoid },
            _ => Self { frame, unproject: Some(known?.0), degrees: 1.0, ellipsoid },
        })
    }

    fn distance(&self, ends: [Point; 2]) -> Result<f64> {
        let [from, to] = ends.map(|pixel| {
            let point = self.frame.placement().apply(pixel);
            self.unproject.as_ref().map_or(Ok(point), |unproject| unproject.apply(point))
        });
        let [[lon1, lat1], [lon2, lat2]] =
            [from?, to?].map(|point| point.map(|angle| angle * self.degrees));
        Ok(self.ellipsoid.inverse(lat1.clamp(-90.0, 90.0), lon1, lat2.clamp(-90.0, 90.0), lon2))
    }

    /// The width and height of a cell with this center.
    fn cell(&self, [col, row]: Point) -> Result<[f64; 2]> {
        let width = self.distance([[col - 0.5, row], [col + 0.5, row]])?;
        Ok([width, self.distance([[col, row - 0.5], [col, row + 0.5]])?])
    }
}

impl GroundSizes {
    /// Degrees and Web Mercator get geodesic sizes for each row. Other projections get their grid's
    /// size in meters, with a warning if that is over 1% off. Degrees are never taken as a distance.
    pub fn of(frame: &Frame, inputs: &mut Inputs) -> Result<Self> {
        let (name, Some(transform)) = (&frame.name, frame.transform) else {
            return Ok(Self::uniform([1.0; 2]));
        };
        frame.refuse_unlabeled_degrees()?;
        let size = transform.cell_size();
        let skew =
            transform.across[0] * transform.down[0] + transform.across[1] * transform.down[1];
        let by_row =
            frame.crs.as_ref().filter(|crs| crs.full_turn().is_some() || crs.is_web_mercator());
        if skew.abs() > 1e-6 * size[0] * size[1] || by_row.is_some() && !transform.is_upright() {
            refuse!(
                "{name}: its cells are not rectangles in level rows on the ground; `gdalwarp {name} upright.tif` makes them so"
            );
        }
        let [[west, _], [east, _]] = frame.bounds();
        if frame
            .crs
            .as_ref()
            .and_then(Crs::full_turn)
            .is_some_and(|turn| east - west > turn - size[0] / 2.0)
        {
            inputs.warn(format!("{name} goes round the globe, but no route crosses from its last column to its first"));
        }
        if let Some(surveyor) = by_row.and_then(|crs| Surveyor::new(frame, crs)) {
            return Self::by_row(&surveyor);
        }
        let meters = match frame.crs.as_ref().map(|crs| (crs, crs.unit())) {
            Some((_, Unit::Meters(meters))) => meters,
            Some((crs, _)) => {
                inputs.warn(format!(
                    "{name}: the unit of {crs} is unknown, so it is taken as meters"
                ));
                1.0
            }
            None => {
                inputs.remark(format!(
                    "{name} has no coordinate system, so its unit is taken as meters"
                ));
                1.0
            }
        };
        let size = size.map(|side| side * meters);
        let error = frame
            .crs
            .as_ref()
            .and_then(|crs| Surveyor::new(frame, crs))
            .map_or(0.0, |s| worst_error(&s, size));
        if error > TOLERATED_ERROR {
            let percent = 100.0 * error;
            inputs.warn(format!(
                "{name}: its projection's meters are up to {percent:.1}% off those on the ground, and so are the results; a local system such as UTM avoids that"
            ));
        }
        Ok(Self::uniform(size))
    }

    pub(crate) fn uniform([width, height]: [f64; 2]) -> Self {
        Self { heights: vec![height], widths: vec![width] }
    }

    fn by_row(surveyor: &Surveyor<'_>) -> Result<Self> {
        let frame = surveyor.frame;
        let latitude = |row| (frame.center(Cell::new(row, 0))[1] * surveyor.degrees).abs();
        if surveyor.unproject.is_none()
            && latitude(0).max(latitude(frame.shape.rows() - 1)) > 90.0 + 1e-6
        {
            refuse!(
                "{}: it spans {}, which are not latitudes; is that the right system?",
                frame.name,
                frame.extent()
            );
        }
        let cell = |row| surveyor.cell([0.5, row as f64 + 0.5]);
        let cells = (0..frame.shape.rows()).map(cell).collect::<Result<Vec<_>>>()?;
        // A row on a pole has no width.
        let (widths, heights) =
            cells.into_iter().map(|[width, height]| (width.max(1e-6), height)).unzip();
        Ok(Self { heights, widths })
    }

    /// In the engine's terms.
    pub fn cell_size(&self) -> CellSize<'_> {
        let [height, width] = [&self.heights, &self.widths].map(|rows| match rows[..] {
            [all] => Extent::Uniform(all),
            _ => Extent::ByRow(rows),
        });
        CellSize { height, width }
    }

    /// The width and the height of the cells in a row.
    pub fn in_row(&self, row: usize) -> [f64; 2] {
        [self.cell_size().width.at(row), self.cell_size().height.at(row)]
    }

    pub(crate) fn area(&self, row: usize) -> f64 {
        self.in_row(row).iter().product()
    }

    /// The length of a walk from center to center.
    pub fn length(&self, cells: &[Cell]) -> f64 {
        let step = |pair: &[Cell]| {
            let ([w0, h0], [w1, h1]) = (self.in_row(pair[0].row), self.in_row(pair[1].row));
            let (across, down) = (
                pair[0].col.abs_diff(pair[1].col) as f64,
                pair[0].row.abs_diff(pair[1].row) as f64,
            );
            (across * (w0 + w1) / 2.0).hypot(down * (h0 + h1) / 2.0)
        };
        cells.windows(2).map(step).fold(0.0, |sum, step| sum + step)
    }
}

/// The largest relative error of the grid's sizes, among nine cells spread over it.
fn worst_error(surveyor: &Surveyor<'_>, size: [f64; 2]) -> f64 {
    let spots = |cells: usize| [0.5, cells as f64 / 2.0, cells as f64 - 0.5];
    let shape = surveyor.frame.shape;
    let centers =
        spots(shape.cols()).into_iter().flat_map(|col| spots(shape.rows()).map(|row| [col, row]));
    let measured = centers.filter_map(|center| surveyor.cell(center).ok());
    measured
        .flat_map(|ground| [0, 1].map(|axis| (size[axis] / ground[axis] - 1.0).abs()))
        .fold(0.0, f64::max)
}

impl Frame {
    /// Fails if there is no system, and the coordinates look like degrees.
    pub fn refuse_unlabeled_degrees(&self) -> Result<()> {
        let Some(transform) = self.transform.filter(|_| self.crs.is_none()) else { return Ok(()) };
        let ([[west, south], [east, north]], [width, height]) =
            (self.bounds(), transform.cell_size());
        let on_globe = west >= -181.0 && east <= 361.0 && south >= -91.0 && north <= 91.0;
        if on_globe && (width.max(height) < 1.0 || east - west == 360.0 && south < 0.0) {
            refuse!(
                "{} has no coordinate system, and its cells of {width:.3e} look like degrees; name the system, for example with --crs EPSG:4326",
                self.name
            );
        }
        Ok(())
    }
}

impl<F> crate::Raster<F> {
    /// Heights are always taken as meters, which is doubtful on a grid in feet.
    pub fn warn_if_heights_may_be_feet(&self, inputs: &mut Inputs) {
        if self.frame.crs.as_ref().is_some_and(|crs| matches!(crs.unit(), Unit::Meters(0.3..0.31)))
        {
            let name = &self.frame.name;
            inputs.warn(format!("{name} has a grid in feet, but its heights are taken as meters; if they are feet, use `gdal_translate -a_scale 0.3048 {name} meters.tif`"));
        }
    }
}
