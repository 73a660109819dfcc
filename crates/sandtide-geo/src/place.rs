//! The ways in which a user names ground.

use std::fmt;

use geo::Coord;
use sandtide::unit::Mask;
use sandtide::{Cell, Grid};

use crate::{Crs, Error, Features, Frame, Marks, Notes, Raster, Region, Result, Sample};

/// The contents of a file, or of an object in its place.
#[derive(Clone, Debug)]
pub enum Layer {
    /// Points, lines and polygons.
    Features(Features),
    /// One band.
    Raster(Raster<f64>),
}

/// One of a command's PLACES.
#[derive(Clone, Debug)]
pub enum Place {
    /// `X,Y` in the raster's system.
    Point(Coord),
    /// `lonlat:LON,LAT` in WGS 84.
    LonLat(Coord),
    /// `cell:ROW,COL`.
    Cell(Cell),
    /// `edge`: the outermost cells.
    Edge,
    /// `below:HEIGHT`: the cells that are lower than this, such as the sea.
    Below(f64),
    /// `nodata`: the cells without a value.
    Nodata,
    /// `spared`: the ground that a study's hazard never reaches.
    Spared,
    /// A raster's cells that are neither 0 nor nodata, or a vector layer's features.
    Layer(Box<Layer>),
}

/// The rasters that places speak of.
#[derive(Clone, Copy, Debug)]
pub struct Backdrop<'a, F> {
    /// Coordinates and cells are this one's.
    pub frame: &'a Frame,
    /// On that grid, for `nodata`.
    pub values: Option<&'a Grid<F>>,
    /// For `below:HEIGHT`.
    pub elevation: Option<&'a Raster<F>>,
}

impl<'a, F> Backdrop<'a, F> {
    /// On the grid of a `base` raster.
    pub fn new(base: &'a Raster<F>, elevation: Option<&'a Raster<F>>) -> Self {
        Self { frame: &base.frame, values: Some(&base.values), elevation }
    }
}

impl Layer {
    /// What messages call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Features(features) => &features.name,
            Self::Raster(raster) => &raster.frame.name,
        }
    }
}

impl From<Layer> for Place {
    fn from(layer: Layer) -> Self {
        Self::Layer(layer.into())
    }
}

impl Place {
    /// The place that a text spells out. `None` means that it can only be the name of a layer.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        fn pair<T: std::str::FromStr>(text: &str) -> Option<(T, T)> {
            let (first, second) = text.split_once(',')?;
            Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
        }
        let point = |text| {
            pair::<f64>(text).filter(|(x, y)| x.is_finite() && y.is_finite()).map(Coord::from)
        };
        let height =
            |text: &str| text.trim().parse().ok().filter(|height: &f64| height.is_finite());
        let (place, form) = match text.split_once(':') {
            Some(("lonlat", rest)) => {
                (point(rest).map(Self::LonLat), "lonlat:LON,LAT, as in lonlat:-123.92,45.99")
            }
            Some(("cell", rest)) => {
                (pair(rest).map(|cell| Self::Cell(cell.into())), "cell:ROW,COL, counted from 0")
            }
            Some(("below", rest)) => (height(rest).map(Self::Below), "below:HEIGHT, as in below:0"),
            _ => {
                return Ok(match text {
                    "edge" => Some(Self::Edge),
                    "nodata" => Some(Self::Nodata),
                    "spared" => Some(Self::Spared),
                    _ => point(text).map(Self::Point),
                });
            }
        };
        place.map(Some).ok_or(Error::BadPlace(form))
    }

    /// The ground that it names, in the system of the backdrop.
    pub fn into_region<F: Sample>(
        self,
        backdrop: Backdrop<'_, F>,
        notes: &mut dyn Notes,
    ) -> Result<Region> {
        let name = self.to_string();
        let frame = backdrop.frame;
        let features = match self {
            Self::Point(point) => Features::point(name, point, None),
            Self::LonLat(point) => Features::point(name, point, Some(Crs::wgs84())),
            Self::Cell(cell) if frame.shape.contains(cell) => {
                Features::point(name, frame.center(cell), None)
            }
            Self::Cell(cell) => return Err(Error::NoSuchCell { cell, base: frame.clone().into() }),
            Self::Edge => return Ok(Region::Edge),
            Self::Spared => return Err(Error::SparedIsOnlySafe),
            Self::Below(height) => {
                let elevation = backdrop.elevation.ok_or(Error::NoElevation { height })?;
                let layer = elevation.frame.name.clone();
                let low =
                    cells_where(&elevation.frame, &elevation.values, name, |value| value < height)?;
                return low.ok_or(Error::NothingBelow { layer, height });
            }
            Self::Nodata => {
                let blank = backdrop.values.map(|all| cells_where(frame, all, name, f64::is_nan));
                return blank
                    .transpose()?
                    .flatten()
                    .ok_or_else(|| Error::NoNodata { layer: frame.name.clone() });
            }
            Self::Layer(layer) => match *layer {
                Layer::Features(features) => features,
                Layer::Raster(mut raster) => {
                    raster.frame.settle_on(frame, notes)?;
                    return Ok(Region::Marks(Marks::labeled(raster)));
                }
            },
        };
        features.into_system_of(frame, notes).map(Region::Features)
    }
}

/// `None` if there are none.
fn cells_where<F: Sample>(
    frame: &Frame,
    values: &Grid<F>,
    name: String,
    holds: impl Fn(f64) -> bool,
) -> Result<Option<Region>> {
    let cells = Mask::from_fn(frame.shape, |cell| holds(values[cell].into()))?;
    let frame = Frame { name, ..frame.clone() };
    Ok((cells.count() > 0).then(|| Region::Marks(Marks::plain(frame, cells))))
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point(point) => write!(f, "{},{}", point.x, point.y),
            Self::LonLat(point) => write!(f, "lonlat:{},{}", point.x, point.y),
            Self::Cell(cell) => write!(f, "cell:{},{}", cell.row, cell.col),
            Self::Below(height) => write!(f, "below:{height}"),
            Self::Edge => f.write_str("edge"),
            Self::Nodata => f.write_str("nodata"),
            Self::Spared => f.write_str("spared"),
            Self::Layer(layer) => f.write_str(layer.name()),
        }
    }
}
