//! Coordinate reference systems.
//!
//! A code (`registry`), well-known text (`wkt_read`) and GeoTIFF keys (`geokeys`) are each read once
//! into a `System`: a `datum`, a `projection` and a unit, in one form however they were spelled. A
//! [`Reprojection`] unprojects (`formulas`), changes the datum (`shift`) and projects again. The EPSG
//! tables and nearly all of the arithmetic are proj-core's.

mod datum;
mod error;
mod formulas;
mod geokeys;
mod names;
mod projection;
mod registry;
mod reproject;
mod shift;
mod syntax;
#[cfg(test)]
mod tests;
mod wkt_read;
mod wkt_write;
mod world;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use geo::Coord;

pub use error::CrsError;
pub use geokeys::GeoKeys;
pub use reproject::{Ellipsoid, Reprojection};

use datum::Datum;
use projection::{Method, Projection};

/// The unit of a system's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// An angle of this many degrees.
    Degrees(f64),
    /// A length of this many meters.
    Meters(f64),
    /// The file does not say.
    Unknown,
}

/// A coordinate reference system. It parses from `EPSG:N` or a bare code, and is cheap to clone.
///
/// Even one whose projection sandtide cannot compute is kept, and written to the outputs. Of a
/// vertical part, only the unit is kept.
#[derive(Clone)]
pub struct Crs(Arc<System>);

#[derive(Clone)]
struct System {
    name: String,
    epsg: Option<u32>,
    unit: Unit,
    height_unit: Option<f64>,
    /// `None` if it is not known where on Earth the coordinates are.
    definition: Option<Definition>,
    /// The horizontal part, as it was read.
    wkt: Option<String>,
    /// Whether that text is in the first version, which a `.prj` needs.
    has_older_wkt: bool,
    /// As they were read, so that they are written back unchanged.
    keys: Option<GeoKeys>,
}

#[derive(Clone, Debug)]
struct Definition {
    datum: Datum,
    /// `None` for longitude and latitude.
    projection: Option<Projection>,
}

impl Crs {
    /// WGS 84 longitude and latitude.
    pub fn wgs84() -> Self {
        Self::from_epsg(4326).expect("the registry has it")
    }

    /// The system with this EPSG code, if sandtide knows it.
    pub fn from_epsg(code: u32) -> Option<Self> {
        registry::system(code).map(|system| Self(Arc::new(system)))
    }

    /// A system from well-known text, in OGC's two versions or ESRI's dialect. It may be compound or
    /// bound. One that equals an EPSG system gets its code, and one that contradicts its code loses it.
    ///
    /// # Errors
    ///
    /// If the text has no horizontal system, is cut short, is nested more than 32 deep, or is longer
    /// than 60,000 bytes.
    pub fn from_wkt(wkt: &str) -> Result<Self, CrsError> {
        Ok(Self(Arc::new(registry::identify(wkt_read::read(wkt)?))))
    }

    /// The EPSG code of its horizontal part, if that is known.
    pub fn epsg(&self) -> Option<u32> {
        self.0.epsg
    }

    /// The name of its horizontal part.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its horizontal part as well-known text for a `.prj`. `None` if it came from GeoTIFF keys that
    /// are not wholly understood.
    pub fn wkt(&self) -> Option<String> {
        let rewritten = if self.0.has_older_wkt { None } else { wkt_write::write(&self.0) };
        rewritten.or_else(|| self.0.wkt.clone())
    }

    /// The unit of its coordinates.
    pub fn unit(&self) -> Unit {
        self.0.unit
    }

    /// 360 degrees in its unit, if that is an angle.
    pub fn full_turn(&self) -> Option<f64> {
        match self.0.unit {
            Unit::Degrees(degrees) => Some(360.0 / degrees),
            _ => None,
        }
    }

    /// Whether it is the Mercator projection of web maps, whose meters are far from true.
    pub fn is_web_mercator(&self) -> bool {
        let projection = self.0.definition.as_ref().and_then(|own| own.projection.as_ref());
        projection.is_some_and(|projection| projection.method == Method::WebMercator)
    }

    /// The meters in the unit of its heights, if it declares a vertical part.
    pub fn height_unit(&self) -> Option<f64> {
        self.0.height_unit
    }

    /// How GDAL's commands are told of it, as one word for a POSIX shell.
    pub fn for_gdal(&self) -> String {
        match (self.0.epsg, self.wkt()) {
            (Some(code), _) => format!("EPSG:{code}"),
            (None, Some(wkt)) => {
                format!("'{}'", wkt.replace('\'', r"'\''").replace(['\r', '\n'], ""))
            }
            (None, None) => "SYSTEM".into(),
        }
    }

    /// Whether the two put these points within 2 cm of each other, however they are spelled.
    pub fn agrees_with(&self, other: &Self, points: &[Coord]) -> bool {
        let tolerance = if self.full_turn().is_some() { 2e-7 } else { 0.02 };
        let near = points.first().copied().unwrap_or(Coord { x: f64::NAN, y: f64::NAN });
        let Ok(reprojection) = Reprojection::new(self, other, near) else { return false };
        let stays = |&point: &Coord| {
            reprojection.apply(point).is_ok_and(|moved| {
                let Coord { x, y } = moved - point;
                let turns = self.full_turn().map_or(0.0, |turn| (x / turn).round() * turn);
                (x - turns).hypot(y) < tolerance
            })
        };
        reprojection.is_identity() || points.iter().all(stays)
    }
}

impl Unit {
    fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Degrees(a), Self::Degrees(b)) | (Self::Meters(a), Self::Meters(b)) => {
                (a / b - 1.0).abs() < 1e-9
            }
            _ => self == other,
        }
    }
}

impl Definition {
    fn new(datum: Datum, projection: Option<Projection>) -> Self {
        // Older spellings of Web Mercator put its sphere in the datum, but it is on WGS 84.
        let is_web = projection.as_ref().is_some_and(|own| own.method == Method::WebMercator);
        let wgs84 = Datum::from_epsg(datum::WGS84);
        let is_on_sphere =
            datum.ellipsoid.flattening() == 0.0 && datum.ellipsoid.semi_major_axis() == 6_378_137.0;
        Self { datum: wgs84.filter(|_| is_web && is_on_sphere).unwrap_or(datum), projection }
    }
}

impl System {
    fn unplaced(name: &str, unit: Unit) -> Self {
        Self {
            name: name.into(),
            epsg: None,
            unit,
            height_unit: None,
            definition: None,
            wkt: None,
            has_older_wkt: false,
            keys: None,
        }
    }

    fn is_spelled_like(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && a == b
        }
        // The text leaves out the shift of a bound system.
        let shift = |system: &Self| system.definition.as_ref().and_then(|own| own.datum.to_wgs84);
        same(&self.epsg, &other.epsg)
            || same(&self.wkt, &other.wkt) && shift(self) == shift(other)
            || same(&self.keys, &other.keys)
    }

    /// Whether both give the same coordinates to a longitude and latitude on their own datums.
    fn has_layout_of(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.definition, &other.definition) else {
            return false;
        };
        let same_projection = match (&ours.projection, &theirs.projection) {
            (Some(ours), Some(theirs)) => ours.is_same(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        same_projection
            && self.unit.is_same(other.unit)
            && (ours.datum.meridian - theirs.datum.meridian).abs() < 1e-7
            && datum::same_ellipsoid(ours.datum.ellipsoid, theirs.datum.ellipsoid)
    }
}

impl FromStr for Crs {
    type Err = CrsError;

    fn from_str(text: &str) -> Result<Self, CrsError> {
        let code = text.trim().to_uppercase();
        let code = code.strip_prefix("EPSG:").unwrap_or(&code).parse();
        let code = code.map_err(|_| CrsError::NotCode(text.into()))?;
        Self::from_epsg(code).ok_or(CrsError::UnknownCode(code))
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.epsg {
            Some(code) => write!(f, "EPSG:{code}"),
            None => f.write_str(&self.0.name),
        }
    }
}

impl fmt::Debug for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Crs({self}, {})", self.wkt().unwrap_or_default())
    }
}
