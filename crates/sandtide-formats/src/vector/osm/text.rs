//! OpenStreetMap's XML.

use geo::Coord;

use super::{Visitor, Way};
use crate::error::damaged;
use crate::store::File;
use crate::xml::{self, Element};
use crate::{Result, VectorError};

const FORMAT: &str = "OpenStreetMap file";

pub(super) fn scan(file: &File, mut visitor: Visitor) -> Result<()> {
    let (mut nodes, mut tags) = (Vec::new(), Vec::new());
    xml::walk(file.reader(), FORMAT, |element, around| {
        let text = |name| element.attribute(name).unwrap_or_default();
        // JOSM keeps what was deleted until it is uploaded.
        let is_present = || text("action") != "delete" && text("visible") != "false";
        match (&mut visitor, around.last().map_or("", Element::name), element.name()) {
            (Visitor::Nodes(take), "osm", "node") if is_present() => {
                take(
                    number(element, "id")?,
                    Coord { x: number(element, "lon")?, y: number(element, "lat")? },
                )?;
            }
            (Visitor::Ways(_), "way", "nd") => nodes.push(number(element, "ref")?),
            (Visitor::Ways(_), "way", "tag") => tags.push((text("k"), text("v"))),
            (Visitor::Ways(take), _, "way") => {
                if is_present() {
                    take(Way {
                        nodes: &nodes,
                        tags: &Vec::from_iter(tags.iter().map(|(key, value)| (&**key, &**value))),
                    })?;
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

fn number<T: std::str::FromStr>(element: &Element, name: &str) -> Result<T> {
    let number = element.attribute(name).and_then(|text| text.parse().ok());
    number
        .ok_or_else(|| damaged(FORMAT)(format!("a <{}> has no number for {name}", element.name())))
}
