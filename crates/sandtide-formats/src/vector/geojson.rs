//! GeoJSON: RFC 7946, and the older kind that names its system.

use geo::{
    Coord, Geometry, GeometryCollection, LineString, MultiLineString, MultiPoint, MultiPolygon,
    Point, Polygon,
};
use geojson::{GeoJson, GeometryValue, Position};
use sandtide_geo::{Crs, Features, Part};
use serde_json::Value;

use super::NamedColumns;
use crate::store::File;
use crate::{Columns, Decoder, Note, Result, VectorError};

pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    text: &str,
    wanted: Columns,
) -> Result<Features> {
    let json: Value =
        serde_json::from_str(text).map_err(|cause| VectorError::Json(cause.to_string()))?;
    let named =
        json["crs"]["properties"]["name"].as_str().map(|name| match name.rsplit(':').next() {
            Some("CRS84") | None => Ok(Crs::wgs84()),
            Some(code) => code.parse(),
        });
    let items = match serde_json::from_value(json)
        .map_err(|cause| VectorError::GeoJson(cause.to_string()))?
    {
        GeoJson::FeatureCollection(collection) => collection.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };
    let (mut features, mut columns) = (Features::default(), NamedColumns::new(wanted));
    for (row, item) in items.into_iter().enumerate() {
        features.push(item.geometry.map(|shape| geometry(&shape.value)).transpose()?);
        for (name, value) in item.properties.into_iter().flatten() {
            match value {
                Value::String(text) => columns.set(row, &name, &text),
                Value::Null => columns.set(row, &name, ""),
                other => columns.set(row, &name, &other.to_string()),
            }
        }
    }
    features.attributes = columns.finish();
    let is_far = |point: Coord| point.x.abs().max(point.y.abs()) > 360.0;
    if named.is_none() && features.parts().iter().flat_map(Part::points).any(is_far) {
        decoder.notes.push(Note::NotLonLat { file: file.name() });
    } else {
        features.crs = Some(named.unwrap_or_else(|| Ok(Crs::wgs84()))?);
    }
    Ok(features)
}

/// The library's own conversion panics on a short position.
fn geometry(value: &GeometryValue) -> Result<Geometry> {
    let point = |position: &Position| -> Result<Coord> {
        Ok((*position.as_slice().first_chunk::<2>().ok_or(VectorError::ShortPosition)?).into())
    };
    let path =
        |positions: &Vec<Position>| positions.iter().map(point).collect::<Result<LineString>>();
    let polygon = |rings: &Vec<Vec<Position>>| -> Result<Polygon> {
        let mut rings = rings.iter().map(path);
        Ok(Polygon::new(
            rings.next().unwrap_or(Ok(LineString::empty()))?,
            rings.collect::<Result<_>>()?,
        ))
    };
    Ok(match value {
        GeometryValue::Point { coordinates } => Point(point(coordinates)?).into(),
        GeometryValue::MultiPoint { coordinates } => MultiPoint::from(path(coordinates)?.0).into(),
        GeometryValue::LineString { coordinates } => path(coordinates)?.into(),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(path).collect::<Result<MultiLineString>>()?.into()
        }
        GeometryValue::Polygon { coordinates } => polygon(coordinates)?.into(),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().map(polygon).collect::<Result<MultiPolygon>>()?.into()
        }
        GeometryValue::GeometryCollection { geometries } => {
            let inner = geometries.iter().map(|inner| geometry(&inner.value));
            Geometry::GeometryCollection(inner.collect::<Result<GeometryCollection>>()?)
        }
    })
}
