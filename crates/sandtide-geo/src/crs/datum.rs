//! What longitudes and latitudes are measured on.

use proj_core::{Ellipsoid, HelmertParams, ellipsoid};

use super::syntax::plain;

/// The EPSG code of the datum WGS 84.
pub const WGS84: u32 = 6326;
/// The meridian of Paris, in degrees.
pub const PARIS: f64 = 2.337_229_17;
const FERRO: f64 = east(-17.0, -40.0, 0.0);
const JAKARTA: f64 = east(106.0, 48.0, 27.79);
const LISBON: f64 = east(-9.0, -7.0, -54.862);

/// The EPSG datums that do not count from Greenwich, which proj-core's registry does not tell.
/// Each has its meridian, and the code of the same datum counted from Greenwich, if there is one.
const MERIDIANS: [(u32, f64, Option<u32>); 27] = [
    (1055, FERRO, Some(1052)),
    (1188, FERRO, None),
    (1189, FERRO, None),
    (6801, east(7.0, 26.0, 22.5), Some(6149)),
    (6802, east(-74.0, -4.0, -51.3), Some(6218)),
    (6803, LISBON, Some(6207)),
    (6804, JAKARTA, Some(6257)),
    (6805, FERRO, Some(6312)),
    (6806, east(12.0, 27.0, 8.4), Some(6265)),
    (6807, PARIS, Some(6275)),
    (6808, JAKARTA, Some(6280)),
    (6809, east(4.0, 22.0, 4.71), Some(6215)),
    (6810, PARIS, Some(6297)),
    (6811, PARIS, Some(6304)),
    (6813, JAKARTA, Some(6211)),
    (6814, east(18.0, 3.0, 29.8), Some(6308)),
    (6815, east(23.0, 42.0, 58.815), Some(6120)),
    (6816, PARIS, Some(6223)),
    (6817, east(10.0, 43.0, 22.5), Some(6273)),
    (6818, FERRO, Some(6156)),
    (6819, PARIS, Some(6307)),
    (6820, JAKARTA, Some(6613)),
    (6821, PARIS, Some(6671)),
    (6901, east(2.0, 20.0, 13.95), None),
    (6902, PARIS, None),
    (6903, east(-3.0, -41.0, -14.55), None),
    (6904, LISBON, Some(6666)),
];

const fn east(degrees: f64, minutes: f64, seconds: f64) -> f64 {
    degrees + minutes / 60.0 + seconds / 3600.0
}

#[derive(Clone, Debug)]
pub struct Datum {
    /// Its EPSG code.
    pub code: Option<u32>,
    pub name: String,
    pub ellipsoid: Ellipsoid,
    /// Where longitudes start, in degrees east of Greenwich.
    pub meridian: f64,
    /// The shift that the file itself states.
    pub to_wgs84: Option<HelmertParams>,
}

impl Datum {
    pub fn unnamed(ellipsoid: Ellipsoid) -> Self {
        Self { code: None, name: "unknown".into(), ellipsoid, meridian: 0.0, to_wgs84: None }
    }

    pub fn from_epsg(code: u32) -> Option<Self> {
        let ellipsoid = proj_core::lookup_datum_epsg(code)?.ellipsoid();
        let meridian = MERIDIANS.iter().find(|row| row.0 == code).map_or(0.0, |row| row.1);
        Some(Self { code: Some(code), meridian, ..Self::unnamed(ellipsoid) })
    }

    /// Its code, whichever meridian it counts from.
    pub fn family(&self) -> Option<u32> {
        self.code.map(family)
    }

    /// Whether a place has the same latitude and Greenwich longitude on both.
    pub fn is_same(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (self.family(), other.family()) {
            return ours == theirs;
        }
        same_ellipsoid(self.ellipsoid, other.ellipsoid)
            && match (self.to_wgs84, other.to_wgs84) {
                (Some(ours), Some(theirs)) => same_shift(&ours, &theirs),
                _ if self.is_named() && other.is_named() => self.plain_name() == other.plain_name(),
                // A bare ellipsoid is taken to be the other's datum, unless it stands for WGS 84.
                (None, None) => !self.has_global_ellipsoid() || self.code == other.code,
                _ => false,
            }
    }

    /// Whether its ellipsoid is GRS 80 or WGS 84, as that of nearly every modern datum is.
    pub fn has_global_ellipsoid(&self) -> bool {
        same_ellipsoid(self.ellipsoid, ellipsoid::WGS84)
    }

    /// Whether it is a sphere of about the Earth's size, and no datum of a survey.
    pub fn is_bare_sphere(&self) -> bool {
        let radius = self.ellipsoid.semi_major_axis();
        self.code.is_none() && self.ellipsoid.b() == radius && (6.35e6..6.39e6).contains(&radius)
    }

    fn is_named(&self) -> bool {
        let name = self.plain_name();
        self.code.is_some() || !["unknown", "unnamed", "notspec"].iter().any(|w| name.contains(w))
    }

    /// The same in ESRI's spelling and OGC's.
    fn plain_name(&self) -> String {
        plain(self.name.trim_start_matches("D_")).replace("datum", "")
    }
}

/// The code of the same datum counted from Greenwich, or else this one.
pub fn family(code: u32) -> u32 {
    MERIDIANS.iter().find(|row| row.0 == code).and_then(|row| row.2).unwrap_or(code)
}

/// An inverse flattening of 0 means a sphere.
pub fn ellipsoid(semi_major: f64, inverse_flattening: f64) -> Option<Ellipsoid> {
    match inverse_flattening {
        0.0 => Ellipsoid::sphere(semi_major).ok(),
        _ => Ellipsoid::from_a_rf(semi_major, inverse_flattening).ok(),
    }
}

/// To 5 cm, since files round the flattening.
pub fn same_ellipsoid(a: Ellipsoid, b: Ellipsoid) -> bool {
    (a.semi_major_axis() - b.semi_major_axis()).hypot(a.b() - b.b()) < 0.05
}

/// From three or seven terms, in the order and units of `TOWGS84`.
pub fn shift(terms: &[f64]) -> Option<HelmertParams> {
    match *terms {
        [x, y, z] => HelmertParams::translation(x, y, z).ok(),
        [x, y, z, rx, ry, rz, scale] => HelmertParams::new(x, y, z, rx, ry, rz, scale).ok(),
        _ => None,
    }
}

pub fn terms(shift: &HelmertParams) -> [f64; 7] {
    [shift.dx(), shift.dy(), shift.dz(), shift.rx(), shift.ry(), shift.rz(), shift.ds()]
}

pub fn same_shift(a: &HelmertParams, b: &HelmertParams) -> bool {
    terms(a).into_iter().zip(terms(b)).all(|(a, b)| (a - b).abs() < 1e-3)
}
