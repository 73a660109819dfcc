//! Where a variable's cells lie, by its coordinates.

use netcdf_reader::NcVariable;
use sandtide::{Grid, Shape};
use sandtide_geo::{
    AxisRole, Coord, Crs, Frame, Size, Spacing, Transform, Unit, coordinate_factor, excerpt,
    meters_in,
};

use super::{Scope, mapping, short_name, text};
use crate::raster::declared::geotransform;
use crate::{Decoder, Error, NetCdfError, Note, Result, advice};

pub(super) fn role_of(variable: &NcVariable) -> Option<AxisRole> {
    let [units, standard_name, axis] =
        ["units", "standard_name", "axis"].map(|key| text(variable, key).unwrap_or_default());
    AxisRole::of(&units, &standard_name, short_name(variable), &axis)
}

/// Which of a variable's dimensions are the grid's.
pub(super) struct Layout {
    pub rows: Axis,
    pub cols: Axis,
}

pub(super) struct Axis {
    pub dimension: usize,
    coordinate: Option<NcVariable>,
    is_reversed: bool,
}

/// Evenly spaced centers of cells, in ascending order.
struct Centers {
    least: f64,
    greatest: f64,
    /// `None` for a single cell.
    step: Option<f64>,
}

impl Layout {
    /// Without coordinates that say otherwise, the grid is the last two dimensions.
    pub fn of(scope: &Scope, variable: &NcVariable) -> Result<Self> {
        let find = |roles: [AxisRole; 2]| {
            (0..variable.ndim()).rev().find_map(|dimension| {
                let fits =
                    |other: &&NcVariable| role_of(other).is_some_and(|role| roles.contains(&role));
                let coordinate = scope.coordinates(variable, dimension).find(fits)?;
                Some(Axis { dimension, coordinate: Some(coordinate.clone()), is_reversed: false })
            })
        };
        let bare = |dimension| Axis { dimension, coordinate: None, is_reversed: false };
        match (find([AxisRole::Y, AxisRole::Latitude]), find([AxisRole::X, AxisRole::Longitude])) {
            (Some(rows), Some(cols)) if rows.dimension != cols.dimension => Ok(Self { rows, cols }),
            (None, None) => {
                let is_time = |other: &NcVariable| role_of(other) == Some(AxisRole::Time);
                let mut spatial = (0..variable.ndim())
                    .rev()
                    .filter(|&dimension| !scope.coordinates(variable, dimension).any(is_time));
                let (cols, rows) = spatial.next().zip(spatial.next()).ok_or(NetCdfError::Mesh)?;
                Ok(Self { rows: bare(rows), cols: bare(cols) })
            }
            _ => Err(NetCdfError::Mesh.into()),
        }
    }

    /// The frame, with north at the top as GDAL has it. The axes are turned to match.
    pub fn place(
        &mut self,
        decoder: &mut Decoder,
        scope: &Scope,
        variable: &NcVariable,
        shape: Shape,
    ) -> Result<Frame> {
        let dataset = format!("NETCDF:\"{}\":{}", scope.file.gdal_name(), variable.name);
        let mapping = mapping::variable(scope, variable);
        let crs = mapping
            .map(|mapping| mapping::system(decoder, &scope.file, mapping, &dataset))
            .transpose()?
            .flatten();
        let stated = mapping.and_then(|mapping| geotransform(&text(mapping, "GeoTransform")?));
        let is_curved = scope.named_by(variable, "coordinates").any(|other| {
            other.ndim() > 1 && role_of(other).is_some_and(|role| role != AxisRole::Time)
        });
        let curved = || Error::Unsupported {
            what: "a curvilinear grid".into(),
            command: advice::warp("-geoloc ", &dataset),
        };

        let (Some(x), Some(y)) = (self.cols.coordinate.clone(), self.rows.coordinate.clone())
        else {
            if stated.is_none() && is_curved {
                return Err(curved());
            }
            return Ok(Frame { transform: stated, crs, ..Frame::bare(shape) });
        };
        let is_lonlat = [&x, &y].map(role_of)
            == [Some(AxisRole::Longitude), Some(AxisRole::Latitude)]
            && text(&x, "units").is_none_or(|units| meters_in(&units).is_none());
        let crs = match crs {
            Some(crs) if is_lonlat && crs.full_turn().is_none() && text(&x, "units").is_some() => {
                return Err(NetCdfError::DegreesInProjection(crs).into());
            }
            None if is_lonlat => Some(
                decoder
                    .options
                    .crs
                    .clone()
                    .filter(|crs| crs.full_turn().is_some())
                    .unwrap_or_else(Crs::wgs84),
            ),
            // Its x and y may only number the cells.
            None if is_curved && decoder.options.crs.is_none() && text(&x, "units").is_none() => {
                return Err(curved());
            }
            crs => crs,
        };
        let system = crs.as_ref().or(decoder.options.crs.as_ref());
        let factors = [unit_factor(&x, system), unit_factor(&y, system)];
        if factors != [1.0; 2] {
            let unit = excerpt(&text(&x, "units").unwrap_or_default());
            decoder.notes.push(Note::CoordinatesConverted { file: scope.file.name(), unit });
        }
        let across = self.cols.spacing(scope, &x, factors[0])?;
        let up = self.rows.spacing(scope, &y, factors[1])?;
        self.rows.is_reversed ^= true;

        let stated = stated.map(|transform| transform.cell_size());
        let width = across.step.or(stated.map(|size| size.width)).or(up.step);
        let height = up.step.or(stated.map(|size| size.height)).or(across.step);
        let (width, height) = width.zip(height).ok_or(NetCdfError::OneCell)?;
        let origin = Coord { x: across.least - width / 2.0, y: up.greatest + height / 2.0 };
        Ok(Frame {
            transform: Some(Transform::north_up(origin, Size { width, height })),
            crs,
            ..Frame::bare(shape)
        })
    }
}

impl Axis {
    /// The row or column of a stored index.
    pub fn index(&self, stored: usize, count: usize) -> usize {
        if self.is_reversed { count - 1 - stored } else { stored }
    }

    /// Also notes whether the coordinates descend.
    fn spacing(&mut self, scope: &Scope, coordinate: &NcVariable, factor: f64) -> Result<Centers> {
        let mut centers = scope.values(coordinate)?;
        if role_of(coordinate) == Some(AxisRole::Longitude) && centers.len() > 2 {
            unwrap_longitudes(&mut centers);
        }
        let row = Grid::from_rows(&[&centers]).map_err(sandtide_geo::Error::from)?;
        let Spacing { first, across: step, is_even, .. } = Spacing::of(row.view());
        let last = first + step * (centers.len() - 1) as f64;
        if !is_even {
            return Err(NetCdfError::Uneven(excerpt(&coordinate.name)).into());
        }
        self.is_reversed = step < 0.0;
        Ok(Centers {
            least: first.min(last) * factor,
            greatest: first.max(last) * factor,
            step: (centers.len() > 1).then_some(step.abs() * factor),
        })
    }
}

/// Removes the jump where longitudes pass 180 or 360.
fn unwrap_longitudes(centers: &mut [f64]) {
    for index in 1..centers.len() {
        let jump = centers[index] - centers[index - 1];
        if (270.0..=360.0).contains(&jump.abs()) {
            centers[index] -= 360f64.copysign(jump);
        }
    }
}

/// From a coordinate's unit to that of the system, or to meters if there is none.
fn unit_factor(coordinate: &NcVariable, system: Option<&Crs>) -> f64 {
    let own = text(coordinate, "units").and_then(|units| meters_in(&units));
    match (own, system.map_or(Unit::Meters(1.0), Crs::unit)) {
        (Some(own), Unit::Meters(meters)) => coordinate_factor(own, meters),
        _ => 1.0,
    }
}
