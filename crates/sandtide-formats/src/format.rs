//! Which format a file is in.

use sandtide_text::decode;

use crate::raster::ASCII_KEYS;
use crate::store::File;
use crate::{Error, Result, xml};

/// This many bytes tell a file's format.
const START: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Tiff,
    Ascii,
    Npy,
    Png,
    /// Read only as a picture, since programs differ on its exact values.
    Jpeg,
    NetCdf,
    MovingAi,
    Shapefile,
    GeoPackage,
    GeoJson,
    Kml,
    OsmPbf,
    OsmXml,
    /// As Overpass writes it.
    OsmJson,
    GraphMl,
    Zip,
    /// Excel's, which is a zip.
    Workbook,
    Bzip2,
    /// A model's mesh, in a format of its own.
    Mesh(&'static str),
    /// A workbook of Excel before 2007, or another such document.
    OldOffice,
    /// Any other text: a matrix, or a list of points.
    Table,
    /// One that only GDAL reads.
    OtherRaster(&'static str),
    /// One that only GDAL reads.
    OtherVector(&'static str),
    /// An archive that is not a zip.
    Packed(&'static str),
    Unknown,
}

const SIGNATURES: &[(&[u8], Format)] = &[
    (b"II*\0", Format::Tiff),
    (b"MM\0*", Format::Tiff),
    (b"II+\0", Format::Tiff),
    (b"MM\0+", Format::Tiff),
    (b"\x93NUMPY", Format::Npy),
    (b"\x89PNG", Format::Png),
    (b"CDF\x01", Format::NetCdf),
    (b"CDF\x02", Format::NetCdf),
    (b"CDF\x05", Format::NetCdf),
    (b"\x89HDF", Format::NetCdf),
    (b"\0\0\x27\x0A", Format::Shapefile),
    (b"SQLite format", Format::GeoPackage),
    (b"PK\x03\x04", Format::Zip),
    (b"PK\x05\x06", Format::Zip),
    (b"\xFF\xD8\xFF", Format::Jpeg),
    (b"\0\0\0\x0CjP", Format::OtherRaster("JPEG 2000")),
    (b"\x0E\x03\x13\x01", Format::OtherRaster("HDF4")),
    (b"GRIB", Format::OtherRaster("GRIB")),
    (b"EHFA", Format::OtherRaster("ERDAS Imagine")),
    (b"DSAA", Format::OtherRaster("a Surfer grid")),
    (b"DSBB", Format::OtherRaster("a Surfer grid")),
    (b"DSRB", Format::OtherRaster("a Surfer grid")),
    (b"north:", Format::OtherRaster("GRASS ASCII")),
    (b"fgb\x03", Format::OtherVector("FlatGeobuf")),
    (b"PAR1", Format::OtherVector("Parquet")),
    (b"!table", Format::OtherVector("MapInfo")),
    (b"\x1E{", Format::OtherVector("a GeoJSON sequence")),
    (b"\x1F\x8B", Format::Packed("gzip")),
    (b"BZh", Format::Bzip2),
    (b"\xD0\xCF\x11\xE0", Format::OldOffice),
    (b"MESH2D", Format::Mesh("SMS or TUFLOW")),
    (b"\xFD7zXZ", Format::Packed("xz")),
    (b"7z\xBC\xAF", Format::Packed("7-Zip")),
    (b"Rar!", Format::Packed("RAR")),
];

impl Format {
    pub fn of(file: &File) -> Result<Self> {
        let start = file.start(START)?;
        if start.is_empty() {
            return Err(Error::Empty);
        }
        Ok(match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
            Some(&(_, format)) => format,
            None if start.get(6..15) == Some(b"OSMHeader") => Self::OsmPbf,
            None if is_selafin(&start) => Self::Mesh("TELEMAC"),
            None => Self::of_text(decode(&start).trim_start()),
        })
    }

    fn of_text(text: &str) -> Self {
        let mut words = text.split_whitespace().map(str::to_lowercase);
        let [first, second, third] = [(); 3].map(|()| words.next().unwrap_or_default());
        match [&*first, &*second, &*third] {
            _ if is_binary(text) => Self::Unknown,
            _ if text.starts_with('{') && is_overpass(text) => Self::OsmJson,
            _ if text.starts_with('{') => Self::GeoJson,
            _ if text.starts_with('<') => match xml::root(text).as_deref() {
                Some("kml") => Self::Kml,
                Some("osm") => Self::OsmXml,
                Some("graphml") => Self::GraphMl,
                Some("VRTDataset") => Self::OtherRaster("VRT"),
                Some("gpx") => Self::OtherVector("GPX"),
                Some("FeatureCollection") => Self::OtherVector("GML"),
                Some(_) => Self::Unknown,
                None => Self::Table,
            },
            ["type", "octile", _] => Self::MovingAi,
            ["0", "section", _] => Self::OtherVector("DXF"),
            ["version", _, "charset"] => Self::OtherVector("MapInfo"),
            [key, ..] if ASCII_KEYS.contains(&key) => Self::Ascii,
            _ => Self::Table,
        }
    }
}

/// Its first record is a title of 80 bytes, with that length on both sides.
fn is_selafin(start: &[u8]) -> bool {
    let has_frame =
        |length: [u8; 4]| start.starts_with(&length) && start.get(84..88) == Some(&length);
    has_frame(80_u32.to_be_bytes()) || has_frame(80_u32.to_le_bytes())
}

/// A stray NUL alone does not make text binary. The table's reader tells of that.
fn is_binary(text: &str) -> bool {
    let start = || text.chars().take(512);
    let is_code = |character: char| character.is_control() && !"\0\t\n\r".contains(character);
    let is_stray = start().filter(|&character| character == '\0').count() * 2 <= start().count();
    start().any(|character| character == '\0') && (start().any(is_code) || !is_stray)
}

/// Overpass lists its elements before anything that GeoJSON would have.
fn is_overpass(json: &str) -> bool {
    json.split_once("\"elements\"").is_some_and(|(before, _)| !before.contains("\"type\""))
}
