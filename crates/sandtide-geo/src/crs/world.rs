//! The projections of global data sets that proj-core lacks: Mollweide (population), sinusoidal
//! (MODIS), cylindrical equal-area (EASE-Grid) and equidistant conic.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

use geo::Coord;
use proj_core::Ellipsoid;

use super::projection::{Method, Parameter, Projection};

pub struct WorldMap {
    shape: Shape,
    ellipsoid: Ellipsoid,
    /// In degrees.
    central_meridian: f64,
    false_origin: Coord,
}

enum Shape {
    Mollweide,
    Sinusoidal,
    /// `radius` is that of the standard parallel.
    Cylinder {
        radius: f64,
    },
    /// `apex` is the meridian's length from the equator to the cone's tip, and `origin` to the origin.
    Cone {
        opening: f64,
        apex: f64,
        origin: f64,
    },
}

impl WorldMap {
    pub fn new(projection: &Projection, ellipsoid: Ellipsoid) -> Option<Self> {
        let [origin, first, second] =
            [Parameter::Latitude, Parameter::Parallel1, Parameter::Parallel2]
                .map(|angle| projection.get(angle).to_radians());
        let radius = |at| parallel_radius(ellipsoid, at);
        let arc = |at| meridian_arc(ellipsoid, at);
        let shape = match projection.method {
            Method::Mollweide => Shape::Mollweide,
            Method::Sinusoidal => Shape::Sinusoidal,
            Method::CylindricalEqualArea => Shape::Cylinder { radius: radius(first) },
            Method::EquidistantConic => {
                let opening = match (first - second).abs() < 1e-9 {
                    true => first.sin(),
                    false => (radius(first) - radius(second)) / (arc(second) - arc(first)),
                };
                let apex = radius(first) / opening + arc(first);
                apex.is_finite().then_some(Shape::Cone { opening, apex, origin: arc(origin) })?
            }
            _ => return None,
        };
        let [x, y] = [Parameter::Easting, Parameter::Northing].map(|each| projection.get(each));
        let central_meridian = projection.get(Parameter::Longitude);
        Some(Self { shape, ellipsoid, central_meridian, false_origin: Coord { x, y } })
    }

    pub fn project(&self, point: Coord) -> Option<Coord> {
        let east = point.x - self.central_meridian;
        let east = if east.abs() > 180.0 { east - 360.0 * (east / 360.0).round() } else { east };
        let lon = east.to_radians();
        let lat = point.y.to_radians();
        let ellipsoid = self.ellipsoid;
        let (x, y) = match self.shape {
            Shape::Mollweide => {
                let angle = solve(mollweide_area, PI * lat.sin())?;
                let half_height = SQRT_2 * ellipsoid.semi_major_axis();
                (half_height * lon / FRAC_PI_2 * angle.cos(), half_height * angle.sin())
            }
            Shape::Sinusoidal => {
                (lon * parallel_radius(ellipsoid, lat), meridian_arc(ellipsoid, lat))
            }
            Shape::Cylinder { radius } => (lon * radius, zone_area(ellipsoid, lat) / radius),
            Shape::Cone { opening, apex, origin } => {
                let reach = apex - meridian_arc(ellipsoid, lat);
                let turn = opening * lon;
                (reach * turn.sin(), apex - origin - reach * turn.cos())
            }
        };
        (point.y.abs() <= 90.0).then_some(Coord { x, y } + self.false_origin)
    }

    pub fn unproject(&self, point: Coord) -> Option<Coord> {
        let Coord { x, y } = point - self.false_origin;
        let ellipsoid = self.ellipsoid;
        let along_meridian = |length| solve(|lat| meridian_arc(ellipsoid, lat), length);
        let (lon, lat) = match self.shape {
            Shape::Mollweide => {
                let half_height = SQRT_2 * ellipsoid.semi_major_axis();
                let angle = (y / half_height).asin();
                (x * FRAC_PI_2 / (half_height * angle.cos()), (mollweide_area(angle) / PI).asin())
            }
            Shape::Sinusoidal => {
                let lat = along_meridian(y)?;
                (x / parallel_radius(ellipsoid, lat), lat)
            }
            Shape::Cylinder { radius } => {
                (x / radius, solve(|lat| zone_area(ellipsoid, lat), y * radius)?)
            }
            Shape::Cone { opening, apex, origin } => {
                let sign = opening.signum();
                let below_apex = apex - origin - y;
                let turn = (sign * x).atan2(sign * below_apex);
                (turn / opening, along_meridian(apex - sign * x.hypot(below_apex))?)
            }
        };
        let lonlat = Coord { x: lon.to_degrees() + self.central_meridian, y: lat.to_degrees() };
        (lon.abs() <= PI + 1e-6).then_some(lonlat)
    }
}

fn mollweide_area(angle: f64) -> f64 {
    2.0 * angle + (2.0 * angle).sin()
}

fn parallel_radius(ellipsoid: Ellipsoid, lat: f64) -> f64 {
    ellipsoid.n_radius(lat) * lat.cos()
}

/// The length of a meridian from the equator, by Helmert's series, which is good to a micrometer.
fn meridian_arc(ellipsoid: Ellipsoid, lat: f64) -> f64 {
    let n = ellipsoid.n();
    let n2 = n * n;
    let wave = |times: f64| (times * lat).sin();
    let series = (1.0 + n2 / 4.0 + n2 * n2 / 64.0) * lat - 1.5 * n * (1.0 - n2 / 8.0) * wave(2.0)
        + 15.0 / 16.0 * n2 * (1.0 - n2 / 4.0) * wave(4.0)
        - 35.0 / 48.0 * n2 * n * wave(6.0)
        + 315.0 / 512.0 * n2 * n2 * wave(8.0);
    ellipsoid.semi_major_axis() / (1.0 + n) * series
}

/// The area between the equator and a parallel, for each radian of longitude.
fn zone_area(ellipsoid: Ellipsoid, lat: f64) -> f64 {
    let e = ellipsoid.e();
    let sin = lat.sin();
    let stretched = if e == 0.0 { sin } else { (e * sin).atanh() / e };
    ellipsoid.b().powi(2) / 2.0 * (sin / (1.0 - (e * sin).powi(2)) + stretched)
}

/// The angle within ±90° at which an odd, rising function has a value, by the secant method.
fn solve(function: impl Fn(f64) -> f64, value: f64) -> Option<f64> {
    let greatest = function(FRAC_PI_2);
    if value.abs() > greatest * (1.0 + 1e-14) {
        return None;
    }
    let (mut low, mut high) = (-FRAC_PI_2, FRAC_PI_2);
    let mut last = 0.0;
    let mut last_miss = -value;
    let mut angle = FRAC_PI_2 * (value / greatest).clamp(-1.0, 1.0);
    for _ in 0..100 {
        let miss = function(angle) - value;
        if miss.abs() <= 1e-14 * greatest {
            return Some(angle);
        }
        (low, high) = if miss < 0.0 { (angle, high) } else { (low, angle) };
        let next = angle - miss * (angle - last) / (miss - last_miss);
        last = angle;
        last_miss = miss;
        // Where the function is nearly flat, the secant overshoots.
        angle = if low < next && next < high { next } else { low.midpoint(high) };
    }
    None
}
