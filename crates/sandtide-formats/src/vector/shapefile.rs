//! ESRI shapefiles, with their `.dbf` and `.prj`.

use std::path::Path;

use shapefile::dbase::{self, FieldValue};
use shapefile::{Shape, ShapeReader};

use super::{Feature, Part};
use crate::error::{InFile, damaged, refuse};
use crate::{Crs, Inputs, Result};

pub(super) const MAGIC: &[u8] = &[0, 0, 0x27, 0x0A];

pub(super) fn read(path: &Path, inputs: &mut Inputs) -> Result<(Vec<Feature>, Option<Crs>)> {
    let bytes = std::fs::read(path)?;
    check_lengths(&bytes)?;
    let shapes = ShapeReader::new(std::io::Cursor::new(bytes))
        .and_then(ShapeReader::read)
        .map_err(damaged("shapefile"))?;
    let feature = |shape| Ok(Feature { parts: parts(shape)?, ..Feature::default() });
    let mut items = shapes.into_iter().map(feature).collect::<Result<Vec<_>>>()?;
    if let Some(table) = inputs.sidecar(path, &["dbf"]) {
        add_attributes(&table, &mut items).in_file(&table)?;
    }
    let crs = inputs.sidecar_crs(path)?;
    if crs.is_none() && inputs.crs.is_none() {
        inputs.remark(format!(
            "{} has no .prj file, so it is taken to be in the raster's system",
            path.display()
        ));
    }
    Ok((items, crs))
}

/// The library allocates whatever a record claims to need, so the claims are checked first.
fn check_lengths(bytes: &[u8]) -> Result<()> {
    let word = |bytes: &[u8], at: usize, read: fn([u8; 4]) -> u32| {
        bytes.get(at..)?.first_chunk().map(|&word| read(word) as usize)
    };
    let check = || {
        let mut rest = bytes.get(100..2 * word(bytes, 24, u32::from_be_bytes)?)?;
        while !rest.is_empty() {
            let record;
            (record, rest) =
                rest.get(8..)?.split_at_checked(2 * word(rest, 4, u32::from_be_bytes)?)?;
            let count = |at| word(record, at, u32::from_le_bytes);
            match count(0)? % 10 {
                3 | 5 => {
                    let starts: Vec<_> = (0..count(36)?)
                        .map(|part| count(44 + 4 * part))
                        .chain([count(40)])
                        .collect::<Option<_>>()?;
                    (starts.is_sorted() && 16 * count(40)? <= record.len()).then_some(())?;
                }
                8 => (16 * count(36)? <= record.len()).then_some(())?,
                // Multipatch, which is three-dimensional.
                _ => (count(0)? != 31).then_some(())?,
            }
        }
        Some(())
    };
    if check().is_none() {
        refuse!(
            "this shapefile is damaged or cut short, or holds something other than points, lines and polygons"
        );
    }
    Ok(())
}

fn parts(shape: Shape) -> Result<Vec<Part>> {
    macro_rules! path {
        ($points:expr) => {
            $points.iter().map(|point| [point.x, point.y]).collect::<Vec<_>>()
        };
    }
    macro_rules! parts {
        ([$($point:ident),*], [$($points:ident),*], [$($line:ident),*], [$($polygon:ident),*]) => {
            match shape {
                $(Shape::$point(point) => vec![Part::Point([point.x, point.y])],)*
                $(Shape::$points(many) => path!(many.points()).into_iter().map(Part::Point).collect(),)*
                $(Shape::$line(line) => line.parts().iter().map(|part| Part::Line(path!(part))).collect(),)*
                $(Shape::$polygon(area) => vec![Part::Polygon(area.rings().iter().map(|ring| path!(ring.points())).collect())],)*
                Shape::NullShape => Vec::new(),
                Shape::Multipatch(_) => refuse!("multipatch shapes are not supported"),
            }
        };
    }
    Ok(parts!(
        [Point, PointM, PointZ],
        [Multipoint, MultipointM, MultipointZ],
        [Polyline, PolylineM, PolylineZ],
        [Polygon, PolygonM, PolygonZ]
    ))
}

fn add_attributes(table: &Path, items: &mut [Feature]) -> Result<()> {
    let records = dbase::ReaderBuilder::new()
        .with_encoding(dbase::UnicodeLossy)
        .open(table)
        .and_then(|mut reader| reader.read());
    let records = records.map_err(damaged("attribute table"))?;
    if records.len() != items.len() {
        refuse!(
            "it has {} records for {} shapes; `ogr2ogr` writes a clean copy",
            records.len(),
            items.len()
        );
    }
    for (item, record) in items.iter_mut().zip(records) {
        let text = |(name, value)| match value {
            FieldValue::Character(text) => (name, text.unwrap_or_default()),
            FieldValue::Numeric(Some(number)) | FieldValue::Double(number) => {
                (name, number.to_string())
            }
            FieldValue::Float(Some(number)) => (name, number.to_string()),
            FieldValue::Integer(number) => (name, number.to_string()),
            _ => (name, String::new()),
        };
        item.attributes = record.into_iter().map(text).collect();
        item.attributes.sort();
    }
    Ok(())
}
