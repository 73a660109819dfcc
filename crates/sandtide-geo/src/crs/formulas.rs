//! A projection's arithmetic, between degrees and meters.

use geo::Coord;
use proj_core::{
    CrsDef, DatumToWgs84, Ellipsoid, GeographicCrsDef, LinearUnit, ProjectedCrsDef,
    ProjectionMethod, Transform,
};

use super::projection::{Method, Parameter, Projection};
use super::world::WorldMap;

/// One of proj-core's transforms, both ways.
pub struct TwoWay {
    forward: Transform,
    backward: Transform,
}

impl TwoWay {
    pub fn new(forward: Transform) -> Option<Box<Self>> {
        Some(Box::new(Self { backward: forward.inverse().ok()?, forward }))
    }

    pub fn apply(&self, point: Coord, is_backward: bool) -> Option<Coord> {
        let transform = if is_backward { &self.backward } else { &self.forward };
        transform.convert(point.x_y()).ok().map(Coord::from)
    }
}

/// Longitude and latitude on an ellipsoid, as proj-core wants them described.
pub fn geographic(ellipsoid: Ellipsoid, tie: DatumToWgs84) -> Option<CrsDef> {
    let datum = proj_core::Datum::new(ellipsoid, tie).ok()?;
    Some(CrsDef::Geographic(GeographicCrsDef::new(0, datum, "")))
}

/// Going forward, it projects.
pub enum Formulas {
    Library(Box<TwoWay>),
    /// Both coordinates are negated, and swapped if `southing_first`.
    Southward {
        northward: Box<TwoWay>,
        southing_first: bool,
    },
    World(WorldMap),
}

impl Formulas {
    pub fn new(projection: &Projection, ellipsoid: Ellipsoid) -> Option<Self> {
        if !projection.is_understood() {
            return None;
        }
        let Some(method) = library_method(projection) else {
            return WorldMap::new(projection, ellipsoid).map(Self::World);
        };
        let ellipsoid = match projection.method {
            Method::WebMercator => Ellipsoid::sphere(ellipsoid.semi_major_axis()).ok()?,
            _ => ellipsoid,
        };
        let base = geographic(ellipsoid, DatumToWgs84::Identity)?;
        let grid = ProjectedCrsDef::new(0, base.datum().clone(), method, LinearUnit::meter(), "");
        let both = TwoWay::new(Transform::from_crs_defs(&base, &CrsDef::Projected(grid)).ok()?)?;
        let southing_first = projection.method == Method::KrovakSouth;
        if southing_first || projection.method == Method::TransverseMercatorSouth {
            // Programs disagree on which way a false origin counts then.
            let offsets = [Parameter::Easting, Parameter::Northing];
            let is_plain = offsets.into_iter().all(|offset| projection.is_neutral(offset));
            return is_plain.then_some(Self::Southward { northward: both, southing_first });
        }
        Some(Self::Library(both))
    }

    pub fn apply(&self, point: Coord, is_backward: bool) -> Option<Coord> {
        match self {
            Self::Library(both) => both.apply(point, is_backward),
            Self::Southward { northward, southing_first } => {
                let turn =
                    |at: Coord| if *southing_first { -Coord { x: at.y, y: at.x } } else { -at };
                match is_backward {
                    true => northward.apply(turn(point), true),
                    false => northward.apply(point, false).map(turn),
                }
            }
            Self::World(map) if is_backward => map.unproject(point),
            Self::World(map) => map.project(point),
        }
    }
}

#[rustfmt::skip] // A table reads best with a row on each line.
fn library_method(projection: &Projection) -> Option<ProjectionMethod> {
    use ProjectionMethod as Known;
    let [lat0, lon0, lat1, lat2, azimuth, skew, k0, h0, false_easting, false_northing] =
        Parameter::ALL.map(|parameter| projection.get(parameter));
    Some(match projection.method {
        Method::Albers => Known::AlbersEqualArea { lon0, lat0, lat1, lat2, false_easting, false_northing },
        Method::AzimuthalEqualArea => Known::LambertAzimuthalEqualArea { lon0, lat0, false_easting, false_northing },
        Method::AzimuthalEqualAreaOnSphere => Known::LambertAzimuthalEqualAreaSpherical { lon0, lat0, false_easting, false_northing },
        Method::AzimuthalEquidistant => Known::AzimuthalEquidistant { lon0, lat0, false_easting, false_northing },
        Method::Cassini => Known::CassiniSoldner { lon0, lat0, false_easting, false_northing },
        Method::ColombiaUrban => Known::ColombiaUrban { lon0, lat0, h0, false_easting, false_northing },
        Method::ConformalConic => Known::LambertConformalConic { lon0, lat0, lat1, lat2, k0, false_easting, false_northing },
        Method::DoubleStereographic => Known::ObliqueStereographic { lon0, lat0, k0, false_easting, false_northing },
        Method::EqualEarth => Known::EqualEarth { lon0, false_easting, false_northing },
        Method::Equirectangular => Known::EquidistantCylindrical { lon0, lat_ts: lat1, false_easting, false_northing },
        Method::Guam => Known::GuamProjection { lon0, lat0, false_easting, false_northing },
        Method::HotineFromCenter | Method::HotineFromOrigin => Known::HotineObliqueMercator {
            latc: lat0, lonc: lon0, azimuth, rectified_grid_angle: skew, k0, false_easting, false_northing,
            variant_b: projection.method == Method::HotineFromCenter,
        },
        Method::Krovak | Method::KrovakSouth => Known::KrovakNorthOrientated {
            lon0, lat0, co_latitude_cone_axis: azimuth, lat_pseudo_standard_parallel: lat1, k0, false_easting, false_northing,
        },
        Method::KrovakModified => Known::KrovakModifiedNorthOrientated {
            lon0, lat0, co_latitude_cone_axis: azimuth, lat_pseudo_standard_parallel: lat1, k0, false_easting, false_northing,
        },
        Method::Laborde => Known::LabordeObliqueMercator { lon0, lat0, azimuth, k0, false_easting, false_northing },
        Method::Mercator | Method::WebMercator => Known::Mercator { lon0, lat_ts: 0.0, k0, false_easting, false_northing },
        // Away from the pole, the latitude sets the scale.
        Method::PolarStereographic if projection.is_at_a_pole() || projection.is_neutral(Parameter::Scale) =>
            Known::PolarStereographic { lon0, lat_ts: lat0, k0, false_easting, false_northing },
        Method::PolarStereographicC => Known::PolarStereographicVariantC {
            lon0, lat_ts: lat0, easting_false_origin: false_easting, northing_false_origin: false_northing,
        },
        Method::Polyconic => Known::AmericanPolyconic { lon0, lat0, false_easting, false_northing },
        Method::TransverseMercator | Method::TransverseMercatorSouth =>
            Known::TransverseMercator { lon0, lat0, k0, false_easting, false_northing },
        _ => return None,
    })
}
