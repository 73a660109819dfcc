//! How EPSG, GDAL and ESRI spell methods and parameters.

use super::projection::{Method, Parameter};
use super::syntax::plain;

/// The first name of each is the one to write, which GDAL reads.
const METHODS: [(Method, &[&str]); 29] = [
    (Method::Albers, &["Albers_Conic_Equal_Area", "Albers", "Albers Equal Area"]),
    (Method::AzimuthalEqualArea, &["Lambert_Azimuthal_Equal_Area"]),
    (Method::AzimuthalEqualAreaOnSphere, &["Lambert Azimuthal Equal Area (Spherical)"]),
    (Method::AzimuthalEquidistant, &["Azimuthal_Equidistant", "Modified Azimuthal Equidistant"]),
    (Method::Cassini, &["Cassini_Soldner", "Cassini"]),
    (Method::ColombiaUrban, &["Colombia Urban", "IGAC_Plano_Cartesiano"]),
    (
        Method::ConformalConic,
        &[
            "Lambert_Conformal_Conic_2SP",
            "Lambert_Conformal_Conic_1SP",
            "Lambert_Conformal_Conic",
            "Lambert Conic Conformal (1SP)",
            "Lambert Conic Conformal (1SP variant B)",
            "Lambert Conic Conformal (2SP)",
            "Lambert Conic Conformal (2SP Michigan)",
        ],
    ),
    (
        Method::CylindricalEqualArea,
        &["Cylindrical_Equal_Area", "Lambert Cylindrical Equal Area", "Behrmann"],
    ),
    (Method::DoubleStereographic, &["Oblique_Stereographic", "Double_Stereographic"]),
    (Method::EqualEarth, &["Equal Earth"]),
    (Method::EquidistantConic, &["Equidistant_Conic"]),
    (
        Method::Equirectangular,
        &[
            "Equirectangular",
            "Equidistant Cylindrical",
            "Equidistant Cylindrical (Spherical)",
            "Plate_Carree",
        ],
    ),
    (Method::Guam, &["Guam Projection"]),
    (
        Method::HotineFromCenter,
        &[
            "Hotine_Oblique_Mercator_Azimuth_Center",
            "Hotine Oblique Mercator (variant B)",
            "Rectified_Skew_Orthomorphic_Center",
        ],
    ),
    (
        Method::HotineFromOrigin,
        &[
            "Hotine_Oblique_Mercator",
            "Hotine Oblique Mercator (variant A)",
            "Hotine_Oblique_Mercator_Azimuth_Natural_Origin",
            "Rectified_Skew_Orthomorphic_Natural_Origin",
        ],
    ),
    (Method::Krovak, &["Krovak", "Krovak (North Orientated)"]),
    (Method::KrovakModified, &["Krovak Modified (North Orientated)"]),
    (Method::KrovakSouth, &["Krovak"]),
    (Method::Laborde, &["Laborde_Oblique_Mercator"]),
    (
        Method::Mercator,
        &[
            "Mercator_1SP",
            "Mercator_2SP",
            "Mercator",
            "Mercator (variant A)",
            "Mercator (variant B)",
        ],
    ),
    (Method::Mollweide, &["Mollweide"]),
    (
        Method::PolarStereographic,
        &[
            "Polar_Stereographic",
            "Polar Stereographic (variant A)",
            "Polar Stereographic (variant B)",
            "Stereographic_North_Pole",
            "Stereographic_South_Pole",
        ],
    ),
    (Method::PolarStereographicC, &["Polar Stereographic (variant C)"]),
    (Method::Polyconic, &["Polyconic", "American Polyconic"]),
    (Method::Sinusoidal, &["Sinusoidal"]),
    (Method::Stereographic, &["Stereographic"]),
    (
        Method::TransverseMercator,
        &["Transverse_Mercator", "Gauss_Kruger", "Transverse Mercator 3D"],
    ),
    (Method::TransverseMercatorSouth, &["Transverse_Mercator_South_Orientated"]),
    (Method::WebMercator, &["Popular Visualisation Pseudo Mercator", "Mercator_Auxiliary_Sphere"]),
];

impl Method {
    pub fn named(name: &str) -> Self {
        let name = plain(name);
        let known = METHODS.into_iter().find(|(_, names)| names.iter().any(|n| plain(n) == name));
        known.map_or(Self::Other(name), |(method, _)| method)
    }

    pub fn name(&self) -> Option<&'static str> {
        METHODS.iter().find(|(method, _)| method == self).map(|(_, names)| names[0])
    }
}

impl Parameter {
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*plain(name).replace("centre", "center") {
            "latitudeoforigin"
            | "latitudeofcenter"
            | "latitudeofnaturalorigin"
            | "latitudeoffalseorigin"
            | "latitudeofprojectioncenter" => Self::Latitude,
            "centralmeridian"
            | "longitudeoforigin"
            | "longitudeofcenter"
            | "longitudeofnaturalorigin"
            | "longitudeoffalseorigin"
            | "longitudeofprojectioncenter" => Self::Longitude,
            "standardparallel1"
            | "pseudostandardparallel1"
            | "latitudeofstandardparallel"
            | "latitudeof1ststandardparallel"
            | "latitudeofpseudostandardparallel" => Self::Parallel1,
            "standardparallel2" | "latitudeof2ndstandardparallel" => Self::Parallel2,
            "azimuth"
            | "azimuthofinitialline"
            | "azimuthatprojectioncenter"
            | "colatitudeofconeaxis" => Self::Azimuth,
            "rectifiedgridangle" | "anglefromrectifiedtoskewgrid" | "xyplanerotation" => Self::Skew,
            "scalefactor"
            | "scalefactoratnaturalorigin"
            | "scalefactoratprojectioncenter"
            | "scalefactoroninitialline"
            | "scalefactoronpseudostandardparallel"
            | "ellipsoidscalingfactor" => Self::Scale,
            "height" | "projectionplaneoriginheight" => Self::Height,
            "falseeasting" | "eastingatfalseorigin" | "eastingatprojectioncenter" => Self::Easting,
            "falsenorthing" | "northingatfalseorigin" | "northingatprojectioncenter" => {
                Self::Northing
            }
            _ => return None,
        })
    }

    /// The name to write for it in a projection of this method.
    pub fn name(self, method: &Method) -> &'static str {
        use Method::*;
        let is_krovak = matches!(method, Krovak | KrovakSouth);
        let is_centered = is_krovak
            || matches!(method, Albers | AzimuthalEqualArea | AzimuthalEquidistant | Sinusoidal)
            || matches!(method, EquidistantConic | HotineFromCenter | HotineFromOrigin | Laborde);
        match (self, method) {
            (Self::Latitude, PolarStereographicC) => "Latitude of standard parallel",
            (Self::Latitude, KrovakModified) => "Latitude of projection centre",
            (Self::Longitude, KrovakModified | PolarStereographicC) => "Longitude of origin",
            (Self::Azimuth, KrovakModified) => "Co-latitude of cone axis",
            (Self::Parallel1, KrovakModified) => "Latitude of pseudo standard parallel",
            (Self::Scale, KrovakModified) => "Scale factor on pseudo standard parallel",
            (Self::Latitude, _) if is_centered => "latitude_of_center",
            (Self::Latitude, _) => "latitude_of_origin",
            (Self::Longitude, _) if is_centered => "longitude_of_center",
            (Self::Longitude, _) => "central_meridian",
            (Self::Parallel1, _) if is_krovak => "pseudo_standard_parallel_1",
            (Self::Parallel1, _) => "standard_parallel_1",
            (Self::Parallel2, _) => "standard_parallel_2",
            (Self::Azimuth, _) => "azimuth",
            (Self::Skew, _) => "rectified_grid_angle",
            (Self::Scale, _) => "scale_factor",
            (Self::Height, _) => "Projection plane origin height",
            (Self::Easting, _) => "false_easting",
            (Self::Northing, _) => "false_northing",
        }
    }
}
