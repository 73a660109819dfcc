//! ESRI shapefiles, with their `.dbf` and `.prj`.

use geo::{Coord, Geometry, LineString, MultiLineString, MultiPoint, Point, Polygon};
use sandtide_geo::Features;
use shapefile::dbase::{self, FieldValue};
use shapefile::{Shape, ShapeReader};

use super::NamedColumns;
use crate::error::damaged;
use crate::store::File;
use crate::{Columns, Decoder, Note, Result, VectorError};

pub(super) fn read(decoder: &mut Decoder, file: &File, wanted: Columns) -> Result<Features> {
    let bytes = file.bytes(decoder.options.budget, 3.0)?;
    check_lengths(&bytes)?;
    let mut features = Features::default();
    let mut reader = ShapeReader::new(std::io::Cursor::new(bytes)).map_err(damaged("shapefile"))?;
    for shape in reader.iter_shapes() {
        features.push(geometry(shape.map_err(damaged("shapefile"))?));
    }
    decoder.companion(file, &["dbf"], |_, table| add_attributes(table, wanted, &mut features))?;
    features.crs = decoder.prj(file)?;
    if features.crs.is_none() && decoder.options.crs.is_none() {
        decoder.notes.push(Note::NoPrj { file: file.name() });
    }
    Ok(features)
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
                $(Shape::$polygon(area) => polygons(area.rings().iter().map(|ring| path!(ring.points())).collect()),)*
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

fn polygons(rings: Vec<LineString>) -> Geometry {
    let mut rings = rings.into_iter();
    Polygon::new(rings.next().unwrap_or(LineString::empty()), rings.collect()).into()
}

fn add_attributes(table: &File, wanted: Columns, features: &mut Features) -> Result<()> {
    let records = dbase::ReaderBuilder::new()
        .with_encoding(dbase::UnicodeLossy)
        .build(table.reader())
        .and_then(|mut reader| reader.read());
    let records = records.map_err(damaged("attribute table"))?;
    if records.len() != features.count() {
        return Err(
            VectorError::RecordCount { records: records.len(), shapes: features.count() }.into()
        );
    }
    let mut columns = NamedColumns::new(wanted);
    for (row, record) in records.into_iter().enumerate() {
        for (name, value) in record {
            let text = match value {
                FieldValue::Character(text) => text.unwrap_or_default(),
                FieldValue::Numeric(Some(number)) | FieldValue::Double(number) => {
                    number.to_string()
                }
                FieldValue::Float(Some(number)) => number.to_string(),
                FieldValue::Integer(number) => number.to_string(),
                _ => String::new(),
            };
            columns.set(row, &name, &text);
        }
    }
    features.attributes = columns.finish();
    features.attributes.columns.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}
