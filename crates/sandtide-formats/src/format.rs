//! Which format a file is in.

use sandtide_text::decode;

use crate::raster::ASCII_KEYS;
use crate::store::File;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Tiff,
    Ascii,
    Npy,
    Png,
    MovingAi,
    Shapefile,
    /// Any other text.
    Matrix,
    Unsupported(&'static str),
}

const SIGNATURES: [(&[u8], Format); 20] = [
    (b"\0\0\x27\x0A", Format::Shapefile),
    (b"II*\0", Format::Tiff),
    (b"MM\0*", Format::Tiff),
    (b"II+\0", Format::Tiff),
    (b"MM\0+", Format::Tiff),
    (b"\x93NUMPY", Format::Npy),
    (b"\x89PNG", Format::Png),
    (b"\xFF\xD8\xFF", Format::Unsupported("JPEG")),
    (b"\0\0\0\x0CjP", Format::Unsupported("JPEG 2000")),
    (b"CDF", Format::Unsupported("NetCDF")),
    (b"\x89HDF", Format::Unsupported("NetCDF-4 or HDF5")),
    (b"\x0E\x03\x13\x01", Format::Unsupported("HDF4")),
    (b"GRIB", Format::Unsupported("GRIB")),
    (b"EHFA", Format::Unsupported("ERDAS Imagine")),
    (b"SQLite", Format::Unsupported("GeoPackage")),
    (b"<VRT", Format::Unsupported("VRT")),
    (b"DSAA", Format::Unsupported("Surfer grid")),
    (b"north:", Format::Unsupported("GRASS ASCII")),
    (b"PK\x03\x04", Format::Unsupported("ZIP (unpack it first)")),
    (b"\x1F\x8B", Format::Unsupported("gzip (unpack it first)")),
];

impl Format {
    pub fn of(file: &File) -> Result<Self> {
        match &file.start(512)?[..] {
            [] => Err(Error::Empty),
            start => Ok(Self::by_start(start)),
        }
    }

    fn by_start(start: &[u8]) -> Self {
        if let Some(&(_, format)) =
            SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
        {
            return format;
        }
        let text = decode(start).to_lowercase();
        match text.split_whitespace().next().unwrap_or_default() {
            _ if text.contains('\0') => Self::Unsupported("this binary format"),
            "type" if text.contains("octile") => Self::MovingAi,
            key if ASCII_KEYS.contains(&key) => Self::Ascii,
            _ => Self::Matrix,
        }
    }
}

pub(crate) fn unsupported(what: &str, file: &File) -> Error {
    let command = format!(
        "gdal_translate -of GTiff -ot Float64 -co COMPRESS=DEFLATE {} converted.tif",
        file.name()
    );
    Error::Unsupported { what: what.into(), command }
}
