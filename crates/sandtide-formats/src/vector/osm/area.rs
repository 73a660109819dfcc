//! A study's extent in longitude and latitude.

use geo::{Coord, Intersects, Line, Rect};
use sandtide_geo::{Crs, Extent, Reprojection, bounds};

/// A way is found only if it has a node this near to the area, in degrees of latitude: about 5 km.
const MARGIN: f64 = 0.045;
/// The extent is sampled this many times each way, since its edges bend.
const SAMPLES: u32 = 32;

pub(super) struct Area {
    /// Longitudes count from this one, so that the area may cross the date line.
    meridian: f64,
    exact: Rect,
    widened: Rect,
}

impl Area {
    /// The whole Earth if there is no extent, or if that cannot be placed on it. Aligning the roads then
    /// gives the reason.
    pub fn new(extent: Option<&Extent>) -> Self {
        let earth = Rect::new((-180.0, -90.0), (180.0, 90.0));
        extent.and_then(Self::of).unwrap_or(Self { meridian: 0.0, exact: earth, widened: earth })
    }

    fn of(extent: &Extent) -> Option<Self> {
        let rect = extent.bounds;
        let center = extent.bounds.center();
        let to_lonlat = Reprojection::new(extent.crs.as_ref()?, &Crs::wgs84(), center).ok()?;
        let meridian = to_lonlat.apply(center).ok()?.x;
        let shares = || (0..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES));
        let samples = shares().flat_map(|x| {
            shares().map(move |y| rect.min() + Coord { x: x * rect.width(), y: y * rect.height() })
        });
        let exact = bounds(
            samples
                .filter_map(|point| to_lonlat.apply(point).ok())
                .map(|point| from_meridian(point, meridian)),
        )?;
        let narrowest = exact.min().y.abs().max(exact.max().y.abs()).min(89.9).to_radians().cos();
        let margin = Coord { x: MARGIN / narrowest, y: MARGIN };
        Some(Self {
            meridian,
            exact,
            widened: Rect::new(exact.min() - margin, exact.max() + margin),
        })
    }

    pub fn is_near(&self, point: Coord) -> bool {
        self.widened.intersects(&from_meridian(point, self.meridian))
    }

    pub fn touches(&self, start: Coord, end: Coord) -> bool {
        self.exact.intersects(&Line::new(
            from_meridian(start, self.meridian),
            from_meridian(end, self.meridian),
        ))
    }
}

fn from_meridian(point: Coord, meridian: f64) -> Coord {
    Coord { x: (point.x - meridian + 180.0).rem_euclid(360.0) - 180.0, y: point.y }
}
