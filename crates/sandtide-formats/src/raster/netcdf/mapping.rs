//! The coordinate system in a CF grid mapping.

use netcdf_reader::NcVariable;
use sandtide_geo::{Crs, excerpt};

use super::{Scope, number, text};
use crate::store::File;
use crate::{Decoder, Error, NetCdfError, Result, advice};

const WKT_KEYS: [&str; 3] = ["crs_wkt", "spatial_ref", "esri_pe_string"];
const CODE_KEYS: [&str; 4] = ["epsg_code", "EPSG_code", "epsg", "EPSG"];
/// In meters. The largest in use has a zone's number in front, as in 64,500,000.
const LARGEST_OFFSET: f64 = 6.5e7;

/// The variable whose attributes describe the system. Arithmetic in xarray drops the link to it, and SFINCS
/// links only its coordinates. So a file's only one counts too, and then the only one that is linked to.
pub(super) fn variable<'a>(scope: &'a Scope, user: &NcVariable) -> Option<&'a NcVariable> {
    let describes = |other: &&NcVariable| {
        other.ndim() < 2
            && WKT_KEYS
                .iter()
                .chain(&CODE_KEYS)
                .chain(&["grid_mapping_name"])
                .any(|key| other.attribute(key).is_some())
    };
    let linked = scope.variables.iter().flat_map(|other| scope.named_by(other, "grid_mapping"));
    (scope.named_by(user, "grid_mapping").next())
        .or_else(|| only(scope.variables.iter().filter(describes)))
        .or_else(|| only(linked.take(1000)))
}

/// The variable, if they are all the same one.
fn only<'a>(mut variables: impl Iterator<Item = &'a NcVariable>) -> Option<&'a NcVariable> {
    let first = variables.next()?;
    variables.all(|other| std::ptr::eq(other, first)).then_some(first)
}

/// `meters` are those in the unit of x, and `dataset` is GDAL's name for the variable.
pub(super) fn system(
    decoder: &mut Decoder,
    file: &File,
    mapping: &NcVariable,
    meters: f64,
    dataset: &str,
) -> Result<Option<Crs>> {
    let name = text(mapping, "grid_mapping_name");
    if name.as_deref() == Some("rotated_latitude_longitude") {
        // GDAL does not always see the pole by itself.
        let [lat, lon, turn] =
            ["grid_north_pole_latitude", "grid_north_pole_longitude", "north_pole_grid_longitude"]
                .map(|key| number(mapping, key).unwrap_or(0.0));
        let pole = format!("+o_lat_p={lat} +o_lon_p={turn} +lon_0={}", lon + 180.0);
        let options = format!(
            "-s_srs \"+proj=ob_tran +o_proj=longlat {pole} +datum=WGS84\" -t_srs EPSG:4326 "
        );
        let command = advice::warp(&options, dataset);
        return Err(Error::Unsupported { what: "a grid with a rotated pole".into(), command });
    }
    if let Some(wkt) = WKT_KEYS.iter().find_map(|key| text(mapping, key)) {
        return decoder.system(file, &wkt);
    }
    let code = |key: &&str| {
        text(mapping, key).or(number(mapping, key).map(|code| code.to_string()))?.parse().ok()
    };
    if let Some(crs) = CODE_KEYS.iter().find_map(code) {
        return Ok(Some(crs));
    }
    let Some(name) = name else { return Ok(None) };
    match wkt(mapping, &name, meters) {
        Some(wkt) => decoder.system(file, &wkt),
        None => Ok(Some(
            decoder.stand_in(file).ok_or_else(|| NetCdfError::UnknownMapping(excerpt(&name)))?,
        )),
    }
}

/// Well-known text from CF's parameters. `None` if the projection is a rare one, or lacks one of them.
fn wkt(mapping: &NcVariable, name: &str, meters: f64) -> Option<String> {
    let get = |key| number(mapping, key);
    let parallels = mapping
        .attribute("standard_parallel")
        .and_then(|list| list.value.as_f64_vec())
        .unwrap_or_default();
    let first = parallels.first().copied();
    let second = parallels.last().copied();
    let latitude = get("latitude_of_projection_origin");
    let longitude = [
        "longitude_of_central_meridian",
        "straight_vertical_longitude_from_pole",
        "longitude_of_projection_origin",
    ]
    .into_iter()
    .find_map(get);
    let scale =
        get("scale_factor_at_central_meridian").or(get("scale_factor_at_projection_origin"));
    let origin = |latitude| vec![("latitude_of_origin", latitude), ("central_meridian", longitude)];
    let scaled = |latitude, scale| [origin(latitude), vec![("scale_factor", scale)]].concat();
    let center = vec![("latitude_of_center", latitude), ("longitude_of_center", longitude)];
    let secants = vec![("standard_parallel_1", first), ("standard_parallel_2", second)];
    let (method, parameters) = match name {
        "latitude_longitude" => return Some(geographic(mapping)),
        "transverse_mercator" => ("Transverse_Mercator", scaled(latitude, scale)),
        "lambert_conformal_conic" => {
            ("Lambert_Conformal_Conic_2SP", [secants, origin(latitude.or(first))].concat())
        }
        "albers_conical_equal_area" => ("Albers_Conic_Equal_Area", [secants, center].concat()),
        "lambert_azimuthal_equal_area" => ("Lambert_Azimuthal_Equal_Area", center),
        "mercator" if first.is_some() => {
            ("Mercator_2SP", vec![("standard_parallel_1", first), ("central_meridian", longitude)])
        }
        "mercator" => ("Mercator_1SP", scaled(Some(0.0), scale)),
        "polar_stereographic" if first.is_some() => ("Polar_Stereographic", origin(first)),
        "polar_stereographic" => ("Polar_Stereographic", scaled(latitude, scale)),
        _ => return None,
    };
    // They are in the unit of the coordinates, but some writers leave them in meters.
    let offsets = ["false_easting", "false_northing"].map(|key| (key, get(key).unwrap_or(0.0)));
    let are_in_meters = offsets.iter().any(|(_, offset)| (offset * meters).abs() > LARGEST_OFFSET);
    let unit = if are_in_meters { 1.0 } else { meters };
    let offsets = offsets.map(|(key, offset)| (key, Some(offset * unit)));
    let parameters = parameters
        .into_iter()
        .chain(offsets)
        .map(|(key, value)| Some(format!(r#"PARAMETER["{key}",{}],"#, value?)));
    let parameters: String = parameters.collect::<Option<_>>()?;
    Some(format!(
        r#"PROJCS["{name}",{},PROJECTION["{method}"],{parameters}UNIT["metre",1]]"#,
        geographic(mapping)
    ))
}

/// Without a figure of the Earth, it is WGS 84.
fn geographic(mapping: &NcVariable) -> String {
    const WGS_84: (f64, f64) = (6_378_137.0, 298.257_223_563);
    let get = |key| number(mapping, key);
    let (radius, flattening) =
        get("semi_major_axis").or(get("earth_radius")).map_or(WGS_84, |radius| {
            let by_minor = get("semi_minor_axis")
                .filter(|&minor| minor != radius)
                .map(|minor| radius / (radius - minor));
            (radius, get("inverse_flattening").or(by_minor).unwrap_or(0.0))
        });
    let is_wgs84 = radius == WGS_84.0 && (flattening - WGS_84.1).abs() < 1e-4;
    let shift = mapping.attribute("towgs84").and_then(|list| list.value.as_f64_vec());
    let (system, datum) =
        if is_wgs84 && shift.is_none() { ("WGS 84", "WGS_1984") } else { ("unnamed", "unknown") };
    let shift = shift.map_or(String::new(), |numbers| format!(",TOWGS84{numbers:?}"));
    let meridian = get("longitude_of_prime_meridian").unwrap_or(0.0);
    let meridian_name = if meridian == 0.0 { "Greenwich" } else { "unnamed" };
    format!(
        r#"GEOGCS["{system}",DATUM["{datum}",SPHEROID["{system}",{radius},{flattening}]{shift}],PRIMEM["{meridian_name}",{meridian}],UNIT["degree",0.0174532925199433]]"#
    )
}
