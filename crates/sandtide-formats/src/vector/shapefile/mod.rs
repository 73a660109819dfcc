//! ESRI shapefiles, with their `.shx`, `.dbf` and `.prj`.

mod dbf;
mod rings;

use std::io::Cursor;

use geo::{Coord, Geometry, LineString, MultiLineString, MultiPoint, Point};
use sandtide_geo::Features;
use shapefile::{Shape, ShapeReader};

use self::dbf::{CodePage, Dbf};
use self::rings::polygons;
use super::Collector;
use crate::error::damaged;
use crate::store::File;
use crate::{Decoder, Note, Result, VectorError};

/// The bytes of the header of a `.shp` or a `.shx`, and where in it the file's length is.
const HEADER: usize = 100;
const LENGTH_AT: usize = 24;
/// A record with a number, a length and the null shape.
const NO_SHAPE: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0];

pub(super) fn read(
    decoder: &mut Decoder,
    file: &File,
    mut collector: Collector,
) -> Result<Features> {
    // One record may be most of the file, and the library copies it.
    let bytes = file.bytes(decoder.options.budget, 4.0)?;
    collector.reserve(bytes.len())?;
    let indexed = decoder.companion(file, &["shx"], |decoder, index| {
        let index = index.bytes(decoder.options.budget, 1.0)?;
        in_order_of(&index, &bytes).ok_or_else(|| damaged("index")("it does not fit its shapes"))
    })?;
    let bytes = indexed.unwrap_or(bytes);
    let table = table(decoder, file, count_records(&bytes)?, &mut collector)?;
    let fields = table.iter().flat_map(|table| &table.fields);
    let used: Vec<_> =
        fields.filter_map(|field| Some((collector.column(&field.name)?, field))).collect();
    let mut reader = ShapeReader::new(Cursor::new(bytes)).map_err(damaged("shapefile"))?;
    for (row, shape) in reader.iter_shapes().enumerate() {
        let shape = shape.map_err(damaged("shapefile"))?;
        match &table {
            Some(table) if row >= table.count => return Err(VectorError::Shapefile.into()),
            Some(table) if table.is_deleted(row) => continue,
            Some(table) => used
                .iter()
                .for_each(|&(column, field)| collector.set(column, &table.value(row, field))),
            None => {}
        }
        collector.push(geometry(shape))?;
    }
    let mut features = collector.finish();
    features.crs = decoder.prj(file)?;
    if features.crs.is_none() && decoder.options.crs.is_none() {
        decoder.notes.push(Note::NoPrj { file: file.name() });
    }
    Ok(features)
}

/// The `.dbf`, which must have a record for each of the shapes.
fn table(
    decoder: &mut Decoder,
    file: &File,
    shapes: usize,
    collector: &mut Collector,
) -> Result<Option<Dbf>> {
    let page = decoder.companion(file, &["cpg"], |decoder, cpg| {
        decoder.with_text(cpg, |_, name| Ok(CodePage::named(name)))
    })?;
    let table = decoder.companion(file, &["dbf"], |decoder, dbf| {
        collector.reserve(dbf.size() as usize)?;
        let table = Dbf::new(dbf.bytes(decoder.options.budget, 1.0)?, page.flatten())?;
        if table.count != shapes {
            return Err(VectorError::RecordCount { records: table.count, shapes }.into());
        }
        Ok(table)
    })?;
    if table.is_none() {
        decoder.notes.push(Note::NoDbf { file: file.name(), is_needed: collector.wants_any() });
    }
    Ok(table)
}

/// The records that an index lists, one after another. An edit can leave them out of order, or with
/// spare bytes between them.
fn in_order_of(index: &[u8], shapes: &[u8]) -> Option<Vec<u8>> {
    let length = |bytes: &[u8], at: usize| {
        (u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize).checked_mul(2)
    };
    let mut ordered = shapes.get(..HEADER)?.to_vec();
    for entry in index.get(HEADER..length(index, LENGTH_AT)?)?.chunks(8) {
        let record = match length(entry, 0)? {
            0 => &NO_SHAPE,
            start => shapes.get(start..)?.get(..length(shapes, start + 4)?.checked_add(8)?)?,
        };
        ordered.extend(record);
        // Records that overlap could add up to any size.
        if ordered.len() > shapes.len() + 2 * index.len() {
            return None;
        }
    }
    let words = u32::try_from(ordered.len() / 2).ok()?;
    ordered[LENGTH_AT..LENGTH_AT + 4].copy_from_slice(&words.to_be_bytes());
    Some(ordered)
}

/// The library allocates whatever a record claims to need, so the claims are checked first.
fn count_records(bytes: &[u8]) -> Result<usize> {
    let word = |bytes: &[u8], at: usize, read: fn([u8; 4]) -> u32| {
        bytes.get(at..)?.first_chunk().map(|&word| read(word) as usize)
    };
    let check = || {
        let mut rest = bytes.get(HEADER..2 * word(bytes, LENGTH_AT, u32::from_be_bytes)?)?;
        let mut records = 0;
        while !rest.is_empty() {
            records += 1;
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
                    if !starts.is_sorted() || 16 * count(40)? > record.len() {
                        return None;
                    }
                }
                8 if 16 * count(36)? > record.len() => return None,
                // Multipatch, which is three-dimensional.
                _ if count(0)? == 31 => return None,
                _ => {}
            }
        }
        Some(records)
    };
    Ok(check().ok_or(VectorError::Shapefile)?)
}

fn geometry(shape: Shape) -> Option<Geometry> {
    macro_rules! path {
        ($points:expr) => {
            $points.iter().map(|point| Coord { x: point.x, y: point.y }).collect::<LineString>()
        };
    }
    macro_rules! by_kind {
        ([$($point:ident),*], [$($points:ident),*], [$($line:ident),*], [$($polygon:ident),*]) => {
            match shape {
                $(Shape::$point(point) => Point::new(point.x, point.y).into(),)*
                $(Shape::$points(many) => MultiPoint::from(path!(many.points()).0).into(),)*
                $(Shape::$line(line) => MultiLineString::from_iter(line.parts().iter().map(|part| path!(part))).into(),)*
                $(Shape::$polygon(area) => polygons(area.rings().iter().map(|ring| path!(ring.points())).collect()).into(),)*
                Shape::NullShape | Shape::Multipatch(_) => return None,
            }
        };
    }
    Some(by_kind!(
        [Point, PointM, PointZ],
        [Multipoint, MultipointM, MultipointZ],
        [Polyline, PolylineM, PolylineZ],
        [Polygon, PolygonM, PolygonZ]
    ))
}
