//! A projection's method and parameters, in one form however they were spelled.

use proj_core::Ellipsoid;

use Parameter::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    Albers,
    AzimuthalEqualArea,
    AzimuthalEqualAreaOnSphere,
    AzimuthalEquidistant,
    Cassini,
    ColombiaUrban,
    ConformalConic,
    CylindricalEqualArea,
    DoubleStereographic,
    EqualEarth,
    EquidistantConic,
    Equirectangular,
    Guam,
    HotineFromCenter,
    HotineFromOrigin,
    Krovak,
    KrovakModified,
    /// Its coordinates are a southing and a westing.
    KrovakSouth,
    Laborde,
    Mercator,
    Mollweide,
    PolarStereographic,
    PolarStereographicC,
    Polyconic,
    Sinusoidal,
    /// Computed only at a pole or on a sphere, where it equals another method.
    Stereographic,
    TransverseMercator,
    /// Its coordinates are a westing and a southing.
    TransverseMercatorSouth,
    WebMercator,
    /// One that is not computed, by its name and whatever else sets it apart.
    Other(String),
}

/// Angles are in degrees, and lengths in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    /// Of the origin. In a polar stereographic projection, where the scale is stated.
    Latitude,
    Longitude,
    Parallel1,
    Parallel2,
    Azimuth,
    /// The angle from the rectified grid to the skew one.
    Skew,
    Scale,
    Height,
    Easting,
    Northing,
}

impl Parameter {
    pub const ALL: [Self; 10] = [
        Latitude, Longitude, Parallel1, Parallel2, Azimuth, Skew, Scale, Height, Easting, Northing,
    ];

    pub fn is_length(self) -> bool {
        matches!(self, Height | Easting | Northing)
    }

    pub fn is_angle(self) -> bool {
        self != Scale && !self.is_length()
    }

    fn neutral(self) -> f64 {
        if self == Scale { 1.0 } else { 0.0 }
    }

    /// To about a centimeter on the ground, since files round their parameters.
    fn agrees(self, a: f64, b: f64) -> bool {
        match self {
            Scale => (a - b).abs() < 2e-9,
            _ if self.is_length() => (a - b).abs() < 0.01,
            _ => ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs() < 1e-7,
        }
    }
}

impl Method {
    /// The parameters that its formulas read.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        let own: &[Parameter] = match self {
            Self::EqualEarth | Self::Mollweide | Self::Sinusoidal => &[],
            Self::Mercator | Self::WebMercator => &[Scale],
            Self::CylindricalEqualArea | Self::Equirectangular => &[Parallel1],
            Self::AzimuthalEqualArea
            | Self::AzimuthalEqualAreaOnSphere
            | Self::AzimuthalEquidistant
            | Self::Cassini
            | Self::Guam
            | Self::PolarStereographicC
            | Self::Polyconic => &[Latitude],
            Self::ColombiaUrban => &[Latitude, Height],
            Self::DoubleStereographic
            | Self::PolarStereographic
            | Self::Stereographic
            | Self::TransverseMercator
            | Self::TransverseMercatorSouth => &[Latitude, Scale],
            Self::Albers | Self::EquidistantConic => &[Latitude, Parallel1, Parallel2],
            Self::ConformalConic => &[Latitude, Parallel1, Parallel2, Scale],
            Self::Laborde => &[Latitude, Azimuth, Scale],
            Self::HotineFromCenter | Self::HotineFromOrigin => &[Latitude, Azimuth, Skew, Scale],
            Self::Krovak | Self::KrovakModified | Self::KrovakSouth => {
                &[Latitude, Azimuth, Parallel1, Scale]
            }
            Self::Other(_) => &[Latitude, Parallel1, Parallel2, Azimuth, Skew, Scale, Height],
        };
        own.iter().copied().chain([Longitude, Easting, Northing])
    }
}

#[derive(Clone, Debug)]
pub struct Projection {
    pub method: Method,
    values: [Option<f64>; Parameter::ALL.len()],
}

impl Projection {
    pub fn new(
        method: Method,
        stated: impl IntoIterator<Item = (Parameter, f64)>,
        ellipsoid: Ellipsoid,
    ) -> Self {
        let mut projection = Self { method, values: Default::default() };
        for (parameter, value) in stated {
            projection.set(parameter, value);
        }
        projection.unify_method(ellipsoid);
        projection.unify_parameters(ellipsoid);
        projection
    }

    pub fn get(&self, parameter: Parameter) -> f64 {
        self.values[parameter as usize].unwrap_or(parameter.neutral())
    }

    pub fn is_neutral(&self, parameter: Parameter) -> bool {
        parameter.agrees(self.get(parameter), parameter.neutral())
    }

    /// Whether the method reads every parameter that is stated. Ignoring one would misplace points.
    pub fn is_understood(&self) -> bool {
        let is_read = |parameter| self.method.parameters().any(|read| read == parameter);
        !matches!(self.method, Method::Other(_))
            && Parameter::ALL.into_iter().all(|each| is_read(each) || self.is_neutral(each))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.method == other.method && self.has_parameters_of(other)
    }

    /// A cone's two parallels may come in either order.
    pub fn has_parameters_of(&self, other: &Self) -> bool {
        let mut swapped = other.clone();
        swapped.values.swap(Parallel1 as usize, Parallel2 as usize);
        [other, &swapped].into_iter().any(|other| {
            Parameter::ALL.into_iter().all(|each| each.agrees(self.get(each), other.get(each)))
        })
    }

    pub fn is_at_a_pole(&self) -> bool {
        Latitude.agrees(self.get(Latitude).abs(), 90.0)
    }

    fn set(&mut self, parameter: Parameter, value: f64) {
        self.values[parameter as usize] = Some(value);
    }

    fn take(&mut self, parameter: Parameter) -> Option<f64> {
        self.values[parameter as usize].take()
    }

    fn fall_back(&mut self, parameter: Parameter, on: Parameter) {
        let value = self.take(parameter).unwrap_or(self.get(on));
        self.set(parameter, value);
    }

    fn unify_method(&mut self, ellipsoid: Ellipsoid) {
        let on_sphere = ellipsoid.flattening() == 0.0;
        self.method = match self.method {
            Method::Stereographic if self.is_at_a_pole() => Method::PolarStereographic,
            Method::Stereographic if on_sphere => Method::DoubleStereographic,
            Method::AzimuthalEqualAreaOnSphere if on_sphere => Method::AzimuthalEqualArea,
            Method::Mercator if on_sphere && ellipsoid.semi_major_axis() == 6_378_137.0 => {
                Method::WebMercator
            }
            // ESRI turns the axes around with a negative scale.
            Method::TransverseMercator if self.get(Scale) < 0.0 => {
                self.set(Scale, -self.get(Scale));
                Method::TransverseMercatorSouth
            }
            _ => return,
        };
    }

    fn unify_parameters(&mut self, ellipsoid: Ellipsoid) {
        match self.method {
            Method::ConformalConic => {
                self.fall_back(Parallel1, Latitude);
                self.fall_back(Parallel2, Parallel1);
            }
            Method::HotineFromCenter | Method::HotineFromOrigin => self.fall_back(Skew, Azimuth),
            Method::Mercator | Method::WebMercator if !self.is_neutral(Parallel1) => {
                let (sin, cos) = self.take(Parallel1).unwrap_or(0.0).to_radians().sin_cos();
                let e2 = if self.method == Method::Mercator { ellipsoid.e2() } else { 0.0 };
                self.set(Scale, cos / (1.0 - e2 * sin * sin).sqrt());
            }
            Method::PolarStereographic | Method::PolarStereographicC => {
                self.fall_back(Parallel1, Latitude);
                self.values[Latitude as usize] = self.take(Parallel1);
            }
            _ => {}
        }
    }
}
