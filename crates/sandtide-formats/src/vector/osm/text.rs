//! OpenStreetMap's XML.

use geo::Coord;

use super::elements::{Visitor, id_at, value_of};
use crate::error::damaged;
use crate::store::File;
use crate::xml::{self, Element};
use crate::{Result, VectorError};

const FORMAT: &str = "OpenStreetMap file";

pub(super) fn scan(file: &File, mut visitor: Visitor) -> Result<()> {
    let mut nodes = Vec::new();
    let mut tags = Vec::new();
    xml::walk(file.reader(), FORMAT, |element, around| {
        let text = |name| element.attribute(name).unwrap_or_default();
        // JOSM keeps what was deleted until it is uploaded.
        let is_present = || text("action") != "delete" && text("visible") != "false";
        match (&mut visitor, around.last().map_or("", Element::name), element.name()) {
            (Visitor::Nodes(_), "node", "tag") | (Visitor::Ways(_), "way", "tag") => {
                tags.push((text("k"), text("v")));
            }
            (Visitor::Nodes(take), parent, "node") => {
                if parent == "osm" && is_present() {
                    take(number(element, "id")?, place_of(element)?, &|key| value_of(&tags, key))?;
                }
                tags.clear();
            }
            (Visitor::Nodes(take), "way", "nd") if element.attribute("lat").is_some() => {
                take(id_of(element)?, place_of(element)?, &|_| "")?;
            }
            (Visitor::Ways(_), "way", "nd") => nodes.push(id_of(element)?),
            (Visitor::Ways(take), _, "way") => {
                if is_present() {
                    take(&nodes, &|key| value_of(&tags, key))?;
                }
                nodes.clear();
                tags.clear();
            }
            // Overpass ends a download that it could not finish with this.
            (_, "osm", "remark") if element.text().contains("error") => {
                return Err(VectorError::IncompleteDownload.into());
            }
            _ => {}
        }
        Ok(())
    })
}

fn place_of(node: &Element) -> Result<Coord> {
    Ok(Coord { x: number(node, "lon")?, y: number(node, "lat")? })
}

/// Of a way's node.
fn id_of(node: &Element) -> Result<i64> {
    number(node, "ref").or_else(|error| place_of(node).map(id_at).map_err(|_| error))
}

fn number<T: std::str::FromStr>(element: &Element, name: &str) -> Result<T> {
    let number = element.attribute(name).and_then(|text| text.parse().ok());
    number
        .ok_or_else(|| damaged(FORMAT)(format!("a <{}> has no number for {name}", element.name())))
}
