//! Where things are: frames, coordinate systems, ground distances, alignment, and the cells that shapes
//! cover. It has no I/O.
//!
//! This library serves the `sandtide` command, and its interface may change in any release.
//!
//! | Task | Start at |
//! | --- | --- |
//! | Say where a grid lies | [`Frame`] |
//! | Hold a layer | [`Raster`], [`Features`] |
//! | Measure cells in meters on the ground | [`GroundSizes`] |
//! | Bring a raster onto another grid, in any system | [`Raster::align`] |
//! | Find the cells that a user's places name | [`Place`], [`Region`] |

mod align;
mod axis;
mod budget;
pub mod burn;
mod crs;
mod distance;
mod error;
mod features;
mod frame;
mod heading;
mod length;
mod note;
mod numbers;
mod picture;
mod pixel_map;
mod place;
mod raster;
mod region;
mod speed;
mod statistics;
mod time;
mod transform;
mod vertical;

pub use align::Resampling;
pub use axis::{AxisRole, Spacing};
pub use budget::Budget;
pub use crs::{Crs, CrsError, Ellipsoid, GeoKeys, Reprojection, Unit};
pub use distance::GroundSizes;
pub use error::{Error, Result};
pub use features::{
    Attributes, Column, Features, Outline, Part, column_key, is_name_column, unit_in_heading,
};
pub use frame::{Extent, Frame, bounds, tidy};
pub use geo::{Coord, Rect};
pub use heading::{degrees_in_heading, turn_of_heading};
pub use length::{coordinate_factor, height_unit, meters_in};
pub use note::{Note, Notes, Severity, excerpt};
pub use numbers::{DecimalMarks, NumberError, parse_number};
pub use picture::Picture;
pub use pixel_map::PixelMap;
pub use place::{Backdrop, Layer, Place};
pub use raster::{Metadata, Raster, Rows, Sample};
pub use region::{Marks, Region};
pub use speed::SpeedUnit;
pub use statistics::Statistics;
pub use time::{TimeStep, TimeUnit, parse_duration, split_origin};
pub use transform::{Pixel, Size, Transform};
pub use vertical::Vertical;
