//! Python's arrays and shapes as layers.

use std::path::PathBuf;

use geo::{Coord, Geometry, GeometryCollection, LineString, Polygon};
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use sandtide::Shape;
use sandtide_geo::{Column, Crs, Features, Frame, Layer, Metadata, Raster, Transform, Vertical};
use sandtide_study::{Source, TableRow};

use crate::advice::refuse;
use crate::arguments::grid;
use crate::run::raise;

/// `sandtide._georeference.Location`.
#[derive(FromPyObject)]
pub struct Location {
    placement: [[f64; 2]; 3],
    system: Option<String>,
}

/// `sandtide._layers.Grid`.
#[derive(FromPyObject)]
pub struct GridArgument<'py> {
    name: String,
    values: PyReadonlyArray2<'py, f64>,
    location: Option<Location>,
    is_single: bool,
    unit: Option<String>,
    limit: Option<f64>,
    standard_name: String,
}

/// `sandtide._layers.Shapes`.
#[derive(FromPyObject)]
pub struct ShapesArgument<'py> {
    name: String,
    /// For each feature its points, lines and polygons, each as a kind and its coordinates.
    features: Bound<'py, PyAny>,
    system: Option<String>,
    columns: Vec<(String, Bound<'py, PyAny>)>,
}

/// `sandtide._layers.Table`.
#[derive(FromPyObject)]
struct TableArgument {
    name: String,
    rows: Vec<(String, String, Option<f64>)>,
}

impl Location {
    pub fn frame(location: Option<&Self>, name: String, shape: Shape) -> PyResult<Frame> {
        let Some(Self { placement, system }) = location else {
            return Ok(Frame { name, ..Frame::bare(shape) });
        };
        let [origin, across, down] = placement.map(Coord::from);
        let transform = Transform { origin, across, down }.checked().map_err(refuse)?;
        Ok(Frame {
            name,
            shape,
            transform: Some(transform),
            crs: system.as_deref().map(crs).transpose()?,
        })
    }
}

impl GridArgument<'_> {
    pub fn raster(&self) -> PyResult<Raster<f64>> {
        let values = grid(&self.values)?.map(|&value| value).map_err(raise)?;
        let mut raster = Raster::new(
            Location::frame(self.location.as_ref(), self.name.clone(), values.shape())?,
            values,
        );
        raster.metadata = Metadata {
            is_single: self.is_single,
            unit: self.unit.clone(),
            title: self.standard_name.clone(),
            scale: None,
            limit: self.limit,
            vertical: Vertical::of("", &self.standard_name),
        };
        Ok(raster)
    }
}

impl ShapesArgument<'_> {
    pub fn features(&self) -> PyResult<Features> {
        let mut features = Features::default();
        (features.name, features.crs) =
            (self.name.clone(), self.system.as_deref().map(crs).transpose()?);
        for parts in self.features.try_iter()? {
            let parts = parts?.try_iter()?.map(|part| geometry(&part?)).collect::<PyResult<_>>()?;
            features.push(Some(Geometry::GeometryCollection(GeometryCollection(parts))));
        }
        for (name, values) in &self.columns {
            let column = features.attributes.columns.push_mut(Column::new(name));
            for (row, value) in values.try_iter()?.enumerate() {
                column.set(row, &value?.cast::<PyString>()?.to_string_lossy());
            }
        }
        features.attributes.marks.point_seen = true;
        Ok(features)
    }
}

fn geometry(part: &Bound<'_, PyAny>) -> PyResult<Geometry> {
    let point = |position: Vec<f64>| {
        let pair = position.first_chunk().copied().map(Coord::from);
        pair.ok_or_else(|| PyValueError::new_err("a position has fewer than two numbers"))
    };
    let line = |positions: Vec<Vec<f64>>| {
        positions.into_iter().map(point).collect::<PyResult<Vec<_>>>().map(LineString)
    };
    let (kind, coordinates): (String, Bound<'_, PyAny>) = part.extract()?;
    Ok(match &*kind {
        "Point" => Geometry::Point(point(coordinates.extract()?)?.into()),
        "LineString" => line(coordinates.extract()?)?.into(),
        _ => {
            let mut rings = coordinates.extract::<Vec<_>>()?.into_iter().map(line);
            let outer = rings.next().transpose()?.unwrap_or(LineString(Vec::new()));
            Polygon::new(outer, rings.collect::<PyResult<_>>()?).into()
        }
    })
}

/// From text that spells a place, a path, a table, or one of the two kinds of layer. `default` is the system
/// of a layer that has none.
pub fn source(value: &Bound<'_, PyAny>, default: Option<&Crs>) -> PyResult<Source> {
    if let Ok(text) = value.cast::<PyString>() {
        return text.to_cow()?.parse().map_err(refuse);
    }
    if value.hasattr("rows")? {
        let TableArgument { name, rows } = value.extract()?;
        let rows = rows.into_iter().map(|(class, text, number)| TableRow { class, text, number });
        return Ok(Source::Table(name, rows.collect()));
    }
    let layer = if value.hasattr("features")? {
        let mut features = value.extract::<ShapesArgument<'_>>()?.features()?;
        features.crs = features.crs.or(default.cloned());
        Layer::Features(features)
    } else if value.hasattr("location")? {
        let mut raster = value.extract::<GridArgument<'_>>()?.raster()?;
        raster.frame.crs = raster.frame.crs.or(raster.frame.transform.and(default.cloned()));
        Layer::Raster(raster)
    } else {
        return value.extract::<PathBuf>().map(Source::File);
    };
    Ok(Source::Given(layer.into()))
}

/// From well-known text, or a code.
pub fn crs(text: &str) -> PyResult<Crs> {
    let crs = if text.contains('[') { Crs::from_wkt(text.trim()) } else { text.parse() };
    crs.map_err(|cause| PyValueError::new_err(cause.to_string()))
}
