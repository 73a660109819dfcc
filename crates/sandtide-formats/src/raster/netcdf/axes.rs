//! Where a variable's cells lie, by its coordinates.

use netcdf_reader::NcVariable;
use sandtide::{Cell, Grid, Shape};
use sandtide_geo::{
    AxisRole, Coord, Crs, Frame, Size, Spacing, Transform, Unit, coordinate_factor, excerpt,
    meters_in,
};

use super::{Scope, mapping, short_name, text};
use crate::raster::declared::geotransform;
use crate::{Decoder, Error, NetCdfError, Note, Result, advice};

/// This share of a cell is too little to matter.
const NEGLIGIBLE: f64 = 0.01;

pub(super) fn role_of(variable: &NcVariable) -> Option<AxisRole> {
    let [units, standard_name, axis] =
        ["units", "standard_name", "axis"].map(|key| text(variable, key).unwrap_or_default());
    AxisRole::of(&units, &standard_name, short_name(variable), &axis)
}

/// Whether a variable says where cells lie.
pub(super) fn is_position(variable: &NcVariable) -> bool {
    // A bare `x` or `t` may be any quantity.
    let is_described = ["units", "standard_name"].iter().any(|key| text(variable, key).is_some());
    is_described && role_of(variable).is_some_and(|role| role != AxisRole::Time)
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

    /// Whether each of the grid's dimensions has a coordinate of its own.
    pub fn has_axes(&self) -> bool {
        self.cols.coordinate.is_some()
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
        let sheets = if self.has_axes() { None } else { self.sheets(scope, variable) };
        let x = self.cols.coordinate.as_ref().or(sheets.map(|[x, _]| x));
        let meters = x.and_then(|x| meters_in(&text(x, "units")?)).unwrap_or(1.0);
        let crs = mapping
            .map(|mapping| mapping::system(decoder, &scope.file, mapping, meters, &dataset))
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

        let axes = self.cols.coordinate.clone().zip(self.rows.coordinate.clone());
        let sheets = sheets.filter(|_| stated.is_none());
        let Some((x, y)) = axes.or(sheets.map(|[x, y]| (x.clone(), y.clone()))) else {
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
            None if is_curved
                && sheets.is_none()
                && decoder.options.crs.is_none()
                && text(&x, "units").is_none() =>
            {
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
        if sheets.is_some() {
            let spacings = [(&x, factors[0]), (&y, factors[1])]
                .map(|(sheet, factor)| self.spacing_of_sheet(scope, variable, sheet, factor));
            return match spacings {
                [Err(error), _] | [_, Err(error)] => Err(error),
                [Ok(x), Ok(y)] if x.is_even && y.is_even => {
                    Ok(Frame { crs, ..self.frame_of([x, y], shape)? })
                }
                // GDAL finds only longitudes and latitudes that the variable names.
                _ if is_lonlat && is_curved => Err(curved()),
                _ => Err(NetCdfError::Curved(excerpt(&x.name), excerpt(&y.name)).into()),
            };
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

    /// The variables that give an x and a y for every cell: lengths if there are such, or else angles.
    fn sheets<'a>(&self, scope: &'a Scope, variable: &NcVariable) -> Option<[&'a NcVariable; 2]> {
        let covers = |other: &&NcVariable| {
            let has = |axis: &Axis| dimension_in(other, variable, axis).is_some();
            has(&self.rows) && has(&self.cols) && other.name != variable.name
        };
        let named: Vec<_> = scope.named_by(variable, "coordinates").collect();
        let find = |role| {
            let all =
                named.iter().copied().chain(scope.variables.iter().filter(|it| is_position(it)));
            all.filter(covers).find(|other| role_of(other) == Some(role))
        };
        let pair = |[x, y]: [AxisRole; 2]| Some([find(x)?, find(y)?]);
        pair([AxisRole::X, AxisRole::Y]).or_else(|| pair([AxisRole::Longitude, AxisRole::Latitude]))
    }

    /// Along any other dimension, such as a weather model's time, the first step counts.
    fn spacing_of_sheet(
        &self,
        scope: &Scope,
        variable: &NcVariable,
        sheet: &NcVariable,
        factor: f64,
    ) -> Result<Spacing> {
        let values = scope.values(sheet)?;
        let [(rows, row_stride), (cols, col_stride)] = [&self.rows, &self.cols].map(|axis| {
            let at = dimension_in(sheet, variable, axis).expect("the sheet covers the grid");
            let stride = sheet.dimensions[at + 1..].iter().map(|later| later.size as usize);
            (sheet.dimensions[at].size as usize, stride.product::<usize>())
        });
        let center = |cell: Cell| {
            values.get(cell.row * row_stride + cell.col * col_stride).copied().unwrap_or(f64::NAN)
        };
        let spacing = Spacing::of(Grid::from_fn(Shape::new(rows, cols)?, center)?.view());
        let [first, across, down] =
            [spacing.first, spacing.across, spacing.down].map(|it| it * factor);
        Ok(Spacing { first, across, down, ..spacing })
    }

    /// Swaps and reverses the axes, so that the grid is as near to upright as it can be.
    fn frame_of(&mut self, [x, y]: [Spacing; 2], mut shape: Shape) -> Result<Frame> {
        let mut first = Coord { x: x.first, y: y.first };
        let mut across = Coord { x: x.across, y: y.across };
        let mut down = Coord { x: x.down, y: y.down };
        if down.x.abs() + across.y.abs() > across.x.abs() + down.y.abs() {
            std::mem::swap(&mut self.rows, &mut self.cols);
            std::mem::swap(&mut across, &mut down);
            shape = Shape::new(shape.cols(), shape.rows())?;
        }
        self.cols.is_reversed = across.x < 0.0;
        if self.cols.is_reversed {
            first = first + across * (shape.cols() - 1) as f64;
            across = -across;
        }
        self.rows.is_reversed = down.y > 0.0;
        if self.rows.is_reversed {
            first = first + down * (shape.rows() - 1) as f64;
            down = -down;
        }
        // Rounding must not make an upright grid a turned one.
        if (across.y * shape.cols() as f64).abs() < NEGLIGIBLE * down.y.abs()
            && (down.x * shape.rows() as f64).abs() < NEGLIGIBLE * across.x.abs()
        {
            across.y = 0.0;
            down.x = 0.0;
        }
        let transform = Transform { origin: first - (across + down) / 2.0, across, down };
        Ok(Frame { transform: Some(transform), ..Frame::bare(shape) })
    }
}

/// Where `other` has one of the grid's dimensions of `variable`.
fn dimension_in(other: &NcVariable, variable: &NcVariable, axis: &Axis) -> Option<usize> {
    let wanted = &variable.dimensions[axis.dimension];
    other.dimensions.iter().position(|own| own.name == wanted.name && own.size == wanted.size)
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
