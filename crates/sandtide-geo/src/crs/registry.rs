//! The EPSG systems: from a code to its meaning, and back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use proj_core::{CrsDef, Ellipsoid, ProjectionMethod};

use super::datum::{self, Datum};
use super::projection::{Method, Parameter, Projection};
use super::syntax::plain;
use super::{Definition, System, Unit, wkt_read};

/// The systems that proj-core lacks or has without their axes: a code and its text on each line.
const SUPPLEMENT: &str = include_str!("supplement.txt");
/// On each line, a datum's code, its name and that of its meridian.
const DATUM_NAMES: &str = include_str!("datum_names.txt");
/// The geographic systems whose unit is the grad, which proj-core's registry does not tell.
const IN_GRADS: [u32; 6] = [4807, 4810, 4811, 4816, 4821, 4901];

/// The codes of the current horizontal systems in proj-core, by their datum's family.
static BY_DATUM: LazyLock<BTreeMap<u32, Vec<u32>>> = LazyLock::new(|| {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for known in (2000..32767).filter_map(proj_core::lookup_epsg) {
        if known.is_horizontal_2d() {
            index.entry(datum::family(known.datum().epsg())).or_default().push(known.epsg());
        }
    }
    index
});

/// The supplement's systems that are not deprecated.
static CURRENT_SUPPLEMENT: LazyLock<Vec<System>> = LazyLock::new(|| {
    let lines = SUPPLEMENT.lines().skip(1).take_while(|line| !line.starts_with('#'));
    lines.filter_map(from_supplement).collect()
});

/// The system with this code. Of a compound one, that is its horizontal part and its height's unit.
pub fn system(code: u32) -> Option<System> {
    // These two have axes that proj-core cannot state.
    let known = proj_core::lookup_epsg(code).filter(|_| !matches!(code, 8044 | 8045));
    let Some(known) = known else {
        let start = format!("{code} ");
        return from_supplement(SUPPLEMENT.lines().find(|line| line.starts_with(&start))?);
    };
    let (unit, projection) = match &known {
        CrsDef::Compound(compound) => {
            let height_unit = Some(compound.vertical_crs().linear_unit_to_meter());
            return Some(System { height_unit, ..system(compound.horizontal().epsg())? });
        }
        CrsDef::Geocentric(_) => {
            let unplaced = System::unplaced(known.name(), Unit::Meters(1.0));
            return Some(System { epsg: Some(code), ..unplaced });
        }
        CrsDef::Geographic(_) if IN_GRADS.contains(&code) => (Unit::Degrees(0.9), None),
        CrsDef::Geographic(_) => (Unit::Degrees(1.0), None),
        CrsDef::Projected(projected) => (
            Unit::Meters(projected.linear_unit_to_meter()),
            Some(projection(projected.method(), known.datum().ellipsoid())),
        ),
    };
    let definition = Some(Definition::new(Datum::from_epsg(known.datum().epsg())?, projection));
    Some(System { epsg: Some(code), definition, ..System::unplaced(known.name(), unit) })
}

fn from_supplement(line: &str) -> Option<System> {
    let (code, text) = line.split_once(' ')?;
    Some(System { epsg: code.parse().ok(), ..wkt_read::read(text).ok()? })
}

/// Checks the code that a system claims, or finds the one that it lacks.
pub fn identify(mut stated: System) -> System {
    let known = match stated.epsg.map(system) {
        // A code that is newer than the registry.
        Some(None) => return stated,
        Some(Some(claimed)) if !contradicts(&stated, &claimed) => Some(claimed),
        _ => {
            stated.epsg = None;
            search(&stated)
        }
    };
    let Some(mut known) = known else { return stated };
    if let (Some(ours), Some(theirs)) = (&stated.definition, &mut known.definition) {
        theirs.datum.to_wgs84 = ours.datum.to_wgs84;
    }
    System { height_unit: stated.height_unit.or(known.height_unit), ..known }
}

/// Whether a text was edited and kept its code. Methods that differ prove nothing, since the older
/// version has one name for several.
fn contradicts(stated: &System, claimed: &System) -> bool {
    let (Some(ours), Some(theirs)) = (&stated.definition, &claimed.definition) else {
        return false;
    };
    let differs = match (&ours.projection, &theirs.projection) {
        (Some(ours), Some(theirs)) => ours.is_understood() && !ours.has_parameters_of(theirs),
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    };
    differs
        || !stated.unit.is_same(claimed.unit)
        || !datum::same_ellipsoid(ours.datum.ellipsoid, theirs.datum.ellipsoid)
}

fn search(stated: &System) -> Option<System> {
    let family = stated.definition.as_ref()?.datum.family()?;
    let is_same = |known: &System| {
        let datum = known.definition.as_ref().and_then(|known| known.datum.family());
        datum == Some(family) && known.has_layout_of(stated)
    };
    let registered = BY_DATUM.get(&family).into_iter().flatten().filter_map(|&code| system(code));
    // Some systems differ only in their names, or in the order of their axes.
    let name = letter_pairs(&stated.name);
    let rank = |known: &System| letter_pairs(&known.name).symmetric_difference(&name).count();
    let found = registered.filter(is_same).min_by_key(rank);
    found.or_else(|| CURRENT_SUPPLEMENT.iter().find(|known| is_same(known)).cloned())
}

/// Names that are alike share most of these.
fn letter_pairs(name: &str) -> BTreeSet<[u8; 2]> {
    plain(name).as_bytes().array_windows().copied().collect()
}

/// The name of the geographic system on a datum.
pub fn geographic_name(datum: &Datum) -> Option<String> {
    let systems =
        BY_DATUM.get(&datum.family()?)?.iter().copied().filter_map(proj_core::lookup_epsg);
    let own = systems.filter(|own| own.is_geographic() && Some(own.datum().epsg()) == datum.code);
    own.map(|own| own.name().to_string()).min_by_key(String::len)
}

/// The names by which other programs know a datum and its meridian.
pub fn datum_names(code: u32) -> Option<(&'static str, &'static str)> {
    let start = format!("{code} ");
    DATUM_NAMES.lines().find_map(|line| line.strip_prefix(&start))?.split_once('|')
}

/// The ellipsoid with this EPSG code.
pub fn ellipsoid(code: u32) -> Option<Ellipsoid> {
    let has_it = |&datum: &u32| proj_core::lookup_ellipsoid_code_for_datum(datum) == Some(code);
    Some(Datum::from_epsg((1024..7000).find(has_it)?)?.ellipsoid)
}

#[rustfmt::skip] // A table reads best with a row on each line.
fn projection(known: ProjectionMethod, ellipsoid: Ellipsoid) -> Projection {
    use ProjectionMethod as Known;
    // The values come in the order of `Method::parameters`.
    let new = |method: Method, values: &[f64]| {
        let stated = method.parameters().zip(values.iter().copied());
        Projection::new(method, stated, ellipsoid)
    };
    match known {
        Known::WebMercator => new(Method::WebMercator, &[]),
        Known::AlbersEqualArea { lon0, lat0, lat1, lat2, false_easting: x, false_northing: y } =>
            new(Method::Albers, &[lat0, lat1, lat2, lon0, x, y]),
        Known::AmericanPolyconic { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::Polyconic, &[lat0, lon0, x, y]),
        Known::AzimuthalEquidistant { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::AzimuthalEquidistant, &[lat0, lon0, x, y]),
        Known::CassiniSoldner { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::Cassini, &[lat0, lon0, x, y]),
        Known::ColombiaUrban { lon0, lat0, h0, false_easting: x, false_northing: y } =>
            new(Method::ColombiaUrban, &[lat0, h0, lon0, x, y]),
        Known::EqualEarth { lon0, false_easting: x, false_northing: y } =>
            new(Method::EqualEarth, &[lon0, x, y]),
        Known::EquidistantCylindrical { lon0, lat_ts, false_easting: x, false_northing: y } =>
            new(Method::Equirectangular, &[lat_ts, lon0, x, y]),
        Known::GuamProjection { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::Guam, &[lat0, lon0, x, y]),
        Known::HotineObliqueMercator {
            latc, lonc, azimuth, rectified_grid_angle: skew, k0, false_easting: x, false_northing: y, variant_b,
        } => {
            let method = if variant_b { Method::HotineFromCenter } else { Method::HotineFromOrigin };
            new(method, &[latc, azimuth, skew, k0, lonc, x, y])
        }
        Known::KrovakNorthOrientated {
            lon0, lat0, co_latitude_cone_axis: axis, lat_pseudo_standard_parallel: lat1, k0, false_easting: x, false_northing: y,
        } => new(Method::Krovak, &[lat0, axis, lat1, k0, lon0, x, y]),
        Known::KrovakModifiedNorthOrientated {
            lon0, lat0, co_latitude_cone_axis: axis, lat_pseudo_standard_parallel: lat1, k0, false_easting: x, false_northing: y,
        } => new(Method::KrovakModified, &[lat0, axis, lat1, k0, lon0, x, y]),
        Known::LabordeObliqueMercator { lon0, lat0, azimuth, k0, false_easting: x, false_northing: y } =>
            new(Method::Laborde, &[lat0, azimuth, k0, lon0, x, y]),
        Known::LambertAzimuthalEqualArea { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::AzimuthalEqualArea, &[lat0, lon0, x, y]),
        Known::LambertAzimuthalEqualAreaSpherical { lon0, lat0, false_easting: x, false_northing: y } =>
            new(Method::AzimuthalEqualAreaOnSphere, &[lat0, lon0, x, y]),
        Known::LambertConformalConic { lon0, lat0, lat1, lat2, k0, false_easting: x, false_northing: y }
        | Known::LambertConformalConicMichigan {
            lon0, lat0, lat1, lat2, ellipsoid_scaling_factor: k0, false_easting: x, false_northing: y,
        } => new(Method::ConformalConic, &[lat0, lat1, lat2, k0, lon0, x, y]),
        Known::LambertConformalConic1SPVariantB { lon0, lat0, k0, lat_false_origin, false_easting: x, false_northing: y } =>
            new(Method::ConformalConic, &[lat_false_origin, lat0, lat0, k0, lon0, x, y]),
        Known::Mercator { lon0, lat_ts, k0, false_easting: x, false_northing: y } => {
            let stated = Method::Mercator.parameters().zip([k0, lon0, x, y]);
            Projection::new(Method::Mercator, stated.chain([(Parameter::Parallel1, lat_ts)]), ellipsoid)
        }
        Known::ObliqueStereographic { lon0, lat0, k0, false_easting: x, false_northing: y } =>
            new(Method::DoubleStereographic, &[lat0, k0, lon0, x, y]),
        Known::PolarStereographic { lon0, lat_ts, k0, false_easting: x, false_northing: y } =>
            new(Method::PolarStereographic, &[lat_ts, k0, lon0, x, y]),
        Known::PolarStereographicVariantC { lon0, lat_ts, easting_false_origin: x, northing_false_origin: y } =>
            new(Method::PolarStereographicC, &[lat_ts, lon0, x, y]),
        Known::TransverseMercator { lon0, lat0, k0, false_easting: x, false_northing: y } =>
            new(Method::TransverseMercator, &[lat0, k0, lon0, x, y]),
    }
}
