//! GeoJSON: RFC 7946, and the older kind that names its system.

use std::collections::BTreeMap;

use geo::{
    Coord, Geometry, GeometryCollection, LineString, MultiLineString, MultiPoint, MultiPolygon,
    Point, Polygon,
};
use geojson::{GeometryValue, Position};
use sandtide_geo::{Budget, Crs, Features, Part};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Collector, system};
use crate::store::File;
use crate::{Decoder, Note, Result, VectorError, advice};

/// The members of an object, still as text. So only one feature at a time is a tree of values, and
/// properties that are not used are never decoded.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The most that a shape takes while it is decoded, for each byte of its text.
const EXPANSION: usize = 16;

pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    text: &str,
    mut collector: Collector,
) -> Result<Features> {
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
    let invalid = |cause: serde_json::Error| VectorError::Json(cause.to_string());
    let top = objects.next().transpose().map_err(invalid)?.unwrap_or_default();
    if objects.next().transpose().map_err(invalid)?.is_some() {
        return Err(advice::unsupported_vector("a GeoJSON sequence", file));
    }
    if is_cut_short(&top) {
        return Err(VectorError::TransferLimit.into());
    }
    let budget = decoder.options.budget;
    match (value(&top, "type").as_str(), top.get("features")) {
        (Some("FeatureCollection"), Some(list)) => {
            for feature in
                serde_json::from_str::<Vec<&RawValue>>(list.get()).map_err(malformed(1))?
            {
                add(feature.get(), &mut collector, budget)?;
            }
        }
        (Some("Topology"), _) => return Err(advice::unsupported_vector("TopoJSON", file)),
        (None, Some(_)) if top.contains_key("geometryType") => {
            return Err(advice::unsupported_vector("Esri JSON", file));
        }
        _ => add(text, &mut collector, budget)?,
    }
    let name = system_name(&value(&top, "crs"));
    let named = name.map(|name| system::named(decoder, file, &name));
    let mut features = collector.finish();
    let is_far = |point: Coord| point.x.abs().max(point.y.abs()) > 360.0;
    if named.is_none() && features.parts().iter().flat_map(Part::points).any(is_far) {
        decoder.notes.push(Note::NotLonLat { file: file.name() });
    } else {
        features.crs = Some(named.unwrap_or_else(|| Ok(Crs::wgs84()))?);
    }
    Ok(features)
}

/// The drafts before 2008 have a `code` or a `urn`, and that year's has a `name` or a link.
fn system_name(crs: &Value) -> Option<String> {
    let members = ["name", "code", "urn", "href", "url"].map(|key| &crs["properties"][key]);
    match members.into_iter().chain([crs]).find(|member| !member.is_null())? {
        Value::String(name) => Some(name.clone()),
        other => Some(other.to_string()),
    }
}

/// ArcGIS's servers send only so many features at once, and say so in one of two places.
fn is_cut_short(top: &Object) -> bool {
    const KEY: &str = "exceededTransferLimit";
    value(top, KEY) == true || value(top, "properties")[KEY] == true
}

/// Adds a feature, or a bare geometry.
fn add(text: &str, collector: &mut Collector, budget: Budget) -> Result<()> {
    let malformed = malformed(collector.count() + 1);
    let feature: Object = serde_json::from_str(text).map_err(&malformed)?;
    let member = |name| feature.get(name).map_or("null", |member| member.get());
    let shape = if value(&feature, "type") == "Feature" { member("geometry") } else { text };
    budget.require(shape.len() as f64 * EXPANSION as f64, || "the points of one feature".into())?;
    let shape: Option<geojson::Geometry> = serde_json::from_str(shape).map_err(&malformed)?;
    if collector.wants_any() {
        // Some programs write no properties as an empty list.
        for (name, property) in
            serde_json::from_str::<Object>(member("properties")).unwrap_or_default()
        {
            let Some(column) = collector.column(&name) else { continue };
            match serde_json::from_str(property.get()).map_err(&malformed)? {
                Value::String(text) => collector.set(column, &text),
                Value::Null => {}
                other => collector.set(column, &other.to_string()),
            }
        }
    }
    collector.push(shape.map(|shape| geometry(&shape.value)).transpose()?)
}

/// A small member, or null.
fn value(object: &Object, name: &str) -> Value {
    let member = object.get(name).map(|member| member.get()).filter(|text| text.len() < 1 << 16);
    member.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn malformed(feature: usize) -> impl Fn(serde_json::Error) -> VectorError {
    // The library's line and column count from the start of the piece.
    move |cause| VectorError::GeoJson {
        feature,
        cause: cause.to_string().split(" at line ").next().unwrap_or_default().into(),
    }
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
