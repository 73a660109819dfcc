//! Raster, vector and table formats, from bytes and to bytes. It has no access to a file system.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | Task | Start at |
//! | --- | --- |
//! | Supply files | [`Store`], [`Source`] |
//! | Read a raster, a layer or a table | [`Decoder`] |
//! | Write a raster or routes | [`encode`] |

mod classes;
mod decoder;
pub mod encode;
mod error;
mod format;
mod level_curve;
mod note;
mod raster;
mod series;
mod store;
mod table;
mod vector;

pub use classes::ClassRow;
pub use decoder::{Columns, Decoder, Options, Wanted};
pub use encode::Storable;
pub use error::{Error, RasterError, Result, Setting, TableError, TimeError, VectorError};
pub use level_curve::parse_level_curve;
pub use note::Note;
pub use series::Series;
pub use store::{Source, Store};
