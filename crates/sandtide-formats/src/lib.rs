//! Raster, vector and table formats, from bytes and to bytes. It has no access to a file system.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | Task | Start at |
//! | --- | --- |
//! | Supply files | [`Store`], [`Source`] |
//! | Read a raster, a layer or a table | [`Decoder`] |
//! | Write a raster, routes or a GeoPackage | [`encode`] |

mod advice;
mod archive;
mod bzip;
mod classes;
mod dataset;
mod decoder;
pub mod encode;
mod error;
mod format;
mod note;
mod raster;
mod road_speeds;
mod scenarios;
mod storable;
mod store;
mod table;
mod time;
mod vector;
mod workbook;
mod xml;

pub use classes::ClassRow;
pub use decoder::{Columns, Decoder, Options, RoadsWanted, Tags, Wanted};
pub use error::{
    ArchiveError, Error, NetCdfError, RasterError, Result, Setting, TableError, TimeError,
    VectorError,
};
pub use note::Note;
pub use road_speeds::SpeedRow;
pub use scenarios::ScenarioRow;
pub use storable::Storable;
pub use store::{Source, Store};
pub use time::{Series, minutes_of_dates, parse_level_curve};
