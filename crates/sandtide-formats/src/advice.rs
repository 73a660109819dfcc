//! The GDAL commands that turn other files into ones that sandtide reads.

use crate::Error;
use crate::store::File;

const TO_TIFF: &str = "-of GTiff -ot Float64 -co COMPRESS=DEFLATE";

pub(crate) fn unsupported_raster(what: &str, file: &File) -> Error {
    Error::Unsupported { what: what.into(), command: translate(file) }
}

pub(crate) fn unsupported_vector(what: &str, file: &File) -> Error {
    Error::Unsupported { what: what.into(), command: ogr2ogr(file) }
}

pub(crate) fn unknown(file: &File) -> Error {
    Error::UnknownFormat { if_raster: translate(file), if_vector: ogr2ogr(file) }
}

pub(crate) fn translate(file: &File) -> String {
    format!("gdal_translate {TO_TIFF} {} converted.tif", quoted(&file.gdal_name()))
}

/// For a raster that is not on a grid. `dataset` is GDAL's name for it.
pub(crate) fn warp(options: &str, dataset: &str) -> String {
    format!("gdalwarp {options}{TO_TIFF} -dstnodata nan {} converted.tif", quoted(dataset))
}

fn ogr2ogr(file: &File) -> String {
    format!("ogr2ogr -f GPKG -nlt CONVERT_TO_LINEAR converted.gpkg {}", quoted(&file.gdal_name()))
}

/// A name as one word for the user's shell, which runs nothing in it.
fn quoted(name: &str) -> String {
    let name = if name.starts_with('-') { format!("./{name}") } else { name.into() };
    if name.chars().all(|character| character.is_alphanumeric() || "._-/:".contains(character)) {
        name
    } else if cfg!(windows) {
        format!("\"{}\"", name.replace('"', ""))
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}
