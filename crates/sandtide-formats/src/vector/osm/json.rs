//! OpenStreetMap's JSON, as Overpass writes it.

use std::collections::BTreeMap;

use geo::Coord;
use serde_json::Value;
use serde_json::value::RawValue;

use super::elements::{Visitor, id_at};
use crate::error::damaged;
use crate::store::File;
use crate::{Error, Result, VectorError};

/// The most bytes of one element, whose tree of values takes many times that. A way has up to 2,000 nodes.
const LONGEST_ELEMENT: usize = 1 << 20;

pub(super) fn scan(file: &File, mut visitor: Visitor) -> Result<()> {
    let bytes = file.start(file.size())?;
    let text = sandtide_text::decode(&bytes);
    let top: BTreeMap<String, &RawValue> = serde_json::from_str(&text).map_err(broken)?;
    // Overpass ends a download that it could not finish with this.
    if top.get("remark").is_some_and(|remark| remark.get().contains("error")) {
        return Err(VectorError::IncompleteDownload.into());
    }
    let elements = top.get("elements").map_or("[]", |list| list.get());
    for element in serde_json::from_str::<Vec<&RawValue>>(elements).map_err(broken)? {
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_str(element.get()).map_err(broken)?;
        match members.get("type").map(|kind| kind.get()) {
            Some("\"node\"" | "\"way\"") if element.get().len() > LONGEST_ELEMENT => {
                return Err(broken("an element is longer than the format allows"));
            }
            Some("\"node\"" | "\"way\"") => {
                visit(&serde_json::from_str(element.get()).map_err(broken)?, &mut visitor)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn visit(element: &Value, visitor: &mut Visitor) -> Result<()> {
    let tags = |key: &str| element["tags"][key].as_str().unwrap_or_default();
    match (visitor, element["type"] == "way") {
        (Visitor::Nodes(take), false) => {
            let node = element["id"].as_i64().zip(place_of(element));
            let (id, place) = node.ok_or_else(|| broken("a node has no id or no place"))?;
            take(id, place, &tags)
        }
        (Visitor::Nodes(take), true) => {
            for (id, place) in nodes_of(element)? {
                if let Some(place) = place {
                    take(id, place, &|_| "")?;
                }
            }
            Ok(())
        }
        (Visitor::Ways(take), true) => {
            take(&Vec::from_iter(nodes_of(element)?.into_iter().map(|(id, _)| id)), &tags)
        }
        (Visitor::Ways(_), false) => Ok(()),
    }
}

/// A way may list its nodes' ids, their places, or both. A place that lies outside the query's box is null.
fn nodes_of(way: &Value) -> Result<Vec<(i64, Option<Coord>)>> {
    let [ids, places] = [&way["nodes"], &way["geometry"]];
    let count = ids.as_array().or(places.as_array()).map_or(0, Vec::len);
    let node = |index: usize| {
        let place = place_of(&places[index]);
        let id = if ids.is_null() { Some(place.map_or(0, id_at)) } else { ids[index].as_i64() };
        Ok((id.ok_or_else(|| broken("a way's node has no id"))?, place))
    };
    (0..count).map(node).collect()
}

fn place_of(node: &Value) -> Option<Coord> {
    Some(Coord { x: node["lon"].as_f64()?, y: node["lat"].as_f64()? })
}

fn broken(cause: impl std::fmt::Display) -> Error {
    damaged("OpenStreetMap file")(cause)
}
