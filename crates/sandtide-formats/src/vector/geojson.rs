//! GeoJSON: RFC 7946, and the older kind that names its system.

use std::path::Path;

use geojson::{GeoJson, GeometryValue, Position};
use serde_json::Value;

use super::{Feature, Part};
use crate::error::invalid;
use crate::{Crs, Inputs, Point, Result};

pub(super) fn read(
    text: &str,
    path: &Path,
    inputs: &mut Inputs,
) -> Result<(Vec<Feature>, Option<Crs>)> {
    let json: Value =
        serde_json::from_str(text).map_err(|cause| invalid!("invalid JSON: {cause}"))?;
    let named =
        json["crs"]["properties"]["name"].as_str().map(|name| match name.rsplit(':').next() {
            Some("CRS84") | None => Ok(Crs::wgs84()),
            Some(code) => code.parse(),
        });
    let features =
        match serde_json::from_value(json).map_err(|cause| invalid!("invalid GeoJSON: {cause}"))? {
            GeoJson::FeatureCollection(collection) => collection.features,
            GeoJson::Feature(feature) => vec![feature],
            GeoJson::Geometry(geometry) => vec![geometry.into()],
        };
    let items = features.into_iter().map(convert).collect::<Result<Vec<_>>>()?;
    if named.is_none()
        && items.iter().flat_map(Feature::points).flatten().any(|at| at.abs() > 360.0)
    {
        inputs.warn(format!("{} is not in longitude and latitude, as GeoJSON should be; it is taken to have no coordinate system", path.display()));
        return Ok((items, None));
    }
    Ok((items, Some(named.unwrap_or_else(|| Ok(Crs::wgs84()))?)))
}

fn convert(feature: geojson::Feature) -> Result<Feature> {
    let mut parts = Vec::new();
    if let Some(geometry) = feature.geometry {
        add_parts(&geometry.value, &mut parts)?;
    }
    let text = |(name, value)| match value {
        Value::String(text) => (name, text),
        Value::Null => (name, String::new()),
        other => (name, other.to_string()),
    };
    Ok(Feature {
        parts,
        attributes: feature.properties.into_iter().flatten().map(text).collect(),
        if_swapped: None,
    })
}

fn add_parts(geometry: &GeometryValue, parts: &mut Vec<Part>) -> Result<()> {
    let point = |position: &Position| -> Result<Point> {
        position
            .as_slice()
            .first_chunk()
            .copied()
            .ok_or_else(|| invalid!("a position has fewer than two numbers"))
    };
    let path = |positions: &Vec<Position>| positions.iter().map(point).collect::<Result<Vec<_>>>();
    let polygon = |rings: &Vec<Vec<Position>>| {
        rings.iter().map(path).collect::<Result<_>>().map(Part::Polygon)
    };
    match geometry {
        GeometryValue::Point { coordinates } => parts.push(Part::Point(point(coordinates)?)),
        GeometryValue::MultiPoint { coordinates } => {
            parts.extend(path(coordinates)?.into_iter().map(Part::Point))
        }
        GeometryValue::LineString { coordinates } => parts.push(Part::Line(path(coordinates)?)),
        GeometryValue::MultiLineString { coordinates } => coordinates
            .iter()
            .try_for_each(|line| path(line).map(|line| parts.push(Part::Line(line))))?,
        GeometryValue::Polygon { coordinates } => parts.push(polygon(coordinates)?),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().try_for_each(|rings| polygon(rings).map(|part| parts.push(part)))?
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|inner| add_parts(&inner.value, parts))?
        }
    }
    Ok(())
}
