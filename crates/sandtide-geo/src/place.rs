//! The ways in which a user names cells.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use sandtide::Cell;

use crate::error::{invalid, refuse};
use crate::vector::{Features, Outline, Part};
use crate::{Crs, Error, Frame, Inputs, Point, Raster, Resampling, Result};

/// One of a command's PLACES. It parses from the forms below.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// `X,Y` in the raster's system.
    Point(Point),
    /// `lonlat:LON,LAT` in WGS 84.
    LonLat(Point),
    /// `cell:ROW,COL`.
    Cell(Cell),
    /// `edge`: the outermost cells.
    Edge,
    /// `below:HEIGHT`: the cells that are lower than this in [`Inputs::elevation`], such as the sea.
    Below(f64),
    /// A raster's cells that are neither 0 nor nodata, or the features of a vector file.
    File(PathBuf),
}

/// A place with its file read, in the system of some frame.
#[derive(Clone, Debug)]
pub(crate) enum Layer {
    Features(Features),
    Raster(Raster<f64>),
    Edge,
}

impl Place {
    /// Calls `mark` with each cell of the places, maybe more than once, and with its label: a raster's
    /// value, and otherwise the number of the place or feature, counted from 1 through all of them.
    pub fn locate(
        places: &[Self],
        frame: &Frame,
        inputs: &mut Inputs,
        mut mark: impl FnMut(Cell, f64),
    ) -> Result<()> {
        let mut before = 0;
        for place in places {
            let layer = place.load(frame, inputs)?;
            let count = layer.count();
            layer.locate(frame, Outline::IfNeeded, before, inputs, &mut mark)?;
            before += count;
        }
        Ok(())
    }

    pub(crate) fn load(&self, frame: &Frame, inputs: &mut Inputs) -> Result<Layer> {
        let features = match self {
            Self::Edge => return Ok(Layer::Edge),
            Self::Below(height) => return cells_below(*height, inputs).map(Layer::Raster),
            Self::Point(point) => Features::point(self.to_string(), *point, None),
            Self::LonLat(point) => Features::point(self.to_string(), *point, Some(Crs::wgs84())),
            Self::Cell(cell) if frame.shape.contains(*cell) => {
                Features::point(self.to_string(), frame.center(*cell), None)
            }
            Self::Cell(_) => refuse!(
                "{self} is off {}, which has {} cells, counted from 0",
                frame.name,
                frame.shape
            ),
            Self::File(path) => match inputs.features(path)? {
                Some(features) => features,
                None => return inputs.raster(path).map(Layer::Raster),
            },
        };
        features.into_system_of(frame).map(Layer::Features)
    }
}

fn cells_below(height: f64, inputs: &mut Inputs) -> Result<Raster<f64>> {
    let Some(path) = inputs.elevation.clone() else { refuse!("below:{height} needs --elevation") };
    let mut raster = inputs.raster::<f64>(&path)?;
    let values = raster.values.values_mut();
    values.iter_mut().for_each(|value| *value = f64::from(*value < height));
    if !values.contains(&1.0) {
        refuse!("no cell of {} lies below {height}", raster.frame.name);
    }
    Ok(raster)
}

impl Layer {
    /// How many labels it takes.
    pub fn count(&self) -> usize {
        if let Self::Features(features) = self { features.items.len() } else { 1 }
    }

    /// A vector layer's shapes.
    pub fn parts_in_pixels(&self, frame: &Frame) -> Vec<Part> {
        let Self::Features(features) = self else { return Vec::new() };
        features
            .items
            .iter()
            .flat_map(|item| &item.parts)
            .flat_map(|part| part.in_pixels(frame))
            .collect()
    }

    /// See [`Place::locate`]. Labels go on from `before`.
    pub fn locate(
        self,
        frame: &Frame,
        outline: Outline,
        before: usize,
        inputs: &mut Inputs,
        mark: &mut impl FnMut(Cell, f64),
    ) -> Result<()> {
        match self {
            Self::Edge => frame.shape.border().for_each(|cell| mark(cell, (before + 1) as f64)),
            Self::Features(features) => {
                features.burn(frame, outline, inputs, &mut |cell, index| {
                    mark(cell, (before + index + 1) as f64)
                })?
            }
            Self::Raster(mut raster) => {
                // With zeros as nodata, a coarser cell is marked if any cell in it is.
                raster
                    .values
                    .values_mut()
                    .iter_mut()
                    .filter(|value| **value == 0.0)
                    .for_each(|value| *value = f64::NAN);
                let name = raster.frame.name.clone();
                let labels = raster.align(frame, Resampling::Earliest, inputs)?;
                let marked = frame.shape.cells().filter(|&cell| !labels[cell].is_nan());
                if marked.inspect(|&cell| mark(cell, labels[cell])).count() == 0 {
                    refuse!("{name} marks no cell of {}: all are 0 or nodata", frame.name);
                }
            }
        }
        Ok(())
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        fn pair<T: FromStr>(text: &str) -> Option<[T; 2]> {
            let (first, second) = text.split_once(',')?;
            Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
        }
        let point = |text| pair::<f64>(text).filter(|point| point.iter().all(|at| at.is_finite()));
        if let Some(rest) = text.strip_prefix("lonlat:") {
            point(rest)
                .map(Self::LonLat)
                .ok_or_else(|| invalid!("expected lonlat:LON,LAT, as in lonlat:-123.92,45.99"))
        } else if let Some(rest) = text.strip_prefix("cell:") {
            pair(rest)
                .map(|[row, col]| Self::Cell(Cell::new(row, col)))
                .ok_or_else(|| invalid!("expected cell:ROW,COL, counted from 0"))
        } else if let Some(rest) = text.strip_prefix("below:") {
            let height = rest.trim().parse().ok().filter(|height: &f64| height.is_finite());
            height.map(Self::Below).ok_or_else(|| invalid!("expected below:HEIGHT, as in below:0"))
        } else if text.starts_with("--") {
            refuse!("expected X,Y, lonlat:LON,LAT, cell:ROW,COL, below:HEIGHT, edge or a file")
        } else {
            Ok(if text == "edge" {
                Self::Edge
            } else {
                point(text).map_or_else(|| Self::File(text.into()), Self::Point)
            })
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point([x, y]) => write!(f, "{x},{y}"),
            Self::LonLat([lon, lat]) => write!(f, "lonlat:{lon},{lat}"),
            Self::Cell(cell) => write!(f, "cell:{},{}", cell.row, cell.col),
            Self::Below(height) => write!(f, "below:{height}"),
            Self::Edge => f.write_str("edge"),
            Self::File(path) => write!(f, "{}", path.display()),
        }
    }
}
